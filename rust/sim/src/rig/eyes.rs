//! A humanoid's eye bones.

use super::{Humanoid, names};
use crate::core::math::{Quat, Vec3};
use crate::{Part, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EyeBone {
    pub bone: usize,
    /// In the head's anatomical space, and in the skeleton's units.
    pub position: Vec3,
    /// At rest: its parent's rotation in that space, and its own in its parent's.
    parent: Quat,
    rest: Quat,
}

impl EyeBone {
    /// At rest an eye looks straight ahead, whatever its bone's axes are.
    pub fn new(humanoid: &Humanoid, bone: usize) -> Option<Self> {
        let (rest, own) = (humanoid.rest(), humanoid.skeleton().bones().get(bone)?);
        let to_head = humanoid.part_pose(rest, Part::Head).inverse();
        Some(Self {
            bone,
            position: to_head * rest.position(bone),
            parent: to_head.rotation * rest.global(own.parent?).pose.rotation,
            rest: own.rest.pose.rotation,
        })
    }

    /// On each side, the first bone under the head that is named as an eye.
    pub fn find(humanoid: &Humanoid) -> [Option<Self>; 2] {
        let skeleton = humanoid.skeleton();
        Side::BOTH.map(|side| {
            let is_eye = |&bone: &usize| {
                skeleton.is_within(bone, humanoid.bone(Part::Head))
                    && names::is_eye(&skeleton.bones()[bone].name, side)
            };
            Self::new(humanoid, skeleton.order().iter().copied().find(is_eye)?)
        })
    }

    /// The bone's rotation in its parent's space, for an eye that has made `turn` in the head's.
    pub fn rotation(&self, turn: Quat) -> Quat {
        (self.parent.inverse() * turn * self.parent * self.rest).normalize()
    }
}
