//! A copy of a player who is on another peer. It chases their poses as a local body chases its trackers, under the local caps.
//!
//! An origin carries a body with no cap, so no packet moves a copy's origin. Only a floor that it stands on here does.

use super::posture::Posture;
use super::{HandInput, Player, Proportions, Trackers};
use crate::core::math::{Pose, normalized};
use crate::physics::{BoundsExt, FrameMotion, SceneryId, World};
use crate::{Part, Side};
use serde::{Deserialize, Serialize};

/// The simulated body's targets move at no more than this many m/s, so that it flings nothing. A free hand is drawn at any speed.
const MAX_SPEED: f32 = 5.0;

/// A target that is left this many metres behind jumps to its place, and touches nothing on the way.
const MAX_LAG: f32 = 0.6;

/// What a hand holds, or is being handed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum HeldKind {
    #[default]
    Nothing,
    Thing,
    Person,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footing {
    pub posture: Posture,
    /// The heights of the floor and of what the trunk rests on.
    pub floor: f32,
    pub support: f32,
}

/// All that one peer tells another of its player, in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlayerPose {
    pub(crate) head: Pose,
    pub(crate) hands: [Option<HandInput>; 2],
    pub(crate) held: [HeldKind; 2],
    pub proportions: Proportions,
    pub(crate) footing: Footing,
    /// What carries the player, in this peer's world.
    pub(crate) moving_floor: Option<SceneryId>,
}

impl PlayerPose {
    pub fn trackers(&self) -> Trackers {
        Trackers { head: Some(self.head), hands: self.hands, ..Trackers::default() }
    }

    /// `by` turns only about the vertical.
    pub(crate) fn moved(self, by: Pose) -> Self {
        let Footing { posture, floor, support } = self.footing;
        Self {
            head: by * self.head,
            hands: self.hands.map(|hand| hand.map(|hand| HandInput { grip: by * hand.grip, ..hand })),
            footing: Footing {
                posture,
                floor: floor + by.translation.y,
                support: support + by.translation.y,
            },
            ..self
        }
    }
}

pub(super) struct Remote {
    pub peer: i32,
    /// Relative to the origin.
    pub pose: PlayerPose,
    pub is_silent: bool,
    /// Otherwise its bodies are out of the solver, and it is only drawn.
    pub is_simulated: bool,
    /// The prop that each hand is to take, where the owner has said which.
    pub props: [Option<SceneryId>; 2],
}

impl Player {
    pub(crate) fn shared_pose(&self) -> PlayerPose {
        let (origin, posture) = (self.tracking.origin, &self.posture);
        let hand = |side: Side| {
            let input = self.trackers.hands[side as usize]?;
            let is_holding = self.held(side).is_some();
            Some(HandInput {
                grip: self.tracking.hand(side)?,
                curls: if is_holding { self.curls(side) } else { input.curls },
                ..input
            })
        };
        PlayerPose {
            head: self.tracking.head(),
            hands: Side::BOTH.map(hand),
            held: self.hands.each_ref().map(|hand| hand.held_kind()),
            proportions: self.proportions,
            footing: Footing {
                posture: posture.posture,
                floor: origin.translation.y + posture.floor,
                support: origin.translation.y + posture.support,
            },
            moving_floor: self.rider.floor(),
        }
    }

    /// Makes it the copy of a `peer`'s player, with this pose in the coming tick. One who `is_silent` lets go, and lowers their arms.
    pub fn follow(&mut self, peer: i32, pose: PlayerPose, is_silent: bool, dt: f32) {
        let origin = self.trackers.origin;
        let mut pose = pose.moved(origin.inverse());
        if is_silent {
            (pose.hands, pose.held) = Default::default();
        }
        let limited = |from: Option<Pose>, to: Pose| {
            let from = from
                .map(|from| from.translation)
                .filter(|from| from.distance(to.translation) < MAX_LAG.max(2.0 * MAX_SPEED * dt));
            Pose::from_parts(
                from.map_or(to.translation, |from| from.move_towards(to.translation, MAX_SPEED * dt)),
                to.rotation,
            )
        };
        let hand = |side: usize| {
            let from = self.trackers.hands[side].map(|hand| hand.grip);
            pose.hands[side].map(|hand| HandInput { grip: limited(from, hand.grip), ..hand })
        };
        self.trackers = Trackers {
            origin,
            head: Some(limited(self.trackers.head, pose.head)),
            hands: [0, 1].map(hand),
            ..Trackers::default()
        };
        self.settings.proportions = pose.proportions;
        let (is_simulated, props) =
            self.remote.as_ref().map_or((true, [None; 2]), |own| (own.is_simulated, own.props));
        self.remote = Some(Remote { peer, pose, is_silent, is_simulated, props });
    }

    /// Moves a copy's origin along with the floor that its owner rides, if the copy is near enough to stand on that.
    pub(super) fn ride_owners_floor(&mut self, world: &mut World) {
        let Some(remote) = &self.remote else { return };
        let (head, range) = (self.head_pose().translation, 2.0 * self.proportions.eye_height());
        let is_near = |floor: &SceneryId| {
            let (Some(bounds), carry) = (world.scenery_bounds(*floor), world.scenery_carry(*floor)) else {
                return false;
            };
            bounds.grown(range).contains_local_point(carry.whole() * head)
        };
        let floor = remote.pose.moving_floor.filter(is_near);
        self.rider.board(world, floor, head);
        if !self.rider.carry.is_none() {
            self.trackers.origin = normalized(self.rider.carry.whole() * self.trackers.origin);
        }
    }

    /// `None` for a player who is on this machine.
    pub fn peer(&self) -> Option<i32> {
        self.remote.as_ref().map(|remote| remote.peer)
    }

    /// What it is to be drawn against, where that is not the host's to read.
    pub fn newest_trackers(&self) -> Trackers {
        self.remote.as_ref().map_or(self.trackers, |remote| Trackers {
            origin: self.trackers.origin,
            ..remote.pose.trackers()
        })
    }

    /// Says which prop a copy's hand is to take, in place of the nearest.
    pub fn name_prop(&mut self, side: Side, prop: Option<SceneryId>) {
        self.remote.iter_mut().for_each(|remote| remote.props[side as usize] = prop);
    }

    /// Whether it is a copy whose hand is empty, and its owner's is not.
    pub(crate) fn awaits_prop(&self, side: Side) -> bool {
        self.held(side).is_none()
            && self.remote.as_ref().is_some_and(|remote| remote.pose.held[side as usize] == HeldKind::Thing)
    }

    /// Says that a `part` holds another player in the coming step, or is held by one.
    pub(crate) fn note_joined(&mut self, part: Part) {
        let hands = self.hands.iter_mut().filter(|hand| hand.side.hand() == part);
        hands.for_each(|hand| hand.palm.is_joined = true);
    }

    pub fn is_simulated(&self) -> bool {
        self.remote.as_ref().is_none_or(|remote| remote.is_simulated)
    }

    /// `is_near` says that someone could reach it. A copy is solved then, and while it holds anything.
    pub(crate) fn update_lod(&mut self, world: &mut World, is_near: bool) {
        let Some(remote) = &mut self.remote else { return };
        let is_needed = !remote.is_silent && (is_near || remote.pose.held.contains(&HeldKind::Thing));
        if std::mem::replace(&mut remote.is_simulated, is_needed) == is_needed {
            return;
        }
        if is_needed {
            self.torso.recall();
            return self.hands.iter_mut().for_each(|hand| hand.palm.recall());
        }
        let mut events = Vec::new();
        self.close_events(world, &mut events);
        self.events = events;
        self.torso.disable(world);
        self.hands.iter_mut().for_each(|hand| hand.disable(world));
    }

    /// Takes the place of the drives while it is only drawn.
    pub(super) fn place_unsimulated(&mut self, world: &mut World, carry: &FrameMotion, dt: f32) {
        self.torso.put(world, self.stance.chest);
        for (hand, input) in self.hands.iter_mut().zip(&self.trackers.hands) {
            let resting = || self.proportions.resting_palm(self.stance.chest, hand.side);
            let palm = self.tracking.hand(hand.side).unwrap_or_else(resting);
            hand.palm.put(world, palm);
            hand.arm.aim(carry, self.stance.chest, palm, None, &self.proportions);
            match input {
                Some(input) => hand.curls = input.curls,
                None => hand.relax(dt),
            }
        }
    }
}
