//! Plays a sender's samples a little late, so that packets which are late, lost or out of order do not show.
//!
//! A packet's *transit* is its arrival on the receiver's clock less its timestamp on the sender's. Playback runs behind
//! the receiver's clock by nearly the longest recent transit, and by two more packets, which bridges a lost one.

use super::SILENCE;
use super::timestamp::{SEND_INTERVAL, Timestamp};
use crate::core::math::{Pose, Quat, Vec3};
use std::collections::VecDeque;

const MAX_SAMPLES: usize = 96;

/// The delay covers this share of the latest transits, of which there are this many.
const COVERED_SHARE: f64 = 0.95;
const TRANSITS: usize = 64;
const SPARE_PACKETS: f64 = 2.0;

/// In seconds: the delay begins to change once it is too short by the first, or too long by the second. Any change bends time.
const TOLERANCES: [f64; 2] = [0.012, 0.035];

/// It changes by this share of the time that passes, or at once if it is off by more than this many seconds.
const SLEW: f64 = 0.1;
const MAX_SLEWED: f64 = 0.4;

/// Samples that are more than this many seconds apart are no part of one motion.
const MAX_GAP: f64 = 0.25;

/// A motion goes on past the last sample for this many seconds.
const MAX_EXTRAPOLATION: f64 = 0.05;

pub(super) trait Sample {
    /// Whether the body is somewhere else in `later`, without having moved there in these `seconds`.
    fn has_jumped(&self, later: &Self, seconds: f32) -> bool;
}

/// The samples round the time of playback.
pub(super) struct Span<'a, T> {
    from: &'a T,
    to: &'a T,
    share: f32,
    /// Up to four, each with its weight in the polynomial through them all.
    weighted: [Option<(&'a T, f32)>; 4],
}

impl<'a, T> Span<'a, T> {
    /// For what cannot be blended.
    pub fn nearest(&self) -> &'a T {
        if self.share < 0.5 { self.from } else { self.to }
    }

    pub fn number(&self, of: impl Fn(&T) -> f32) -> f32 {
        of(self.from) + (of(self.to) - of(self.from)) * self.share
    }

    pub fn position(&self, of: impl Fn(&T) -> Vec3) -> Vec3 {
        let base = of(self.from);
        base + self
            .weighted
            .iter()
            .flatten()
            .map(|(sample, weight)| (of(sample) - base) * *weight)
            .sum::<Vec3>()
    }

    pub fn rotation(&self, of: impl Fn(&T) -> Quat) -> Quat {
        of(self.from).lerp(of(self.to), self.share)
    }

    pub fn pose(&self, of: impl Fn(&T) -> Pose) -> Pose {
        Pose::from_parts(self.position(|own| of(own).translation), self.rotation(|own| of(own).rotation))
    }

    pub fn all(&self, holds: impl Fn(&T) -> bool) -> bool {
        self.weighted.iter().flatten().all(|(sample, _)| holds(sample))
    }
}

/// Times are in seconds. Those of samples and of playback are on the sender's clock.
pub(super) struct JitterBuffer<T> {
    samples: VecDeque<(f64, T)>,
    newest: Option<(Timestamp, f64)>,
    now: f64,
    heard_at: f64,
    transits: VecDeque<f64>,
    /// Between the sender's packets.
    interval: f64,
    /// From `now` to playback: as it is, and as it is to be.
    delay: f64,
    wanted_delay: f64,
    playback: f64,
}

impl<T> Default for JitterBuffer<T> {
    fn default() -> Self {
        Self {
            samples: VecDeque::new(),
            newest: None,
            now: 0.0,
            heard_at: f64::MIN,
            transits: VecDeque::new(),
            interval: SEND_INTERVAL.into(),
            delay: f64::MAX,
            wanted_delay: f64::MAX,
            playback: f64::MIN,
        }
    }
}

impl<T: Sample> JitterBuffer<T> {
    pub fn is_silent(&self) -> bool {
        self.now - self.heard_at > SILENCE
    }

    pub fn newest(&self) -> Option<&T> {
        self.samples.back().map(|sample| &sample.1)
    }

    /// False for a packet that is of no use: a repeat, one whose time has been played, or one of another stream.
    pub fn push(&mut self, stamp: Timestamp, sample: T) -> bool {
        /// The interval follows the spacing of packets by this share of the difference.
        const INTERVAL_GAIN: f64 = 0.05;
        let is_foreign = |(newest, time): (Timestamp, f64)| {
            let is_ahead = time + stamp.seconds_since(newest) > self.now - self.wanted_delay + 4.0 * SILENCE;
            newest.stream != stamp.stream || is_ahead
        };
        if self.newest.is_some_and(is_foreign) {
            if !self.is_silent() {
                return false;
            }
            *self = Self::default();
        }
        let (newest, newest_time) = self.newest.unwrap_or((stamp, 0.0));
        let time = newest_time + stamp.seconds_since(newest);
        let is_newest = self.newest.is_none() || time > newest_time;
        let index = self.samples.partition_point(|sample| sample.0 < time - 1e-5);
        let is_repeat = self.samples.get(index).is_some_and(|sample| sample.0 < time + 1e-5);
        if is_repeat || !(is_newest || time > self.playback) {
            return false;
        }
        if is_newest {
            if (1e-5..MAX_GAP).contains(&(time - newest_time)) {
                self.interval +=
                    ((time - newest_time).min(1.5 * self.interval) - self.interval) * INTERVAL_GAIN;
            }
            (self.newest, self.heard_at) = (Some((stamp, time)), self.now);
        }
        self.samples.insert(index, (time, sample));
        self.samples.drain(..self.samples.len().saturating_sub(MAX_SAMPLES));
        self.adapt(self.now - time);
        true
    }

    fn adapt(&mut self, transit: f64) {
        // One of the two clocks has stood still.
        if self.transits.back().is_some_and(|last| (transit - last).abs() > MAX_SLEWED) {
            self.transits.clear();
        }
        self.transits.drain(..self.transits.len().saturating_sub(TRANSITS - 1));
        self.transits.push_back(transit);
        let (mut sorted, count) = ([0.0; TRANSITS], self.transits.len());
        sorted.iter_mut().zip(&self.transits).for_each(|(slot, transit)| *slot = *transit);
        let rank = (COVERED_SHARE * count as f64) as usize;
        let needed =
            *sorted[..count].select_nth_unstable_by(rank, f64::total_cmp).1 + SPARE_PACKETS * self.interval;
        if !(-TOLERANCES[1]..TOLERANCES[0]).contains(&(needed - self.wanted_delay)) {
            self.wanted_delay = needed + TOLERANCES[0] / 2.0;
        }
    }

    /// Moves on by a tick. `None` until a packet has come.
    pub fn advance(&mut self, dt: f32) -> Option<Span<'_, T>> {
        self.newest?;
        let (dt, error) = (f64::from(dt), self.wanted_delay - self.delay);
        self.now += dt;
        self.delay = if error.abs() > MAX_SLEWED {
            self.wanted_delay
        } else {
            self.delay + error.clamp(-SLEW * dt, SLEW * dt)
        };
        self.playback = self.now - self.delay;
        let played = self.samples.partition_point(|sample| sample.0 <= self.playback);
        self.samples.drain(..played.saturating_sub(2));
        Some(self.span(played.clamp(1, 2) - 1))
    }

    /// Whether the sample at `index` and the next are of one motion.
    fn continues(&self, index: usize) -> bool {
        self.samples.get(index).zip(self.samples.get(index + 1)).is_some_and(|(earlier, later)| {
            let seconds = later.0 - earlier.0;
            seconds < MAX_GAP && !earlier.1.has_jumped(&later.1, seconds as f32)
        })
    }

    /// `from` is the last sample that has been played, or else the first.
    fn span(&self, from: usize) -> Span<'_, T> {
        let (start, goes_on) = (self.samples[from].0, self.continues(from));
        let is_last = from + 1 == self.samples.len();
        let first = from - usize::from(from > 0 && (goes_on || is_last) && self.continues(from - 1));
        let last = from + usize::from(goes_on) + usize::from(goes_on && self.continues(from + 1));
        let time = self.playback.clamp(start, if goes_on { f64::MAX } else { start + MAX_EXTRAPOLATION });
        let weight = |own: usize| {
            let others = (first..=last).filter(|&other| other != own).map(|other| self.samples[other].0);
            others.map(|other| (time - other) / (self.samples[own].0 - other)).product::<f64>() as f32
        };
        let to = &self.samples[from + usize::from(goes_on)];
        let mut weighted: [_; 4] = std::array::from_fn(|at| {
            (first + at <= last).then(|| (&self.samples[first + at].1, weight(first + at)))
        });
        let share = if goes_on { ((time - start) / (to.0 - start)) as f32 } else { 0.0 };
        // Samples that are crowded together in time would swing the polynomial far beyond them all.
        const MAX_WEIGHT: f32 = 4.0;
        if weighted.iter().flatten().any(|(_, weight)| weight.abs() > MAX_WEIGHT) {
            weighted = [Some((&self.samples[from].1, 1.0 - share)), Some((&to.1, share)), None, None];
        }
        Span { from: &self.samples[from].1, to: &to.1, share, weighted }
    }
}
