//! Where a foot may land, and where it should on the way to a goal. Lengths are in leg lengths.

use super::BalanceContext;
use super::stance::Stance;
use crate::Side;
use crate::body::ragdoll::{FloorPose, LocomotionGoal};
use crate::core::math::{Vec3, smoothstep, wrap_angle, yaw_of};
use std::ops::Range;

/// How far a foot lands from the other one: ahead, behind and to its own side.
#[derive(Clone, Copy)]
pub(super) struct Stride([f32; 3]);

pub(super) const WALKING: Stride = Stride([0.48, 0.34, 0.52]);
pub(super) const LUNGING: Stride = Stride([0.74, 0.68, 0.72]);

/// How far a step turns a foot's toes out and in, in radians.
const TURN_OUT: f32 = 0.95;
const TURN_IN: f32 = 0.25;

/// A goal that is farther than this is walked toward, and a nearer one shuffled to.
const FAR: Range<f32> = 0.55..1.0;

/// A turn counts as a step of this length for each radian.
const TURN_LENGTH: f32 = 0.22;

pub(super) struct Footsteps<'a> {
    pub context: &'a BalanceContext<'a>,
    pub stance: &'a Stance,
}

impl Footsteps<'_> {
    /// The place nearest to `wanted` at which a foot can land, while the other stands at `other`.
    pub fn within(
        &self,
        Stride([ahead, behind, aside]): Stride,
        side: Side,
        wanted: FloorPose,
        other: FloorPose,
    ) -> FloorPose {
        let (leg, sign) = (self.context.leg_length(), side.sign());
        let frame = FloorPose { yaw: other.yaw - self.stance.walking[side.other() as usize].yaw, ..other };
        let wanted = frame.inverse().then(wanted);
        // The clip's own stance is always allowed, however wide it is.
        let own = frame
            .inverse()
            .then(self.stance.over(side.other(), other).then(self.stance.soles[side as usize]));
        if own.centre.distance(wanted.centre) < 0.1 * leg && wrap_angle(own.yaw - wanted.yaw).abs() < 0.3 {
            return frame.then(wanted);
        }
        let least = self.context.blueprint.least_width();
        let room =
            [(aside * leg - least).max(0.2 * leg), leg * if wanted.centre.z > 0.0 { ahead } else { behind }];
        let shares =
            Vec3::new((wanted.centre.x * sign - least).max(0.0) / room[0], 0.0, wanted.centre.z / room[1])
                .clamp_length_max(1.0);
        frame.then(FloorPose {
            centre: Vec3::new((least + shares.x * room[0]) * sign, 0.0, shares.z * room[1]),
            yaw: (wanted.yaw * sign).clamp(-TURN_IN, TURN_OUT) * sign,
        })
    }

    /// Where a foot lands next on the way to a goal, while the other stands at `other`.
    pub fn toward(&self, locomotion_goal: &LocomotionGoal, side: Side, other: FloorPose) -> FloorPose {
        let body = other.then(self.stance.walking[side.other() as usize].inverse());
        let (way, unit) = (locomotion_goal.goal.centre - body.centre, self.context.leg_unit());
        let far = if locomotion_goal.stops {
            smoothstep(FAR.start * unit, FAR.end * unit, way.length())
        } else {
            1.0
        };
        let facing = FloorPose { yaw: yaw_of(way), ..locomotion_goal.goal };
        let goal = locomotion_goal.goal.lerp(facing, if locomotion_goal.keeps_facing { 0.0 } else { far });
        // It turns before it strides out, and the stance opens only once the turn is nearly made.
        let turn = wrap_angle(goal.yaw - body.yaw);
        let turning = smoothstep(TURN_OUT, 2.0 * TURN_OUT, turn.abs());
        let next = FloorPose {
            centre: body.centre + way.clamp_length_max(unit) * (1.0 - 0.85 * turning * far),
            yaw: body.yaw + turn.clamp(-TURN_OUT, TURN_OUT),
        };
        let sole =
            self.stance.soles[side as usize].lerp(self.stance.walking[side as usize], far.max(turning));
        let stride = Stride(
            [0, 1, 2]
                .map(|way| WALKING.0[way] + 0.5 * locomotion_goal.haste * (LUNGING.0[way] - WALKING.0[way])),
        );
        self.within(stride, side, next.then(sole), other)
    }

    /// How much of a step it is from one place to another, in leg lengths.
    pub fn length(&self, from: FloorPose, to: FloorPose) -> f32 {
        (from.centre.distance(to.centre) / self.context.leg_unit())
            .max(TURN_LENGTH * wrap_angle(to.yaw - from.yaw).abs())
    }

    /// The point of a sole that is nearest to `point`, a little in from its edge.
    pub fn on_sole(&self, side: Side, sole: FloorPose, point: Vec3) -> Vec3 {
        let half = 0.7 * self.context.blueprint.part(side.foot()).bounds.half_extents().with_y(0.0);
        sole.centre + sole.rotation() * (sole.rotation().inverse() * (point - sole.centre)).clamp(-half, half)
    }

    /// Likewise for the area between two soles. Also gives the share of the weight on the right one.
    pub fn on_soles(&self, soles: [FloorPose; 2], point: Vec3) -> (Vec3, f32) {
        let across = soles[1].centre - soles[0].centre;
        let share =
            ((point - soles[0].centre).dot(across) / across.length_squared().max(1e-9)).clamp(0.0, 1.0);
        (self.on_sole(Side::Left, soles[0].lerp(soles[1], share), point), share)
    }
}
