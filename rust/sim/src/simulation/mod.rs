//! One world's players and characters, and the order of a tick.

mod dozing;
mod hugging;
mod saving;
mod showing;
mod soft;
mod touching;

use crate::anatomy::Subject;
use crate::content::Content;
use crate::math::Vec3;
use crate::player::{Player, Trackers};
use crate::ragdoll::{Blueprint, Ragdoll};
use crate::rig::SkeletonPose;
use crate::touch::{Company, Cue};
use crate::world::{BodyId, Bounds, Figure, Owner, SceneryId, World};
use crate::{Character, Event, Part};
pub use showing::{Census, Shown};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A longer tick is simulated as this long, in seconds. The solver is not stable far beyond it.
const MAX_STEP: f32 = 1.0 / 20.0;

/// A shorter one is skipped, since velocities derived from it would be noise.
const MIN_STEP: f32 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    /// The body may touch anything in this tick.
    Close,
    /// It dozes, and has to know of all that could reach it before its next lookout.
    Lookout,
    /// It dozes, and what is known round it only has to be kept.
    Idle,
}

/// The parts of a step, in order.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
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
    characters: Vec<Character>,
    /// Where in `characters` each one is.
    places: BTreeMap<BodyId, usize>,
    /// How many characters have ever been added.
    added: u32,
    soft: soft::Things,
    figures: Vec<Figure>,
    /// The bodies that touches have to see in this tick.
    subjects: Vec<Subject>,
    /// Where each body stands, or is about to.
    bystanders: Vec<(BodyId, Vec3)>,
    events: Vec<(BodyId, Event)>,
    // Scratch space, so that a steady tick allocates nothing.
    pending: Vec<Event>,
    wanted: Vec<BodyId>,
    spare_poses: Vec<SkeletonPose>,
    cues: Vec<Cue>,
    stirs: Vec<(Option<BodyId>, Bounds)>,
}

impl Simulation {
    /// Adds a player, in place of any body that has this id.
    pub fn add_player(&mut self, id: BodyId, trackers: Trackers) {
        self.remove(id);
        self.players.push(Player::new(&mut self.world, id, trackers));
    }

    /// Adds a character in `pose`, in place of any body that has this id.
    pub fn add_character(&mut self, id: BodyId, blueprint: Arc<Blueprint>, pose: SkeletonPose) {
        self.remove(id);
        self.places.insert(id, self.characters.len());
        self.added = self.added.wrapping_add(1);
        self.characters.push(Character::new(Ragdoll::new(
            &mut self.world,
            (id, self.added),
            blueprint,
            pose,
        )));
    }

    pub fn remove(&mut self, id: BodyId) {
        self.remove_soft(id);
        for player in self.players.extract_if(.., |player| player.id() == id) {
            player.remove(&mut self.world);
        }
        if let Some(place) = self.places.remove(&id) {
            self.characters.remove(place).ragdoll.remove(&mut self.world);
            self.places.values_mut().filter(|later| **later > place).for_each(|later| *later -= 1);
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
        Some(action(&mut self.characters[*self.places.get(&id)?].ragdoll, &mut self.world))
    }

    /// Hangs a character by a part from a piece of scenery's origin, or with `None` lets it go.
    pub fn hang(&mut self, id: BodyId, hold: Option<(Part, SceneryId)>) {
        self.act_on_ragdoll(id, |ragdoll, world| {
            let hold = hold.and_then(|(part, piece)| Some((part, world.scenery_body(piece)?)));
            ragdoll.hang(world, hold);
        });
    }

    pub fn character(&self, id: BodyId) -> Option<&Character> {
        self.characters.get(*self.places.get(&id)?)
    }

    pub fn character_mut(&mut self, id: BodyId) -> Option<&mut Character> {
        self.characters.get_mut(*self.places.get(&id)?)
    }

    /// A box round each body, and how closely the host has to mirror the scenery near it in the coming tick.
    pub fn body_bounds(&self, dt: f32) -> impl Iterator<Item = (Bounds, Attention)> {
        let players = self.players.iter().map(|player| (player.bounds(&self.world), Attention::Close));
        players.chain(self.soft.bounds()).chain(self.characters.iter().map(
            move |Character { ragdoll, .. }| {
                let attention = match (ragdoll.is_dozing(), ragdoll.is_survey_due()) {
                    _ if ragdoll.is_suspended() => Attention::Idle,
                    (false, _) => Attention::Close,
                    (true, true) => Attention::Lookout,
                    (true, false) => Attention::Idle,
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
    pub fn step_observed(&mut self, dt: f32, mut has_ended: impl FnMut(Stage)) {
        let Some(dt) = Self::step_length(dt) else { return };
        self.intend_and_drive(dt);
        self.excuse_shared_hugs();
        has_ended(Stage::Drive);
        self.world.step(dt);
        has_ended(Stage::Solve);
        self.sense(dt);
        has_ended(Stage::Sense);
        if !self.soft.is_empty() {
            self.step_soft(dt);
            has_ended(Stage::Soft);
        }
        self.world.finish_tick();
    }

    /// What has happened since the last call, in order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = (BodyId, Event)> {
        self.events.drain(..)
    }

    fn intend_and_drive(&mut self, dt: f32) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.clear();
        self.characters.iter_mut().for_each(|character| character.ragdoll.follow_activity(&mut self.world));
        wanted.extend(
            self.characters
                .iter()
                .filter(|character| !character.ragdoll.is_suspended())
                .flat_map(Character::subjects),
        );
        wanted.sort_unstable();
        wanted.dedup();
        self.rouse_tied();
        self.rouse(&wanted, dt);
        for character in awake(&mut self.characters) {
            character
                .ragdoll
                .board_floor(&mut self.world, dt)
                .into_iter()
                .for_each(|jump| character.shift(jump));
        }
        self.gather_subjects(&wanted);
        self.wanted = wanted;
        for player in &mut self.players {
            player.drive(&mut self.world, dt);
        }
        for character in awake(&mut self.characters) {
            character.ragdoll.begin_tick(&mut self.world, dt);
        }
        self.tie_soft(dt);
        let mut cues = std::mem::take(&mut self.cues);
        cues.clear();
        cues.extend(
            self.subjects.iter().filter_map(|subject| self.character(subject.id)?.toucher.cue(subject)),
        );
        let company =
            Company { content: &self.content, subjects: &self.subjects, bystanders: &self.bystanders };
        for character in awake(&mut self.characters) {
            let cue = cues.iter().find(|cue| cue.to == character.ragdoll.id());
            character.intend(&mut self.world, company, cue, dt, &mut self.pending);
            character.ragdoll.drive(&mut self.world, &self.content, dt, &mut self.pending);
            self.events.extend(self.pending.drain(..).map(|event| (character.ragdoll.id(), event)));
        }
        self.cues = cues;
    }

    fn sense(&mut self, dt: f32) {
        for player in &mut self.players {
            player.sense(&mut self.world, dt, &mut self.pending);
            self.events.extend(self.pending.drain(..).map(|event| (player.id(), event)));
        }
        for character in awake(&mut self.characters) {
            character.ragdoll.follow_floor();
            character.shift(character.ragdoll.floor_carry().motion);
        }
        self.refresh_figures();
        for character in awake(&mut self.characters) {
            let id = character.ragdoll.id();
            character.ragdoll.sense(&mut self.world, dt, &mut self.pending);
            if let (Some(hug), Some(own)) =
                (&mut character.hug, self.figures.iter().find(|figure| figure.id == id))
            {
                let is_busy = character.toucher.is_busy();
                hug.sense(&self.world, (own, &self.figures), is_busy, dt, &mut self.pending);
            }
            self.events.extend(self.pending.drain(..).map(|event| (id, event)));
        }
        self.feel_hands(dt);
        self.share_hugs(dt);
        awake(&mut self.characters).for_each(|character| character.ragdoll.doze_off(&mut self.world, dt));
    }

    fn refresh_figures(&mut self) {
        self.figures.clear();
        self.figures.extend(awake(&mut self.characters).filter_map(
            |Character { ragdoll, toucher, .. }| {
                Some(Figure { is_hugging_back: toucher.is_hugging_back(), ..ragdoll.figure(&self.world)? })
            },
        ));
        self.figures.extend(self.players.iter().map(|player| player.figure(&self.world)));
    }
}

fn awake(characters: &mut [Character]) -> impl Iterator<Item = &mut Character> {
    characters.iter_mut().filter(|character| character.is_awake())
}
