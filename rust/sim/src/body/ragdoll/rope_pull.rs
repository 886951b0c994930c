//! What a rope may pull a character with, and what the character feels of it.

use super::{Mode, Ragdoll};
use crate::body::ragdoll::State;
use crate::core::math::{STANDARD_GRAVITY, Vec3, smoothstep};
use std::ops::Range;

/// The most that a level rope pulls it with while it is on its feet, as a share of its weight. More would topple it
/// before it had taken a step.
const MOST_PULL: f32 = 0.06;

/// A rope is level up to this sine of its slope, and bears any load from the second on.
const LEVEL: Range<f32> = 0.7..0.9;

/// Beyond this stretch, in metres, it has failed to follow, and is dragged.
const DRAGGING: Range<f32> = 0.6..1.2;

/// A rope that draws a standing body along the floor. Lengths are in metres.
#[derive(Clone, Copy)]
pub(crate) struct RopePull {
    /// The unit direction in which the rope leaves the body.
    pub toward: Vec3,
    pub length: f32,
    /// Negative while it is slack.
    pub stretch: f32,
    pub tension: f32,
}

impl Ragdoll {
    /// Tells it of a rope, and gives the most that this may pull with.
    pub(crate) fn feel_rope(&mut self, pull: RopePull) -> f32 {
        let RopePull { toward, stretch, .. } = pull;
        let is_on_its_feet = self.mode == Mode::Active
            && self.blueprint.humanoid.is_ok()
            && !matches!(self.state(), State::Fallen | State::GettingUp);
        if !is_on_its_feet || toward.y.abs() > LEVEL.end {
            return f32::MAX;
        }
        if self.rope_pull.is_none_or(|other| other.stretch < stretch) {
            self.rope_pull = Some(pull);
        }
        let load = smoothstep(LEVEL.start, LEVEL.end, toward.y.abs()).max(smoothstep(
            DRAGGING.start,
            DRAGGING.end,
            stretch,
        ));
        self.blueprint.total_mass * STANDARD_GRAVITY * (MOST_PULL + 2.0 * load)
    }
}
