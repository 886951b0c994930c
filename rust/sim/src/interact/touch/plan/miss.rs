//! Why a trial failed, and by how much, so that the nearest miss can be reported.

use super::super::{Obstacle, Obstruction, Refusal};
use crate::Part;
use crate::body::ragdoll::FloorPose;
use crate::core::math::Pose;

/// An obstruction with no measured depth counts as a miss of this many metres.
pub(super) const OBSTRUCTED_MISS: f32 = 0.1;

/// A trial that missed by less than this many metres may be tried again, for being possible if not comfortable.
pub(super) const NEAR_MISS: f32 = 0.06;

/// A turn of a radian counts as a miss of this many metres.
pub(super) const METRES_A_RADIAN: f32 = 0.3;

/// In metres, and its cause.
pub(super) struct Miss(pub f32, pub Cause);

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Reach,
    Joint(Part),
    Obstructed(Obstruction),
}

impl Cause {
    /// [`Miss::at`] says where the body stands.
    pub fn obstructed(part: Part, pose: Pose, obstacle: Obstacle) -> Self {
        Self::Obstructed(Obstruction { part, pose, obstacle, place: FloorPose::default() })
    }
}

impl Miss {
    pub fn at(mut self, place: FloorPose) -> Self {
        if let Cause::Obstructed(obstruction) = &mut self.1 {
            obstruction.place = place;
        }
        self
    }

    /// The least is reported. That the level is in the way says more than that some other place is a little too far.
    pub fn rank(&self) -> f32 {
        /// The level is only tried once all else fits, so it ranks as a miss of this many metres.
        const LEVEL_RANK: f32 = 0.0;
        match self.1 {
            Cause::Obstructed(Obstruction { obstacle: Obstacle::Level(_), .. }) => LEVEL_RANK,
            _ => self.0,
        }
    }

    pub fn refusal(&self, what: &str) -> Refusal {
        match self.1 {
            Cause::Reach => Refusal::OutOfReach { what: what.to_owned(), short_by_m: self.0 },
            Cause::Joint(part) => Refusal::JointLimit { part, by_radians: self.0 / METRES_A_RADIAN },
            Cause::Obstructed(obstruction) => Refusal::NoRoom { by_m: self.0, obstruction },
        }
    }
}

pub(super) fn within(excess: f32, cause: Cause) -> Result<(), Miss> {
    if excess > 0.0 { Err(Miss(excess, cause)) } else { Ok(()) }
}

/// Fails if `part`, at `pose`, is some way inside a part of the body that `whose` names.
pub(super) fn clear_of(
    deepest: Option<(f32, Part)>,
    whose: fn(Part) -> Obstacle,
    part: Part,
    pose: Pose,
) -> Result<(), Miss> {
    deepest.map_or(Ok(()), |(depth, other)| within(depth, Cause::obstructed(part, pose, whose(other))))
}
