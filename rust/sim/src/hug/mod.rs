//! Recognises a hug from contacts, and has the character hug back.

mod hold;

use crate::Event;
use crate::math::{Vec3, lag_step};
use crate::touch::Embrace;
use crate::world::{BodyId, Figure, World};
use hold::Hold;

/// The name of the touch with which a character hugs back.
pub(crate) const HUG_TOUCH: &str = "hug";

/// A hold may lapse for this long, in seconds, without ending a hug or the wait for one.
const GRACE: f32 = 0.2;

/// A hand within this distance of where it was, in metres, has not moved.
const STILL_HAND: f32 = 0.03;

/// Smooths the pressure, in seconds, so that a bump does not read as a squeeze.
const PRESSURE_LAG: f32 = 0.05;

/// The least with which a character hugs back, in newtons.
const MIN_SQUEEZE: f32 = 16.0;

/// The character aims at no more than this share of its cap, which leaves room for the partner to move.
const SQUEEZE_HEADROOM: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HugSettings {
    pub hold_time: f32,
    pub respond: bool,
    pub max_squeeze_force: f32,
}

impl Default for HugSettings {
    fn default() -> Self {
        Self { hold_time: 0.5, respond: true, max_squeeze_force: 60.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// The partner's arms are round the character, but not yet for `hold_time`.
    Closing,
    Hugging,
    /// The character has let go. The partner has to as well, before another hug can start.
    Dismissed,
}

#[derive(Clone, Copy, Debug)]
struct Encounter {
    partner: BodyId,
    phase: Phase,
    /// Seconds in this phase, and seconds since the partner last held on.
    time: f32,
    lapse: f32,
    pressure: f32,
    /// Where the partner's hands were when they last held on.
    hands: [Option<Vec3>; 2],
}

#[derive(Default)]
pub struct HugDetector {
    pub settings: HugSettings,
    encounter: Option<Encounter>,
    let_go_due: bool,
}

impl HugDetector {
    fn hug(&self) -> Option<&Encounter> {
        self.encounter.as_ref().filter(|encounter| encounter.phase == Phase::Hugging)
    }

    pub fn partner(&self) -> Option<BodyId> {
        self.hug().map(|hug| hug.partner)
    }

    /// The summed normal forces of the partner's hands and arms. It is read while a hug closes too.
    pub fn pressure(&self) -> f32 {
        self.encounter.map_or(0.0, |encounter| encounter.pressure)
    }

    pub fn duration(&self) -> f32 {
        self.hug().map_or(0.0, |hug| hug.time)
    }

    /// Ends the hug in the next tick.
    pub fn let_go(&mut self) {
        self.let_go_due = true;
    }

    /// Whom the character should be hugging back, and how.
    pub(crate) fn response(&self) -> Option<(BodyId, Embrace)> {
        let hug = self.hug().filter(|_| self.settings.respond)?;
        let squeeze = hug.pressure.max(MIN_SQUEEZE).min(SQUEEZE_HEADROOM * self.settings.max_squeeze_force);
        Some((hug.partner, Embrace { pressure: hug.pressure, squeeze }))
    }

    pub(crate) fn sense(
        &mut self,
        world: &World,
        own: &Figure,
        figures: &[Figure],
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let let_go = std::mem::take(&mut self.let_go_due);
        let Some(encounter) = &mut self.encounter else {
            let mut others = figures.iter().filter(|other| other.id != own.id);
            let closing = others.find(|other| Hold::measure(world, own, other).is_closed);
            self.encounter = closing.map(|other| Encounter {
                partner: other.id,
                phase: Phase::Closing,
                time: 0.0,
                lapse: 0.0,
                pressure: 0.0,
                hands: other.hand_goals,
            });
            return;
        };
        let partner = encounter.partner;
        let hold =
            figures.iter().find(|other| other.id == partner).map(|other| Hold::measure(world, own, other));
        let hold = hold.unwrap_or_default();
        let goals = figures
            .iter()
            .find(|other| other.id == partner)
            .map(|other| other.hand_goals)
            .unwrap_or_default();
        if hold.is_kept {
            encounter.hands = goals;
        }
        // Hands that have stayed where they held on have not let go, though the character may have moved.
        let has_stayed = |(then, now): (Option<Vec3>, Option<Vec3>)| {
            then.zip(now).is_some_and(|(then, now)| then.distance(now) < STILL_HAND)
        };
        let is_still = hold.is_close && encounter.hands.into_iter().zip(goals).all(has_stayed);
        let holds_on =
            if encounter.phase == Phase::Closing { hold.is_closed } else { hold.is_kept || is_still };
        encounter.time += dt;
        encounter.lapse = if holds_on { 0.0 } else { encounter.lapse + dt };
        encounter.pressure += (hold.pressure - encounter.pressure) * lag_step(PRESSURE_LAG, dt);

        let is_over = encounter.lapse > GRACE;
        match encounter.phase {
            Phase::Closing if holds_on && encounter.time >= self.settings.hold_time => {
                (encounter.phase, encounter.time) = (Phase::Hugging, 0.0);
                events.push(Event::HugStarted { partner });
            }
            Phase::Hugging if is_over || let_go => {
                encounter.phase = Phase::Dismissed;
                events.push(Event::HugEnded { partner, duration: encounter.time });
            }
            _ => {}
        }
        if is_over {
            self.encounter = None;
        }
    }
}
