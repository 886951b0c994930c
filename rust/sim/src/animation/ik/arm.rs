//! The arm solver of the player and the characters: where the shoulder and the elbow go, for a wrist's place.
//!
//! Its figures are fitted to the recordings of CMU's motion capture database.

use super::TwoBone;
use crate::Side;
use crate::core::math::{Pose, Quat, Vec3, arc, perpendicular, smoothstep};
use std::ops::Range;

/// The arm's direction, as outward, up and forward, at which its elbow points along `HOME_POLE`.
/// The pole is carried from here to wherever the arm points. That only fails opposite to here,
/// behind the back, where no arm goes, so the elbow never flips.
const HOME: Vec3 = Vec3::new(0.55, -0.3, 0.78);
const HOME_POLE: Vec3 = Vec3::new(0.3, -0.85, -0.45);

/// The shoulder follows a hand from the first of these extensions on, and fully from the second. In arm lengths.
const FOLLOWING: Range<f32> = 0.6..1.15;

/// It goes only this share as far down as in any other direction.
const DOWNWARD_SHARE: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArmIk {
    pub side: Side,
    pub chest: Pose,
    pub shoulder: Vec3,
    /// Of the upper arm and the forearm.
    pub lengths: [f32; 2],
}

impl ArmIk {
    /// How far a shoulder follows a hand at full stretch, in arm lengths.
    pub const SHOULDER_TRAVEL: f32 = 0.16;

    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    /// How the shoulder moves for a hand at `point`.
    pub fn shoulder_travel(&self, point: Vec3) -> Vec3 {
        let offset = self.chest.rotation.inverse() * (point - self.shoulder) / self.length();
        let follow = offset.normalize_or_zero() * smoothstep(FOLLOWING.start, FOLLOWING.end, offset.length());
        self.chest.rotation
            * follow.with_y(follow.y.max(DOWNWARD_SHARE * follow.y))
            * Self::SHOULDER_TRAVEL
            * self.length()
    }

    /// The way that the elbow points when the arm points along the unit `along`. `swivel` raises it outward, in radians.
    pub fn pole(&self, along: Vec3, swivel: f32) -> Vec3 {
        let mirror = Vec3::new(self.side.sign(), 1.0, 1.0);
        let [home, home_pole] = [HOME, HOME_POLE].map(|vector| self.chest.rotation * (vector * mirror));
        let hanging = arc(home, along) * perpendicular(home_pole, home.normalize());
        Quat::from_axis_angle(along, swivel * self.side.sign()) * hanging
    }

    fn bones(&self, wrist: Vec3, pole: Vec3) -> TwoBone {
        let [upper_length, lower_length] = self.lengths;
        TwoBone { root: self.shoulder, target: wrist, pole, upper_length, lower_length }
    }

    pub fn elbow(&self, wrist: Vec3, pole: Vec3) -> Vec3 {
        self.bones(wrist, pole).solve().middle
    }

    /// The anatomical frames of the upper arm and the forearm. The elbow is a pure hinge.
    pub fn solve(&self, wrist: Vec3, pole: Vec3) -> [Pose; 2] {
        self.bones(wrist, pole).solve().frames(self.side.arm()[0])
    }
}
