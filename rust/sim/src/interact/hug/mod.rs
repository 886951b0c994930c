//! Recognises a hug, and has the character answer it.
//!
//! ```text
//! detect:   two snapshots, contacts --> hold score --> encounter: style, gestures
//! respond:  encounter --> hug request --> the posture layer, and the `hug` touch
//! ```

mod detect;
mod player_hugs;
mod respond;

pub(crate) use respond::{guest, head_side};

use crate::body::BodySnapshot;
use crate::content::Disposition;
use crate::control::TickContext;
use crate::physics::{BodyId, ForceCap};
use crate::{Event, Part, PartSet};
use detect::DetectionContext;
use respond::{HugResponse, INVITING_RANGE};

pub use detect::HugDetector;
pub use player_hugs::PlayerHugs;
pub(crate) use respond::{ArmPlacement, GesturePlayback, HugPhase, HugPostureLayer, HugRequest, Lean};

/// The name of the touch with which a character hugs back.
pub(crate) const HUG_TOUCH: &str = "hug";

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

impl Temperament {
    pub fn disposition(&self) -> Disposition {
        /// One who is less eager than this is reserved.
        const WARM_FROM: f32 = 0.5;
        match (self.declines, self.eagerness < WARM_FROM) {
            (true, _) => Disposition::Aloof,
            (false, true) => Disposition::Reserved,
            (false, false) => Disposition::Warm,
        }
    }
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

/// What a detector tells its host.
#[derive(Clone, Copy, Debug, Default)]
pub struct HugReading {
    pub partner: Option<BodyId>,
    pub duration: f32,
    pub style: Option<Style>,
    pub gesture: Option<Gesture>,
    pub score: f32,
    pub pressure: f32,
}

/// A character's part in hugs: it detects them, and answers them.
#[derive(Default)]
pub struct HugParticipant {
    pub settings: HugSettings,
    pub detector: HugDetector,
    response: HugResponse,
}

impl HugParticipant {
    /// Ends the hug, or withdraws an invitation, in the next tick.
    pub fn let_go(&mut self) {
        (self.detector.is_let_go_due, self.response.is_invitation_due) = (true, false);
    }

    /// Offers a hug from the next tick on.
    pub(crate) fn invite(&mut self) {
        self.response.is_invitation_due = true;
    }

    /// The metres round the character within which it has to see others. `None` while nothing is going on.
    pub(crate) fn reach(&self) -> Option<f32> {
        const ENGAGED_RANGE: f32 = 0.5;
        let is_engaged =
            self.detector.encounter.is_some() || self.request().is_some() || self.detector.is_let_go_due;
        if self.response.is_invitation_due {
            Some(INVITING_RANGE)
        } else {
            is_engaged.then_some(ENGAGED_RANGE)
        }
    }

    pub(crate) fn is_held(&self) -> bool {
        self.detector.encounter.is_some()
    }

    /// What the answer asks of the body.
    pub(crate) fn request(&self) -> Option<&HugRequest> {
        self.response.request.as_ref()
    }

    /// Holds the force of its arms on a partner's torso to `max_squeeze_force`, however those two move.
    pub(crate) fn squeeze_cap(&self, own: BodyId, partner: BodyId) -> ForceCap {
        /// Rounding and a tick's mean leave a sum a little off, so the cap is this share of the setting.
        const SHARE: f32 = 0.99;
        ForceCap {
            bodies: [own, partner],
            parts: [PartSet::ARMS, PartSet::of(Part::TORSO)],
            newtons: SHARE * self.settings.max_squeeze_force,
        }
    }

    /// For a copy, which measures the pressure and the wrap for local use, and reports nothing.
    pub(crate) fn measure(&mut self, TickContext { world, bodies, dt, .. }: TickContext, own: &BodySnapshot) {
        let settings = &HugSettings { respond: false, ..self.settings };
        let context = DetectionContext {
            world,
            own,
            bodies,
            ignored: &[],
            settings,
            hugs_back: true,
            is_answering: false,
            dt,
        };
        self.response = HugResponse::default();
        self.detector.sense(&context, &mut Vec::new());
    }

    /// `is_busy` says that the character's arms are on someone of its own accord.
    pub(crate) fn sense(
        &mut self,
        TickContext { world, content, bodies, dt, .. }: TickContext,
        own: &BodySnapshot,
        is_busy: bool,
        events: &mut Vec<Event>,
    ) {
        if self.detector.is_let_go_due && !self.response.is_invitation_due {
            self.response.close_arms();
        }
        let hugs_back = is_busy || self.request().is_some_and(|request| request.phase == HugPhase::Closed);
        let is_answering = self.request().is_some_and(|request| request.phase != HugPhase::Declined);
        let context = DetectionContext {
            world,
            own,
            bodies,
            ignored: &[],
            settings: &self.settings,
            hugs_back,
            is_answering,
            dt,
        };
        self.detector.sense(&context, events);
        let was_closed =
            self.request().filter(|request| request.phase == HugPhase::Closed).map(|request| request.partner);
        self.response.advance(&self.detector, &context, content, events);
        if bodies.iter().any(|body| Some(body.id) == was_closed && !body.allows_embrace(content)) {
            self.let_go();
        }
    }
}
