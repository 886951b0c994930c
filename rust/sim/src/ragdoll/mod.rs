//! A character's simulated body: parts that follow its animation through capped joint motors.
//!
//! ```text
//! animation --begin_tick--> target --(touches edit it)--drive--> parts --write_back--> skeleton
//! ```

mod blueprint;
mod write_back;

pub use blueprint::Blueprint;
pub use write_back::BoneEdit;

use crate::content::Content;
use crate::drive::{Chase, ChaseBudget, ChaseTuning, Joint, Motor, Spring};
use crate::math::{Pose, Similarity, Vec3, lag_step, turn_between};
use crate::rig::{Posture, SkeletonPose};
use crate::world::{BodyId, Bounds, Carrier, ContactLog, Figure, Hull, Layers, PartDef, PartHandle, World};
use crate::{Event, Part, Side};
use std::sync::Arc;

/// The assist's force cap as a share of body weight: enough to keep a character up against a
/// player's torso, and too little to hold it in the air.
const ASSIST_WEIGHT_SHARE: f32 = 0.5;

/// The lever, as a share of the height, that turns the assist's force cap into its torque cap.
const ASSIST_LEVER: f32 = 0.35;

const STANDARD_GRAVITY: f32 = 9.81;

/// For this long after it appears, in seconds, a ragdoll is put at its animated pose rather than
/// driven there, since the first pose that it sees is often the rest pose.
const SPAWN_TIME: f32 = 0.06;

/// Smooths the target's velocity, in seconds. Animation and physics may run at different rates.
const SPIN_LAG: f32 = 0.015;

const SOLE_FRICTION: f32 = 1.0;
const SKIN_FRICTION: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RagdollSettings {
    /// Scales every joint motor.
    pub strength: f32,
    pub layers: Layers,
}

impl Default for RagdollSettings {
    fn default() -> Self {
        Self { strength: 1.0, layers: Layers::default() }
    }
}

pub struct Ragdoll {
    pub settings: RagdollSettings,
    id: BodyId,
    blueprint: Arc<Blueprint>,
    parts: [PartHandle; Part::COUNT],
    /// The joint between each part and its parent, and its target's smoothed angular velocity.
    joints: Vec<(Part, Joint, Vec3)>,
    assist: Chase,
    carrier: Carrier,
    animation: SkeletonPose,
    target: SkeletonPose,
    /// Scratch space for `write_back`.
    drawn: SkeletonPose,
    /// Each part's target in the last tick.
    last_targets: [Pose; Part::COUNT],
    /// The parts relative to the skeleton's root, after the last two ticks.
    history: [[Pose; Part::COUNT]; 2],
    /// The most that each part's motor may push with at the end of its limb in this tick, in newtons.
    efforts: [f32; Part::COUNT],
    age: f32,
    contact_log: ContactLog,
}

impl Ragdoll {
    pub(crate) fn new(
        world: &mut World,
        id: BodyId,
        blueprint: Arc<Blueprint>,
        mut pose: SkeletonPose,
    ) -> Self {
        pose.refresh(blueprint.humanoid.skeleton());
        let poses = Part::ALL.map(|part| blueprint.humanoid.part_pose(&pose, part));
        let parts = Part::ALL.map(|part| {
            let plan = blueprint.part(part);
            let is_foot = part.is_leg() && part.next().is_none();
            world.add_part(PartDef {
                owner: id,
                part,
                pose: poses[part as usize],
                shape: plan.hull.clone(),
                mass: plan.mass,
                friction: if is_foot { SOLE_FRICTION } else { SKIN_FRICTION },
                gravity_scale: 1.0,
                collides_with: plan.collides_with,
            })
        });
        let join = |part: Part| {
            Some((part, Joint::new(world, parts[part.parent()? as usize], parts[part as usize]), Vec3::ZERO))
        };
        Self {
            settings: RagdollSettings::default(),
            id,
            joints: Part::ALL.into_iter().filter_map(join).collect(),
            assist: Chase::new(world, parts[Part::Hips as usize]),
            parts,
            carrier: Carrier::new(pose.root.pose),
            last_targets: poses,
            history: [poses.map(|part| pose.root.pose.inverse() * part); 2],
            target: pose.clone(),
            drawn: pose.clone(),
            animation: pose,
            blueprint,
            efforts: [f32::INFINITY; Part::COUNT],
            age: 0.0,
            contact_log: ContactLog::default(),
        }
    }

    pub(crate) fn remove(self, world: &mut World) {
        self.parts.into_iter().for_each(|part| world.remove_part(part));
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// The animated bones in their parents' spaces, for the host to overwrite.
    pub fn animation_mut(&mut self) -> &mut [Similarity] {
        &mut self.animation.local
    }

    /// Says where the skeleton is. Its motion carries the parts.
    pub fn set_root(&mut self, root: Similarity) {
        self.animation.root = root;
    }

    /// The pose of a part's bone.
    pub fn bone_pose(&self, world: &World, part: Part) -> Pose {
        let pose = self.part_pose(world, part);
        Pose::from_parts(pose.translation, self.blueprint.humanoid.bone_rotation(part, pose.rotation))
    }

    /// A part's anatomical frame.
    pub fn part_pose(&self, world: &World, part: Part) -> Pose {
        world.pose(self.parts[part as usize])
    }

    pub fn assist_force(&self, world: &World) -> Vec3 {
        self.assist.force(world)
    }

    pub fn assist_torque(&self, world: &World) -> Vec3 {
        self.assist.torque(world)
    }

    pub fn bounds(&self, world: &World) -> Bounds {
        world.bounds(self.parts.into_iter())
    }

    /// A part's shape, and the pose that it is given in.
    pub fn hull(&self, world: &World, part: Part) -> (Pose, Hull) {
        world.hull(self.handle(part))
    }

    pub(crate) fn handle(&self, part: Part) -> PartHandle {
        self.parts[part as usize]
    }

    pub(crate) fn figure(&self, world: &World) -> Figure {
        Figure {
            id: self.id,
            frames: self.parts.map(|part| world.pose(part)),
            handles: self.parts.map(Some),
            hand_goals: Side::BOTH.map(|side| Some(self.last_targets[side.hand() as usize].translation)),
            is_player: false,
        }
    }

    /// The pose that the motors will aim for, to edit between `begin_tick` and `drive`.
    pub(crate) fn target(&mut self) -> (Posture<'_>, &Blueprint) {
        (Posture { humanoid: &self.blueprint.humanoid, pose: &mut self.target }, &self.blueprint)
    }

    /// Weakens a part's motor for this tick, to what holds its limb up and pushes with `force` at its end.
    pub(crate) fn limit_effort(&mut self, part: Part, force: f32) {
        self.efforts[part as usize] = force;
    }

    /// Carries the parts with the skeleton, and starts the target pose from the animation.
    pub(crate) fn begin_tick(&mut self, world: &mut World, dt: f32) {
        self.animation.refresh(self.blueprint.humanoid.skeleton());
        self.target.copy_from(&self.animation);
        let hips = self.part_pose(world, Part::Hips).translation;
        let carry = self.carrier.advance(self.animation.root.pose, hips, dt);
        for (part, last_target) in self.parts.iter().zip(&mut self.last_targets) {
            world.set_layers(*part, self.settings.layers);
            carry.apply(world, part.body, false);
            *last_target = carry.jumped(*last_target);
        }
        if self.age < SPAWN_TIME {
            self.place_at_animation(world, |position| carry.velocity_at(position));
        }
        self.efforts.fill(f32::INFINITY);
        self.age += dt;
    }

    fn place_at_animation(&mut self, world: &mut World, velocity_at: impl Fn(Vec3) -> Vec3) {
        for part in Part::ALL {
            let pose = self.blueprint.humanoid.part_pose(&self.animation, part);
            world.place(self.parts[part as usize], pose);
            world.body_mut(self.parts[part as usize]).set_linvel(velocity_at(pose.translation), true);
            self.last_targets[part as usize] = pose;
        }
        self.joints.iter_mut().for_each(|joint| joint.2 = Vec3::ZERO);
    }

    pub(crate) fn drive(&mut self, world: &mut World, content: &Content, dt: f32) {
        let humanoid = &self.blueprint.humanoid;
        let targets = Part::ALL.map(|part| humanoid.part_pose(&self.target, part));
        for (part, joint, spin) in &mut self.joints {
            let (Some(parent), Some(range)) = (part.parent(), content.range(*part)) else { continue };
            let relative =
                |poses: &[Pose; Part::COUNT]| poses[parent as usize].inverse() * poses[*part as usize];
            let (target, last) = (relative(&targets), relative(&self.last_targets));
            let [clip_parent, clip] =
                [parent, *part].map(|part| humanoid.part_pose(&self.animation, part).rotation);
            *spin = spin.lerp(turn_between(last.rotation, target.rotation) / dt, lag_step(SPIN_LAG, dt));
            let plan = self.blueprint.part(*part);
            joint.limit(world, target.translation, range, clip_parent.inverse() * clip);
            let motor = Motor {
                target: target.rotation,
                spin: *spin,
                spring: plan.spring.scaled(self.settings.strength),
                max_torque: (plan.max_torque * self.settings.strength).min(
                    plan.load.moment * STANDARD_GRAVITY + plan.load.reach * self.efforts[*part as usize],
                ),
            };
            joint.drive(world, &motor);
        }
        let hips = [self.last_targets, targets].map(|poses| poses[Part::Hips as usize]);
        self.assist.drive(world, hips, &self.assist_tuning(), dt);
        self.last_targets = targets;
    }

    fn assist_tuning(&self) -> ChaseTuning {
        let (mass, height) = (self.blueprint.total_mass, self.blueprint.height);
        let max_force = ASSIST_WEIGHT_SHARE * mass * STANDARD_GRAVITY * self.settings.strength.min(1.0);
        let inertia = mass * (0.2 * height).powi(2);
        ChaseTuning {
            budget: ChaseBudget { max_force, max_torque: max_force * ASSIST_LEVER * height },
            linear: Spring::tuned(1.0, 1.0, mass),
            angular: Spring::tuned(2.0, 1.0, inertia),
            mass,
            inertia,
            max_speed: 2.0,
            max_spin: 4.0,
        }
    }

    pub(crate) fn sense(&mut self, world: &mut World, dt: f32, events: &mut Vec<Event>) {
        if self.parts.iter().any(|&part| world.is_broken(part)) {
            self.place_at_animation(world, |_| Vec3::ZERO);
            events.push(Event::Recovered);
        }
        let to_root = self.animation.root.pose.inverse();
        let now = self.parts.map(|part| to_root * world.pose(part));
        self.history = [if self.age <= SPAWN_TIME + dt { now } else { self.history[1] }, now];
        self.contact_log.update(world, self.id, dt, events);
    }
}
