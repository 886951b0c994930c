//! A token bucket, which bounds the work that a peer can cause.

use super::Fault;

/// Packets a second, and in one burst. That is more than one in each tick, with a hitch of a second.
const RATE: f32 = 250.0;
const BURST: f32 = 120.0;

#[derive(Default)]
pub struct RateLimit {
    used: f32,
}

impl RateLimit {
    pub fn advance(&mut self, dt: f32) {
        self.used = (self.used - RATE * dt).max(0.0);
    }

    /// Counts one packet.
    pub fn admit(&mut self) -> Result<(), Fault> {
        if self.used >= BURST {
            return Err(Fault::TooFrequent);
        }
        self.used += 1.0;
        Ok(())
    }
}
