//! Mirrors of the host's own colliders.

use super::carrier::JumpLimits;
use super::filter::Tag;
use super::patches::PatchedMesh;
use super::twin::{RigidState, Twin};
use super::{BodyId, Bounds, Carrier, FrameMotion, Layers, Owner, SceneryGeometry, SceneryId, World};
use crate::PartSet;
use crate::core::math::{Pose, Vec3};
use crate::physics::BoundsExt;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::*;

/// Scenery whose speed changes by more than this in a tick was teleported, and pushes nothing.
const TELEPORT: JumpLimits = JumpLimits { speed: 20.0, spin: 20.0 };

/// Scenery that moves wakes all that it would pass in this many seconds, and this many metres round that.
const WAKE_LOOK_AHEAD: f32 = 0.2;
const WAKE_MARGIN: f32 = 0.25;

/// How closely the host has to mirror the scenery round a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MirrorDetail {
    /// The body may touch anything in this tick.
    Close,
    /// It is at low LOD, and has to know of all that could reach it before its next lookout.
    Lookout,
    /// It is at low LOD, and what is known round it only has to be kept.
    Idle,
}

/// One shape of a piece of scenery.
#[derive(Clone)]
pub struct SceneryShape {
    pub geometry: SceneryGeometry,
    /// Relative to the piece.
    pub pose: Pose,
}

/// A kinematic piece's latest move.
pub(super) struct KinematicMove {
    pub tick: u64,
    pub carry: FrameMotion,
    /// As it was before and after that move.
    pub carriers: [Carrier; 2],
}

pub(super) struct MirroredScenery {
    pub body: RigidBodyHandle,
    /// Set while the piece is dynamic.
    pub twin: Option<Twin>,
    /// Set while it is a rigid body that carries riders. It is kinematic then, and only feels their weight.
    pub vehicle: Option<RigidState>,
    pub moved: Option<KinematicMove>,
    /// The host shows its moves only after its own step.
    pub is_shown_late: bool,
    /// Given once it has moved.
    pub name: Option<super::FloorName>,
    layers: Layers,
    friction: f32,
    local_bounds: Option<Aabb>,
}

impl World {
    /// Adds a piece that stands still, or replaces an existing one's shapes.
    pub fn set_scenery_shapes(&mut self, id: SceneryId, pose: Pose, shapes: &[SceneryShape]) {
        self.mark_wake_region(id, Vec3::ZERO);
        let physics = &mut self.physics;
        let piece = self.scenery.entry(id).or_insert_with(|| MirroredScenery {
            body: physics.insert_body(RigidBodyBuilder::fixed().pose(pose)),
            twin: None,
            vehicle: None,
            moved: None,
            is_shown_late: false,
            name: None,
            layers: Layers { layer: 1, mask: 0 },
            friction: 1.0,
            local_bounds: None,
        });
        while let Some(&collider) = physics.bodies[piece.body].colliders().last() {
            physics.remove_collider(collider);
        }
        let bounds = |SceneryShape { geometry, pose }: &SceneryShape| match geometry {
            SceneryGeometry::Built(built) => Some(built.shape.compute_aabb(&(*pose * built.offset))),
            SceneryGeometry::Large(mesh) => mesh.bounds(pose),
        };
        piece.local_bounds = shapes.iter().filter_map(bounds).reduce(|all, next| all.merged(&next));
        self.patched_meshes.retain(|mesh| mesh.piece != id);
        for SceneryShape { geometry, pose } in shapes {
            match geometry {
                SceneryGeometry::Built(built) => {
                    _ = self.add_scenery_collider(id, built.shape.clone(), *pose * built.offset)
                }
                SceneryGeometry::Large(mesh) => {
                    self.patched_meshes.push(PatchedMesh::new(id, mesh.clone(), *pose))
                }
            }
        }
        self.mark_wake_region(id, Vec3::ZERO);
        self.queries_are_stale = true;
    }

    pub(super) fn add_scenery_collider(
        &mut self,
        id: SceneryId,
        shape: SharedShape,
        pose: Pose,
    ) -> Option<ColliderHandle> {
        let piece = self.scenery.get(&id)?;
        let tag = Tag { owner: Owner::Scenery(id), collides_with: PartSet::default(), is_sensor: false };
        let collider = ColliderBuilder::new(shape)
            .position(pose)
            .density(0.0)
            .friction(piece.friction)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .collision_groups(piece.layers.groups())
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(tag.pack());
        self.queries_are_stale = true;
        Some(self.physics.insert_collider(collider, Some(piece.body)))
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
        self.mark_wake_region(id, Vec3::ZERO);
    }

    /// Says which body a piece is attached to, if any. One that comes off passes through that body until it is clear.
    pub fn set_scenery_wearer(&mut self, id: SceneryId, wearer: Option<BodyId>) {
        let earlier = match wearer {
            Some(wearer) => self.filter.worn.insert(id, wearer),
            None => self.filter.worn.remove(&id),
        };
        let Some(body) = self.scenery_body(id).filter(|_| earlier.is_some() && earlier != wearer) else {
            return;
        };
        for &own in self.physics.bodies[body].colliders() {
            let parts = self.physics.colliders.iter().filter(|(_, other)| Owner::of(other).body() == earlier);
            self.filter.pass_if_overlapping(&self.physics, own, parts.map(|(handle, _)| handle));
        }
    }

    pub(crate) fn is_worn(&self, id: SceneryId) -> bool {
        self.filter.worn.contains_key(&id)
    }

    /// Says that the host shows a piece's moves only after its own step.
    pub fn set_scenery_shown_late(&mut self, id: SceneryId, is_late: bool) {
        self.scenery.get_mut(&id).into_iter().for_each(|piece| piece.is_shown_late = is_late);
    }

    /// Has a piece start this tick at `pose`, with no motion that leads there.
    pub fn place_scenery(&mut self, id: SceneryId, pose: Pose) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        self.physics.bodies[piece.body].set_position(pose, true);
        (piece.moved, self.queries_are_stale) = (None, true);
    }

    /// Says that a piece came from `from` in the last tick, so that going on like that is no teleport.
    pub(super) fn assume_scenery_moved(&mut self, id: SceneryId, from: Pose, dt: f32) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        let (pose, mut carrier) = (*self.physics.bodies[piece.body].position(), Carrier::new(from));
        let carry =
            carrier.advance_within(TELEPORT, super::motion_between(from, pose), pose, from.translation, dt);
        piece.moved =
            Some(KinematicMove { tick: self.tick.saturating_sub(1), carry, carriers: [carrier; 2] });
    }

    /// Has a piece arrive at `pose` by the end of the coming tick, whatever is in its way.
    pub fn move_scenery(&mut self, id: SceneryId, pose: Pose, dt: f32) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        (piece.twin, piece.vehicle) = (None, None);
        let (handle, from) = (piece.body, *self.physics.bodies[piece.body].position());
        if from == pose && self.physics.bodies[handle].is_fixed() {
            return;
        }
        let before = match &piece.moved {
            Some(moved) if moved.tick == self.tick => moved.carriers[0],
            Some(moved) if moved.tick + 1 == self.tick => moved.carriers[1],
            _ => Carrier::new(from),
        };
        let (mut after, expected) =
            (before, self.scenery_bounds(id).map_or(Pose::IDENTITY, |bounds| self.floor_motion_near(bounds)));
        let carry = after.advance_within(TELEPORT, expected, pose, from.translation, dt);
        let moved = KinematicMove { tick: self.tick, carry, carriers: [before, after] };
        self.scenery.entry(id).and_modify(|piece| piece.moved = Some(moved));
        if from != pose {
            self.mark_wake_region(id, carry.velocity_at(from.translation).clamp_length_max(TELEPORT.speed));
        }
        let body = &mut self.physics.bodies[handle];
        body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
        if carry.jump.is_some() {
            body.set_position(carry.motion.inverse() * pose, true);
        }
        body.set_next_kinematic_position(pose);
        if carry.jump.is_some() {
            self.queries_are_stale = true;
            self.mark_wake_region(id, Vec3::ZERO);
        }
    }

    pub fn remove_scenery(&mut self, id: SceneryId) {
        self.mark_wake_region(id, Vec3::ZERO);
        self.filter.worn.remove(&id);
        self.patched_meshes.retain(|mesh| mesh.piece != id);
        if let Some(piece) = self.scenery.remove(&id) {
            self.remove_body(piece.body);
        }
    }

    /// A box round a piece, as it is before and after the coming step.
    pub fn scenery_bounds(&self, id: SceneryId) -> Option<Bounds> {
        let piece = self.scenery.get(&id)?;
        let body = &self.physics.bodies[piece.body];
        let at = |pose: &Pose| {
            piece.local_bounds.map_or(Bounds::around(pose.translation, 0.0), |local| local.transform_by(pose))
        };
        let own = if body.is_kinematic() {
            at(body.position()).merged(&at(body.next_position()))
        } else {
            at(body.position())
        };
        // A half-space's box overflows.
        Some(if own.mins.is_finite() && own.maxs.is_finite() { own } else { Bounds::ALL })
    }

    /// Notes that a piece has changed, or is moving.
    pub(super) fn mark_wake_region(&mut self, id: SceneryId, velocity: Vec3) {
        let stirred =
            self.scenery_bounds(id).map(|bounds| bounds.swept(velocity * WAKE_LOOK_AHEAD).grown(WAKE_MARGIN));
        self.wake_regions.extend(stirred.map(|bounds| (self.filter.wearer(Owner::Scenery(id)), bounds)));
    }

    pub(crate) fn wake_regions(&self) -> &[(Option<BodyId>, Bounds)] {
        &self.wake_regions
    }

    /// Whether something is another body than `own`, or a dynamic piece. Either has to feel what touches it.
    pub(crate) fn is_live(&self, owner: Owner, own: BodyId) -> bool {
        match owner {
            Owner::Part(id, _) => id != own,
            Owner::Scenery(id) => self.is_live_scenery(id),
        }
    }

    pub(super) fn is_live_scenery(&self, id: SceneryId) -> bool {
        self.scenery.get(&id).is_some_and(|piece| piece.twin.is_some())
    }

    /// Whether one of our bodies holds the piece, or is tied to it.
    pub fn is_scenery_tied(&self, id: SceneryId) -> bool {
        self.scenery_body(id).is_some_and(|body| self.constraints.ties().any(|bodies| bodies.contains(&body)))
    }

    pub(crate) fn scenery_body(&self, id: SceneryId) -> Option<RigidBodyHandle> {
        self.scenery.get(&id).map(|piece| piece.body)
    }
}
