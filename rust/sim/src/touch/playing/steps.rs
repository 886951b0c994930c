//! The steps before a touch and after it.

use super::Playing;
use crate::anatomy::Subject;
use crate::math::{Vec3, wrap_angle};
use crate::ragdoll::{Errand, Place, Ragdoll};
use crate::touch::body::Trunk;
use crate::touch::plan::{Freedom, Move, Plan};
use crate::touch::reaction::{BOW_TIME, RELAXING_TIME};
use crate::touch::request::Task;
use crate::touch::walk::{Walk, up_to};
use crate::touch::{Outcome, Setting};

/// The plan is made anew when the other has moved or turned this far, in metres and radians, and at most this often.
const STALE: [f32; 2] = [0.2, 0.5];
const MOST_PLANS: u32 = 5;

/// How far it steps back from an embrace that it has walked round for, in metres.
const STEP_BACK: f32 = 0.35;

/// Seconds for which it waits for the other to finish its steps.
const STEPS_PATIENCE: f32 = 7.0;

impl Playing {
    pub(super) fn approach(&mut self, setting: &Setting, ragdoll: &mut Ragdoll) {
        let has_moved = |partner: &Subject| {
            let has_turned = wrap_angle(partner.place.yaw - self.planned_for.yaw).abs() > STALE[1];
            let (has_left, touches) = (
                partner.place.centre.distance(self.planned_for.centre) > STALE[0],
                !self.request.wishes.is_empty(),
            );
            let is_settling = touches && partner.is_stepping && self.age < STEPS_PATIENCE;
            (has_left || (has_turned && touches)) && !is_settling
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
        let wait = match setting.partner {
            Some(partner) if partner.is_stepping && !self.request.wishes.is_empty() => STEPS_PATIENCE,
            _ if self.plan.relaxes => RELAXING_TIME + 0.3,
            // The other needs a moment to begin its steps.
            _ if self.asks_to_square() => 0.1,
            _ => 0.0,
        };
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
                // What it misses by is too little to give up for.
                Err(_) if self.request.plan(setting, ragdoll, Freedom::Walks).is_err() => {}
                Err(_) => return self.plan_anew(setting, ragdoll, Outcome::Blocked),
            }
        }
        self.age *= f32::from(!matches!(self.request.task, Task::HugBack));
        self.reach_out(setting);
    }

    pub(super) fn plan_anew(&mut self, setting: &Setting, ragdoll: &mut Ragdoll, failure: Outcome) {
        let is_a_walk = matches!(self.request.task, Task::MoveTo);
        self.plans += u32::from(!is_a_walk);
        let plan = match setting.partner {
            Some(partner) if is_a_walk => up_to(&self.request, setting, ragdoll, partner.place.centre),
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

    /// After a step in it goes back to where it stood, and from an embrace it steps back in any case.
    pub(super) fn retreat(&self, setting: &Setting, ragdoll: &Ragdoll) -> Option<Walk> {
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
            && (centre - here.centre).dot(away) > -0.02
            && self.request.floor_plan(setting, ragdoll).can_stand(centre);
        may_go.then(|| {
            Walk::new(
                ragdoll,
                Vec::new(),
                Errand { keeps_facing: true, ..Errand::to(Place { centre, ..here }) },
            )
        })
    }
}
