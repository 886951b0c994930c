//! How people get up from lying face down.

use super::Posture;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Rising {
    /// The arms lift the chest, and the hips come up over the knees.
    pub push_up: RisingPhase,
    /// The feet come in under the body.
    pub tuck: RisingPhase,
    /// The legs lift it from a squat.
    pub stand_up: RisingPhase,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct RisingPhase {
    pub time: f32,
    /// At even shares of that.
    pub postures: [Posture; 6],
}

impl RisingPhase {
    /// With a share of it `done`.
    pub fn posture(&self, done: f32) -> Posture {
        let place = done.clamp(0.0, 1.0) * (self.postures.len() - 1) as f32;
        let index = (place as usize).min(self.postures.len() - 2);
        self.postures[index].lerp(&self.postures[index + 1], place - index as f32)
    }
}
