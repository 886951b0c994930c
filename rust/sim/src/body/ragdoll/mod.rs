//! A character's simulated body: parts that follow its animation through capped joint motors.
//!
//! ```text
//! animation --begin_tick--> target --(layers, then balance)--drive--> parts --write_back--> skeleton
//! ```

mod activity_tracker;
mod balance;
mod blend;
mod blueprint;
mod body_shapes;
mod chain_parts;
mod control_target;
mod humanoid_parts;
mod led_by_hand;
mod led_by_rope;
mod limp_sleep;
mod lod_blend;
mod low_lod;
mod motors;
mod place;
mod profile;
mod root_motion;
mod saving;
mod step;
mod support_view;
mod suspension;
mod view;
mod write_back;

use crate::body::surface::Frames;
use crate::body::{BodyEvent, ContactLog};
use crate::content::{Catalogue, ZoneDef};
use crate::core::math::{Pose, Similarity, Vec3};
use crate::physics::drive::{Chase, Joint, JointSoftness, Tether};
use crate::physics::{
    BodyId, BodyLandmarks, Bounds, Carrier, Hull, Layers, PartDef, PartHandle, Rider, SubstepPolicy, World,
};
use crate::rig::SkeletonPose;
use crate::{Part, PartSet, Side};
use activity_tracker::ActivityTracker;
use balance::Balance;
pub use balance::State;
use blend::Blend;
pub(crate) use blueprint::REFERENCE_HEIGHT;
pub use blueprint::{Blueprint, MAX_MASS_RATIO};
pub use body_shapes::ShapedBlueprint;
pub use control_target::ControlTarget;
use lod_blend::LodBlend;
use low_lod::LowLod;
use motors::MotorState;
pub(crate) use place::heading;
pub use place::{LocomotionGoal, Place};
pub use profile::{HULL_SCALES, PartProfile, Profile, ProfileMismatch, Reshaping};
use rapier3d::prelude::{RigidBody, RigidBodyHandle};
use std::sync::Arc;
pub use suspension::Activity;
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
    /// The lengths of the host's clips for getting up from the front and from the back.
    pub get_up_clips: [Option<f32>; 2],
    pub softness: JointSoftness,
    pub layers: Layers,
    /// The parts that follow the animation exactly, in any mode. With any pinned there is no balance.
    pub pinned: PartSet,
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
            get_up_clips,
            softness,
            layers,
            pinned,
        }
    }
}

pub struct Ragdoll {
    pub settings: RagdollSettings,
    pub activity: Activity,
    /// The zones that only this body has. They come before the content's.
    pub zones: Arc<Catalogue<ZoneDef>>,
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
    balance: Balance,
    blend: Blend,
    /// How slack each arm is, from 0 to 1, and whether it is walking after one.
    slack_arms: [f32; 2],
    is_led: bool,
    leash: led_by_rope::Leash,
    /// Seconds for which it has lain slack and undisturbed. Infinite while it sleeps.
    drowsy_for: f32,
    substep_policy: SubstepPolicy,
    activity_tracker: ActivityTracker,
    /// Set while its parts are out of the solver, and in the tick that brings them back.
    low_lod: Option<Box<LowLod>>,
    has_woken: bool,
    lod_blend: LodBlend,
    /// The hand that it hangs by, and the rope to what that holds.
    hanging: Option<(Part, Tether)>,
    suspension: Option<suspension::Suspension>,
    /// Where the host has the skeleton, and whether the game moves that with its floor.
    host_root: Pose,
    is_root_on_floor: bool,
    rider: Rider,
    /// It has been put where the host shows its floor, and has yet to get that floor's velocity.
    is_new_on_floor: bool,
    /// Follows the root's motion over its floor.
    carrier: Carrier,
    /// It has said that it fell, and not yet that it got up.
    pub(crate) has_fallen: bool,
    /// How far it has moved its own root, and the host has not yet.
    root_shift: Option<Pose>,
    animation: SkeletonPose,
    target: ControlTarget,
    /// The parts in this tick before any layer edits them, relative to the root.
    unedited: Frames,

    /// What `write_back` last gave, and whether that was for the present animation.
    drawn: SkeletonPose,
    is_drawn: bool,
    /// Each part's target in the last tick.
    last_targets: [Pose; Part::COUNT],
    /// The parts relative to the skeleton's root, after the last two ticks.
    history: [[Pose; Part::COUNT]; 2],
    /// The momentum just before the step.
    momentum: Vec3,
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
        let poses = blueprint.frames(&pose);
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
        let motor_state = |part: Part| {
            MotorState::new(
                blueprint
                    .part(part)
                    .draft
                    .parent
                    .map(|parent| Joint::new(world, parts[parent as usize], parts[part as usize])),
            )
        };
        Self {
            settings: RagdollSettings::default(),
            zones: Arc::default(),
            id,
            mode: Mode::Active,
            pinned: PartSet::default(),
            motor_states: blueprint.parts().map(motor_state).collect(),
            assist: [if blueprint.humanoid.is_ok() { Part::Chest } else { Part::Hips }, Part::Hips]
                .map(|part| (part, Chase::new(world, parts[part as usize]))),
            parts,
            balance: Balance::default(),
            blend: Blend::default(),
            slack_arms: [0.0; 2],
            is_led: false,
            leash: Default::default(),
            drowsy_for: 0.0,
            activity_tracker: ActivityTracker::starting_at(number),
            substep_policy: SubstepPolicy::default(),
            low_lod: None,
            has_woken: false,
            lod_blend: LodBlend::default(),
            is_drawn: false,
            hanging: None,
            activity: Activity::Running,
            suspension: None,
            host_root: pose.root.pose,
            is_root_on_floor: false,
            rider: Rider::default(),
            is_new_on_floor: true,
            has_fallen: false,
            carrier: Carrier::new(pose.root.pose),
            root_shift: None,
            last_targets: poses,
            unedited: poses.map(|part| pose.root.pose.inverse() * part),

            history: [poses.map(|part| pose.root.pose.inverse() * part); 2],
            target: ControlTarget::new(pose.clone()),
            drawn: pose.clone(),
            animation: pose,
            blueprint,
            momentum: Vec3::ZERO,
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
        if self.mode == Mode::Limp { State::Fallen } else { self.balance.state() }
    }

    /// The animated bones in their parents' spaces, for the host to overwrite.
    pub fn animation_mut(&mut self) -> &mut [Similarity] {
        self.is_drawn = false;
        &mut self.animation.local
    }

    /// The pose of a part's bone.
    pub fn bone_pose(&self, world: &World, part: Part) -> Pose {
        self.part_pose(world, part) * Pose::from_rotation(self.blueprint.part(part).draft.to_bone)
    }

    /// A part's anatomical frame.
    pub fn part_pose(&self, world: &World, part: Part) -> Pose {
        self.low_lod
            .as_ref()
            .map_or_else(|| world.pose(self.handle(part)), |low_lod| low_lod.frames[part as usize])
    }

    /// The net force that everything else put on a part in its last step.
    pub fn contact_force(&self, world: &World, part: Part) -> Vec3 {
        self.low_lod
            .as_ref()
            .map_or_else(|| world.contact_force(self.id, part), |low_lod| low_lod.forces[part as usize])
    }

    /// Whether it is at low LOD, or lies asleep.
    pub fn is_sleeping(&self) -> bool {
        self.low_lod.is_some() || self.drowsy_for.is_infinite()
    }

    /// Kinetic and potential, in joules.
    pub fn energy(&self, world: &World) -> f32 {
        let of = |body: &RigidBody| {
            body.kinetic_energy() - body.mass() * world.physics.gravity.dot(body.center_of_mass())
        };
        self.parts.iter().map(|&part| of(world.body(part))).sum()
    }

    pub fn assist_force(&self, world: &World) -> Vec3 {
        match &self.low_lod {
            Some(low_lod) => low_lod.assist[0],
            None if self.mode == Mode::Active => {
                self.assist.iter().map(|(_, chase)| chase.force(world)).sum()
            }
            None => Vec3::ZERO,
        }
    }

    pub fn assist_torque(&self, world: &World) -> Vec3 {
        match &self.low_lod {
            Some(low_lod) => low_lod.assist[1],
            None if self.mode == Mode::Active => self.assist[1].1.torque(world),
            None => Vec3::ZERO,
        }
    }

    /// Pushes on a part's centre of mass during the coming tick.
    pub fn apply_force(&mut self, part: Part, force: Vec3) {
        if !self.is_suspended() {
            self.motor_states[part as usize].force += force;
        }
    }

    /// Strikes a part's centre of mass in the coming tick.
    pub fn apply_impulse(&mut self, part: Part, impulse: Vec3) {
        if !self.is_suspended() {
            self.motor_states[part as usize].impulse += impulse;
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
        if is_fallen {
            self.balance.ask_to_get_up();
        }
        is_fallen
    }

    pub fn is_following_get_up_clip(&self) -> bool {
        self.balance.is_following_clip()
    }

    /// Hangs by `part` from the origin of `body`, or with `None` lets go.
    pub(crate) fn hang(&mut self, world: &mut World, hold: Option<(Part, RigidBodyHandle)>) {
        self.wake(world);
        if let Some((_, rope)) = self.hanging.take() {
            rope.remove(world);
            self.balance.lose_footing();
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
        self.low_lod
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

    pub(crate) fn handle(&self, part: Part) -> PartHandle {
        self.parts[part as usize]
    }

    pub(crate) fn frames(&self, world: &World) -> [Pose; Part::COUNT] {
        if let Some(low_lod) = &self.low_lod {
            return low_lod.frames;
        }
        Part::ALL
            .map(|part| self.parts.get(part as usize).map_or(Pose::IDENTITY, |&handle| world.pose(handle)))
    }

    /// `None` unless it is humanoid.
    pub(crate) fn landmarks(&self, world: &World) -> Option<BodyLandmarks> {
        let (frames, hands) = (self.frames(world), Side::BOTH.map(Side::hand));
        let middle =
            |frames: &[Pose], part: Part| frames[part as usize] * self.blueprint.part(part).mass.local_com;
        self.blueprint.humanoid.is_ok().then(|| BodyLandmarks {
            id: self.id,
            frames,
            handles: Part::ALL.map(|part| Some(self.handle(part))),
            trunk: [Part::Hips, Part::Chest].map(|part| middle(&frames, part)),
            chest_goal: middle(&frames, Part::Chest),
            palms: hands.map(|hand| middle(&frames, hand)),
            palm_goals: hands.map(|hand| middle(&self.last_targets, hand)),
            root: self.animation.root.pose,
            facing: self.facing(),
            size: self.blueprint.height / 1.75,
            is_player: false,
            is_tracked: [true; 2],
            is_hugging_back: false,
        })
    }
}
