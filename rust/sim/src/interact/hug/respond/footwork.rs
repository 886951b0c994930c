//! The steps that go with a hug, or give a player's eyes the room that leaning cannot.

use super::goals::EYE_WEIGHT;
use super::player_shape::PlayerShape;
use crate::body::ragdoll::{ControlTarget, FloorPose, LocomotionGoal, Priority, RagdollView};
use crate::control::posing::{UpperBodyIk, UpperBodyPosture};
use crate::core::math::{flat, wrap_angle, yaw_of};
use crate::interact::hug::{HugPhase, HugRequest};
use crate::interact::touch::TouchContext;

/// It steps round to face a partner beyond this bearing, in radians, while they are this many metres off.
const TURN_FROM: f32 = 0.4;
const TURNING_ROOM: f32 = 0.5;

/// In metres: its step back from a hug that it declines.
const STEP_BACK: f32 = 0.45;

/// A step has to save this many metres of strain. The first that it takes into a hug need save only the second.
const SAVING: f32 = 0.09;
const FIRST_SAVING: f32 = 0.045;

/// It steps at once if leaning would leave the eyes this many metres short of their room.
const URGENT_MISS: f32 = 0.025;

/// They also have to be within these many metres: as a rule, for one who comes for a hug, and while it is already taking a step.
const URGENT_ROOM: f32 = 0.11;
const ARRIVING_ROOM: f32 = 0.22;
const STEPPING_ROOM: f32 = 0.06;

/// It looks for a better place at intervals of the first seconds, and in a hug once both have stood for the second.
const SEARCH_INTERVAL: f32 = 0.1;
const SETTLING_TIME: f32 = 0.4;

/// It steps only toward a player who is slower than this, in m/s, and this often in one hug.
const STILL_SPEED: f32 = 0.3;
const MOST_STEPS: u32 = 3;

/// It takes no such step beyond this bearing, in radians. That would take it out of the player's arms.
const BEHIND: f32 = 1.75;

#[derive(Default)]
pub(super) struct Footwork {
    has_stepped_back: bool,
    steps: u32,
    /// Seconds until it next looks for a better place.
    wait: f32,
    settled_for: f32,
}

/// The body's posture where it stands, and what else a step depends on.
pub(super) struct Stand<'a> {
    pub ik: &'a UpperBodyIk<'a>,
    pub preferred: &'a UpperBodyPosture,
    pub solution: UpperBodyPosture,
    pub player: &'a PlayerShape,
    pub is_hugging: bool,
    /// It has its arms round someone of about its own height, and leaning will not get its head beside theirs.
    pub is_short_of_hug: bool,
    pub is_offering: bool,
    /// From the eyes to the nearest part of the upper body, in metres.
    pub eye_room: f32,
}

/// With `squares` it ends with its feet side by side, from where it can lean either way.
fn go(control: &mut ControlTarget, goal: FloorPose, squares: bool) {
    control
        .locomotion
        .set(Priority::Hug, LocomotionGoal { keeps_facing: true, squares, ..LocomotionGoal::to(goal) });
}

impl Footwork {
    /// Turns to a partner who comes, or backs away from one whom it declines.
    pub fn meet(
        &mut self,
        ragdoll: &RagdollView,
        context: &TouchContext,
        hug: &HugRequest,
        control: &mut ControlTarget,
    ) {
        let Some(partner) = context.partner else { return };
        let here = ragdoll.place;
        let (way, is_declining) =
            (partner.place.centre - context.own.place.centre, hug.phase == HugPhase::Declined);
        let goal = if is_declining && !std::mem::replace(&mut self.has_stepped_back, true) {
            let centre = here.centre - way.normalize_or_zero() * STEP_BACK;
            Some(FloorPose { centre, ..here }).filter(|_| context.floor_plan(ragdoll, &[]).can_stand(centre))
        } else {
            let turn = wrap_angle(yaw_of(way) - yaw_of(ragdoll.facing));
            (hug.may_turn && !is_declining && turn.abs() > TURN_FROM && way.length() > TURNING_ROOM)
                .then_some(FloorPose { yaw: here.yaw + turn, ..here })
        };
        if let Some(goal) = goal.filter(|_| !control.is_walking() && !context.own.is_stepping) {
            go(control, goal, !is_declining);
        }
    }

    /// Steps where leaning is not enough: into a hug, or away from a player's eyes.
    pub fn relieve(
        &mut self,
        ragdoll: &RagdollView,
        context: &TouchContext,
        stand: &Stand,
        control: &mut ControlTarget,
    ) {
        let Stand { ik, preferred, solution, player, is_hugging, is_short_of_hug, is_offering, eye_room } =
            *stand;
        self.wait -= context.dt;
        self.steps *= u32::from(is_hugging);
        let strain = ik.strain(preferred, &solution);
        let room = match () {
            () if control.locomotion.has(Priority::Hug) => STEPPING_ROOM,
            () if is_offering => ARRIVING_ROOM,
            () => URGENT_ROOM,
        };
        let is_crowded = eye_room < room && ik.misses(&solution, EYE_WEIGHT, URGENT_MISS);
        let is_unsettled =
            context.own.is_stepping || control.is_walking() || player.velocity.length() > STILL_SPEED;
        self.settled_for = if is_unsettled { 0.0 } else { self.settled_for + context.dt };
        let bearing = ragdoll.facing.angle_between(flat(player.eyes - ragdoll.place.centre));
        let may_come_in =
            is_hugging && bearing < BEHIND && self.settled_for > SETTLING_TIME && self.steps < MOST_STEPS;
        let is_first = may_come_in && self.steps == 0 && is_short_of_hug;
        let saving = if is_first { FIRST_SAVING } else { SAVING };
        if self.wait > 0.0 || strain < saving || !(is_crowded || may_come_in) {
            return;
        }
        self.wait = SEARCH_INTERVAL;
        let stepped = ik.solve(preferred, ik.solve(preferred, solution, true), true);
        if strain - ik.strain(preferred, &stepped) < saving {
            return;
        }
        let (here, centre) = (ragdoll.place, ragdoll.place.centre + ik.step(&stepped));
        if context.floor_plan(ragdoll, &[]).can_stand(centre) {
            self.steps += u32::from(!is_crowded);
            go(control, FloorPose { centre, ..here }, is_hugging);
        }
    }
}
