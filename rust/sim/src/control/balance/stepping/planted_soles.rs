//! Where the soles are meant to stand.
//!
//! A sole that bears weight is where it really is, but is held to its heading, or the other leg's swing would spin it. One that
//! bears none is held to its place too, or it would trail along with the body and never reach the ground.

use crate::Side;
use crate::body::ragdoll::FloorPose;
use crate::control::balance::BalanceContext;
use crate::core::math::{Pose, lag_step, smoothstep, wrap_angle};

/// A sole is brought back by at most this many radians and leg lengths, and gives in over this many seconds.
const MOST_TWIST: f32 = 0.3;
const MOST_SLIDE: f32 = 0.15;
const GIVING_LAG: f32 = 0.5;

/// The share of the weight under which a sole is firmly planted.
pub(super) const PLANTED_LOAD: f32 = 0.25;

#[derive(Default)]
pub(super) struct PlantedSoles([Option<FloorPose>; 2]);

impl PlantedSoles {
    pub fn plant(&mut self, side: Side, sole: FloorPose) {
        self.0[side as usize] = Some(sole);
    }

    pub fn shift(&mut self, by: Pose) {
        self.0 = self.0.map(|sole| Some(sole?.moved(by)));
    }

    pub fn follow(&mut self, context: &BalanceContext, side: Side, actual: FloorPose) -> FloorPose {
        let (sole, kept) =
            (self.0[side as usize].get_or_insert(actual), 1.0 - lag_step(GIVING_LAG, context.dt));
        let looseness = 1.0 - smoothstep(0.0, PLANTED_LOAD, context.loads[side as usize]);
        *sole = FloorPose {
            centre: actual.centre
                + (sole.centre - actual.centre).clamp_length_max(MOST_SLIDE * context.leg_length())
                    * kept
                    * looseness,
            yaw: actual.yaw + wrap_angle(sole.yaw - actual.yaw).clamp(-MOST_TWIST, MOST_TWIST) * kept,
        };
        *sole
    }
}
