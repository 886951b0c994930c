//! Mirrors of the host's own colliders.

use super::filter::Tag;
use super::twin::Twin;
use super::{BodyId, Bounds, Geometry, Layers, Owner, SceneryId, World};
use crate::PartSet;
use crate::math::{Pose, Vec3, turn_between};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::*;

/// Scenery that moves faster than this, in m/s or rad/s, was teleported, and pushes nothing.
const TELEPORT_SPEED: f32 = 20.0;

/// Scenery that moves stirs all that it would pass in this many seconds, and this many metres round that.
const STIR_TIME: f32 = 0.2;
const STIR_MARGIN: f32 = 0.25;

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
        self.stir(id, Vec3::ZERO);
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
        self.stir(id, Vec3::ZERO);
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
        self.stir(id, Vec3::ZERO);
    }

    /// Has a piece arrive at `pose` by the end of the coming tick, whatever is in its way.
    pub fn move_scenery(&mut self, id: SceneryId, pose: Pose, dt: f32) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        piece.twin = None;
        let from = *self.physics.bodies[piece.body].position();
        if from == pose && self.physics.bodies[piece.body].is_fixed() {
            return;
        }
        let handle = piece.body;
        if from != pose {
            self.stir(id, ((pose.translation - from.translation) / dt).clamp_length_max(TELEPORT_SPEED));
        }
        let body = &mut self.physics.bodies[handle];
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        body.set_additional_solver_iterations(0);
        let step = from
            .translation
            .distance(pose.translation)
            .max(turn_between(from.rotation, pose.rotation).length());
        body.set_next_kinematic_position(pose);
        if step > TELEPORT_SPEED * dt {
            body.set_position(pose, true);
            self.queries_are_stale = true;
            self.stir(id, Vec3::ZERO);
        }
    }

    pub fn remove_scenery(&mut self, id: SceneryId) {
        self.stir(id, Vec3::ZERO);
        if let Some(piece) = self.scenery.remove(&id) {
            self.physics.remove_body(piece.body);
        }
    }

    /// A box round a piece, as it is before and after the coming step.
    pub fn scenery_bounds(&self, id: SceneryId) -> Option<Bounds> {
        let piece = self.scenery.get(&id)?;
        let body = &self.physics.bodies[piece.body];
        let at = |pose: &Pose| {
            piece
                .local_bounds
                .map_or(Bounds::around(pose.translation, 0.0), |local| local.transform_by(pose).into())
        };
        let own = if body.is_kinematic() {
            at(body.position()).merged(at(body.next_position()))
        } else {
            at(body.position())
        };
        // A half-space's box overflows.
        Some(if own.min.is_finite() && own.max.is_finite() { own } else { Bounds::ALL })
    }

    /// Notes that a piece has changed, or is moving.
    pub(super) fn stir(&mut self, id: SceneryId, velocity: Vec3) {
        let stirred =
            self.scenery_bounds(id).map(|bounds| bounds.swept(velocity * STIR_TIME).grown(STIR_MARGIN));
        self.stirs.extend(stirred);
    }

    pub(crate) fn stirs(&self) -> &[Bounds] {
        &self.stirs
    }

    /// Whether something is another body than `own`, or a dynamic piece. Either has to feel what touches it.
    pub(crate) fn is_live(&self, owner: Owner, own: BodyId) -> bool {
        match owner {
            Owner::Part(id, _) => id != own,
            Owner::Scenery(id) => self.scenery.get(&id).is_some_and(|piece| piece.twin.is_some()),
        }
    }

    /// Whether one of our bodies holds the piece, or is tied to it.
    pub fn is_scenery_tied(&self, id: SceneryId) -> bool {
        self.scenery_body(id).is_some_and(|body| self.physics.impulse_joints_with(body).next().is_some())
    }

    pub(crate) fn scenery_body(&self, id: SceneryId) -> Option<RigidBodyHandle> {
        self.scenery.get(&id).map(|piece| piece.body)
    }
}
