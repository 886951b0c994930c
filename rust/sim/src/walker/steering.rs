//! Turns thumbsticks into a velocity and a turn.

use crate::core::math::{Quat, Vec3, headset_yaw};
use glam::Vec2;

/// A stick within this much of its centre does nothing.
const DEAD_ZONE: f32 = 0.15;

/// A snap turn fires beyond this deflection of the stick,
const SNAP_DEFLECTION: f32 = 0.7;
/// and can fire again once that is back under this one.
const REARM_DEFLECTION: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TurnMode {
    /// Radians a flick.
    Snap(f32),
    /// Radians a second at full deflection.
    Smooth(f32),
    Off,
}

/// X is to the right and Y forward, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sticks {
    pub walk: Vec2,
    pub turn: Vec2,
}

#[derive(Default)]
pub struct Steering {
    has_snapped: bool,
}

impl Steering {
    /// The velocity, relative to where `head` faces, and this tick's turn to the left.
    pub fn steer(&mut self, sticks: Sticks, head: Quat, speed: f32, mode: TurnMode, dt: f32) -> (Vec3, f32) {
        let [walk, turn] = [sticks.walk, sticks.turn].map(|stick| {
            stick.normalize_or_zero() * ((stick.length().min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0)
        });
        let had_snapped = self.has_snapped;
        self.has_snapped =
            sticks.turn.x.abs() > (if had_snapped { REARM_DEFLECTION } else { SNAP_DEFLECTION });
        let angle = match mode {
            TurnMode::Snap(angle) if self.has_snapped && !had_snapped => angle * turn.x.signum(),
            TurnMode::Smooth(rate) => rate * turn.x * dt,
            _ => 0.0,
        };
        (Quat::from_rotation_y(headset_yaw(head)) * Vec3::new(-walk.x, 0.0, walk.y) * speed, -angle)
    }
}
