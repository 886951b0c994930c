//! Decides which characters have to be solved in a tick.

use super::Simulation;
use crate::Character;
use crate::physics::{BodyId, BoundingVolume, Bounds, BoundsExt};

/// Characters are awake within this many metres of a player's body, which is before they would open their arms.
const PLAYER_REACH: f32 = 1.2;

impl Simulation {
    /// Brings a character's parts back into the solver, if it is at low LOD.
    pub fn wake(&mut self, id: BodyId) {
        self.act_on_ragdoll(id, |ragdoll, world| ragdoll.wake(world));
    }

    /// `wanted` are those whom a touch or a hug concerns, sorted.
    pub(super) fn update_lods(&mut self, wanted: &[BodyId], dt: f32) {
        let world = &mut self.world;
        running(&mut self.characters).for_each(|character| character.ragdoll.track_activity(world, dt));
        self.wake_regions.clear();
        self.wake_regions.extend(world.wake_regions());
        self.wake_regions.extend(self.players.iter().filter(|player| player.is_simulated()).map(|player| {
            let space = player.consent.as_ref().map_or(0.0, |consent| consent.personal_space);
            (None, player.bounds(world).grown(PLAYER_REACH + space))
        }));
        self.wake_regions.extend(
            self.characters
                .iter()
                .filter_map(|character| Some((Some(character.ragdoll.id()), character.wake_region(world)?))),
        );
        for character in running(&mut self.characters) {
            let id = character.ragdoll.id();
            let is_in_wake_region = |own: Bounds| {
                self.wake_regions
                    .iter()
                    .any(|(by, wake_region)| *by != Some(id) && wake_region.intersects(&own))
            };
            let is_alone = character.is_idle()
                && wanted.binary_search(&id).is_err()
                && !is_in_wake_region(character.ragdoll.bounds(world));
            character.ragdoll.update_lod(is_alone, world, dt);
        }
    }
}

fn running(characters: &mut [Character]) -> impl Iterator<Item = &mut Character> {
    characters.iter_mut().filter(|character| !character.ragdoll.is_suspended())
}
