//! What a hug asks of more than one body.

use super::Simulation;
use crate::body::player::Hugged;
use crate::{Character, PartSet};

impl Simulation {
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
                for (own, theirs) in
                    PartSet::ARMS.iter().flat_map(|own| PartSet::ARMS.iter().map(move |theirs| (own, theirs)))
                {
                    self.world.pass_through(joiner.handle(own), other.ragdoll.handle(theirs).body, 0.0);
                }
            }
        }
    }

    /// Tells each player whom they hug, for their haptics and their drawn arms.
    pub(super) fn share_hugs(&mut self, dt: f32) {
        for player in &mut self.players {
            let hugger_id = player.id();
            let hugs = self.characters.iter().filter_map(|character| {
                let (hug, id) = (character.hug.as_ref()?, character.ragdoll.id());
                let (_, wraps) = hug.wraps().filter(|hugger| hugger.0 == hugger_id)?;
                let breath = hug.embrace().map_or(0.0, |embrace| embrace.breath);
                Some(Hugged {
                    landmarks: self.all_landmarks.iter().find(|landmarks| landmarks.id == id)?,
                    wraps,
                    breath,
                })
            });
            player.feel_hugs(&self.world, hugs, dt);
        }
    }
}
