//! Follows the clip, with its feet fitted to the ground, and watches for a loss of balance.
//!
//! The stiff ankles and hips answer small pushes by themselves.

use super::clip_motion::ClipMotion;
use super::ground_fit::GroundFit;
use super::rising::Rising;
use super::running::Run;
use super::{BalanceContext, Next, TrunkCompliance};
use crate::animation::BodyPose;
use crate::animation::motion::pelvis;
use crate::body::ragdoll::{Assist, BalanceCommand};
use crate::core::math::{Pose, Vec3, flat, lag_step};
use crate::{PartSet, Side};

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

/// A jolt that is shorter than this, in seconds, upsets no run or hop.
const JOLT_LAG: f32 = 0.15;

/// A posture moves the weight about on purpose, so there this large a departure from it counts.
const POSED_MARGIN: f32 = 0.25;

/// A departure or a sag of this many leg lengths on stairs, and in a whirl, is a stumble.
const STUMBLE: f32 = 0.35;
const WHIRLING_STUMBLE: f32 = 0.25;

/// For this many seconds after a push, a stumble is put down to that.
const PUSH_MEMORY: f32 = 1.0;

/// Seconds for which a stumble is helped.
const HELP_TIME: f32 = 0.4;

/// A touch that has let go still counts for this many seconds.
const POSED_MEMORY: f32 = 1.0;

#[derive(Default)]
pub(super) struct Stand {
    motion: ClipMotion,
    run: Run,
    pub rising: Rising,
    ground_fit: GroundFit,
    helped_for: f32,
    pushed_for: f32,
    /// Smoothed.
    departure: Vec3,

    /// Seconds for which any motion is still put down to a touch, and not to the clip.
    posed_for: f32,
}

impl Stand {
    /// Whether the clip itself moves the feet.
    pub fn is_clip_stepping(&self) -> bool {
        self.motion.is_stepping() && self.posed_for == 0.0
    }

    /// The foot that the clip has put down in this tick.
    pub fn landed(&self) -> Option<Side> {
        self.motion.landed
    }

    pub fn shift(&mut self, by: Pose) {
        self.motion.shift(by);
        self.ground_fit.turn(by.rotation);
    }

    pub fn forget_place(&mut self) {
        self.motion.forget_place();
        self.rising.forget_height();
    }

    pub fn update(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        compliance: &mut TrunkCompliance,
        push: Vec3,
        carried: Vec3,
    ) -> (BalanceCommand, Option<Next>) {
        let (leg, is_jumping) = (context.leg_unit(), carried.y.abs() > 0.01);
        let floor = target.root().translation.y;
        let clearances = Side::BOTH.map(|side| {
            context
                .sole(side, target.part(side.foot()))
                .iter()
                .map(|corner| corner.y - floor)
                .fold(f32::MAX, f32::min)
        });
        self.posed_for = if context.is_posed { POSED_MEMORY } else { (self.posed_for - context.dt).max(0.0) };
        let ground_velocity = self.ground_fit.apply(
            context,
            target,
            &self.motion,
            self.motion.is_stepping() && self.posed_for == 0.0,
            is_jumping,
        );
        let wanted = target.frames();
        compliance.apply(context, target, if self.motion.is_stepping() { Vec3::ZERO } else { push });
        self.motion.watch(context, &wanted, clearances, carried, ground_velocity.unwrap_or_default());
        let (centre, running) = (context.blueprint.centre_of_mass(&wanted), self.motion.running());
        let momentum = (context.velocity - self.motion.velocity) / context.topple_rate();
        let departure = flat(context.centre - centre + momentum + context.lever_of(push));

        self.departure = self.departure.lerp(departure, lag_step(JOLT_LAG, context.dt));

        // A clip may itself lean beyond its feet, as a seated one does.
        let clip_lean = context.outside_support(centre);
        let lower_ankle = Side::BOTH
            .map(|side| wanted[side.foot() as usize].translation.y)
            .into_iter()
            .fold(f32::MAX, f32::min);
        let is_low = pelvis(&wanted).y - lower_ankle < 0.6 * context.leg_length();
        let (is_seated, is_rising) =
            (clip_lean > 0.0 || is_low, self.rising.update(context, target, is_low, running > 0.0));
        let is_still = !self.motion.is_stepping() && !is_seated && ground_velocity.is_some();
        let is_off_balance = if self.posed_for > 0.0 && is_still {
            departure.length() > POSED_MARGIN * leg && ground_velocity.is_some()
        } else if is_still {
            let margin = if context.is_in_company { LEANING_MARGIN } else { STILL_MARGIN };
            context.outside_support(centre + departure) > (clip_lean + 0.09 * leg).max(margin * leg)
        } else {
            let (departure, margin) =
                if running > 0.0 { (self.departure, RUNNING_MARGIN) } else { (departure, STEPPING_MARGIN) };
            departure.length() > margin * leg && ground_velocity.is_some()
        };
        // A clip for level floors stubs its toes on stairs, and one that whirls drags its feet from under it. Unless it has been
        // pushed, it is helped over such a stumble.
        let is_pushed = context.lever_of(push).length() > STEPPING_MARGIN * leg / 2.0;
        self.pushed_for = if is_pushed { PUSH_MEMORY } else { self.pushed_for - context.dt };
        let is_unpushed = !is_pushed;
        let sag = pelvis(&wanted).y - pelvis(&context.frames).y;
        let stumbles =
            (self.ground_fit.is_on_stairs() && is_unpushed && departure.length().max(sag) > STUMBLE * leg)
                || (self.motion.is_whirling()
                    && self.pushed_for <= 0.0
                    && departure.length().max(sag) > WHIRLING_STUMBLE * leg);
        self.helped_for = if stumbles || (is_rising && self.pushed_for <= 0.0) {
            HELP_TIME
        } else {
            (self.helped_for - context.dt).max(0.0)
        };
        let next = match context.gravity() > 0.1 && !context.is_settling && self.helped_for == 0.0 {
            true if !context.holds_up(target) && (running == 0.0 || is_off_balance) => Some(Next::Fall),
            true if is_off_balance => Some(Next::Stagger),
            _ => None,
        };
        let is_calm = is_still && !context.is_settling && !context.is_posed;
        let mut support = BalanceCommand {
            assist: Assist::Capped(if is_calm {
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
            is_grounded: ground_velocity.is_some(),

            is_borne: is_jumping && ground_velocity.is_none(),
            soles: Side::BOTH.map(|side| {
                self.rising.sole(context, &wanted, side).unwrap_or_else(|| self.motion.sole(side))
            }),
            poses: PartSet::LEGS,
            ..BalanceCommand::NONE
        };
        if running == 0.0 {
            self.run = Run::default();
        } else if ground_velocity.is_some() {
            self.run.adapt(context, target, &mut support, context.centre - centre, clearances, running);
        }
        if self.helped_for > 0.0 || (self.run.has_failed && is_unpushed && ground_velocity.is_some()) {
            (support.assist, support.on_chest) = (Assist::Unfailing, 0.0);
        }
        (support, next)
    }
}
