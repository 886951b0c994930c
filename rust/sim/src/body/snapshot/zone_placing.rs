//! From a point of the skin back to a zone that lies there.

use crate::body::BodySnapshot;
use crate::content::{BoneName, ZoneEntry};
use crate::core::math::Vec3;
use crate::physics::PosedShape;
use crate::{Part, Side};
use rapier3d::parry::query::details::local_ray_intersection_with_triangle;
use rapier3d::prelude::Ray;

/// A zone that is nearer than this to the body's middle, as a share of its height, is put in the middle.
const MIDDLE: f32 = 0.004;

/// A zone that is this near to the click, in metres, is good enough.
const NEAR_ENOUGH: f32 = 0.006;

/// Where the usual ray would leave the body elsewhere, its origin is moved along its line by up to this many of these shares.
const SLIDES: i32 = 24;
const SLIDE: f32 = 0.08;

/// The lines that are tried after that lead toward these bones.
const OTHER_BONES: [&str; 16] = [
    "Hips",
    "Chest",
    "Neck",
    "HeadTop",
    "{s}Shoulder",
    "{s}UpperArm",
    "{s}LowerArm",
    "{s}Hand",
    "{s}ThumbDistal",
    "{s}LittleDistal",
    "{s}UpperLeg",
    "{s}LowerLeg",
    "{s}Foot",
    "{s}Toes",
    "LeftUpperArm",
    "RightUpperArm",
];

/// The bone of a part, the one that its zones lead toward, and how far along that line they usually start.
fn line_of(part: Part) -> Option<([String; 2], [f32; 2])> {
    let (own, toward, range) = match part {
        Part::Head => ("Head", "HeadTop", [-0.6, 0.6]),
        Part::Chest => ("Chest", "Neck", [-0.5, 0.9]),
        Part::LeftHand | Part::RightHand => ("Hand", "MiddleProximal", [0.0, 1.8]),
        Part::LeftFoot | Part::RightFoot => ("Foot", "Toes", [0.0, 1.1]),
        _ => (unsided(part), unsided(part.next()?), [0.0, 1.0]),
    };
    Some(([own, toward].map(|name| part.side().map_or(name.to_owned(), |_| format!("{{s}}{name}"))), range))
}

impl BodySnapshot {
    /// The zone, on one side only, where a ray first meets the body as it is posed.
    ///
    /// A zone lies where its own ray last leaves the body. In a crease the ray that is square to the bone goes on through the
    /// other side of that, so others are tried until one ends at the click.
    pub fn zone_under(&self, ray: &Ray) -> Option<ZoneEntry> {
        let (part, point, time) = self
            .skin_under(ray)
            .or_else(|| self.hull_under(ray).filter(|_| self.surface.skin_mesh.is_none()))?;
        let neighbours = Part::ALL
            .into_iter()
            .filter(|other| other.parent() == Some(part) || part.parent() == Some(*other));
        let parts = || [part].into_iter().chain(neighbours.clone());
        let lines = parts()
            .map(|part| (part, None))
            .chain(parts().flat_map(|part| OTHER_BONES.map(|toward| (part, Some(toward)))));
        let slides = || {
            (0..=2 * SLIDES).map(|step| SLIDE * ((step + 1) / 2 * if step % 2 == 0 { 1 } else { -1 }) as f32)
        };
        let entries = lines.flat_map(|(part, toward)| {
            slides().filter_map(move |slide| self.zone_through(point, part, toward, slide))
        });
        let mut best: Option<(f32, ZoneEntry)> = None;
        for entry in entries {
            let found = entry.def().and_then(|zone| self.zone(&zone, Side::Left));
            let miss =
                found.map_or(f32::MAX, |surface_point| surface_point.point.distance(ray.point_at(time)));
            if best.as_ref().is_none_or(|best| miss < best.0) {
                best = Some((miss, entry));
            }
            if miss < NEAR_ENOUGH {
                break;
            }
        }
        best.map(|best| best.1)
    }

    /// The zone whose ray passes through a point of the standing body, from `slide` beyond the nearest point of a part's line.
    fn zone_through(
        &self,
        point: Vec3,
        part: Part,
        other_bone: Option<&str>,
        slide: f32,
    ) -> Option<ZoneEntry> {
        let ([bone, toward], [least, most]) = line_of(part)?;
        let (toward, hips) = (other_bone.map_or(toward, str::to_owned), self.surface.frame(Part::Hips));
        let aside = hips.inverse_transform_point(point).x;
        let side = part.side().unwrap_or(if aside > 0.0 { Side::Left } else { Side::Right });
        let is_in_middle = part.side().is_none()
            && aside.abs() < MIDDLE * self.surface.height
            && other_bone.is_none()
            && slide == 0.0;
        let only = (!is_in_middle).then_some(side);
        let at = |name: &str| Some(self.surface.locate(&BoneName::new(name, side))?.1);
        let (from, span) = (at(&bone)?, at(&toward)? - at(&bone)?);
        let tidy = |number: f32| (number * 1000.0).round() / 1000.0 + 0.0;
        let nearest = ((point - from).dot(span) / span.length_squared().max(1e-12)).clamp(least, most);
        let along = tidy((nearest + slide).clamp(-2.0, 3.0));
        let offset = hips.rotation.inverse() * (point - from - span * along);
        let direction = (offset * Vec3::new(only.map_or(0.0, Side::sign), 1.0, 1.0)).try_normalize()?;
        Some(ZoneEntry { bone, toward, along, direction: direction.map(tidy), only })
    }

    /// The part, the point on the standing body, and how far along the ray that is now.
    fn skin_under(&self, ray: &Ray) -> Option<(Part, Vec3, f32)> {
        let (humanoid, skin) = (&self.surface.humanoid, &self.surface.skin_mesh.as_ref()?.skin);
        let pose = self.skin_pose.as_ref()?;
        let posed: Vec<Vec3> =
            (0..skin.vertex_count() as u32).map(|vertex| skin.position(vertex, pose)).collect();
        let hits = skin.triangles().iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| posed[corner as usize]);
            let (hit, weights) = local_ray_intersection_with_triangle(a, b, c, ray)?;
            Some((hit.time_of_impact, corners, weights))
        });
        let (time, corners, weights) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut bones = humanoid.skeleton().lineage(skin.bone_of(corners[weights.max_position()]));
        let point = (0..3).map(|at| skin.position(corners[at], &self.surface.standing) * weights[at]).sum();
        Some((bones.find_map(|bone| humanoid.owner(bone))?, point, time))
    }

    fn hull_under(&self, ray: &Ray) -> Option<(Part, Vec3, f32)> {
        let hit = |part: Part| {
            Some((
                part,
                PosedShape { pose: self.frame(part), shape: &self.surface.hull_proxy(part).shape }
                    .entry(ray)?,
            ))
        };
        let (part, time) = Part::ALL.into_iter().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((
            part,
            self.surface.frame(part) * self.frame(part).inverse_transform_point(ray.point_at(time)),
            time,
        ))
    }
}

fn unsided(part: Part) -> &'static str {
    part.name().trim_start_matches(part.side().map_or("", Side::name))
}
