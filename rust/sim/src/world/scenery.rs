//! Mirrors of the host's own colliders.

use super::filter::Tag;
use super::{Bounds, Geometry, Layers, Owner, SceneryId, World};
use crate::PartSet;
use crate::math::{Pose, turn_between};
use rapier3d::prelude::*;
use std::collections::BTreeMap;

/// Scenery that moves faster than this, in m/s or rad/s, was teleported, and pushes nothing.
const TELEPORT_SPEED: f32 = 20.0;

/// One shape of a piece of scenery.
#[derive(Clone)]
pub struct SceneryShape {
    pub geometry: Geometry,
    /// Relative to the piece.
    pub pose: Pose,
}

struct Piece {
    body: RigidBodyHandle,
    layers: Layers,
    friction: f32,
    local_bounds: Option<rapier3d::parry::bounding_volume::Aabb>,
}

/// The host's colliders that are near a simulated body.
#[derive(Default)]
pub struct Scenery {
    pieces: BTreeMap<SceneryId, Piece>,
}

impl Scenery {
    /// Adds a piece that stands still, or replaces an existing one's shapes.
    pub fn set_shapes(&mut self, world: &mut World, id: SceneryId, pose: Pose, shapes: &[SceneryShape]) {
        use rapier3d::parry::bounding_volume::BoundingVolume;
        let physics = &mut world.physics;
        let piece = self.pieces.entry(id).or_insert_with(|| Piece {
            body: physics.insert_body(RigidBodyBuilder::fixed().pose(pose).can_sleep(false)),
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
                .user_data(Tag { owner: Owner::Scenery(id), collides_with: PartSet::default() }.pack());
            physics.insert_collider(collider, Some(piece.body));
        }
    }

    pub fn set_surface(&mut self, world: &mut World, id: SceneryId, layers: Layers, friction: f32) {
        let Some(piece) = self.pieces.get_mut(&id) else { return };
        let friction = friction.max(0.0);
        if (piece.layers, piece.friction) == (layers, friction) {
            return;
        }
        (piece.layers, piece.friction) = (layers, friction);
        for &collider in world.physics.bodies[piece.body].colliders() {
            world.physics.colliders[collider].set_collision_groups(layers.groups());
            world.physics.colliders[collider].set_friction(friction);
        }
    }

    /// Has a piece arrive at `pose` by the end of the coming tick, whatever is in its way.
    pub fn move_to(&mut self, world: &mut World, id: SceneryId, pose: Pose, dt: f32) {
        let Some(piece) = self.pieces.get(&id) else { return };
        let from = *world.physics.bodies[piece.body].position();
        if from == pose && world.physics.bodies[piece.body].is_fixed() {
            return;
        }
        let body = &mut world.physics.bodies[piece.body];
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        let step = from
            .translation
            .distance(pose.translation)
            .max(turn_between(from.rotation, pose.rotation).length());
        if step > TELEPORT_SPEED * dt {
            body.set_position(pose, true);
        }
        body.set_next_kinematic_position(pose);
    }

    pub fn remove(&mut self, world: &mut World, id: SceneryId) {
        if let Some(piece) = self.pieces.remove(&id) {
            world.physics.remove_body(piece.body);
        }
    }

    /// Whether any of the piece may lie within `bounds`.
    pub fn is_near(&self, world: &World, id: SceneryId, bounds: &Bounds) -> bool {
        let Some(piece) = self.pieces.get(&id) else { return false };
        let pose = world.physics.bodies[piece.body].position();
        let own = piece
            .local_bounds
            .map_or(Bounds::around(pose.translation, 0.0), |local| local.transform_by(pose).into());
        // A half-space's box overflows.
        !(own.min.is_finite() && own.max.is_finite()) || own.intersects(bounds)
    }
}
