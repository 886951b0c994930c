//! Turns a head toward a point, on top of what the clip does with it.

use crate::Part;
use crate::body::surface::Frames;
use crate::core::double_lag::DoubleLag;
use crate::core::math::{Quat, Vec3, smoothstep};
use crate::interact::posing::body::PlanningBody;
use glam::Vec2;

/// The most that the head turns aside and nods, in radians.
const MAX_YAW: f32 = 0.85;
const MAX_PITCH: f32 = 0.6;
/// The share of a look that the head makes.
const HEAD_SHARE: f32 = 0.8;
/// In seconds.
const LAG: f32 = 0.15;

#[derive(Default)]
pub(crate) struct Gaze {
    /// Radians to the left and down.
    angles: DoubleLag<Vec2>,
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
            let (yaw, pitch) = (way.x.atan2(way.z), -way.y.clamp(-1.0, 1.0).asin());
            [(yaw * interest).clamp(-MAX_YAW, MAX_YAW), (pitch * interest).clamp(-MAX_PITCH, MAX_PITCH)]
        });
        self.angles.follow(wanted.into(), LAG, dt);
    }

    pub fn turn(&self) -> f32 {
        self.angles.value.x
    }

    /// What is left is too little to be seen as a pop.
    pub fn is_nearly_at_rest(&self) -> bool {
        self.angles.value.abs().max_element() < 0.02
    }

    pub fn is_at_rest(&self) -> bool {
        self.angles.value.abs().max(self.angles.leading.abs()).max_element() < 2e-3
    }

    pub fn apply(&self, body: &PlanningBody, frames: &mut Frames) {
        let [turn, nod] = self.angles.value.to_array();
        body.turn_head(
            frames,
            frames[Part::Head as usize].rotation * Quat::from_rotation_y(turn) * Quat::from_rotation_x(nod),
        );
    }
}

/// Tilts the head to its left. In an embrace it turns that way too, to pass the other's.
pub(crate) fn tilt_head(body: &PlanningBody, frames: &mut Frames, tilt: f32, passes: bool) {
    let turn = Quat::from_rotation_y(if passes { 1.5 * tilt } else { 0.0 }) * Quat::from_rotation_z(-tilt);
    body.turn_head(frames, frames[Part::Head as usize].rotation * turn);
}
