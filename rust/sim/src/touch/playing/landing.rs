//! The reach and the hold: when a touch has landed, when it tries again, and when it gives up.

use super::{MIN_PHASE, Playing, Stage};
use crate::math::Vec3;
use crate::ragdoll::Ragdoll;
use crate::touch::hand::{Hand, Source};
use crate::touch::lean::Lean;
use crate::touch::mouth::Mouth;
use crate::touch::plan::{Freedom, Landing};
use crate::touch::request::Task;
use crate::touch::{Outcome, Setting};

/// Seconds for which it tries to land, waits for a player's hand, and bears being kept off its goal.
const LANDING_PATIENCE: f32 = 2.5;
const MEETING_PATIENCE: f32 = 4.0;
const HOLDING_PATIENCE: f32 = 0.7;

/// A hand that is this far from its goal, in metres, is off it.
const OFF_GOAL: f32 = 0.12;

/// A hand that is this far off, in metres, this many seconds after its reach, tries again, and at most this often.
const CAUGHT: f32 = 0.06;
const CAUGHT_TIME: f32 = 0.4;
const RETRIES: u32 = 2;

/// Seconds for which one hand, and anything else, has to stay in place before it has landed.
const SETTLING: [f32; 2] = [0.07, 0.3];

/// If it has not landed this many seconds after its reach, it lets go and plans once more.
const HOPELESS_TIME: f32 = 1.3;

impl Playing {
    pub(super) fn reach_out(&mut self, setting: &Setting) {
        let (wishes, def) = (&self.request.wishes, &self.request.def);
        if !matches!(self.request.task, Task::PutDown(_)) {
            let hand = |landing: &Landing| Hand::new(landing, &wishes[landing.wish].def, setting.partner);
            self.hands = self.plan.hands.iter().map(hand).collect();
        }
        if let Task::PickUp(_, curls) = &self.request.task {
            self.hands.iter_mut().zip(curls).for_each(|(hand, curls)| hand.curls = *curls);
        }
        let wish = wishes.iter().find(|wish| wish.def.is_mouth);
        self.mouth = wish
            .zip(self.plan.mouth)
            .zip(setting.partner)
            .map(|((wish, plan), partner)| Mouth::new(&wish.def, plan, partner));
        let leans = self.request.freedom == Freedom::Unchecked
            && def.close.is_some()
            && setting.own.blueprint.is_some();
        self.lean = setting
            .partner
            .filter(|_| leans)
            .map(|partner| Lean::new(setting.own, partner, matches!(self.request.task, Task::Answer)));
        (self.stage, self.walk, self.has_new_hands) = (Stage::Reach, None, true);
    }

    /// Gives the hands `seconds` for their way. An answer to a hug does not wait for that.
    pub fn allow_hands(&mut self, seconds: f32) {
        if !matches!(self.request.task, Task::HugBack) {
            self.hand_time = seconds.clamp(MIN_PHASE, 2.0);
        }
    }

    pub(super) fn hold(&mut self, setting: &Setting) {
        let (own, dt, is_led) =
            (setting.own, setting.dt, matches!(self.request.task, Task::Answer | Task::HugBack));
        if self.stage == Stage::Reach {
            if self.is_drawing_back && self.hand_progress() < 0.12 {
                (self.is_drawing_back, self.has_new_hands) = (false, true);
            }
            if self.progress < 1.0 || self.is_drawing_back {
                return;
            }
            self.off_for += dt;
            // A hand that has caught on something draws back, and tries another way.
            let is_caught = |hand: &Hand| hand.error(own).length() > CAUGHT && hand.overreach < 0.0;
            if self.off_for > CAUGHT_TIME
                && self.retries < RETRIES
                && !matches!(self.request.task, Task::HugBack)
                && self.hands.iter().any(is_caught)
            {
                (self.is_drawing_back, self.retries, self.off_for) = (true, self.retries + 1, 0.0);
            }
            let has_landed =
                |hand: &Hand| hand.has_landed(setting) || (is_led && hand.error(own).length() < 0.05);
            let is_there = self.hands.iter().all(has_landed)
                && self.mouth.as_ref().is_none_or(|mouth| mouth.has_landed(own));
            self.settled_for = if is_there { self.settled_for + dt } else { 0.0 };
            if is_there && (is_led || self.settled_for > SETTLING[usize::from(self.hands.len() != 1)]) {
                (self.stage, self.off_for) = (Stage::Hold, 0.0);
            }
            let waits = self.hands.iter().any(|hand| matches!(hand.source, Source::Meeting(_)));
            let may_start_over = self.request.freedom == Freedom::Walks
                && !self.starts_over
                && !(waits && self.holds_a_player)
                && matches!(self.request.task, Task::Touch);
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
        let errors = self
            .hands
            .iter()
            .map(|hand| hand.error(own))
            .chain(self.mouth.as_ref().map(|mouth| mouth.error(own)));
        self.off_for =
            if errors.map(Vec3::length).any(|error| error > OFF_GOAL) { self.off_for + dt } else { 0.0 };
        if is_led {
            return;
        }
        if self.off_for > HOLDING_PATIENCE {
            self.end(self.failure());
        } else if self.request.def.hold.is_some_and(|hold| self.held_for > hold) {
            self.end(Outcome::Completed);
        }
    }

    fn failure(&self) -> Outcome {
        let is_short = self.mouth.is_some() || self.hands.iter().any(|hand| hand.overreach > OFF_GOAL / 2.0);
        if is_short && self.request.partner.is_some() { Outcome::TargetLost } else { Outcome::Blocked }
    }

    pub(super) fn start_over(&mut self, setting: &Setting, ragdoll: &mut Ragdoll) {
        if self.progress <= 0.0 {
            (self.stage, self.is_drawing_back, self.extra_bend) = (Stage::Approach, false, 0.0);
            (self.hands, self.mouth, self.retries) = (Vec::new(), None, RETRIES - 1);
            self.plan_anew(setting, ragdoll, Outcome::Blocked);
        }
    }
}
