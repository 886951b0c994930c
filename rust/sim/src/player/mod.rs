//! The player's body: two palms and a torso that chase the trackers, and arms between them.
//!
//! ```text
//! trackers --tracking--> head, hands --stance--> torso target --chase--> torso --+
//!                              `--------------------------------chase--> palms --+--reach--> arms
//! ```

mod arm;
mod dummy;
mod follower;
mod outline;
mod proportions;
mod reach;
mod stance;
mod tracking;

pub use dummy::Dummy;
pub use outline::Outline;
pub use proportions::Proportions;
pub use tracking::Trackers;

use crate::drive::ChaseBudget;
use crate::math::{Pose, Quat};
use crate::world::{BodyId, Bounds, ContactLog, Figure, Layers, PartHandle, World};
use crate::{Event, Part, Side};
use arm::Arm;
use follower::Follower;
use stance::Stance;
use tracking::Tracking;

/// The levers, in metres, that turn a force cap into a torque cap: 9 N·m for a wrist by default.
const WRIST_LEVER: f32 = 0.1;
const TORSO_LEVER: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerSettings {
    pub hand_max_force: f32,
    pub torso_max_force: f32,
    pub physical_arms: bool,
    pub layers: Layers,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self { hand_max_force: 90.0, torso_max_force: 250.0, physical_arms: true, layers: Layers::default() }
    }
}

pub struct Player {
    pub settings: PlayerSettings,
    /// The newest poses. The host sets them before each tick.
    pub trackers: Trackers,
    id: BodyId,
    proportions: Proportions,
    tracking: Tracking,
    stance: Stance,
    torso: Follower,
    palms: [Follower; 2],
    arms: [Arm; 2],
    contact_log: ContactLog,
}

impl Player {
    pub(crate) fn new(world: &mut World, id: BodyId, trackers: Trackers) -> Self {
        let proportions = Proportions::default().scaled(trackers.scale);
        let tracking = Tracking::new(&trackers, &proportions);
        let stance = Stance::new(&tracking, &proportions);
        let chest = stance.chest();
        let hands =
            Side::BOTH.map(|side| tracking.hand(side).unwrap_or(proportions.resting_palm(chest, side)));
        let torso = Follower::torso(world, id, chest, &proportions);
        let palms =
            Side::BOTH.map(|side| Follower::palm(world, id, side, hands[side as usize], &proportions));
        let arms = Side::BOTH.map(|side| Arm::new(side, chest, hands[side as usize], &proportions));
        let (settings, contact_log) = Default::default();
        Self { settings, trackers, id, proportions, tracking, stance, torso, palms, arms, contact_log }
    }

    pub(crate) fn remove(mut self, world: &mut World) {
        self.arms.iter_mut().for_each(|arm| arm.remove_bodies(world));
        self.handles().for_each(|(_, handle)| world.remove_part(handle));
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    pub fn proportions(&self) -> &Proportions {
        &self.proportions
    }

    /// The parts that a player has. The arms' are only bodies with `physical_arms`.
    pub fn parts() -> impl Iterator<Item = Part> {
        Part::ALL.into_iter().filter(|part| *part == Part::Chest || part.is_arm())
    }

    /// A palm has its controller's grip pose, and the chest faces along -Z as a camera does.
    pub fn part_pose(&self, world: &World, part: Part) -> Option<Pose> {
        let Some(side) = part.side() else {
            let about_face = Pose::from_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
            return (part == Part::Chest).then(|| world.pose(self.torso.handle) * about_face);
        };
        match side.arm().iter().position(|of_arm| *of_arm == part)? {
            2 => Some(world.pose(self.palms[side as usize].handle)),
            segment => Some(self.arms[side as usize].poses(world)[segment]),
        }
    }

    /// The box round the body and where it is going.
    pub fn bounds(&self, world: &World) -> Bounds {
        let tracked = self.trackers.world_positions().map(|position| Bounds::around(position, 0.0));
        tracked.fold(world.bounds(self.handles().map(|(_, handle)| handle)), Bounds::merged)
    }

    fn handles(&self) -> impl Iterator<Item = (Part, PartHandle)> {
        let sides = Side::BOTH.into_iter().flat_map(|side| {
            let arm = side.arm().into_iter().zip(self.arms[side as usize].handles());
            arm.chain([(side.hand(), self.palms[side as usize].handle)])
        });
        sides.chain([(Part::Chest, self.torso.handle)])
    }

    pub(crate) fn figure(&self, world: &World) -> Figure {
        let chest = world.pose(self.torso.handle);
        let mut frames = Part::ALL.map(|part| chest * Pose::from_translation(self.proportions.joint(part)));
        let mut handles = Part::ALL.map(|part| part.is_torso().then_some(self.torso.handle));
        for (part, handle) in self.handles() {
            handles[part as usize] = Some(handle);
        }
        for side in Side::BOTH {
            let [upper, lower, hand] = side.arm().map(|part| part as usize);
            [frames[upper], frames[lower]] = self.arms[side as usize].poses(world);
            frames[hand] = self.proportions.hand_frame(world.pose(self.palms[side as usize].handle), side);
        }
        let hand_goals = Side::BOTH.map(|side| self.tracking.hand(side).map(|pose| pose.translation));
        Figure { id: self.id, frames, handles, hand_goals, is_player: true }
    }

    pub(crate) fn drive(&mut self, world: &mut World, dt: f32) {
        let carry = self.tracking.advance(&self.trackers, dt);
        self.stance.advance(&self.tracking, &self.proportions, dt);
        let chest = self.stance.chest();
        let PlayerSettings { hand_max_force, torso_max_force, physical_arms, layers } = self.settings;
        let budget = |max_force: f32, lever: f32| ChaseBudget { max_force, max_torque: max_force * lever };

        let head = self.tracking.head().translation;
        let next_chest =
            self.torso.drive(world, &carry, chest, head, budget(torso_max_force, TORSO_LEVER), dt);
        for side in Side::BOTH {
            let palm = &mut self.palms[side as usize];
            let target = self.tracking.hand(side).unwrap_or(self.proportions.resting_palm(chest, side));
            if self.tracking.has_reappeared(side) {
                palm.recall();
            }
            let next_palm = palm.drive(world, &carry, target, head, budget(hand_max_force, WRIST_LEVER), dt);
            let arm = &mut self.arms[side as usize];
            arm.aim(&carry, next_chest, next_palm, &self.proportions);
            match (physical_arms, arm.handles().count() > 0) {
                (true, false) => arm.add_bodies(world, self.id, [self.torso.handle, palm.handle]),
                (false, true) => arm.remove_bodies(world),
                _ => {}
            }
            arm.drive(world, &carry, [&self.torso, palm], hand_max_force, dt);
        }
        self.handles().for_each(|(_, handle)| world.set_layers(handle, layers));
    }

    pub(crate) fn sense(&mut self, world: &mut World, dt: f32, events: &mut Vec<Event>) {
        if self.handles().any(|(_, handle)| world.is_broken(handle)) {
            self.palms.iter_mut().chain([&mut self.torso]).for_each(Follower::recall);
            events.push(Event::Recovered);
        }
        self.torso.sense(world, self.id, &[Part::Chest], dt);
        for side in Side::BOTH {
            self.palms[side as usize].sense(world, self.id, &[side.hand(), side.arm()[1]], dt);
        }
        self.contact_log.update(world, self.id, dt, events);
    }
}
