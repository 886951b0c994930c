//! The path of a foot through the air: the motion model's, warped to where it left and where it lands.

use super::foot_roll::FootRoll;
use super::stride::Stride;
use crate::Side;
use crate::animation::motion::{GaitKey, StepPhase};
use crate::body::ragdoll::FloorPose;
use crate::control::balance::BalanceContext;
use crate::control::balance::stance::LEVEL;
use crate::core::math::{Pose, Quat, Vec3, smoothstep};
use std::f32::consts::PI;
use std::ops::Range;

/// How far the sole clears the ground in mid-swing, in leg lengths.
const CLEARANCE: f32 = 0.035;

/// The shares of the swing in which the foot goes up a stair, and down one.
const CLIMBING: Range<f32> = -0.1..0.5;
const DESCENDING: Range<f32> = 0.5..1.0;

/// Those in which it travels meanwhile, so that it clears the stair's edge.
const TRAVELLING_UP: Range<f32> = 0.15..0.95;
const TRAVELLING_DOWN: Range<f32> = 0.0..0.8;

/// A rise of this many leg lengths between level treads is a stair.
const STAIR: Range<f32> = 0.02..0.08;

#[derive(Clone, Copy)]
pub(super) struct Swing {
    pub side: Side,
    /// The flat foot that it rolled off from, and its pitch as it left.
    pub from: Pose,
    pub from_pitch: f32,
    pub to: FloorPose,
    /// From 0 to 1, in this many seconds.
    pub done: f32,
    pub seconds: f32,
}

impl Swing {
    /// The foot's pose now, and that without its pitch. `to` is the flat foot where it lands, and `keys` are for now and for then.
    pub fn foot(
        &self,
        context: &BalanceContext,
        roll: &FootRoll,
        stride: Stride,
        to: Pose,
        [now, last]: [&GaitKey; 2],
    ) -> [Pose; 2] {
        let (done, leg) = (self.done.min(1.0), context.leg_length());
        let eased = |range: Range<f32>| smoothstep(range.start, range.end, done);
        let rise = to.translation.y - self.from.translation.y;
        let is_level = [self.from, to].iter().all(|foot| (foot.rotation * Vec3::Y).y > LEVEL);
        let stair = f32::from(is_level) * smoothstep(STAIR.start, STAIR.end, rise.abs() / leg);
        let travel = now.swing_travel
            + (eased(if rise < 0.0 { TRAVELLING_DOWN } else { TRAVELLING_UP }) - now.swing_travel) * stair;
        let climbed = travel + (eased(if rise < 0.0 { DESCENDING } else { CLIMBING }) - travel) * stair;

        let first = Stride { phase: StepPhase::SingleSupport(0.0), ..stride }.key(context).0;
        let pitch = now.trailing_pitch + (self.from_pitch - first.trailing_pitch) * (1.0 - eased(0.0..0.3));
        let ends = [roll.rolled(self.from, self.from_pitch), roll.rolled(to, last.trailing_pitch)];
        let mut ankle = ends[0].translation.lerp(ends[1].translation, travel);
        let lift = ankle.y - (self.from.translation.y + rise * travel) + now.swing_lift * leg;
        let clearance = CLEARANCE * context.leg_unit() * (PI * done).sin().max(0.0).sqrt();
        let least =
            roll.rise(pitch) * eased(0.0..0.1) + clearance * eased(0.0..0.15) * (1.0 - eased(0.8..1.0));
        ankle.y = self.from.translation.y + rise * climbed + lift.max(least);
        let rotation = self.from.rotation.slerp(to.rotation, eased(0.0..0.9));
        [rotation * Quat::from_rotation_x(pitch), rotation].map(|rotation| Pose::from_parts(ankle, rotation))
    }
}
