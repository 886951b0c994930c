//! Poses a stepping body: the root over the pendulum, the hips at their height, and the feet on the ground or in their swing.

use super::foot_roll::FootRoll;
use super::hips_height::Leg;
use super::pendulum::Pendulum;
use super::planted_soles::PLANTED_LOAD;
use super::stride::Stride;
use super::swing::Swing;
use super::upper_body::UpperBody;
use crate::animation::BodyPose;
use crate::animation::motion::{GaitKey, pelvis};
use crate::body::ragdoll::FloorPose;
use crate::control::balance::BalanceContext;
use crate::control::balance::stance::{Stance, on_ground};
use crate::core::math::{Pose, Quat, Vec3, flat, lag_step, smoothstep, wrap_angle};
use crate::{Part, Side};
use std::f32::consts::PI;

/// How far the hips dip in steps that keep the clip's stance, in leg lengths.
const DIP: f32 = 0.012;

/// How long a foot's firmness, the facing and the change to a stride take to follow, in seconds.
const FOOTING_LAG: f32 = 0.06;
const TURN_LAG: f32 = 0.08;
const STRIDING_LAG: f32 = 0.2;

/// Likewise for the hips' height, in the clip's stance and in a stride. In a stride they rise no faster than this, in leg lengths a second.
const HEIGHT_LAG: [f32; 2] = [0.1, 0.01];
const MAX_CLIMB: f32 = 0.5;

/// They stop rising at this share of gravity, or the body would leave the ground. They never accelerate by more than the second.
const MAX_UNLOADING: f32 = 0.4;
const MAX_BOUNCE: f32 = 0.7;

/// Radians by which a heel may be higher or lower than the model's, to give the knee the model's bend.
const HEEL_FREEDOM: f32 = 0.3;

/// A leg that should bear weight and does not reaches this many leg lengths into the ground.
const PRESSING: f32 = 0.009;

/// A planted leg that bears no weight shortens by at most this many leg lengths.
const MAX_FOLDING: f32 = 0.04;

/// An ankle's spring is wound up by at most this many radians.
const MAX_WINDING: f32 = 0.15;

/// How the body stands in one tick.
pub(super) struct FootSupport {
    pub soles: [FloorPose; 2],
    /// Where the soles are to press, and the share of the weight on each.
    pub pressure: Vec3,
    pub shares: [f32; 2],
    pub stride: Stride,
    pub swing: Option<Swing>,
    /// It has some way to go.
    pub is_striding: bool,
    pub is_catching: bool,
    /// How far the ground moves in this tick.
    pub drift: Vec3,
}

pub(super) struct StepPose {
    rolls: [FootRoll; 2],
    upper_body: UpperBody,
    /// Of the ground under each foot.
    normals: [Vec3; 2],
    /// How firmly each foot is planted, from 0 to 1. Only a planted leg can right the hips.
    firmness: [f32; 2],
    height: f32,
    climb_rate: f32,
    /// From 0, in the clip's stance, to 1, in a walk.
    striding: f32,
    yaw: Option<f32>,
}

/// Each foot as it would lie flat where it stands or lands, and its pitch there.
struct Footing {
    flats: [Pose; 2],
    pitches: [f32; 2],
}

impl StepPose {
    pub fn new(context: &BalanceContext) -> Self {
        let normal = |side: Side| {
            context.ground(context.frame(side.foot()).translation).map_or(Vec3::Y, |ground| ground.normal)
        };
        Self {
            rolls: Side::BOTH.map(|side| FootRoll::new(context.blueprint, side)),
            upper_body: UpperBody::new(context),
            normals: Side::BOTH.map(normal),
            firmness: [1.0; 2],
            height: pelvis(&context.frames).y,
            climb_rate: 0.0,
            striding: 0.0,
            yaw: None,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.height += by.translation.y;
        self.yaw = self.yaw.map(|yaw| FloorPose { yaw, ..FloorPose::default() }.moved(by).yaw);
    }

    /// A real foot as it would be if it rolled flat, and its pitch.
    pub fn flat_foot(&self, context: &BalanceContext, side: Side) -> (Pose, f32) {
        self.rolls[side as usize].unrolled(context.frame(side.foot()), self.normals[side as usize])
    }

    pub fn apply(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        stance: &Stance,
        pendulum: &Pendulum,
        support: &FootSupport,
    ) {
        let FootSupport { stride, swing, drift, mut soles, .. } = *support;
        let (leading, trailing) = (stride.leading as usize, stride.leading.other() as usize);
        let (key, amplitude) = stride.key(context);
        let last_key = if swing.is_some() { stride.end().key(context).0 } else { key };
        let flats = Side::BOTH.map(|side| match swing.filter(|swing| swing.side == side) {
            Some(swing) => on_ground(
                context,
                side,
                swing.to,
                self.flat_foot(context, side.other()).0.translation.y - context.ankle_height(side),
            ),
            None => on_ground(context, side, soles[side as usize], context.frame(side.foot()).translation.y)
                .append_translation(drift),
        });
        self.normals = flats.map(|foot| foot.rotation * Vec3::Y);
        let mut footing = Footing { flats, pitches: [last_key.trailing_pitch; 2] };
        footing.pitches[leading] = key.leading_pitch;
        let in_air = swing.map(|swing| {
            let [foot, level] =
                swing.foot(context, &self.rolls[trailing], stride, flats[trailing], [&key, &last_key]);
            soles[trailing] = context.sole_place(swing.side, level);
            self.round_standing_foot(context, &swing, foot, flats[leading], stance)
        });

        let yaw = self.yaw.get_or_insert(stance.place.yaw);
        *yaw += wrap_angle(stance.between(soles).yaw - *yaw) * lag_step(TURN_LAG, context.dt);
        let place = FloorPose { centre: pendulum.centre, yaw: *yaw };
        self.striding +=
            (f32::from(support.is_striding) - self.striding) * lag_step(STRIDING_LAG, context.dt);
        let floor = flats[leading].translation.y.min(in_air.unwrap_or(flats[trailing]).translation.y);
        carry_root(context, target, stance.place.move_to(place), floor);
        self.upper_body.follow(context, &key.posture, support.is_catching);
        self.upper_body.apply(context, target, place.rotation(), self.striding);

        let standing = floor + stance.height - DIP * context.leg_length();
        let legs = Side::BOTH.map(|side| Leg::of(&target.frames(), side));
        let heights = [
            self.highest(legs[leading], &footing).min(standing),
            self.striding_height(legs, &footing, support, [&key, &last_key], pendulum.velocity),
        ];
        let reachable = match in_air {
            Some(foot) => legs[trailing].height_over(foot.translation, legs[trailing].reach()),
            None => self.highest(legs[trailing], &footing),
        };
        self.follow_height(
            context,
            (heights[0] + (heights[1] - heights[0]) * self.striding).min(reachable),
            drift.y,
        );
        let lift = Vec3::Y * (self.height - pelvis(&target.frames()).y);
        target.move_hips(lift);

        for leg in legs.map(|leg| leg.moved(lift)) {
            let index = leg.side as usize;
            let foot = match in_air.filter(|_| index == trailing) {
                Some(foot) => foot,
                None => {
                    let pitch = self.heel_pitch(leg, &footing, &key, amplitude * self.striding);
                    let mut foot = self.rolls[index].rolled(flats[index], pitch);
                    foot.rotation =
                        self.winding(context, leg.side, support, flats[index], pitch) * foot.rotation;
                    foot
                }
            };
            let is_planted = in_air.is_none() || index == leading;
            let planted = f32::from(is_planted) * smoothstep(0.0, PLANTED_LOAD, context.loads[index]);
            self.firmness[index] += (planted - self.firmness[index]) * lag_step(FOOTING_LAG, context.dt);
            // A leg that is off the ground is solved from where the hips really are, so that it lands as aimed.
            let actual_hips =
                context.frame(Part::Hips).append_translation(drift + pendulum.velocity * context.dt);
            let (aimed, mut foot) = (
                foot,
                (target.part(Part::Hips) * actual_hips.inverse() * foot).lerp(&foot, self.firmness[index]),
            );
            if is_planted {
                // But it does not fold under a body that sinks, and presses down if it is to bear weight.
                foot.translation.y -= PRESSING
                    * context.leg_length()
                    * (1.0 - self.firmness[index])
                    * smoothstep(0.0, PLANTED_LOAD, support.shares[index]);
                foot.translation.y =
                    foot.translation.y.min(aimed.translation.y + MAX_FOLDING * context.leg_length());
            }
            target.plant(leg.side, foot, soles[index].rotation() * Vec3::Z + place.rotation() * Vec3::Z);
        }
    }

    /// Moves a swinging foot out, as far as it takes to pass the standing one.
    fn round_standing_foot(
        &self,
        context: &BalanceContext,
        swing: &Swing,
        foot: Pose,
        standing: Pose,
        stance: &Stance,
    ) -> Pose {
        let outward =
            Quat::from_rotation_y(self.yaw.unwrap_or(stance.place.yaw)) * Vec3::X * swing.side.sign();
        let overlap =
            context.blueprint.least_width() - (foot.translation - standing.translation).dot(outward);
        foot.append_translation(outward * overlap.max(0.0) * (PI * swing.done.min(1.0)).sin())
    }

    /// The pelvis's height beyond which a standing leg does not reach, even with its heel up.
    fn highest(&self, leg: Leg, footing: &Footing) -> f32 {
        let (index, pitch) = (leg.side as usize, footing.pitches[leg.side as usize]);
        let over = |pitch: f32| {
            leg.height_over(self.rolls[index].rolled(footing.flats[index], pitch).translation, leg.reach())
        };
        over(pitch).max(over(pitch + HEEL_FREEDOM * behind(leg, footing.flats[index])))
    }

    /// The leading leg sets it. In the swing it sinks toward where the other one will set it.
    fn striding_height(
        &self,
        legs: [Leg; 2],
        footing: &Footing,
        support: &FootSupport,
        [key, last]: [&GaitKey; 2],
        velocity: Vec3,
    ) -> f32 {
        let (leading, trailing) = (support.stride.leading as usize, support.stride.leading.other() as usize);
        let over = |index: usize, pitch: f32, key: &GaitKey, travel: Vec3| {
            let ankle = self.rolls[index].rolled(footing.flats[index], pitch).translation;
            legs[index].moved(travel).height_over(ankle, legs[index].span(&key.posture))
        };
        let height = over(leading, key.leading_pitch, key, Vec3::ZERO);
        let Some(swing) = support.swing else { return height };
        let (done, travel) = (swing.done.min(1.0), velocity * swing.seconds * (1.0 - swing.done).max(0.0));
        let excess = (over(leading, last.leading_pitch, last, travel)
            - over(trailing, last.trailing_pitch, last, travel))
        .max(0.0);
        let descent =
            (footing.flats[leading].translation.y - footing.flats[trailing].translation.y).clamp(0.0, excess);
        height - descent * smoothstep(0.15, 1.0, done) - (excess - descent) * done.powi(4)
    }

    fn follow_height(&mut self, context: &BalanceContext, wanted: f32, drift: f32) {
        let lag = HEIGHT_LAG[0] + (HEIGHT_LAG[1] - HEIGHT_LAG[0]) * self.striding;
        let (error, dt) = (wanted - self.height - drift, context.dt);
        let braking = MAX_UNLOADING * context.gravity().max(0.1);
        let fastest = (MAX_CLIMB * context.leg_length()).min((2.0 * braking * error.max(0.0)).sqrt());
        let rate = (error * lag_step(lag, dt) / dt).min(fastest);
        let most = MAX_BOUNCE * context.gravity().max(0.1) * dt;
        self.climb_rate = rate.clamp(self.climb_rate - most, self.climb_rate + most);
        self.height += drift + self.climb_rate * dt;
    }

    /// A foot that is left behind raises its heel until the leg reaches. By `styling`, from 0 to 1, it also gives the knee the key's bend.
    fn heel_pitch(&self, leg: Leg, footing: &Footing, key: &GaitKey, styling: f32) -> f32 {
        let (index, flat_foot, pitch) =
            (leg.side as usize, footing.flats[leg.side as usize], footing.pitches[leg.side as usize]);
        let freedom = HEEL_FREEDOM * behind(leg, flat_foot);
        if freedom == 0.0 {
            return pitch;
        }
        let span = leg.reach() + (leg.span(&key.posture) - leg.reach()) * styling;
        let (mut low, mut high) = ((pitch - freedom * styling).max(pitch.min(0.0)), pitch + freedom);
        for _ in 0..8 {
            let middle = low.midpoint(high);
            let is_short = self.rolls[index].rolled(flat_foot, middle).translation.distance(leg.hip) > span;
            (low, high) = if is_short { (middle, high) } else { (low, middle) };
        }
        low
    }

    /// The ankle's spring is wound up by the torque that puts the pressure where it is wanted, or on the edge that the foot has rolled onto.
    fn winding(
        &self,
        context: &BalanceContext,
        side: Side,
        support: &FootSupport,
        flat_foot: Pose,
        pitch: f32,
    ) -> Quat {
        let index = side as usize;
        let middle = support.soles[0].centre.lerp(support.soles[1].centre, support.shares[1]);
        let wanted = support.pressure - middle + support.soles[index].centre - flat(flat_foot.translation);
        let ahead = support.soles[index].rotation() * Vec3::Z;
        let lever = wanted
            + ahead
                * (self.rolls[index].lever(pitch) - wanted.dot(ahead))
                * smoothstep(0.03, 0.15, pitch.abs());
        let torque =
            Vec3::Y.cross(lever) * support.shares[index] * context.blueprint.total_mass * context.gravity();
        let wound = torque / context.blueprint.part(side.foot()).spring.stiffness.max(1e-3);
        Quat::from_scaled_axis(wound.clamp_length_max(MAX_WINDING))
    }
}

/// From 0 to 1: whether a flat foot is behind its hip.
fn behind(leg: Leg, foot: Pose) -> f32 {
    smoothstep(0.1, 0.3, flat(leg.hip - foot.translation).dot(foot.rotation * Vec3::Z) / leg.reach())
}

/// Moves the root by `shift`, and to the level at which the lower ankle is at `floor`.
fn carry_root(context: &BalanceContext, target: &mut BodyPose, shift: Pose, floor: f32) {
    let [left, right] = Side::BOTH.map(|side| target.position(side.foot()).y);
    // The root only changes level for a real step or slope, and not for the give of a sole.
    let climb = Some(floor - left.min(right)).filter(|climb| climb.abs() > 0.05 * context.blueprint.height);
    target.move_root(shift.append_translation(Vec3::Y * climb.unwrap_or(0.0)));
}
