//! What one player lets another peer's bodies do. It is enforced here, whatever those peers send.

use super::Player;
use crate::Side;
use crate::body::Consent;
use crate::physics::BodyId;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum PeerRule {
    /// The peer passes through the player, and is hidden when near.
    Blocked,
    /// In place of the player's own. `None` allows everything.
    Consent(Option<Arc<Consent>>),
}

#[derive(Default)]
pub struct Boundaries {
    pub rules: BTreeMap<i32, PeerRule>,
    /// In this tick: the bodies that pass through it altogether, and those with which it has no hug.
    pub(crate) barred: Vec<BodyId>,
    pub(crate) unembraced: Vec<BodyId>,
    /// It is a copy that a local player is not to see, since it is too near them.
    pub is_masked: bool,
}

impl Player {
    /// The rule for a body of that `peer`, or with `None` for one that belongs to no player.
    pub(crate) fn rule_for(&self, peer: Option<i32>) -> PeerRule {
        let own = peer.and_then(|peer| self.boundaries.rules.get(&peer));
        own.cloned().unwrap_or_else(|| PeerRule::Consent(self.consent.clone()))
    }

    /// Keeps a hand from taking hold of a body in the coming tick.
    pub(crate) fn keep_hand_off(&mut self, side: Side, body: BodyId) {
        self.hands[side as usize].off_limits.push(body);
    }

    pub(crate) fn clear_boundaries(&mut self) {
        self.boundaries.barred.clear();
        self.boundaries.unembraced.clear();
        self.hands.iter_mut().for_each(|hand| hand.off_limits.clear());
    }
}
