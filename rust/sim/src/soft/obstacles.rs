//! Collides particles with parts and scenery.
//!
//! Shapes are asked once a tick, about where each particle starts. The answer is a plane that moves with the shape,
//! and the substeps only see those planes. A particle is so kept on the side that it came from, however thin the shape.

use super::{Particles, SoftContext, affine};
use crate::Part;
use crate::body::ragdoll::{Activity, Mode};
use crate::core::math::{Pose, Vec3};
use crate::physics::{BodyId, BoundingVolume, Bounds, BoundsExt, Layers, Owner, PosedShape, RoundedHull};
use glam::{Affine3A, Vec3A};
use rapier3d::prelude::*;

/// A particle gets a plane if it comes within this many metres of touching, since its neighbours may drag it there.
const MARGIN: f32 = 0.02;

/// A shape that moves faster than this, in m/s, was teleported, and pushes nothing on its way.
const TELEPORT_SPEED: f32 = 25.0;

/// The planes that there is room for from the start, for each particle.
const ROOM: usize = 4;

/// The radius of a player's head, in metres at size 1. It keeps cloth beyond the camera's near plane.
const SKULL: f32 = 0.125;

/// What is pressed onto its wearer keeps this many metres from it.
const PRESSED: f32 = 0.004;

/// A body is under the cloth, and lifts it, if it pushes within this cosine of straight off the wearer.
const LIFTING: f32 = 0.7;

/// A shape that is nowhere more than this many metres from its middle plane could slip between a net's points, so it is
/// also tested against the triangles. Its tip may be outside one by this share of its size.
const SLENDER: f32 = 0.06;
const EDGE_SLACK: f32 = 0.25;

/// Points are culled in runs of this many, which lie near each other.
const RUN: usize = 12;

struct Obstacle {
    key: ColliderHandle,
    owner: Owner,
    shape: SharedShape,
    /// Before and after the step.
    poses: [Pose; 2],
}

impl Obstacle {
    fn source(&self, wearer: Option<BodyId>) -> ObstacleKind {
        match self.owner.body() {
            None => ObstacleKind::Scenery,
            body if body == wearer => ObstacleKind::Wearer,
            _ => ObstacleKind::Body,
        }
    }
}

/// A plane that one point stays in front of during a tick.
#[derive(Clone, Copy)]
pub(crate) struct ContactPlane {
    pub normal: Vec3A,
    /// How far the surface moves in the tick.
    slide: Vec3A,
    /// Where along the normal the plane starts, and how far it moves.
    offset: [f32; 2],
    /// How much nearer to the surface than usual the plane is.
    dip: f32,
    pub point: u32,
    /// Which of the shapes that are near it comes from.
    obstacle: u16,
    pub source: ObstacleKind,
}

/// Where two disagree, the later wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ObstacleKind {
    Body,
    Scenery,
    Wearer,
}

impl ContactPlane {
    /// How far behind the plane a point is, at a `share` of the tick.
    #[inline]
    pub fn depth(&self, at: Vec3A, share: f32) -> f32 {
        self.offset[0] + self.offset[1] * share - self.normal.dot(at)
    }

    /// Puts a point back by `depth`, and rubs off what friction can of its `step` in a substep of this `length`.
    #[inline]
    pub fn correction(&self, depth: f32, step: Vec3A, length: f32, friction: f32) -> Vec3A {
        let slip = step - self.slide * length;
        let slip = slip - self.normal * slip.dot(self.normal);
        self.normal * depth - slip.clamp_length_max(friction * depth)
    }
}

#[derive(Default)]
pub(crate) struct Obstacles {
    /// In the order of their sources.
    near: Vec<Obstacle>,
    earlier: Vec<Obstacle>,
    wearer: Option<BodyId>,
    /// The shape of the players' heads, and its radius.
    skull: Option<(SharedShape, f32)>,
    /// For each point, the touch of the wearer that it lies on.
    beds: Vec<Option<u32>>,
    /// A box round all that each run passes in the tick.
    runs: Vec<[Vec3A; 2]>,
    pub touches: Vec<ContactPlane>,
}

impl Obstacles {
    /// Takes all to have been where it next is.
    pub fn forget(&mut self) {
        self.near.clear();
    }

    /// Takes where all was along with the floor.
    pub fn shift(&mut self, by: Pose) {
        self.near.iter_mut().for_each(|near| near.poses[1] = by * near.poses[1]);
    }

    /// Finds what reaches into `bounds` and is not `spared`. True if any of it has come, gone or moved.
    pub fn gather(
        &mut self,
        context: &SoftContext,
        bounds: Bounds,
        layers: Layers,
        wearer: Option<BodyId>,
        is_spared: impl Fn(Owner) -> bool,
        dt: f32,
    ) -> bool {
        std::mem::swap(&mut self.near, &mut self.earlier);
        self.near.clear();
        self.wearer = wearer;
        let (world, bounds, groups) = (&*context.world, bounds.grown(2.0 * MARGIN), layers.groups());
        let mut add_shape = |key: ColliderHandle, collider: &Collider, shape: &SharedShape, pose: Pose| {
            let owner = Owner::of(collider);
            let is_seen =
                groups.test(collider.collision_groups()) || (wearer.is_some() && owner.body() == wearer);
            let is_near =
                || owner.body().is_none() || bounds.intersects(&PosedShape { pose, shape }.rough_bounds());
            if is_seen && !is_spared(owner) && is_near() {
                let is_own = |old: &&Obstacle| {
                    old.key == key
                        && old.poses[1].translation.distance(pose.translation) < TELEPORT_SPEED * dt
                };
                let before = self.earlier.iter().find(is_own).map_or(pose, |old| old.poses[1]);
                self.near.push(Obstacle { key, owner, shape: shape.clone(), poses: [before, pose] });
            }
        };
        for (index, player) in (0..).zip(context.players.iter()) {
            let radius = SKULL * player.proportions().size;
            self.skull.take_if(|skull| skull.1 != radius);
            let (skull, _) = self.skull.get_or_insert_with(|| (SharedShape::ball(radius), radius));
            // It has no collider of its own, and goes by the torso's layers.
            let torso = player.handles().find(|own| own.0 == Part::Chest).map(|own| own.1.collider);
            if let Some(torso) = torso {
                let key = ColliderHandle::from_raw_parts(u32::MAX, index);
                add_shape(key, &world.physics.colliders[torso], skull, player.skull());
            }
        }
        let mut add = |key: ColliderHandle, pose: Pose| {
            let collider = &world.physics.colliders[key];
            add_shape(key, collider, collider.shared_shape(), pose);
        };
        world.scenery_in(bounds).for_each(|(key, solid)| add(key, solid.pose));
        for player in context.players.iter() {
            player.handles().for_each(|(_, handle)| add(handle.collider, world.pose(handle)));
        }
        for ragdoll in (0..).map_while(|index| context.ragdolls.nth(index)) {
            let is_solid = || {
                ragdoll.settings.mode != Mode::Sensor
                    && ragdoll.activity != Activity::Disabled
                    && ragdoll.bounds(world).intersects(&bounds)
            };
            if wearer == Some(ragdoll.id()) || is_solid() {
                for part in ragdoll.blueprint().parts() {
                    add(ragdoll.handle(part).collider, ragdoll.part_pose(world, part));
                }
            }
        }
        self.near.sort_unstable_by_key(|near| (near.source(wearer), near.key.into_raw_parts()));
        let is_as_it_was = |(near, old): (&Obstacle, &Obstacle)| {
            near.key == old.key
                && near.poses[1].translation.abs_diff_eq(old.poses[1].translation, 2e-5)
                && near.poses[1].rotation.abs_diff_eq(old.poses[1].rotation, 2e-5)
        };
        self.near.len() != self.earlier.len() || !self.near.iter().zip(&self.earlier).all(is_as_it_was)
    }

    /// Whose shape a plane comes from, unless that is the wearer's.
    pub fn owner_of(&self, touch: &ContactPlane) -> Option<Owner> {
        let obstacle = &self.near[touch.obstacle as usize];
        (obstacle.source(self.wearer) != ObstacleKind::Wearer).then_some(obstacle.owner)
    }

    /// How far outside the wearer a point in the world is, up to `most`.
    pub fn clearance(&self, point: Vec3, most: f32) -> f32 {
        let own = self.near.iter().filter(|near| near.source(self.wearer) == ObstacleKind::Wearer);
        let distances = own.filter_map(|near| {
            nearest(
                &near.shape,
                RoundedHull::of(&near.shape),
                near.poses[1].inverse_transform_point(point).into(),
                most,
            )
        });
        distances.map(|(_, distance)| distance).fold(most, f32::min)
    }

    /// Finds this tick's planes for the `points` from `first` on, and the triangles between them. Each keeps `radius` from a shape, or from the
    /// wearer what `on_wearer` gives.
    pub fn find(
        &mut self,
        (points, triangles): (&Particles, &[[u32; 3]]),
        first: usize,
        radius: f32,
        on_wearer: impl Fn(usize) -> f32,
        dt: f32,
    ) {
        let mut touches = std::mem::take(&mut self.touches);
        let usual = radius;
        touches.clear();
        touches.reserve(ROOM * points.at.len());
        let run = |start: usize| start..points.at.len().min(start + RUN);
        let starts = (first..points.at.len()).step_by(RUN);
        self.runs.clear();
        self.runs.extend(starts.clone().map(|start| points.sweep(run(start), dt)));
        for (number, obstacle) in (0..=u16::MAX).zip(&self.near) {
            let (hull, source) = (RoundedHull::of(&obstacle.shape), obstacle.source(self.wearer));
            let [from, to] = obstacle.poses.map(|pose| affine(pose.append_translation(-points.origin)));
            let [into_from, into_to] =
                obstacle.poses.map(|pose| affine(pose.append_translation(-points.origin).inverse()));
            let extent = obstacle.shape.compute_local_aabb();
            let [least, most] =
                [extent.mins - (radius + MARGIN), extent.maxs + (radius + MARGIN)].map(Vec3A::from);
            let (middle, half) = ((least + most) / 2.0, (most - least) / 2.0);
            let [a, b] = [from, to].map(|pose| (pose.transform_point3a(middle), pose.matrix3.abs() * half));
            let (low, high) = ((a.0 - a.1).min(b.0 - b.1), (a.0 + a.1).max(b.0 + b.1));
            let meets = |[least, most]: [Vec3A; 2]| !(most.cmplt(low) | least.cmpgt(high)).any();
            let near = starts.clone().zip(&self.runs).filter(|(_, sweep)| meets(**sweep));
            for index in near.flat_map(|(start, _)| run(start)) {
                let (at, next) = (points.at[index], points.at[index] + points.velocities[index] * dt);
                if !meets([at.min(next), at.max(next)]) {
                    continue;
                }
                let [start, end] = [into_from.transform_point3a(at), into_to.transform_point3a(next)];
                if (start.max(end).cmplt(least) | start.min(end).cmpgt(most)).any() {
                    continue;
                }
                let (radius, travel) = (
                    if source == ObstacleKind::Wearer { on_wearer(index) } else { radius },
                    start.distance(end),
                );
                let Some((normal, distance)) =
                    nearest(&obstacle.shape, hull, start, radius + MARGIN + travel)
                else {
                    continue;
                };
                if distance + normal.dot(end - start).min(0.0) > radius + MARGIN + 0.5 * travel {
                    continue;
                }
                let (spot, normal) = (start - normal * distance, to.transform_vector3a(normal));
                let (first, last) = (normal.dot(at) - distance, normal.dot(to.transform_point3a(spot)));
                touches.push(ContactPlane {
                    normal,
                    slide: to.transform_point3a(spot) - from.transform_point3a(spot),
                    offset: [first + radius, last - first],
                    dip: usual - radius,
                    point: index as u32,
                    obstacle: number,
                    source,
                });
            }
            if source != ObstacleKind::Wearer && half.min_element() < SLENDER + radius + MARGIN {
                let near = triangles.iter().filter(|corners| {
                    let [a, b, c] = corners.map(|corner| points.at[corner as usize]);
                    meets([a.min(b).min(c), a.max(b).max(c)])
                });
                for corners in near {
                    let Some(plane) = face_plane(
                        obstacle,
                        [from, to],
                        corners.map(|corner| points.at[corner as usize]),
                        radius,
                    ) else {
                        continue;
                    };
                    let free = corners.iter().filter(|corner| **corner as usize >= first);
                    touches.extend(free.map(|&point| ContactPlane {
                        point,
                        obstacle: number,
                        source,
                        ..plane
                    }));
                }
            }
        }
        self.touches = touches;
    }

    /// Has other bodies press what lies on the wearer flat. They would otherwise plough it along, since a hand leaves
    /// no room under itself.
    pub fn press(&mut self, at: &[Vec3A], radius: f32) {
        let [bodies, wearers] = [ObstacleKind::Scenery, ObstacleKind::Wearer]
            .map(|source| self.touches.partition_point(|touch| touch.source < source));
        self.beds.clear();
        self.beds.resize(at.len(), None);
        if bodies == 0 {
            return;
        }
        for (index, touch) in (0..).zip(&self.touches).skip(wearers) {
            let depth = |touch: &ContactPlane| touch.depth(at[touch.point as usize], 0.0);
            let bed = &mut self.beds[touch.point as usize];
            if depth(touch) > bed.map_or(-radius, |bed| depth(&self.touches[bed as usize])) {
                *bed = Some(index);
            }
        }
        for index in 0..bodies {
            let touch = self.touches[index];
            let Some(bed) = self.beds[touch.point as usize] else { continue };
            let (bed, at) = (&mut self.touches[bed as usize], at[touch.point as usize]);
            if touch.normal.dot(bed.normal) > LIFTING {
                continue;
            }
            let allow_penetration = touch.depth(at + bed.normal * bed.depth(at, 0.0), 0.0);
            let dip = allow_penetration.clamp(0.0, (radius - PRESSED - bed.dip).max(0.0));
            (bed.offset[0], bed.dip) = (bed.offset[0] - dip, bed.dip + dip);
            let lid = [-bed.offset[0] + allow_penetration.min(0.0), -bed.offset[1]];
            self.touches[index] =
                ContactPlane { normal: -bed.normal, offset: lid, source: ObstacleKind::Body, ..*bed };
        }
    }
}

/// The plane for the corners of a triangle whose inside the tip of a shape is about to touch.
fn face_plane(
    obstacle: &Obstacle,
    [from, to]: [Affine3A; 2],
    [a, b, c]: [Vec3A; 3],
    radius: f32,
) -> Option<ContactPlane> {
    let area = (b - a).cross(c - a);
    let middle = from.transform_point3a(obstacle.shape.compute_local_aabb().center().into());
    let normal = area.try_normalize()? * area.dot(a - middle).signum();
    let tip: Vec3A = obstacle
        .shape
        .as_support_map()?
        .local_support_point((from.matrix3.transpose() * normal).into())
        .into();
    let [start, end] = [from, to].map(|pose| pose.transform_point3a(tip));
    let is_inside = [[a, b], [b, c], [c, a]]
        .into_iter()
        .all(|[p, q]| (q - p).cross(start - p).dot(area) >= -EDGE_SLACK * area.length_squared());
    let (gap, travel) = (normal.dot(a - start), normal.dot(end - start));
    (is_inside && gap > -MARGIN && gap - travel < radius + MARGIN).then(|| ContactPlane {
        normal,
        slide: end - start,
        offset: [normal.dot(start) + radius, travel],
        dip: 0.0,
        point: 0,
        obstacle: 0,
        source: ObstacleKind::Body,
    })
}

/// A shape's outward normal near a point, and the distance, which is negative inside. `None` beyond `reach`.
#[inline]
fn nearest(
    shape: &SharedShape,
    hull: Option<&RoundedHull>,
    point: Vec3A,
    reach: f32,
) -> Option<(Vec3A, f32)> {
    if let Some(hull) = hull {
        return hull.nearest_plane(point, reach);
    }
    // The search's limit would also hide the surface from a point that is deep inside.
    let found = shape.project_local_point_with_max_dist(point.into(), true, reach)?;
    let found = if found.is_inside { shape.project_local_point(point.into(), false) } else { found };
    let (offset, sign) = (point - Vec3A::from(found.point), if found.is_inside { -1.0 } else { 1.0 });
    Some((offset.try_normalize()? * sign, offset.length() * sign))
}
