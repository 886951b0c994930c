//! One touch, from its first step to its last.
//!
//! ```text
//! approach --> reach --landed--> hold --> release --> retreat
//! ```

use super::body::Trunk;
use super::gaze::Gaze;
use super::hand::{Hand, Source};
use super::lean::Lean;
use super::mouth::Mouth;
use super::plan::{Freedom, Move, Plan};
use super::reaction::{BOW_TIME, Cue, RELAXING_TIME};
use super::request::{MAX_DISTANCE, Request, Task};
use super::walk::Walk;
use super::{Outcome, Setting};
use crate::anatomy::{Facet, Subject};
use crate::math::{Vec3, lag_step, move_toward, smoothstep, wrap_angle};
use crate::ragdoll::{Errand, Place, Ragdoll};
use crate::{Part, Side};

/// No phase is shorter than this, in seconds, so that none pops.
const MIN_PHASE: f32 = 0.25;

/// Nor does a hand go faster than this on average, in m/s.
const MAX_HAND_SPEED: f32 = 1.05;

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

/// The plan is made anew when the other has moved or turned this far, in metres and radians, and at most this often.
const STALE: [f32; 2] = [0.2, 0.5];
const MOST_PLANS: u32 = 5;

/// How far it steps back from an embrace that it has walked round for, in metres.
const STEP_BACK: f32 = 0.35;

/// Seconds that the other needs to put its feet side by side.
const SQUARING_TIME: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Stage {
    Approach,
    Reach,
    Hold,
    Release,
    Retreat,
    Over,
}

pub(super) struct Playing {
    pub request: Request,
    pub plan: Plan,
    pub stage: Stage,
    pub outcome: Option<Outcome>,
    pub hands: Vec<Hand>,
    /// They have yet to find their way.
    pub has_new_hands: bool,
    pub mouth: Option<Mouth>,
    pub lean: Option<Lean>,
    pub gaze: Gaze,
    /// From 0, the clip's own pose, to 1, in contact.
    pub progress: f32,
    /// From 0 to 1 as it begins, and back as it ends.
    pub presence: f32,
    pub held_for: f32,
    /// Radians that it bends beyond its plan, after a target that moves.
    pub extra_bend: f32,
    pub holds_a_player: bool,
    walk: Option<Walk>,
    rate: f32,
    /// The least that a reach or a release takes, in seconds.
    hand_time: f32,
    /// Seconds since the plan was made, and for which a hand has been off its goal.
    age: f32,
    off_for: f32,
    /// Seconds since the other was asked to bow, which is once this body has arrived.
    bowed_for: f32,
    plans: u32,
    retries: u32,
    is_drawing_back: bool,
    /// Where it stood at first, and where the other stood when the plan was made.
    home: Place,
    planned_for: Place,
    movement: Move,
}

impl Playing {
    pub fn new(request: Request, plan: Plan, home: Place, partner: Option<&Subject>) -> Self {
        Self {
            request,
            movement: plan.movement,
            plan,
            stage: Stage::Approach,
            outcome: None,
            hands: Vec::new(),
            has_new_hands: false,
            mouth: None,
            lean: None,
            gaze: Gaze::default(),
            progress: 0.0,
            presence: 0.0,
            held_for: 0.0,
            extra_bend: 0.0,
            holds_a_player: partner.is_some_and(|partner| partner.is_player),
            walk: None,
            rate: 0.0,
            hand_time: MIN_PHASE,
            age: 0.0,
            off_for: 0.0,
            bowed_for: 0.0,
            plans: 1,
            retries: 0,
            is_drawing_back: false,
            home,
            planned_for: partner.map_or(home, |partner| partner.place),
        }
    }

    pub fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    /// It has waited for another touch to let go, so its plan has to be checked before it reaches.
    pub fn delay(&mut self, dt: f32) {
        self.age += dt;
    }

    /// How far the hands are on their way. They wait for a body that takes longer than they do.
    pub fn hand_progress(&self) -> f32 {
        let share = (self.request.def.reach.max(self.hand_time) * 1.3 / self.plan.trunk.time()).min(1.0);
        (1.0 - (1.0 - self.progress) / share).max(0.0)
    }

    pub fn trunk(&self) -> Trunk {
        let planned = self.plan.trunk;
        let drop = planned.drop * if planned.drop > 0.0 { 1.0 + 2.0 * self.extra_bend } else { 1.0 };
        Trunk { bend: planned.bend + self.extra_bend, drop, ..planned }.scaled(smoothstep(
            0.0,
            1.0,
            self.progress,
        ))
    }

    fn asks_to_square(&self) -> bool {
        let def = &self.request.def;
        self.request.freedom == Freedom::Walks
            && (def.close.is_some() || self.plan.mouth.is_some() || self.plan.bow != Trunk::default())
    }

    /// What the other is asked to do.
    pub fn cue(&self, own: &Subject) -> Option<Cue> {
        let to = self
            .request
            .partner
            .filter(|_| matches!(self.request.task, Task::Touch) && self.stage < Stage::Over)?;
        let mut meetings = [None; 2];
        for (hand, landing) in self.hands.iter().zip(&self.plan.hands) {
            if let Source::Meeting(mut goal) = hand.source {
                goal.on =
                    Facet { point: goal.on.point - goal.on.normal * hand.def.gap, normal: -goal.on.normal };
                meetings[self.request.wishes[landing.wish].met_by(hand.side) as usize] = Some(goal);
            }
        }
        let is_on_head =
            self.mouth.is_some() || self.hands.iter().any(|hand| hand.part() == Some(Part::Head));
        Some(Cue {
            from: own.id,
            to,
            name: self.request.name.clone(),
            def: self.request.def.clone(),
            bow: if self.bowed_for > 0.0 && (self.outcome.is_none() || self.progress > 0.4) {
                self.plan.bow
            } else {
                Trunk::default()
            },
            relaxes: self.request.freedom == Freedom::Walks,
            squares: self.asks_to_square(),
            is_reaching: matches!(self.stage, Stage::Reach | Stage::Hold),
            has_landed: self.stage == Stage::Hold,
            held_for: self.held_for,
            face: own.face(),
            is_on_head,
            meetings,
        })
    }

    /// Moves on by a tick. `may_retreat` is false when another touch is waiting.
    pub fn advance(&mut self, setting: &Setting, ragdoll: &mut Ragdoll, may_retreat: bool) {
        let (dt, def) = (setting.dt, self.request.def.clone());
        self.age += dt;
        let is_gone = |partner: &Subject| {
            self.stage > Stage::Approach
                && !def.contacts.is_empty()
                && partner.place.centre.distance(setting.own.place.centre) > 1.6 * MAX_DISTANCE
        };
        if self.request.partner.is_some() && setting.partner.is_none_or(is_gone) {
            self.end(Outcome::TargetLost);
        }
        match self.stage {
            Stage::Approach if self.outcome.is_some() => {
                ragdoll.walk(None);
                self.stage = Stage::Over;
            }
            Stage::Approach => self.approach(setting, ragdoll),
            Stage::Reach | Stage::Hold if self.outcome.is_some() => self.stage = Stage::Release,
            Stage::Reach | Stage::Hold => self.hold(setting),
            Stage::Release if self.progress <= 0.0 => {
                self.walk = self.retreat(setting, ragdoll).filter(|_| may_retreat);
                self.stage = Stage::Retreat;
            }
            Stage::Retreat
                if self
                    .walk
                    .as_mut()
                    .is_none_or(|walk| walk.advance(ragdoll, dt) || walk.is_stuck() || !may_retreat) =>
            {
                ragdoll.walk(None);
                self.stage = Stage::Over;
            }
            Stage::Release | Stage::Retreat | Stage::Over => {}
        }
        let least = if self.plan.trunk == Trunk::default() {
            self.hand_time
        } else {
            self.plan.trunk.time().max(self.hand_time)
        };
        let rate = match self.stage {
            Stage::Reach | Stage::Hold if !self.is_drawing_back => 1.0 / def.reach.max(least),
            _ => -1.0 / def.release.max(least),
        };
        // It turns back softly if it is stopped on the way.
        self.rate = if (0.0..1.0).contains(&self.progress) && self.progress > 0.0 {
            self.rate + (rate - self.rate) * lag_step(0.08, dt)
        } else {
            rate
        };
        self.progress = (self.progress + self.rate * dt).clamp(0.0, 1.0);
        let stays = self.stage < Stage::Over;
        self.presence = move_toward(self.presence, f32::from(stays), dt / 0.6);
    }

    fn approach(&mut self, setting: &Setting, ragdoll: &mut Ragdoll) {
        let has_moved = |partner: &Subject| {
            let has_turned = wrap_angle(partner.place.yaw - self.planned_for.yaw).abs() > STALE[1];
            partner.place.centre.distance(self.planned_for.centre) > STALE[0]
                || (has_turned && !self.request.wishes.is_empty())
        };
        if self.request.freedom == Freedom::Walks
            && setting.partner.is_some_and(has_moved)
            && self.age > 0.5
            && self.bowed_for == 0.0
        {
            return self.plan_anew(setting, ragdoll, Outcome::TargetLost);
        }
        if let Some(corners) = self.plan.route.take() {
            let keeps_facing = self.plan.movement < Move::Walk
                || (corners.is_empty() && self.plan.place.centre.distance(ragdoll.place().centre) < 0.7);
            self.walk = Some(Walk::new(
                ragdoll,
                corners,
                Errand { keeps_facing, squares: true, ..Errand::to(self.plan.place) },
            ));
        }
        let has_arrived = self.walk.as_mut().is_none_or(|walk| walk.advance(ragdoll, setting.dt));
        if self.walk.as_ref().is_some_and(Walk::is_stuck) {
            return self.end(Outcome::Blocked);
        }
        let can_stoop =
            self.asks_to_square() && setting.partner.is_some_and(|partner| partner.blueprint.is_some());
        let wait = f32::max(
            if can_stoop { SQUARING_TIME } else { 0.0 },
            if self.plan.relaxes { RELAXING_TIME + 0.3 } else { 0.0 },
        );
        if !has_arrived || self.age < wait {
            return;
        }
        self.bowed_for += setting.dt;
        if self.plan.bow != Trunk::default() && self.bowed_for < BOW_TIME + 0.3 {
            return;
        }
        if matches!(self.request.task, Task::MoveTo) {
            return self.end(Outcome::Completed);
        }
        if self.age > 2.0 * setting.dt {
            // It has not arrived exactly, and the other has not stood quite still.
            let freedom =
                if self.request.freedom == Freedom::Walks { Freedom::Planted } else { self.request.freedom };
            self.request
                .wishes
                .iter_mut()
                .zip(setting.partner.into_iter().cycle())
                .for_each(|(wish, partner)| wish.refresh(partner));
            match self.request.plan(setting, ragdoll, freedom) {
                Ok(plan) => self.plan = Plan { bow: self.plan.bow, ..plan },
                Err(_) if self.plans >= MOST_PLANS - 2 || freedom != Freedom::Planted => {}
                Err(_) => return self.plan_anew(setting, ragdoll, Outcome::Blocked),
            }
        }
        self.reach_out(setting);
    }

    fn plan_anew(&mut self, setting: &Setting, ragdoll: &mut Ragdoll, failure: Outcome) {
        let is_a_walk = matches!(self.request.task, Task::MoveTo);
        self.plans += u32::from(!is_a_walk);
        let plan = match setting.partner {
            Some(partner) if is_a_walk => {
                super::walk::up_to(&self.request, setting, ragdoll, partner.place.centre)
            }
            _ => self.request.plan(setting, ragdoll, self.request.freedom),
        };
        let Some(plan) = plan.ok().filter(|_| self.plans <= MOST_PLANS) else { return self.end(failure) };
        ragdoll.walk(None);
        self.movement = if plan.movement > self.movement { plan.movement } else { self.movement };
        (self.plan, self.walk, self.age) = (
            Plan { bow: if self.bowed_for > 0.0 { self.plan.bow } else { plan.bow }, ..plan },
            None,
            3.0 * setting.dt,
        );
        self.planned_for = setting.partner.map_or(self.planned_for, |partner| partner.place);
    }

    fn reach_out(&mut self, setting: &Setting) {
        let (wishes, def) = (&self.request.wishes, &self.request.def);
        if !matches!(self.request.task, Task::PutDown(_)) {
            let hand = |landing: &super::plan::Landing| {
                Hand::new(landing, &wishes[landing.wish].def, setting.partner, def.close.is_some())
            };
            self.hands = self.plan.hands.iter().map(hand).collect();
        }
        if let Task::PickUp(_, curls) = &self.request.task {
            self.hands.iter_mut().zip(curls).for_each(|(hand, curls)| hand.curls = *curls);
        }
        let farthest = self.hands.iter().map(|hand| hand.error(setting.own).length()).fold(0.0, f32::max);
        self.hand_time = MIN_PHASE
            + if matches!(self.request.task, Task::HugBack) { 0.0 } else { farthest / MAX_HAND_SPEED };
        let wish = wishes.iter().find(|wish| wish.def.is_mouth);
        self.mouth = wish
            .zip(self.plan.mouth)
            .zip(setting.partner)
            .map(|((wish, plan), partner)| Mouth::new(&wish.def, plan, partner));
        let leans = self.request.freedom == Freedom::Unchecked
            && def.close.is_some()
            && setting.own.blueprint.is_some();
        self.lean = setting.partner.filter(|_| leans).map(|partner| Lean::new(setting.own, partner));
        (self.stage, self.walk, self.has_new_hands) = (Stage::Reach, None, true);
    }

    fn hold(&mut self, setting: &Setting) {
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
            if self.hands.iter().all(has_landed)
                && self.mouth.as_ref().is_none_or(|mouth| mouth.has_landed(own))
                && (self.off_for > 0.2 || !self.hands.is_empty())
            {
                (self.stage, self.off_for) = (Stage::Hold, 0.0);
            }
            let waits = self.hands.iter().any(|hand| matches!(hand.source, Source::Meeting(_)));
            if self.off_for > if waits { MEETING_PATIENCE } else { LANDING_PATIENCE } && !is_led {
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

    /// After a step in it goes back to where it stood, and from an embrace it steps back in any case.
    fn retreat(&self, setting: &Setting, ragdoll: &Ragdoll) -> Option<Walk> {
        let (here, is_close) =
            (ragdoll.place(), self.request.def.close.is_some() || self.plan.mouth.is_some());
        let has_come_straight =
            here.centre.distance(self.home.centre) < 0.65 && wrap_angle(here.yaw - self.home.yaw).abs() < 0.7;
        let away = setting
            .partner
            .map_or(Vec3::ZERO, |partner| (here.centre - partner.place.centre).normalize_or_zero());
        let centre = match self.movement {
            Move::Step => self.home.centre,
            Move::Walk if is_close && has_come_straight => self.home.centre,
            _ if is_close => here.centre + away * STEP_BACK,
            _ => return None,
        };
        let may_go = matches!(self.request.task, Task::Touch)
            && !self.request.def.contacts.is_empty()
            && self.request.freedom == Freedom::Walks
            && ragdoll.is_on_its_feet()
            && self.request.floor_plan(setting, ragdoll).can_stand(centre);
        may_go.then(|| {
            Walk::new(
                ragdoll,
                Vec::new(),
                Errand { keeps_facing: true, ..Errand::to(Place { centre, ..here }) },
            )
        })
    }

    /// The arms that have nothing to do.
    pub fn idle_arms(&self) -> impl Iterator<Item = Side> {
        Side::BOTH.into_iter().filter(|&side| !self.request.full_hands[side as usize])
    }
}
