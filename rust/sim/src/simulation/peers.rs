//! The bodies of other peers: which of them are solved, how copies follow, and what local consent does to them.

use super::Simulation;
use crate::body::BodySnapshot;
use crate::body::player::{PeerRule, Player};
use crate::core::math::{Pose, STANDARD_GRAVITY, Vec3, flat};
use crate::interact::hug::HugSettings;
use crate::physics::{BodyId, ForceCap, Owner, SceneryId, World};
use crate::{Character, Part, PartSet, Side};

/// A copy of a player is solved once its eyes are within this many metres of a local body, at size 1, and until they are beyond the second.
const REACH: [f32; 2] = [2.2, 2.6];

/// A blocked player is masked within this many metres. Any mask lifts only this many metres farther out.
const BLOCKED_RANGE: f32 = 1.0;
const MASK_HYSTERESIS: f32 = 0.15;

/// An arm passes through a player once its palm or its elbow is within this many metres of a zone that they forbid.
const ZONE_MARGIN: f32 = 0.1;

/// One player's grip on another breaks once it keeps the two this many metres from where they really are, at size 1.
const MAX_GRIP_STRAIN: f32 = 0.75;

impl Simulation {
    /// Makes a character the copy of another peer's, or lets it decide for itself again.
    pub fn set_replica(&mut self, id: BodyId, is_replica: bool) {
        let Some(character) = self.characters.find_mut(id).filter(|own| own.is_replica() != is_replica)
        else {
            return;
        };
        character.close_events(false, &mut self.pending);
        self.events.extend(self.pending.drain(..).map(|event| (id, event)));
        character.restart_behaviours();
        character.ragdoll.stop_following();
        character.sharing = Default::default();
        character.sharing.replica = is_replica.then(Default::default);
    }

    /// Likewise for a character that no peer shares any more.
    pub fn stop_sharing(&mut self, id: BodyId) {
        self.set_replica(id, false);
        self.character_mut(id).into_iter().for_each(|character| character.sharing.outbox = None);
    }

    /// Runs an action on a character that has to see the world.
    pub fn act_on_character<T>(
        &mut self,
        id: BodyId,
        action: impl FnOnce(&mut Character, &World) -> T,
    ) -> Option<T> {
        Some(action(self.characters.find_mut(id)?, &self.world))
    }

    /// The palm of a copy whose owner holds a prop of this `mass` that it does not, if the prop may be brought there.
    /// That takes one which it could lift, and which no local player has.
    pub fn palm_awaiting(&self, id: BodyId, side: Side, prop: SceneryId, mass: f32) -> Option<Pose> {
        let holds =
            |player: &Player| Side::BOTH.iter().any(|&side| player.held(side) == Some(Owner::Scenery(prop)));
        let own = self.player(id).filter(|own| {
            own.awaits_prop(side) && mass * STANDARD_GRAVITY <= 2.0 * own.settings.hand_max_force
        })?;
        own.part_pose(&self.world, side.hand()).filter(|_| !self.players.iter().any(holds))
    }

    /// `wanted` are the bodies that a touch concerns, sorted.
    pub(super) fn prepare_copies(&mut self, wanted: &[BodyId], dt: f32) {
        for Character { ragdoll, sharing, .. } in self.characters.iter_mut() {
            let Some(replica) = &mut sharing.replica else { continue };
            if let Some(jump) = replica.floor.and_then(|floor| self.world.scenery_carry(floor).jump) {
                replica.pose = replica.pose.map(|pose| pose.moved(jump));
            }
            ragdoll.prepare_to_follow(&mut self.world, replica.pose.as_ref());
            replica.ongoing.hug.iter_mut().for_each(|hug| hug.1 += dt);
            self.events.extend(replica.events.drain(..).map(|event| (ragdoll.id(), event)));
        }
        for index in 0..self.players.len() {
            let own = &self.players[index];
            if own.peer().is_none() {
                continue;
            }
            let (eyes, reach) = (own.head_pose().translation, REACH[usize::from(own.is_simulated())]);
            let is_near =
                |point: Vec3, size: f32| point.distance(eyes) < reach * size.max(own.proportions().size);
            let mut locals = self.players.iter().filter(|other| other.peer().is_none());
            let mut characters =
                self.characters.iter().filter(|other| !other.is_replica() && !other.ragdoll.is_suspended());
            let is_near = wanted.binary_search(&own.id()).is_ok()
                || locals
                    .clone()
                    .any(|other| is_near(other.head_pose().translation, other.proportions().size))
                || characters
                    .any(|other| is_near(other.ragdoll.part_pose(&self.world, Part::Hips).translation, 1.0));
            let is_masked = locals.any(|local| masks(local, own));
            self.players[index].boundaries.is_masked = is_masked;
            self.players[index].update_lod(&mut self.world, is_near);
        }
    }

    /// Settles what passes through each player in the coming step, and what may be held. Characters that decide here see to that themselves.
    pub(super) fn enforce_boundaries(&mut self) {
        self.players.iter_mut().for_each(Player::clear_boundaries);
        for own in 0..self.players.len() {
            if !self.players[own].is_simulated() {
                continue;
            }
            for other in 0..self.bodies.len() {
                self.enforce_boundary(own, other);
            }
            for side in Side::BOTH {
                self.limit_grip(own, side);
            }
        }
    }

    /// Lets the hands of local and remote players stop at each other's heads, and has local players feel remote hands.
    pub(super) fn exchange_pats(&mut self, dt: f32) {
        for local in 0..self.players.len() {
            if self.players[local].peer().is_some() {
                continue;
            }
            let (id, head, mut force) = (self.players[local].id(), self.players[local].head_volume(), 0.0);
            for remote in 0..self.players.len() {
                let other = &mut self.players[remote];
                if other.peer().is_none() || !other.is_simulated() {
                    continue;
                }
                other.mind_head(id, head);
                let (other_id, other_head) = (other.id(), other.head_volume());
                let is_hand = |part: Part| Side::BOTH.iter().any(|side| side.hand() == part);
                let pats = (self.world.contacts_of(id)).filter(|(own, contact)| {
                    !is_hand(*own) && contact.by.part_of(other_id).is_some_and(is_hand)
                });
                force += other.force_on_head(id) + pats.map(|(_, contact)| contact.normal_force).sum::<f32>();
                self.players[local].mind_head(other_id, other_head);
            }
            self.players[local].feel_remote_hands(force, dt);
        }
    }

    /// Between the player and the body with these indices.
    fn enforce_boundary(&mut self, own: usize, other: usize) {
        let (player, body) = (&self.players[own], &self.bodies[other]);
        let other_player =
            self.players.iter().position(|other| other.id() == body.id && other.id() != player.id());
        let replica = self.character(body.id).and_then(|character| character.sharing.replica.as_ref());
        let is_near =
            || flat(body.eyes - player.head_pose().translation).length() < 2.0 * REACH[1] * body.size;
        if other_player.is_none() && replica.is_none() || !is_near() {
            return;
        }
        let rule = player.rule_for(other_player.and_then(|other| self.players[other].peer()));
        let (is_lost, (id, other_id)) =
            (replica.is_some_and(|replica| replica.is_lost), (player.id(), body.id));
        let Some(torso) = player.handles().last().map(|torso| torso.1) else { return };
        if replica.is_some() {
            let newtons = self
                .character(other_id)
                .and_then(|character| character.hug.as_ref())
                .map_or(HugSettings::default(), |hug| hug.settings)
                .max_squeeze_force;
            let parts = [PartSet::ARMS, PartSet::of(Part::TORSO)];
            self.world.contact_rules.cap_force(torso, ForceCap { bodies: [other_id, id], parts, newtons });
        }
        let (passing, allows_embrace) = match rule {
            PeerRule::Consent(_) if is_lost => (PartSet::ARMS, false),
            PeerRule::Consent(None) => return,
            PeerRule::Blocked => (PartSet::ALL, false),
            PeerRule::Consent(consent) => {
                let Some(own) = player.snapshot(&self.world).map(|own| BodySnapshot { consent, ..own })
                else {
                    return;
                };
                (self.forbidden_parts(&own, body), own.allows_embrace(&self.content))
            }
        };
        let theirs = passing.iter().filter_map(|part| body.handles[part as usize]);
        for (_, handle) in player.handles() {
            self.world.contact_rules.pass_between([handle], theirs.clone());
        }
        for (index, body) in
            [Some((own, other_id)), other_player.map(|other| (other, id))].into_iter().flatten()
        {
            let player = &mut self.players[index];
            player.boundaries.barred.extend((passing == PartSet::ALL).then_some(body));
            player.boundaries.unembraced.extend((!allows_embrace).then_some(body));
            for side in Side::BOTH {
                if passing == PartSet::ALL || (index != own && passing.contains(side.hand())) {
                    player.keep_hand_off(side, body);
                }
            }
        }
    }

    /// The parts of `other` that are not to be felt by `own`.
    fn forbidden_parts(&self, own: &BodySnapshot, other: &BodySnapshot) -> PartSet {
        let is_forbidden = |side: &Side| {
            let (palm, elbow) = (other.palms[*side as usize], other.frame(side.arm()[1]).translation);
            let is_near = |point: Vec3| own.is_near_forbidden_zone(point, ZONE_MARGIN, &self.content);
            own.is_untouchable() && !own.allows_hand_at(palm) || is_near(palm) || is_near(elbow)
        };
        let arms = Side::BOTH.into_iter().filter(is_forbidden).flat_map(Side::arm);
        let allows_touch = own.consent.as_ref().is_none_or(|consent| consent.allows_touch);
        let is_intruding = flat(other.trunk[1] - own.eyes).length() < own.personal_space();
        match () {
            () if other.is_player && (!allows_touch || is_intruding) => PartSet::ALL,
            () if own.allows_embrace(&self.content) => arms.collect(),
            // Only a hand is felt of a player who may not hug. The player's own hands still feel a character's trunk.
            () => {
                let sleeves = Side::BOTH.into_iter().flat_map(|side| side.arm().into_iter().take(2));
                arms.chain(sleeves).chain(other.is_player.then_some(Part::Chest)).collect()
            }
        }
    }

    /// Either of two players can always leave the other's grip.
    fn limit_grip(&mut self, own: usize, side: Side) {
        let Some(Owner::Part(id, part)) = self.players[own].held(side) else { return };
        let Some(other) = self.player(id) else { return };
        let strain = self.players[own].lag(&self.world, side.hand()) + other.lag(&self.world, part);
        if strain > MAX_GRIP_STRAIN {
            self.players[own].keep_hand_off(side, id);
        }
        self.players[own].note_joined(side.hand());
        self.player_mut(id).into_iter().for_each(|other| other.note_joined(part));
    }
}

/// Whether a `local` player is not to see `remote` where that is.
fn masks(local: &Player, remote: &Player) -> bool {
    let range = match local.rule_for(remote.peer()) {
        PeerRule::Blocked => {
            local.consent.as_ref().map_or(0.0, |consent| consent.personal_space).max(BLOCKED_RANGE)
        }
        PeerRule::Consent(Some(consent)) if consent.personal_space > 0.0 => consent.personal_space,
        PeerRule::Consent(_) => return false,
    };
    let (trackers, eyes) = (remote.newest_trackers(), local.head_pose().translation);
    let range = range + MASK_HYSTERESIS * f32::from(remote.boundaries.is_masked);
    let mut poses = trackers
        .hands
        .into_iter()
        .flatten()
        .map(|hand| hand.grip)
        .chain(trackers.head)
        .map(|pose| trackers.origin * pose);
    poses.any(|pose| {
        flat(pose.translation - eyes).length() < range
            && (pose.translation.y - eyes.y).abs() < 2.0 * BLOCKED_RANGE
    })
}
