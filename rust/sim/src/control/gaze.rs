//! Owns the gaze. It turns the head toward the point that is asked for with the highest priority.

use crate::body::ragdoll::{ControlTarget, GazeRequest};
use crate::control::{Layer, LayerContext};
use crate::core::double_lag::DoubleLag;
use crate::core::math::{Pose, Quat, Vec3, smoothstep};
use crate::{Part, PartSet};
use glam::Vec2;
use std::ops::Range;

/// The most that the head turns aside and nods, in radians.
const MAX_ANGLES: Vec2 = Vec2::new(0.85, 0.6);

/// The share of a look that the head makes.
const HEAD_SHARE: f32 = 0.8;

/// The weight of a request for which the head makes the whole look.
pub(crate) const FULL_HEAD_TURN: f32 = 1.0 / HEAD_SHARE;

/// It does not crane after something right at its face, in metres, or right behind it, as a cosine from straight ahead.
const TOO_NEAR: Range<f32> = 0.12..0.25;
const BEHIND: Range<f32> = -0.9..-0.5;

/// In seconds.
const LAG: f32 = 0.15;

/// Less than this is not seen, in radians.
const AT_REST: f32 = 2e-3;

#[derive(Default)]
pub(crate) struct GazeLayer {
    /// Radians to the left and down, from the clip's head.
    angles: DoubleLag<Vec2>,
}

fn angles_toward(head: Pose, GazeRequest { point, weight }: GazeRequest) -> Vec2 {
    let way = head.inverse_transform_point(point).normalize_or(Vec3::Z);
    let in_sight = ((way.z - BEHIND.start) / (BEHIND.end - BEHIND.start)).clamp(0.0, 1.0);
    let share = HEAD_SHARE
        * weight
        * in_sight
        * smoothstep(TOO_NEAR.start, TOO_NEAR.end, point.distance(head.translation));
    (Vec2::new(way.x.atan2(way.z), -way.y.clamp(-1.0, 1.0).asin()) * share).clamp(-MAX_ANGLES, MAX_ANGLES)
}

impl GazeLayer {
    pub fn yaw(&self) -> f32 {
        self.angles.value.x
    }

    fn look(&self) -> Quat {
        Quat::from_rotation_y(self.angles.value.x) * Quat::from_rotation_x(self.angles.value.y)
    }
}

impl Layer for GazeLayer {
    fn is_idle(&self) -> bool {
        self.angles.value.abs().max(self.angles.leading.abs()).max_element() < AT_REST
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let request = control.gaze.winner();
        if request.is_none() && self.is_idle() {
            return *self = Self::default();
        }
        let (ragdoll, mut pose) = (context.ragdoll, control.pose());
        let [chest, head] = [Part::Chest, Part::Head].map(|part| ragdoll.animated[part as usize].rotation);
        let neck = chest.inverse() * head;
        let eyes = ragdoll.blueprint.surface.as_ref().map_or(Vec3::ZERO, |surface| surface.eyes);
        let rotation = pose.part(Part::Chest).rotation * neck;
        let head = Pose::from_parts(pose.position(Part::Head) + rotation * self.look() * eyes, rotation);
        self.angles.follow(
            request.map_or(Vec2::ZERO, |request| angles_toward(head, request)),
            LAG,
            context.dt,
        );
        // A tilt that an earlier layer has given the head stays on top of the look.
        let joint = neck * self.look() * neck.inverse() * pose.joint_rotation(Part::Head);
        let range = ragdoll.blueprint.range(Part::Head, context.content);
        pose.set_joint_rotation(
            Part::Head,
            range.map_or(joint, |range| range.admitting(neck).clamp(joint).0),
        );
        control.blend(&pose, PartSet::of([Part::Head]), 1.0 - control.head_lock);
    }
}
