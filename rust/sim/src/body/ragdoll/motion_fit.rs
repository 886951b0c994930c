//! Fits the motion model to one body, and makes a gait of that body's clip.

use super::Blueprint;
use crate::animation::motion::{Gait, MotionModel, Posture, Recording};
use crate::core::math::{Quat, Similarity, Vec3, rotation_vector};
use crate::physics::PosedShape;
use crate::{Part, Side};

/// Hanging arms keep this share of the height from the body, and go out by at most this many radians for that.
const ARM_GAP: f32 = 0.008;
const MOST_ABDUCTION: f32 = 1.0;

/// The posture with its upper arms at least this many radians out from the body.
fn abducted(mut posture: Posture, least: f32) -> Posture {
    for side in Side::BOTH {
        let (upper, rotation) = (side.arm()[0], posture.rotation(side.arm()[0]));
        let out = (rotation * Vec3::X).x.clamp(-1.0, 1.0).asin();
        posture.set_turn(
            upper,
            rotation_vector(Quat::from_rotation_z((least - out).max(0.0) * side.sign()) * rotation),
        );
    }
    posture
}

impl Blueprint {
    /// How far out the arms have to hang, in radians, for the forearms and hands to swing past the trunk and the thighs.
    pub(super) fn find_arm_clearance(&self) -> f32 {
        let mut pose = self
            .body_pose(&self.skeleton.rest_pose(Similarity { scale: self.scale, ..Similarity::IDENTITY }));
        let mut is_clear = |angle: f32| {
            let [upper, lower, hand] = Side::Left.arm();
            let posture = abducted(MotionModel::fitted().idle.posture, angle);
            [0.0, -0.25].into_iter().all(|forward| {
                pose.set_joint_rotation(upper, Quat::from_rotation_x(forward) * posture.rotation(upper));
                pose.set_joint_rotation(lower, posture.rotation(lower));
                pose.set_joint_rotation(hand, Quat::IDENTITY);
                let solid =
                    |part: Part| PosedShape { pose: pose.part(part), shape: &self.part(part).draft.hull };
                let body = Part::TORSO.into_iter().chain([Part::LeftUpperLeg]);
                body.into_iter().all(|part| {
                    [lower, hand].into_iter().all(|arm| solid(arm).gap(&solid(part)) > ARM_GAP * self.height)
                })
            })
        };
        let (mut low, mut high) = (0.0, MOST_ABDUCTION);
        for _ in 0..if self.humanoid.is_ok() { 6 } else { 0 } {
            let middle = f32::midpoint(low, high);
            (low, high) = if is_clear(middle) { (low, middle) } else { (middle, high) };
        }
        high
    }

    pub(crate) fn with_arms_clear(&self, posture: Posture) -> Posture {
        abducted(posture, self.arm_clearance)
    }

    /// The gait of a looping clip, given as each bone's local pose at `rate` frames a second.
    pub fn gait_of(&self, clip: Vec<Vec<Similarity>>, rate: f32) -> Option<Gait> {
        let humanoid = self.humanoid.as_ref().ok()?;
        let upright = humanoid.part_pose(humanoid.rest(), Part::Hips).rotation.inverse();
        let mut pose = self.skeleton.rest_pose(Similarity::new(Vec3::ZERO, upright, self.scale));
        let frames = |local: Vec<Similarity>| {
            pose.local[..local.len()].copy_from_slice(&local);
            pose.refresh_bones(&self.skeleton, &self.frame_bones);
            self.frames(&pose)
        };
        Recording { frames: clip.into_iter().map(frames).collect(), rate, leg_length: self.leg_length() }
            .into_gait()
    }
}
