//! The steps before a touch and after it.

use super::{TouchPhase, TouchPlayback};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, FloorPose, LocomotionGoal, Priority, RagdollView};
use crate::control::navigation::Walk;
use crate::control::posing::Trunk;
use crate::core::math::{Vec3, wrap_angle};
use crate::interact::reaction::{BOW_TIME, RELAXING_TIME};
use crate::interact::touch::hand::GoalSource;
use crate::interact::touch::plan::{AllowedMovement, MovementTier, Plan};
use crate::interact::touch::request::Task;
use crate::interact::touch::{Outcome, TouchContext};

/// The plan is made anew when the other has moved or turned this far, in metres and radians, and at most this often.
const STALE_DISTANCE: f32 = 0.2;
const STALE_TURN: f32 = 0.5;
const MOST_PLANS: u32 = 5;

/// A walk that ends farther from its goal than this share of the height has met ground that it cannot step on.
const ARRIVED: f32 = 0.3;

/// How far it steps back from an embrace that it has walked round for, in metres.
const STEP_BACK: f32 = 0.35;

/// The character waits this many seconds for the other to finish its steps.
const STEPS_PATIENCE: f32 = 7.0;

impl TouchPlayback {
    pub(super) fn approach(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
    ) {
        /// A plan is kept for at least this many seconds, even if the partner moves.
        const MIN_PLAN_AGE: f32 = 0.5;
        /// On a straight walk of less than this many metres, the character keeps facing the same way.
        const MAX_SIDESTEP: f32 = 0.7;
        /// The character waits this many seconds longer than the partner takes to relax or to bow.
        const SETTLING_TIME: f32 = 0.3;
        /// The partner gets this many seconds to begin squaring up.
        const SQUARING_DELAY: f32 = 0.1;
        if self.request.separates_first {
            return self.separate(context, ragdoll, control);
        }
        let has_moved = |partner: &BodySnapshot| {
            let has_turned = wrap_angle(partner.place.yaw - self.planned_for.yaw).abs() > STALE_TURN;
            let (has_left, touches) =
                (self.has_partner_moved(partner, STALE_DISTANCE), !self.request.contact_goals.is_empty());
            let is_settling = touches && partner.is_stepping && self.age < STEPS_PATIENCE;
            (has_left || (has_turned && touches)) && !is_settling
        };
        if self.request.allowed_movement == AllowedMovement::Walks
            && (context.partner.is_some_and(has_moved) || self.prop_drift.length() > STALE_DISTANCE)
            && self.age > MIN_PLAN_AGE
            && self.bowed_for == 0.0
        {
            return self.plan_anew(context, ragdoll, control, Outcome::TargetLost);
        }
        let is_a_way_off = self.plan.movement == MovementTier::Walk
            && self.plan.place.centre.distance(ragdoll.place.centre) > MAX_SIDESTEP;
        if is_a_way_off
            && context.guidance.is_approach_external
            && !self.has_been_brought
            && self.plan.route.take().is_some()
        {
            self.hand_over_approach(ragdoll);
        }
        if self.waits_for_game(context, ragdoll, control) {
            return;
        }
        if let Some(corners) = self.plan.route.take() {
            let keeps_facing = self.plan.movement < MovementTier::Walk
                || (corners.is_empty()
                    && self.plan.place.centre.distance(ragdoll.place.centre) < MAX_SIDESTEP);
            self.walk = Some(Walk::new(
                ragdoll,
                corners,
                LocomotionGoal { keeps_facing, squares: true, ..LocomotionGoal::to(self.plan.place) },
            ));
        }
        let has_arrived = self
            .walk
            .as_mut()
            .is_none_or(|walk| walk.advance(ragdoll, control, context.guidance.speed, context.dt));
        if self.walk.as_ref().is_some_and(Walk::is_stuck) {
            return self.end(Outcome::Blocked);
        }
        let wait = match context.partner {
            Some(partner) if partner.is_stepping && !self.request.contact_goals.is_empty() => STEPS_PATIENCE,
            _ if self.plan.relaxes => RELAXING_TIME + SETTLING_TIME,
            // The other needs a moment to begin its steps.
            _ if self.asks_to_square() => SQUARING_DELAY,
            _ => 0.0,
        };
        if self.age < wait {
            return;
        }
        // The other bows during the last step.
        if has_arrived || (self.plan.bow != Trunk::default() && self.is_in_last_step(ragdoll)) {
            self.bowed_for += context.dt;
        }
        if !has_arrived {
            if self.may_reach_on_the_way(ragdoll) {
                self.reach_out(context);
            }
            return;
        }
        self.walk = None;
        if self.plan.bow != Trunk::default() && self.bowed_for < BOW_TIME + SETTLING_TIME {
            return;
        }
        if matches!(self.request.task, Task::MoveTo) {
            let is_there =
                ragdoll.place.centre.distance(self.plan.place.centre) < ARRIVED * ragdoll.blueprint.height;
            return self.end(if is_there { Outcome::Completed } else { Outcome::Blocked });
        }
        if self.age > 2.0 * context.dt && !matches!(self.request.task, Task::Give) {
            // It has not arrived exactly, and the other has not stood quite still.
            let allowed_movement = if self.request.allowed_movement == AllowedMovement::Walks {
                AllowedMovement::Planted
            } else {
                self.request.allowed_movement
            };
            self.refresh_goals(context);
            if let Some(partner) =
                context.partner.filter(|partner| self.request.embraces_from_above(context.own, partner))
            {
                self.request.aim_from_above(context.own, partner);
            }
            match self.request.plan(context, ragdoll, allowed_movement) {
                Ok(plan) => self.plan = Plan { bow: self.plan.bow, ..plan },
                Err(_) if self.plans >= MOST_PLANS - 2 || allowed_movement != AllowedMovement::Planted => {}
                // What it misses by is too little to give up for.
                Err(_) if self.request.plan(context, ragdoll, AllowedMovement::Walks).is_err() => {}
                Err(_) => return self.plan_anew(context, ragdoll, control, Outcome::Blocked),
            }
        }
        self.age *= f32::from(!matches!(self.request.task, Task::HugBack));
        self.reach_out(context);
    }

    /// Steps back out of an embrace, gives the other time to lower their arms, and then makes its plan.
    fn separate(&mut self, context: &TouchContext, ragdoll: &RagdollView, control: &mut ControlTarget) {
        /// In seconds from the order, and in metres between the two.
        const PARTING_TIME: f32 = 1.3;
        const PARTED: f32 = 0.6;
        let here = ragdoll.place;
        if let Some(partner) =
            context.partner.filter(|_| !std::mem::replace(&mut self.has_stepped_back, true))
        {
            let offset = here.centre - partner.place.centre;
            let centre = partner.place.centre + offset.normalize_or_zero() * PARTED;
            let may_go = self.request.allowed_movement == AllowedMovement::Walks
                && offset.length() < PARTED
                && self.request.floor_plan(context, ragdoll).can_stand(centre);
            let goal =
                LocomotionGoal { keeps_facing: true, ..LocomotionGoal::to(FloorPose { centre, ..here }) };
            self.walk = may_go.then(|| Walk::new(ragdoll, Vec::new(), goal));
        }
        self.walk.take_if(|walk| walk.advance(ragdoll, control, None, context.dt) || walk.is_stuck());
        if self.walk.is_none() && self.age > PARTING_TIME {
            (self.request.separates_first, self.home) = (false, here);
            self.plan_anew(context, ragdoll, control, Outcome::Blocked);
        }
    }

    /// Ends the walk of a body that already reaches out, and then fits the reach to where it has really come to stand.
    pub(super) fn finish_steps(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
    ) {
        let is_over = |walk: &mut Walk| {
            walk.advance(ragdoll, control, context.guidance.speed, context.dt) || walk.is_stuck()
        };
        if self.walk.take_if(is_over).is_none() || self.phase != TouchPhase::Reach || self.meets() {
            return;
        }
        self.refresh_goals(context);
        let sides = |plan: &Plan| plan.hands.iter().map(|landing| landing.side).collect::<Vec<_>>();
        if let Ok(plan) = self.request.plan(context, ragdoll, AllowedMovement::Planted)
            && sides(&plan) == sides(&self.plan)
        {
            self.plan = plan;
            self.reach_out(context);
        }
    }

    /// Whether a hand meets the other's, at a point that the two have agreed on.
    pub(super) fn meets(&self) -> bool {
        self.hands.iter().any(|hand| matches!(hand.source, GoalSource::Meeting(_)))
    }

    pub(super) fn refresh_goals(&mut self, context: &TouchContext) {
        for (contact_goal, partner) in
            self.request.contact_goals.iter_mut().zip(context.partner.into_iter().cycle())
        {
            contact_goal.refresh(context.own, partner);
        }
    }

    /// People reach out during their last step. An embrace, a deep posture or the lips need the feet in place first.
    fn may_reach_on_the_way(&self, ragdoll: &RagdollView) -> bool {
        /// A posture that takes longer than this many seconds is deep.
        const DEEP_TIME: f32 = 0.75;
        let plan = &self.plan;
        matches!(self.request.task, Task::Touch)
            && !plan.hands.is_empty()
            && (plan.mouth.is_none() && plan.bow == Trunk::default() && plan.trunk.time() < DEEP_TIME)
            && self.request.def.close.is_none()
            && !self.starts_over
            && self.is_in_last_step(ragdoll)
    }

    fn is_in_last_step(&self, ragdoll: &RagdollView) -> bool {
        /// In metres and radians from its place.
        const NEAR: f32 = 0.32;
        const NEARLY_FACING: f32 = 0.6;
        let (here, place) = (ragdoll.place, self.plan.place);
        here.centre.distance(place.centre) < NEAR && wrap_angle(here.yaw - place.yaw).abs() < NEARLY_FACING
    }

    pub(super) fn plan_anew(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        failure: Outcome,
    ) {
        /// A new plan starts with an age of this many ticks.
        const REPLANNED_AGE_TICKS: f32 = 3.0;
        let is_a_walk = matches!(self.request.task, Task::MoveTo);
        self.plans += u32::from(!is_a_walk && self.time_for_game.is_none());
        self.time_for_game = None;
        self.prop_drift = Vec3::ZERO;
        self.refresh_goals(context);
        let plan = match context.partner {
            Some(partner) if matches!(self.request.task, Task::Give) => {
                self.request.plan_giving(context, ragdoll, partner)
            }
            Some(partner) if is_a_walk => self.request.plan_walk(context, ragdoll, partner.place.centre),
            None if is_a_walk => self.request.plan_walk(
                context,
                ragdoll,
                context.guidance.target.unwrap_or(self.plan.place.centre),
            ),
            _ => self.request.plan(context, ragdoll, self.request.allowed_movement),
        };
        let Some(plan) = plan.ok().filter(|_| self.plans <= MOST_PLANS) else { return self.end(failure) };
        control.locomotion.cancel_up_to(Priority::Touch);
        self.movement = if plan.movement > self.movement { plan.movement } else { self.movement };
        (self.plan, self.walk, self.age) = (
            Plan { bow: if self.bowed_for > 0.0 { self.plan.bow } else { plan.bow }, ..plan },
            None,
            REPLANNED_AGE_TICKS * context.dt,
        );
        self.planned_for = context.partner.map_or(self.planned_for, |partner| partner.place);
    }

    /// After a step in it goes back to where it stood, and from an embrace it steps back in any case.
    pub(super) fn retreat(&self, context: &TouchContext, ragdoll: &RagdollView) -> Option<Walk> {
        /// The character has come straight if it is within this many metres and radians of where it started.
        const STRAIGHT_DISTANCE: f32 = 0.65;
        const STRAIGHT_TURN: f32 = 0.7;
        /// A retreat may lead toward the partner by at most this many metres.
        const APPROACH_TOLERANCE: f32 = 0.02;
        let (here, is_close) = (ragdoll.place, self.request.def.close.is_some() || self.plan.mouth.is_some());
        let has_come_straight = here.centre.distance(self.home.centre) < STRAIGHT_DISTANCE
            && wrap_angle(here.yaw - self.home.yaw).abs() < STRAIGHT_TURN;
        let away = context
            .partner
            .map_or(Vec3::ZERO, |partner| (here.centre - partner.place.centre).normalize_or_zero());
        let centre = match self.movement {
            MovementTier::Step => self.home.centre,
            MovementTier::Walk if is_close && has_come_straight => self.home.centre,
            _ if is_close => here.centre + away * STEP_BACK,
            _ => return None,
        };
        let may_go = matches!(self.request.task, Task::Touch)
            && !self.request.def.contacts.is_empty()
            && self.request.allowed_movement == AllowedMovement::Walks
            && ragdoll.is_on_its_feet
            && (centre - here.centre).dot(away) > -APPROACH_TOLERANCE
            && self.request.floor_plan(context, ragdoll).can_stand(centre);
        may_go.then(|| {
            Walk::new(
                ragdoll,
                Vec::new(),
                LocomotionGoal { keeps_facing: true, ..LocomotionGoal::to(FloorPose { centre, ..here }) },
            )
        })
    }
}
