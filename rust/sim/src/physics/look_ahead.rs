//! Has a fast body's contacts found as far off as it may travel in a tick, so that it skips past nothing.
//!
//! A joint can hand one part's speed to the next within the tick. So against the scenery, each part of a jointed body
//! looks as far ahead as the fastest one does.

use super::{Bounds, BoundsExt, Owner, PREDICTION_DISTANCE, World};
use crate::core::math::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Collider, QueryFilter, Ray, RigidBody, RigidBodyHandle};

/// A distant pair counts if its paths come within this many metres.
const GRAZING_DISTANCE: f32 = 0.005;

impl World {
    pub(super) fn look_ahead(&mut self, dynamic: &[RigidBodyHandle], dt: f32) {
        self.fast_bodies.clear();
        for &handle in dynamic {
            let body = &self.physics.bodies[handle];
            let (skin, owner) = (
                self.travel_beyond_prediction(body, dt),
                body.colliders().first().map(|&own| Owner::of(&self.physics.colliders[own])),
            );
            if let Some(id) = owner.and_then(Owner::body).filter(|_| skin > 0.0) {
                let fastest = self
                    .fast_bodies
                    .iter_mut()
                    .rfind(|fast| fast.0 == id)
                    .map(|fast| fast.1 = fast.1.max(skin));
                self.fast_bodies.extend(fastest.is_none().then_some((id, skin)));
            }
        }
        for &handle in dynamic {
            let body = &self.physics.bodies[handle];
            for &own in body.colliders() {
                let collider = &self.physics.colliders[own];
                let skin = match Owner::of(collider).body() {
                    Some(id) => self.fast_bodies.iter().find(|fast| fast.0 == id).map_or(0.0, |fast| fast.1),
                    None => self.travel_beyond_prediction(body, dt),
                };
                if collider.contact_skin() != skin {
                    self.physics.colliders[own].set_contact_skin(skin);
                }
            }
        }
    }

    /// After the solver, and before its collider follows: takes back a fast part whose centre has gone through the fixed
    /// level all the same, as can happen in a crash. It keeps its velocity, for the next tick's contacts to stop.
    pub(super) fn stop_at_level(&mut self, handle: RigidBodyHandle) -> Option<()> {
        let body = &self.physics.bodies[handle];
        let own = *body.colliders().first()?;
        let collider = Some(&self.physics.colliders[own])
            .filter(|collider| collider.contact_skin() > 0.0 && Owner::of(collider).body().is_some())?;
        let from = *collider.position() * body.local_center_of_mass();
        let (direction, travel) = (body.center_of_mass() - from).normalize_and_length();
        let is_solid = |handle, other: &Collider| {
            !self.filter.is_passing(own, handle)
                && Owner::of(other).body().is_none()
                && !self.filter.is_worn_by(Owner::of(other), Owner::of(collider))
        };
        let filter = QueryFilter::only_fixed().groups(collider.collision_groups()).predicate(&is_solid);
        let (_, distance) = self
            .physics
            .cast_ray(&Ray::new(from, direction), travel, true, filter)
            .filter(|hit| hit.1 > 0.0)?;
        let allowed = (distance - collider.shape().ccd_thickness()).max(0.0);
        let stopped = body.position().append_translation(direction * (allowed - travel));
        self.physics.bodies[handle].set_position(stopped, true);
        Some(())
    }

    /// How much farther than contacts are found anyway a body goes over its floor.
    fn travel_beyond_prediction(&self, body: &RigidBody, dt: f32) -> f32 {
        let (centre, travel) = (body.center_of_mass(), expected_velocity(body, dt) * dt);
        if travel.length_squared() < (PREDICTION_DISTANCE / 2.0).powi(2) {
            return 0.0;
        }
        let carried = self.floor_motion_near(Bounds::around(centre, 0.0)) * centre - centre;
        (travel.distance(carried).min(travel.length()) - PREDICTION_DISTANCE / 2.0).max(0.0)
    }
}

/// The velocity that a body will have, unless something stops it.
fn expected_velocity(body: &RigidBody, dt: f32) -> Vec3 {
    body.linvel() + body.user_force() * body.mass_properties().effective_inv_mass * dt
}

/// Which of the two is a jointed part, if the other is scenery.
pub(super) fn limb_on_scenery(colliders: [&Collider; 2], bodies: [&RigidBody; 2]) -> Option<usize> {
    (0..2)
        .find(|&own| super::solver::is_jointed(bodies[own]) && Owner::of(colliders[1 - own]).body().is_none())
}

/// Whether two that are still well apart may meet in this tick. A contact's plane reaches far beyond its collider,
/// so without this a fast hand would be turned aside by an edge that it only passes.
pub(super) fn may_meet(colliders: [&Collider; 2], bodies: [&RigidBody; 2], dt: f32) -> bool {
    if limb_on_scenery(colliders, bodies).is_some() {
        return true;
    }
    let ([first, second], [from, to]) = (colliders, bodies.map(|body| expected_velocity(body, dt)));
    let options = ShapeCastOptions {
        max_time_of_impact: dt,
        target_distance: GRAZING_DISTANCE,
        stop_at_penetration: true,
        compute_impact_geometry_on_penetration: false,
    };
    from.distance(to) * dt > PREDICTION_DISTANCE - GRAZING_DISTANCE
        && !matches!(
            query::cast_shapes(
                first.position(),
                from,
                first.shape(),
                second.position(),
                to,
                second.shape(),
                options
            ),
            Ok(None)
        )
}

/// The points by which a fast limb may come down on the scenery that it nears, besides those that face it now. A foot that
/// lands on its toe swings its heel down within the tick. Gives each one's spot on the scenery and its height over that.
///
/// The scenery has the `spot`, where it faces along `normal`.
pub(super) fn outer_points(
    limb: &Collider,
    scenery: &Collider,
    spot: Vec3,
    normal: Vec3,
) -> impl Iterator<Item = (Vec3, f32)> {
    /// How far the directions in which those are sought lean toward the scenery.
    const SLOPE: f32 = 0.5;
    /// A point counts if the scenery goes on under it, to within this many metres.
    const FLATNESS: f32 = 0.005;
    let (first, second) = normal.any_orthonormal_pair();
    [first, second, -first, -second].into_iter().filter_map(move |aside| {
        let point = limb.shape().as_support_map()?.support_point(limb.position(), aside - normal * SLOPE);
        let height = (point - spot).dot(normal);
        let under = point - normal * height;
        let probe = Ray::new(under + normal * FLATNESS, -normal);
        scenery.shape().intersects_ray(scenery.position(), &probe, 2.0 * FLATNESS).then_some((under, height))
    })
}
