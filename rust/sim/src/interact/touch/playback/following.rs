//! The approaches that no single plan covers: following a target, and one that the game makes.

use super::TouchPlayback;
use crate::Event;
use crate::body::ragdoll::{ControlTarget, FloorPose, LocomotionGoal, Priority, RagdollView};
use crate::control::navigation::{FACING_DISTANCE, Walk};
use crate::core::math::{Vec3, flat, lag_step, wrap_angle, yaw_of};
use crate::interact::touch::{Outcome, TouchContext};

/// A follower sets out once its target is this many metres away, and turns to face it once it is this many radians to one side.
const SETTING_OUT: f32 = 1.3;
const TURNING: f32 = 1.0;

/// Seconds between two plans, while the target has moved by more than this many metres.
const PLANNING_INTERVAL: f32 = 0.3;
const MOVED: f32 = 0.2;

/// It goes at its target's speed, and closes any distance beyond the usual at this rate, per second.
const CATCHING_UP: f32 = 0.6;

/// The target's speed is smoothed over this many seconds.
const SPEED_LAG: f32 = 0.4;

/// The game has brought the body there once that is within this many metres, and slower than this many m/s.
const ARRIVED: f32 = 0.4;
const STOPPED: f32 = 0.1;

/// The game has this many seconds for that, and this many more for each metre.
const TIME_LIMIT: f32 = 10.0;
const TIME_PER_METRE: f32 = 5.0;

#[derive(Default)]
pub(super) struct Following {
    last_point: Option<Vec3>,
    speed: f32,
}

impl TouchPlayback {
    pub(super) fn follow(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
    ) {
        let Some(point) = context.partner.map(|partner| partner.place.centre).or(context.guidance.target)
        else {
            return self.end(Outcome::TargetLost);
        };
        let way = flat(point - ragdoll.place.centre);
        let receding = self
            .following
            .last_point
            .replace(point)
            .map_or(0.0, |last| (point - last).dot(way.normalize_or_zero()) / context.dt);
        let (usual, fastest) =
            (context.guidance.speed.unwrap_or(ragdoll.usual_speed()), ragdoll.fastest_speed());
        self.following.speed +=
            (receding.clamp(0.0, fastest) - self.following.speed) * lag_step(SPEED_LAG, context.dt);

        let has_moved = flat(point).distance(self.planned_for.centre) > MOVED;
        let setting_out = SETTING_OUT + context.facing_distance() - FACING_DISTANCE;
        let is_due = if self.walk.is_some() { has_moved } else { way.length() > setting_out };
        if is_due && self.age > PLANNING_INTERVAL {
            (self.age, self.planned_for.centre) = (0.0, flat(point));
            if let Ok(plan) = self.request.plan_walk(context, ragdoll, point) {
                self.plan = plan;
            }
        }
        if let Some(corners) = self.plan.route.take() {
            self.walk = Some(Walk::new(ragdoll, corners, LocomotionGoal::to(self.plan.place)));
        } else if self.walk.is_none() && wrap_angle(yaw_of(way) - ragdoll.place.yaw).abs() > TURNING {
            self.walk = Some(Walk::new(
                ragdoll,
                Vec::new(),
                LocomotionGoal::to(FloorPose { yaw: yaw_of(way), ..ragdoll.place }),
            ));
        }
        let keeping_up = self.following.speed + CATCHING_UP * (way.length() - setting_out);
        let speed = if self.following.speed > STOPPED {
            keeping_up.clamp(0.4 * usual, usual.max(fastest))
        } else {
            usual
        };
        if self
            .walk
            .take_if(|walk| walk.advance(ragdoll, control, Some(speed), context.dt) || walk.is_stuck())
            .is_some()
        {
            control.locomotion.cancel_up_to(Priority::Touch);
        }
    }

    /// Asks the game to bring the body to the planned place.
    pub(super) fn hand_over_approach(&mut self, ragdoll: &RagdollView) {
        self.time_for_game =
            Some(TIME_LIMIT + TIME_PER_METRE * self.plan.place.centre.distance(ragdoll.place.centre));
        let motion = ragdoll.place.move_to(self.plan.place);
        self.event = Some(Event::ApproachWanted { touch: self.request.name.to_string(), motion });
    }

    /// True while the game is still at it. The body makes the rest of the way by its own steps.
    pub(super) fn waits_for_game(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
    ) -> bool {
        let Some(time_left) = &mut self.time_for_game else { return false };
        *time_left -= context.dt;
        let is_there = self.plan.place.centre.distance(ragdoll.place.centre) < ARRIVED
            && ragdoll.root_velocity.length() < STOPPED;
        if *time_left < 0.0 {
            self.end(Outcome::Blocked);
        } else if is_there || context.guidance.has_arrived {
            (self.time_for_game, self.has_been_brought, self.home) = (None, true, ragdoll.place);
            self.plan_anew(context, ragdoll, control, Outcome::Blocked);
        }
        true
    }
}
