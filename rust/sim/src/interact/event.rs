//! What a tick tells its host.

use crate::Side;
use crate::body::BodyEvent;
use crate::content::TouchGesture;
use crate::core::math::Pose;
use crate::interact::hug::Gesture;
use crate::interact::touch::{HandLimitation, Outcome, Refusal};
use crate::physics::BodyId;

/// Something that happened to one body. The host turns these into signals.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Body(BodyEvent),
    TouchStarted {
        touch: String,
    },
    /// The game is to move the character by `motion`, in the world.
    ApproachWanted {
        touch: String,
        motion: Pose,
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
    TouchCorrected(HandLimitation),
    /// `side` is `None` for a zone in the middle.
    Touched {
        zone: String,
        side: Option<Side>,
        by: BodyId,
    },
    /// `force` is in newtons.
    TouchFelt {
        zone: String,
        side: Option<Side>,
        by: BodyId,
        gesture: TouchGesture,
        force: f32,
    },
    /// A player holds out the hand on their `side`, for the touch of that name.
    HandOffered {
        touch: &'static str,
        side: Side,
        by: BodyId,
    },
    HandHoldStarted {
        partner: BodyId,
    },
    HandHoldEnded {
        partner: BodyId,
    },
    InvitationLapsed {
        partner: BodyId,
    },
    Eyes {
        are_closed: bool,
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
}
