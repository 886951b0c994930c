//! Takes steps: to catch the body, to give way to a push, toward a goal, and back into the clip's stance.
//!
//! The body follows a [`Pendulum`]. What that needs is met first by pressing on the right part of the
//! soles, then by some of the assist, and last by landing the foot somewhere else. The motion model is warped to those footsteps.
//! Times are in units of the body's toppling time, about 0.32 s for an adult, and lengths in leg lengths.

mod foot_roll;
mod footstep;
mod hips_height;
mod pendulum;
mod planted_soles;
mod short_legs;
mod step;
mod step_choice;
mod step_pose;
mod stride;
mod swing;
mod upper_body;

use super::stance::{Stance, foothold};
use super::{BalanceContext, Next};
use crate::animation::BodyPose;
use crate::animation::motion::StepPhase;
use crate::body::ragdoll::{Assist, BalanceCommand, FloorPose, LocomotionGoal, Sole};
use crate::core::math::{Pose, Vec3, flat, lag_step, smoothstep};
use crate::{PartSet, Side};
use footstep::{Foothold, Footsteps};
use pendulum::{Pendulum, PressurePath};
use planted_soles::PlantedSoles;
use short_legs::ShortLegs;
use step::{Step, assisted};
use step_pose::{FootSupport, StepPose};
use stride::Stride;
use swing::Swing;

/// Before a walking step the weight shifts for this long at most.
const MAX_SHIFT_TIME: f32 = 1.1;

/// The most of a push's lever that steps allow for. The assist and the body's weight meet the rest.
const MAX_PLANNED_LEVER: f32 = 0.3;

/// Likewise against another body. Two who leaned on each other's push would lock together.
const MAX_LEVER_IN_COMPANY: f32 = 0.05;

/// A pull by the hand has up to this lever.
const LEADING_LEVER: f32 = 0.2;

/// No step catches a body whose capture point is this far from it, beyond what its walk accounts for.
const HOPELESS: f32 = 1.25;

/// It stands again once it has been this near the middle of its stance, and slower than this, for this long.
const CENTRED: f32 = 0.06;
const CALM_SPEED: f32 = 0.1;
const CALM_TIME: f32 = 0.2;

/// A foot may be given a new goal until this share of its swing.
const REDIRECTING: f32 = 0.7;

/// A walking step that leaves the capture point this far off goes up to twice as fast.
const STUMBLING: std::ops::Range<f32> = 0.2..0.5;

/// It strides toward a goal that is farther than this.
const STRIDING_DISTANCE: f32 = 0.4;

/// Once one sole has stood this far above the other, it ends with its feet side by side. A clip's stance might span two stairs.
const UNEVEN: f32 = 0.1;

/// A stride that no step carries on fades in this long.
const STRIDE_FADING: f32 = 0.4;

/// The share of the assist that an undisturbed walk may use, and how far the body leaves the pendulum before it may use all.
const WALKING_ASSIST: f32 = 0.35;
const DISTURBED: std::ops::Range<f32> = 0.08..0.2;

pub(super) struct Stepping {
    pendulum: Pendulum,
    pose: StepPose,
    stride: Stride,
    swing: Option<(Step, Swing)>,
    planted: PlantedSoles,
    short_legs: ShortLegs,
    last_side: Option<Side>,
    /// Time since the last foot landed, for which the weight has been shifting, and for which all has been calm.
    planted_for: f32,
    shifting_for: f32,
    calm_for: f32,
    /// Short steps in a row.
    corrections: u32,
    squares: bool,
    /// Steps since it last stood on uneven ground, if it has.
    level_steps: Option<u32>,
    /// It has lost its balance, and did not set out by choice.
    pub is_upset: bool,
    /// It has been calm, and is only putting its feet in order.
    pub is_tidying: bool,
    /// The foot that has landed in this tick.
    pub landed: Option<Side>,
}

impl Stepping {
    pub fn new(context: &BalanceContext, is_upset: bool) -> Box<Self> {
        Box::new(Self {
            pendulum: Pendulum::new(context),
            pose: StepPose::new(context),
            stride: Stride::STANDING,
            swing: None,
            planted: PlantedSoles::default(),
            short_legs: ShortLegs::new(context, is_upset),
            last_side: None,
            planted_for: 1.0,
            shifting_for: 0.0,
            calm_for: 0.0,
            corrections: 0,
            squares: false,
            level_steps: None,
            is_upset,
            is_tidying: false,
            landed: None,
        })
    }

    pub fn shift(&mut self, by: Pose) {
        self.pendulum.shift(by);
        self.pose.shift(by);
        self.planted.shift(by);
        if let Some((step, swing)) = &mut self.swing {
            step.shift(by);
            (swing.from, swing.to) = (by * swing.from, swing.to.moved(by));
        }
    }

    pub fn update(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        push: Vec3,
        goal: Option<LocomotionGoal>,
    ) -> (BalanceCommand, Option<Next>) {
        let (leg, rate) = (context.leg_unit(), context.topple_rate());
        let feet = Side::BOTH.map(|side| self.pose.flat_foot(context, side).0);
        let soles = Side::BOTH
            .map(|side| self.planted.follow(context, side, context.sole_place(side, feet[side as usize])));
        let floors = Side::BOTH.map(|side| context.sole_centre(side, feet[side as usize]).y);
        if (floors[0] - floors[1]).abs() > UNEVEN * leg && self.swing.is_none() {
            self.level_steps = Some(0);
        }
        self.squares = goal.map_or(self.squares || context.is_posed, |goal| goal.squares);
        let stance = Stance::of(context, target, self.squares || self.level_steps.is_some());
        let steps = Footsteps { context, stance: &stance, floors };
        let ground = context.ground_under_feet();
        let ground_velocity = ground.map_or(Vec3::ZERO, |ground| ground.velocity);
        let lever = context.lever_of(push);
        // One who is led gives way to the pull, and does not lean against it.
        let is_led = goal.is_some_and(|goal| goal.is_led());
        let most_lever = if context.is_in_company { MAX_LEVER_IN_COMPANY } else { MAX_PLANNED_LEVER };
        let planned_lever = ((lever - lever.clamp_length_max(LEADING_LEVER * leg * f32::from(is_led)))
            * context.gains.planned_share)
            .clamp_length_max(most_lever * leg);
        self.pendulum.observe(context, ground_velocity, planned_lever);
        self.planted_for += context.dt * rate;

        // A walk that is under way leads to the goal's side of the body, wherever that has got to.
        let goal = goal.map(|goal| goal.extended_from(self.pendulum.centre, leg));
        goal.into_iter().for_each(|goal| self.redirect(&steps, soles, goal));
        let step = self.swing.is_none().then(|| self.begin_step(&steps, soles, lever, goal)).flatten();
        // A body that stood still while it leans on a push would be left leaning.
        let is_leaning = !context.is_in_company
            && self.pendulum.centre.distance(stance.between(soles).centre) > CENTRED * leg;
        let is_calm = self.swing.is_none()
            && step.is_none()
            && !is_leaning
            && self.pendulum.velocity.length() < CALM_SPEED * leg * rate;
        self.calm_for = if is_calm && self.is_tidying { self.calm_for + context.dt * rate } else { 0.0 };

        let speed = goal.map_or(0.0, |goal| steps.speed(&goal));
        let (pressure, footing) = self.press(&steps, soles, step, ground_velocity * context.dt);
        self.pendulum.advance(pressure, ground_velocity, speed, context);
        let footing = FootSupport {
            is_striding: goal.is_some_and(|goal| {
                steps.distance(FloorPose { centre: self.pendulum.centre, ..stance.place }, goal.goal)
                    > STRIDING_DISTANCE
            }),
            is_catching: self.is_upset && !self.is_tidying && goal.is_none(),
            ..footing
        };
        self.pose.apply(context, target, &stance, &self.pendulum, &footing);
        self.planted.shift(Pose::from_translation(footing.drift));
        self.land(context);

        let velocity = flat(context.velocity - ground_velocity);
        let is_hopeless = (velocity / rate + lever).length() > HOPELESS * leg + 0.5 * speed / rate;
        let is_helped = self.short_legs.need_help(context, push);
        let next = if !is_helped && (ground.is_none() || !context.holds_up(target) || is_hopeless) {
            Some(Next::Fall)
        } else {
            (self.calm_for > CALM_TIME).then_some(Next::Stand)
        };
        let departure = (flat(context.centre) - self.pendulum.centre
            + (velocity - self.pendulum.velocity) / rate
            + lever)
            .length();
        let disturbance = if is_helped || (self.is_upset && !self.is_tidying && goal.is_none()) {
            1.0
        } else {
            smoothstep(DISTURBED.start, DISTURBED.end, departure / leg)
        };
        let sole = |side| {
            if footing.swing.is_some_and(|swing| swing.side == side) { Sole::Glides } else { Sole::Grips }
        };
        let support = BalanceCommand {
            assist: if is_helped { Assist::Unfailing } else { Assist::Capped(1.0) },
            force_share: WALKING_ASSIST + (1.0 - WALKING_ASSIST) * disturbance,
            soles: Side::BOTH.map(sole),
            legs_carry_it: true,
            on_chest: 1.0,
            briskness: context.gains.briskness,
            settles_to: Some(ground_velocity + self.pendulum.velocity),
            poses: PartSet::LEGS,
            ..BalanceCommand::NONE
        };
        (support, next)
    }

    /// With both feet on the ground: plans the next step, and lifts its foot once the weight is off that.
    fn begin_step(
        &mut self,
        steps: &Footsteps,
        soles: [FloorPose; 2],
        lever: Vec3,
        goal: Option<LocomotionGoal>,
    ) -> Option<Step> {
        let (context, step) = (steps.context, self.choose(steps, soles, lever, goal));
        let time = context.dt * context.topple_rate();
        self.shifting_for = if step.is_some() { self.shifting_for + time } else { 0.0 };
        match step.filter(|step| step.side != self.stride.leading) {
            Some(step) => self.stride.phase = StepPhase::DoubleSupport(self.planted_for / step.transfer.time),
            None => self.stride.lengths[0] *= 1.0 - lag_step(STRIDE_FADING, time),
        }
        let step = step?;
        let [own, other] = [step.side, step.side.other()].map(|side| soles[side as usize]);
        let way = (other.centre - own.centre).normalize_or_zero();
        let is_ready = (step.capture_at_lift() - self.pendulum.capture()).dot(way)
            < context.gains.shift_tolerance * context.leg_unit();
        if self.planted_for >= step.transfer.time
            && (step.is_urgent || is_ready || self.shifting_for > MAX_SHIFT_TIME)
        {
            let is_short = !step.is_urgent && steps.distance(own, step.landing) < 0.15;
            self.corrections = if is_short { self.corrections + 1 } else { 0 };
            let last_length = if step.side == self.stride.leading { 0.0 } else { self.stride.lengths[0] };
            self.stride = Stride {
                leading: step.side.other(),
                phase: StepPhase::SingleSupport(0.0),
                lengths: [last_length, step.length],
            };
            let (from, from_pitch) = self.pose.flat_foot(context, step.side);
            let seconds = step.stance.time / context.topple_rate();
            self.swing = Some((
                step,
                Swing { side: step.side, from, from_pitch, to: step.landing, done: 0.0, seconds },
            ));
            (self.last_side, self.shifting_for) = (Some(step.side), 0.0);
        }
        Some(step)
    }

    fn footholds(&self, steps: &Footsteps, soles: [FloorPose; 2]) -> [Foothold; 2] {
        Side::BOTH.map(|side| Foothold {
            side,
            place: soles[side as usize],
            height: steps.floors[side as usize],
            length: if side == self.stride.leading { self.stride.lengths[0] } else { 0.0 },
        })
    }

    /// Aims a foot that is early in its swing at a goal that moves.
    fn redirect(&mut self, steps: &Footsteps, mut soles: [FloorPose; 2], goal: LocomotionGoal) {
        let is_early = |(step, swing): &(Step, Swing)| !step.is_urgent && swing.done < REDIRECTING;
        let Some((step, swing)) = self.swing.filter(is_early).filter(|_| !goal.stops) else { return };
        soles[step.side as usize] = steps.context.sole_place(step.side, swing.from);
        let step = step.redirected(steps, self.footholds(steps, soles), &goal);
        let lag = lag_step(STRIDE_FADING, steps.context.dt * steps.context.topple_rate());
        self.stride.lengths[1] += (step.length - self.stride.lengths[1]) * lag;
        self.swing = Some((step, swing));
    }

    fn land(&mut self, context: &BalanceContext) {
        let has_landed = |(_, swing): &mut (Step, Swing)| {
            swing.done >= 1.0 || (swing.done > 0.75 && context.loads[swing.side as usize] > 0.3)
        };
        let landed = self.swing.take_if(has_landed);
        self.landed = landed.map(|(step, _)| step.side);
        if let Some((_, Swing { side: leading, to, .. })) = landed {
            self.stride = Stride { leading, lengths: [self.stride.lengths[1]; 2], ..Stride::STANDING };
            self.planted_for = 0.0;
            self.planted.plant(leading, to);
            self.level_steps = self.level_steps.map(|count| count + 1);
        }
    }

    /// Moves the swing on by a tick, in which the ground moves by `drift`. Gives the point that the pendulum presses on.
    fn press(
        &mut self,
        steps: &Footsteps,
        soles: [FloorPose; 2],
        next: Option<Step>,
        drift: Vec3,
    ) -> (Vec3, FootSupport) {
        let (context, gains) = (steps.context, steps.context.gains);
        let (pressure, on_soles, on_right) = if let Some((step, swing)) = &mut self.swing {
            let (other, time) = (step.side.other(), context.dt * context.topple_rate());
            step.shift(Pose::from_translation(drift));
            let (pressure, landing, ends) =
                step.steer(steps, &self.pendulum, soles[other as usize], swing.done);
            // A foot that cannot land where it is needed comes down sooner, so that the other can go.
            let left_over =
                (ends - step.capture).distance(landing.centre - step.landing.centre) / context.leg_unit();
            let haste =
                if step.is_urgent { 0.0 } else { smoothstep(STUMBLING.start, STUMBLING.end, left_over) };
            let about = steps.floors[other as usize] + context.ankle_height(step.side);
            let landing = if landing == step.landing && !step.is_urgent {
                landing
            } else {
                foothold(context, step.side, landing, about)
            };
            swing.from.translation += drift;
            swing.to = if swing.done == 0.0 { landing } else { swing.to.lerp(landing, lag_step(0.1, time)) };
            swing.done += time / step.stance.time * (1.0 + haste);
            self.stride.phase = StepPhase::SingleSupport(swing.done);
            (pressure, steps.on_sole(other, soles[other as usize], pressure), step.side.pick(1.0, 0.0))
        } else {
            let middle = steps.stance.between(soles).centre;
            let (path, goal) = next
                .map_or((PressurePath { from: middle, to: middle, time: 0.0 }, middle), |step| {
                    (step.transfer.after(self.planted_for / step.transfer.time), step.capture_at_lift())
                });
            let wanted = self.pendulum.pressure_for(path, goal, gains.settling_time);
            let (on_soles, on_right) = steps.on_soles(soles, wanted);
            (assisted(steps, on_soles, wanted, gains.standing_assist), on_soles, on_right)
        };
        let footing = FootSupport {
            soles,
            pressure: on_soles,
            shares: [1.0 - on_right, on_right],
            stride: self.stride,
            swing: self.swing.map(|(_, swing)| swing),
            is_striding: false,
            is_catching: false,
            drift,
        };
        (pressure, footing)
    }
}
