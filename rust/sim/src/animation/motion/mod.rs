//! The motion model: how people walk, stand and get up, as curves that are fitted to recordings.
//!
//! `cargo xtask fit` writes `fitted.json`. Angles are in the anatomical frames, lengths are in leg lengths, and times are in
//! units of `sqrt(leg length / g)`, 0.29 s for an adult. A speed in those units is a *Froude number*. People of all sizes move
//! alike at the same one, so the curves suit any rig.

mod gait;
mod idle;
mod posture;
mod rising;
mod step_extraction;

use crate::core::math::STANDARD_GRAVITY;
pub use gait::{Gait, GaitKey, StepCurves, StepPhase};
pub use idle::IdleModel;
use once_cell::sync::Lazy;
pub use posture::{Posture, hips_heading, pelvis};
pub use rising::{Rising, RisingPhase};
use serde::{Deserialize, Serialize};
pub use step_extraction::{RecordedStep, Recording};

#[derive(Serialize, Deserialize)]
pub struct MotionModel {
    /// Who made the recordings.
    pub credit: String,
    pub forward: Gait,
    pub backward: Gait,
    pub idle: IdleModel,
    pub rising: Rising,
}

impl MotionModel {
    pub fn fitted() -> &'static Self {
        static FITTED: Lazy<MotionModel> =
            Lazy::new(|| serde_json::from_str(include_str!("fitted.json")).expect("a test reads this file"));
        &FITTED
    }
}

/// The model's unit of time for a leg of this many metres, in seconds.
pub fn time_unit(leg_length: f32) -> f32 {
    (leg_length / STANDARD_GRAVITY).sqrt()
}
