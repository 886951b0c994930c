//! Follows the clip, with its feet fitted to the ground, and watches for a loss of balance.
//!
//! The stiff ankles and hips answer small pushes by themselves.

use super::senses::{legs, pelvis};
use super::{Assist, Next, Senses, Sole, Support};
use crate::math::{Pose, Quat, STANDARD_GRAVITY, Vec3, arc, flat, lag_step, move_toward};
use crate::rig::Posture;
use crate::{Part, Side};

/// The share of the assist that standing undisturbed may use. A push raises it.
const STILL_ASSIST: f32 = 0.05;

/// A clip whose feet move faster than this over the ground, in leg lengths a second, is stepping. It
/// counts as such for this many seconds more.
const STEPPING_SPEED: f32 = 0.12;
const STEPPING_TIME: f32 = 0.8;

/// So is one whose centre of mass moves faster than this, as a dancer's does on planted feet.
const SWAYING_SPEED: f32 = 0.2;

/// A clip whose feet move faster than this past its body is running. No body could fly and land as
/// running clips do, so those get the larger assist. A push still makes the runner stagger or fall.
const RUNNING_SPEED: f32 = 4.0;

/// How far the capture point may leave the support, in leg lengths. The assist covers this much.
const STILL_MARGIN: f32 = 0.04;

/// A stepping clip is off balance most of the time, so there only this large a departure from it counts.
const STEPPING_MARGIN: f32 = 0.5;

/// Radians that the trunk bends for a push of the body's weight, the most that it does, and how long it takes.
const GIVE: f32 = 1.4;
const MAX_GIVE: f32 = 0.12;
const GIVE_LAG: f32 = 0.25;

/// How long the feet and the hips take to fit themselves to the ground, in seconds.
const GROUND_LAG: f32 = 0.05;

#[derive(Default)]
pub(super) struct Stand {
    /// The target's centre of mass and feet in the last tick, and its smoothed velocity.
    last: Option<(Vec3, [Pose; 2])>,
    velocity: Option<Vec3>,
    stepping_for: f32,
    running_for: f32,
    /// Where the trunk bends toward, by as many radians.
    bend: Vec3,
    /// How far the ground under each foot is above the root's floor, and how it is tilted.
    ground: [(f32, Quat); 2],
}

impl Stand {
    pub fn forget_place(&mut self) {
        self.last = None;
    }

    pub fn intend(
        &mut self,
        senses: &Senses,
        target: &mut Posture,
        push: Vec3,
        carried: Vec3,
    ) -> (Support, Option<Next>) {
        let (dt, leg) = (senses.dt, senses.leg_unit());
        let is_jumping = carried.y.abs() > 0.01;
        let ground_velocity = self.fit_to_ground(senses, target, is_jumping);
        let wanted = senses.blueprint.frames(target.pose);
        self.give_way(senses, target, if self.stepping_for > 0.0 { Vec3::ZERO } else { push });
        let (centre, feet) =
            (senses.blueprint.centre_of_mass(&wanted), Side::BOTH.map(|side| wanted[side.foot() as usize]));
        let last = self.last.replace((centre, feet)).filter(|_| !senses.is_settling);
        let velocity = last.map_or(senses.velocity, |last| (centre - last.0) / dt) - carried;
        let velocity = carried
            + *self.velocity.insert(
                self.velocity.map_or(velocity, |smoothed| smoothed.lerp(velocity, lag_step(0.02, dt))),
            );
        let foot_velocity = |side: usize| {
            // A foot that rolls onto its toes moves everywhere but there, so its lowest part is what counts.
            let [now, before] = [feet[side], last.map_or(feet[side], |last| last.1[side])]
                .map(|foot| senses.sole(Side::BOTH[side], foot));
            let lowest = now.iter().map(|corner| corner.y).fold(f32::MAX, f32::min);
            let weights = now.map(|corner| (-(corner.y - lowest) / (0.01 * leg)).exp());
            let step: Vec3 = (0..4).map(|corner| (now[corner] - before[corner]) * weights[corner]).sum();
            if last.is_some() { step / weights.iter().sum::<f32>() / dt } else { carried }
        };
        let skates = [0, 1].map(|side| {
            foot_velocity(side).distance(ground_velocity.unwrap_or_default()) > STEPPING_SPEED * leg
        });
        let ankle_speed = |side: usize| {
            last.map_or(0.0, |last| {
                (feet[side].translation - last.1[side].translation)
                    .distance(ground_velocity.unwrap_or_default() * dt)
                    / dt
            })
        };
        let is_rolling = ankle_speed(0).max(ankle_speed(1)) > STEPPING_SPEED * leg;
        let is_swaying =
            last.is_some() && velocity.distance(ground_velocity.unwrap_or_default()) > SWAYING_SPEED * leg;
        self.stepping_for = if skates.contains(&true) || is_rolling || is_swaying {
            STEPPING_TIME
        } else {
            move_toward(self.stepping_for, 0.0, dt)
        };

        let is_sprinting =
            [0, 1].into_iter().any(|side| foot_velocity(side).distance(velocity) > RUNNING_SPEED * leg);
        self.running_for = if is_sprinting { STEPPING_TIME } else { move_toward(self.running_for, 0.0, dt) };
        let departure = flat(
            senses.centre - centre
                + (senses.velocity - velocity) / senses.topple_rate()
                + senses.lever_of(push),
        );
        // A clip may itself lean beyond its feet, as a seated one does.
        let clip_lean = senses.outside_support(centre);
        let is_seated = clip_lean > 0.0
            || pelvis(&wanted).y - feet[0].translation.y.min(feet[1].translation.y)
                < 0.6 * senses.leg_length();
        let is_still = self.stepping_for == 0.0 && !is_seated && ground_velocity.is_some();
        let is_off_balance = if is_still {
            senses.outside_support(centre + departure) > (clip_lean + 0.09 * leg).max(STILL_MARGIN * leg)
        } else {
            departure.length() > STEPPING_MARGIN * leg && ground_velocity.is_some()
        };
        let next = match senses.gravity() > 0.1 && !senses.is_settling {
            true if !senses.holds_up(target) && (self.running_for == 0.0 || is_off_balance) => {
                Some(Next::Fall)
            }
            true if is_off_balance => Some(Next::Stagger),
            _ => None,
        };
        let assist = if is_still && !senses.is_settling {
            Assist::Capped(STILL_ASSIST + (departure.length() / (0.3 * leg)).min(0.4))
        } else if self.running_for > 0.0 && ground_velocity.is_some() {
            Assist::Unfailing
        } else {
            Assist::Capped(1.0)
        };
        let support = Support {
            assist,
            legs_carry_it: is_still,
            is_borne: is_jumping && ground_velocity.is_none(),
            soles: [0, 1]
                .map(|side| if skates[side] { Sole::Skates(foot_velocity(side)) } else { Sole::Grips }),
            poses: legs(),
            ..Support::NONE
        };
        (support, next)
    }

    /// The trunk bends away from a push.
    fn give_way(&mut self, senses: &Senses, target: &mut Posture, push: Vec3) {
        let weight = senses.blueprint.total_mass * STANDARD_GRAVITY;
        self.bend =
            self.bend.lerp((push / weight * GIVE).clamp_length_max(MAX_GIVE), lag_step(GIVE_LAG, senses.dt));
        if self.bend.length() > 1e-3 {
            let feet = Side::BOTH.map(|side| (target.part(side.foot()), target.pole(side.leg())));
            target.turn(Part::Hips, Vec3::Y.cross(self.bend) * 0.6);
            target.turn(Part::Spine, Vec3::Y.cross(self.bend) * 0.4);
            for (side, (foot, pole)) in Side::BOTH.into_iter().zip(feet) {
                target.plant(side, foot, pole);
            }
        }
    }

    /// Raises, lowers and tilts the clip's feet to the ground, and gives that ground's velocity. `None` in the air.
    fn fit_to_ground(&mut self, senses: &Senses, target: &mut Posture, is_jumping: bool) -> Option<Vec3> {
        let feet = Side::BOTH.map(|side| target.part(side.foot()));
        let soles = Side::BOTH.map(|side| senses.sole(side, feet[side as usize]));
        // The clip's floor is the root's, unless the rig's origin is somewhere else, such as at its hips.
        let (root, lowest) = (
            target.pose.root.pose.translation.y,
            soles.as_flattened().iter().map(|corner| corner.y).fold(f32::MAX, f32::min),
        );
        let floor = if root > lowest + 0.1 * senses.blueprint.height { lowest } else { root };
        let found = soles.map(|[a, b, c, d]| {
            // On a stair the foot rests on the higher of what is under its heel and under its toes.
            let ends = [a.midpoint(c), b.midpoint(d)];
            let middle = ends[0].midpoint(ends[1]);
            let level = |end: Vec3| {
                senses
                    .ground(end.lerp(middle, 0.2).with_y(floor))
                    .map(|ground| (ground.height_at(middle) - floor, ground))
            };
            ends.map(level).into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0))
        });
        let is_clear = |rise: f32, ground: Vec3| {
            is_jumping && ground.y.abs() < 0.01 && rise < -0.12 * senses.leg_length()
        };
        let is_airborne = found.iter().flatten().all(|(rise, ground)| is_clear(*rise, ground.velocity));
        let follow = if senses.is_settling { 1.0 } else { lag_step(GROUND_LAG, senses.dt) };
        for (side, (rise, tilt)) in self.ground.iter_mut().enumerate() {
            let ground = found[side].or(found[1 - side]).filter(|_| !is_airborne);
            *rise += (ground.map_or(0.0, |found| found.0) - *rise) * follow;
            *tilt = tilt.slerp(ground.map_or(Quat::IDENTITY, |found| arc(Vec3::Y, found.1.normal)), follow);
        }
        if self.ground.iter().any(|(rise, tilt)| rise.abs() > 1e-3 || tilt.xyz().length() > 1e-3) {
            let poles = Side::BOTH.map(|side| target.pole(side.leg()));
            target.set_position(
                Part::Hips,
                target.position(Part::Hips) + Vec3::Y * self.ground[0].0.min(self.ground[1].0),
            );
            for side in Side::BOTH {
                let ((rise, tilt), foot) = (self.ground[side as usize], feet[side as usize]);
                let pivot = senses.sole_centre(side, foot);
                let placed = Pose::from_parts(
                    pivot + Vec3::Y * rise + tilt * (foot.translation - pivot),
                    tilt * foot.rotation,
                );
                target.plant(side, placed, poles[side as usize]);
            }
        }
        found.into_iter().flatten().next().filter(|_| !is_airborne).map(|(_, ground)| ground.velocity)
    }
}
