//! Names the place that a hand touches.

use crate::body::BodySnapshot;
use crate::content::Content;
use crate::core::math::Vec3;
use crate::{Part, Side};

/// The zone that is nearest to where a hand lies on `part`, and its side unless it is in the middle. `palm` is that hand's middle.
pub(crate) fn zone_under(
    body: &BodySnapshot,
    content: &Content,
    part: Part,
    palm: Vec3,
) -> Option<(String, Option<Side>)> {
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
    zones.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, zone, side)| (zone.to_owned(), side))
}
