//! Takes steps: to catch the body, to give way to a push, toward a goal, and back into the clip's stance.
//!
//! The body follows a [`Pendulum`]. What that needs is met first by pressing on the right part of the
//! soles, then by some of the assist, and last by landing the foot somewhere else.
//! Times are in units of the body's toppling time, about 0.32 s for an adult, and lengths in leg lengths.

use super::footstep::{Footsteps, LUNGING};
use super::pendulum::Pendulum;
use super::stance::{Stance, foothold};
use super::step_pose::{FootSupport, StepPose, Swing};
use super::{BalanceContext, Next};
use crate::animation::BodyPose;
use crate::body::ragdoll::{Assist, BalanceCommand, FloorPose, LocomotionGoal, Sole};
use crate::core::math::{Pose, Vec3, flat, lag_step};
use crate::{PartSet, Side};

/// How long a foot is in the air, in a catch and in a walk, and how long both stand between two such steps.
const CATCH_TIME: f32 = 0.8;
const WALK_TIME: f32 = 1.25;
const CATCH_PAUSE: f32 = 0.17;
const WALK_PAUSE: f32 = 0.35;

/// The share by which haste shortens a walking step.
const HURRY: f32 = 0.2;

/// Before a walking step the weight shifts until the capture point is this near its place, for this long at most.
const SHIFTED: f32 = 0.04;
const MAX_SHIFT_TIME: f32 = 1.1;

/// The pressure is chosen to settle the capture point in this long on two feet, and in no less than this on one.
const SETTLING_TIME: f32 = 0.45;
const MIN_STEERING_TIME: f32 = 0.35;

/// The share of a push's lever that steps allow for, and the most of it. The assist and the body's weight meet the rest.
const PLANNED_SHARE: f32 = 0.7;
const MAX_PLANNED_LEVER: f32 = 0.3;

/// It walks along with a push whose lever is longer than this, by steps of this length.
const YIELDING_LEVER: f32 = 0.11;
const YIELDING_STEP: f32 = 0.3;

/// How far outside the support the capture point calls for a catch, when it stands and when it walks.
const STANDING_MARGIN: f32 = 0.03;
const WALKING_MARGIN: f32 = 0.3;

/// As a foot lands, the capture point is this share of the way on to where the other will be, in a walk and in a catch.
const WALK_LEAD: f32 = 0.22;
const CATCH_LEAD: f32 = 0.25;

/// A walking foot keeps to its plan while the capture point misses its own by less than this.
const PLAN_SLACK: f32 = 0.15;

/// How much a catch prefers to stand on the foot nearer the capture point, and not to move the same foot twice.
const NEAR_FOOT_PREFERENCE: f32 = 0.4;
const REPEAT_COST: f32 = 0.1;

/// The share of what the soles cannot do that is left to the assist, in a catch and on two feet, and the most of its cap.
const CATCH_ASSIST: f32 = 0.6;
const STANDING_ASSIST: f32 = 0.4;
const PLANNED_ASSIST: f32 = 0.8;

/// No step catches a body whose capture point is this far from it.
const HOPELESS: f32 = 1.25;

/// Some ground does not allow the stance, so it only tries this often to step into it.
const MOST_CORRECTIONS: u32 = 4;

#[derive(Clone, Copy)]
struct Step {
    side: Side,
    /// Where the foot is to land if all goes well, and where the capture point is to be then.
    landing: FloorPose,
    capture: Vec3,
    is_urgent: bool,
    haste: f32,
}

pub(super) struct Stepping {
    pendulum: Pendulum,
    legs: StepPose,
    swing: Option<(Step, Swing)>,
    last_side: Option<Side>,
    /// Time since the last foot landed, for which the weight has been shifting, and for which all has been calm.
    planted_for: f32,
    shifting_for: f32,
    calm_for: f32,
    /// Short steps in a row.
    corrections: u32,
    squares: bool,
    /// It has lost its balance, and did not set out by choice.
    pub is_upset: bool,
    /// It has been calm, and is only putting its feet in order.
    pub is_tidying: bool,
}

impl Stepping {
    pub fn new(context: &BalanceContext, is_upset: bool) -> Self {
        Self {
            pendulum: Pendulum::new(context),
            legs: StepPose::new(context),
            swing: None,
            last_side: None,
            planted_for: 1.0,
            shifting_for: 0.0,
            calm_for: 0.0,
            corrections: 0,
            squares: false,
            is_upset,
            is_tidying: false,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.pendulum.shift(by);
        self.legs.shift(by);
        if let Some((step, swing)) = &mut self.swing {
            (step.landing, step.capture) = (step.landing.moved(by), flat(by * step.capture));
            (swing.from, swing.to) = (by * swing.from, swing.to.moved(by));
        }
    }

    pub fn update(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        push: Vec3,
        locomotion_goal: Option<LocomotionGoal>,
    ) -> (BalanceCommand, Option<Next>) {
        let (leg, time) = (context.leg_unit(), context.dt * context.topple_rate());
        self.squares = locomotion_goal
            .map_or(self.squares || context.is_posed, |locomotion_goal| locomotion_goal.squares);
        let stance = Stance::of(context, target, self.squares);
        let steps = Footsteps { context, stance: &stance };
        let soles = Side::BOTH.map(|side| context.sole_place(side, context.frame(side.foot())));
        let ground = context.ground_under_feet();
        let ground_velocity = ground.map_or(Vec3::ZERO, |ground| ground.velocity);
        let lever = context.lever_of(push);
        self.pendulum.observe(
            context,
            ground_velocity,
            (lever * PLANNED_SHARE).clamp_length_max(MAX_PLANNED_LEVER * leg),
        );
        self.planted_for += time;

        let mut next = None;
        let mut goal = stance.between(soles).centre;
        if self.swing.is_none() {
            let step = self.choose(&steps, soles, lever, locomotion_goal);
            self.shifting_for = if step.is_some() { self.shifting_for + time } else { 0.0 };
            if let Some(step) = step {
                // From there the capture point falls to where it is wanted by the time that the foot lands.
                let carrier = soles[step.side.other() as usize].centre;
                goal = carrier.lerp(step.capture, (-step.time()).exp());
                let is_ready = self.pendulum.capture().distance(goal) < SHIFTED * leg
                    || self.shifting_for > MAX_SHIFT_TIME * (1.0 - 0.75 * step.haste);
                if self.planted_for >= CATCH_PAUSE
                    && (step.is_urgent
                        || (is_ready && self.planted_for >= WALK_PAUSE * (1.0 - 0.5 * step.haste)))
                {
                    self.lift(&steps, step, soles);
                }
            }
            let is_calm =
                step.is_none() && self.pendulum.velocity.length() < 0.06 * leg * context.topple_rate();
            self.calm_for = if is_calm && self.is_tidying { self.calm_for + time } else { 0.0 };
            next = (self.calm_for > 0.3).then_some(Next::Stand);
        }

        let is_striding = locomotion_goal.is_some_and(|locomotion_goal| {
            !locomotion_goal.stops || locomotion_goal.goal.centre.distance(self.pendulum.centre) > 0.4 * leg
        });
        let footing = FootSupport { is_striding, ..self.press(&steps, soles, goal, ground_velocity) };
        let swing = self.swing.map(|(_, swing)| swing);
        self.legs.pose(context, target, &stance, self.pendulum.centre, &footing, swing);
        let has_landed = |(_, swing): &mut (Step, Swing)| {
            swing.done >= 1.0 || (swing.done > 0.75 && context.loads[swing.side as usize] > 0.3)
        };
        if self.swing.take_if(has_landed).is_some() {
            self.planted_for = 0.0;
        }
        let momentum = flat(context.velocity - ground_velocity) / context.topple_rate();
        if ground.is_none() || !context.holds_up(target) || (momentum + lever).length() > HOPELESS * leg {
            next = Some(Next::Fall);
        }
        let sole =
            |side| if swing.is_some_and(|swing| swing.side == side) { Sole::Glides } else { Sole::Grips };
        let support = BalanceCommand {
            assist: Assist::Capped(1.0),
            soles: Side::BOTH.map(sole),
            legs_carry_it: true,
            on_chest: 1.0,
            briskness: 1.3,
            settles_to: Some(ground_velocity + self.pendulum.velocity),
            poses: PartSet::LEGS,
            ..BalanceCommand::NONE
        };
        (support, next)
    }

    /// The next step, with both feet on the ground.
    fn choose(
        &mut self,
        steps: &Footsteps,
        soles: [FloorPose; 2],
        lever: Vec3,
        locomotion_goal: Option<LocomotionGoal>,
    ) -> Option<Step> {
        let (leg, capture) = (steps.context.leg_unit(), self.pendulum.capture());
        let outside = steps.context.outside_support(capture) / leg;
        let is_pushed = lever.length() > YIELDING_LEVER * leg;
        if is_pushed {
            self.corrections = 0;
        }
        let is_on_its_way = locomotion_goal.is_some() || (self.last_side.is_some() && self.is_tidying);
        if outside > if is_on_its_way { WALKING_MARGIN } else { STANDING_MARGIN } {
            (self.is_upset, self.is_tidying) = (true, false);
            return Some(self.catch(steps, soles));
        }
        let here = steps.stance.between(soles);
        if let Some(locomotion_goal) = locomotion_goal {
            self.is_tidying = locomotion_goal.stops;
            return self.toward_goal(
                steps,
                soles,
                &locomotion_goal,
                if self.last_side.is_some() { 0.05 } else { 0.02 },
            );
        }
        if is_pushed && self.is_upset && !steps.context.is_in_company {
            self.is_tidying = false;
            let goal = FloorPose { centre: here.centre + lever.normalize() * YIELDING_STEP * leg, ..here };
            return self.toward_goal(
                steps,
                soles,
                &LocomotionGoal { keeps_facing: true, ..LocomotionGoal::to(goal) },
                0.0,
            );
        }
        let is_steady = self.pendulum.velocity.length() < 0.12 * leg * steps.context.topple_rate();
        self.is_tidying |= is_steady && !is_pushed && self.planted_for > 0.5;
        // The foot that is nearer to its place under the body stays.
        let [left, right] = Side::BOTH.map(|side| steps.stance.over(side, soles[side as usize]));
        let is_left =
            self.last_side.map_or(left.centre.distance(capture) < right.centre.distance(capture), |side| {
                side == Side::Left
            });
        let goal = if is_left { left } else { right };
        self.toward_goal(steps, soles, &LocomotionGoal::to(goal), 0.09).filter(|_| self.is_tidying)
    }

    /// `None` once no foot has more than `tolerance` to go.
    fn toward_goal(
        &self,
        steps: &Footsteps,
        soles: [FloorPose; 2],
        locomotion_goal: &LocomotionGoal,
        tolerance: f32,
    ) -> Option<Step> {
        let option = |side: Side| {
            let landing = steps.toward(locomotion_goal, side, soles[side.other() as usize]);
            let landing = foothold(
                steps.context,
                side,
                landing,
                steps.context.frame(side.other().foot()).translation.y,
            );
            let length = steps.length(soles[side as usize], landing);
            (side, landing, length * if self.last_side == Some(side) { 0.6 } else { 1.0 })
        };
        let [left, right] = Side::BOTH.map(option);
        let (side, landing, length) = if left.2 > right.2 { left } else { right };
        let after = steps.toward(locomotion_goal, side.other(), landing);
        (length > tolerance && self.corrections < MOST_CORRECTIONS).then(|| Step {
            side,
            landing,
            capture: landing.centre.lerp(after.centre, WALK_LEAD),
            is_urgent: false,
            haste: locomotion_goal.haste,
        })
    }

    /// The step that leaves the capture point best supported.
    fn catch(&self, steps: &Footsteps, soles: [FloorPose; 2]) -> Step {
        let (capture, yaw) = (self.pendulum.capture(), steps.stance.between(soles).yaw);
        let option = |side: Side| {
            let other = soles[side.other() as usize];
            let [own, others] = [side, side.other()].map(|side| steps.stance.walking[side as usize]);
            let landing =
                FloorPose { yaw, ..other }.then(FloorPose { centre: own.centre - others.centre, ..own });
            let step = Step {
                side,
                landing,
                capture: landing.centre.lerp(other.centre, CATCH_LEAD),
                is_urgent: true,
                haste: 1.0,
            };
            let (_, landing, ends) = self.steer(steps, &step, other, step.time());
            let left_over = steps.on_soles([other, landing], ends).0.distance(ends);
            let repeat = if self.last_side == Some(side) && self.planted_for < 1.0 {
                REPEAT_COST * steps.context.leg_unit()
            } else {
                0.0
            };
            (step, left_over + NEAR_FOOT_PREFERENCE * capture.distance(other.centre) + repeat)
        };
        let [left, right] = Side::BOTH.map(option);
        if left.1 < right.1 { left.0 } else { right.0 }
    }

    fn lift(&mut self, steps: &Footsteps, step: Step, soles: [FloorPose; 2]) {
        let is_short = !step.is_urgent && steps.length(soles[step.side as usize], step.landing) < 0.15;
        self.corrections = if is_short { self.corrections + 1 } else { 0 };
        let from = steps.context.frame(step.side.foot());
        self.swing = Some((step, Swing { side: step.side, from, to: step.landing, done: 0.0 }));
        (self.last_side, self.shifting_for) = (Some(step.side), 0.0);
    }

    /// With `time` of a step left: the point to press on, where to land, and where the capture point ends.
    fn steer(
        &self,
        steps: &Footsteps,
        step: &Step,
        carrier: FloorPose,
        time: f32,
    ) -> (Vec3, FloorPose, Vec3) {
        let wanted = self.pendulum.pressure_for(step.capture, time.max(MIN_STEERING_TIME));
        // A catch is the step's work. The assist only slows the fall meanwhile.
        let wanted = if step.is_urgent { self.pendulum.capture() } else { wanted };
        let pressure = assisted(
            steps,
            steps.on_sole(step.side.other(), carrier, wanted),
            wanted,
            if step.is_urgent { CATCH_ASSIST } else { 1.0 },
        );
        let ends = self.pendulum.capture_after(pressure, time);
        let miss = ends - step.capture;
        let slack = if step.is_urgent { 0.0 } else { PLAN_SLACK * steps.context.leg_unit() };
        let centre = step.landing.centre + (miss - miss.clamp_length_max(slack));
        let is_as_planned = centre == step.landing.centre;
        let landing = FloorPose { centre, ..step.landing };
        (
            pressure,
            if is_as_planned { landing } else { steps.within(LUNGING, step.side, landing, carrier) },
            ends,
        )
    }

    /// Moves the pendulum and the swing on by a tick. `goal` is for the capture point while both feet stand.
    fn press(
        &mut self,
        steps: &Footsteps,
        soles: [FloorPose; 2],
        goal: Vec3,
        ground_velocity: Vec3,
    ) -> FootSupport {
        let context = steps.context;
        let (time, drift) = (context.dt * context.topple_rate(), ground_velocity * context.dt);
        let (pressure, on_soles, on_right) = if let Some((mut step, mut swing)) = self.swing {
            let carrier = soles[step.side.other() as usize];
            (step.landing.centre, step.capture) =
                (step.landing.centre + flat(drift), step.capture + flat(drift));
            let (pressure, landing, _) = self.steer(steps, &step, carrier, (1.0 - swing.done) * step.time());
            let landing =
                foothold(context, step.side, landing, context.frame(step.side.other().foot()).translation.y);
            swing.from.translation += drift;
            swing.to = if swing.done == 0.0 { landing } else { swing.to.lerp(landing, lag_step(0.1, time)) };
            swing.done += time / step.time();
            self.swing = Some((step, swing));
            (pressure, steps.on_sole(step.side.other(), carrier, pressure), step.side.pick(1.0, 0.0))
        } else {
            let wanted = self.pendulum.pressure_for(goal, SETTLING_TIME);
            let (on_soles, on_right) = steps.on_soles(soles, wanted);
            (assisted(steps, on_soles, wanted, STANDING_ASSIST), on_soles, on_right)
        };
        self.pendulum.advance(pressure, ground_velocity, context);
        FootSupport {
            soles,
            pressure: on_soles,
            shares: [1.0 - on_right, on_right],
            is_striding: false,
            drift,
        }
    }
}

impl Step {
    fn time(&self) -> f32 {
        if self.is_urgent { CATCH_TIME } else { WALK_TIME * (1.0 - HURRY * self.haste) }
    }
}

/// The assist acts as if the body could press outside its soles. This adds `share` of what is missing, within the cap.
fn assisted(steps: &Footsteps, on_sole: Vec3, wanted: Vec3, share: f32) -> Vec3 {
    let context = steps.context;
    let assist = if context.settings.can_fall { Assist::Capped(PLANNED_ASSIST) } else { Assist::Unfailing };
    let budget = assist.budget(
        context.blueprint.total_mass,
        context.blueprint.height,
        context.settings.strength.min(1.0),
    );
    on_sole + ((wanted - on_sole) * share).clamp_length_max(context.lever_of(Vec3::X * budget.max_force).x)
}
