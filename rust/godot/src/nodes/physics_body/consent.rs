//! Tells the sim what the player allows.

use super::PhysicsBody;
use embrace_sim::body::Consent;
use embrace_sim::body::player::PeerRule;
use embrace_sim::content::closest;
use std::sync::Arc;

impl PhysicsBody {
    /// `None` if that allows everything.
    pub(super) fn consent(
        allows_touch: bool,
        zones: impl Iterator<Item = String>,
        personal_space: f32,
    ) -> Option<Arc<Consent>> {
        let forbidden_zones: Vec<String> = zones.filter(|zone| !zone.is_empty()).collect();
        let is_limited = !allows_touch || !forbidden_zones.is_empty() || personal_space > 0.0;
        is_limited.then(|| Arc::new(Consent { allows_touch, forbidden_zones, personal_space }))
    }

    /// It holds at once, so that an order in the same frame is refused. A copy has its owner's.
    pub(super) fn share_consent(&mut self) {
        let Some(membership) = self.membership.as_ref().filter(|_| !self.is_remote) else { return };
        let zones = self.forbidden_zones.iter_shared().map(|zone| zone.to_string());
        let consent = Self::consent(self.allow_touch, zones, self.personal_space);
        let mut stage = membership.stage_mut();
        let content = stage.sim.content.clone();
        let Some(player) = stage
            .sim
            .player_mut(membership.id)
            .filter(|player| player.consent != consent || player.boundaries.rules != self.peer_rules)
        else {
            return;
        };
        let of_peers = self.peer_rules.values().filter_map(|rule| match rule {
            PeerRule::Consent(consent) => consent.as_ref(),
            PeerRule::Blocked => None,
        });
        let unknown = (consent.iter().chain(of_peers))
            .flat_map(|consent| &consent.forbidden_zones)
            .find(|zone| content.zones.get(zone).is_none());
        let fault = unknown.map_or(Ok(()), |zone| {
            let hint = closest(zone, content.zones.iter().map(|zone| zone.0))
                .map(|hint| format!(" Did you mean \"{hint}\"?"));
            Err(format!(
                "its forbidden_zones has \"{zone}\", which is no zone, and so forbids nothing.{}",
                hint.unwrap_or_default()
            ))
        });
        (player.consent, player.boundaries.rules) = (consent, self.peer_rules.clone());
        drop(stage);
        self.zone_caution.warn(&self.node(), fault);
    }
}
