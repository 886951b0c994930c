//! Follows the clip, with its feet fitted to the ground, and watches for a loss of balance.
//!
//! The stiff ankles and hips answer small pushes by themselves.

use super::clip_motion::ClipMotion;
use super::run::Run;
use super::senses::{legs, pelvis};
use super::strays::Strays;
use super::{Assist, Give, Next, Senses, Sole, Support};
use crate::anatomy::Frames;
use crate::math::{Pose, Quat, Vec3, arc, flat, lag_step};
use crate::ragdoll::Blueprint;
use crate::rig::Posture;
use crate::{Part, Side};

/// The share of the assist that standing undisturbed may use. A push raises it.
const STILL_ASSIST: f32 = 0.05;

/// The share of the assist that acts on the chest while a clip steps. The rest keeps the hips at their height.
const STEPPING_ON_CHEST: f32 = 0.85;

/// How far the capture point may leave the support, in leg lengths. People lean on each other, so more in company.
const STILL_MARGIN: f32 = 0.005;
const LEANING_MARGIN: f32 = 0.06;

/// A stepping clip is off balance most of the time, so there only this large a departure from it counts.
const STEPPING_MARGIN: f32 = 0.5;
const RUNNING_MARGIN: f32 = 0.8;

/// A posture moves the weight about on purpose, so there this large a departure from it counts.
const POSED_MARGIN: f32 = 0.25;

/// A touch that has let go still counts for this many seconds.
const POSED_MEMORY: f32 = 1.0;

/// How long the feet and the hips take to fit themselves to the ground, in seconds.
const GROUND_LAG: f32 = 0.05;

#[derive(Default)]
pub(super) struct Stand {
    motion: ClipMotion,
    run: Run,
    /// How far the ground under each foot is above the root's floor, and how it is tilted.
    ground: [(f32, Quat); 2],
    strays: Strays,
    /// Seconds for which any motion is still put down to a touch, and not to the clip.
    posed_for: f32,
}

impl Stand {
    pub fn after_steps() -> Self {
        Self { strays: Strays::Unmeasured, ..Self::default() }
    }

    pub fn set_feet(&mut self, blueprint: &Blueprint, actual: &Frames, target: &mut Posture, dt: f32) {
        let is_clip_stepping = self.motion.is_stepping() && self.posed_for == 0.0;
        self.strays.apply(blueprint, actual, target, if is_clip_stepping { dt } else { 0.0 });
    }

    pub fn forget_place(&mut self) {
        self.motion.forget_place();
    }

    pub fn intend(
        &mut self,
        senses: &Senses,
        target: &mut Posture,
        give: &mut Give,
        push: Vec3,
        carried: Vec3,
    ) -> (Support, Option<Next>) {
        let (leg, is_jumping) = (senses.leg_unit(), carried.y.abs() > 0.01);
        let floor = target.pose.root.pose.translation.y;
        let clearances = Side::BOTH.map(|side| {
            senses
                .sole(side, target.part(side.foot()))
                .iter()
                .map(|corner| corner.y - floor)
                .fold(f32::MAX, f32::min)
        });
        self.posed_for = if senses.is_posed { POSED_MEMORY } else { (self.posed_for - senses.dt).max(0.0) };
        let ground_velocity = self.fit_to_ground(senses, target, is_jumping);
        let wanted = senses.blueprint.frames(target.pose);
        give.apply(senses, target, if self.motion.is_stepping() { Vec3::ZERO } else { push });
        self.motion.watch(senses, &wanted, clearances, [carried, ground_velocity.unwrap_or_default()]);
        let (centre, running) = (senses.blueprint.centre_of_mass(&wanted), self.motion.running());
        let momentum = (senses.velocity - self.motion.velocity) / senses.topple_rate();
        let departure = flat(senses.centre - centre + momentum + senses.lever_of(push));

        // A clip may itself lean beyond its feet, as a seated one does.
        let clip_lean = senses.outside_support(centre);
        let lower_ankle = Side::BOTH
            .map(|side| wanted[side.foot() as usize].translation.y)
            .into_iter()
            .fold(f32::MAX, f32::min);
        let is_seated = clip_lean > 0.0 || pelvis(&wanted).y - lower_ankle < 0.6 * senses.leg_length();
        let is_still = !self.motion.is_stepping() && !is_seated && ground_velocity.is_some();
        let is_off_balance = if self.posed_for > 0.0 && is_still {
            departure.length() > POSED_MARGIN * leg && ground_velocity.is_some()
        } else if is_still {
            let margin = if senses.is_in_company { LEANING_MARGIN } else { STILL_MARGIN };
            senses.outside_support(centre + departure) > (clip_lean + 0.09 * leg).max(margin * leg)
        } else {
            let margin = if running > 0.0 { RUNNING_MARGIN } else { STEPPING_MARGIN };
            departure.length() > margin * leg && ground_velocity.is_some()
        };
        let next = match senses.gravity() > 0.1 && !senses.is_settling {
            true if !senses.holds_up(target) && (running == 0.0 || is_off_balance) => Some(Next::Fall),
            true if is_off_balance => Some(Next::Stagger),
            _ => None,
        };
        let is_easy = is_still && !senses.is_settling && !senses.is_posed;
        let mut support = Support {
            assist: Assist::Capped(if is_easy {
                STILL_ASSIST + (departure.length() / (0.3 * leg)).min(0.4)
            } else {
                1.0
            }),
            legs_carry_it: is_still
                || (self.motion.is_stepping() && running == 0.0 && ground_velocity.is_some()),
            on_chest: if is_still {
                1.0
            } else if self.motion.is_stepping() {
                STEPPING_ON_CHEST
            } else {
                0.0
            },
            is_borne: is_jumping && ground_velocity.is_none(),
            soles: self.motion.skates.map(|skate| skate.map_or(Sole::Grips, Sole::Skates)),
            poses: legs(),
            ..Support::NONE
        };
        if running == 0.0 {
            self.run = Run::default();
        } else if ground_velocity.is_some() {
            self.run.adapt(senses, target, &mut support, (senses.centre - centre, clearances), running);
            if self.run.has_failed && senses.lever_of(push).length() < STEPPING_MARGIN * leg / 2.0 {
                support.assist = Assist::Unfailing;
            }
        }
        (support, next)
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
