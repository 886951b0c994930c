//! The reach and the hold: when a touch has landed, when it tries again, and when it gives up.

use super::{MIN_PHASE, TouchPhase, TouchPlayback};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, RagdollView};
use crate::content::Motion;
use crate::core::math::Vec3;
use crate::interact::hug::Lean;
use crate::interact::touch::hand::ReachingHand;
use crate::interact::touch::mouth::Mouth;
use crate::interact::touch::plan::{AllowedMovement, Landing, MovementTier};
use crate::interact::touch::request::Task;
use crate::interact::touch::{Outcome, TouchContext};

/// Seconds for which it tries to land, waits for the other's hand or lips, and bears being kept off its goal.
const LANDING_PATIENCE: f32 = 2.5;
const MEETING_PATIENCE: f32 = 4.0;
const HOLDING_PATIENCE: f32 = 0.7;

/// It holds a prop out for this many seconds.
const GIVING_PATIENCE: f32 = 8.0;

/// Its offer to a player is withdrawn by the first seconds after it began, but stands for the second at least.
const OFFER_TIME: f32 = 3.2;
const LEAST_OFFER_TIME: f32 = 0.8;

/// Hands may meet from this progress of the reach on.
const ARRIVING: f32 = 0.8;

/// A slap of two hands is over after this many seconds.
const SLAP_TIME: f32 = 0.3;

/// A hand takes a prop from another's within this many metres of its goal.
const HAND_OVER_DISTANCE: f32 = 0.03;

/// A hand that is this far from its goal, in metres, is off it.
const OFF_GOAL: f32 = 0.12;

/// A hand that is this far off, in metres, this many seconds after its reach, tries again, and at most this often.
const CAUGHT: f32 = 0.06;
const CAUGHT_TIME: f32 = 0.4;
const RETRIES: u32 = 2;

/// Seconds for which a single hand has to stay in place before it has landed.
const ONE_HAND_SETTLING: f32 = 0.07;
/// Likewise for two hands, the lips or a posture.
const OTHER_SETTLING: f32 = 0.3;

/// Arms that lie on the partner's may keep a palm from its place. After this many seconds the embrace does without.
const INTERLACING_PATIENCE: f32 = 1.2;

/// If it has not landed this many seconds after its reach, it lets go and plans once more.
const HOPELESS_TIME: f32 = 1.3;

impl TouchPlayback {
    pub(super) fn reach_out(&mut self, context: &TouchContext) {
        let (contact_goals, def) = (&self.request.contact_goals, &self.request.def);
        if !matches!(self.request.task, Task::PutDown(_)) {
            let hand = |landing: &Landing| {
                ReachingHand::new(landing, &contact_goals[landing.contact_goal].def, context.partner)
            };
            self.hands = self.plan.hands.iter().map(hand).collect();
        }
        if let Task::PickUp(_, curls) = &self.request.task {
            self.hands.iter_mut().zip(curls).for_each(|(hand, curls)| hand.curls = *curls);
        }
        let contact_goal = contact_goals.iter().find(|contact_goal| contact_goal.def.is_mouth);
        self.mouth = contact_goal.zip(self.plan.mouth).zip(context.partner).map(
            |((contact_goal, (head, lips, zone)), partner)| {
                Mouth::new(&contact_goal.def, head, lips, zone, partner)
            },
        );
        let leans = self.request.allowed_movement == AllowedMovement::Unchecked
            && def.close.is_some()
            && context.own.blueprint.is_some();
        self.lean = context
            .partner
            .filter(|partner| leans && !partner.is_player)
            .map(|partner| Lean::new(context.own, partner, matches!(self.request.task, Task::Answer)));
        (self.phase, self.has_new_hands) = (TouchPhase::Reach, true);
    }

    /// Gives the hands `seconds` for their way. An answer to a hug does not wait for that.
    pub fn allow_hands(&mut self, seconds: f32) {
        if !matches!(self.request.task, Task::HugBack) {
            self.hand_time = seconds.clamp(MIN_PHASE, 2.0);
        }
    }

    pub(super) fn hold(&mut self, context: &TouchContext) {
        /// A hand that draws back sets out again below this progress, from 0 to 1.
        const RETRY_PROGRESS: f32 = 0.12;
        /// A hand that follows the partner's lead has landed within this many metres of its goal.
        const LED_LANDING_DISTANCE: f32 = 0.05;
        let (own, dt, is_led) =
            (context.own, context.dt, matches!(self.request.task, Task::Answer | Task::HugBack));
        if self.holds_a_player && self.meets() {
            return self.greet(context);
        }
        if self.phase == TouchPhase::Reach {
            if self.is_drawing_back && self.hand_progress() < RETRY_PROGRESS {
                (self.is_drawing_back, self.has_new_hands) = (false, true);
            }
            if self.progress < 1.0 || self.is_drawing_back {
                return;
            }
            self.off_for += dt;
            // A hand that has caught on something draws back, and tries another way.
            let is_caught = |hand: &ReachingHand| hand.error(own).length() > CAUGHT && hand.overreach < 0.0;
            if self.off_for > CAUGHT_TIME
                && self.retries < RETRIES
                && !matches!(self.request.task, Task::HugBack)
                && (!self.interlaces() || self.hands.iter().any(|hand| hand.error(own).length() > OFF_GOAL))
                && self.hands.iter().any(is_caught)
            {
                (self.is_drawing_back, self.retries, self.off_for) = (true, self.retries + 1, 0.0);
            }
            let is_handed = self.request.prop().is_some()
                && (context.partner.is_some() || self.prop_drift.length() > HAND_OVER_DISTANCE);
            let has_landed = |hand: &ReachingHand| {
                hand.has_landed(context)
                    || (is_handed && hand.error(own).length() < HAND_OVER_DISTANCE)
                    || (is_led && hand.error(own).length() < LED_LANDING_DISTANCE)
            };
            let makes_do = self.interlaces() && self.off_for > INTERLACING_PATIENCE && !self.is_off_goal(own);
            let is_there = (makes_do || self.hands.iter().all(has_landed))
                && self.mouth.as_ref().is_none_or(|mouth| mouth.has_landed(own));
            self.settled_for = if is_there { self.settled_for + dt } else { 0.0 };
            if is_there
                && (is_led
                    || self.settled_for
                        > (if self.hands.len() != 1 { OTHER_SETTLING } else { ONE_HAND_SETTLING }))
            {
                (self.phase, self.off_for) = (TouchPhase::Hold, 0.0);
            }
            let waits = self.meets();
            let may_start_over = self.request.allowed_movement == AllowedMovement::Walks
                && !self.starts_over
                && matches!(self.request.task, Task::Touch | Task::PickUp(..));
            if may_start_over
                && !is_there
                && self.off_for > HOPELESS_TIME * (1.0 + self.mouth.iter().count() as f32)
            {
                (self.starts_over, self.is_drawing_back, self.off_for) = (true, true, 0.0);
            }
            if self.off_for > if waits || self.mouth.is_some() { MEETING_PATIENCE } else { LANDING_PATIENCE }
                && !is_led
            {
                self.end(self.failure());
            }
            return;
        }
        self.held_for += dt;
        self.off_for = if self.is_off_goal(own) { self.off_for + dt } else { 0.0 };
        if is_led {
            return;
        }
        if matches!(self.request.task, Task::Give) && self.held_for > GIVING_PATIENCE {
            self.end(Outcome::Blocked);
        } else if self.off_for > HOLDING_PATIENCE {
            self.end(self.failure());
        } else if self.request.def.hold.is_some_and(|hold| self.held_for > hold) {
            self.end(Outcome::Completed);
        }
    }

    /// The reach and the hold of a hand that meets a player's, which comes and goes as they please.
    fn greet(&mut self, context: &TouchContext) {
        let slaps = self.hands.iter().any(|hand| hand.def.motion == Motion::Strike);
        if self.phase == TouchPhase::Hold {
            self.held_for += context.dt;
            let is_let_go = self.hands.iter().any(|hand| !hand.def.meets_high() && !hand.greeting.is_clasped);
            let hold = if slaps { Some(SLAP_TIME) } else { self.request.def.hold };
            if (is_let_go && self.progress >= 1.0) || hold.is_some_and(|hold| self.held_for > hold) {
                self.end(Outcome::Completed);
            }
            return;
        }
        self.off_for += context.dt * f32::from(self.progress >= 1.0);
        let is_answered = self.hands.iter().any(|hand| hand.greeting.met.is_some());
        if self.progress > ARRIVING && self.hands.iter().all(|hand| hand.has_landed(context)) {
            (self.phase, self.off_for) = (TouchPhase::Hold, 0.0);
        } else if is_answered
            && self.off_for > HOLDING_PATIENCE
            && self.request.allowed_movement == AllowedMovement::Walks
            && self.retries < RETRIES
            && !self.starts_over
        {
            // Their hand is out of reach from here.
            (self.starts_over, self.is_drawing_back, self.off_for) = (true, true, 0.0);
        } else if self.off_for > if is_answered { LANDING_PATIENCE } else { LEAST_OFFER_TIME }
            && self.elapsed + self.request.def.release.max(self.hand_time) > OFFER_TIME
        {
            self.end(Outcome::Blocked);
            self.movement = MovementTier::Stay;
        }
    }

    /// Whether a hand has been kept from its goal, and is still trying to get there.
    pub fn is_caught(&self, hand: &ReachingHand, own: &BodySnapshot) -> bool {
        let is_late = self.off_for > 0.0 || self.retries > 0 || self.phase == TouchPhase::Hold;
        is_late && self.phase <= TouchPhase::Hold && hand.error(own).length() > CAUGHT / 2.0
    }

    /// Whether its arms go over and under the partner's.
    pub fn interlaces(&self) -> bool {
        self.request.def.interlaces()
    }

    /// An embrace goes on while one hand has the partner's back, since the other may lie on their arm.
    fn is_off_goal(&self, own: &BodySnapshot) -> bool {
        let hands = self.hands.iter().map(|hand| hand.error(own));
        let mut errors = hands.chain(self.mouth.as_ref().map(|mouth| mouth.error(own)));
        let is_off = |error: Vec3| error.length() > OFF_GOAL;
        if self.interlaces() { errors.all(is_off) } else { errors.any(is_off) }
    }

    fn failure(&self) -> Outcome {
        let is_short = self.mouth.is_some() || self.hands.iter().any(|hand| hand.overreach > OFF_GOAL / 2.0);
        if is_short && self.request.partner.is_some() { Outcome::TargetLost } else { Outcome::Blocked }
    }

    pub(super) fn start_over(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
    ) {
        /// The next plan keeps the trunk this many metres farther from the other's, since that may be what stopped it.
        const EXTRA_ROOM: f32 = 0.035;
        if self.progress <= 0.0 {
            self.request.extra_room = EXTRA_ROOM * f32::from(self.mouth.is_some());
            (self.phase, self.is_drawing_back, self.extra_bend) = (TouchPhase::Approach, false, 0.0);
            // A hand that catches again makes one more plan, and then gives up.
            let retries = RETRIES - u32::from(!std::mem::replace(&mut self.has_started_over, true));
            (self.hands, self.mouth, self.retries) = (Vec::new(), None, retries);
            self.plan_anew(context, ragdoll, control, Outcome::Blocked);
        }
    }
}
