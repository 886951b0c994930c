//! A part's inertia.

use crate::core::math::Vec3;
use rapier3d::prelude::{MassProperties, SharedShape};
use std::ops::Range;

/// No part's radius of gyration is less than this share of the body's height. A hand with its true
/// inertia is too light for the solver to pass a forearm's torque through.
const MIN_GYRATION: f32 = 0.06;

/// Likewise for a link of the trunk. The limits at both of its ends must hold against the whole body.
const LINK_GYRATION: f32 = 0.11;

/// A part gets the same inertia about all axes, so that a thin one does not spin up about its length.
pub(crate) fn round_inertia(hull: &SharedShape, mass: f32, height: f32, is_link: bool) -> MassProperties {
    let bounds = hull.compute_local_aabb();
    let squares = bounds.half_extents() * bounds.half_extents();
    // Between an ellipsoid's (1/5) and a box's (1/3).
    let gyration_squared = (squares.element_sum() - squares.min_element()) / 4.0;
    let least = if is_link { LINK_GYRATION } else { MIN_GYRATION };
    MassProperties::new(
        bounds.center(),
        mass,
        Vec3::splat(mass * gyration_squared.max((least * height).powi(2))),
    )
}

/// In kilograms. Between people, mass grows with about the 2.5th power of the height.
pub(crate) fn mass_for_height(height: f32) -> f32 {
    const ADULT_MASS: f32 = 70.0;
    const ADULT_HEIGHTS: Range<f32> = 1.6..1.9;
    (ADULT_MASS * (height / height.clamp(ADULT_HEIGHTS.start, ADULT_HEIGHTS.end)).powf(2.5))
        .clamp(0.1, 10_000.0)
}
