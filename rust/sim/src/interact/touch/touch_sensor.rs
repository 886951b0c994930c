//! Notices when someone's hand lands on a zone.

use crate::body::BodySnapshot;
use crate::content::Content;
use crate::core::math::Vec3;
use crate::physics::{BodyId, Owner, World};
use crate::{Event, Part};

/// A hand that has been off for this long, in seconds, lands anew. Each pat counts, and no bounce does.
const OFF_TIME: f32 = 0.12;

#[derive(Default)]
pub(crate) struct TouchSensor {
    /// Each hand that is on the body, and the seconds since it last touched.
    hands: Vec<(Owner, f32)>,
}

impl TouchSensor {
    /// The hands that have landed in this tick: which, and on which part.
    pub fn landings(&mut self, world: &World, id: BodyId, dt: f32) -> Vec<(Owner, Part)> {
        let mut landings = Vec::new();
        self.hands.retain_mut(|hand| {
            hand.1 += dt;
            hand.1 < OFF_TIME
        });
        for (part, contact) in world.contacts_of(id).filter(|(_, contact)| contact.is_touching()) {
            let Owner::Part(by, Part::LeftHand | Part::RightHand) = contact.by else { continue };
            match self.hands.iter_mut().find(|hand| hand.0 == contact.by) {
                Some(hand) => hand.1 = 0.0,
                None if by != id => {
                    self.hands.push((contact.by, 0.0));
                    landings.push((contact.by, part));
                }
                None => {}
            }
        }
        landings
    }
}

/// The event for the zone that is nearest to where a hand has landed. `palm` is that hand's middle.
pub(crate) fn touched(
    body: &BodySnapshot,
    content: &Content,
    by: BodyId,
    part: Part,
    palm: Vec3,
) -> Option<Event> {
    let is_near = |other: Part| other == part || other.parent() == Some(part) || part.parent() == Some(other);
    let zones = body.zones(content).flat_map(|(name, zone)| {
        zone.sides().filter_map(move |side| {
            let ray = body.surface.ray(zone, side).filter(|ray| is_near(ray.part))?;
            Some((
                body.surface_point(&body.surface.spot(ray)).point.distance(palm),
                name,
                zone.is_paired().then_some(side).or(zone.only),
            ))
        })
    });
    zones.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, zone, side)| Event::Touched {
        zone: zone.to_owned(),
        side,
        by,
    })
}
