//! One partner's hug, from the arms closing to their opening.
//!
//! ```text
//! closing --hold_time--> hugging --let_go--> dismissed
//!    `---------------------`--------------------`--the hold lapses--> over
//! ```

use super::gesture_recognizer::GestureRecognizer;
use super::hold_score::{HoldScore, IDLE_ARM, style};
use crate::Event;
use crate::body::BodySnapshot;
use crate::core::math::lag_step;
use crate::interact::hug::{HugSettings, Style};
use crate::physics::BodyId;

/// The shares of the threshold that keep the wait for a hug going, and a hug itself.
const KEEPS_WAITING: f32 = 0.8;
const KEEPS_HUGGING: f32 = 0.45;

/// A hold may lapse for this long, in seconds. With the arms wide open, the time counts double.
const GRACE: f32 = 0.3;

/// A hand that is lost stays where it was. It starts a hug only if it was seen to hold for this share of the wait.
const SEEN_SHARE: f32 = 0.5;

/// Smooth the pressure, so that a bump does not read as a squeeze, and the style. In seconds.
const PRESSURE_LAG: f32 = 0.05;
const STYLE_LAG: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EncounterPhase {
    Closing,
    Hugging,
    /// The character has let go. The partner has to as well, before another hug can start.
    Dismissed,
}

pub(crate) struct Encounter {
    pub partner: BodyId,
    pub phase: EncounterPhase,
    /// Seconds in this phase, without the lapses of a closing hug, and seconds since the partner last held on.
    pub time: f32,
    lapse: f32,
    /// Seconds for which a hand that holds has been tracked.
    seen: f32,
    pub pressure: f32,
    pub style: Style,
    /// Of the partner's left and right arm.
    pub wraps: [f32; 2],
    pub gestures: GestureRecognizer,
}

impl Encounter {
    /// `None` unless the hold is enough to begin a hug.
    pub fn begin(partner: BodyId, hold: &HoldScore, settings: &HugSettings) -> Option<Self> {
        let wraps = hold.arms.map(|arm| arm.wrap);
        (if settings.is_strict { hold.is_full } else { hold.score > settings.threshold }).then(|| Self {
            partner,
            phase: EncounterPhase::Closing,
            time: 0.0,
            lapse: 0.0,
            seen: 0.0,
            pressure: 0.0,
            style: style(wraps, hold.bearing, None),
            wraps,
            gestures: GestureRecognizer::default(),
        })
    }

    pub fn is_over(&self) -> bool {
        self.lapse > GRACE
    }

    /// `partner` is `None` once that body is gone.
    pub fn advance(
        &mut self,
        hold: &HoldScore,
        own: &BodySnapshot,
        partner: Option<&BodySnapshot>,
        settings: &HugSettings,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let is_closing = self.phase == EncounterPhase::Closing;
        let least = settings.threshold * (if !is_closing { KEEPS_HUGGING } else { KEEPS_WAITING });
        let holds_on =
            if settings.is_strict && is_closing { hold.is_full } else { hold.score > least || hold.is_full };
        let is_open = hold.arms.iter().all(|arm| arm.wrap == 0.0);
        self.time += dt * f32::from(holds_on || !is_closing);
        let is_seen = |partner: &BodySnapshot| {
            hold.arms
                .iter()
                .zip(partner.is_tracked)
                .any(|(arm, is_tracked)| is_tracked && arm.wrap > IDLE_ARM)
        };
        self.seen += dt * f32::from(partner.is_some_and(is_seen));
        self.lapse =
            if holds_on { 0.0 } else { self.lapse + dt * if is_open || is_closing { 2.0 } else { 1.0 } };
        self.pressure += (hold.pressure - self.pressure) * lag_step(PRESSURE_LAG, dt);
        if holds_on {
            for (wrap, arm) in self.wraps.iter_mut().zip(hold.arms) {
                *wrap += (arm.wrap - *wrap) * lag_step(STYLE_LAG, dt);
            }
            self.style = style(self.wraps, hold.bearing, Some(self.style).filter(|_| !is_closing));
        }
        let gesture = partner.and_then(|partner| {
            self.gestures.sense(hold, own, partner, self.phase == EncounterPhase::Hugging && holds_on, dt)
        });
        events.extend(gesture.map(|gesture| Event::GestureDetected { gesture, partner: self.partner }));
        if is_closing
            && holds_on
            && self.time >= settings.hold_time
            && self.seen >= SEEN_SHARE * settings.hold_time
        {
            (self.phase, self.time) = (EncounterPhase::Hugging, 0.0);
            events.push(Event::HugStarted { partner: self.partner });
        } else if self.is_over() {
            self.dismiss(events);
        }
    }

    pub fn dismiss(&mut self, events: &mut Vec<Event>) {
        if self.phase == EncounterPhase::Hugging {
            self.phase = EncounterPhase::Dismissed;
            events.push(Event::HugEnded { partner: self.partner, duration: self.time });
        }
    }
}
