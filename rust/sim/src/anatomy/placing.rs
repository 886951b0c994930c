//! From a point of the skin back to a zone that lies there.

use super::Subject;
use crate::content::{BoneName, ZoneEntry};
use crate::math::Vec3;
use crate::world::Solid;
use crate::{Part, Side};
use rapier3d::parry::query::details::local_ray_intersection_with_triangle;
use rapier3d::prelude::Ray;

/// A zone that is nearer than this to the body's middle, as a share of its height, is put in the middle.
const MIDDLE: f32 = 0.004;

impl Subject {
    /// The zone, on one side only, where a ray first meets the body as it is posed.
    pub fn zone_under(&self, ray: &Ray) -> Option<ZoneEntry> {
        let (part, point) =
            self.skin_under(ray).or_else(|| self.hull_under(ray).filter(|_| self.anatomy.shell.is_none()))?;
        let (own, toward, [least, most]) = match part {
            Part::Head => ("Head", "HeadTop", [-0.6, 0.6]),
            Part::Chest => ("Chest", "Neck", [-0.5, 0.9]),
            Part::LeftHand | Part::RightHand => ("Hand", "MiddleProximal", [0.0, 1.8]),
            Part::LeftFoot | Part::RightFoot => ("Foot", "Toes", [0.0, 1.1]),
            _ => (unsided(part), unsided(part.next()?), [0.0, 1.0]),
        };
        let [bone, toward] =
            [own, toward].map(|name| part.side().map_or(name.to_owned(), |_| format!("{{s}}{name}")));
        let at = |name: &str| {
            Some(self.anatomy.locate(&BoneName::new(name, part.side().unwrap_or(Side::Left)))?.1)
        };
        let (from, span) = (at(&bone)?, at(&toward)? - at(&bone)?);
        let tidy = |number: f32| (number * 1000.0).round() / 1000.0 + 0.0;
        let along = tidy(((point - from).dot(span) / span.length_squared().max(1e-12)).clamp(least, most));
        let offset = self.anatomy.frame(Part::Hips).rotation.inverse() * (point - from - span * along);
        let is_aside = offset.x.abs() > MIDDLE * self.anatomy.height;
        let only = part.side().or(is_aside.then_some(if offset.x > 0.0 { Side::Left } else { Side::Right }));
        let direction = (offset * Vec3::new(only.map_or(0.0, Side::sign), 1.0, 1.0)).try_normalize()?;
        Some(ZoneEntry { bone, toward, along, direction: direction.map(tidy), only })
    }

    /// The part, and the point on the standing body.
    fn skin_under(&self, ray: &Ray) -> Option<(Part, Vec3)> {
        let (humanoid, skin) = (&self.anatomy.humanoid, &self.anatomy.shell.as_ref()?.skin);
        let posed: Vec<Vec3> =
            (0..skin.vertex_count() as u32).map(|vertex| skin.position(vertex, &self.pose)).collect();
        let hits = skin.triangles().iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| posed[corner as usize]);
            let (hit, weights) = local_ray_intersection_with_triangle(a, b, c, ray)?;
            Some((hit.time_of_impact, corners, weights))
        });
        let (_, corners, weights) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut bones = humanoid.skeleton().lineage(skin.bone_of(corners[weights.max_position()]));
        let point = (0..3).map(|at| skin.position(corners[at], &self.anatomy.standing) * weights[at]).sum();
        Some((bones.find_map(|bone| humanoid.owner(bone))?, point))
    }

    fn hull_under(&self, ray: &Ray) -> Option<(Part, Vec3)> {
        let hit = |part: Part| {
            Some((
                part,
                Solid { pose: self.frame(part), shape: &self.anatomy.envelope(part).shape }.entry(ray)?,
            ))
        };
        let (part, time) = Part::ALL.into_iter().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((part, self.anatomy.frame(part) * self.frame(part).inverse_transform_point(ray.point_at(time))))
    }
}

fn unsided(part: Part) -> &'static str {
    part.name().trim_start_matches(part.side().map_or("", Side::name))
}
