//! One touch, from its first step to its last.
//!
//! ```text
//! approach --> reach --landed--> hold --> release --> retreat
//! ```

mod following;
mod landing;
mod steps;

use super::hand::{GoalSource, ReachingHand};
use super::mouth::Mouth;
use super::plan::{AllowedMovement, MovementTier, Plan};
use super::request::{MAX_DISTANCE, Request, Task};
use super::{Outcome, TouchContext};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, FloorPose, Priority, RagdollView};
use crate::body::surface::SurfacePoint;
use crate::control::navigation::Walk;
use crate::control::posing::Trunk;
use crate::core::math::{Pose, Vec3, lag_step, move_toward, smoothstep};
use crate::interact::hug::Lean;
use crate::interact::reaction::ReactionRequest;
use crate::{Event, Part, Side};

/// No phase is shorter than this, in seconds, so that none pops.
const MIN_PHASE: f32 = 0.25;

/// Until the last step has settled, a reach slows to a stop over this part of its way.
const PROGRESS_ON_THE_WAY: std::ops::Range<f32> = 0.68..0.85;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum TouchPhase {
    Approach,
    Reach,
    Hold,
    Release,
    Retreat,
    Over,
}

pub(super) struct TouchPlayback {
    pub request: Request,
    pub plan: Plan,
    pub phase: TouchPhase,
    pub outcome: Option<Outcome>,
    /// Its end has been reported already, while the body still lets go.
    pub is_reported: bool,
    pub hands: Vec<ReachingHand>,
    /// They have yet to find their way.
    pub has_new_hands: bool,
    pub mouth: Option<Mouth>,
    pub lean: Option<Lean>,

    /// From 0, the clip's own pose, to 1, in contact.
    pub progress: f32,
    /// From 0 to 1 as it begins, and back as it ends.
    pub presence: f32,
    pub held_for: f32,
    /// Radians that it bends beyond its plan, after a target that moves.
    pub extra_bend: f32,
    pub holds_a_player: bool,
    /// What it has to tell the host.
    pub event: Option<Event>,
    walk: Option<Walk>,
    following: following::Following,
    /// The seconds left for the game to bring it to its place, and whether it has.
    time_for_game: Option<f32>,
    has_been_brought: bool,
    /// From an embrace that came before.
    has_stepped_back: bool,
    rate: f32,
    /// The least that a reach or a release takes, in seconds.
    hand_time: f32,
    /// Seconds since the plan was made, and for which a hand has been off its goal.
    pub age: f32,
    off_for: f32,
    /// Seconds since the other was asked to bow, which is once this body has arrived.
    bowed_for: f32,
    plans: u32,
    retries: u32,
    settled_for: f32,
    is_drawing_back: bool,
    starts_over: bool,
    has_started_over: bool,
    /// Where it stood at first, and where the other stood when the plan was made.
    home: FloorPose,
    planned_for: FloorPose,
    movement: MovementTier,
    /// How far its prop has moved since then.
    prop_drift: Vec3,
    /// Seconds since it began, whatever has been planned since.
    elapsed: f32,
}

impl TouchPlayback {
    pub fn new(request: Request, plan: Plan, home: FloorPose, partner: Option<&BodySnapshot>) -> Self {
        Self {
            request,
            movement: plan.movement,
            plan,
            phase: TouchPhase::Approach,
            outcome: None,
            is_reported: false,
            hands: Vec::new(),
            has_new_hands: false,
            mouth: None,
            lean: None,

            progress: 0.0,
            presence: 0.0,
            held_for: 0.0,
            extra_bend: 0.0,
            holds_a_player: partner.is_some_and(|partner| partner.is_player),
            event: None,
            walk: None,
            following: Default::default(),
            time_for_game: None,
            has_been_brought: false,
            has_stepped_back: false,
            rate: 0.0,
            hand_time: MIN_PHASE,
            age: 0.0,
            off_for: 0.0,
            bowed_for: 0.0,
            plans: 1,
            retries: 0,
            settled_for: 0.0,
            is_drawing_back: false,
            starts_over: false,
            has_started_over: false,
            home,
            prop_drift: Vec3::ZERO,
            elapsed: 0.0,
            planned_for: partner.map_or(home, |partner| partner.place),
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.request.shift(by);
        self.plan.shift(by);
        self.hands.iter_mut().for_each(|hand| hand.shift(by));
        self.mouth.iter_mut().for_each(|mouth| mouth.goal = mouth.goal.moved(by));
        self.lean.iter_mut().for_each(|lean| lean.shift(by));
        self.walk.iter_mut().for_each(|walk| walk.shift(by));
        (self.home, self.planned_for) = (self.home.moved(by), self.planned_for.moved(by));
    }

    pub fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    /// Completes it with no step back.
    pub fn end_in_place(&mut self) {
        self.end(Outcome::Completed);
        self.movement = MovementTier::Stay;
    }

    /// Whether the partner has gone more than these `metres` from where the plan had them.
    pub fn has_partner_moved(&self, partner: &BodySnapshot, metres: f32) -> bool {
        partner.place.centre.distance(self.planned_for.centre) > metres
    }

    /// Takes the hands' goals along with a prop that moves. They do not go round with one that turns.
    pub fn track_prop(&mut self, pose: Pose) {
        let Task::PickUp(prop, _) = &self.request.task else { return };
        let by = Pose::from_translation(pose * prop.bounds.center() - prop.pose * prop.bounds.center());
        self.request.shift(by);
        self.plan.hands.iter_mut().for_each(|landing| landing.goal = landing.goal.moved(by));
        self.hands.iter_mut().for_each(|hand| hand.shift(by));
        self.prop_drift += by.translation;
        if let Task::PickUp(prop, _) = &mut self.request.task {
            prop.pose = pose;
        }
    }

    pub fn finished(&self) -> Event {
        Event::TouchFinished {
            touch: self.request.name.to_string(),
            outcome: self.outcome.unwrap_or(Outcome::Completed),
        }
    }

    /// It has waited for another touch to let go, so its plan has to be checked before it reaches.
    pub fn delay(&mut self, dt: f32) {
        self.age += dt;
    }

    /// How far the hands are on their way. They wait for a body that takes longer than they do.
    pub fn hand_progress(&self) -> f32 {
        /// Hands that wait for the trunk take this multiple of their own time.
        const HAND_TIME_FACTOR: f32 = 1.3;
        let share =
            (self.request.def.reach.max(self.hand_time) * HAND_TIME_FACTOR / self.plan.trunk.time()).min(1.0);
        (1.0 - (1.0 - self.progress) / share).max(0.0)
    }

    /// In a two-armed embrace of a player, the hug's posture takes the place of the planned one.
    pub fn is_posed_by_hug(&self) -> bool {
        let Request { def, task, allowed_movement, turn, .. } = &self.request;
        let is_ordered = def.close.is_some() && self.plan.hands.len() > 1 && self.plan.mouth.is_none();
        let may_lean = *allowed_movement < AllowedMovement::InPlace && *turn == 0.0;
        self.holds_a_player && (matches!(task, Task::HugBack) || (is_ordered && may_lean))
    }

    pub fn trunk(&self) -> Trunk {
        /// A crouch deepens by this share for each radian of extra bend.
        const DROP_PER_EXTRA_BEND: f32 = 0.8;
        let planned = self.plan.trunk;
        let drop = planned.drop
            * if planned.drop > 0.0 && !planned.hinges {
                1.0 + DROP_PER_EXTRA_BEND * self.extra_bend
            } else {
                1.0
            };
        Trunk { bend: planned.bend + self.extra_bend, drop, ..planned }.scaled(smoothstep(
            0.0,
            1.0,
            self.progress,
        ))
    }

    fn asks_to_square(&self) -> bool {
        let def = &self.request.def;
        self.request.allowed_movement == AllowedMovement::Walks
            && (def.close.is_some() || self.plan.mouth.is_some() || self.plan.bow != Trunk::default())
    }

    /// What the other is asked to do.
    pub fn reaction_request(&self, own: &BodySnapshot) -> Option<ReactionRequest> {
        /// Once the touch has ended, the partner keeps its bow until the progress falls to this, from 0 to 1.
        const BOW_RELEASE_PROGRESS: f32 = 0.4;
        let to = self
            .request
            .partner
            .filter(|_| matches!(self.request.task, Task::Touch) && self.phase < TouchPhase::Over)?;
        let mut meetings = [None; 2];
        for (hand, landing) in self.hands.iter().zip(&self.plan.hands) {
            if let GoalSource::Meeting(mut goal) = hand.source {
                goal.on = SurfacePoint {
                    point: goal.on.point - goal.on.normal * hand.def.gap,
                    normal: -goal.on.normal,
                };
                meetings[self.request.contact_goals[landing.contact_goal].met_by(hand.side) as usize] =
                    Some(goal);
            }
        }
        let is_on_head =
            self.mouth.is_some() || self.hands.iter().any(|hand| hand.part() == Some(Part::Head));
        Some(ReactionRequest {
            from: own.id,
            to,
            name: self.request.name.clone(),
            def: self.request.def.clone(),
            bow: if self.bowed_for > 0.0 && (self.outcome.is_none() || self.progress > BOW_RELEASE_PROGRESS) {
                self.plan.bow
            } else {
                Trunk::default()
            },
            relaxes: self.request.allowed_movement == AllowedMovement::Walks,
            squares: self.asks_to_square(),
            is_reaching: matches!(self.phase, TouchPhase::Reach | TouchPhase::Hold),
            has_landed: self.phase == TouchPhase::Hold,
            held_for: self.held_for,
            face: own.eyes,
            is_on_head,
            is_in_front: self.request.turn == 0.0,
            meetings,
        })
    }

    /// Moves on by a tick. `may_retreat` is false when another touch is waiting.
    pub fn advance(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        may_retreat: bool,
    ) {
        /// A partner who is farther off than this many metres is lost.
        const LOST_DISTANCE: f32 = 1.6 * MAX_DISTANCE;
        /// Arms that hug back start at this multiple of the usual rate, and have lost the second multiple on
        /// arrival.
        const HUG_START_RATE: f32 = 1.6;
        const HUG_SLOWDOWN: f32 = 1.35;
        /// The rate of progress changes with this time constant, in seconds.
        const RATE_LAG: f32 = 0.08;
        /// The touch's presence fades in and out over this many seconds.
        const PRESENCE_TIME: f32 = 0.6;
        let (dt, def) = (context.dt, self.request.def.clone());
        (self.age, self.elapsed) = (self.age + dt, self.elapsed + dt);
        let is_gone = |partner: &BodySnapshot| {
            self.phase > TouchPhase::Approach
                && !def.contacts.is_empty()
                && partner.place.centre.distance(context.own.place.centre) > LOST_DISTANCE
        };
        if self.request.partner.is_some() && context.partner.is_none_or(is_gone) {
            self.end(Outcome::TargetLost);
        }
        if self.outcome.is_none() && context.partner.is_some_and(|partner| partner.consent.is_some()) {
            self.refresh_goals(context);
            if self.request.check_consent(context.content, context.partner).is_err() {
                self.end(Outcome::NotAllowed);
            }
        }
        if (TouchPhase::Reach..=TouchPhase::Release).contains(&self.phase) {
            self.finish_steps(context, ragdoll, control);
        }
        match self.phase {
            TouchPhase::Approach if self.outcome.is_some() => {
                control.locomotion.cancel_up_to(Priority::Touch);
                self.phase = TouchPhase::Over;
            }
            TouchPhase::Approach if matches!(self.request.task, Task::Follow) => {
                self.follow(context, ragdoll, control)
            }
            TouchPhase::Approach => self.approach(context, ragdoll, control),
            TouchPhase::Reach | TouchPhase::Hold if self.outcome.is_some() => {
                self.phase = TouchPhase::Release
            }
            TouchPhase::Reach if self.starts_over && self.is_drawing_back => {
                self.start_over(context, ragdoll, control)
            }
            TouchPhase::Reach | TouchPhase::Hold => self.hold(context),
            TouchPhase::Release if self.progress <= 0.0 => {
                self.walk = self.retreat(context, ragdoll).filter(|_| may_retreat);
                self.phase = TouchPhase::Retreat;
            }
            TouchPhase::Retreat
                if self.walk.as_mut().is_none_or(|walk| {
                    walk.advance(ragdoll, control, context.guidance.speed, dt)
                        || walk.is_stuck()
                        || !may_retreat
                }) =>
            {
                control.locomotion.cancel_up_to(Priority::Touch);
                self.phase = TouchPhase::Over;
            }
            TouchPhase::Release | TouchPhase::Retreat | TouchPhase::Over => {}
        }
        let least = if self.plan.trunk == Trunk::default() {
            self.hand_time
        } else {
            self.plan.trunk.time().max(self.hand_time)
        };
        let rate = match self.phase {
            // Arms that hug back set out quickly and arrive slowly, or they would slap.
            TouchPhase::Reach if matches!(self.request.task, Task::HugBack) => {
                (HUG_START_RATE - HUG_SLOWDOWN * self.progress.powi(2)) / def.reach
            }
            TouchPhase::Reach | TouchPhase::Hold if !self.is_drawing_back => 1.0 / def.reach.max(least),
            _ => -1.0 / def.release.max(least),
        };
        // It turns back softly if it is stopped on the way.
        self.rate = if (0.0..1.0).contains(&self.progress) && self.progress > 0.0 {
            self.rate + (rate - self.rate) * lag_step(RATE_LAG, dt)
        } else {
            rate
        };
        let waits = self.walk.is_some() && self.rate > 0.0 && !self.meets();
        let slowing = if waits {
            smoothstep(PROGRESS_ON_THE_WAY.start, PROGRESS_ON_THE_WAY.end, self.progress)
        } else {
            0.0
        };
        self.progress = (self.progress + self.rate * dt * (1.0 - slowing)).clamp(0.0, 1.0);
        let stays = self.phase < TouchPhase::Over;
        self.presence = move_toward(self.presence, f32::from(stays), dt / PRESENCE_TIME);
    }

    /// The arms that have nothing to do.
    pub fn idle_arms(&self) -> impl Iterator<Item = Side> {
        Side::BOTH.into_iter().filter(|&side| !self.request.full_hands[side as usize])
    }
}
