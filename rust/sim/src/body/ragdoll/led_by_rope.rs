//! Being led on a rope. Once that is drawn taut, the body walks after it until there is slack.

use super::{LocomotionGoal, Mode, Ragdoll, State};
use crate::core::math::{STANDARD_GRAVITY, Vec3, flat, smoothstep};
use std::ops::Range;

/// It sets out at a level pull of this share of its weight.
const DRAWING_FORCE: f32 = 0.02;

/// The most that a level rope pulls it with while it is on its feet, as a share of its weight. More would topple it
/// before it had taken a step.
const MOST_PULL: f32 = 0.06;

/// A rope is level up to this sine of its slope, and bears any load from the second on.
const LEVEL: Range<f32> = 0.7..0.9;

/// The body stops once there are this many metres of slack,
const STOPPING_SLACK: f32 = 0.3;
/// or this share of a short rope.
const STOPPING_SLACK_SHARE: f32 = 0.35;

/// Beyond this stretch, in metres, it has failed to follow, and is dragged.
const DRAGGING: Range<f32> = 0.6..1.2;

#[derive(Default)]
pub(super) struct Leash {
    locomotion_goal: Option<LocomotionGoal>,
    is_led: bool,
}

impl Leash {
    pub fn take_locomotion_goal(&mut self) -> Option<LocomotionGoal> {
        self.is_led = self.locomotion_goal.is_some();
        self.locomotion_goal.take()
    }
}

impl Ragdoll {
    /// Tells it of a rope that leaves it along the unit `toward`, and gives the most that this may pull with.
    pub(crate) fn feel_leash(&mut self, toward: Vec3, length: f32, stretch: f32, tension: f32) -> f32 {
        let is_on_its_feet = self.mode == Mode::Active
            && self.blueprint.humanoid.is_ok()
            && !matches!(self.state(), State::Fallen | State::GettingUp);
        if !is_on_its_feet || toward.y.abs() > LEVEL.end {
            return f32::MAX;
        }
        let (weight, slack) =
            (self.blueprint.total_mass * STANDARD_GRAVITY, STOPPING_SLACK.min(STOPPING_SLACK_SHARE * length));
        let is_drawn = tension * flat(toward).length() > DRAWING_FORCE * weight;
        if is_drawn || (self.leash.is_led && stretch > -slack) {
            let offset = flat(toward).normalize_or_zero() * 2.0 * (stretch + 1.5 * slack);
            self.leash.locomotion_goal =
                Some(LocomotionGoal::led(self.place(), toward, offset, smoothstep(-slack, 0.0, stretch)));
        }
        let load = smoothstep(LEVEL.start, LEVEL.end, toward.y.abs()).max(smoothstep(
            DRAGGING.start,
            DRAGGING.end,
            stretch,
        ));
        weight * (MOST_PULL + 2.0 * load)
    }
}
