//! How high the hips ride: so that the leg which bears them has the motion model's knee, and the other still reaches.

use crate::Side;
use crate::animation::Frames;
use crate::animation::motion::{Posture, pelvis};
use crate::core::math::{Vec3, flat};

/// A leg is never stretched beyond this share of its length, where its knee would snap.
const MAX_STRETCH: f32 = 0.996;

/// A capture's knee joints lie a little forward, so that people who stand straight seem bent by this many radians.
const KNEE_BIAS: f32 = 0.03;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub side: Side,
    pub hip: Vec3,
    /// How far that is above the pelvis.
    tilt: f32,
    bones: [f32; 2],
}

impl Leg {
    pub fn of(frames: &Frames, side: Side) -> Self {
        let [hip, knee, ankle] = side.leg().map(|part| frames[part as usize].translation);
        Self { side, hip, tilt: hip.y - pelvis(frames).y, bones: [hip.distance(knee), knee.distance(ankle)] }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { hip: self.hip + by, ..self }
    }

    pub fn reach(&self) -> f32 {
        MAX_STRETCH * (self.bones[0] + self.bones[1])
    }

    /// From the hip to the ankle, with the posture's knee.
    pub fn span(&self, posture: &Posture) -> f32 {
        let ([thigh, shin], knee) = (self.bones, posture.turn(self.side.leg()[1]).length() - KNEE_BIAS);
        (thigh * thigh + shin * shin + 2.0 * thigh * shin * knee.cos()).sqrt().min(self.reach())
    }

    /// The pelvis's height at which the hip is `span` from `ankle`. It never sinks into a split.
    pub fn height_over(&self, ankle: Vec3, span: f32) -> f32 {
        ankle.y + (span * span - flat(self.hip - ankle).length_squared()).max(0.6 * span * span).sqrt()
            - self.tilt
    }
}
