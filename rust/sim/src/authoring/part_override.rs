//! The changes to a part that a user sees listed, and resets, one by one.

use crate::body::ragdoll::{PartProfile, Reshaping};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartOverride {
    Bone,
    Hull,
    Size,
    Offset,
    Rotation,
    Mass,
    Strength,
    Motor,
    Range,
    JointFrame,
    Collisions,
}

impl PartOverride {
    pub const ALL: [Self; 11] = {
        use PartOverride::*;
        [Bone, Hull, Size, Offset, Rotation, Mass, Strength, Motor, Range, JointFrame, Collisions]
    };

    pub fn name(self) -> &'static str {
        [
            "bone",
            "hull",
            "size",
            "offset",
            "rotation",
            "mass",
            "strength",
            "motor",
            "range",
            "joint frame",
            "collisions",
        ][self as usize]
    }

    pub fn is_changed(self, entry: &PartProfile) -> bool {
        self.reset(entry) != *entry
    }

    /// The entry, with this left to be fitted.
    pub fn reset(self, entry: &PartProfile) -> PartProfile {
        let (mut entry, plain) = (entry.clone(), Reshaping::default());
        match self {
            Self::Bone => entry.bone.clear(),
            Self::Hull => (entry.hull, entry.rounding) = Default::default(),
            Self::Size => entry.reshaping.scale = plain.scale,
            Self::Offset => entry.reshaping.offset = plain.offset,
            Self::Rotation => entry.reshaping.rotation = plain.rotation,
            Self::Mass => entry.mass_share = 0.0,
            Self::Strength => entry.strength = None,
            Self::Motor => (entry.hertz, entry.damping_ratio, entry.max_torque) = Default::default(),
            Self::Range => entry.range = None,
            Self::JointFrame => entry.joint_rotation = Default::default(),
            Self::Collisions => (entry.ignores, entry.collides) = Default::default(),
        }
        entry
    }
}
