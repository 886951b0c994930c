//! Questions about what is where.

use super::filter::solid_of;
use super::{Bounds, Owner, PartHandle, SceneryId, World};
use crate::core::math::{Pose, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::parry::shape::PolygonalFeatureMap;
use rapier3d::prelude::{InteractionGroups, *};

/// A shape in its place, for measuring.
#[derive(Clone, Copy)]
pub(crate) struct PosedShape<'a> {
    pub pose: Pose,
    pub shape: &'a SharedShape,
}

impl PosedShape<'_> {
    /// The distance between the surfaces: zero if they overlap.
    pub fn gap(&self, other: &PosedShape) -> f32 {
        let between = self.pose.inv_mul(&other.pose);
        match self.cores(other) {
            Some(([own, others], rounding)) => {
                (query::details::distance_support_map_support_map(&between, own, others) - rounding).max(0.0)
            }
            None => query::distance(&self.pose, &**self.shape, &other.pose, &**other.shape)
                .map_or(f32::MAX, |found| found.distance),
        }
    }

    /// Whether the surfaces are no more than `margin` apart.
    pub fn is_within(&self, margin: f32, other: &PosedShape) -> bool {
        self.may_be_within(margin, other) && self.gap(other) <= margin
    }

    /// Zero if they do not overlap.
    pub fn depth_in(&self, other: &PosedShape) -> f32 {
        if !self.may_be_within(0.0, other) {
            return 0.0;
        }
        let distance = match self.cores(other) {
            Some(([own, others], rounding)) => query::details::contact_support_map_support_map(
                &self.pose.inv_mul(&other.pose),
                own,
                others,
                rounding,
            )
            .map(|contact| contact.dist - rounding),
            None => query::contact(&self.pose, &**self.shape, &other.pose, &**other.shape, 0.0)
                .ok()
                .flatten()
                .map(|contact| contact.dist),
        };
        distance.map_or(0.0, |distance| (-distance).max(0.0))
    }

    /// Where the two come nearest, or overlap most. `None` if they are more than `margin` apart.
    pub fn witness(&self, other: &PosedShape, margin: f32) -> Option<Witness> {
        let ([own, others], rounding) = self.cores(other).filter(|_| self.may_be_within(margin, other))?;
        let between = self.pose.inv_mul(&other.pose);
        let contact =
            query::details::contact_support_map_support_map(&between, own, others, rounding + margin)?;
        Some(Witness {
            between,
            normal: contact.normal1,
            offset: contact.point1.dot(contact.normal1) + rounding,
            point: contact.point2,
        })
    }

    /// Larger than the tightest box, and much cheaper.
    pub fn rough_bounds(&self) -> Aabb {
        self.shape.compute_local_aabb().transform_by(&self.pose)
    }

    /// Whether each one's own box, grown by `margin`, meets the other's.
    fn may_be_within(&self, margin: f32, other: &PosedShape) -> bool {
        let meets = |first: &PosedShape, second: &PosedShape| {
            let seen = PosedShape { pose: first.pose.inv_mul(&second.pose), ..*second }.rough_bounds();
            // A half-space's box overflows.
            !seen.extents().is_finite() || first.shape.compute_local_aabb().loosened(margin).intersects(&seen)
        };
        meets(self, other) && meets(other, self)
    }

    /// Two convex shapes without their rounding, and that rounding's sum. A search ends far sooner on flat faces.
    fn cores<'b>(&'b self, other: &'b PosedShape) -> Option<([&'b dyn PolygonalFeatureMap; 2], f32)> {
        let (own, others) =
            self.shape.as_polygonal_feature_map().zip(other.shape.as_polygonal_feature_map())?;
        Some(([own.0, others.0], own.1 + others.1))
    }

    /// Zero for a point inside.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// How far along a ray it begins.
    pub fn entry(&self, ray: &Ray) -> Option<f32> {
        self.shape.cast_ray(&self.pose, ray, f32::MAX, true)
    }

    /// Where a ray last leaves the solid, and the outward normal there.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> Option<(Vec3, Vec3)> {
        let reach = self.shape.compute_local_bounding_sphere().radius * 4.0;
        let inward = Ray::new(origin + direction * reach, -direction);
        let hit = self.shape.cast_ray_and_get_normal(&self.pose, &inward, reach, true)?;
        Some((inward.point_at(hit.time_of_impact), hit.normal.normalize_or(direction)))
    }
}

/// A plane on one shape and a point on another, which give the distance between them while they move little.
#[derive(Clone, Copy)]
pub(crate) struct Witness {
    between: Pose,
    normal: Vec3,
    offset: f32,
    point: Vec3,
}

impl Witness {
    /// Negative for an overlap. `None` once they have moved against each other by more than `most_drift`.
    pub fn distance(&self, first: &PosedShape, second: &PosedShape, most_drift: f32) -> Option<f32> {
        let between = first.pose.inv_mul(&second.pose);
        (drift(&self.between, &between, &**second.shape) <= most_drift)
            .then(|| self.normal.dot(between * self.point) - self.offset)
    }
}

/// The farthest that any point of a shape is taken by a change of its pose.
pub(super) fn drift(from: &Pose, to: &Pose, shape: &dyn Shape) -> f32 {
    let ball = shape.compute_local_bounding_sphere();
    (*from * ball.center).distance(*to * ball.center)
        + 2.0 * ball.radius * (to.rotation * from.rotation.inverse()).xyz().length()
}

/// A spot on the scenery.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundHit {
    pub piece: SceneryId,
    pub point: Vec3,
    pub normal: Vec3,
    pub velocity: Vec3,
}

impl GroundHit {
    /// The height of this ground's plane over another spot.
    pub fn height_at(&self, spot: Vec3) -> f32 {
        self.point.y - crate::core::math::flat(spot - self.point).dot(self.normal) / self.normal.y.max(0.1)
    }
}

impl World {
    /// Lets queries see the scenery that has come or jumped since the last step.
    pub(crate) fn refresh_queries(&mut self) {
        if std::mem::take(&mut self.queries_are_stale) {
            self.physics.detect_collisions(&self.filter, &());
        }
    }

    /// Whether a part would overlap nothing at `pose`, with nothing between there and `viewpoint`.
    pub(crate) fn is_in_the_clear(&self, part: PartHandle, pose: Pose, viewpoint: Vec3) -> bool {
        let own = &self.physics.colliders[part.collider];
        let is_foreign = |_, other: &Collider| {
            Owner::of(other).body() != Owner::of(own).body() && !self.is_worn_with(part, other)
        };
        let filter = QueryFilter::new().groups(own.collision_groups()).predicate(&is_foreign);
        let sight = Ray::new(viewpoint, pose.translation - viewpoint);
        self.physics.intersect_shape(pose, own.shape(), filter).next().is_none()
            && self.physics.cast_ray(&sight, 1.0, true, filter).is_none()
    }

    /// The nearest dynamic body within `margin` of a part, other than its owner's own, that `is_wanted`.
    pub(crate) fn nearest_movable(
        &self,
        part: PartHandle,
        margin: f32,
        is_wanted: impl Fn(Owner) -> bool,
    ) -> Option<(Owner, RigidBodyHandle)> {
        let (own, solid) = (&self.physics.colliders[part.collider], self.solid(part));
        let candidates = self.physics.colliders.iter().filter_map(|(_, collider)| {
            let (body, other) = (collider.parent()?, solid_of(&self.physics, collider));
            let is_candidate = self.physics.bodies[body].is_dynamic()
                && self.physics.bodies[body].is_enabled()
                && Owner::of(collider).body() != Owner::of(own).body()
                && is_wanted(Owner::of(collider))
                && !self.is_worn_with(part, collider)
                && own.collision_groups().test(collider.collision_groups())
                && solid.is_within(margin, &other);
            is_candidate.then(|| (other.distance_to(solid.pose.translation), Owner::of(collider), body))
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, owner, body)| (owner, body))
    }

    pub(crate) fn distance_to_body(&self, body: RigidBodyHandle, point: Vec3) -> f32 {
        let colliders = self.physics.bodies.get(body).into_iter().flat_map(RigidBody::colliders);
        colliders
            .map(|&collider| solid_of(&self.physics, &self.physics.colliders[collider]).distance_to(point))
            .fold(f32::MAX, f32::min)
    }

    /// Scenery that `part` collides with, other than `ignored`, within `radius` of a line.
    pub(crate) fn obstacle(
        &self,
        part: PartHandle,
        line: [Vec3; 2],
        radius: f32,
        ignored: &[SceneryId],
    ) -> Option<SceneryId> {
        let piece = |owner: Owner| if let Owner::Scenery(id) = owner { Some(id) } else { None };
        self.occupant(part, line, radius, |owner| piece(owner).is_some_and(|id| !ignored.contains(&id)))
            .and_then(piece)
    }

    /// Likewise for anything whose owner `counts`.
    pub(crate) fn occupant(
        &self,
        part: PartHandle,
        [from, to]: [Vec3; 2],
        radius: f32,
        counts: impl Fn(Owner) -> bool,
    ) -> Option<Owner> {
        let counts =
            |_, collider: &Collider| counts(Owner::of(collider)) && !self.is_worn_with(part, collider);
        let filter = QueryFilter::new()
            .groups(self.physics.colliders[part.collider].collision_groups())
            .predicate(&counts);
        let capsule = Capsule::new(Vec3::ZERO, to - from, radius);
        self.physics
            .intersect_shape(Pose::from_translation(from), &capsule, filter)
            .next()
            .map(|hit| Owner::of(hit.1))
    }

    /// Whether no scenery that `part` collides with reaches into a box.
    pub(crate) fn is_free_of_scenery(&self, part: PartHandle, bounds: Bounds) -> bool {
        let counts = |_, collider: &Collider| {
            Owner::of(collider).body().is_none() && !self.is_worn_with(part, collider)
        };
        let filter = QueryFilter::new()
            .groups(self.physics.colliders[part.collider].collision_groups())
            .predicate(&counts);
        let (centre, cuboid) = (bounds.center(), Cuboid::new(bounds.extents().abs() / 2.0));
        self.physics.intersect_shape(Pose::from_translation(centre), &cuboid, filter).next().is_none()
    }

    /// The scenery's colliders whose boxes meet `bounds`.
    pub(crate) fn scenery_in(
        &self,
        bounds: Bounds,
    ) -> impl Iterator<Item = (ColliderHandle, PosedShape<'_>)> {
        let near = self.physics.intersect_aabb_conservative(bounds, QueryFilter::new());
        near.filter(|(_, collider)| Owner::of(collider).body().is_none())
            .map(|(handle, collider)| (handle, solid_of(&self.physics, collider)))
    }

    /// Whether `part`'s body wears a collider.
    fn is_worn_with(&self, part: PartHandle, collider: &Collider) -> bool {
        self.filter.is_worn_by(Owner::of(collider), Owner::of(&self.physics.colliders[part.collider]))
    }

    /// The first scenery that `part` collides with, straight down from `from`. Held and worn things do not count.
    pub(crate) fn ground_under(&self, part: PartHandle, from: Vec3, depth: f32) -> Option<GroundHit> {
        self.ground_in(self.physics.colliders[part.collider].collision_groups(), from, depth)
    }

    pub(super) fn ground_in(&self, groups: InteractionGroups, from: Vec3, depth: f32) -> Option<GroundHit> {
        let is_held = |id: SceneryId| self.is_live_scenery(id) && self.is_scenery_tied(id);
        let is_ground = |_, collider: &Collider| matches!(Owner::of(collider), Owner::Scenery(id) if !is_held(id) && !self.is_worn(id));
        let (ray, filter) =
            (Ray::new(from, Vec3::NEG_Y), QueryFilter::new().groups(groups).predicate(&is_ground));
        let (collider, hit) = self.physics.cast_ray_and_get_normal(&ray, depth, true, filter)?;
        let Owner::Scenery(piece) = Owner::of(&self.physics.colliders[collider]) else { return None };
        let point = ray.point_at(hit.time_of_impact);
        // A ray that starts inside something finds no surface.
        (hit.time_of_impact > 0.0).then(|| GroundHit {
            piece,
            point,
            normal: hit.normal,
            velocity: self.scenery_velocity(piece, point),
        })
    }
}
