//! A token bucket, which bounds the work that a peer can cause.

use super::Fault;
use std::time::Instant;

/// Packets a second, and in one burst. That is more than one in each tick, with a hitch of a second.
const RATE: f32 = 250.0;
const BURST: f32 = 120.0;

/// A pause of more than this many real seconds is a stall of this machine, as when a level loads. Packets pile up in it.
const STALL: f32 = 0.25;

/// What a stall has added to the burst fades in about this many seconds.
const FADING_TIME: f32 = 1.0;

#[derive(Default)]
pub struct RateLimit {
    /// Below zero after a stall.
    used: f32,
    last_call: Option<Instant>,
}

impl RateLimit {
    pub fn advance(&mut self, dt: f32) {
        self.allow_for_stall();
        self.used = (self.used - RATE * dt).max(self.used.min(0.0) * (1.0 - dt / FADING_TIME).max(0.0));
    }

    /// Counts one packet.
    pub fn admit(&mut self) -> Result<(), Fault> {
        self.allow_for_stall();
        if self.used >= BURST {
            return Err(Fault::TooFrequent);
        }
        self.used += 1.0;
        Ok(())
    }

    fn allow_for_stall(&mut self) {
        let now = Instant::now();
        let pause = self.last_call.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        if pause > STALL {
            self.used -= RATE * pause;
        }
    }
}
