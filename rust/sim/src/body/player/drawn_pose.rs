//! The player's body as it should be drawn, and felt, in one frame.

use super::arm_estimate::ArmEstimate;
use super::{Player, Trackers};
use crate::Side;
use crate::animation::ik::{LegIk, TwoBone};
use crate::core::math::{Pose, Quat, Vec3, perpendicular};
use crate::physics::World;
use crate::rig::FingerCurls;

/// A ghost shows the real hand once that is this far from the simulated one, in metres at size 1.
const GHOST_DISTANCE: f32 = 0.08;

/// The hips of one who stands are turned this share of the way from the feet to the chest.
const HIP_SHARE: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct DrawnPose {
    /// The headset's pose.
    pub head: Pose,
    /// Anatomical frames.
    pub chest: Pose,
    pub hips: Quat,
    pub hands: [Pose; 2],
    pub ghosts: [Option<Pose>; 2],
    pub feet: [Pose; 2],
    pub shoulders: [Vec3; 2],
    pub elbows: [Vec3; 2],
    pub knees: [Vec3; 2],
    /// The height below which a knee would be in the ground.
    lowest_knee: f32,
    pub curls: [FingerCurls; 2],
}

impl DrawnPose {
    /// The way that the knee points of a leg whose bones are each this long.
    pub(super) fn knee_pole(&self, side: Side, hip: Vec3, ankle: Vec3, bone: f32) -> Vec3 {
        /// A little outward, and well up, so that a knee which is drawn up to the chest does not flip. In the foot's space.
        const POLE: Vec3 = Vec3::new(0.15, 0.5, 1.0);
        let (along, span) = (ankle - hip).normalize_and_length();
        let pole = perpendicular(
            self.feet[side as usize].rotation * (POLE * Vec3::new(side.sign(), 1.0, 1.0)),
            along,
        );
        // A knee that would be in the ground swings out to the side.
        let up = perpendicular(Vec3::Y, along);
        let rise = (bone.powi(2) - span.powi(2) / 4.0).max(0.0).sqrt() * up.y;
        let least = ((self.lowest_knee - hip.midpoint(ankle).y) / rise.max(1e-3)).min(1.0);
        if pole.dot(up) >= least {
            pole
        } else {
            up * least + perpendicular(pole, up) * (1.0 - least * least).sqrt()
        }
    }
}

impl Player {
    /// Draws the body against `newest`, which may be fresher than the last tick's trackers. So a free
    /// hand has no lag, and is smooth at any ratio of display rate to physics rate.
    pub fn drawn_pose(&self, world: &World, newest: &Trackers) -> DrawnPose {
        let proportions = &self.proportions;
        let carried = newest.origin * self.tracking.origin.inverse();
        let head = newest.origin * newest.head.unwrap_or(self.tracking.local_head);
        let head_moved = if self.torso.is_blocked {
            Vec3::ZERO
        } else {
            head * proportions.head_pivot() - carried * self.tracking.head() * proportions.head_pivot()
        };
        let chest = (carried * world.pose(self.torso.handle)).append_translation(head_moved);
        let real = Side::BOTH.map(|side| {
            let input = newest.hands[side as usize].filter(|_| self.tracking.hands[side as usize].is_live());
            input.map(|input| newest.origin * input.grip)
        });
        let palms = self.hands.each_ref().map(|hand| {
            let simulated = carried * world.pose(hand.palm.handle);
            let wrap = &self.hug_feedback.wraps[hand.side as usize];
            real[hand.side as usize]
                .map_or(simulated, |real| simulated.lerp(&real, hand.freedom))
                .lerp(&(carried * wrap.palm), wrap.weight)
        });
        let hands = Side::BOTH.map(|side| proportions.hand_frame(palms[side as usize], side));
        let ghosts = Side::BOTH.map(|side| {
            let is_far = |real: &Pose| {
                real.translation.distance(palms[side as usize].translation)
                    > GHOST_DISTANCE * proportions.size
            };
            real[side as usize].filter(is_far).map(|real| proportions.hand_frame(real, side))
        });
        let arms = self.hands.each_ref().map(|hand| {
            let ArmEstimate { segments: [upper, lower], lengths } = ArmEstimate::solve(
                hand.side,
                chest,
                palms[hand.side as usize],
                newest.joints.elbows[hand.side as usize].map(|elbow| newest.origin * elbow),
                proportions,
            );
            let (root, target) = (upper.translation, hands[hand.side as usize].translation);
            // An arm that is bent round something takes the longer way.
            let elbow = lower.translation + hand.arm.deflection(world);
            let wrap = &self.hug_feedback.wraps[hand.side as usize];
            let [upper_length, lower_length] =
                [lengths[0].max(elbow.distance(root)), lengths[1].max(elbow.distance(target))];
            let pole =
                perpendicular(elbow - root, (target - root).normalize_or_zero()).lerp(wrap.pole, wrap.weight);
            TwoBone { root, target, pole, upper_length, lower_length }.solve()
        });
        let feet = self.gait.drawn_feet.map(|foot| carried * self.rider.carry.motion * foot);
        let stepping = (carried * self.rider.carry.motion).rotation * self.gait.heading();
        let guessed =
            stepping.slerp(chest.rotation, HIP_SHARE + (1.0 - HIP_SHARE) * self.gait.placed_weight());
        let hips = newest.joints.hips.map_or(guessed, |hips| newest.origin.rotation * hips.rotation);
        let curls = self.hands.each_ref().map(|hand| hand.curls);
        let mut drawn = DrawnPose {
            head,
            chest,
            hips,
            hands,
            ghosts,
            feet,
            shoulders: arms.map(|arm| arm.root),
            elbows: arms.map(|arm| arm.middle),
            knees: Default::default(),
            lowest_knee: newest.origin.translation.y + self.posture.lowest_knee(proportions),
            curls,
        };
        drawn.knees = Side::BOTH.map(|side| {
            let (hip, ankle) = (chest * proportions.joint(side.leg()[0]), feet[side as usize].translation);
            let bone = proportions.shin_length().max(0.5 * hip.distance(ankle));
            LegIk::with_lengths(side, [bone; 2])
                .solve(hip, ankle, drawn.knee_pole(side, hip, ankle, bone))
                .middle
        });
        drawn
    }
}
