//! Saves and restores characters, and ends what a body has begun when it goes.

use super::Simulation;
use crate::body::ragdoll::Blueprint;
use crate::interact::touch::Prop;
use crate::physics::BodyId;
use crate::rig::SkeletonPose;
use crate::{Event, SavedCharacter};
use std::sync::Arc;

impl Simulation {
    pub fn save_character(&self, id: BodyId) -> Option<SavedCharacter> {
        let character = self.character(id)?;
        let carry = character.toucher.save(character.ragdoll.root());
        Some(SavedCharacter { body: character.ragdoll.save(&self.world), carry })
    }

    /// What is wrong with a saved state for this character, as the cause and the fix.
    pub fn check_saved(&self, id: BodyId, saved: &SavedCharacter) -> Result<(), &'static str> {
        match self.character(id) {
            None => Err("it has no working body. Add it to the tree first"),
            Some(_) if !saved.is_sound() => {
                Err("some of its numbers are out of range. Give what get_saved_state returned")
            }
            Some(own) if !own.ragdoll.fits(&saved.body) => {
                Err("it has the parts of another rig. Give this character's own")
            }
            Some(_) => Ok(()),
        }
    }

    /// Round the root that the host has last given. It holds `prop` as it was saved with, or else nothing.
    pub fn restore_character(&mut self, id: BodyId, saved: &SavedCharacter, prop: Option<Prop>) {
        let is_usable = self.check_saved(id, saved).is_ok();
        let Some(character) = self.characters.find_mut(id).filter(|_| is_usable) else { return };
        character.ragdoll.follow_activity(&mut self.world);
        character.ragdoll.restore(&mut self.world, &saved.body);
        character.close_hug(&mut self.pending);
        character.toucher.restore(
            saved.carry.as_ref().zip(prop),
            character.ragdoll.root(),
            &mut self.pending,
        );
        self.events.extend(self.pending.drain(..).map(|event| (id, event)));
    }

    /// For a character that stands, and whose animation has gone on without it.
    pub fn restart_from_animation(&mut self, id: BodyId) {
        self.save_character(id).iter().for_each(|saved| self.restore_character(id, saved, None));
    }

    /// Gives a character a new body. It goes on lying or holding as it did, if the parts are the same.
    pub fn rebuild_character(&mut self, id: BodyId, blueprint: Arc<Blueprint>, pose: SkeletonPose) {
        let (saved, prop) =
            (self.save_character(id), self.character(id).and_then(|own| own.toucher.prop().cloned()));
        let has_fallen = self.character(id).is_some_and(|own| own.ragdoll.has_fallen);
        let ended = self.close_events(id, false);
        self.events.extend(ended.into_iter().map(|event| (id, event)));
        self.add_character(id, blueprint, pose);
        saved.iter().for_each(|saved| self.restore_character(id, saved, prop.clone()));
        self.character_mut(id).into_iter().for_each(|own| own.ragdoll.has_fallen |= has_fallen);
    }

    /// The events that end all that a body has begun, as it is disabled or `is_leaving`.
    pub fn close_events(&mut self, id: BodyId, is_leaving: bool) -> Vec<Event> {
        let mut events: Vec<Event> =
            self.events.extract_if(.., |event| event.0 == id).map(|event| event.1).collect();
        let mut of_player = Vec::new();
        self.act(id, |player, world| player.close_events(world, &mut of_player));
        events.extend(of_player.into_iter().map(Event::Body));
        self.player_hugs
            .iter_mut()
            .filter(|hugs| hugs.0 == id)
            .for_each(|hugs| hugs.1.close_events(&mut events));
        self.character_mut(id)
            .into_iter()
            .for_each(|character| character.close_events(is_leaving, &mut events));
        events
    }
}
