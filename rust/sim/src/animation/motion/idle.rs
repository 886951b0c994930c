//! How people stand.

use super::Posture;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct IdleModel {
    /// With the weight on both feet.
    pub posture: Posture,
    /// What is added to that for each leg length by which the pelvis moves to the left.
    pub per_shift: Posture,
    /// The standard deviation of that move.
    pub shift: f32,
    /// The mean time between two shifts of weight.
    pub shift_interval: f32,
    /// The standard deviation of the pelvis's sway, forward and back, and that sway's mean period.
    pub sway: f32,
    pub sway_period: f32,
    /// Between the ankles.
    pub stance_width: f32,
}
