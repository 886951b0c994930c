//! Finds a way across the floor that keeps clear of the other body and of the level.

use crate::PartSet;
use crate::animation::Frames;
use crate::body::BodySnapshot;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::PosedHulls;
use crate::core::math::{Quat, Vec3, flat, yaw_of};
use crate::physics::{BodyId, PartHandle, SceneryId, World};
use std::f32::consts::TAU;

/// Before an order, the host mirrors the level within this distance of the character, in metres.
pub const SURVEYED: f32 = 2.4;

/// As shares of the height: half a walker's width beside a person, standing by the level and passing it, and the highest step that it takes.
const ELBOW_ROOM: f32 = 0.19;
const HALF_WIDTH: f32 = 0.11;
const BERTH: f32 = 0.24;
const MAX_RISE: f32 = 0.11;

/// The level is probed at these shares of the height, and never lower than a step.
const PROBE_HEIGHTS: [f32; 4] = [0.0, 0.42, 0.62, 0.82];

/// The ground is sampled at intervals of this share of the height.
const STRIDE: f32 = 0.25;

/// A walk up to something ends this many metres from it.
pub(crate) const FACING_DISTANCE: f32 = 0.7;

/// The corners that a route may have lie on rings of this many.
const RING: usize = 12;

/// The ring round another body is this many times as wide as it has to be, since a walker cuts corners. The second is
/// for where the level leaves no room for the first.
const RING_WIDENINGS: [f32; 2] = [1.25, 1.12];

#[derive(Clone, Copy)]
pub(crate) struct FloorPlan<'a> {
    pub world: &'a World,
    /// A part whose collision layers count.
    pub probe: PartHandle,
    pub ignored: &'a [SceneryId],
    /// Where the bodies of the world stand, and the two of them that are no bystanders.
    pub bystanders: &'a [(BodyId, Vec3)],
    pub pair: [Option<BodyId>; 2],
    /// The height of the floor that the walker stands on, and the walker's own.
    pub floor: f32,
    pub height: f32,
}

impl FloorPlan<'_> {
    pub fn is_obstructed(&self, line: [Vec3; 2], radius: f32) -> bool {
        self.obstacle(line, radius).is_some()
    }

    pub fn obstacle(&self, line: [Vec3; 2], radius: f32) -> Option<SceneryId> {
        self.world.obstacle(self.probe, line, radius, self.ignored)
    }

    /// What keeps the walker from standing at `to`, or else from walking straight there.
    pub fn obstacle_on_the_way(&self, from: Vec3, to: Vec3) -> Option<SceneryId> {
        [(to, HALF_WIDTH), (from, HALF_WIDTH), (from, BERTH)].into_iter().find_map(|(from, half_width)| {
            let line = |share: f32| {
                [from, to].map(|end| end.with_y(self.floor + share.max(MAX_RISE + half_width) * self.height))
            };
            PROBE_HEIGHTS.into_iter().find_map(|share| self.obstacle(line(share), half_width * self.height))
        })
    }

    fn ground(&self, spot: Vec3, about: f32) -> Option<f32> {
        let range = 2.0 * MAX_RISE * self.height;
        self.world
            .ground_under(self.probe, spot.with_y(about + range), 2.0 * range)
            .map(|ground| ground.point.y)
    }

    pub fn can_stand(&self, spot: Vec3) -> bool {
        self.is_walkable(spot, spot, HALF_WIDTH) && !self.is_taken(spot)
    }

    fn bystanders(&self) -> impl Iterator<Item = Vec3> {
        self.bystanders.iter().filter(|(id, _)| !self.pair.contains(&Some(*id))).map(|bystander| bystander.1)
    }

    /// Whether a bystander stands there.
    pub fn is_taken(&self, spot: Vec3) -> bool {
        self.bystanders().any(|centre| centre.distance(flat(spot)) < 2.0 * HALF_WIDTH * self.height)
    }

    /// It follows the ground from the floor under `from`, so a slope or stairs are no obstacle.
    fn is_walkable(&self, from: Vec3, to: Vec3, half_width: f32) -> bool {
        let body = self.world.pose(self.probe).translation;
        let (start, radius) = (self.follow_ground(body.with_y(self.floor), from).0, half_width * self.height);
        let (end, has_a_drop) = self.follow_ground(start, to);
        // The line between the ends of a flight of stairs passes under its top and over its foot.
        let climb = (end.y - start.y).abs().min(2.0 * MAX_RISE * self.height);
        let is_clear = |share: f32| {
            let lift =
                Vec3::Y * (share * self.height).max((MAX_RISE + half_width) * self.height + 2.0 * climb);
            !self.is_obstructed([start + lift, end + lift], radius)
        };
        !has_a_drop && PROBE_HEIGHTS.into_iter().all(is_clear)
    }

    /// Where a walk from the ground at `from` ends over `to`, and whether it comes to a drop.
    /// Only scenery near a body is known, so a place with none may just be far off.
    fn follow_ground(&self, from: Vec3, to: Vec3) -> (Vec3, bool) {
        /// This bounds the time.
        const MOST_SAMPLES: f32 = 24.0;
        let (body, mut height, mut has_a_drop) = (self.world.pose(self.probe).translation, from.y, false);
        let count = (flat(to - from).length() / (STRIDE * self.height)).ceil().clamp(1.0, MOST_SAMPLES);
        for sample in 1..=count as usize {
            let spot = from.lerp(to, sample as f32 / count);
            match self.ground(spot, height) {
                Some(ground) => height = ground,
                None => {
                    has_a_drop |=
                        flat(spot - body).length() < SURVEYED && self.ground(body, self.floor).is_some()
                }
            }
        }
        (to.with_y(height), has_a_drop)
    }

    /// The corners between `from` and `to`. `other` is a body to go round, and the pose that it will take.
    pub fn route(&self, from: Vec3, to: Vec3, other: Option<(&BodySnapshot, &Frames)>) -> Option<Vec<Vec3>> {
        let room = ELBOW_ROOM * self.height;
        let mut discs: Vec<(Vec3, f32)> = Vec::new();
        if let Some((other, later)) = other {
            for (centre, radius) in PosedHulls::new(&other.surface, later)
                .balls(PartSet::ALL)
                .chain(other.volume().balls(PartSet::ALL.without(PartSet::ARMS)))
            {
                if discs.iter().all(|kept| kept.0.distance(flat(centre)) + radius > kept.1 - room + 0.04) {
                    discs.push((flat(centre), radius + room));
                }
            }
        }
        let near = self.bystanders().filter(|centre| centre.distance(from) < from.distance(to) + 2.0 * room);
        discs.extend(near.map(|centre| (centre, room + HALF_WIDTH * self.height)));
        // The ends may be nearer to the other body than a passer-by would go.
        let passes = |a: Vec3, b: Vec3| {
            discs.iter().all(|&(centre, radius)| {
                let nearest =
                    a.lerp(b, ((centre - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0));
                nearest.distance(centre) > radius.min(a.distance(centre)).min(b.distance(centre)) - 0.03
            })
        };
        let is_open = |a: Vec3, b: Vec3| {
            // It may start and end beside something, and keeps a wider berth on the way.
            let inset = |end: Vec3, other: Vec3| {
                if end == from || end == to { end.move_towards(other, room) } else { end }
            };
            let is_roomy = || a.distance(b) < 2.0 * room || self.is_walkable(inset(a, b), inset(b, a), BERTH);
            passes(a, b)
                && (a.distance(b) < 0.05
                    || (self.is_walkable(a.move_towards(b, 0.15), b, HALF_WIDTH) && is_roomy()))
        };
        if is_open(from, to) {
            return Some(Vec::new());
        }
        let directions =
            || (0..RING).map(|index| Quat::from_rotation_y(TAU * index as f32 / RING as f32) * Vec3::Z);
        let centre = other.map_or(to, |other| other.0.place.centre);
        let search = |&widening: &f32| {
            let round_the_other = directions().map(|direction| {
                let exit = |&(disc, radius): &(Vec3, f32)| {
                    let (along, radius) = ((disc - centre).dot(direction), widening * radius);
                    along + (radius * radius - (disc - centre).length_squared() + along * along).sqrt()
                };
                centre + direction * discs.iter().map(exit).fold(2.0 * room, f32::max)
            });
            let round_both_ends = directions()
                .map(|direction| from.midpoint(to) + direction * (0.5 * from.distance(to) + 2.0 * room));
            let corners: Vec<Vec3> =
                [from, to].into_iter().chain(round_the_other).chain(round_both_ends).collect();
            shortest(&corners, is_open)
        };
        RING_WIDENINGS[usize::from(other.is_none())..].iter().find_map(search)
    }
}

/// A* from the first corner to the second. An edge is only checked once it is the best one left.
fn shortest(corners: &[Vec3], is_open: impl Fn(Vec3, Vec3) -> bool) -> Option<Vec<Vec3>> {
    /// This bounds the time.
    const MOST_CHECKS: usize = 150;
    let mut reached: Vec<Option<usize>> = vec![None; corners.len()];
    let mut edges = vec![(0.0, 0.0, 0, 0)];
    for _ in 0..MOST_CHECKS {
        edges.retain(|edge| reached[edge.3].is_none());
        let best = (0..edges.len()).min_by(|&a, &b| f32::total_cmp(&edges[a].0, &edges[b].0))?;
        let (_, length, from, to) = edges.swap_remove(best);
        if to != 0 && !is_open(corners[from], corners[to]) {
            continue;
        }
        reached[to] = Some(from);
        if to == 1 {
            let back = std::iter::successors(Some(from), |&corner| reached[corner])
                .take_while(|&corner| corner != 0);
            return Some(back.map(|corner| corners[corner]).collect::<Vec<_>>().into_iter().rev().collect());
        }
        edges.extend((1..corners.len()).map(|next| {
            let length = length + corners[to].distance(corners[next]) + 0.02;
            (length + corners[next].distance(corners[1]), length, to, next)
        }));
    }
    None
}

impl FloorPlan<'_> {
    /// A place that faces `point` from where most touches can be made, and the corners of the way there.
    pub fn route_up_to(
        &self,
        from: Vec3,
        point: Vec3,
        distance: f32,
        partner: Option<&BodySnapshot>,
    ) -> Option<(FloorPose, Vec<Vec3>)> {
        /// Radians round the point from the straight way, in the order in which they are tried.
        const BEARINGS: [f32; 6] = [0.0, 0.8, -0.8, 1.6, -1.6, 3.1];
        let away = flat(from - point).clamp_length_max(distance);
        let centres = BEARINGS.map(|bearing| flat(point) + Quat::from_rotation_y(bearing) * away);
        centres.into_iter().filter(|&centre| self.can_stand(centre)).find_map(|centre| {
            let route = self.route(from, centre, partner.map(|partner| (partner, &partner.frames)))?;
            Some((FloorPose { centre, yaw: yaw_of(point - centre) }, route))
        })
    }
}
