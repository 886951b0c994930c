//! The Rapier world: the fixed step, who collides with whom, scenery and contacts.

mod bounds;
mod carrier;
mod contact_rules;
mod contacts;
pub mod drive;
mod filter;
mod floor;

mod query;
mod rounded;
mod scenery;
mod shape;
mod substeps;
mod twin;

use crate::core::math::{Pose, Vec3};
use crate::{Part, PartSet};
pub use bounds::{BoundingVolume, Bounds, BoundsExt};
pub(crate) use carrier::motion_between;
pub use carrier::{Carrier, FrameMotion};
pub(crate) use contact_rules::ContactRules;
pub use contacts::Contact;
use contacts::Contacts;
pub use filter::{BodyId, Layers, Owner, SceneryId};
use filter::{Filter, Tag};
pub(crate) use floor::Rider;

pub(crate) use query::{GroundHit, PosedShape};
use rapier3d::prelude::*;
pub(crate) use rounded::RoundedHull;
pub use scenery::{MirrorDetail, SceneryShape};
pub use shape::{Geometry, Hull, ShapeDef};
use std::collections::BTreeMap;
pub(crate) use substeps::SubstepPolicy;
pub use substeps::{ITERATIONS, SUBSTEPS};
pub use twin::{ReactionImpulse, RigidState};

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
    pub(crate) physics: PhysicsWorld,
    /// The fixed body that drives push against.
    pub(crate) ground: RigidBodyHandle,
    pub(crate) contact_rules: ContactRules,
    filter: Filter,
    contacts: Contacts,
    scenery: BTreeMap<SceneryId, scenery::MirroredScenery>,
    /// The pieces that became dynamic since the last step.
    new_twins: Vec<RigidBodyHandle>,
    /// Wherever the scenery has changed or is moving since the last step, with the body that wears it.
    wake_regions: Vec<(Option<BodyId>, Bounds)>,
    ridden: Vec<floor::RiddenFloor>,
    /// The number of ticks that have ended.
    tick: u64,
    queries_are_stale: bool,
    /// What a body gets on top of the least, unless it has an easy time of it.
    extra_substeps: usize,
}

impl Default for World {
    fn default() -> Self {
        let mut physics = PhysicsWorld::new();
        let solver = &mut physics.integration_parameters;
        // Without it, a 1 kg foot cannot hold up a 70 kg body in one iteration a substep.
        solver.warmstart_joints = true;
        // Otherwise friction misses the pass that moves bodies, and the leg motors walk the feet away.
        solver.friction_in_bias_pass = true;

        // The simplified model does not report a whole tick's friction.
        solver.friction_model = FrictionModel::Coulomb;
        solver.normalized_max_corrective_velocity = MAX_SEPARATION_SPEED;
        let ground = physics.insert_body(RigidBodyBuilder::fixed());
        let (filter, contacts, scenery, new_twins, wake_regions) = Default::default();
        let mut world = Self {
            physics,
            ground,
            contact_rules: ContactRules::default(),
            filter,
            contacts,
            scenery,
            new_twins,
            wake_regions,
            ridden: Vec::new(),
            tick: 0,
            queries_are_stale: false,
            extra_substeps: 0,
        };
        world.set_solver(SUBSTEPS, ITERATIONS);
        world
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

    pub(crate) fn step(&mut self, dt: f32) {
        self.physics.integration_parameters.dt = dt;
        self.apply_contact_rules();
        self.filter.forget_separated(&self.physics);
        self.physics.step_with_events(&self.filter, &());
        self.new_twins.clear();
        self.wake_regions.clear();
        self.filter.skates.clear();
        self.filter.penetrations.clear();
        self.filter.held.clear();
        self.queries_are_stale = false;
        self.contacts.gather(&self.physics);
    }

    pub(crate) fn add_part(&mut self, def: PartDef) -> PartHandle {
        let body = RigidBodyBuilder::dynamic()
            .pose(def.pose)
            .additional_mass_properties(def.mass)
            .gravity_scale(def.gravity_scale)
            .additional_solver_iterations(self.extra_substeps)
            .can_sleep(false);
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

    pub(crate) fn joint_mut(&mut self, joint: ImpulseJointHandle) -> Option<&mut GenericJoint> {
        self.physics.impulse_joints.get_mut(joint, false).map(|joint| &mut joint.data)
    }

    /// Whether a part is welded to something, as it is to a hand that grips it.
    pub(crate) fn is_held(&self, part: PartHandle) -> bool {
        let mut joints = self.physics.impulse_joints.attached_joints(part.body);
        joints.any(|(.., joint)| joint.data.locked_axes == JointAxesMask::LOCKED_FIXED_AXES)
    }

    /// Whether anything is jointed or roped to one of `parts`, apart from each other and the ground.
    pub(crate) fn is_tied_to_others(&self, parts: &[PartHandle]) -> bool {
        let is_own =
            |body: RigidBodyHandle| body == self.ground || parts.iter().any(|part| part.body == body);
        let mut joints = parts.iter().flat_map(|part| self.physics.impulse_joints.attached_joints(part.body));
        joints.any(|(first, second, ..)| !is_own(first) || !is_own(second))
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

    /// In the coming step, a prop that `holder` holds passes through what that body wears.
    pub(crate) fn note_held(&mut self, prop: SceneryId, holder: BodyId) {
        self.filter.held.push((prop, holder));
    }

    pub(crate) fn set_presence(&mut self, part: PartHandle, presence: PartMode) {
        let is_dynamic = presence == PartMode::Dynamic;
        self.body_mut(part).set_body_type(
            if is_dynamic { RigidBodyType::Dynamic } else { RigidBodyType::KinematicPositionBased },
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

    /// In the coming step, friction against the scenery holds the part to `velocity` and not to rest.
    pub(crate) fn skate(&mut self, part: PartHandle, velocity: Vec3) {
        self.filter.skates.push((part.collider, velocity));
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

    /// Whether Rapier found the part non-finite, which it answers by disabling it.
    pub(crate) fn is_broken(&self, part: PartHandle) -> bool {
        !self.body(part).is_enabled() || !self.pose(part).is_finite()
    }

    /// A box round some parts.
    pub(crate) fn bounds(&self, parts: impl Iterator<Item = PartHandle>) -> Bounds {
        let boxes = parts.map(|part| self.solid(part).rough_bounds());
        boxes.fold(Bounds::new_invalid(), |all, aabb| all.merged(&aabb))
    }
}
