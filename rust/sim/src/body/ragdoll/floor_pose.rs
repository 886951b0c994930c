//! Where a body or a foot stands, and where a body is asked to walk.

use super::Blueprint;
use crate::animation::Frames;
use crate::core::math::{Pose, Quat, Vec3, flat, wrap_angle, yaw_of};
use crate::{Part, Side};

/// A point on the floor plan, and a direction to face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FloorPose {
    /// Under a body's centre of mass, or the middle of a sole. Its height is zero.
    pub centre: Vec3,
    pub yaw: f32,
}

impl FloorPose {
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    /// The place that is at `local` in this one's space.
    pub fn then(self, local: Self) -> Self {
        Self { centre: self.centre + self.rotation() * local.centre, yaw: wrap_angle(self.yaw + local.yaw) }
    }

    /// After a move in the world that turns only about the vertical.
    pub fn moved(self, by: Pose) -> Self {
        Self { centre: flat(by * self.centre), yaw: wrap_angle(self.yaw + yaw_of(by.rotation * Vec3::Z)) }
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

/// These are for humanoids.
impl Blueprint {
    pub(crate) fn place(&self, frames: &Frames) -> FloorPose {
        let left: Vec3 =
            [Part::Hips, Part::Chest].map(|part| frames[part as usize].rotation * Vec3::X).into_iter().sum();
        FloorPose { centre: flat(self.centre_of_mass(frames)), yaw: yaw_of(left.cross(Vec3::Y)) }
    }

    pub(crate) fn sole(&self, side: Side, foot: Pose) -> FloorPose {
        let bounds = self.part(side.foot()).bounds;
        FloorPose { centre: flat(foot * bounds.center().with_y(bounds.mins.y)), yaw: heading(foot.rotation) }
    }

    /// From the hip to the ankle, in metres.
    pub(crate) fn leg_length(&self) -> f32 {
        let length = |part| self.humanoid.as_ref().map_or(0.0, |humanoid| humanoid.length(part));
        (length(Part::LeftUpperLeg) + length(Part::LeftLowerLeg)) * self.scale
    }

    /// How near the middles of the soles can be, side by side.
    pub(crate) fn least_width(&self) -> f32 {
        (1.1 * self.part(Part::LeftFoot).bounds.extents().x).max(0.19 * self.leg_length())
    }

    /// How far the hips rise, with the legs no straighter than they are, once the ankles are at `feet`.
    pub(crate) fn rise_over(&self, frames: &Frames, feet: [Vec3; 2]) -> f32 {
        let rise = |side: Side| {
            let [hip, _, ankle] = side.leg().map(|part| frames[part as usize].translation);
            (hip.distance_squared(ankle) - flat(hip - feet[side as usize]).length_squared()).max(0.0).sqrt()
                - (hip.y - ankle.y)
        };
        rise(Side::Left).min(rise(Side::Right)).max(-0.1 * self.leg_length())
    }

    /// The soles side by side under the hips, in the space of the body's place.
    pub(crate) fn square_soles(&self, frames: &Frames) -> [FloorPose; 2] {
        /// In radians.
        const TOE_OUT: f32 = 0.08;
        let hips = [Part::LeftUpperLeg, Part::RightUpperLeg].map(|part| frames[part as usize].translation);
        let width = hips[0].distance(hips[1]).max(self.least_width());
        Side::BOTH
            .map(|side| FloorPose { centre: Vec3::X * side.sign() * width / 2.0, yaw: TOE_OUT * side.sign() })
    }
}

/// The direction in which a part faces across the floor, however it is pitched.
pub(crate) fn heading(rotation: Quat) -> f32 {
    yaw_of((rotation * Vec3::X).cross(Vec3::Y))
}

/// A walk that the body makes by its own steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocomotionGoal {
    pub goal: FloorPose,
    /// Otherwise the goal is only on the way, and another goal follows before it is reached.
    pub stops: bool,
    /// It never turns to the way that it goes, as when it backs away.
    pub keeps_facing: bool,
    /// It ends with its feet side by side, whatever the clip's stance is.
    pub squares: bool,
    /// From 0, a stroll, to 1, a brisk walk.
    pub haste: f32,
}

impl LocomotionGoal {
    /// Follows a pull along `toward` from `here`, by `offset`, and turns most of the way to it.
    pub(crate) fn led(here: FloorPose, toward: Vec3, offset: Vec3, haste: f32) -> Self {
        /// The pull may stay this many radians to one side.
        const SLANT: f32 = 0.3;
        let turn = wrap_angle(yaw_of(toward) - here.yaw);
        let goal =
            FloorPose { centre: here.centre + offset, yaw: here.yaw + turn - turn.clamp(-SLANT, SLANT) };
        Self { goal, stops: false, keeps_facing: true, squares: false, haste }
    }

    pub fn to(goal: FloorPose) -> Self {
        Self { goal, stops: true, keeps_facing: false, squares: false, haste: 0.0 }
    }
}
