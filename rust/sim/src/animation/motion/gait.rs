//! A way of walking, by phase and speed.
//!
//! A step begins as the *leading* foot lands. In *double support* the *trailing* foot pushes off, and in *single support* it
//! swings past the leading one.

use super::Posture;
use crate::Side;
use serde::{Deserialize, Serialize};

/// How far a phase of a step has got, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepPhase {
    DoubleSupport(f32),
    SingleSupport(f32),
}

/// The body at one moment of a step.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct GaitKey {
    pub posture: Posture,
    /// In radians, with the heel up for a positive one.
    pub leading_pitch: f32,
    pub trailing_pitch: f32,
    /// The share of its swing that the trailing ankle has travelled, and its height above the line between that swing's ends.
    pub swing_travel: f32,
    pub swing_lift: f32,
}

impl GaitKey {
    /// This plus `other` times `weight`.
    pub fn plus(self, other: &Self, weight: f32) -> Self {
        Self {
            posture: self.posture.plus(&other.posture, weight),
            leading_pitch: self.leading_pitch + other.leading_pitch * weight,
            trailing_pitch: self.trailing_pitch + other.trailing_pitch * weight,
            swing_travel: self.swing_travel + other.swing_travel * weight,
            swing_lift: self.swing_lift + other.swing_lift * weight,
        }
    }

    pub fn lerp(self, other: &Self, weight: f32) -> Self {
        self.plus(&self, -weight).plus(other, weight)
    }

    pub fn mirrored(&self) -> Self {
        Self { posture: self.posture.mirrored(), ..*self }
    }
}

/// One step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StepCurves {
    /// How far the body travels.
    pub length: f32,
    pub double_support_time: f32,
    pub single_support_time: f32,
    pub keys: [GaitKey; Self::KEYS],
}

impl StepCurves {
    /// The intervals between keys in each phase.
    const DOUBLE_INTERVALS: usize = 3;
    const SINGLE_INTERVALS: usize = 10;
    const KEYS: usize = Self::DOUBLE_INTERVALS + Self::SINGLE_INTERVALS + 1;

    pub fn phase_of_key(index: usize) -> StepPhase {
        match index.checked_sub(Self::DOUBLE_INTERVALS) {
            None => StepPhase::DoubleSupport(index as f32 / Self::DOUBLE_INTERVALS as f32),
            Some(index) => StepPhase::SingleSupport(index as f32 / Self::SINGLE_INTERVALS as f32),
        }
    }

    pub fn time(&self) -> f32 {
        self.double_support_time + self.single_support_time
    }

    /// Along a Catmull-Rom spline through the keys.
    fn key(&self, phase: StepPhase) -> GaitKey {
        let place = match phase {
            StepPhase::DoubleSupport(done) => done.clamp(0.0, 1.0) * Self::DOUBLE_INTERVALS as f32,
            StepPhase::SingleSupport(done) => {
                Self::DOUBLE_INTERVALS as f32 + done.clamp(0.0, 1.0) * Self::SINGLE_INTERVALS as f32
            }
        };
        let index = (place as usize).min(Self::KEYS - 2);
        let t = place - index as f32;
        let (before, after) = (-0.5 * t * (1.0 - t) * (1.0 - t), -0.5 * t * t * (1.0 - t));
        let eased = t * t * (3.0 - 2.0 * t);
        let mut weights = [before, 1.0 - eased - after, eased - before, after];
        // Past either end the curve goes straight on.
        if index == 0 {
            weights = [0.0, weights[1] + 2.0 * before, weights[2] - before, after];
        } else if index == Self::KEYS - 2 {
            weights = [before, weights[1] - after, weights[2] + 2.0 * after, 0.0];
        }
        let neighbours = [index.saturating_sub(1), index, index + 1, (index + 2).min(Self::KEYS - 1)];
        let terms = neighbours.into_iter().zip(weights);
        terms.fold(GaitKey::default(), |sum, (index, weight)| sum.plus(&self.keys[index], weight))
    }

    /// This plus `other` times `weight`.
    pub fn plus(self, other: &Self, weight: f32) -> Self {
        Self {
            length: self.length + other.length * weight,
            double_support_time: self.double_support_time + other.double_support_time * weight,
            single_support_time: self.single_support_time + other.single_support_time * weight,
            keys: std::array::from_fn(|index| self.keys[index].plus(&other.keys[index], weight)),
        }
    }

    pub fn mirrored(&self) -> Self {
        Self { keys: self.keys.each_ref().map(GaitKey::mirrored), ..*self }
    }
}

/// Between its slowest and its fastest step every figure is linear in the speed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Gait {
    /// As Froude numbers.
    pub usual_speed: f32,
    pub speeds: [f32; 2],
    /// At those two speeds, with the left foot leading.
    pub steps: [StepCurves; 2],
    /// With the right foot leading. Without them it is symmetric.
    #[serde(skip)]
    pub right_steps: Option<[StepCurves; 2]>,
}

impl Gait {
    /// The times of double and of single support at a speed.
    pub fn timing(&self, speed: f32) -> [f32; 2] {
        let ([slow, fast], share) = (&self.steps, share_between(self.speeds, speed));
        [
            slow.double_support_time + (fast.double_support_time - slow.double_support_time) * share,
            slow.single_support_time + (fast.single_support_time - slow.single_support_time) * share,
        ]
    }

    /// From 0 to 1: how much of the gait a step of this length has. One that is shorter than any recorded has only part.
    pub fn amplitude(&self, length: f32) -> f32 {
        (length / self.steps[0].length).clamp(0.0, 1.0)
    }

    pub fn key(&self, length: f32, leading: Side, phase: StepPhase) -> GaitKey {
        let of = |steps: &[StepCurves; 2]| {
            let share = share_between(steps.each_ref().map(|step| step.length), length);
            steps[0].key(phase).lerp(&steps[1].key(phase), share)
        };
        match (leading, &self.right_steps) {
            (Side::Left, _) => of(&self.steps),
            (Side::Right, Some(steps)) => of(steps),
            (Side::Right, None) => of(&self.steps).mirrored(),
        }
    }
}

fn share_between([from, to]: [f32; 2], value: f32) -> f32 {
    ((value - from) / (to - from).max(f32::EPSILON)).clamp(0.0, 1.0)
}
