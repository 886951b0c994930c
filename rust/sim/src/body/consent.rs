//! What a player lets others do to them.

use super::BodySnapshot;
use crate::content::{Content, ZoneDef, fold};
use crate::core::math::{Vec3, flat};
use crate::{Part, Side};

/// A hand that lands within this many metres of a zone touches it.
const ZONE_RADIUS: f32 = 0.07;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Consent {
    pub allows_touch: bool,
    pub forbidden_zones: Vec<String>,
    /// In metres round the upright line through the eyes.
    pub personal_space: f32,
}

impl Consent {
    /// The most personal space, in metres.
    pub const MAX_PERSONAL_SPACE: f32 = 3.0;

    pub(crate) fn is_sound(&self) -> bool {
        (0.0..=Self::MAX_PERSONAL_SPACE).contains(&self.personal_space)
    }
}

impl BodySnapshot {
    /// Whether a point is within this many metres, beyond their own radius, of any zone that is forbidden.
    pub(crate) fn is_near_forbidden_zone(&self, point: Vec3, margin: f32, content: &Content) -> bool {
        let mut spots = self
            .forbidden_zones(content)
            .flat_map(|zone| zone.sides().filter_map(|side| self.zone(zone, side)));
        spots.any(|on| on.point.distance(point) < ZONE_RADIUS + margin)
    }

    pub(crate) fn personal_space(&self) -> f32 {
        self.consent.as_ref().map_or(0.0, |consent| consent.personal_space)
    }

    /// Whether no other body's arms are to be felt at all.
    pub(crate) fn is_untouchable(&self) -> bool {
        self.consent.as_ref().is_some_and(|consent| !consent.allows_touch || consent.personal_space > 0.0)
    }

    fn forbidden_zones<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a ZoneDef> {
        let names = self.consent.iter().flat_map(|consent| &consent.forbidden_zones);
        names.filter_map(|name| content.zones.get(name))
    }

    fn forbids_zone(&self, name: &str) -> bool {
        self.consent.iter().flat_map(|consent| &consent.forbidden_zones).any(|own| fold(own) == fold(name))
    }

    /// Whether a hand that is at `point` may be met, taken or held. One that is held out of the personal space may.
    pub(crate) fn allows_hand_at(&self, point: Vec3) -> bool {
        self.consent.as_ref().is_none_or(|consent| {
            consent.allows_touch
                && !self.forbids_zone("hand")
                && flat(point - self.eyes).length() >= consent.personal_space
        })
    }

    /// Whether the zone `name`, at this `point` of this `part`, may be touched.
    pub(crate) fn allows_zone(&self, name: &str, part: Part, point: Vec3, content: &Content) -> bool {
        let is_hand = part.side().is_some_and(|side| part == side.hand());
        let is_open = if is_hand { self.allows_hand_at(point) } else { !self.is_untouchable() };
        is_open && !self.forbids_zone(name) && !self.is_near_forbidden_zone(point, 0.0, content)
    }

    /// Whether the trunk may be embraced or held, which touches all of it and the upper arms.
    pub(crate) fn allows_embrace(&self, content: &Content) -> bool {
        let is_covered = |part: Part| part.is_torso() || Side::BOTH.iter().any(|side| side.arm()[0] == part);
        let mut rays = self
            .forbidden_zones(content)
            .flat_map(|zone| zone.sides().filter_map(|side| self.surface.ray(zone, side)));
        !self.is_untouchable() && !rays.any(|ray| is_covered(ray.part))
    }
}
