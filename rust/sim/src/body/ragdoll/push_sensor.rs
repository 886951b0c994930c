//! Feels the level force that anything but the ground puts on a body.

use crate::core::math::{Vec3, flat, lag_step};

/// In a hug it leans against only this share of a push. A player's body and hands do not give way as it leans, so
/// with all of it the character would bore into their chest, or back out of their arms.
const HUGGED_SHARE: f32 = 0.15;

/// Smooths the push, in seconds.
const LAG: f32 = 0.1;

#[derive(Default)]
pub(super) struct PushSensor {
    /// The body's momentum just before the step.
    pub momentum: Vec3,
    pub push: Vec3,
}

impl PushSensor {
    /// Whatever has changed the momentum, beyond the `known` force, is a push: a hand, a rope, a prop or the game.
    pub fn sense(&mut self, momentum: Vec3, known: Vec3, is_hugged: bool, dt: f32) {
        let push = ((momentum - self.momentum) / dt - known) * if is_hugged { HUGGED_SHARE } else { 1.0 };
        self.push = if push.is_finite() { self.push.lerp(flat(push), lag_step(LAG, dt)) } else { Vec3::ZERO };
    }
}
