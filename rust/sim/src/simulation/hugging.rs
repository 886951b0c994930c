//! What a hug asks of more than one body.

use super::Simulation;
use crate::body::BodySnapshot;
use crate::body::player::Hugged;
use crate::body::ragdoll::State;
use crate::interact::hug::{HugParticipant, guest};
use crate::physics::BodyId;
use crate::{Character, PartSet};

impl Simulation {
    /// Has a character offer a hug from the next tick on. False if it cannot, or there is nobody to offer one to.
    pub fn invite(&mut self, id: BodyId) -> bool {
        let may_invite = |character: &&Character| {
            let is_free = character
                .hug
                .as_ref()
                .is_some_and(|hug| hug.settings.respond && hug.detector.wraps().is_none());
            is_free && !matches!(character.ragdoll.state(), State::Fallen | State::GettingUp)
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
        for player in &mut self.players {
            let hugger_id = player.id();
            let hugs = self.characters.iter().filter_map(|character| {
                let (hug, id) = (character.hug.as_ref()?, character.ragdoll.id());
                let (_, wraps) = hug.detector.wraps().filter(|hugger| hugger.0 == hugger_id)?;
                let breath = hug.request().map_or(0.0, |request| request.breath);
                Some(Hugged { body: self.bodies.iter().find(|body| body.id == id)?, wraps, breath })
            });
            player.feel_hugs(&self.world, hugs, dt);
        }
    }
}
