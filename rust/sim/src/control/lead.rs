//! Being led, by the hand or on a rope. An arm that is pulled goes slack. Once it or the rope is drawn taut, the body
//! walks after it until there is slack again.

use crate::body::ragdoll::{ControlTarget, LocomotionGoal, Priority, RagdollView, RopePull};
use crate::control::{Layer, LayerContext};
use crate::core::math::{STANDARD_GRAVITY, flat, move_toward, smoothstep};
use crate::{Part, Side};

/// A level force draws an arm along, and a rope the body, once it is this share of the body's weight.
const ARM_DRAWING_FORCE: f32 = 0.04;
const ROPE_DRAWING_FORCE: f32 = 0.02;

/// What a slack arm still pushes with, as a share of the body's weight.
const SLACK_EFFORT: f32 = 0.012;

/// An arm stays slack for this long after it is let go, in seconds, and tightens meanwhile.
const SLACK_TIME: f32 = 0.5;

/// As shares of how far out a hand can be: where the body sets out, hurries most and stops, and what it aims for.
const TAUT: f32 = 0.85;
const STRAINED: f32 = 0.95;
const EASED: f32 = 0.62;
const COMFORTABLE: f32 = 0.45;

/// A hand that is right above or below its shoulder can still be this share of the arm's length out.
const LEAST_REACH: f32 = 0.3;

/// On a rope it stops once there are this many metres of slack, or this share of a short rope. It aims for half as much again.
const STOPPING_SLACK: f32 = 0.3;
const STOPPING_SLACK_SHARE: f32 = 0.35;

/// It heads for a place this many times as far as would ease the pull, since the leader walks on.
const ANTICIPATION: f32 = 2.0;

#[derive(Default)]
pub(crate) struct LeadLayer {
    /// How slack each arm is, from 0 to 1.
    slack_arms: [f32; 2],
}

impl Layer for LeadLayer {
    fn is_idle(&self) -> bool {
        true
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let (ragdoll, is_led) = (context.ragdoll, control.locomotion.has(Priority::Pulled));
        let mut goal = None;
        if ragdoll.needs_balance {
            let [left, right] = Side::BOTH.map(|side| self.follow_hand(context, control, side, is_led));
            goal = right.or(left).or_else(|| follow_rope(ragdoll, ragdoll.rope_pull?, is_led));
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
                || flat(ragdoll.applied_forces[part as usize]).length() > ARM_DRAWING_FORCE * weight
        });
        let slack = &mut self.slack_arms[side as usize];
        *slack = if is_drawn { 1.0 } else { move_toward(*slack, 0.0, dt / SLACK_TIME) };
        if *slack == 0.0 {
            return None;
        }
        control.claim_arm(side, SLACK_EFFORT * weight / *slack);
        let [shoulder, elbow, wrist] = side.arm().map(|part| world.pose(ragdoll.handle(part)).translation);
        let (length, reach) = (shoulder.distance(elbow) + elbow.distance(wrist), flat(wrist - shoulder));
        // How far out the hand can be at its height.
        let most =
            (length.powi(2) - (wrist.y - shoulder.y).powi(2)).max((LEAST_REACH * length).powi(2)).sqrt();
        let tautness = reach.length() / most;
        (is_drawn && tautness > if is_led { EASED } else { TAUT }).then(|| {
            let offset = reach * (1.0 - COMFORTABLE / tautness) * ANTICIPATION;
            LocomotionGoal::led(ragdoll.place, reach, offset, smoothstep(EASED, STRAINED, tautness))
        })
    }
}

fn follow_rope(ragdoll: &RagdollView, rope: RopePull, is_led: bool) -> Option<LocomotionGoal> {
    let (weight, toward) = (ragdoll.blueprint.total_mass * STANDARD_GRAVITY, flat(rope.toward));
    let slack = STOPPING_SLACK.min(STOPPING_SLACK_SHARE * rope.length);
    let is_drawn = rope.tension * toward.length() > ROPE_DRAWING_FORCE * weight;
    (is_drawn || (is_led && rope.stretch > -slack)).then(|| {
        let offset = toward.normalize_or_zero() * ANTICIPATION * (rope.stretch + 1.5 * slack);
        LocomotionGoal::led(ragdoll.place, toward, offset, smoothstep(-slack, 0.0, rope.stretch))
    })
}
