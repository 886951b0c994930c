//! What passes between the hands of two bodies: props, offers and holds.

use super::{Simulation, awake};
use crate::body::player::Player;
use crate::interact::touch::{Order, Prop};
use crate::physics::{BodyId, Owner};
use crate::{Event, Side};

impl Simulation {
    /// The player or the character who has a prop, other than `except`. A script may hold it in a player's hand.
    pub(super) fn holder_of(&self, prop: &Prop, except: BodyId) -> Option<BodyId> {
        /// In metres from the prop's box.
        const IN_HAND: f32 = 0.1;
        let has_it = |player: &&Player, side: Side| {
            let palm = player.part_pose(&self.world, side.hand());
            prop.pieces.iter().any(|&piece| player.held(side) == Some(Owner::Scenery(piece)))
                || (!prop.is_loose
                    && palm.is_some_and(|palm| prop.distance(prop.pose, palm.translation) < IN_HAND))
        };
        let characters = self
            .characters
            .iter()
            .filter(|character| prop.pieces.iter().any(|&piece| character.toucher.carries(piece)));
        let players =
            self.players.iter().filter(|player| Side::BOTH.iter().any(|&side| has_it(player, side)));
        characters
            .map(|character| character.ragdoll.id())
            .chain(players.map(Player::id))
            .find(|&id| id != except)
    }

    /// Leaves each prop with the one who took it last, and tells the players' hands which they could take.
    pub(super) fn hand_props_over(&mut self) {
        for index in 0..self.characters.len() {
            let Some(piece) = self.characters[index].toucher.newly_taken() else { continue };
            let others = self
                .characters
                .iter_mut()
                .enumerate()
                .filter(|(other, character)| *other != index && character.toucher.carries(piece));
            others.for_each(|(_, character)| character.toucher.hand_over());
            for player in &mut self.players {
                for side in Side::BOTH {
                    if player.held(side) == Some(Owner::Scenery(piece)) {
                        player.release(&mut self.world, side);
                    }
                }
            }
        }
        for player in self.players.iter_mut().filter(|player| player.is_simulated()) {
            for side in Side::BOTH {
                let Some(palm) = player.part_pose(&self.world, side.hand()) else { continue };
                for character in awake(&mut self.characters) {
                    if player.claimed_prop(side).is_some_and(|piece| character.toucher.carries(piece)) {
                        character.toucher.hand_over();
                    }
                    character
                        .toucher
                        .prop_within_reach(palm.translation)
                        .into_iter()
                        .for_each(|prop| player.offer_prop(side, prop));
                }
            }
        }
    }

    pub(super) fn notice_offers(&mut self, dt: f32) {
        for index in 0..self.characters.len() {
            let character = &mut self.characters[index];
            let (id, toucher) = (character.ragdoll.id(), &character.toucher);
            let notices = toucher.is_attended
                && !character.is_replica()
                && character.is_awake()
                && !self.players.is_empty();
            let Some(own) = notices.then(|| self.bodies.iter().find(|body| body.id == id)).flatten() else {
                continue;
            };
            let is_hugged = character.hug.as_ref().is_some_and(|hug| hug.is_held());
            let is_busy = toucher.has_hands_out()
                || toucher.is_offering_prop()
                || character.hand_hold.partner().is_some()
                || is_hugged;
            let answers = toucher.answers_offers && toucher.current().is_none();
            let Some((touch, side, by)) = character.offer_watch.notice(own, &self.bodies, is_busy, dt) else {
                continue;
            };
            self.events.push((id, Event::HandOffered { touch, side, by }));
            if answers {
                // Nobody has asked for it, so a refusal goes unreported.
                _ = self.start(id, Order::Touch { name: touch, in_place: false }, Some(by));
            }
        }
    }

    /// Frees a player's torso from each character, once they allow no such hold.
    pub(super) fn end_forbidden_holds(&mut self) {
        for player in self.players.iter_mut().filter(|player| player.consent.is_some()) {
            if self.bodies.iter().any(|body| body.id == player.id() && !body.allows_embrace(&self.content)) {
                player.detach(&mut self.world, |by| by.body().is_some());
            }
        }
    }
}
