//! Tells the sim what the player allows.

use super::PhysicsBody;
use embrace_sim::body::Consent;
use embrace_sim::content::closest;
use std::sync::Arc;

impl PhysicsBody {
    /// It holds at once, so that an order in the same frame is refused.
    pub(super) fn share_consent(&mut self) {
        let Some(membership) = &self.membership else { return };
        let forbidden_zones: Vec<String> = self
            .forbidden_zones
            .iter_shared()
            .filter(|zone| !zone.is_empty())
            .map(|zone| zone.to_string())
            .collect();
        let is_limited = !self.allow_touch || !forbidden_zones.is_empty() || self.personal_space > 0.0;
        let consent = is_limited.then_some(Consent {
            allows_touch: self.allow_touch,
            forbidden_zones,
            personal_space: self.personal_space,
        });
        let mut stage = membership.stage_mut();
        let content = stage.sim.content.clone();
        let Some(player) = stage
            .sim
            .player_mut(membership.id)
            .filter(|player| player.consent.as_deref() != consent.as_ref())
        else {
            return;
        };
        let unknown = consent
            .iter()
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
        player.consent = consent.map(Arc::new);
        drop(stage);
        self.zone_caution.warn(&self.node(), fault);
    }
}
