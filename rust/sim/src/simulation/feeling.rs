//! What the characters feel and see after a step: the hands on them, and what their faces attend to.

use super::Simulation;
use crate::body::BodySnapshot;
use crate::body::player::{PeerRule, Player};
use crate::body::ragdoll::State;
use crate::interact::eye_clearance::head_push;
use crate::interact::feeling::{Sensation, zone_under};
use crate::physics::BodyId;
use crate::{Character, Event, Part, Side};

impl Simulation {
    pub(super) fn sense_touches(&mut self, dt: f32) {
        let mut felt = std::mem::take(&mut self.sensations);
        for index in 0..self.characters.len() {
            let character = &mut self.characters[index];
            let (id, feels) = (
                character.ragdoll.id(),
                character.toucher.is_attended && character.is_awake() && !character.is_replica(),
            );
            let Some(own) = feels.then(|| self.bodies.iter().find(|body| body.id == id)).flatten() else {
                continue;
            };
            character.feel(&self.world, own, &self.bodies, dt, &mut felt);
            for touch in felt.drain(..) {
                let Some(body) = self.snapshot(id) else { continue };
                let Some((zone, side)) = zone_under(&body, &self.content, touch.part, touch.palm) else {
                    continue;
                };
                let is_touchable =
                    self.bodies.iter().all(|other| other.id != touch.by || other.allows_hand_at(touch.palm));
                self.characters[index].react(&self.content, &body, &touch, &zone, is_touchable);
                let by = touch.by;
                self.events.push((
                    id,
                    match touch.gesture {
                        Some((gesture, force)) => Event::TouchFelt { zone, side, by, gesture, force },
                        None => Event::Touched { zone, side, by },
                    },
                ));
            }
        }
        self.sensations = felt;
    }

    pub(super) fn sense_players_touches(&mut self, dt: f32) {
        let mut felt = std::mem::take(&mut self.sensations);
        for index in 0..self.player_sensors.len() {
            let (id, sensor) = &mut self.player_sensors[index];
            let id = *id;
            let Some(own) = self.bodies.iter().find(|body| body.id == id) else { continue };
            sensor.sense(&self.world, own, &self.bodies, dt, &mut felt);
            for touch in felt.drain(..).filter(|touch| touch.gesture.is_none()) {
                // A hand that only happens to be there has not touched them.
                let is_meant = self.character(touch.by).is_none_or(|by| {
                    by.toucher.uses(touch.hand)
                        || (by.is_replica() && by.current_touch().is_some())
                        || by.hand_hold.joined().is_some_and(|joined| joined.own == touch.hand)
                });
                let zone = is_meant
                    .then(|| self.snapshot(id))
                    .flatten()
                    .and_then(|body| self.allowed_zone(body, &touch));
                let Some((zone, side)) = zone else { continue };
                self.events.push((id, Event::Touched { zone, side, by: touch.by }));
                self.pulse_for(id, &touch);
            }
        }
        self.sensations = felt;
    }

    /// The zone of a player's that a hand has landed on, unless that hand has passed through for want of their consent.
    fn allowed_zone(&self, own: BodySnapshot, touch: &Sensation) -> Option<(String, Option<Side>)> {
        let peer = self.player(touch.by).and_then(|by| by.peer());
        let PeerRule::Consent(consent) = self.player(own.id)?.rule_for(peer) else { return None };
        let own = BodySnapshot { consent, ..own };
        let is_barred = self.player(own.id)?.boundaries.barred.contains(&touch.by);
        zone_under(&own, &self.content, touch.part, touch.palm)
            .filter(|(zone, _)| !is_barred && own.allows_zone(zone, touch.part, touch.palm, &self.content))
    }

    /// Two players both feel one's hand land on the other, also on a head, which is no collider.
    fn pulse_for(&mut self, touched: BodyId, touch: &Sensation) {
        /// In newtons.
        const PULSE: f32 = 12.0;
        let Some(by) = self.player_mut(touch.by) else { return };
        by.pulse(touch.hand, PULSE);
        let sides =
            Side::BOTH.into_iter().filter(|&side| !touch.part.is_arm() || touch.part.side() == Some(side));
        self.player_mut(touched)
            .into_iter()
            .for_each(|player| sides.clone().for_each(|side| player.pulse(side, PULSE)));
    }

    pub(super) fn advance_faces(&mut self, dt: f32) {
        let has_face =
            |character: &&mut Character| character.face.is_some() && !character.ragdoll.is_suspended();
        for character in self.characters.iter_mut().filter(has_face) {
            let head = character.ragdoll.part_pose(&self.world, Part::Head).translation;
            let players =
                self.bodies.iter().rev().take_while(|body| body.is_player).map(|player| player.eyes);
            let nearest =
                players.min_by(|a, b| a.distance_squared(head).total_cmp(&b.distance_squared(head)));
            character.advance_face(&self.world, nearest, dt);
        }
    }

    /// A character that lies is left where it is, and one that kisses has to come nearer.
    pub(super) fn push_with_heads(&mut self) {
        for player in self.bodies.iter().filter(|body| body.is_player) {
            let is_near =
                |own: &&BodySnapshot| !own.is_player && own.trunk[1].distance(player.eyes) < own.size;
            for own in self.bodies.iter().filter(is_near) {
                let Some(Character { ragdoll, toucher, .. }) = self.characters.find_mut(own.id) else {
                    continue;
                };
                if toucher.is_kissing() || matches!(ragdoll.state(), State::Fallen | State::GettingUp) {
                    continue;
                }
                for part in Part::ALL.into_iter().filter(|part| !part.is_leg()) {
                    ragdoll
                        .apply_force(part, head_push(own, part, ragdoll.blueprint().total_mass, player.eyes));
                }
            }
        }
    }

    /// Tells each local player how near any character or other player is to their near plane.
    pub(super) fn mask_views(&mut self, dt: f32) {
        for index in 0..self.players.len() {
            let (before, rest) = self.players.split_at_mut(index);
            let Some((player, after)) = rest.split_first_mut().filter(|(player, _)| player.peer().is_none())
            else {
                continue;
            };
            let is_seen = |other: &&Player| {
                other.peer().is_some() && other.is_simulated() && !other.boundaries.is_masked
            };
            let others = before.iter().chain(&*after).filter(is_seen).flat_map(|other| {
                let parts = other.handles().map(|(part, handle)| (self.world.solid(handle), part.is_arm()));
                parts.chain([(other.skull_solid(), false)])
            });
            let awake = self.characters.iter().filter(|character| character.is_awake());
            let parts = awake.flat_map(|Character { ragdoll, .. }| {
                let is_arm = |part: Part| part.is_arm() && ragdoll.blueprint().humanoid.is_ok();
                ragdoll.handles().zip(Part::ALL.map(is_arm))
            });
            player.mask_view(parts.map(|(part, is_arm)| (self.world.solid(part), is_arm)).chain(others), dt);
        }
    }
}
