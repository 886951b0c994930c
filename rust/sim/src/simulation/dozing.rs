//! Decides which characters have to be solved in a tick.

use super::Simulation;
use crate::Character;
use crate::world::{BodyId, Bounds};

/// Characters are awake within this many metres of a player's body, which is before they would open their arms.
const PLAYER_REACH: f32 = 1.2;

impl Simulation {
    /// Brings a character's parts back into the solver, if it dozes.
    pub fn wake(&mut self, id: BodyId) {
        self.act_on_ragdoll(id, |ragdoll, world| ragdoll.wake(world));
    }

    /// `wanted` are those whom a touch or a hug concerns, sorted.
    pub(super) fn rouse(&mut self, wanted: &[BodyId], dt: f32) {
        let world = &mut self.world;
        running(&mut self.characters).for_each(|character| character.ragdoll.keep_vigil(world, dt));
        self.stirs.clear();
        self.stirs.extend(world.stirs());
        self.stirs.extend(self.players.iter().map(|player| (None, player.bounds(world).grown(PLAYER_REACH))));
        self.stirs.extend(
            self.characters
                .iter()
                .filter_map(|character| Some((Some(character.ragdoll.id()), character.stir(world)?))),
        );
        for character in running(&mut self.characters) {
            let id = character.ragdoll.id();
            let is_stirred =
                |own: Bounds| self.stirs.iter().any(|(by, stir)| *by != Some(id) && stir.intersects(&own));
            let is_alone = character.is_idle()
                && wanted.binary_search(&id).is_err()
                && !is_stirred(character.ragdoll.bounds(world));
            character.ragdoll.doze_if(is_alone, world, dt);
        }
    }
}

fn running(characters: &mut [Character]) -> impl Iterator<Item = &mut Character> {
    characters.iter_mut().filter(|character| !character.ragdoll.is_suspended())
}
