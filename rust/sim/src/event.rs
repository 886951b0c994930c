//! What a tick tells its host.

use crate::hug::Gesture;
use crate::math::Vec3;
use crate::touch::{Correction, Outcome, Refusal};
use crate::world::{BodyId, Owner};
use crate::{Part, Side};

/// Something that happened to one body. The host turns these into signals.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    ContactStarted {
        part: Part,
        other: Owner,
    },
    ContactEnded {
        part: Part,
        other: Owner,
    },
    TouchStarted {
        touch: String,
    },
    TouchContactMade {
        touch: String,
    },
    TouchFinished {
        touch: String,
        outcome: Outcome,
    },
    TouchRefused {
        touch: String,
        refusal: Refusal,
    },
    TouchCorrected(Correction),
    /// `side` is `None` for a zone in the middle.
    Touched {
        zone: String,
        side: Option<Side>,
        by: BodyId,
    },
    Eyes {
        are_closed: bool,
    },
    Grabbed {
        part: Part,
        other: Owner,
    },
    Released {
        part: Part,
        other: Owner,
    },
    Tugged {
        by: Owner,
        force: Vec3,
    },
    Detached {
        by: Owner,
    },
    Staggered {
        direction: Vec3,
    },
    Fell {
        direction: Vec3,
    },
    GotUp,
    /// The host has to play its clip for getting up.
    GetUpClipWanted {
        from_back: bool,
    },
    HugStarted {
        partner: BodyId,
    },
    HugEnded {
        partner: BodyId,
        duration: f32,
    },
    HugDeclined {
        partner: BodyId,
    },
    /// The partner's gesture within a hug, and the character's own.
    GestureDetected {
        gesture: Gesture,
        partner: BodyId,
    },
    GestureMade {
        gesture: Gesture,
        partner: BodyId,
    },
    /// The body went non-finite, and was put back at its target pose.
    Recovered,
}
