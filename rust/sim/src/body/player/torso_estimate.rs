//! Infers the torso's pose from the head and the hands. It works in the origin's space, so that a
//! turn of the origin turns the whole stance at once.
//!
//! The gains were fitted to the elbows of four clips from the CMU motion capture database.

use super::Proportions;
use super::posture::{Posture, PostureEstimate};
use super::tracking::Tracking;
use crate::Part;
use crate::core::math::{
    Pose, Quat, Vec3, arc, headset_yaw, lag_step, move_toward, smoothstep, wrap_angle, yaw_of,
};
use glam::EulerRot;

/// The angular frequency of the critically damped spring through which the torso turns, in rad/s.
const YAW_FREQUENCY: f32 = 14.0;

/// The neck turns no farther than this, in radians, before the torso has to follow.
const MAX_NECK_TURN: f32 = 1.2;

/// Radians of yaw for each metre that one hand is ahead of the other, and that both are off to one side.
const YAW_PER_STAGGER: f32 = 0.9;
const YAW_PER_SWING: f32 = 0.75;

/// The torso's shares of the head's pitch and roll.
const PITCH_SHARE: f32 = 0.22;
const ROLL_SHARE: f32 = 0.25;

/// Radians of lean for each metre that the head is below its standing height.
const LEAN_PER_CROUCH: f32 = 0.7;

/// Likewise for one who kneels, below this height of the neck at size 1.
const LEAN_PER_KNEEL: f32 = 1.6;
const KNEELING_UPRIGHT: f32 = 1.0;

/// A body tracker takes over, and hands back, in this many seconds.
const TRACKING_BLEND: f32 = 0.3;

/// How long a lean takes to follow, in seconds. It keeps a nod from shaking the torso.
const LEAN_LAG: f32 = 0.08;

#[derive(Default)]
pub(super) struct TorsoEstimate {
    yaw: f32,
    yaw_speed: f32,
    pitch: f32,
    roll: f32,
    /// The highest that the neck has been, at size 1. A short or seated player is not taken to crouch.
    standing: f32,
    /// The rotation that a body tracker has last given, and its weight.
    tracked: (Quat, f32),
    pub chest: Pose,
}

impl TorsoEstimate {
    pub fn new(tracking: &Tracking, proportions: &Proportions) -> Self {
        let mut stance = Self { yaw: headset_yaw(tracking.local_head.rotation), ..Self::default() };
        (0..30).for_each(|_| stance.follow(tracking, &PostureEstimate::default(), proportions, 0.03));
        stance
    }

    pub fn advance(
        &mut self,
        tracking: &Tracking,
        posture: &PostureEstimate,
        proportions: &Proportions,
        dt: f32,
    ) {
        if let Some(leap) = tracking.leap {
            self.yaw = yaw_of(leap.rotation * Quat::from_rotation_y(self.yaw) * Vec3::Z);
        }
        self.follow(tracking, posture, proportions, dt);
    }

    /// The direction that the torso faces across the floor, in the world.
    pub fn facing(&self) -> Quat {
        Quat::from_rotation_y(yaw_of((self.chest.rotation * Vec3::X).cross(Vec3::Y)))
    }

    fn follow(&mut self, tracking: &Tracking, posture: &PostureEstimate, proportions: &Proportions, dt: f32) {
        let (head, neck) = (tracking.local_head.rotation, neck(tracking, proportions));
        let gaze = headset_yaw(head);
        let error = wrap_angle(self.yaw - gaze - hands_turn(tracking, neck, gaze, proportions.size));
        // The exact step of a critically damped spring, which is stable at any tick length.
        let (slope, decay) = (self.yaw_speed + YAW_FREQUENCY * error, (-YAW_FREQUENCY * dt).exp());
        let yaw = self.yaw - error + (error + slope * dt) * decay;
        self.yaw_speed = (self.yaw_speed - YAW_FREQUENCY * slope * dt) * decay;
        self.yaw = gaze + wrap_angle(yaw - gaze).clamp(-MAX_NECK_TURN, MAX_NECK_TURN);

        let height = (neck.y - posture.floor) / proportions.size;
        let standard = Proportions::default();
        self.standing = self.standing.max(height).min(standard.eye_height() + standard.head_pivot().y);
        let tilt = |axis: Vec3| (head * axis).y.clamp(-1.0, 1.0).asin();
        let (nod, least) = (PITCH_SHARE * tilt(Vec3::Z), posture.least_lean(neck.y, proportions));
        let pitch = match posture.posture {
            Posture::Standing => nod + LEAN_PER_CROUCH * (self.standing - height).clamp(0.0, 1.3),
            Posture::Kneeling => nod + LEAN_PER_KNEEL * (KNEELING_UPRIGHT - height).max(0.0),
            Posture::Seated => nod,
            Posture::Reclining => -least,
            Posture::Prone => least,
        };
        self.pitch += (pitch - self.pitch) * lag_step(LEAN_LAG, dt);
        self.roll += (ROLL_SHARE * tilt(Vec3::NEG_X) - self.roll) * lag_step(LEAN_LAG, dt);

        let pitch = if least > 0.0 { self.pitch.abs().max(least).copysign(pitch) } else { self.pitch };
        let guess = Quat::from_euler(EulerRot::YXZ, self.yaw, pitch, self.roll);
        let joints = &tracking.joints;
        let over_hips =
            joints.hips.map(|hips| arc(hips.rotation * Vec3::Y, neck - hips.translation) * hips.rotation);
        let tracked = over_hips
            .zip(joints.chest)
            .map(|(spine, chest)| spine.slerp(chest, 0.5))
            .or(joints.chest)
            .or(over_hips);
        self.tracked = (
            tracked.unwrap_or(self.tracked.0),
            move_toward(self.tracked.1, f32::from(tracked.is_some()), dt / TRACKING_BLEND),
        );
        let rotation = guess.slerp(self.tracked.0, self.tracked.1);
        self.chest =
            tracking.origin * Pose::from_parts(neck - rotation * proportions.joint(Part::Head), rotation);
    }
}

fn neck(tracking: &Tracking, proportions: &Proportions) -> Vec3 {
    tracking.local_head * proportions.head_pivot()
}

/// How far the hands suggest that the torso is turned from `gaze`.
fn hands_turn(tracking: &Tracking, neck: Vec3, gaze: f32, size: f32) -> f32 {
    let [Some(left), Some(right)] = tracking.hands.map(|hand| hand.local) else { return 0.0 };
    let [left, right] =
        [left, right].map(|hand| Quat::from_rotation_y(-gaze) * (hand.translation - neck) / size);
    let (across, middle) = (left - right, left.midpoint(right));
    // Crossed hands, and hands behind the back, say little.
    let stagger = -across.z * smoothstep(-0.1, 0.3, across.x);
    let swing = middle.x * smoothstep(-0.1, 0.2, middle.z);
    (YAW_PER_STAGGER * stagger + YAW_PER_SWING * swing).clamp(-MAX_NECK_TURN, MAX_NECK_TURN)
}
