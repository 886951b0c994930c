//! Being led by the hand. The arm goes slack, and once it is drawn taut the body walks after it.

use super::{LocomotionGoal, Ragdoll};
use crate::core::math::{STANDARD_GRAVITY, flat, move_toward, smoothstep};
use crate::physics::World;
use crate::{Part, Side};

/// A level force on a forearm or a hand draws the arm along once it is this share of the body's weight.
const DRAWING_FORCE: f32 = 0.04;

/// What a slack arm still pushes with, as a share of the body's weight.
const SLACK_EFFORT: f32 = 0.012;

/// It sets out once a hand is drawn this share of the way out, and stops when it is back within this.
const TAUT: f32 = 0.85;
const EASED: f32 = 0.62;

/// It heads for a place this many times as far as would ease the arm, since the leader walks on.
const ANTICIPATION: f32 = 2.0;

/// An arm stays slack for this long after it is let go, in seconds, and tightens meanwhile.
const SLACK_TIME: f32 = 0.5;

impl Ragdoll {
    /// Slackens each arm that is held or pulled, and gives the walk that would ease the tautest.
    pub(super) fn follow_hands(&mut self, world: &World, dt: f32) -> Option<LocomotionGoal> {
        let (weight, mut locomotion_goal) = (self.blueprint.total_mass * STANDARD_GRAVITY, None);
        for side in Side::BOTH {
            let [upper, lower, hand] = side.arm();
            let is_drawn = |part: Part| {
                world.is_held(self.handle(part))
                    || flat(self.motor_states[part as usize].force).length() > DRAWING_FORCE * weight
            };
            let is_drawn = is_drawn(lower) || is_drawn(hand);
            let slack = &mut self.slack_arms[side as usize];
            *slack = if is_drawn { 1.0 } else { move_toward(*slack, 0.0, dt / SLACK_TIME) };
            if *slack == 0.0 {
                continue;
            }
            self.target.claim_arm(side, SLACK_EFFORT * weight / *slack);
            let [shoulder, elbow, wrist] =
                [upper, lower, hand].map(|part| self.part_pose(world, part).translation);
            let (length, reach) = (shoulder.distance(elbow) + elbow.distance(wrist), flat(wrist - shoulder));
            // How far out the hand can be at its height.
            let most = (length * length - (wrist.y - shoulder.y).powi(2)).max(0.09 * length * length).sqrt();
            let tautness = reach.length() / most;
            if is_drawn && tautness > if self.is_led { EASED } else { TAUT } {
                let offset = reach * (1.0 - 0.45 / tautness) * ANTICIPATION;
                locomotion_goal =
                    Some(LocomotionGoal::led(self.place(), reach, offset, smoothstep(EASED, 0.95, tautness)));
            }
        }
        self.is_led = locomotion_goal.is_some();
        locomotion_goal
    }
}
