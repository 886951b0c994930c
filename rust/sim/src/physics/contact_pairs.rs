//! Turns Rapier's manifolds into the points that the solver works on, and hands each point's force on to the next tick.

use super::filter::Filter;
use super::look_ahead::{limb_on_scenery, may_meet, outer_points};
use super::{Owner, PREDICTION_DISTANCE};
use crate::core::math::Vec3;
use rapier3d::prelude::{
    self as rapier, Collider, ColliderHandle, NEW_CONTACT_BIT, PhysicsWorld, RigidBodyHandle,
};
use std::ops::Range;

/// Points on a mesh whose normals have at least this cosine are one patch, of which four points are kept.
const SAME_PATCH_COSINE: f32 = 0.996;
const PATCH_POINTS: usize = 4;

/// Points that are closer than this, in metres, are one.
const SAME_POINT: f32 = 0.002;

/// A force is handed on only between points whose normals have at least this cosine.
const WARM_START_COSINE: f32 = 0.7;

#[derive(Clone)]
pub(super) struct ContactPair {
    colliders: [ColliderHandle; 2],
    pub bodies: [RigidBodyHandle; 2],
    pub owners: [Owner; 2],
    pub points: Range<usize>,
    /// False if it is only reported.
    pub is_solid: bool,
    pub friction: f32,
    /// At its nearest point and before the step, in m/s.
    pub closing_speed: f32,
    /// Which cap it shares with other pairs, and that cap in newtons.
    pub cap: Option<(usize, f32)>,
}

#[derive(Clone, Copy)]
pub(super) struct ContactPoint {
    /// On the first collider, whose surface faces along `normal` there.
    pub position: Vec3,
    pub normal: Vec3,
    /// From the first collider's origin, so that a pair that travels is still known in the next tick.
    offset: Vec3,
    /// Between the surfaces, and the same as the solver is to take it. Negative for an overlap.
    pub distance: f32,
    pub gap: f32,
    /// The second body's velocity against the first's, to which friction holds them.
    pub surface_velocity: Vec3,
    /// On the second body: at the end of the last step, and over the whole of it.
    pub last_force: Vec3,
    pub mean_force: Vec3,
}

#[derive(Default)]
pub(super) struct ContactPairs {
    /// Sorted by their colliders.
    pub pairs: Vec<ContactPair>,
    pub points: Vec<ContactPoint>,
    earlier_pairs: Vec<ContactPair>,
    earlier_points: Vec<ContactPoint>,
}

fn key(colliders: [ColliderHandle; 2]) -> [(u32, u32); 2] {
    colliders.map(ColliderHandle::into_raw_parts)
}

impl ContactPairs {
    pub fn update(&mut self, physics: &PhysicsWorld, filter: &Filter, dt: f32) {
        std::mem::swap(&mut self.pairs, &mut self.earlier_pairs);
        std::mem::swap(&mut self.points, &mut self.earlier_points);
        self.pairs.clear();
        self.points.clear();
        for pair in physics.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let found = self.read(physics, filter, pair, dt);
            self.pairs.extend(found);
        }
        self.pairs.sort_unstable_by_key(|pair| key(pair.colliders));
    }

    /// Adds to the pair whose points begin at `start`. `limb` says which of its colliders is that.
    fn add_outer_points(&mut self, start: usize, colliders: [&Collider; 2], limb: usize) {
        let Some(&nearest) = self.points[start..].iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
        else {
            return;
        };
        let (spot, up) = match limb {
            0 => (nearest.position + nearest.normal * nearest.distance, -nearest.normal),
            _ => (nearest.position, nearest.normal),
        };
        let points = outer_points(colliders[limb], colliders[1 - limb], spot, up).map(|(under, height)| {
            let position = if limb == 0 { under + up * height } else { under };
            ContactPoint {
                position,
                offset: position - colliders[0].translation(),
                distance: height,
                gap: height,
                ..nearest
            }
        });
        self.points.extend(points.filter(|point| point.distance > nearest.distance));
    }

    fn read(
        &mut self,
        physics: &PhysicsWorld,
        filter: &Filter,
        pair: &rapier::ContactPair,
        dt: f32,
    ) -> Option<ContactPair> {
        let handles = [pair.collider1, pair.collider2];
        let colliders = [physics.colliders.get(handles[0])?, physics.colliders.get(handles[1])?];
        let body_handles = [colliders[0].parent()?, colliders[1].parent()?];
        let (bodies, start) = (body_handles.map(|body| &physics.bodies[body]), self.points.len());
        let earlier = self
            .earlier_pairs
            .binary_search_by_key(&key(handles), |pair| key(pair.colliders))
            .ok()
            .map(|index| self.earlier_pairs[index].clone());
        if let Some(earlier) =
            earlier.as_ref().filter(|_| bodies.iter().all(|body| body.is_fixed() || body.is_sleeping()))
        {
            self.points.extend_from_slice(&self.earlier_points[earlier.points.clone()]);
            return Some(ContactPair { points: start..self.points.len(), ..earlier.clone() });
        }

        let owners = colliders.map(Owner::of);
        let (allowance, is_scenery) =
            (filter.allowed_penetration(handles), owners.iter().all(|owner| owner.body().is_none()));
        let mut will_meet = None;
        for manifold in pair.manifolds() {
            let space = manifold
                .subshape_pos1()
                .map_or(*colliders[0].position(), |sub| *colliders[0].position() * *sub);
            for solved in &manifold.data.solver_contacts {
                let point = manifold.points.get((solved.contact_id[0] & !NEW_CONTACT_BIT) as usize)?;
                if point.dist > PREDICTION_DISTANCE
                    && !*will_meet.get_or_insert_with(|| may_meet(colliders, bodies, dt))
                {
                    continue;
                }
                let position = space * point.local_p1;
                self.points.push(ContactPoint {
                    position,
                    normal: manifold.data.normal,
                    offset: position - colliders[0].translation(),
                    distance: point.dist,
                    // The host lets its bodies rest a little way inside each other. A twin must not be pushed out of that.
                    gap: if is_scenery { point.dist.max(0.0) } else { point.dist + allowance },
                    surface_velocity: Vec3::ZERO,
                    last_force: Vec3::ZERO,
                    mean_force: Vec3::ZERO,
                });
            }
        }
        if pair.manifolds().len() > 1 {
            let kept = reduce(&mut self.points[start..]);
            self.points.truncate(start + kept);
        }
        if let Some(limb) =
            limb_on_scenery(colliders, bodies).filter(|&limb| colliders[limb].contact_skin() > 0.0)
        {
            self.add_outer_points(start, colliders, limb);
        }
        let data = &pair.manifolds().first().filter(|_| self.points.len() > start)?.data;
        let is_solid = !data.solver_flags.is_empty() && bodies.iter().any(|body| body.is_dynamic());
        if let Some(earlier) = earlier.filter(|_| is_solid) {
            hand_on(&self.earlier_points[earlier.points], &mut self.points[start..]);
        }
        let skate = |own: usize| {
            Some((own, filter.skating_velocity(handles[own]).filter(|_| owners[1 - own].body().is_none())?))
        };
        if let Some((own, (velocity, spin))) = skate(1).or(skate(0)) {
            let points = &mut self.points[start..];
            let middle = points.iter().map(|point| point.position).sum::<Vec3>() / points.len() as f32;
            for point in points {
                let sliding = velocity + (Vec3::Y * spin).cross(point.position - middle)
                    - bodies[1 - own].velocity_at_point(point.position);
                point.surface_velocity = if own == 1 { sliding } else { -sliding };
            }
        }
        let nearest = self.points[start..].iter().min_by(|a, b| a.distance.total_cmp(&b.distance));
        let closing = |point: &ContactPoint| {
            (bodies[0].velocity_at_point(point.position) - bodies[1].velocity_at_point(point.position))
                .dot(point.normal)
        };
        Some(ContactPair {
            closing_speed: nearest.map_or(0.0, closing),
            colliders: handles,
            bodies: body_handles,
            owners,
            points: start..self.points.len(),
            is_solid,
            friction: data.friction,
            cap: (filter.force_caps.iter().position(|cap| cap.covers(owners)))
                .map(|index| (index, filter.force_caps[index].newtons)),
        })
    }
}

/// Gives each earlier point's force to the nearest new point, so that the pair's load is kept.
fn hand_on(earlier: &[ContactPoint], points: &mut [ContactPoint]) {
    let middle =
        |points: &[ContactPoint]| points.iter().map(|point| point.offset).sum::<Vec3>() / points.len() as f32;
    // The same number of points are most likely the same points, and may have slid along together.
    let slide = if earlier.len() == points.len() { middle(points) - middle(earlier) } else { Vec3::ZERO };
    for old in earlier.iter().filter(|old| old.last_force != Vec3::ZERO || old.mean_force != Vec3::ZERO) {
        let distance = |point: &ContactPoint| point.offset.distance_squared(old.offset + slide);
        let alike = points.iter_mut().filter(|point| point.normal.dot(old.normal) > WARM_START_COSINE);
        if let Some(point) = alike.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            point.last_force += old.last_force;
            point.mean_force += old.mean_force;
        }
    }
}

/// A mesh gives points for each triangle. Moves to the front those that span each flat patch, and counts them:
/// the deepest, and then in turn the one that is farthest from those.
fn reduce(points: &mut [ContactPoint]) -> usize {
    let (mut kept, mut end) = (0, points.len());
    while let Some(deepest) = (kept..end).min_by(|&a, &b| points[a].distance.total_cmp(&points[b].distance)) {
        points.swap(kept, deepest);
        let (first, normal) = (kept, points[kept].normal);
        let is_in_patch = |point: &ContactPoint| point.normal.dot(normal) > SAME_PATCH_COSINE;
        kept += 1;
        while kept < first + PATCH_POINTS {
            let spread = |at: usize| {
                points[first..kept]
                    .iter()
                    .map(|own| own.position.distance(points[at].position))
                    .fold(f32::MAX, f32::min)
            };
            let candidates = (kept..end).filter(|&at| is_in_patch(&points[at])).map(|at| (spread(at), at));
            let Some((_, farthest)) =
                candidates.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > SAME_POINT)
            else {
                break;
            };
            points.swap(kept, farthest);
            kept += 1;
        }
        for at in (kept..end).rev() {
            if is_in_patch(&points[at]) {
                end -= 1;
                points.swap(at, end);
            }
        }
    }
    kept
}
