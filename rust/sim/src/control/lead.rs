//! Being led, by the hand or on a rope. An arm that is pulled goes slack. Once it or the rope is drawn taut, the body
//! walks after it until there is slack again.

use crate::body::ragdoll::{ControlTarget, Leader, LocomotionGoal, Priority, RagdollView, RopePull};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Pose, STANDARD_GRAVITY, Vec3, flat, lag_step, move_toward};
use crate::{Part, Side};

/// A level force draws an arm along, and a rope the body, once it is this share of the body's weight.
const ARM_DRAWING_FORCE: f32 = 0.04;
const ROPE_DRAWING_FORCE: f32 = 0.02;

/// What a slack arm still pushes with, as a share of the body's weight.
const SLACK_EFFORT: f32 = 0.012;

/// An arm stays slack for this long after it is let go, in seconds, and tightens meanwhile.
const SLACK_TIME: f32 = 0.5;

/// As shares of how far out a hand can be: where the body sets out and stops, and what it aims for.
const TAUT: f32 = 0.85;
const EASED: f32 = 0.62;
const COMFORTABLE: f32 = 0.45;

/// A hand that is right above or below its shoulder can still be this share of the arm's length out.
const LEAST_REACH: f32 = 0.3;

/// One that leads is led itself once their hand is the first of these arm lengths away, and until it is within the second.
const OVERRULING: [f32; 2] = [1.5, 1.1];

/// On a rope it stops once there are this many metres of slack, or this share of a short rope. It aims for half as much again.
const STOPPING_SLACK: f32 = 0.3;
const STOPPING_SLACK_SHARE: f32 = 0.35;

/// It takes up any distance beyond the comfortable one at this rate, per second.
const SLACK_EASING: f32 = 2.5;

/// Beside a leader who walks, its shoulder is this share of an arm behind their hand, and within the second to one side.
const TRAILING: f32 = 0.3;
const SIDEWAYS_PLAY: f32 = 0.15;

/// It keeps this share of its height from their eyes.
const PERSONAL_SPACE: f32 = 0.36;

/// Within this share of its height of a leader who stands, a low hand does not draw it nearer.
const BESIDE: f32 = 0.42;

/// The rates at which it makes up for its trailing, its play and its personal space, per second.
const CATCHING_UP: f32 = 2.2;
const STEERING: f32 = 1.3;
const GIVING_ROOM: f32 = 2.0;

/// The leader's velocity is smoothed over this many seconds. They walk over the first of these m/s, and have jumped over the second.
const VELOCITY_LAG: f32 = 0.11;
const WALKING: f32 = 0.2;
const JUMPING: f32 = 5.0;

#[derive(Default)]
pub(crate) struct LeadLayer {
    /// How slack each arm is, from 0 to 1.
    slack_arms: [f32; 2],
    /// Where whoever has each hand was in the last tick, and their velocity.
    leaders: [Option<(Vec3, Vec3)>; 2],
}

impl Layer for LeadLayer {
    fn is_idle(&self) -> bool {
        true
    }

    fn shift(&mut self, by: Pose) {
        self.leaders =
            self.leaders.map(|leader| leader.map(|(place, velocity)| (by * place, by.rotation * velocity)));
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let (ragdoll, is_led) = (context.ragdoll, control.locomotion.has(Priority::Pulled));
        let mut goal = None;
        if ragdoll.needs_balance {
            let [left, right] = Side::BOTH.map(|side| self.follow_hand(context, control, side, is_led));
            goal = right.or(left).or_else(|| follow_rope(ragdoll, ragdoll.rope_pull?, is_led));
        }
        // A step aside that it has been led away from would later have it walk all the way back.
        if goal.is_some() {
            control.locomotion.cancel_up_to(Priority::Hug);
        }
        control.locomotion.set(Priority::Pulled, goal);
    }
}

impl LeadLayer {
    /// Slackens an arm that is held or pulled, and gives the walk that would ease it.
    fn follow_hand(
        &mut self,
        context: &LayerContext,
        control: &mut ControlTarget,
        side: Side,
        is_led: bool,
    ) -> Option<LocomotionGoal> {
        let LayerContext { ragdoll, world, dt, .. } = *context;
        let weight = ragdoll.blueprint.total_mass * STANDARD_GRAVITY;
        let is_drawn = side.arm()[1..].iter().any(|&part: &Part| {
            world.is_held(ragdoll.handle(part))
                || ragdoll.leaders[side as usize].is_some()
                || flat(ragdoll.applied_forces[part as usize]).length() > ARM_DRAWING_FORCE * weight
        });
        let slack = &mut self.slack_arms[side as usize];
        *slack = if is_drawn { 1.0 } else { move_toward(*slack, 0.0, dt / SLACK_TIME) };
        let slack = *slack;
        let velocity = self.watch_leader(side, ragdoll.leaders[side as usize], dt);
        if slack == 0.0 {
            return None;
        }
        control.claim_arm(side, SLACK_EFFORT * weight / slack);
        let [shoulder, elbow, wrist] = side.arm().map(|part| world.pose(ragdoll.handle(part)).translation);
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        // How far out the hand can be at its height.
        let most =
            (length.powi(2) - (wrist.y - shoulder.y).powi(2)).max((LEAST_REACH * length).powi(2)).sqrt();
        let reach = flat(ragdoll.leaders[side as usize].map_or(wrist, |leader| leader.hand) - shoulder);
        if control.leading_speed.is_some() && reach.length() < length * OVERRULING[usize::from(is_led)] {
            return None;
        }
        let is_taut = reach.length() > most * if is_led { EASED } else { TAUT };
        let from_leader =
            ragdoll.leaders[side as usize].map(|leader| ragdoll.place.centre - flat(leader.eyes));
        if velocity.length() > WALKING && (is_led || is_taut || velocity.dot(reach) > 0.0) {
            // It keeps its shoulder a little behind the leader's hand, and goes their way.
            let way = velocity.normalize();
            let (ahead, aside) = (reach.dot(way) - TRAILING * length, reach.reject_from_normalized(way));
            let aside = aside - aside.clamp_length_max(SIDEWAYS_PLAY * length);
            let from_leader = from_leader.unwrap_or_default();
            let crowding = from_leader.normalize_or_zero()
                * (PERSONAL_SPACE * ragdoll.blueprint.height - from_leader.length()).max(0.0);
            let wanted = velocity + way * ahead * CATCHING_UP + aside * STEERING + crowding * GIVING_ROOM;
            let is_ahead = wanted.dot(velocity) < 0.0 && !is_taut;
            return (!is_ahead).then(|| LocomotionGoal::led(ragdoll.place, wanted, wanted + 0.5 * velocity));
        }
        let wanted = (reach - reach.clamp_length_max(COMFORTABLE * most)) * SLACK_EASING;
        let is_near_enough = from_leader.is_some_and(|way| way.length() < BESIDE * ragdoll.blueprint.height)
            && reach.length() < EASED * length;
        (is_drawn && is_taut && !is_near_enough).then(|| LocomotionGoal::led(ragdoll.place, wanted, reach))
    }

    /// Gives the velocity of whoever has a hand.
    fn watch_leader(&mut self, side: Side, leader: Option<Leader>, dt: f32) -> Vec3 {
        let watched = &mut self.leaders[side as usize];
        *watched = leader.map(|Leader { eyes, .. }| {
            let (last, velocity) = watched.unwrap_or((eyes, Vec3::ZERO));
            let now = Some(flat(eyes - last) / dt).filter(|now| now.length() < JUMPING).unwrap_or(velocity);
            (eyes, velocity.lerp(now, lag_step(VELOCITY_LAG, dt)))
        });
        watched.map_or(Vec3::ZERO, |(_, velocity)| velocity)
    }
}

fn follow_rope(ragdoll: &RagdollView, rope: RopePull, is_led: bool) -> Option<LocomotionGoal> {
    let (weight, toward) = (ragdoll.blueprint.total_mass * STANDARD_GRAVITY, flat(rope.toward));
    let slack = STOPPING_SLACK.min(STOPPING_SLACK_SHARE * rope.length);
    let is_drawn = rope.tension * toward.length() > ROPE_DRAWING_FORCE * weight;
    (is_drawn || (is_led && rope.stretch > -slack)).then(|| {
        let velocity = toward.normalize_or_zero() * SLACK_EASING * (rope.stretch + 1.5 * slack);
        LocomotionGoal::led(ragdoll.place, velocity, toward)
    })
}
