//! Turns targets into capped constraints: the chase, joint motors and limits, tethers and welds.

mod chase;
mod joint;
mod range;
mod tether;
mod weld_joint;

pub use chase::ChaseBudget;
pub(crate) use chase::{Chase, ChaseTuning};
pub use joint::JointSoftness;
pub(crate) use joint::{Joint, Motor};
pub use range::{JointAngles, JointRange, WidenedRange};

use std::f32::consts::TAU;
pub(crate) use tether::Tether;
pub(crate) use weld_joint::WeldJoint;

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

    pub(super) fn is_active(self) -> bool {
        self.stiffness > 0.0 || self.damping > 0.0
    }

    /// An implicit step of length `h` gives the impulse `h (k (x - h v) - c v)` for an error `x` and a speed `v`. That is the
    /// constraint `v + compliance · impulse = closing_rate · x`, with this and the next.
    pub(super) fn compliance(self, h: f32) -> f32 {
        (h * (self.damping + h * self.stiffness)).recip()
    }

    pub(super) fn closing_rate(self, h: f32) -> f32 {
        self.stiffness / (self.damping + h * self.stiffness)
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { stiffness: self.stiffness * factor, damping: self.damping * factor }
    }
}
