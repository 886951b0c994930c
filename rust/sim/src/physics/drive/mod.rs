//! Turns targets into capped Rapier constraints: the chase, joint motors and joint limits.

mod chase;
mod joint;
mod range;
mod tether;

pub use chase::ChaseBudget;
pub(crate) use chase::{Chase, ChaseTuning};
pub use joint::JointSoftness;
pub(crate) use joint::{Joint, Motor};
pub use range::{JointAngles, JointRange, WidenedRange};
use rapier3d::prelude::{JointMotor, MotorModel};
use std::f32::consts::TAU;
pub(crate) use tether::Tether;

/// A spring and a damper, in N/m and N·s/m, or in N·m/rad and N·m·s/rad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    pub stiffness: f32,
    pub damping: f32,
}

impl Spring {
    /// The spring that swings `inertia` (a mass, or a moment of inertia) at `hertz`.
    pub fn tuned(hertz: f32, damping_ratio: f32, inertia: f32) -> Self {
        let omega = TAU * hertz;
        Self { stiffness: inertia * omega * omega, damping: 2.0 * damping_ratio * inertia * omega }
    }

    /// The spring of this stiffness that brings `inertia` to rest fastest without overshoot.
    pub fn critical(stiffness: f32, inertia: f32) -> Self {
        Self { stiffness, damping: 2.0 * (stiffness * inertia).sqrt() }
    }

    /// As stiff as the solver can make it for `inertia`, so that only a cap limits the drive.
    pub fn rigid(inertia: f32) -> Self {
        Self { stiffness: 4e6 * inertia, damping: 2e4 * inertia }
    }

    /// With the same damping, the spring that closes an error at `rate` per second.
    pub fn closing_at(self, rate: f32) -> Self {
        Self { stiffness: self.damping * rate, ..self }
    }

    /// Blends by ratio, since stiffnesses lie orders of magnitude apart.
    pub fn blend(self, other: Self, weight: f32) -> Self {
        let mix = |a: f32, b: f32| a * (b / a).powf(weight);
        Self { stiffness: mix(self.stiffness, other.stiffness), damping: mix(self.damping, other.damping) }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { stiffness: self.stiffness * factor, damping: self.damping * factor }
    }
}

/// Sets one axis of a Rapier motor, and leaves its warm start alone.
fn set_motor(motor: &mut JointMotor, spring: Spring, velocity: f32, cap: f32) {
    // Rapier takes a motor with neither stiffness nor damping to be rigid.
    let limp = spring.stiffness <= 0.0 && spring.damping <= 0.0;
    motor.model = MotorModel::ForceBased;
    motor.stiffness = spring.stiffness;
    motor.damping = spring.damping;
    motor.target_vel = velocity;
    motor.max_force = if limp { 0.0 } else { cap.max(0.0) };
}

/// The most of a cap that one axis gets. The rest keeps a saturated drive steady sideways. A torque
/// needs more for that, since the lever of a contact shifts from tick to tick.
const MOST_OF_A_FORCE: f32 = 0.99;
const MOST_OF_A_TORQUE: f32 = 0.87;

/// Shares `cap` between three axes, of which the first lies along the wanted force of length
/// `demand`. The shares' squares sum to the cap's, so no mix of them is longer than it.
fn share_cap(cap: f32, demand: f32, most: f32) -> [f32; 3] {
    /// Keeps the force that a contact measures under the cap, although the body settles a little.
    const MARGIN: f32 = 0.992;
    const EVEN: f32 = 0.577;
    /// Room for the demand to grow within the tick.
    const HEADROOM: f32 = 1.2;
    let along = (HEADROOM * demand / cap.max(f32::EPSILON)).max(EVEN).min(most);
    let across = ((1.0 - along * along) / 2.0).sqrt();
    [along, across, across].map(|share| share * cap * MARGIN)
}
