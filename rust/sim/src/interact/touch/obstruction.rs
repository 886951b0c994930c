//! What is in the way of a touch that is refused for want of room.

use crate::Part;
use crate::body::ragdoll::FloorPose;
use crate::core::math::Pose;
use crate::physics::SceneryId;

/// The nearest miss of all that the planner tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstruction {
    /// The toucher's part that does not fit, and where it would have to be.
    pub part: Part,
    pub pose: Pose,
    /// Where the toucher would stand.
    pub place: FloorPose,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// A part of the body that is to be touched.
    Target(Part),
    /// Another part of the toucher.
    Own(Part),
    /// A collider. Without one, the ground drops away or a bystander stands there.
    Level(Option<SceneryId>),
}
