//! Where a foot may land, and where it should on the way to a goal. Lengths are in leg lengths.

use super::stride::gait_for;

use crate::Side;
use crate::animation::motion::time_unit;
use crate::body::ragdoll::{FloorPose, LocomotionGoal};
use crate::control::balance::BalanceContext;
use crate::control::balance::stance::{LEVEL, MOST_STAIR, Stance};
use crate::core::math::{Vec3, smoothstep, wrap_angle, yaw_of};
use std::ops::Range;

/// How far a foot may land from the other one.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    ahead: f32,
    behind: f32,
    aside: f32,
}

pub(super) const LUNGING: Reach = Reach { ahead: 0.8, behind: 0.68, aside: 0.72 };
const WALKING: Reach = Reach { ahead: 0.95, behind: 0.65, aside: 0.55 };

/// A step is at most this much longer than the one before it.
const MOST_LENGTHENING: f32 = 0.55;

/// How far a step turns a foot's toes out and in, in radians.
const TURN_OUT: f32 = 1.5;
const TURN_IN: f32 = 0.55;

/// It shortens its stride for a turn of this many radians, down to this share.
const SHARP_TURN: Range<f32> = 0.65..2.0;
const TURNING_STRIDE: f32 = 0.1;

/// A step along a route ends at most this far beside it.
const MOST_STRAYING: f32 = 0.15;

/// A goal that is farther than this is walked toward, and a nearer one stepped to with the facing that it asks for.
const FAR: Range<f32> = 0.55..1.0;

/// The last few steps to a goal are of one length.
const EVEN_STEPS: f32 = 3.0;

/// A turn counts as a step of this length for each radian.
const TURN_LENGTH: f32 = 0.36;

/// A step that would climb or drop by more than this, on a slope, or by more than a stair, is shortened by this factor at a time.
const MOST_RISE: f32 = 0.19;
const SHORTENING: f32 = 0.85;

/// A step that climbs or drops by this much is steep. It loses this share of the gait's roll and swing.
const STEEP: Range<f32> = 0.05..0.14;
const CLIMBING_FLATNESS: f32 = 0.6;

/// Where a foot stands or will.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub side: Side,
    pub place: FloorPose,
    /// Of the ground, in metres.
    pub height: f32,
    /// How far ahead of the other foot it lands.
    pub length: f32,
}

/// A full step at some speed.
pub(super) struct Pace {
    pub length: f32,
    /// Of double and of single support.
    pub seconds: [f32; 2],
}

pub(super) struct Footsteps<'a> {
    pub context: &'a BalanceContext<'a>,
    pub stance: &'a Stance,
    /// The height of each sole.
    pub floors: [f32; 2],
}

impl Footsteps<'_> {
    /// The place nearest to `wanted` at which a foot can land, while the other stands at `other`.
    pub fn within(
        &self,
        Reach { ahead, behind, aside }: Reach,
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
        let turn = (wanted.yaw * sign).clamp(-TURN_IN, TURN_OUT);
        // A foot that is turned takes up more of the width.
        let half_length = self.context.blueprint.part(side.foot()).bounds.half_extents().z;
        let least =
            self.context.blueprint.least_width() + 0.6 * half_length * (turn.abs() - 0.15).max(0.0).sin();
        let room =
            [(aside * leg - least).max(0.2 * leg), leg * if wanted.centre.z > 0.0 { ahead } else { behind }];
        let shares =
            Vec3::new((wanted.centre.x * sign - least).max(0.0) / room[0], 0.0, wanted.centre.z / room[1])
                .clamp_length_max(1.0);
        frame.then(FloorPose {
            centre: Vec3::new((least + shares.x * room[0]) * sign, 0.0, shares.z * room[1]),
            yaw: turn * sign,
        })
    }

    /// In m/s.
    pub fn speed(&self, goal: &LocomotionGoal) -> f32 {
        let leg = self.context.leg_length();
        goal.speed.unwrap_or(self.context.gait.usual_speed * leg / time_unit(leg))
    }

    /// For a step that lands this far ahead. Legs that cannot stride far enough for the speed step more quickly.
    pub fn pace(&self, goal: &LocomotionGoal, length: f32) -> Pace {
        let (leg, gait) = (self.context.leg_length(), gait_for(self.context.gait, length));
        let (unit, longest) = (time_unit(leg), if length < 0.0 { WALKING.behind } else { WALKING.ahead });
        let speed = goal.speed.map_or(gait.usual_speed, |speed| speed * unit / leg);
        let times = gait.timing(speed);
        let wanted = (speed * (times[0] + times[1])).max(f32::EPSILON);
        Pace {
            length: wanted.min(longest),
            seconds: times.map(|time| time * unit * (longest / wanted).clamp(0.75, 1.0)),
        }
    }

    /// How far ahead of the `other` foot one lands.
    pub fn length_ahead(&self, side: Side, landing: FloorPose, other: FloorPose) -> f32 {
        let facing = FloorPose { yaw: landing.yaw - self.stance.walking[side as usize].yaw, ..other };
        facing.inverse().then(landing).centre.z / self.context.leg_length()
    }

    /// Where the foot that is at `from` lands next on the way to a goal, while the `other` stands.
    /// Unless the step `is_next`, the ground there may not be known yet.
    pub fn toward(&self, goal: &LocomotionGoal, other: Foothold, from: FloorPose, is_next: bool) -> Foothold {
        let (side, leg, unit) = (other.side.other(), self.context.leg_length(), self.context.leg_unit());
        let body = other.place.then(self.stance.walking[other.side as usize].inverse());
        let way = goal.goal.centre - body.centre;
        let far = smoothstep(FAR.start * unit, FAR.end * unit, way.length());
        let facing = goal
            .goal
            .lerp(FloorPose { yaw: yaw_of(way), ..goal.goal }, if goal.keeps_facing { 0.0 } else { far });
        // The way round is judged from between the feet, or splayed ones would each begin a half turn to the other side.
        let splay = 0.5 * wrap_angle(from.yaw - self.stance.walking[side as usize].yaw - body.yaw);
        let turn = wrap_angle(facing.yaw - body.yaw - splay) + splay;
        // It turns before it strides out, and the stance opens only once the turn is nearly made.
        let turning = smoothstep(SHARP_TURN.start, SHARP_TURN.end, turn.abs());
        let full = self
            .pace(goal, way.dot(body.rotation() * Vec3::Z))
            .length
            .min(other.length.abs() + MOST_LENGTHENING)
            * leg;
        let count = (way.length() / full).ceil().max(1.0);
        let length = if count <= EVEN_STEPS { way.length() / count } else { full };
        let mut stride = way.normalize_or_zero() * length * (1.0 - (1.0 - TURNING_STRIDE) * turning * far);
        let opening = far.max(turning).max(f32::from(count > 1.0));
        let sole = self.stance.soles[side as usize].lerp(self.stance.walking[side as usize], opening);
        let yaw = body.yaw + turn.clamp(-TURN_OUT, TURN_OUT);
        let mut hold = Foothold { side, ..other };
        for _ in 0..10 {
            hold.place = self.within(
                WALKING,
                side,
                FloorPose { centre: body.centre + stride, yaw }.then(sole),
                other.place,
            );
            let ground = self.context.ground(hold.place.centre.with_y(other.height));
            hold.height = ground.map_or(other.height, |ground| ground.point.y);
            let most = if ground.is_some_and(|ground| ground.normal.y < LEVEL) {
                MOST_RISE * leg
            } else {
                MOST_STAIR * unit
            };
            // A foot cannot cross the other, and what is left of such a stride would carry the body off a route's line.
            let made = hold.place.then(sole.inverse()).centre - body.centre;
            let strays = !goal.stops
                && !goal.keeps_facing
                && made.cross(way.normalize_or_zero()).y.abs() > MOST_STRAYING * leg;
            if (hold.height - other.height).abs() < most && (ground.is_some() || !is_next) && !strays {
                break;
            }
            stride *= SHORTENING;
        }
        // A stance with one foot ahead is no stride.
        let most = from.centre.distance(hold.place.centre) / leg;
        Foothold {
            length: self.length_ahead(side, hold.place, other.place).clamp(-most, most)
                * opening.max(0.5)
                * (1.0 - CLIMBING_FLATNESS * self.steepness(other, hold)),
            ..hold
        }
    }

    /// From 0 on the level to 1 for a stair.
    pub fn steepness(&self, from: Foothold, to: Foothold) -> f32 {
        smoothstep(STEEP.start, STEEP.end, (to.height - from.height).abs() / self.context.leg_length())
    }

    /// How much of a step it is from one place to another, in leg lengths.
    pub fn distance(&self, from: FloorPose, to: FloorPose) -> f32 {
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
