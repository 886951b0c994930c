//! Turns the simulated parts into bone poses for drawing.

use super::Ragdoll;
use crate::Part;
use crate::math::{Quat, Vec3};
use crate::rig::{Posture, SkeletonPose};

/// A bone's new pose in its parent's space.
#[derive(Clone, Copy, Debug)]
pub struct BoneEdit {
    pub bone: usize,
    pub rotation: Quat,
    pub position: Option<Vec3>,
}

impl Ragdoll {
    /// Lists the bones to change, `fraction` of the way from the tick before last to the last.
    /// Bones that are not listed keep their animation.
    pub fn write_back(&mut self, fraction: f32, edits: &mut Vec<BoneEdit>) {
        let humanoid = &self.blueprint.humanoid;
        let drawn: &mut SkeletonPose = &mut self.drawn;
        drawn.copy_from(&self.target);
        let root = drawn.root.pose;
        let mut posture = Posture { humanoid, pose: drawn };
        for part in Part::ALL {
            let pose = root * self.history[0][part as usize].lerp(&self.history[1][part as usize], fraction);
            posture.set_rotation(part, pose.rotation);
            // Only the hips move. The other bones keep their length, even if a joint has a gap.
            if part == Part::Hips {
                posture.set_position(part, pose.translation);
            }
        }
        let hips = humanoid.bone(Part::Hips);
        edits.clear();
        for (bone, local) in self.drawn.local.iter().enumerate() {
            let places_hips = humanoid.skeleton().is_within(hips, bone);
            if places_hips || local.pose.rotation != self.animation.local[bone].pose.rotation {
                edits.push(BoneEdit {
                    bone,
                    rotation: local.pose.rotation,
                    position: places_hips.then_some(local.pose.translation),
                });
            }
        }
    }
}
