//! Shares a body's mass between its parts.

use crate::Part;
use crate::math::Vec3;
use rapier3d::prelude::{MassProperties, SharedShape};

/// No part's radius of gyration is less than this share of the body's height. A hand with its true
/// inertia is too light for the solver to pass a forearm's torque through.
const MIN_GYRATION: f32 = 0.05;

/// About an adult's shares, with the ends made heavier so that jointed neighbours stay within 10:1.
fn share(part: Part) -> f32 {
    use Part::*;
    match part {
        Hips | Spine => 0.14,
        Chest => 0.18,
        Head => 0.07,
        LeftUpperArm | RightUpperArm => 0.028,
        LeftLowerArm | RightLowerArm => 0.017,
        LeftHand | RightHand => 0.008,
        LeftUpperLeg | RightUpperLeg => 0.11,
        LeftLowerLeg | RightLowerLeg => 0.048,
        LeftFoot | RightFoot => 0.024,
    }
}

/// Every part gets the same inertia about all axes, so that thin ones do not spin up about their length.
pub(crate) fn share_mass(
    hulls: &[SharedShape; Part::COUNT],
    total_mass: f32,
    height: f32,
) -> [MassProperties; Part::COUNT] {
    Part::ALL.map(|part| {
        let bounds = hulls[part as usize].compute_local_aabb();
        let squares = bounds.half_extents() * bounds.half_extents();
        // Between an ellipsoid's (1/5) and a box's (1/3).
        let gyration_squared = (squares.element_sum() - squares.min_element()) / 4.0;
        let mass = share(part) * total_mass;
        let inertia = mass * gyration_squared.max((MIN_GYRATION * height).powi(2));
        MassProperties::new(bounds.center(), mass, Vec3::splat(inertia))
    })
}
