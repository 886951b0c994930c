//! Turns a head toward a point, on top of what the clip does with it.

use super::body::Body;
use crate::Part;
use crate::anatomy::Frames;
use crate::math::{Quat, Vec3, lag_step, smoothstep};

/// The most that it turns aside and nods, in radians, the share of a look that the head makes, and how long that takes.
const MAX_TURN: [f32; 2] = [0.85, 0.6];
const HEAD_SHARE: f32 = 0.8;
const LAG: f32 = 0.15;

#[derive(Default)]
pub(super) struct Gaze {
    /// Radians to the left and down, through two lags, so that the head starts gently.
    angles: [[f32; 2]; 2],
}

impl Gaze {
    /// With no `point` it goes back to the clip's.
    pub fn follow(&mut self, frames: &Frames, point: Option<Vec3>, weight: f32, dt: f32) {
        let head = frames[Part::Head as usize];
        let wanted = point.map_or([0.0; 2], |point| {
            let way = head.inverse_transform_point(point).normalize_or(Vec3::Z);
            // It does not crane after something right behind it, or right at its face.
            let interest = HEAD_SHARE
                * weight
                * smoothstep(0.2, 0.4, point.distance(head.translation))
                * (2.5 * (way.z + 0.9)).clamp(0.0, 1.0);
            let angles = [way.x.atan2(way.z), -way.y.clamp(-1.0, 1.0).asin()];
            [0, 1].map(|axis| (angles[axis] * interest).clamp(-MAX_TURN[axis], MAX_TURN[axis]))
        });
        for (axis, wanted) in wanted.into_iter().enumerate() {
            self.angles[0][axis] += (wanted - self.angles[0][axis]) * lag_step(LAG, dt);
            self.angles[1][axis] += (self.angles[0][axis] - self.angles[1][axis]) * lag_step(LAG, dt);
        }
    }

    pub fn turn(&self) -> f32 {
        self.angles[1][0]
    }

    /// What is left is too little to be seen as a pop.
    pub fn is_nearly_at_rest(&self) -> bool {
        self.angles[1].iter().all(|angle| angle.abs() < 0.02)
    }

    pub fn is_at_rest(&self) -> bool {
        self.angles.as_flattened().iter().all(|angle| angle.abs() < 2e-3)
    }

    pub fn apply(&self, body: &Body, frames: &mut Frames) {
        let [turn, nod] = self.angles[1];
        body.turn_head(
            frames,
            frames[Part::Head as usize].rotation * Quat::from_rotation_y(turn) * Quat::from_rotation_x(nod),
        );
    }
}

/// Tilts the head to its left. In an embrace it turns that way too, to pass the other's.
pub(super) fn tilt_head(body: &Body, frames: &mut Frames, tilt: f32, passes: bool) {
    let turn = Quat::from_rotation_y(if passes { 1.5 * tilt } else { 0.0 }) * Quat::from_rotation_z(-tilt);
    body.turn_head(frames, frames[Part::Head as usize].rotation * turn);
}
