//! What a hug asks of more than one body.

use super::Simulation;
use crate::body::BodySnapshot;
use crate::body::player::Hugged;
use crate::body::ragdoll::State;
use crate::interact::hug::{HugParticipant, HugReading, HugSettings, PlayerHugs, guest};
use crate::physics::BodyId;
use crate::{Character, Event, PartSet};

impl Simulation {
    /// What the detector of a character or a player finds. A copy of a character has its authority's hug.
    pub fn hug_reading(&self, id: BodyId) -> HugReading {
        let Some(character) = self.character(id) else {
            return self
                .player_hugs
                .iter()
                .find(|hugs| hugs.0 == id)
                .map(|hugs| hugs.1.reading())
                .unwrap_or_default();
        };
        let own = character.hug.as_ref().map(|hug| hug.detector.reading()).unwrap_or_default();
        let Some(ongoing) = character.sharing.replica.as_ref().map(|replica| &replica.ongoing) else {
            return own;
        };
        HugReading {
            partner: ongoing.hug.map(|hug| hug.0),
            duration: ongoing.hug.map_or(0.0, |hug| hug.1),
            style: ongoing.hug.and(ongoing.style),
            gesture: ongoing.gesture,
            ..own
        }
    }

    /// Sets up a character's or a player's detector, which they are given if they have none.
    pub fn set_hug_detector(&mut self, id: BodyId, settings: HugSettings) {
        if let Some(character) = self.character_mut(id) {
            return character.hug.get_or_insert_default().settings = settings;
        }
        if self.player(id).is_some() && self.player_hugs.iter().all(|hugs| hugs.0 != id) {
            self.player_hugs.push((id, PlayerHugs::default()));
        }
        self.player_hugs.iter_mut().filter(|hugs| hugs.0 == id).for_each(|hugs| hugs.1.settings = settings);
    }

    /// Ends a body's hug in the next tick, or withdraws its invitation.
    pub fn let_go_of_hug(&mut self, id: BodyId) {
        self.player_hugs.iter_mut().filter(|hugs| hugs.0 == id).for_each(|hugs| hugs.1.let_go());
        self.character_mut(id)
            .and_then(|character| character.hug.as_mut())
            .into_iter()
            .for_each(HugParticipant::let_go);
    }

    /// Takes a character's or a player's detector away, and ends its hug.
    pub fn remove_hug_detector(&mut self, id: BodyId, events: &mut Vec<Event>) {
        self.player_hugs.extract_if(.., |hugs| hugs.0 == id).for_each(|mut hugs| hugs.1.close_events(events));
        if let Some(character) = self.character_mut(id) {
            character.close_hug(events);
            character.hug = None;
        }
    }

    pub(super) fn sense_players_hugs(&mut self, dt: f32) {
        for (id, hugs) in &mut self.player_hugs {
            let player = self.players.iter().find(|player| player.id() == *id);
            match player.zip(self.bodies.iter().find(|body| body.id == *id)) {
                Some((player, own)) => hugs.sense(
                    &self.world,
                    (own, &self.bodies),
                    &player.boundaries.unembraced,
                    dt,
                    &mut self.pending,
                ),
                None => hugs.close_events(&mut self.pending),
            }
            self.events.extend(self.pending.drain(..).map(|event| (*id, event)));
        }
    }

    /// Has a character offer a hug from the next tick on. False if it cannot, or there is nobody to offer one to.
    pub fn invite(&mut self, id: BodyId) -> bool {
        let may_invite = |character: &&Character| {
            let is_free = character
                .hug
                .as_ref()
                .is_some_and(|hug| hug.settings.respond && hug.detector.wraps().is_none());
            is_free
                && !character.is_replica()
                && !matches!(character.ragdoll.state(), State::Fallen | State::GettingUp)
        };
        let Some(own) = self
            .character(id)
            .filter(may_invite)
            .and_then(|character| character.ragdoll.snapshot(&self.world))
        else {
            return false;
        };
        let characters = self
            .characters
            .iter()
            .filter(|other| !other.ragdoll.is_suspended())
            .filter_map(|other| other.ragdoll.snapshot(&self.world));
        let others: Vec<BodySnapshot> = characters.collect();
        let players: Vec<BodySnapshot> = self
            .players
            .iter_mut()
            .filter_map(|player| player.skinned_snapshot(&self.world, Default::default()))
            .collect();
        let is_made = guest(&own, others.iter().chain(&players), &self.content).is_some();
        self.character_mut(id)
            .and_then(|character| character.hug.as_mut())
            .filter(|_| is_made)
            .map(HugParticipant::invite)
            .is_some()
    }

    /// The arms of two who hug the same body slide over each other.
    pub(super) fn exclude_shared_hug_collisions(&mut self) {
        for (joiner, partner) in self
            .characters
            .iter()
            .filter_map(|character| Some((&character.ragdoll, character.toucher.joins()?)))
        {
            let is_sharing = |other: &&Character| {
                other.ragdoll.id() != joiner.id()
                    && other.toucher.current().is_some_and(|touch| touch.1 == Some(partner))
            };
            for other in self.characters.iter().filter(is_sharing) {
                let [own, theirs] = [joiner, &other.ragdoll]
                    .map(|ragdoll| PartSet::ARMS.iter().map(|part| ragdoll.handle(part)));
                self.world.contact_rules.pass_between(own, theirs);
            }
        }
    }

    /// Tells each player whom they hug, for their haptics and their drawn arms.
    pub(super) fn share_hugs(&mut self, dt: f32) {
        for player in self.players.iter_mut().filter(|player| player.peer().is_none()) {
            let hugger_id = player.id();
            let hugs = self.characters.iter().filter_map(|character| {
                let (hug, id) = (character.hug.as_ref()?, character.ragdoll.id());
                let (_, wraps) = hug.detector.wraps().filter(|hugger| hugger.0 == hugger_id)?;
                let breath = hug.request().map_or(0.0, |request| request.breath);
                Some(Hugged { body: self.bodies.iter().find(|body| body.id == id)?, wraps, breath })
            });
            let own = self.player_hugs.iter().filter(|hugs| hugs.0 == hugger_id).filter_map(|hugs| {
                let (id, wraps) = hugs.1.wraps()?;
                Some(Hugged {
                    body: self.bodies.iter().find(|body| body.id == id && body.is_player)?,
                    wraps,
                    breath: 0.0,
                })
            });
            player.feel_hugs(&self.world, hugs.chain(own), dt);
        }
    }
}
