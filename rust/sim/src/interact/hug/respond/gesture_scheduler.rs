//! Chooses the gestures that a character makes within a hug.

use crate::Side;
use crate::content::Motion;
use crate::core::math::between;
use crate::interact::hug::{Gesture, GesturePlayback, Temperament};
use fastrand::Rng;
use std::ops::Range;

/// It answers after this many seconds, and offers a gesture of its own after this many over its eagerness.
const ANSWER_DELAY: Range<f32> = 0.25..0.8;
const OFFER_DELAY: Range<f32> = 4.0..9.0;

pub(super) struct GestureScheduler {
    pub current: Option<GesturePlayback>,
    /// The next one, and the seconds until it begins.
    next: (Gesture, f32),
    seen: Option<Gesture>,
}

fn offer(random: &mut Rng, temperament: &Temperament) -> (Gesture, f32) {
    let gesture = [Gesture::Rub, Gesture::Pat, Gesture::Squeeze][random.usize(..3)];
    (gesture, between(random, OFFER_DELAY) / temperament.eagerness.max(1e-3))
}

impl GestureScheduler {
    pub fn new(random: &mut Rng, temperament: &Temperament) -> Self {
        Self { current: None, next: offer(random, temperament), seen: None }
    }

    /// `seen` is what the partner is doing. Gives a gesture as it begins.
    pub fn advance(
        &mut self,
        seen: Option<Gesture>,
        random: &mut Rng,
        temperament: &Temperament,
        dt: f32,
    ) -> Option<Gesture> {
        /// Each gesture's period is drawn from its range, in seconds.
        const RUB_PERIODS: Range<f32> = 0.9..1.4;
        const PAT_PERIODS: Range<f32> = 0.42..0.55;
        const SQUEEZE_PERIODS: Range<f32> = 1.6..2.4;
        let is_new = std::mem::replace(&mut self.seen, seen) != seen;
        let active = seen.filter(|seen| *seen != Gesture::Hold);
        if let Some(gesture) = active.filter(|_| is_new) {
            self.next = (gesture, between(random, ANSWER_DELAY));
            self.current.iter_mut().for_each(|gesture| gesture.finish());
        }
        self.next.1 -= dt;
        self.current.iter_mut().for_each(|gesture| gesture.seconds += dt);
        self.current.take_if(|gesture| gesture.is_over());
        if self.next.1 > 0.0 || self.current.is_some() {
            return None;
        }
        let gesture = active.unwrap_or(self.next.0);
        let (motion, periods, cycles) = match gesture {
            Gesture::Rub => (Motion::Rub, RUB_PERIODS, 2..4),
            Gesture::Pat => (Motion::Pat, PAT_PERIODS, 3..6),
            Gesture::Squeeze | Gesture::Hold => (Motion::Squeeze, SQUEEZE_PERIODS, 1..2),
        };
        let (period, cycles) = (between(random, periods), random.u8(cycles).into());
        self.current = Some(GesturePlayback {
            motion,
            period,
            cycles,
            side: Side::BOTH[random.usize(..2)],
            seconds: 0.0,
        });
        self.next = offer(random, temperament);
        self.next.1 += period * cycles;
        Some(gesture)
    }
}
