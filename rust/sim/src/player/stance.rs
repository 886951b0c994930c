//! Infers the torso's pose from the head and the hands. It works in the origin's space, so that a
//! turn of the origin turns the whole stance at once.

use super::Proportions;
use super::tracking::Tracking;
use crate::Part;
use crate::math::{Pose, Quat, Vec3, flat, lag_step, wrap_angle};

/// How long the torso takes to follow a turn, in seconds.
const YAW_LAG: f32 = 0.25;

/// The neck turns no farther than this, in radians, before the torso has to follow.
const MAX_NECK_TURN: f32 = 1.2;

pub(super) struct Stance {
    yaw: f32,
    chest: Pose,
}

impl Stance {
    pub fn new(tracking: &Tracking, proportions: &Proportions) -> Self {
        let mut stance = Self { yaw: heading(tracking.local_head.rotation), chest: Pose::IDENTITY };
        stance.advance(tracking, proportions, 0.0);
        stance
    }

    /// The torso's anatomical frame.
    pub fn chest(&self) -> Pose {
        self.chest
    }

    pub fn advance(&mut self, tracking: &Tracking, proportions: &Proportions, dt: f32) {
        let head = tracking.local_head;
        let behind = wrap_angle(heading(head.rotation) - self.yaw) * (1.0 - lag_step(YAW_LAG, dt));
        self.yaw = heading(head.rotation) - behind.clamp(-MAX_NECK_TURN, MAX_NECK_TURN);
        let rotation = Quat::from_rotation_y(self.yaw);
        let position = head * proportions.head_pivot() - rotation * proportions.joint(Part::Head);
        self.chest = tracking.origin * Pose::from_parts(position, rotation);
    }
}

/// The angle about Y from +Z to where a headset faces. It holds when that looks straight up or down.
fn heading(head: Quat) -> f32 {
    let (gaze, crown) = (head * Vec3::NEG_Z, head * Vec3::Y);
    let facing = flat(gaze * crown.y - crown * gaze.y);
    facing.x.atan2(facing.z)
}
