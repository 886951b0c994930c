//! The debug switches, and what they log.

use crate::{Part, Side};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DebugSwitches {
    pub ignores_hull: bool,
    pub ignores_limits: bool,
    pub logs_corrections: bool,
}

/// A way in which a hand was kept from what it was asked to do. Its `Display` text is what the user reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandLimitation {
    /// By so many metres.
    OutOfReach(Side, f32),
    Hull(Part, f32),
    /// By so many radians.
    Limit(Part, f32),
    Finger(Side),
}

impl HandLimitation {
    /// The same without its figure. A correction is logged once for as long as this lasts.
    pub(super) fn kind(self) -> Self {
        match self {
            Self::OutOfReach(side, _) => Self::OutOfReach(side, 0.0),
            Self::Hull(part, _) => Self::Hull(part, 0.0),
            Self::Limit(part, _) => Self::Limit(part, 0.0),
            Self::Finger(_) => self,
        }
    }
}

impl fmt::Display for HandLimitation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfReach(side, metres) => {
                write!(f, "{}Hand stops {:.1} cm short of its goal", side.name(), metres * 100.0)
            }
            Self::Hull(part, metres) => write!(
                f,
                "the hull of the other's {} holds the touch {:.1} cm off",
                part.name(),
                metres * 100.0
            ),
            Self::Limit(part, radians) => {
                write!(f, "{} is held {:.1}° back by its range", part.name(), radians.to_degrees())
            }
            Self::Finger(side) => {
                write!(f, "a finger of {}Hand opens to stay out of the other's hull", side.name())
            }
        }
    }
}
