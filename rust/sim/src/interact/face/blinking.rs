//! Times the blinks. People at rest blink about 17 times a minute (Bentivoglio and others, 1997).

use crate::core::math::{between, smoothstep};
use fastrand::Rng;
use std::ops::Range;

/// Seconds from one blink to the next.
const INTERVAL: Range<f32> = 2.0..5.2;

/// A large saccade brings on a blink that is due within this many seconds.
const EARLY: f32 = 0.8;

/// The lids close, stay closed and open in these many seconds.
const CLOSING: f32 = 0.07;
const CLOSED: f32 = 0.04;
const OPENING: f32 = 0.16;

pub(super) struct Blinker {
    /// Seconds since the last blink began, and until the next.
    since: f32,
    until: f32,
}

impl Blinker {
    pub fn new(random: &mut Rng) -> Self {
        Self { since: INTERVAL.start, until: between(random, EARLY..INTERVAL.end) }
    }

    /// How far the lids are closed, from 0 to 1.
    pub fn advance(&mut self, is_saccade: bool, random: &mut Rng, dt: f32) -> f32 {
        (self.since, self.until) = (self.since + dt, self.until - dt);
        if self.until < if is_saccade { EARLY } else { 0.0 } {
            (self.since, self.until) = (0.0, between(random, INTERVAL));
        }
        smoothstep(0.0, CLOSING, self.since) * smoothstep(OPENING, 0.0, self.since - CLOSING - CLOSED)
    }
}
