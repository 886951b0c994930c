//! A character's simulated body: parts that follow its animation through capped joint motors.
//!
//! ```text
//! skeleton --begin_tick--> clip --layers--> control target --drive--> parts --write_back--> skeleton
//! ```

mod activity_tracker;
mod balance_status;
mod blueprint;
mod body_shapes;
mod chain_parts;
mod control_target;
mod humanoid_parts;

mod colliding_pairs;
mod floor_pose;
mod gains;
mod idle_animation;
mod limp_sleep;
mod lod_blend;
mod low_lod;
mod motion_fit;
mod motors;
mod profile;
mod push_sensor;
mod requests;
mod root_motion;
mod rope_pull;
mod saving;
mod shared_pose;
mod snapshot;
mod step;
mod support;
mod suspension;
mod view;
mod write_back;

use crate::animation::motion::Gait;
use crate::animation::{BodyPose, Frames, Inertializer};
use crate::body::{BodyEvent, ContactLog};
use crate::content::{Catalogue, ZoneDef};
use crate::core::math::{Pose, Similarity, Vec3};
use crate::physics::drive::{Chase, Joint, JointSoftness, Tether};
use crate::physics::{BodyId, Bounds, Hull, Layers, PartDef, PartHandle, World};
use crate::rig::SkeletonPose;
use crate::{Part, PartSet};
use balance_status::Interruptions;
use low_lod::Lod;
use motors::MotorState;
use push_sensor::PushSensor;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};
use root_motion::RootMotion;
use std::sync::Arc;
use write_back::RenderSkeleton;

pub use balance_status::State;
pub(crate) use balance_status::{BalanceReset, BalanceStatus};
pub(crate) use blueprint::REFERENCE_HEIGHT;
pub use blueprint::{Blueprint, MAX_MASS_RATIO};
pub use body_shapes::ShapedBlueprint;
pub use control_target::{ControlTarget, GazeRequest};
pub(crate) use floor_pose::heading;
pub use floor_pose::{FloorPose, LocomotionGoal};
pub use gains::BalanceGains;
pub use profile::{HULL_SCALES, PartProfile, Profile, ProfileMismatch, Reshaping};
pub use requests::{Priority, Requests};
pub(crate) use rope_pull::RopePull;
pub(crate) use shared_pose::{SharedParts, SharedPose};
pub(crate) use support::{Assist, BalanceCommand, Sole};
pub use suspension::Activity;
pub(crate) use view::Leader;
pub use view::RagdollView;
pub use write_back::BoneEdit;

/// No push speeds a part up by more than this in one tick, in m/s. More would tear the joints.
const MAX_KICK: f32 = 40.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Active,
    /// Only joint damping.
    Limp,
    /// Follows the animation exactly, and pushes whatever is in the way.
    Kinematic,
    /// Follows it exactly, reports contacts and pushes nothing.
    Sensor,
}

impl Mode {
    fn is_dynamic(self) -> bool {
        matches!(self, Mode::Active | Mode::Limp)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RagdollSettings {
    pub mode: Mode,
    /// Scales every joint motor.
    pub strength: f32,
    pub can_fall: bool,
    /// Whether it may leave the solver while it is left alone.
    pub can_sleep: bool,
    pub gets_up_by_itself: bool,
    /// Whether it plays an idle of its own while nothing animates it.
    pub idles: bool,
    /// The lengths of the host's clips for getting up from the front and from the back.
    pub get_up_clips: [Option<f32>; 2],
    pub softness: JointSoftness,
    pub layers: Layers,
    /// The parts that follow the animation exactly, in any mode. With any pinned there is no balance.
    pub pinned: PartSet,
    pub gains: &'static BalanceGains,
}

impl Default for RagdollSettings {
    fn default() -> Self {
        let (mode, get_up_clips, softness, layers, pinned) = Default::default();
        Self {
            mode,
            strength: 1.0,
            can_fall: true,
            can_sleep: true,
            gets_up_by_itself: true,
            idles: true,
            get_up_clips,
            softness,
            layers,
            pinned,
            gains: BalanceGains::fitted(),
        }
    }
}

pub struct Ragdoll {
    pub settings: RagdollSettings,
    pub activity: Activity,
    /// The zones that only this body has. They come before the content's.
    pub zones: Arc<Catalogue<ZoneDef>>,
    /// How it walks forward, in place of the motion model's way.
    pub gait: Option<Arc<Gait>>,
    id: BodyId,
    blueprint: Arc<Blueprint>,
    /// The mode that the bodies are in. It follows the settings at the start of a tick.
    mode: Mode,
    pinned: PartSet,
    parts: Vec<PartHandle>,
    /// One for each part. The root's has no joint.
    motor_states: Vec<MotorState>,
    /// The assist's torque acts on the hips. Its force is shared between the chest and the hips.
    assist: [(Part, Chase); 2],
    /// The hand that it hangs by, and the rope to what that holds.
    hanging: Option<(Part, Tether)>,
    suspension: Option<suspension::Suspension>,
    number: u32,
    lod: Lod,
    root_motion: RootMotion,
    render: RenderSkeleton,
    /// The animation of this tick.
    clip: BodyPose,
    target: ControlTarget,
    /// Each part's target in the last tick.
    last_targets: Frames,
    inertializer: Inertializer,
    interruptions: Interruptions,
    rope_pull: Option<RopePull>,
    pub(crate) leaders: [Option<Leader>; 2],
    push_sensor: PushSensor,
    /// It has said that it fell, and not yet that it got up.
    pub(crate) has_fallen: bool,
    /// The game has applied a force or an impulse for the coming tick.
    is_pushed: bool,
    /// Set while it is a copy of another peer's: whether that has last sent its parts.
    followed: Option<bool>,
    age: f32,
    contact_log: ContactLog,
}

impl Ragdoll {
    /// `number` tells it from the bodies that were made just before and after it.
    pub(crate) fn new(
        world: &mut World,
        id: BodyId,
        number: u32,
        blueprint: Arc<Blueprint>,
        mut pose: SkeletonPose,
    ) -> Self {
        pose.refresh(&blueprint.skeleton);
        let clip = blueprint.body_pose(&pose);
        let poses = clip.frames();
        let add = |part: Part| {
            let plan = blueprint.part(part);
            let (shape, collides_with) = (plan.draft.hull.clone(), plan.collides_with);
            world.add_part(PartDef {
                owner: id,
                part,
                pose: poses[part as usize],
                shape,
                mass: plan.mass,
                friction: 1.0,
                gravity_scale: 1.0,
                collides_with,
            })
        };
        let parts: Vec<PartHandle> = blueprint.parts().map(add).collect();
        // Joints are solved in the order in which they are made. Going by depth takes the limbs in turn, so that the
        // processor can overlap them.
        let mut by_depth: Vec<Part> = blueprint.parts().collect();
        by_depth
            .sort_by_key(|&part| std::iter::successors(Some(part), |&part| blueprint.parent(part)).count());
        let mut joints: [Option<Joint>; Part::COUNT] = Default::default();
        for part in by_depth {
            joints[part as usize] = blueprint
                .parent(part)
                .map(|parent| Joint::new(world, parts[parent as usize], parts[part as usize]));
        }
        Self {
            settings: RagdollSettings::default(),
            zones: Arc::default(),
            gait: None,
            id,
            mode: Mode::Active,
            pinned: PartSet::default(),
            motor_states: joints.into_iter().take(parts.len()).map(MotorState::new).collect(),
            is_pushed: false,
            assist: [if blueprint.humanoid.is_ok() { Part::Chest } else { Part::Hips }, Part::Hips]
                .map(|part| (part, Chase::new(world, parts[part as usize]))),
            parts,
            hanging: None,
            activity: Activity::Running,
            suspension: None,
            number,
            lod: Lod::new(number),
            root_motion: RootMotion::new(clip.root()),
            render: RenderSkeleton::new(pose, &poses, number),
            clip,
            target: ControlTarget::new(clip),
            last_targets: poses,
            inertializer: Inertializer::default(),
            interruptions: Interruptions::default(),
            rope_pull: None,
            leaders: [None; 2],
            push_sensor: PushSensor::default(),
            has_fallen: false,
            blueprint,
            followed: None,
            age: 0.0,
            contact_log: ContactLog::default(),
        }
    }

    pub(crate) fn remove(self, world: &mut World) {
        self.parts.into_iter().for_each(|part| world.remove_part(part));
    }

    /// Takes on new hulls, masses and motors without a pop. False if the blueprint's frame differs, or a part is far
    /// lighter: the solver starts from the last tick's impulses, which would launch it.
    pub fn refit(&mut self, world: &mut World, blueprint: &Arc<Blueprint>) -> bool {
        const MOST_LIGHTENING: f32 = 4.0;
        if Arc::ptr_eq(&self.blueprint, blueprint) {
            return true;
        }
        let is_far_lighter = |part: Part| blueprint.mass(part) * MOST_LIGHTENING < self.blueprint.mass(part);
        if !self.blueprint.has_the_frame_of(blueprint) || blueprint.parts().any(is_far_lighter) {
            return false;
        }
        self.wake(world);
        for (part, handle) in blueprint.parts().zip(&self.parts) {
            let (plan, before) = (blueprint.part(part), self.blueprint.part(part));
            if !Arc::ptr_eq(&plan.draft.hull.0, &before.draft.hull.0)
                || (plan.mass, plan.collides_with) != (before.mass, before.collides_with)
            {
                world.reshape(*handle, plan.draft.hull.clone(), plan.mass, plan.collides_with);
            }
        }
        self.blueprint = blueprint.clone();
        true
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    pub fn state(&self) -> State {
        if self.mode == Mode::Limp { State::Fallen } else { self.target.balance.state }
    }

    /// The animated bones in their parents' spaces, for the host to overwrite.
    pub fn animation_mut(&mut self) -> &mut [Similarity] {
        (self.render.is_drawn, self.render.is_stale) = (false, true);
        &mut self.render.host
    }

    /// The pose of a part's bone.
    pub fn bone_pose(&self, world: &World, part: Part) -> Pose {
        self.part_pose(world, part) * Pose::from_rotation(self.blueprint.part(part).draft.to_bone)
    }

    /// A part's anatomical frame.
    pub fn part_pose(&self, world: &World, part: Part) -> Pose {
        self.lod
            .low_lod
            .as_ref()
            .map_or_else(|| world.pose(self.handle(part)), |low_lod| low_lod.frames[part as usize])
    }

    /// The net force that everything else put on a part in its last step.
    pub fn contact_force(&self, world: &World, part: Part) -> Vec3 {
        self.lod
            .low_lod
            .as_ref()
            .map_or_else(|| world.contact_force(self.id, part), |low_lod| low_lod.forces[part as usize])
    }

    /// Whether it is at low LOD, or lies asleep.
    pub fn is_sleeping(&self) -> bool {
        self.lod.low_lod.is_some() || self.lod.lies_asleep
    }

    /// Kinetic and potential, in joules.
    pub fn energy(&self, world: &World) -> f32 {
        let of = |body: &RigidBody| {
            body.kinetic_energy() - body.mass() * world.physics.gravity.dot(body.center_of_mass())
        };
        self.parts.iter().map(|&part| of(world.body(part))).sum()
    }

    pub fn assist_force(&self, world: &World) -> Vec3 {
        match &self.lod.low_lod {
            Some(low_lod) => low_lod.assist[0],
            None if self.mode == Mode::Active => {
                self.assist.iter().map(|(_, chase)| chase.force(world)).sum()
            }
            None => Vec3::ZERO,
        }
    }

    pub fn assist_torque(&self, world: &World) -> Vec3 {
        match &self.lod.low_lod {
            Some(low_lod) => low_lod.assist[1],
            None if self.mode == Mode::Active => self.assist[1].1.torque(world),
            None => Vec3::ZERO,
        }
    }

    /// Pushes on a part's centre of mass during the coming tick.
    pub fn apply_force(&mut self, part: Part, force: Vec3) {
        if !self.is_suspended() {
            self.motor_states[part as usize].force += force;
            self.is_pushed |= force != Vec3::ZERO;
        }
    }

    /// Strikes a part's centre of mass in the coming tick.
    pub fn apply_impulse(&mut self, part: Part, impulse: Vec3) {
        if !self.is_suspended() {
            self.motor_states[part as usize].impulse += impulse;
            self.is_pushed |= impulse != Vec3::ZERO;
        }
    }

    pub fn set_part_strength(&mut self, world: &mut World, part: Part, strength: f32) {
        if std::mem::replace(&mut self.motor_states[part as usize].strength, strength) != strength {
            self.wake(world);
        }
    }

    /// Starts getting up. False unless it has fallen.
    pub fn get_up(&mut self) -> bool {
        let is_fallen = self.state() == State::Fallen;
        self.interruptions.is_asked_up |= is_fallen;
        is_fallen
    }

    pub fn is_following_get_up_clip(&self) -> bool {
        self.target.balance.is_following_get_up_clip
    }

    fn reset_balance(&mut self, reset: BalanceReset) {
        let state = if reset == BalanceReset::Standing { State::Standing } else { State::Fallen };
        (self.interruptions.reset, self.target.balance) =
            (Some(reset), BalanceStatus { state, ..Default::default() });
        if reset != BalanceReset::Unknown {
            (self.target.locomotion, self.push_sensor.push) = Default::default();
        }
    }

    /// Hangs by `part` from the origin of `body`, or with `None` lets go.
    pub(crate) fn hang(&mut self, world: &mut World, hold: Option<(Part, RigidBodyHandle)>) {
        self.wake(world);
        if let Some((_, rope)) = self.hanging.take() {
            rope.remove(world);
            self.reset_balance(BalanceReset::Unknown);
        }
        self.hanging = hold.map(|(part, body)| (part, Tether::new(world, [self.handle(part).body, body])));
    }

    /// Ends every contact that it has reported, and a fall too if it `is_leaving` the simulation.
    pub(crate) fn close_events(&mut self, is_leaving: bool, events: &mut Vec<BodyEvent>) {
        self.contact_log.close(events);
        events.extend((is_leaving && std::mem::take(&mut self.has_fallen)).then_some(BodyEvent::GotUp));
    }

    /// A quick box round it, with room to spare.
    pub fn bounds(&self, world: &World) -> Bounds {
        self.lod
            .low_lod
            .as_ref()
            .map_or_else(|| self.blueprint.bounds(&self.frames(world)), |low_lod| low_lod.bounds)
    }

    /// A part's shape, and the pose that it is given in.
    pub fn hull(&self, world: &World, part: Part) -> (Pose, Hull) {
        (self.part_pose(world, part), world.hull(self.handle(part)).1)
    }

    pub fn has(&self, part: Part) -> bool {
        (part as usize) < self.parts.len()
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = PartHandle> {
        self.parts.iter().copied()
    }

    /// What its random choices start from. It differs from that of the bodies which were made just before and after it.
    pub(crate) fn seed(&self) -> u64 {
        self.number.into()
    }

    pub(crate) fn handle(&self, part: Part) -> PartHandle {
        self.parts[part as usize]
    }

    pub(crate) fn frames(&self, world: &World) -> [Pose; Part::COUNT] {
        if let Some(low_lod) = &self.lod.low_lod {
            return low_lod.frames;
        }
        Part::ALL
            .map(|part| self.parts.get(part as usize).map_or(Pose::IDENTITY, |&handle| world.pose(handle)))
    }
}
