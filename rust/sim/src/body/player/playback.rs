//! Plays a recording back. At the rate that it was made with, each tick gets exactly what was recorded for it.

use super::{HandInput, Recording, Sample, Trackers};
use crate::core::math::{Pose, normalized};

pub struct Playback {
    recording: Recording,
    /// The sample that comes next, and how much of the way to it has been played.
    next: usize,
    share: f64,
}

impl Playback {
    pub fn new(recording: Recording) -> Self {
        Self { recording, next: 0, share: 0.0 }
    }

    /// That of the last tick, or before any tick the first.
    pub fn sample(&self) -> Sample {
        let samples = &self.recording.samples;
        let from = samples[self.next.saturating_sub(1)];
        let Some(to) = samples.get(self.next).filter(|_| self.share > 0.0) else { return from };
        let between = |from: Pose, to: Option<Pose>| {
            to.map_or(from, |to| normalized(from.lerp(&to, self.share as f32)))
        };
        let Trackers { origin, scale, head, hands, joints } = from.trackers;
        let hands = [0, 1].map(|side| {
            let grip = to.trackers.hands[side].map(|hand| hand.grip);
            hands[side].map(|hand| HandInput { grip: between(hand.grip, grip), ..hand })
        });
        let (origin, head) =
            (between(origin, Some(to.trackers.origin)), head.map(|head| between(head, to.trackers.head)));
        Sample { trackers: Trackers { origin, scale, head, hands, joints }, ..from }
    }

    /// Goes on by one tick of this rate. False if the recording is over.
    pub fn advance(&mut self, ticks_per_second: u32) -> bool {
        /// What is left of a tick below this share is rounding.
        const ROUNDING: f64 = 1e-9;
        let (has_more, mut ticks) = (self.next < self.recording.samples.len(), 1.0);
        while ticks > ROUNDING && self.next < self.recording.samples.len() {
            let samples_a_tick =
                f64::from(self.recording.rate_at(self.next)) / f64::from(ticks_per_second.max(1));
            let played = (ticks * samples_a_tick).min(1.0 - self.share);
            (self.share, ticks) = (self.share + played, ticks - played / samples_a_tick);
            if self.share > 1.0 - ROUNDING {
                (self.next, self.share) = (self.next + 1, 0.0);
            }
        }
        has_more
    }
}
