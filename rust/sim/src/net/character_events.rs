//! What a character's authority tells its copies has happened.

use super::{Address, quantise};
use crate::body::BodyEvent;
use crate::content::TouchGesture;
use crate::interact::hug::Gesture;
use crate::interact::touch::Outcome;
use crate::physics::BodyId;
use crate::{Event, Side};
use serde::{Deserialize, Serialize};

/// The most that a force, a speed or a duration is taken to be.
const MAX_NUMBER: f32 = 1e6;

/// A name has at most this many bytes.
const MAX_NAME: usize = 100;

/// Each is the [`Event`] of that name, with addresses for bodies. Falls are told from the poses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SharedEvent {
    TouchStarted(String),
    TouchContactMade(String),
    TouchFinished(String, Outcome),
    Touched(String, Option<Side>, Address),
    TouchFelt(String, Option<Side>, Address, TouchGesture, f32),
    HandOffered { is_raised: bool, side: Side, by: Address },
    HandHoldStarted(Address),
    HandHoldEnded(Address),
    InvitationLapsed(Address),
    Eyes { are_closed: bool },
    HugStarted(Address),
    HugEnded(Address, f32),
    HugDeclined(Address),
    GestureDetected(Gesture, Address),
    GestureMade(Gesture, Address),
    Stepped(Side, [f32; 3], f32),
}

const HIGH_FIVE: &str = "high_five";
const HANDSHAKE: &str = "handshake";

impl SharedEvent {
    /// `None` for an event that each peer finds for itself.
    pub(super) fn new(event: Event, address: &impl Fn(BodyId) -> Address) -> Option<Self> {
        Some(match event {
            Event::TouchStarted { touch } => Self::TouchStarted(touch),
            Event::TouchContactMade { touch } => Self::TouchContactMade(touch),
            Event::TouchFinished { touch, outcome } => Self::TouchFinished(touch, outcome),
            Event::Touched { zone, side, by } => Self::Touched(zone, side, address(by)),
            Event::TouchFelt { zone, side, by, gesture, force } => {
                Self::TouchFelt(zone, side, address(by), gesture, force)
            }
            Event::HandOffered { touch, side, by } => {
                Self::HandOffered { is_raised: touch == HIGH_FIVE, side, by: address(by) }
            }
            Event::HandHoldStarted { partner } => Self::HandHoldStarted(address(partner)),
            Event::HandHoldEnded { partner } => Self::HandHoldEnded(address(partner)),
            Event::InvitationLapsed { partner } => Self::InvitationLapsed(address(partner)),
            Event::Eyes { are_closed } => Self::Eyes { are_closed },
            Event::HugStarted { partner } => Self::HugStarted(address(partner)),
            Event::HugEnded { partner, duration } => Self::HugEnded(address(partner), duration),
            Event::HugDeclined { partner } => Self::HugDeclined(address(partner)),
            Event::GestureDetected { gesture, partner } => Self::GestureDetected(gesture, address(partner)),
            Event::GestureMade { gesture, partner } => Self::GestureMade(gesture, address(partner)),
            Event::Body(BodyEvent::Stepped { side, position, speed }) => {
                Self::Stepped(side, position.into(), speed)
            }
            Event::Body(_)
            | Event::ApproachWanted { .. }
            | Event::TouchRefused { .. }
            | Event::TouchCorrected(_) => return None,
        })
    }

    /// `None` if a name or a number is out of range.
    pub(super) fn resolve(self, body: &impl Fn(Address) -> BodyId) -> Option<Event> {
        let number = |value: f32| (0.0..MAX_NUMBER).contains(&value).then_some(value);
        let name =
            |name: String| (name.len() <= MAX_NAME && !name.contains(char::is_control)).then_some(name);
        Some(match self {
            Self::TouchStarted(touch) => Event::TouchStarted { touch: name(touch)? },
            Self::TouchContactMade(touch) => Event::TouchContactMade { touch: name(touch)? },
            Self::TouchFinished(touch, outcome) => Event::TouchFinished { touch: name(touch)?, outcome },
            Self::Touched(zone, side, by) => Event::Touched { zone: name(zone)?, side, by: body(by) },
            Self::TouchFelt(zone, side, by, gesture, force) => {
                Event::TouchFelt { zone: name(zone)?, side, by: body(by), gesture, force: number(force)? }
            }
            Self::HandOffered { is_raised, side, by } => Event::HandOffered {
                touch: if is_raised { HIGH_FIVE } else { HANDSHAKE },
                side,
                by: body(by),
            },
            Self::HandHoldStarted(partner) => Event::HandHoldStarted { partner: body(partner) },
            Self::HandHoldEnded(partner) => Event::HandHoldEnded { partner: body(partner) },
            Self::InvitationLapsed(partner) => Event::InvitationLapsed { partner: body(partner) },
            Self::Eyes { are_closed } => Event::Eyes { are_closed },
            Self::HugStarted(partner) => Event::HugStarted { partner: body(partner) },
            Self::HugEnded(partner, duration) => {
                Event::HugEnded { partner: body(partner), duration: number(duration)? }
            }
            Self::HugDeclined(partner) => Event::HugDeclined { partner: body(partner) },
            Self::GestureDetected(gesture, partner) => {
                Event::GestureDetected { gesture, partner: body(partner) }
            }
            Self::GestureMade(gesture, partner) => Event::GestureMade { gesture, partner: body(partner) },
            Self::Stepped(side, position, speed) => Event::Body(BodyEvent::Stepped {
                side,
                position: quantise::position(position).ok()?,
                speed: number(speed)?,
            }),
        })
    }
}
