//! Why a touch cannot be made.

use super::{Obstacle, Obstruction};
use crate::body::UnknownZone;
use crate::{Part, Side};
use std::fmt;

/// Its `Display` text is what the user reads.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    UnknownTouch {
        name: String,
        closest: Option<String>,
    },
    UnknownZone {
        name: String,
        closest: Option<String>,
    },
    /// The other body has no bone for it.
    MissingZone {
        name: String,
    },
    MissingPart(Part),
    BadTarget,
    BadPlace,
    NoBody,
    NotStanding,
    TooFar {
        by_m: f32,
    },
    OutOfReach {
        what: String,
        short_by_m: f32,
    },
    JointLimit {
        part: Part,
        by_radians: f32,
    },
    /// The depth is known only where a body is in the way.
    NoRoom {
        by_m: f32,
        obstruction: Obstruction,
    },
    /// The level leaves no way to walk there.
    NoRoute,
    HandBearsWeight(Side),
    HandsFull,
    BadProp,
    NoProp {
        name: String,
        closest: Option<String>,
    },
    TooHeavy {
        by_kg: f32,
    },
    NothingHeld,
    NotAllowed,
    NotAuthority,
}

impl Refusal {
    /// A name that scripts may compare against. It never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownTouch { .. } => "unknown_touch",
            Self::UnknownZone { .. } => "unknown_zone",
            Self::MissingZone { .. } => "missing_zone",
            Self::MissingPart(_) => "missing_part",
            Self::BadTarget | Self::BadPlace => "bad_target",
            Self::NoBody => "no_body",
            Self::NotStanding => "not_standing",
            Self::TooFar { .. } => "too_far",
            Self::OutOfReach { .. } => "out_of_reach",
            Self::JointLimit { .. } => "joint_limit",
            Self::NoRoom { .. } | Self::NoRoute => "no_room",
            Self::HandBearsWeight(_) => "hand_bears_weight",
            Self::HandsFull => "hands_full",
            Self::BadProp => "bad_prop",
            Self::NoProp { .. } => "no_prop",
            Self::TooHeavy { .. } => "too_heavy",
            Self::NothingHeld => "nothing_held",
            Self::NotAllowed => "not_allowed",
            Self::NotAuthority => "not_authority",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hint = |closest: &Option<String>| {
            closest.iter().map(|name| format!(" Did you mean \"{name}\"?")).collect::<String>()
        };
        let cm = |metres: &f32| (metres * 100.0).ceil().max(1.0);
        match self {
            Self::UnknownTouch { name, closest } => {
                write!(
                    f,
                    "There is no touch named \"{name}\".{} A touch is a .touch.json file in a content folder.",
                    hint(closest)
                )
            }
            Self::UnknownZone { name, closest } => {
                write!(
                    f,
                    "There is no zone named \"{name}\".{} Zones are listed in .zones.json files.",
                    hint(closest)
                )
            }
            Self::MissingZone { name } => {
                write!(f, "The target lacks the bones that the zone \"{name}\" names.")
            }
            Self::MissingPart(part) => {
                write!(f, "This character's rig has no {}, which the touch needs.", part.name())
            }
            Self::BadTarget => write!(
                f,
                "The target must be a working PhysicsBody or another humanoid ActiveRagdoll in the same world."
            ),
            Self::BadPlace => write!(f, "The transform is mirrored, flattened or not finite."),
            Self::NoBody => write!(f, "This node has no working, humanoid ActiveRagdoll as its parent."),
            Self::NotStanding => write!(f, "The character is not free to move on its feet."),
            Self::TooFar { by_m } => {
                write!(f, "The target is {} cm too far away. Call move_to first.", cm(by_m))
            }
            Self::OutOfReach { what, short_by_m } => {
                write!(f, "The {what} is {} cm out of reach.", cm(short_by_m))
            }
            Self::JointLimit { part, by_radians } => {
                write!(
                    f,
                    "{} would have to turn {}° past its range.",
                    part.name(),
                    by_radians.to_degrees().ceil().max(1.0)
                )
            }
            Self::NoRoom {
                by_m,
                obstruction: Obstruction { part, obstacle: Obstacle::Target(other), .. },
            } => {
                write!(
                    f,
                    "The target's {} is in the way of the character's {} by {} cm.",
                    other.name(),
                    part.name(),
                    cm(by_m)
                )
            }
            Self::NoRoom { by_m, obstruction: Obstruction { part, obstacle: Obstacle::Own(other), .. } } => {
                write!(
                    f,
                    "The character's own {} is in the way of its {} by {} cm.",
                    other.name(),
                    part.name(),
                    cm(by_m)
                )
            }
            Self::NoRoom { obstruction: Obstruction { part, .. }, .. } if *part != Part::Hips => {
                write!(f, "The level leaves no room for the character's {}.", part.name())
            }
            Self::NoRoom { .. } | Self::NoRoute => {
                write!(f, "The level leaves no room to stand, or no way to get there.")
            }
            Self::HandBearsWeight(side) => {
                write!(f, "The {} hand is supporting the body.", side.name().to_lowercase())
            }
            Self::HandsFull => write!(f, "The character has no free hand. Call put_down first."),
            Self::BadProp => {
                write!(f, "The prop must be a name, or a Node3D in the tree that no other character holds.")
            }
            Self::NoProp { name, closest } => {
                write!(f, "There is no handheld prop named \"{name}\" within 3 m.{}", hint(closest))
            }
            Self::TooHeavy { by_kg } => write!(f, "The prop is {by_kg:.1} kg too heavy."),
            Self::NothingHeld => write!(f, "The character holds nothing."),
            Self::NotAllowed => write!(f, "The player does not allow this touch."),
            Self::NotAuthority => write!(
                f,
                "Another peer decides what this character does. Give the order on its multiplayer authority."
            ),
        }
    }
}

impl From<UnknownZone> for Refusal {
    fn from(UnknownZone { name, closest }: UnknownZone) -> Self {
        Self::UnknownZone { name, closest }
    }
}
