//! Where zones are on a body as it is posed.

use crate::Side;
use crate::body::BodySnapshot;
use crate::body::surface::{Anchor, SkinAnchor, SurfacePoint, ZoneRay};
use crate::content::{Content, ZoneDef, closest};
use crate::core::math::{Vec3, perpendicular};
use glam::Vec2;

/// A name that is no zone's, and the one that is most like it.
#[derive(Debug)]
pub struct UnknownZone {
    pub name: String,
    pub closest: Option<String>,
}

impl BodySnapshot {
    /// Where a spot is now.
    pub(crate) fn surface_point(&self, spot: &SkinAnchor) -> SurfacePoint {
        /// A palm lies across a groove of up to this depth, in metres, and not in it.
        const GROOVE: f32 = 0.005;
        let frame = self.frame(spot.part);
        let place =
            |anchor: Anchor| match (anchor, self.surface.skin_mesh.as_ref().zip(self.skin_pose.as_ref())) {
                (Anchor::Skin(hit), Some((mesh, pose))) => (0..3)
                    .map(|corner| mesh.skin.position(hit.corners[corner], pose) * hit.weights[corner])
                    .sum(),
                (Anchor::Skin(hit), None) => {
                    frame * self.surface.frame(spot.part).inverse_transform_point(hit.point)
                }
                (Anchor::Hull(point), _) => frame * point,
            };
        let (centre, rim, outward) = (place(spot.centre), spot.rim.map(place), frame.rotation * spot.outward);
        let normal = (rim[0] - rim[2]).cross(rim[1] - rim[3]).try_normalize().unwrap_or(outward);
        let depth = (rim.into_iter().sum::<Vec3>() / 4.0 - centre).dot(normal);
        SurfacePoint { point: centre + normal * depth.clamp(0.0, GROOVE), normal }
    }

    /// On a trunk, the ray moved off the edge of a plate, a hem or a strap, on which a palm would rock.
    pub(crate) fn evened(&self, ray: ZoneRay) -> ZoneRay {
        /// The slope is compared over this many metres, and is even within this many radians.
        const STEP: f32 = 0.009;
        const EVEN: f32 = 0.2;
        const AROUND: [Vec2; 4] = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X];
        let up = perpendicular(self.surface.frame(ray.part).rotation * Vec3::Y, ray.direction);
        let moved = |by: Vec2| ZoneRay {
            origin: ray.origin + (up * by.y + up.cross(ray.direction) * by.x) * STEP,
            ..ray
        };
        let normal = |at: Vec2| self.surface_point(&self.surface.spot(moved(at))).normal;
        let unevenness = |at: Vec2| {
            let middle = normal(at);
            AROUND.map(|way| normal(at + way).angle_between(middle)).into_iter().fold(0.0, f32::max)
        };
        let mut best = (if ray.part.is_torso() { unevenness(Vec2::ZERO) } else { 0.0 }, Vec2::ZERO);
        for at in [1.5, 3.0].into_iter().flat_map(|steps| AROUND.map(|way| way * steps)) {
            if best.0 > EVEN {
                best = std::cmp::min_by(best, (unevenness(at), at), |a, b| a.0.total_cmp(&b.0));
            }
        }
        moved(best.1)
    }

    /// Its own zones, and those of the content that they do not replace.
    pub fn zones<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = (&'a str, &'a ZoneDef)> {
        content.zones.iter().filter(|(name, _)| self.zones.get(name).is_none()).chain(self.zones.iter())
    }

    pub fn zone_named<'a>(&'a self, name: &str, content: &'a Content) -> Result<&'a ZoneDef, UnknownZone> {
        self.zones.get(name).or(content.zones.get(name)).ok_or_else(|| UnknownZone {
            name: name.to_owned(),
            closest: closest(name, self.zones(content).map(|zone| zone.0)).map(str::to_owned),
        })
    }

    pub fn zone(&self, zone: &ZoneDef, side: Side) -> Option<SurfacePoint> {
        Some(self.surface_point(&self.surface.spot(self.surface.ray(zone, side)?)))
    }
}
