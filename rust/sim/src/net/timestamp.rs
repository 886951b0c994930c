//! The sender's clock.

use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};

const UNITS_A_SECOND: f64 = 10_000.0;

/// `EmbraceSync` sends a pose at this interval, in seconds.
pub(super) const SEND_INTERVAL: f32 = 1.0 / 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Timestamp {
    /// Tells one sender from the next, whose clock starts again.
    #[serde(with = "postcard::fixint::le")]
    pub stream: u16,
    /// It wraps round after five days.
    #[serde(with = "postcard::fixint::le")]
    time: u32,
}

impl Timestamp {
    /// Negative if `earlier` is the later one.
    pub fn seconds_since(self, earlier: Self) -> f64 {
        f64::from(self.time.wrapping_sub(earlier.time).cast_signed()) / UNITS_A_SECOND
    }
}

/// It runs on simulated time, so a pose and its time always belong together.
pub struct SendClock {
    stream: u16,
    seconds: f64,
    /// Seconds until the next pose is due.
    wait: f32,
}

impl Default for SendClock {
    fn default() -> Self {
        Self { stream: RandomState::new().hash_one(()) as u16, seconds: 0.0, wait: 0.0 }
    }
}

impl SendClock {
    /// Gives whether a pose is due.
    pub fn advance(&mut self, dt: f32) -> bool {
        (self.seconds, self.wait) = (self.seconds + f64::from(dt), self.wait - dt);
        let is_due = self.wait < dt / 2.0;
        self.wait = if is_due { (self.wait + SEND_INTERVAL).max(0.0) } else { self.wait };
        is_due
    }

    pub(super) fn now(&self) -> Timestamp {
        Timestamp { stream: self.stream, time: (self.seconds * UNITS_A_SECOND).round() as u64 as u32 }
    }
}
