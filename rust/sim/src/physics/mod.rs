//! The physical world: Rapier's bodies and collision detection, our solver, who collides with whom, and scenery.

mod bounds;
mod carrier;
mod clasps;
mod contact_pairs;
mod contact_rules;
mod contacts;
pub mod drive;
mod filter;
mod floor;
mod look_ahead;
mod mesh;
mod patches;
mod query;
mod rounded;
mod scenery;
mod separating_axes;
mod shape;
mod solver;
mod step;
mod twin;

use crate::core::math::{Pose, Vec3};
use crate::{Part, PartSet};
pub use bounds::{BoundingVolume, Bounds, BoundsExt};
pub(crate) use carrier::motion_between;
pub use carrier::{Carrier, FrameMotion};
pub(crate) use clasps::Clasp;
pub(crate) use contact_rules::{ContactRules, ForceCap};
pub use contacts::Contact;
use contacts::Contacts;
pub use filter::{BodyId, Layers, Owner, SceneryId};
use filter::{Filter, Tag};
pub(crate) use floor::{FloorName, Rider};

pub use mesh::{LARGE_MESH_TRIANGLES, LargeMesh, MeshDef, SharedArray};
pub(crate) use query::{GroundHit, PosedShape, Witness};
use rapier3d::prelude::*;
pub(crate) use rounded::RoundedHull;
pub use scenery::{MirrorDetail, SceneryShape};
pub use shape::{Geometry, Hull, SceneryGeometry, ShapeDef};
pub use solver::{ITERATIONS, SUBSTEPS};
use std::collections::BTreeMap;
pub use twin::{ReactionImpulse, RigidState};

/// Pairs that are this near, in metres, are given to the solver. It is Rapier's default.
const PREDICTION_DISTANCE: f32 = 0.02;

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

/// How a part takes part in the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PartMode {
    Dynamic,
    Kinematic,
    /// Kinematic, and its contacts have no force.
    Sensor,
}

/// A part's place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PartHandle {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
}

pub struct World {
    /// Only its bodies, colliders, collision detection and queries are used. It is never stepped.
    pub(crate) physics: PhysicsWorld,
    /// A fixed body, for what is tied to nothing else.
    pub(crate) ground: RigidBodyHandle,
    pub(crate) contact_rules: ContactRules,
    clasps: clasps::Clasps,
    filter: Filter,
    constraints: solver::Constraints,
    has_removed_bodies: bool,
    contact_pairs: contact_pairs::ContactPairs,
    active: step::ActiveBodies,
    solver: solver::Solver,
    /// Those that have a fast part in this step, and how far ahead they look.
    fast_bodies: Vec<(BodyId, f32)>,
    contacts: Contacts,
    scenery: BTreeMap<SceneryId, scenery::MirroredScenery>,
    patched_meshes: Vec<patches::PatchedMesh>,
    /// The pieces that became dynamic since the last step.
    new_twins: Vec<RigidBodyHandle>,
    /// Wherever the scenery has changed or is moving since the last step, with the body that wears it.
    wake_regions: Vec<(Option<BodyId>, Bounds)>,
    ridden: Vec<floor::RiddenFloor>,
    /// The number of ticks that have ended.
    tick: u64,
    queries_are_stale: bool,
    substeps: usize,
    iterations: usize,
}

impl Default for World {
    fn default() -> Self {
        let mut physics = PhysicsWorld::new();
        physics.integration_parameters.normalized_prediction_distance = PREDICTION_DISTANCE;
        let ground = physics.insert_body(RigidBodyBuilder::fixed());
        let (filter, contacts, scenery, new_twins, wake_regions) = Default::default();
        Self {
            constraints: Default::default(),
            has_removed_bodies: false,
            contact_pairs: Default::default(),
            active: Default::default(),
            solver: Default::default(),
            fast_bodies: Vec::new(),
            physics,
            ground,
            contact_rules: ContactRules::default(),
            clasps: Default::default(),
            filter,
            contacts,
            scenery,
            new_twins,
            wake_regions,
            patched_meshes: Vec::new(),
            ridden: Vec::new(),
            tick: 0,
            queries_are_stale: false,
            substeps: SUBSTEPS,
            iterations: ITERATIONS,
        }
    }
}

impl World {
    pub fn set_gravity(&mut self, gravity: Vec3) {
        if gravity.is_finite() && gravity != self.physics.gravity {
            self.physics.gravity = gravity;
            self.wake_regions.push((None, Bounds::ALL));
        }
    }

    /// What touched, or nearly did, in the last step.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts.all
    }

    /// The contacts of one body's parts, each seen from that body's side.
    pub fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = (Part, &Contact)> {
        self.contacts.of(id)
    }

    /// The net force that everything else put on a part in the last step.
    pub fn contact_force(&self, id: BodyId, part: Part) -> Vec3 {
        self.contacts_of(id).filter(|(on, _)| *on == part).map(|(_, contact)| contact.force).sum()
    }

    pub(crate) fn add_part(&mut self, def: PartDef) -> PartHandle {
        let body = RigidBodyBuilder::dynamic()
            .pose(def.pose)
            .additional_mass_properties(def.mass)
            .gravity_scale(def.gravity_scale);
        let tag = Tag {
            owner: Owner::Part(def.owner, def.part),
            collides_with: def.collides_with,
            is_sensor: false,
        };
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
        self.remove_body(part.body);
    }

    fn remove_body(&mut self, body: RigidBodyHandle) {
        self.physics.remove_body(body);
        self.has_removed_bodies = true;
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

    pub(crate) fn momentum(&self, parts: &[PartHandle]) -> Vec3 {
        parts.iter().map(|&part| self.body(part).linvel() * self.body(part).mass()).sum()
    }

    pub(crate) fn shape(&self, part: PartHandle) -> &SharedShape {
        self.physics.colliders[part.collider].shared_shape()
    }

    pub(crate) fn solid(&self, part: PartHandle) -> PosedShape<'_> {
        PosedShape { pose: self.pose(part), shape: self.shape(part) }
    }

    pub(crate) fn hull(&self, part: PartHandle) -> (Pose, Hull) {
        (self.pose(part), Hull(self.shape(part).clone()))
    }

    /// Whether a part is welded to something, as it is to a hand that grips it.
    pub(crate) fn is_held(&self, part: PartHandle) -> bool {
        self.constraints.welds.bodies().any(|(_, bodies)| bodies.contains(&part.body))
    }

    /// Whether anything is jointed or roped to one of `parts`, apart from each other and the ground.
    pub(crate) fn is_tied_to_others(&self, parts: &[PartHandle]) -> bool {
        let is_own = |body: RigidBodyHandle| parts.iter().any(|part| part.body == body);
        let leads_out = |own, other| is_own(own) && !is_own(other) && other != self.ground;
        self.constraints.ties().any(|[first, second]| leads_out(first, second) || leads_out(second, first))
    }

    /// Says whether a part would sleep. It does once all that it touches or is joined to would too.
    pub(crate) fn set_may_sleep(&mut self, part: PartHandle, may_sleep: bool) {
        if solver::may_sleep(self.body(part)) != may_sleep {
            solver::set_may_sleep(self.body_mut(part), may_sleep);
        }
    }

    pub(crate) fn set_layers(&mut self, part: PartHandle, layers: Layers) {
        if self.physics.colliders[part.collider].collision_groups() != layers.groups() {
            self.physics.colliders[part.collider].set_collision_groups(layers.groups());
        }
    }

    /// Teleports a part and stops it. This also revives one that the step has disabled.
    pub(crate) fn place(&mut self, part: PartHandle, pose: Pose) {
        let body = self.body_mut(part);
        body.set_position(pose, true);
        body.set_vels(RigidBodyVelocity::zero(), true);
        body.set_enabled(true);
    }

    /// In the coming step, a prop that `holder` holds passes through what that body wears.
    pub(crate) fn note_held(&mut self, prop: SceneryId, holder: BodyId) {
        self.filter.held.push((prop, holder));
    }

    pub(crate) fn set_presence(&mut self, part: PartHandle, presence: PartMode) {
        let is_dynamic = presence == PartMode::Dynamic;
        self.body_mut(part).set_body_type(
            if is_dynamic { RigidBodyType::Dynamic } else { RigidBodyType::KinematicVelocityBased },
            true,
        );
        let collider = &mut self.physics.colliders[part.collider];
        collider.user_data =
            Tag { is_sensor: presence == PartMode::Sensor, ..Tag::unpack(collider.user_data) }.pack();
        collider.set_active_collision_types(if is_dynamic {
            ActiveCollisionTypes::default()
        } else {
            ActiveCollisionTypes::all()
        });
    }

    pub(crate) fn set_friction(&mut self, part: PartHandle, friction: f32) {
        if self.physics.colliders[part.collider].friction() != friction {
            self.physics.colliders[part.collider].set_friction(friction);
        }
    }

    /// In the coming step, friction against the scenery holds the part to `velocity` and to a `spin` about the vertical, and not to rest.
    pub(crate) fn skate(&mut self, part: PartHandle, velocity: Vec3, spin: f32) {
        self.filter.skates.push((part.collider, (velocity, spin)));
    }

    pub(crate) fn reshape(
        &mut self,
        part: PartHandle,
        shape: SharedShape,
        mass: MassProperties,
        collides_with: PartSet,
    ) {
        let collider = &mut self.physics.colliders[part.collider];
        collider.user_data = Tag { collides_with, ..Tag::unpack(collider.user_data) }.pack();
        collider.set_shape(shape);
        let body = &mut self.physics.bodies[part.body];
        body.set_additional_mass_properties(mass, true);
        // Rapier would leave that to its step, and the momentum is read before then.
        body.recompute_mass_properties_from_colliders(&self.physics.colliders);
    }

    pub(crate) fn set_shape(&mut self, part: PartHandle, shape: SharedShape) {
        self.physics.colliders[part.collider].set_shape(shape);
    }

    /// Whether the step found the part non-finite, which it answers by disabling it.
    pub(crate) fn is_broken(&self, part: PartHandle) -> bool {
        !self.body(part).is_enabled() || !self.pose(part).is_finite()
    }

    /// A box round some parts.
    pub(crate) fn bounds(&self, parts: impl Iterator<Item = PartHandle>) -> Bounds {
        let boxes = parts.map(|part| self.solid(part).rough_bounds());
        boxes.fold(Bounds::new_invalid(), |all, aabb| all.merged(&aabb))
    }
}
