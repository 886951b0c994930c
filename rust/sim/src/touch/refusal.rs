//! Why a touch cannot be made.

use std::fmt;

/// Its `Display` text is what the user reads.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    UnknownTouch {
        name: String,
    },
    UnknownZone {
        name: String,
    },
    /// The other body has no such part.
    MissingZone {
        name: String,
    },
    BadTarget,
    NoBody,
    TooFar {
        by_m: f32,
    },
}

impl Refusal {
    /// A name that scripts may compare against. It never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownTouch { .. } => "unknown_touch",
            Self::UnknownZone { .. } => "unknown_zone",
            Self::MissingZone { .. } => "missing_zone",
            Self::BadTarget => "bad_target",
            Self::NoBody => "no_body",
            Self::TooFar { .. } => "too_far",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownTouch { name } => {
                write!(
                    f,
                    "There is no touch named \"{name}\". Add or repair {name}.touch.json in a content folder."
                )
            }
            Self::UnknownZone { name } => {
                write!(f, "There is no zone named \"{name}\". Add it to a .zones.json file.")
            }
            Self::MissingZone { name } => write!(f, "The target has no part for the zone \"{name}\"."),
            Self::BadTarget => write!(
                f,
                "The target must be a working PhysicsBody or another humanoid ActiveRagdoll in the same world."
            ),
            Self::NoBody => write!(f, "This node has no working, humanoid ActiveRagdoll as its parent."),
            Self::TooFar { by_m } => write!(f, "The target is {:.0} cm too far away.", (by_m * 100.0).ceil()),
        }
    }
}
