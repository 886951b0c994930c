//! The Rapier world: the fixed step, who collides with whom, scenery and contacts.

mod carrier;
mod contacts;
mod figure;
mod filter;
mod scenery;
mod shape;

pub use carrier::{Carrier, Carry};
pub use contacts::{Contact, ContactLog};
pub(crate) use figure::Figure;
pub use filter::{BodyId, Layers, Owner, SceneryId};
pub use scenery::{Scenery, SceneryShape};
pub use shape::{Geometry, ShapeDef};

use crate::math::{Pose, Vec3};
use crate::{Part, PartSet};
use filter::{Filter, Tag};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query;
use rapier3d::prelude::*;

/// Solver substeps in a tick.
pub(crate) const SUBSTEPS: usize = 4;

/// Overlaps are pushed apart no faster than this, in m/s, so that none launches anything.
const MAX_SEPARATION_SPEED: f32 = 1.5;

/// What a part is made from.
pub(crate) struct PartDef {
    pub owner: BodyId,
    pub part: Part,
    pub pose: Pose,
    pub shape: SharedShape,
    pub mass: MassProperties,
    pub friction: f32,
    pub gravity_scale: f32,
    /// The parts of the same body that this one collides with.
    pub collides_with: PartSet,
}

/// A part's place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PartHandle {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
}

pub struct World {
    pub(crate) physics: PhysicsWorld,
    /// The fixed body that drives push against.
    pub(crate) ground: RigidBodyHandle,
    filter: Filter,
    contacts: Vec<Contact>,
}

impl Default for World {
    fn default() -> Self {
        let mut physics = PhysicsWorld::new();
        let solver = &mut physics.integration_parameters;
        solver.num_solver_iterations = SUBSTEPS;
        // Without it, a 1 kg foot cannot hold up a 70 kg body in one iteration a substep.
        solver.warmstart_joints = true;
        // Otherwise friction misses the pass that moves bodies, and the leg motors walk the feet away.
        solver.friction_in_bias_pass = true;

        // The simplified model does not report a whole tick's friction.
        solver.friction_model = FrictionModel::Coulomb;
        solver.normalized_max_corrective_velocity = MAX_SEPARATION_SPEED;
        let ground = physics.insert_body(RigidBodyBuilder::fixed());
        Self { physics, ground, filter: Filter::default(), contacts: Vec::new() }
    }
}

impl World {
    pub fn set_gravity(&mut self, gravity: Vec3) {
        if gravity.is_finite() {
            self.physics.gravity = gravity;
        }
    }

    /// What touched, or nearly did, in the last step.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The contacts of one body's parts, each seen from that body's side.
    pub fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = (Part, &Contact)> {
        self.contacts.iter().filter_map(move |contact| Some((contact.on.part_of(id)?, contact)))
    }

    /// The net force that everything else put on a part in the last step.
    pub fn contact_force(&self, id: BodyId, part: Part) -> Vec3 {
        self.contacts_of(id).filter(|(on, _)| *on == part).map(|(_, contact)| contact.force).sum()
    }

    pub(crate) fn step(&mut self, dt: f32) {
        self.physics.integration_parameters.dt = dt;
        self.physics.step_with_events(&self.filter, &());
        self.filter.forget_separated(&self.physics);
        contacts::gather(&self.physics, &mut self.contacts);
    }

    pub(crate) fn add_part(&mut self, def: PartDef) -> PartHandle {
        let body = RigidBodyBuilder::dynamic()
            .pose(def.pose)
            .additional_mass_properties(def.mass)
            .gravity_scale(def.gravity_scale)
            .can_sleep(false);
        let tag = Tag { owner: Owner::Part(def.owner, def.part), collides_with: def.collides_with };
        let collider = ColliderBuilder::new(def.shape)
            .density(0.0)
            .friction(def.friction)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .collision_groups(Layers::default().groups())
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(tag.pack());
        let (body, collider) = self.physics.insert(body, collider);
        self.physics.bodies[body].recompute_mass_properties_from_colliders(&self.physics.colliders);
        PartHandle { body, collider }
    }

    /// Removes a part with its joints.
    pub(crate) fn remove_part(&mut self, part: PartHandle) {
        self.physics.remove_body(part.body);
    }

    pub(crate) fn body(&self, part: PartHandle) -> &RigidBody {
        &self.physics.bodies[part.body]
    }

    pub(crate) fn body_mut(&mut self, part: PartHandle) -> &mut RigidBody {
        &mut self.physics.bodies[part.body]
    }

    pub(crate) fn pose(&self, part: PartHandle) -> Pose {
        *self.body(part).position()
    }

    pub(crate) fn shape(&self, part: PartHandle) -> &SharedShape {
        self.physics.colliders[part.collider].shared_shape()
    }

    pub(crate) fn solid(&self, part: PartHandle) -> Solid<'_> {
        Solid { pose: self.pose(part), shape: self.shape(part) }
    }

    pub(crate) fn joint_mut(&mut self, joint: ImpulseJointHandle) -> Option<&mut GenericJoint> {
        self.physics.impulse_joints.get_mut(joint, false).map(|joint| &mut joint.data)
    }

    pub(crate) fn set_layers(&mut self, part: PartHandle, layers: Layers) {
        if self.physics.colliders[part.collider].collision_groups() != layers.groups() {
            self.physics.colliders[part.collider].set_collision_groups(layers.groups());
        }
    }

    /// Teleports a part and stops it. This also revives one that Rapier has disabled.
    pub(crate) fn place(&mut self, part: PartHandle, pose: Pose) {
        let body = self.body_mut(part);
        body.set_position(pose, true);
        body.set_vels(RigidBodyVelocity::zero(), true);
        body.set_enabled(true);
    }

    /// Lets a part through whatever it overlaps now, each thing until the two have separated.
    pub(crate) fn pass_through_overlaps(&mut self, part: PartHandle) {
        self.filter.pass_through_overlaps(&self.physics, part);
    }

    /// Whether a part would overlap nothing at `pose`, with nothing between there and `viewpoint`.
    pub(crate) fn is_in_the_clear(&self, part: PartHandle, pose: Pose, viewpoint: Vec3) -> bool {
        let own = &self.physics.colliders[part.collider];
        let is_foreign = |_, other: &Collider| Owner::of(other).body() != Owner::of(own).body();
        let filter = QueryFilter::new().groups(own.collision_groups()).predicate(&is_foreign);
        let sight = Ray::new(viewpoint, pose.translation - viewpoint);
        self.physics.intersect_shape(pose, own.shape(), filter).next().is_none()
            && self.physics.cast_ray(&sight, 1.0, true, filter).is_none()
    }

    /// Whether Rapier found the part non-finite, which it answers by disabling it.
    pub(crate) fn is_broken(&self, part: PartHandle) -> bool {
        !self.body(part).is_enabled() || !self.pose(part).is_finite()
    }

    /// The box round some parts.
    pub(crate) fn bounds(&self, parts: impl Iterator<Item = PartHandle>) -> Bounds {
        let boxes = parts.map(|part| self.shape(part).compute_aabb(&self.pose(part)));
        boxes.fold(Bounds::EMPTY, |all, aabb| all.merged(aabb.into()))
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    pub fn around(centre: Vec3, radius: f32) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.mins, max: aabb.maxs }
    }
}

/// A shape in its place, for measuring.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub pose: Pose,
    pub shape: &'a SharedShape,
}

impl Solid<'_> {
    /// The distance between the surfaces: zero if they overlap.
    pub fn gap(&self, other: &Solid) -> f32 {
        query::distance(&self.pose, &**self.shape, &other.pose, &**other.shape)
            .map_or(f32::MAX, |found| found.distance)
    }

    pub fn overlaps(&self, other: &Solid) -> bool {
        query::intersection_test(&self.pose, &**self.shape, &other.pose, &**other.shape)
            .is_ok_and(|found| found.intersecting)
    }

    /// Zero for a point inside.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// Where a ray last leaves the solid, and the outward normal there.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> Option<(Vec3, Vec3)> {
        let reach = self.shape.compute_local_bounding_sphere().radius * 4.0;
        let inward = Ray::new(origin + direction * reach, -direction);
        let hit = self.shape.cast_ray_and_get_normal(&self.pose, &inward, reach, true)?;
        Some((inward.point_at(hit.time_of_impact), hit.normal.normalize_or(direction)))
    }
}
