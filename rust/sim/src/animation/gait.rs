//! The path of a foot in a step, for the player and the characters alike.

use crate::core::math::{Pose, Quat, Vec3, smoothstep};
use std::f32::consts::{PI, TAU};
use std::ops::Range;

/// How high a foot is lifted in a step on the spot, what a stride of a leg's length adds, and the most. In leg lengths.
const LEAST_LIFT: f32 = 0.045;
const LIFT_PER_STRIDE: f32 = 0.075;
const MOST_LIFT: f32 = 0.09;

/// Radians that a foot pitches for a stride of a leg's length.
const PITCH: f32 = 0.25;

/// The shares of the step in which the foot travels, goes up a stair, and goes down one.
const TRAVELLING: Range<f32> = 0.03..0.93;
const CLIMBING: Range<f32> = 0.0..0.45;
const DESCENDING: Range<f32> = 0.5..0.95;

/// The foot's pose at `progress`, from 0 to 1, of a step.
pub(crate) fn swing_foot(from: Pose, to: Pose, progress: f32, leg_length: f32) -> Pose {
    let (way, progress) = (to.translation - from.translation, progress.min(1.0));
    let eased = |phase: Range<f32>| smoothstep(phase.start, phase.end, progress);
    let mut foot = from.lerp(&to, eased(TRAVELLING));
    foot.translation.y = from.translation.y + way.y * eased(if way.y < 0.0 { DESCENDING } else { CLIMBING });
    // The toes trail as it leaves the ground, and the heel leads as it lands.
    let forward = (way.dot(foot.rotation * Vec3::Z) / leg_length).clamp(0.0, 1.0);
    foot.rotation *= Quat::from_rotation_x(PITCH * forward * (TAU * progress).sin());
    let lift = (LEAST_LIFT * leg_length + LIFT_PER_STRIDE * way.length()).min(MOST_LIFT * leg_length);
    foot.append_translation(Vec3::Y * lift * (PI * progress).sin())
}
