//! Being led on a rope. Once that is drawn taut, the body walks after it until there is slack.

use super::{Errand, Mode, Place, Ragdoll, State};
use crate::math::{STANDARD_GRAVITY, Vec3, flat, smoothstep, wrap_angle, yaw_of};

/// It sets out at a level pull of this share of its weight.
const DRAWING_FORCE: f32 = 0.02;

/// The most that a level rope pulls it with while it is on its feet, as a share of its weight. More would topple it
/// before it had taken a step.
const MOST_PULL: f32 = 0.06;

/// A rope is level up to this sine of its slope, and bears any load from the second on.
const LEVEL: [f32; 2] = [0.7, 0.9];

/// It stops once there are this many metres of slack, or this share of a short rope.
const SLACK: [f32; 2] = [0.3, 0.35];

/// Beyond this stretch, in metres, it has failed to follow, and is dragged.
const DRAGGING: [f32; 2] = [0.6, 1.2];

#[derive(Default)]
pub(super) struct Leash {
    errand: Option<Errand>,
    is_led: bool,
}

impl Leash {
    pub fn take_errand(&mut self) -> Option<Errand> {
        self.is_led = self.errand.is_some();
        self.errand.take()
    }
}

impl Ragdoll {
    /// Tells it of a rope that leaves it along the unit `toward`, and gives the most that this may pull with.
    pub(crate) fn feel_leash(&mut self, toward: Vec3, (length, stretch): (f32, f32), tension: f32) -> f32 {
        let is_on_its_feet = self.mode == Mode::Active
            && self.blueprint.humanoid.is_ok()
            && !matches!(self.state(), State::Fallen | State::GettingUp);
        if !is_on_its_feet || toward.y.abs() > LEVEL[1] {
            return f32::MAX;
        }
        let (weight, slack) = (self.blueprint.total_mass * STANDARD_GRAVITY, SLACK[0].min(SLACK[1] * length));
        let is_drawn = tension * flat(toward).length() > DRAWING_FORCE * weight;
        if is_drawn || (self.leash.is_led && stretch > -slack) {
            let here = self.place();
            let turn = wrap_angle(yaw_of(toward) - here.yaw);
            let goal = Place {
                centre: here.centre + flat(toward).normalize_or_zero() * 2.0 * (stretch + 1.5 * slack),
                yaw: here.yaw + turn - turn.clamp(-0.3, 0.3),
            };
            let haste = smoothstep(-slack, 0.0, stretch);
            self.leash.errand =
                Some(Errand { goal, stops: false, keeps_facing: true, squares: false, haste });
        }
        let load =
            smoothstep(LEVEL[0], LEVEL[1], toward.y.abs()).max(smoothstep(DRAGGING[0], DRAGGING[1], stretch));
        weight * (MOST_PULL + 2.0 * load)
    }
}
