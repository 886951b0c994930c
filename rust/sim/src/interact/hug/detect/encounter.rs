//! One partner's hug, from the arms closing to their opening.
//!
//! ```text
//! closing --hold_time--> hugging --let_go--> dismissed
//!    `---------------------`--------------------`--the hold lapses--> over
//! ```

use super::gesture_recognizer::GestureRecognizer;
use super::hold_score::{HoldScore, IDLE_ARM, style};
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, lag_step};
use crate::interact::hug::{HugSettings, Style};
use crate::physics::BodyId;
use crate::{Event, Side};

/// The shares of the threshold that keep the wait for a hug going, and a hug itself.
const KEEPS_WAITING: f32 = 0.8;
const KEEPS_HUGGING: f32 = 0.45;

/// A hold may lapse for this long, in seconds. With the arms wide open, the time counts double.
const GRACE: f32 = 0.3;

/// The wait passes at this rate while the hands are well off the body.
const LOOSE_RATE: f32 = 0.5;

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
    /// The least that each of the partner's hands has been out from their middle of late, in metres at size 1.
    narrowest: [f32; 2],
    /// Likewise the least separation.
    nearest: f32,
    /// The arms have opened, and are still near enough to score.
    lingers: bool,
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
            narrowest: [f32::MAX; 2],
            nearest: f32::MAX,
            lingers: false,
            pressure: 0.0,
            style: style(wraps, hold.bearing, None),
            wraps,
            gestures: GestureRecognizer::default(),
        })
    }

    pub fn is_over(&self) -> bool {
        self.lapse > GRACE && !self.lingers
    }

    /// Whether every hand that has held has gone outward since, or the partner has drawn back. Both show wherever the character
    /// has moved to.
    fn has_opened(&mut self, hold: &HoldScore, partner: &BodySnapshot, dt: f32) -> bool {
        /// In metres at size 1, and in m/s.
        const OPENING: f32 = 0.17;
        const DRAWING_BACK: f32 = 0.25;
        const FORGETTING_SPEED: f32 = 0.05;
        let opened = Side::BOTH.map(|side| {
            let hand = partner.palm_goals[side as usize] - partner.eyes;
            let outward = hand.dot(Vec3::Y.cross(partner.facing)) * side.sign() / partner.size;
            let narrowest = &mut self.narrowest[side as usize];
            *narrowest = outward.min(*narrowest + FORGETTING_SPEED * dt);
            (self.wraps[side as usize] > IDLE_ARM).then_some(outward - *narrowest > OPENING)
        });
        self.nearest = hold.separation.min(self.nearest + FORGETTING_SPEED * dt);
        (opened.contains(&Some(true)) && !opened.contains(&Some(false)))
            || hold.separation - self.nearest > DRAWING_BACK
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
        let has_opened = !is_closing
            && partner.is_some_and(|partner| partner.is_player && self.has_opened(hold, partner, dt));
        let is_open = has_opened || hold.arms.iter().all(|arm| arm.wrap == 0.0);
        self.lingers = holds_on && has_opened;
        // Arms that close again start another hug.
        let holds_on = holds_on && !has_opened && self.lapse <= GRACE;
        let is_loose = is_closing && !hold.arms.iter().any(|arm| arm.is_near && arm.wrap > IDLE_ARM);
        self.time += dt * f32::from(holds_on || !is_closing) * if is_loose { LOOSE_RATE } else { 1.0 };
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
        } else if self.lapse > GRACE {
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
