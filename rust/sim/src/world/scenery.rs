//! Mirrors of the host's own colliders.

use super::filter::Tag;
use super::twin::Twin;
use super::{Bounds, Geometry, Layers, Owner, SceneryId, World};
use crate::PartSet;
use crate::math::{Pose, turn_between};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::*;

/// Scenery that moves faster than this, in m/s or rad/s, was teleported, and pushes nothing.
const TELEPORT_SPEED: f32 = 20.0;

/// One shape of a piece of scenery.
#[derive(Clone)]
pub struct SceneryShape {
    pub geometry: Geometry,
    /// Relative to the piece.
    pub pose: Pose,
}

pub(super) struct Piece {
    pub body: RigidBodyHandle,
    /// Set while the piece is dynamic.
    pub twin: Option<Twin>,
    layers: Layers,
    friction: f32,
    local_bounds: Option<Aabb>,
}

impl World {
    /// Adds a piece that stands still, or replaces an existing one's shapes.
    pub fn set_scenery_shapes(&mut self, id: SceneryId, pose: Pose, shapes: &[SceneryShape]) {
        let physics = &mut self.physics;
        let piece = self.scenery.entry(id).or_insert_with(|| Piece {
            body: physics.insert_body(RigidBodyBuilder::fixed().pose(pose).can_sleep(false)),
            twin: None,
            layers: Layers { layer: 1, mask: 0 },
            friction: 1.0,
            local_bounds: None,
        });
        while let Some(&collider) = physics.bodies[piece.body].colliders().last() {
            physics.remove_collider(collider);
        }
        piece.local_bounds = None;
        for SceneryShape { geometry, pose } in shapes {
            let pose = *pose * geometry.offset;
            let bounds = geometry.shape.compute_aabb(&pose);
            piece.local_bounds = Some(piece.local_bounds.map_or(bounds, |all| all.merged(&bounds)));
            let collider = ColliderBuilder::new(geometry.shape.clone())
                .position(pose)
                .density(0.0)
                .friction(piece.friction)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .collision_groups(piece.layers.groups())
                .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
                .user_data(
                    Tag { owner: Owner::Scenery(id), collides_with: PartSet::default(), is_sensor: false }
                        .pack(),
                );
            physics.insert_collider(collider, Some(piece.body));
        }
        self.queries_are_stale = true;
    }

    pub fn set_scenery_surface(&mut self, id: SceneryId, layers: Layers, friction: f32) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        let friction = friction.max(0.0);
        if (piece.layers, piece.friction) == (layers, friction) {
            return;
        }
        (piece.layers, piece.friction) = (layers, friction);
        for &collider in self.physics.bodies[piece.body].colliders() {
            self.physics.colliders[collider].set_collision_groups(layers.groups());
            self.physics.colliders[collider].set_friction(friction);
        }
    }

    /// Has a piece arrive at `pose` by the end of the coming tick, whatever is in its way.
    pub fn move_scenery(&mut self, id: SceneryId, pose: Pose, dt: f32) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        piece.twin = None;
        let from = *self.physics.bodies[piece.body].position();
        if from == pose && self.physics.bodies[piece.body].is_fixed() {
            return;
        }
        let body = &mut self.physics.bodies[piece.body];
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        let step = from
            .translation
            .distance(pose.translation)
            .max(turn_between(from.rotation, pose.rotation).length());
        if step > TELEPORT_SPEED * dt {
            body.set_position(pose, true);
            self.queries_are_stale = true;
        }
        body.set_next_kinematic_position(pose);
    }

    pub fn remove_scenery(&mut self, id: SceneryId) {
        if let Some(piece) = self.scenery.remove(&id) {
            self.physics.remove_body(piece.body);
        }
    }

    /// Whether any of the piece may lie within `bounds`.
    pub fn is_scenery_near(&self, id: SceneryId, bounds: &Bounds) -> bool {
        let Some(piece) = self.scenery.get(&id) else { return false };
        let pose = self.physics.bodies[piece.body].position();
        let own = piece
            .local_bounds
            .map_or(Bounds::around(pose.translation, 0.0), |local| local.transform_by(pose).into());
        // A half-space's box overflows.
        !(own.min.is_finite() && own.max.is_finite()) || own.intersects(bounds)
    }

    /// Whether one of our bodies holds the piece, or is tied to it.
    pub fn is_scenery_tied(&self, id: SceneryId) -> bool {
        self.scenery_body(id).is_some_and(|body| self.physics.impulse_joints_with(body).next().is_some())
    }

    pub(crate) fn scenery_body(&self, id: SceneryId) -> Option<RigidBodyHandle> {
        self.scenery.get(&id).map(|piece| piece.body)
    }
}
