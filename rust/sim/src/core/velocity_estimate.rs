//! The smoothed velocity of a point that is seen once in each tick.

use super::math::{Pose, Vec3, lag_step};

/// In seconds.
const LAG: f32 = 0.1;

/// A faster move is a teleport, in m/s.
const MAX_SPEED: f32 = 8.0;

/// `Key` says whose point it is. The estimate starts again when that changes.
pub(crate) struct VelocityEstimate<Key> {
    last: Option<(Key, Vec3)>,
    velocity: Vec3,
}

impl<Key> Default for VelocityEstimate<Key> {
    fn default() -> Self {
        Self { last: None, velocity: Vec3::ZERO }
    }
}

impl<Key: Copy + PartialEq> VelocityEstimate<Key> {
    pub fn follow(&mut self, point: Option<(Key, Vec3)>, dt: f32) -> Vec3 {
        let moved = std::mem::replace(&mut self.last, point).zip(point).filter(|(last, now)| last.0 == now.0);
        let now = moved.map(|(last, now)| (now.1 - last.1) / dt).filter(|now| now.length() < MAX_SPEED);
        self.velocity = now.map_or(Vec3::ZERO, |now| self.velocity.lerp(now, lag_step(LAG, dt)));
        self.velocity
    }

    /// Takes what it remembers along with a floor.
    pub fn shift(&mut self, by: Pose) {
        self.last.iter_mut().for_each(|last| last.1 = by * last.1);
        self.velocity = by.rotation * self.velocity;
    }
}
