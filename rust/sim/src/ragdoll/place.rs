//! Where a body or a foot stands, and where a body is asked to walk.

use crate::math::{Pose, Quat, Vec3, wrap_angle, yaw_of};

/// A point on the floor plan, and a direction to face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// Under a body's centre of mass, or the middle of a sole. Its height is zero.
    pub centre: Vec3,
    pub yaw: f32,
}

impl Place {
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    /// The place that is at `local` in this one's space.
    pub fn then(self, local: Self) -> Self {
        Self { centre: self.centre + self.rotation() * local.centre, yaw: wrap_angle(self.yaw + local.yaw) }
    }

    pub fn inverse(self) -> Self {
        Self { centre: self.rotation().inverse() * -self.centre, yaw: -self.yaw }
    }

    pub fn lerp(self, other: Self, weight: f32) -> Self {
        Self {
            centre: self.centre.lerp(other.centre, weight),
            yaw: self.yaw + wrap_angle(other.yaw - self.yaw) * weight,
        }
    }

    /// The move in the world that takes this place to `other`.
    pub fn move_to(self, other: Self) -> Pose {
        let moved = other.then(self.inverse());
        Pose::from_parts(moved.centre, moved.rotation())
    }
}

/// The direction in which a part faces across the floor, however it is pitched.
pub(crate) fn heading(rotation: Quat) -> f32 {
    yaw_of((rotation * Vec3::X).cross(Vec3::Y))
}

/// A walk that the body makes by its own steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Errand {
    pub goal: Place,
    /// Otherwise the goal is only on the way, and another errand follows before it is reached.
    pub stops: bool,
    /// It never turns to the way that it goes, as when it backs away.
    pub keeps_facing: bool,
}

impl Errand {
    pub fn to(goal: Place) -> Self {
        Self { goal, stops: true, keeps_facing: false }
    }
}
