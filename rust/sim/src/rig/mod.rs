//! From a skeleton and its skin to a humanoid: which bone is which part, and each part's hull and mass.
//!
//! Rigs differ in their bones' axes and rest poses. Everything above this module works in
//! *anatomical* space instead: X is the body's left, Y up and Z forward, and in a T-pose with the
//! palms down every part's rotation is the identity.

mod chains;
mod eyes;
mod fingers;
mod hull;
mod humanoid;
mod joining;
mod map;
mod mass;
mod names;

mod reparenting;
mod search;
mod skeleton;
mod skin;
mod stand_ins;
mod topology;

use crate::Part;
pub(crate) use chains::{ChainLink, pick_links};
pub use eyes::EyeBone;
pub use fingers::{Finger, FingerCurls};
pub(crate) use hull::{fit_hulls, part_clouds, ring, wrap, wrap_sliced};
pub use humanoid::Humanoid;
pub use map::PartBones;
pub(crate) use mass::{mass_for_height, round_inertia};
pub(crate) use names::suggests;
pub use skeleton::{Bone, Skeleton, SkeletonPose};
pub use skin::{Skin, SkinPoint, Surface};
use std::fmt;

/// Larger rigs are refused before they are read. A film's face rig has under 1,000 bones.
pub const MAX_BONES: usize = 2048;
pub const MAX_VERTICES: usize = 1_000_000;

/// Refuses a rig that is too large to fit in a reasonable time.
pub fn check_size(bones: usize, vertices: usize) -> Result<(), RigError> {
    if bones > MAX_BONES {
        return Err(RigError::TooManyBones(bones));
    }
    if vertices > MAX_VERTICES { Err(RigError::TooManyVertices(vertices)) } else { Ok(()) }
}

/// Why a skeleton cannot be used. Its `Display` text is what the user reads.
#[derive(Clone, Debug, PartialEq)]
pub enum RigError {
    NoBones,
    TooManyBones(usize),
    TooManyVertices(usize),
    BadHierarchy {
        bone: String,
    },
    BadRest {
        bone: String,
    },
    Unmapped {
        missing: Vec<Part>,
    },
    NoLength(Part),
    /// It has a humanoid's parts, and goes on all fours.
    NotUpright,
}

impl fmt::Display for RigError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoBones => write!(f, "its Skeleton3D has no bones. Use the skeleton of a rigged model."),
            Self::TooManyBones(count) => write!(
                f,
                "its Skeleton3D has {count} bones, and the most is {MAX_BONES}. Export the model with its deforming bones alone."
            ),
            Self::TooManyVertices(count) => write!(
                f,
                "its visible meshes have {count} vertices, and the most is {MAX_VERTICES}. Reduce them, or hide some."
            ),
            Self::BadHierarchy { bone } => {
                write!(f, "bone \"{bone}\" does not descend from a root bone. Correct its parent.")
            }
            Self::BadRest { bone } => write!(
                f,
                "the rest pose of bone \"{bone}\" is mirrored, flattened or not finite. \
                 Apply the armature's scale and export the model again."
            ),
            Self::Unmapped { missing } => {
                let names: Vec<&str> = missing.iter().map(|part| part.name()).collect();
                write!(
                    f,
                    "no bone was found for {}. Assign them in a RagdollProfile, through its bone_map or \
                     its parts, or name the bones as SkeletonProfileHumanoid does.",
                    names.join(", ")
                )
            }
            Self::NotUpright => {
                write!(f, "it does not stand upright on two legs. Use a humanoid's skeleton.")
            }
            Self::NoLength(part) => write!(
                f,
                "{} has no length in the rest pose. Give the skeleton's bones their rest transforms.",
                part.name()
            ),
        }
    }
}
