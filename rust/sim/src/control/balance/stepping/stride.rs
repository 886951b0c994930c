//! Where the body is in its gait, and what the motion model has for that moment.

use crate::Side;
use crate::animation::motion::{Gait, GaitKey, MotionModel, StepPhase};
use crate::control::balance::BalanceContext;
use crate::core::math::smoothstep;

/// A foot that reaches farther than this many leg lengths ahead of its ankle pitches less, or it would lift the knee too high.
const LONGEST_TOES: f32 = 0.35;

#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub leading: Side,
    pub phase: StepPhase,
    /// How far ahead of the other foot the leading one has landed, and the trailing one will, in leg lengths.
    pub lengths: [f32; 2],
}

impl Stride {
    pub const STANDING: Self =
        Self { leading: Side::Left, phase: StepPhase::DoubleSupport(0.0), lengths: [0.0; 2] };

    /// The moment at which the trailing foot lands.
    pub fn end(self) -> Self {
        Self { phase: StepPhase::SingleSupport(1.0), ..self }
    }

    /// The key, and the share of the gait that is in it. The rest is standing.
    pub fn key(&self, context: &BalanceContext) -> (GaitKey, f32) {
        let done =
            if let StepPhase::SingleSupport(done) = self.phase { smoothstep(0.0, 1.0, done) } else { 0.0 };
        let length = self.lengths[0] + (self.lengths[1] - self.lengths[0]) * done;
        let gait = gait_for(context.gait, length);
        let standing =
            GaitKey { posture: MotionModel::fitted().idle.posture, swing_travel: done, ..GaitKey::default() };
        let amplitude = gait.amplitude(length.abs());
        let mut key = standing.lerp(&gait.key(length.abs(), self.leading, self.phase), amplitude);
        let toes = context.blueprint.part(self.leading.foot()).bounds.maxs.z;
        let roll = (LONGEST_TOES * context.leg_length() / toes.max(f32::EPSILON)).min(1.0);
        (key.leading_pitch, key.trailing_pitch) = (key.leading_pitch * roll, key.trailing_pitch * roll);
        (key, amplitude)
    }
}

/// For a step that lands this far ahead.
pub(super) fn gait_for(forward: &Gait, length: f32) -> &Gait {
    if length < 0.0 { &MotionModel::fitted().backward } else { forward }
}
