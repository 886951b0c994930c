//! Recognises a hug, and has the character answer it.
//!
//! ```text
//! landmarks, contacts --reach, hold--> score --encounter--> hug, style --gesture--> rub, pat, squeeze
//!                                                             `--response, caress--> the embrace that `touch` performs
//! ```

mod approach;
mod encounter;
mod gesture_recognizer;
mod gesture_scheduler;
mod hold_score;
mod response;

use crate::Event;
use crate::interact::control::{HugPhase, HugRequest};
use crate::physics::{BodyId, BodyLandmarks, World};
use approach::HandClearance;
use encounter::{Encounter, EncounterPhase};
use hold_score::HoldScore;
use response::{INVITING_RANGE, Response};
use std::collections::BTreeMap;

/// Bodies whose chests are farther apart than this, in metres, are not measured.
const RANGE: f32 = 2.0;

/// The name of the touch with which a character hugs back.
pub(crate) const HUG_TOUCH: &str = "hug";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Front,
    Side,
    Behind,
    OneArm,
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Self::Front => "front",
            Self::Side => "side",
            Self::Behind => "behind",
            Self::OneArm => "one_arm",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Hold,
    Rub,
    Pat,
    Squeeze,
}

impl Gesture {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hold => "hold",
            Self::Rub => "rub",
            Self::Pat => "pat",
            Self::Squeeze => "squeeze",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Temperament {
    /// From 0 to 1.
    pub eagerness: f32,
    pub firmness: f32,
    /// Seconds after which it lets go. With 0 it stays as long as the partner does.
    pub stay_time: f32,
    pub declines: bool,
}

impl Default for Temperament {
    fn default() -> Self {
        Self { eagerness: 0.7, firmness: 0.5, stay_time: 0.0, declines: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HugSettings {
    pub hold_time: f32,
    /// The score at which a hug closes, from 0 to 1.
    pub threshold: f32,
    /// The gap between the chests at which the score is nothing, for a partner of 1.75 m.
    pub max_chest_gap: f32,
    /// Only the full hug starts one.
    pub is_strict: bool,
    pub respond: bool,
    pub max_squeeze_force: f32,
    pub temperament: Temperament,
    pub seed: u64,
}

impl Default for HugSettings {
    fn default() -> Self {
        Self {
            hold_time: 0.5,
            threshold: 0.35,
            max_chest_gap: 0.42,
            is_strict: false,
            respond: true,
            max_squeeze_force: 60.0,
            temperament: Temperament::default(),
            seed: 0,
        }
    }
}

#[derive(Default)]
pub struct HugDetector {
    pub settings: HugSettings,
    encounter: Option<Encounter>,
    response: Response,
    /// The partner's, or else the nearest that anyone comes to a hug.
    hold: HoldScore,
    /// Of each hand of each body in range.
    passages: BTreeMap<BodyId, [HandClearance; 2]>,
    is_let_go_due: bool,
}

impl HugDetector {
    fn hug(&self) -> Option<&Encounter> {
        self.encounter.as_ref().filter(|encounter| encounter.phase == EncounterPhase::Hugging)
    }

    pub fn partner(&self) -> Option<BodyId> {
        self.hug().map(|hug| hug.partner)
    }

    /// The summed normal forces of the partner's hands and arms. It is read while a hug closes too.
    pub fn pressure(&self) -> f32 {
        self.encounter.as_ref().map_or(0.0, |encounter| encounter.pressure)
    }

    pub fn duration(&self) -> f32 {
        self.hug().map_or(0.0, |hug| hug.time)
    }

    pub fn style(&self) -> Option<Style> {
        self.hug().map(|hug| hug.style)
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.hug()?.gestures.current
    }

    /// What is compared with the threshold.
    pub fn score(&self) -> f32 {
        self.hold.score
    }

    /// Ends the hug, or withdraws an invitation, in the next tick.
    pub fn let_go(&mut self) {
        (self.is_let_go_due, self.response.is_invitation_due) = (true, false);
    }

    /// Ends any hug at once. A partner who still holds on can start another.
    pub fn close_events(&mut self, events: &mut Vec<Event>) {
        self.encounter.take().iter_mut().for_each(|encounter| encounter.dismiss(events));
    }

    /// Offers a hug from the next tick on.
    pub fn invite(&mut self) {
        self.response.is_invitation_due = true;
    }

    /// The metres round the character within which it has to see others. `None` while nothing is going on.
    pub(crate) fn reach(&self) -> Option<f32> {
        let is_engaged = self.encounter.is_some() || self.embrace().is_some() || self.is_let_go_due;
        if self.response.is_invitation_due { Some(INVITING_RANGE) } else { is_engaged.then_some(0.5) }
    }

    pub(crate) fn embrace(&self) -> Option<&HugRequest> {
        self.response.embrace.as_ref()
    }

    /// Who hugs it, and how far each of their arms goes round.
    pub(crate) fn wraps(&self) -> Option<(BodyId, [f32; 2])> {
        self.hug().map(|hug| (hug.partner, hug.wraps))
    }

    /// `is_busy` says that the character's arms are on someone of its own accord.
    pub(crate) fn sense(
        &mut self,
        world: &World,
        own: &BodyLandmarks,
        all_landmarks: &[BodyLandmarks],
        is_busy: bool,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let hugs_back = is_busy || self.embrace().is_some_and(|embrace| embrace.greeting == HugPhase::Closed);
        let is_near =
            |other: &&BodyLandmarks| other.id != own.id && other.trunk[1].distance(own.trunk[1]) < RANGE;
        self.passages.retain(|id, _| all_landmarks.iter().filter(is_near).any(|other| other.id == *id));
        let mut measure = |other: &BodyLandmarks| {
            HoldScore::measure(
                world,
                [own, other],
                &self.settings,
                hugs_back,
                self.passages.entry(other.id).or_default(),
                dt,
            )
        };
        let is_let_go = std::mem::take(&mut self.is_let_go_due);
        if let Some(encounter) = &mut self.encounter {
            let partner = all_landmarks.iter().filter(is_near).find(|other| other.id == encounter.partner);
            self.hold = partner.map(measure).unwrap_or_default();
            encounter.advance(&self.hold, own, partner, &self.settings, dt, events);
            let stay = self.settings.temperament.stay_time;
            if is_let_go || (self.settings.respond && stay > 0.0 && encounter.time > stay) {
                encounter.dismiss(events);
            }
            self.encounter.take_if(|encounter| encounter.is_over());
        } else {
            let holds = all_landmarks.iter().filter(is_near).map(|other| (other.id, measure(other)));
            let best = holds.max_by(|a, b| a.1.score.total_cmp(&b.1.score));
            self.hold = best.map(|best| best.1).unwrap_or_default();
            self.encounter = best.and_then(|(id, hold)| Encounter::begin(id, &hold, &self.settings));
        }
        if is_let_go && !self.response.is_invitation_due {
            self.response.close_arms();
        }
        self.response.advance(self.encounter.as_ref(), own, all_landmarks, &self.settings, dt, events);
    }
}
