//! One world's players and characters, and the order of a tick.

mod characters;
mod debug_view;
mod feeling;
mod hands;
mod hugging;
mod lod;
mod peers;
mod saving;
mod soft;
mod touching;

use crate::Side;
use crate::body::player::{Player, Trackers};
use crate::body::ragdoll::{Blueprint, Ragdoll};
use crate::body::{BodyEvent, BodySnapshot, Grasp};
use crate::content::Content;
use crate::control::TickContext;
use crate::core::math::Vec3;
use crate::interact::feeling::{Sensation, TouchSensor};
use crate::interact::hug::PlayerHugs;
use crate::interact::reaction::ReactionRequest;
use crate::physics::{BodyId, Bounds, MirrorDetail, Owner, SceneryId, World};
use crate::rig::SkeletonPose;
use crate::{Character, Event, Part};
use characters::Characters;
pub use debug_view::{BodyCounts, DebugSelection};
use std::sync::Arc;

/// A longer tick is simulated as this long, in seconds. The solver is not stable far beyond it.
const MAX_STEP: f32 = 1.0 / 20.0;

/// A shorter one is skipped, since velocities derived from it would be noise.
const MIN_STEP: f32 = 1e-5;

/// The parts of a step, in order.
#[derive(Clone, Copy, Debug)]
pub enum TickPhase {
    Drive,
    Solve,
    Sense,
    /// Cloth and rope, if there are any.
    Soft,
}

#[derive(Default)]
pub struct Simulation {
    pub world: World,
    pub content: Arc<Content>,
    players: Vec<Player>,
    characters: Characters,
    /// How many characters have ever been added.
    added: u32,
    soft: soft::SoftBodies,
    /// Each body that is awake, after the last step.
    bodies: Vec<BodySnapshot>,
    /// The bodies that touches have to see in this tick, with their skins.
    snapshots: Vec<BodySnapshot>,
    /// Where each body stands, or is about to.
    bystanders: Vec<(BodyId, Vec3)>,
    events: Vec<(BodyId, Event)>,
    /// What each player feels of the characters' hands.
    player_sensors: Vec<(BodyId, TouchSensor)>,
    /// Of the players whose hugs the host wants to hear of.
    player_hugs: Vec<(BodyId, PlayerHugs)>,
    // Scratch space, so that a steady tick allocates nothing.
    pending: Vec<Event>,
    body_events: Vec<BodyEvent>,
    sensations: Vec<Sensation>,
    wanted: Vec<BodyId>,
    spare_poses: Vec<SkeletonPose>,
    reaction_requests: Vec<ReactionRequest>,
    wake_regions: Vec<(Option<BodyId>, Bounds)>,
}

impl Simulation {
    /// Adds a player, in place of any body that has this id.
    pub fn add_player(&mut self, id: BodyId, trackers: Trackers) {
        self.remove(id);
        self.player_sensors.push((id, TouchSensor::default()));
        self.players.push(Player::new(&mut self.world, id, trackers));
    }

    /// Adds a character in `pose`, in place of any body that has this id.
    pub fn add_character(&mut self, id: BodyId, blueprint: Arc<Blueprint>, pose: SkeletonPose) {
        self.remove(id);

        self.added = self.added.wrapping_add(1);
        self.characters.add(Character::new(Ragdoll::new(&mut self.world, id, self.added, blueprint, pose)));
    }

    pub fn remove(&mut self, id: BodyId) {
        self.remove_soft(id);
        self.player_sensors.retain(|sensor| sensor.0 != id);
        self.player_hugs.retain(|hugs| hugs.0 != id);
        self.bodies.retain(|body| body.id != id);
        for player in self.players.extract_if(.., |player| player.id() == id) {
            player.remove(&mut self.world);
        }
        if let Some(character) = self.characters.remove(id) {
            character.ragdoll.remove(&mut self.world);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.players.is_empty() && self.characters.is_empty() && self.soft.is_empty()
    }

    pub fn player(&self, id: BodyId) -> Option<&Player> {
        self.players.iter().find(|player| player.id() == id)
    }

    pub fn player_mut(&mut self, id: BodyId) -> Option<&mut Player> {
        self.players.iter_mut().find(|player| player.id() == id)
    }

    /// Runs an action of a player's that touches the world, such as a grab.
    pub fn act<T>(&mut self, id: BodyId, action: impl FnOnce(&mut Player, &mut World) -> T) -> Option<T> {
        Some(action(self.players.iter_mut().find(|player| player.id() == id)?, &mut self.world))
    }

    /// Ties a dynamic or moving thing to a player's torso. False if either is not in this simulation.
    pub fn attach_to_torso(&mut self, id: BodyId, by: Owner) -> bool {
        by.body().into_iter().for_each(|holder| self.wake(holder));
        let body = match by {
            Owner::Part(character, part) => {
                self.character(character).map(|character| character.ragdoll.handle(part).body)
            }
            Owner::Scenery(piece) => self.world.scenery_body(piece),
        };
        body.and_then(|body| self.act(id, |player, world| player.attach(world, by, body))).is_some()
    }

    /// Likewise for a character's ragdoll.
    pub fn act_on_ragdoll<T>(
        &mut self,
        id: BodyId,
        action: impl FnOnce(&mut Ragdoll, &mut World) -> T,
    ) -> Option<T> {
        Some(action(&mut self.characters.find_mut(id)?.ragdoll, &mut self.world))
    }

    /// Hangs a character by a part from a piece of scenery's origin, or with `None` lets it go.
    pub fn hang(&mut self, id: BodyId, hold: Option<(Part, SceneryId)>) {
        self.act_on_ragdoll(id, |ragdoll, world| {
            let hold = hold.and_then(|(part, piece)| Some((part, world.scenery_body(piece)?)));
            ragdoll.hang(world, hold);
        });
    }

    pub fn character(&self, id: BodyId) -> Option<&Character> {
        self.characters.find(id)
    }

    pub fn character_mut(&mut self, id: BodyId) -> Option<&mut Character> {
        self.characters.find_mut(id)
    }

    /// Where a player's camera is, or a humanoid character's eyes are.
    pub fn eyes(&self, id: BodyId) -> Option<Vec3> {
        let of_character = || {
            let ragdoll = &self.character(id)?.ragdoll;
            Some(ragdoll.part_pose(&self.world, Part::Head) * ragdoll.blueprint().surface.as_ref()?.eyes)
        };
        self.player(id)
            .and_then(|player| Some(player.trackers.origin * player.trackers.head?.translation))
            .or_else(of_character)
    }

    /// A box round each body, and how closely the host has to mirror the scenery near it in the coming tick.
    pub fn body_bounds(&self, dt: f32) -> impl Iterator<Item = (Bounds, MirrorDetail)> {
        let players = self.players.iter().filter(|player| player.is_simulated());
        let players = players.map(|player| (player.bounds(&self.world), MirrorDetail::Close));
        players.chain(self.soft.bounds()).chain(self.characters.iter().map(
            move |Character { ragdoll, .. }| {
                let attention = match (ragdoll.is_low_lod(), ragdoll.is_survey_due()) {
                    _ if ragdoll.is_suspended() => MirrorDetail::Idle,
                    (false, _) => MirrorDetail::Close,
                    (true, true) => MirrorDetail::Lookout,
                    (true, false) => MirrorDetail::Idle,
                };
                (ragdoll.survey_bounds(&self.world, dt), attention)
            },
        ))
    }

    /// The length of time that a tick of `dt` seconds is simulated as. `None` if it is skipped.
    pub fn step_length(dt: f32) -> Option<f32> {
        (dt >= MIN_STEP).then(|| dt.min(MAX_STEP))
    }

    pub fn step(&mut self, dt: f32) {
        self.step_observed(dt, |_| {});
    }

    /// Likewise, and tells of each stage as it ends.
    pub fn step_observed(&mut self, dt: f32, mut has_ended: impl FnMut(TickPhase)) {
        let Some(dt) = Self::step_length(dt) else { return };
        self.control_and_drive(dt);
        self.exclude_shared_hug_collisions();
        has_ended(TickPhase::Drive);
        self.world.step(dt);
        has_ended(TickPhase::Solve);
        self.sense(dt);
        has_ended(TickPhase::Sense);
        if !self.soft.is_empty() {
            self.step_soft(dt);
            has_ended(TickPhase::Soft);
        }
        self.world.finish_tick();
    }

    /// What has happened since the last call, in order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = (BodyId, Event)> {
        self.events.drain(..).inspect(|(id, event)| {
            let outbox =
                self.characters.find_mut(*id).and_then(|character| character.sharing.outbox.as_mut());
            let is_local = matches!(event, Event::Body(event) if !matches!(event, BodyEvent::Stepped { .. }));
            outbox.filter(|_| !is_local).into_iter().for_each(|outbox| outbox.push(event.clone()));
        })
    }

    fn control_and_drive(&mut self, dt: f32) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.clear();
        self.characters.iter_mut().for_each(|character| character.ragdoll.follow_activity(&mut self.world));
        wanted.extend(
            self.characters
                .iter()
                .filter(|character| !character.ragdoll.is_suspended())
                .flat_map(Character::snapshots),
        );
        wanted.sort_unstable();
        wanted.dedup();
        self.wake_tied();
        self.prepare_copies(&wanted, dt);
        self.update_lods(&wanted, dt);
        for character in awake(&mut self.characters) {
            character
                .ragdoll
                .board_floor(&mut self.world, dt)
                .into_iter()
                .for_each(|jump| character.shift(jump));
        }
        self.players.iter_mut().for_each(|player| player.refit(&mut self.world));
        self.end_forbidden_holds();
        self.enforce_boundaries();
        self.exchange_pats(dt);
        self.gather_snapshots(&wanted);
        self.wanted = wanted;
        for player in &mut self.players {
            player.drive(&mut self.world, dt);
            for (id, arm, leader) in Side::BOTH.into_iter().filter_map(|side| player.leads(side)) {
                self.characters
                    .find_mut(id)
                    .into_iter()
                    .for_each(|led| led.ragdoll.leaders[arm as usize] = Some(leader));
            }
        }
        for character in awake(&mut self.characters) {
            if let Some((arm, leader)) = character.hand_hold.leader(&self.bodies) {
                character.ragdoll.leaders[arm as usize] = Some(leader);
            }
            character.ragdoll.begin_tick(&mut self.world, dt);
        }
        self.tie_soft(dt);
        let mut reaction_requests = std::mem::take(&mut self.reaction_requests);
        reaction_requests.clear();
        reaction_requests.extend(
            self.snapshots
                .iter()
                .filter_map(|snapshot| self.character(snapshot.id)?.toucher.reaction_request(snapshot)),
        );

        for character in awake(&mut self.characters) {
            let reaction_request = reaction_requests
                .iter()
                .find(|reaction_request| reaction_request.to == character.ragdoll.id());
            self.world.refresh_queries();
            let context = TickContext {
                world: &self.world,
                content: &self.content,
                snapshots: &self.snapshots,
                bodies: &self.bodies,
                bystanders: &self.bystanders,
                dt,
            };
            character.control(context, reaction_request, &mut self.pending);
            if let Some(replica) = &character.sharing.replica {
                character.ragdoll.follow_shared(&mut self.world, replica.pose.as_ref(), dt);
            }
            character.ragdoll.drive(&mut self.world, &self.content, dt, &mut self.body_events);
            self.pending.extend(self.body_events.drain(..).map(Event::Body));
            self.events.extend(self.pending.drain(..).map(|event| (character.ragdoll.id(), event)));
        }
        self.reaction_requests = reaction_requests;
    }

    fn sense(&mut self, dt: f32) {
        for player in &mut self.players {
            player.sense(&mut self.world, dt, &mut self.body_events);
            self.events.extend(self.body_events.drain(..).map(|event| (player.id(), Event::Body(event))));
        }
        for character in awake(&mut self.characters) {
            character.ragdoll.follow_floor();
            character.shift(character.ragdoll.floor_carry().motion);
        }
        self.snapshot_bodies();
        for character in awake(&mut self.characters) {
            let id = character.ragdoll.id();
            character.ragdoll.sense(&mut self.world, dt, &mut self.body_events);
            self.pending.extend(self.body_events.drain(..).map(Event::Body));
            let is_resting = character.ragdoll.is_sleeping()
                && character.hug.as_ref().is_some_and(|hug| hug.reach().is_none());
            if let (Some(hug), Some(own), false) =
                (&mut character.hug, self.bodies.iter().find(|body| body.id == id), is_resting)
            {
                let is_busy = character.toucher.is_busy();
                let (snapshots, bystanders) = Default::default();
                let context = TickContext {
                    world: &self.world,
                    content: &self.content,
                    bodies: &self.bodies,
                    snapshots,
                    bystanders,
                    dt,
                };
                if character.sharing.replica.is_some() {
                    hug.measure(context, own);
                } else {
                    hug.sense(context, own, is_busy, &mut self.pending);
                }
            }
            self.events.extend(self.pending.drain(..).map(|event| (id, event)));
        }
        self.sense_touches(dt);
        self.sense_players_touches(dt);
        self.notice_offers(dt);
        self.hand_props_over();
        self.sense_players_hugs(dt);
        self.share_hugs(dt);
        self.advance_faces(dt);
        self.push_with_heads();
        self.mask_views(dt);
        awake(&mut self.characters)
            .for_each(|character| character.ragdoll.enter_low_lod(&mut self.world, dt));
    }

    fn snapshot_bodies(&mut self) {
        self.bodies.clear();
        self.bodies.extend(awake(&mut self.characters).filter_map(
            |Character { ragdoll, toucher, hand_hold, .. }| {
                let grasp = |side: Side| {
                    let joined = hand_hold.joined().filter(|joined| joined.own == side);
                    let held = joined.map(|joined| Owner::Part(joined.partner, joined.theirs.hand()));
                    Grasp { held: held.or(toucher.grasp(side).held), ..toucher.grasp(side) }
                };
                Some(BodySnapshot {
                    is_hugging_back: toucher.is_hugging_back(),
                    grasps: Side::BOTH.map(grasp),
                    ..ragdoll.snapshot(&self.world)?
                })
            },
        ));
        let players = self.players.iter().filter(|player| player.is_simulated());
        self.bodies.extend(players.filter_map(|player| player.snapshot(&self.world)));
    }
}

fn awake(characters: &mut [Character]) -> impl Iterator<Item = &mut Character> {
    characters.iter_mut().filter(|character| character.is_awake())
}
