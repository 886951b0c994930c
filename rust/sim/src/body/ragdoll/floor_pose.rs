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
    pub fn leg_length(&self) -> f32 {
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
    /// In m/s. Without one it goes at its gait's usual speed.
    pub speed: Option<f32>,
}

impl LocomotionGoal {
    /// Goes from `here` at `velocity`, and turns most of the way to `facing`.
    pub(crate) fn led(here: FloorPose, velocity: Vec3, facing: Vec3) -> Self {
        /// In radians.
        const SLANT: f32 = 0.08;
        /// In m/s.
        const SLOWEST: f32 = 0.2;
        let turn = wrap_angle(yaw_of(facing) - here.yaw);
        let goal =
            FloorPose { centre: here.centre + velocity, yaw: here.yaw + turn - turn.clamp(-SLANT, SLANT) };
        Self {
            goal,
            stops: false,
            keeps_facing: true,
            squares: false,
            speed: Some(velocity.length().max(SLOWEST)),
        }
    }

    pub(crate) fn is_led(&self) -> bool {
        !self.stops && self.keeps_facing
    }

    pub fn to(goal: FloorPose) -> Self {
        Self { goal, stops: true, keeps_facing: false, squares: false, speed: None }
    }

    /// A goal that is only on the way gives a direction, so this puts it far enough from `here` that no step is cut short.
    pub(crate) fn extended_from(self, here: Vec3, leg_length: f32) -> Self {
        /// In leg lengths.
        const DISTANCE: f32 = 4.0;
        let centre = here + (self.goal.centre - here).normalize_or_zero() * DISTANCE * leg_length;
        if self.stops { self } else { Self { goal: FloorPose { centre, ..self.goal }, ..self } }
    }
}
