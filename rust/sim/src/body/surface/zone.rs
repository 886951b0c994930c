//! Finds a zone on a body's skin, or on its hull where it has none.

use super::BodySurface;
use super::PosedHulls;
use super::skin_mesh::SkinHit;
use crate::content::{BoneName, Landmark, ZoneDef};
use crate::core::math::{Quat, Vec3, perpendicular};
use crate::physics::PosedShape;
use crate::{Part, PartSet, Side};
use std::f32::consts::FRAC_1_SQRT_2;

/// A spot's normal is that of a patch of this radius, in metres: about the middle of a palm.
const PATCH: f32 = 0.021;

/// A zone's ray, on the body as it stands with its arms down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ZoneRay {
    pub part: Part,
    pub origin: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Skin(SkinHit),
    /// In the part's space.
    Hull(Vec3),
}

/// A place that moves with the skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinAnchor {
    pub part: Part,
    pub centre: Anchor,
    /// Four points round it, counter-clockwise from outside.
    pub rim: [Anchor; 4],
    /// The ray's direction, in the part's space.
    pub outward: Vec3,
}

/// A point of a surface, and the outward normal there.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    pub point: Vec3,
    pub normal: Vec3,
}

impl SurfacePoint {
    pub(crate) fn moved(self, by: crate::core::math::Pose) -> Self {
        Self { point: by * self.point, normal: by.rotation * self.normal }
    }

    pub(crate) fn lerp(self, other: Self, weight: f32) -> Self {
        Self {
            point: self.point.lerp(other.point, weight),
            normal: self.normal.lerp(other.normal, weight).normalize_or(other.normal),
        }
    }
}

impl BodySurface {
    /// The part that a named bone moves with, and where that bone is.
    pub(crate) fn locate(&self, name: &BoneName) -> Option<(Part, Vec3)> {
        let (humanoid, skeleton) = (&self.humanoid, self.humanoid.skeleton());
        let BoneName::Standard(landmark) = name else {
            let bone = self.own_bone(name)?;
            let part = skeleton.lineage(bone).find_map(|above| humanoid.owner(above)).unwrap_or(Part::Hips);
            return Some((part, self.standing.position(bone)));
        };
        let (at, part) = (|part: Part| self.frame(part).translation, landmark.part());
        let far_end = |share: f32| {
            let bounds = self.hull_proxy(part).shape.compute_local_aabb();
            let length = bounds.maxs.dot(part.axis()).max(bounds.mins.dot(part.axis()));
            self.frame(part) * (part.axis() * length * share)
        };
        let position = match *landmark {
            Landmark::Part(part) => at(part),
            Landmark::UpperChest => at(Part::Chest).lerp(at(Part::Head), 0.4),
            Landmark::Neck => {
                let neck = skeleton
                    .lineage(humanoid.bone(part))
                    .skip(1)
                    .take_while(|&bone| humanoid.owner(bone) == Some(part));
                neck.last().map_or(at(Part::Chest).lerp(at(part), 0.75), |bone| self.standing.position(bone))
            }
            Landmark::HeadTop => far_end(1.0),
            Landmark::Shoulder(side) => at(side.arm()[0]).lerp(at(side.other().arm()[0]), 0.42),
            Landmark::Toes(_) => far_end(0.7),
            Landmark::Finger(side, finger, joint) => (self.hands[side as usize].finger(finger)).map_or_else(
                || far_end(0.5 + 0.17 * joint as f32),
                |shape| self.frame(part) * shape.joints[joint],
            ),
        };
        Some((part, position))
    }

    fn own_bone(&self, name: &BoneName) -> Option<usize> {
        self.humanoid.skeleton().bones().iter().position(|bone| name.is_own(&bone.name))
    }

    /// `None` if the rig lacks the zone's bones.
    pub(crate) fn ray(&self, zone: &ZoneDef, side: Side) -> Option<ZoneRay> {
        let side = zone.only.unwrap_or(side);
        let (part, from) = self.locate(&zone.bone[side as usize])?;
        let origin = from.lerp(self.locate(&zone.toward[side as usize])?.1, zone.along);
        let outward = Vec3::new(part.side().unwrap_or(side).sign(), 1.0, 1.0);
        Some(ZoneRay {
            part,
            origin,
            direction: self.frame(Part::Hips).rotation * (zone.direction * outward),
        })
    }

    /// Whether the body has the zone's bones.
    pub fn has(&self, zone: &ZoneDef) -> bool {
        self.ray(zone, Side::Left).is_some()
    }

    /// Whether the body has a skin, and none of it follows the zone's bone.
    pub fn lacks_skin_for(&self, zone: &ZoneDef, side: Side) -> bool {
        let (Some(skin_mesh), Some(ray)) = (&self.skin_mesh, self.ray(zone, side)) else { return false };
        match self.own_bone(&zone.bone[side as usize]) {
            Some(bone) => !skin_mesh.is_weighted[bone],
            None => skin_mesh
                .near(PartSet::from_iter([ray.part]), ray.origin, ray.direction, self.height)
                .is_empty(),
        }
    }

    /// Where the ray last leaves its part.
    pub(crate) fn spot(&self, ray: ZoneRay) -> SkinAnchor {
        let (ZoneRay { part, origin, direction }, radius) = (ray, PATCH.min(0.02 * self.height));
        // Rigs divide the trunk, and a limb at its joints, each in their own way.
        let is_neighbour = |other: &Part| {
            (other.is_torso() && part.is_torso())
                || other.parent() == Some(part)
                || part.parent() == Some(*other)
        };
        let is_alike = |other: &Part| {
            *other == part
                || (is_neighbour(other)
                    && other.side() == part.side()
                    && !matches!(*other, Part::Head)
                    && part != Part::Head)
        };
        let kin: [PartSet; 2] = [
            Part::ALL.into_iter().filter(is_alike).collect(),
            Part::ALL.into_iter().filter(is_neighbour).chain([part]).collect(),
        ];
        let found = self.skin_mesh.iter().flat_map(|skin_mesh| kin.map(|parts| (skin_mesh, parts))).find_map(
            |(skin_mesh, parts)| {
                let triangles = skin_mesh.near(parts, origin, direction, radius);
                Some((skin_mesh, skin_mesh.last_exit(&triangles, origin, direction)?, triangles))
            },
        );
        let frame = self.frame(part);
        let on_hull = |origin: Vec3| {
            let exit =
                PosedShape { pose: frame, shape: &self.hull_proxy(part).shape }.exit(origin, direction);
            exit.map(|(point, _)| Anchor::Hull(frame.inverse_transform_point(point)))
        };
        let centre = found.as_ref().map(|found| Anchor::Skin(found.1)).or_else(|| on_hull(origin));
        let centre = centre.unwrap_or(Anchor::Hull(frame.inverse_transform_point(origin)));
        let offsets = |normal: Vec3| {
            let across = perpendicular(frame.rotation * part.axis(), normal) * radius;
            [across, normal.cross(across), -across, -normal.cross(across)]
        };
        let rim = found.as_ref().map_or_else(
            || offsets(direction).map(|offset| on_hull(origin + offset).unwrap_or(centre)),
            |(skin_mesh, middle, triangles)| {
                let cast = |normal: Vec3| {
                    offsets(normal).map(|offset| {
                        let hit = skin_mesh.last_exit(
                            triangles,
                            middle.point + offset - normal * 2.0 * radius,
                            normal,
                        );
                        hit.filter(|hit| hit.point.distance(middle.point) < 2.0 * radius).unwrap_or(*middle)
                    })
                };
                // The ray may meet the skin at a slant, so the second cast is square to what the first has found.
                let [a, b, c, d] = cast(direction).map(|hit| hit.point);
                cast((a - c).cross(b - d).normalize_or(direction)).map(Anchor::Skin)
            },
        );
        SkinAnchor { part, centre, rim, outward: frame.rotation.inverse() * direction }
    }

    /// Where a spot is on the standing body.
    pub(super) fn position(&self, spot: &SkinAnchor) -> Vec3 {
        match spot.centre {
            Anchor::Skin(hit) => hit.point,
            Anchor::Hull(point) => self.frame(spot.part) * point,
        }
    }

    /// On an arm, the ray turned outward round that until a hand that lies across it is clear of the trunk.
    /// A hand is wider than an arm, so it still covers the place.
    pub(crate) fn clear_of_trunk(&self, ray: ZoneRay) -> ZoneRay {
        /// It turns in steps of this many radians, and by this many steps at most.
        const STEP: f32 = 0.15;
        const STEPS: usize = 7;
        /// A ray runs across the arm, and not to the top of the shoulder, if its cosine with that is below this.
        const ACROSS: f32 = 0.5;
        /// As shares of the body's height: how far a wrist or the fingers lie to the side of the palm, and the room that they need.
        const HAND_REACH: f32 = 0.06;
        const HAND_ROOM: f32 = 0.035;
        let Some(side) = ray.part.side().filter(|side| side.arm()[..2].contains(&ray.part)) else {
            return ray;
        };
        let frames = Part::ALL.map(|part| self.frame(part));
        let (hulls, outward) =
            (PosedHulls::new(self, &frames), frames[Part::Hips as usize].rotation * Vec3::X * side.sign());
        let along = frames[ray.part as usize].rotation * ray.part.axis();
        if ray.direction.dot(along).abs() > ACROSS {
            return ray;
        }
        let axis = along * ray.direction.cross(outward).dot(along).signum();
        let is_clear = |ray: &ZoneRay| {
            let (palm, across) =
                (self.position(&self.spot(*ray)), along.cross(ray.direction) * HAND_REACH * self.height);
            let room = HAND_ROOM * self.height;
            [palm + across, palm - across].into_iter().all(|end| {
                hulls.overlap(Part::TORSO.into_iter().collect(), end + ray.direction * room / 2.0, room)
                    <= 0.0
            })
        };
        let turned = |steps: usize| ray.turned(Quat::from_axis_angle(axis, STEP * steps as f32));
        let faces_inward = |ray: &ZoneRay| ray.direction.dot(outward) < FRAC_1_SQRT_2;
        (0..STEPS).map(turned).find(|ray| !faces_inward(ray) || is_clear(ray)).unwrap_or(turned(STEPS))
    }

    /// The ray that meets the skin `distance` further on, in the direction in which one would stroke it.
    pub(crate) fn stroked(&self, ray: ZoneRay, distance: f32) -> ZoneRay {
        let frame = self.frame(ray.part);
        if ray.part != Part::Head {
            let down = if ray.part.side().is_some() {
                frame.rotation * ray.part.axis()
            } else {
                frame.rotation * Vec3::NEG_Y
            };
            return ZoneRay {
                origin: ray.origin
                    + perpendicular(down + frame.rotation * Vec3::NEG_Z * 0.01, ray.direction) * distance,
                ..ray
            };
        }
        // Over a head the ray turns, or it would run off the edge.
        let radius = self.position(&self.spot(ray)).distance(ray.origin);
        let onward = perpendicular(frame.rotation * Vec3::new(0.0, -1.0, -0.5), ray.direction);
        ray.turned(Quat::from_axis_angle(
            ray.direction.cross(onward),
            (distance / radius.max(1e-3)).clamp(-1.0, 1.0),
        ))
    }
}

impl ZoneRay {
    pub fn turned(self, by: Quat) -> Self {
        Self { direction: (by * self.direction).normalize(), ..self }
    }
}
