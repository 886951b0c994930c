//! A palm or the torso: one body that chases a tracked pose.
//!
//! Against the level it is as stiff as its cap allows. Against a character it is a soft spring,
//! because a real controller sinks into one freely and the force should tell how far.

use super::Proportions;
use crate::core::math::{Pose, Quat, Vec3, move_toward, turn_between};
use crate::physics::drive::{Chase, ChaseBudget, ChaseTuning, Spring};
use crate::physics::{BodyId, FrameMotion, PartDef, PartHandle, World};
use crate::{Part, PartSet, Side};
use rapier3d::prelude::{MassProperties, SharedShape};

/// A character this near, in metres, softens the chase, so that it is soft by the first touch.
const SOFT_DISTANCE: f32 = 0.012;

/// How long the chase takes to stiffen after leaving a character, in seconds.
pub(super) const STIFFEN_TIME: f32 = 0.25;

/// A target that moves faster than this, in m/s, has jumped. The body appears there if there is room, and
/// otherwise chases it with no speed fed forward.
const JUMP_SPEED: f32 = 15.0;

/// How fast a body that presses on something closes its error, per second. Closing it within each
/// tick, as in free air, would rock the body on its contact.
const PRESSING_RATE: f32 = 20.0;

struct FollowerTuning {
    mass: f32,
    inertia: f32,
    friction: f32,
    /// The springs against a character.
    soft: [Spring; 2],
    /// How far from its target, in metres, the body counts as left behind.
    trapped_distance: f32,
}

const PALM: FollowerTuning = FollowerTuning {
    mass: 0.5,
    inertia: 0.004,
    friction: 0.8,
    // The default 90 N comes at a depth of 20 cm.
    soft: [Spring { stiffness: 450.0, damping: 30.0 }, Spring { stiffness: 2.0, damping: 0.15 }],
    trapped_distance: 0.3,
};

const TORSO: FollowerTuning = FollowerTuning {
    mass: 4.0,
    inertia: 0.25,
    friction: 0.3,
    soft: [Spring { stiffness: 800.0, damping: 110.0 }, Spring { stiffness: 150.0, damping: 14.0 }],
    trapped_distance: 0.5,
};

/// A body that has been left behind for this long, in seconds, comes back if its target is in the clear.
const TRAPPED_TIME: f32 = 0.4;

/// At this many times the trapped distance it comes back whatever is there.
const LOST_FACTOR: f32 = 3.5;

/// The stiffnesses of a hand that holds something: 2 kg sags by a centimetre. With two hands on one
/// thing the wrists are looser, since the hands' positions turn it.
pub(super) const HOLDING_STIFFNESS: f32 = 2000.0;
const ONE_HANDED_WRIST: f32 = 80.0;
const TWO_HANDED_WRIST: f32 = 8.0;

/// What a palm has to move besides itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeldLoad {
    pub mass: f32,
    /// About the palm.
    pub inertia: f32,
    pub is_shared: bool,
}

pub(super) struct TrackerDrive {
    pub handle: PartHandle,
    traits: &'static FollowerTuning,
    chase: Chase,
    /// The target of the last tick.
    pub target: Pose,
    /// 1 against a character, and 0 when long clear of one.
    softness: f32,
    /// Set while it holds something. It is then never recalled of its own accord.
    pub load: Option<HeldLoad>,
    /// Whether anything held it back in the last tick, and whether that was by touching it.
    pub is_blocked: bool,
    pub is_pressing: bool,
    /// Whether it was teleported to its target in this tick.
    pub was_recalled: bool,
    /// In the coming step it holds something that the origin does not carry, so it is not carried either.
    pub is_tied_down: bool,
    /// In the coming step it is joined to another player. Two stiff drives would both sit at their caps, and drift.
    pub is_joined: bool,
    recall_due: bool,
    trapped_for: f32,
}

impl TrackerDrive {
    pub fn torso(world: &mut World, id: BodyId, pose: Pose, proportions: &Proportions) -> Self {
        Self::new(world, id, Part::Chest, pose, proportions.torso_shape(), &TORSO, PartSet::default())
    }

    pub fn palm(world: &mut World, id: BodyId, side: Side, pose: Pose, proportions: &Proportions) -> Self {
        let other_palm = PartSet::from_iter([side.other().hand()]);
        Self::new(world, id, side.hand(), pose, proportions.palm_shape(), &PALM, other_palm)
    }

    fn new(
        world: &mut World,
        owner: BodyId,
        part: Part,
        pose: Pose,
        shape: SharedShape,
        traits: &'static FollowerTuning,
        collides_with: PartSet,
    ) -> Self {
        let mass = MassProperties::new(Vec3::ZERO, traits.mass, Vec3::splat(traits.inertia));
        let friction = traits.friction;
        let handle = world.add_part(PartDef {
            owner,
            part,
            pose,
            shape,
            mass,
            friction,
            gravity_scale: 0.0,
            collides_with,
        });

        Self {
            handle,
            traits,
            chase: Chase::new(world, handle),
            target: pose,
            softness: 0.0,
            load: None,
            is_blocked: false,
            is_pressing: false,
            was_recalled: false,
            is_tied_down: false,
            is_joined: false,
            recall_due: true,
            trapped_for: 0.0,
        }
    }

    /// Has the body appear at its next target, touching nothing on the way or on arrival.
    pub fn recall(&mut self) {
        self.recall_due = true;
    }

    /// Takes the body out of the solver, until it is recalled.
    pub fn disable(&mut self, world: &mut World) {
        world.body_mut(self.handle).set_enabled(false);
        (self.is_blocked, self.is_pressing) = (false, false);
    }

    /// Moves a body that is out of the solver.
    pub fn put(&mut self, world: &mut World, pose: Pose) {
        world.body_mut(self.handle).set_position(pose, false);
        self.target = pose;
    }

    /// Makes the chase as soft as it is against a character, for the coming step.
    pub fn soften(&mut self) {
        self.softness = 1.0;
    }

    /// Drives the coming step, and gives the pose that the body is likely to reach in it.
    pub fn drive(
        &mut self,
        world: &mut World,
        carry: &FrameMotion,
        target: Pose,
        eyes: Vec3,
        budget: ChaseBudget,
        dt: f32,
    ) -> Pose {
        if !std::mem::take(&mut self.is_tied_down) {
            carry.apply(world, self.handle.body, self.is_blocked);
        }
        let mut from = carry.jumped(self.target);
        let has_jumped = (carry.motion * from.translation).distance(target.translation) > JUMP_SPEED * dt;
        // The level is still where it was before this tick's motion.
        let eyes = carry.motion.inverse() * eyes;
        let is_free = || world.is_in_the_clear(self.handle, carry.motion.inverse() * target, eyes);
        self.was_recalled = std::mem::take(&mut self.recall_due)
            || (self.load.is_none()
                && !world.is_clasped(self.handle)
                && !world.is_held(self.handle)
                && ((has_jumped && is_free()) || self.is_trapped(world, from, eyes, dt)));
        if self.was_recalled || has_jumped {
            from = carry.motion.inverse() * target;
        }
        if self.was_recalled {
            world.place(self.handle, from);
            world.body_mut(self.handle).set_linvel(carry.velocity_at(from.translation), true);
            (self.is_blocked, self.trapped_for) = (false, 0.0);
        }
        if self.was_recalled || carry.jump.is_some() {
            world.contact_rules.pass_through_overlaps(self.handle);
        }
        self.chase.drive(world, [from, target], &self.tuning(budget), dt);
        (self.target, self.is_joined) = (target, false);
        self.expected_pose(world, from, dt)
    }

    fn expected_pose(&self, world: &World, from: Pose, dt: f32) -> Pose {
        let (body, pose) = (world.body(self.handle), world.pose(self.handle));
        let (step, turn) = if self.is_blocked || self.load.is_some() {
            (body.linvel() * dt, body.angvel() * dt)
        } else {
            (self.target.translation - from.translation, turn_between(from.rotation, self.target.rotation))
        };
        Pose::from_parts(pose.translation + step, (Quat::from_scaled_axis(turn) * pose.rotation).normalize())
    }

    fn tuning(&self, budget: ChaseBudget) -> ChaseTuning {
        let FollowerTuning { mass, inertia, soft, .. } = *self.traits;
        let (mass, inertia) =
            self.load.map_or((mass, inertia), |load| (mass + load.mass, inertia + load.inertia));
        let [linear, angular] = match self.load {
            Some(load) => [
                Spring::critical(HOLDING_STIFFNESS, mass),
                Spring::critical(if load.is_shared { TWO_HANDED_WRIST } else { ONE_HANDED_WRIST }, inertia),
            ],
            None if self.is_pressing => {
                [mass, inertia].map(|inertia| Spring::rigid(inertia).closing_at(PRESSING_RATE))
            }
            None => [mass, inertia].map(Spring::rigid),
        };
        // A wrist that is overloaded keeps some of its cap for damping, or the prop would swing for ever.
        let max_spin = self.load.map_or(30.0, |_| 0.8 * budget.max_torque / angular.damping);
        // A prop in the hand stays firmly held while it touches a character.
        let softness = match self.load {
            _ if self.is_joined => 1.0,
            Some(_) => 0.0,
            None => self.softness,
        };
        ChaseTuning {
            budget,
            linear: linear.blend(soft[0], softness),
            angular: angular.blend(soft[1], softness),
            mass,
            inertia,
            max_speed: 4.0,
            max_spin,
        }
    }

    fn is_trapped(&mut self, world: &World, target: Pose, eyes: Vec3, dt: f32) -> bool {
        let distance = world.pose(self.handle).translation.distance(target.translation);
        self.trapped_for = if distance > self.traits.trapped_distance { self.trapped_for + dt } else { 0.0 };
        distance > LOST_FACTOR * self.traits.trapped_distance
            || (self.trapped_for > TRAPPED_TIME && world.is_in_the_clear(self.handle, target, eyes))
    }

    /// Whether it has just been left behind, and will come back once its target is in the clear.
    pub fn may_soon_return(&self) -> bool {
        self.trapped_for > 0.0 && self.trapped_for < 2.0 * TRAPPED_TIME
    }

    /// How far the body is from its target.
    pub fn lag(&self, world: &World) -> f32 {
        world.pose(self.handle).translation.distance(self.target.translation)
    }

    /// `parts` are this body's own, and then any others whose contacts hold it back.
    pub fn sense(&mut self, world: &World, id: BodyId, parts: &[Part], dt: f32) {
        (self.is_blocked, self.is_pressing) = (false, false);
        self.softness = move_toward(self.softness, 0.0, dt / STIFFEN_TIME);
        if world.is_clasped(self.handle) {
            (self.is_blocked, self.softness) = (true, 1.0);
        }
        for (part, contact) in world.contacts_of(id).filter(|(part, _)| parts.contains(part)) {
            self.is_blocked |= contact.normal_force > 0.0;
            self.is_pressing |= contact.normal_force > 0.0 && part == parts[0];
            let is_person = contact.by.body().is_some_and(|other| other != id);
            if is_person && (contact.distance < SOFT_DISTANCE || contact.is_touching()) {
                self.softness = 1.0;
            }
        }
    }
}
