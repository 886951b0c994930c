//! Where an arm would be, given only the torso and the palm.

use super::Proportions;
use crate::Side;
use crate::animation::hinge;
use crate::animation::ik::TwoBone;
use crate::core::math::{Pose, Quat, Vec3, arc, smoothstep};

/// The arm's direction, as outward, up and forward, at which its elbow points along `HOME_POLE`.
/// The pole is carried from here to wherever the arm points. That only fails opposite to here,
/// behind the back, where no arm goes, so the elbow never flips.
const HOME: Vec3 = Vec3::new(0.55, -0.3, 0.78);
const HOME_POLE: Vec3 = Vec3::new(0.3, -0.85, -0.45);

/// The most that the hand's direction swings the elbow round, in radians.
const HAND_SWIVEL: f32 = 0.65;

/// How far a shoulder follows a hand at full stretch, in metres at size 1.
pub(super) const SHOULDER_TRAVEL: f32 = 0.08;

/// An arm is never quite straight, so that its elbow does not snap at full stretch.
const MAX_EXTENSION: f32 = 0.99;

#[derive(Clone, Copy, Debug)]
pub(super) struct ArmIk {
    /// The anatomical frames of the upper arm, at the shoulder, and the forearm, at the elbow.
    pub segments: [Pose; 2],
    /// These grow when the palm is beyond the arm's reach.
    pub lengths: [f32; 2],
}

impl ArmIk {
    pub fn solve(side: Side, chest: Pose, palm: Pose, proportions: &Proportions) -> Self {
        let hand = chest.inverse() * proportions.hand_frame(palm, side);
        // The right arm is solved as the left arm's mirror image.
        let mirror = Vec3::new(side.sign(), 1.0, 1.0);
        let (wrist, fingers) = (hand.translation * mirror, hand.rotation * side.hand().axis() * mirror);
        let [upper, lower] = proportions.arm_lengths();

        let rest = proportions.joint(Side::Left.arm()[0]);
        let offset = (wrist - rest) / (upper + lower);
        let follow = offset.normalize_or_zero() * smoothstep(0.6, 1.15, offset.length());
        let shoulder =
            rest + follow.with_y(follow.y.max(0.3 * follow.y)) * SHOULDER_TRAVEL * proportions.size;

        let stretch = (shoulder.distance(wrist) / (MAX_EXTENSION * (upper + lower))).max(1.0);
        let lengths = [upper * stretch, lower * stretch];
        let pole = elbow_direction((wrist - shoulder) / (upper + lower), fingers);
        let [root, target, pole] = [shoulder, wrist, pole].map(|vector| vector * mirror);
        let solution =
            TwoBone { root, target, pole, upper_length: lengths[0], lower_length: lengths[1] }.solve();
        let [upper_rotation, lower_rotation] = solution.rotations(side.hand().axis(), hinge(side.hand()));
        let segments =
            [Pose::from_parts(root, upper_rotation), Pose::from_parts(solution.middle, lower_rotation)];
        Self { segments: segments.map(|segment| chest * segment), lengths }
    }
}

/// For a left arm. `offset` runs from the shoulder to the wrist, in arm lengths.
fn elbow_direction(offset: Vec3, fingers: Vec3) -> Vec3 {
    let along = offset.normalize_or(HOME);
    let pole = arc(HOME, along) * crate::core::math::perpendicular(HOME_POLE, HOME.normalize());
    // The forearm tends to line up with the hand.
    let swivel = HAND_SWIVEL * (-fingers).dot(along.cross(pole));
    Quat::from_axis_angle(along, swivel) * pole
}
