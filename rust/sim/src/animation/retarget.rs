//! Reads a compact pose from a rig's skeleton, and writes one to it.

use super::body_pose::SwingingBone;
use crate::animation::BodyPose;
use crate::core::math::Quat;
use crate::rig::{Humanoid, SkeletonPose};
use crate::{Part, Side};

impl BodyPose {
    pub fn read(humanoid: &Humanoid, skeleton_pose: &SkeletonPose) -> Self {
        let frames = Part::ALL.map(|part| humanoid.part_pose(skeleton_pose, part));
        let mut pose = Self::new(skeleton_pose.root.pose, frames);
        pose.boneless = Part::ALL.into_iter().filter(|&part| !humanoid.is_real(part)).collect();
        let swinging = |bone: usize| SwingingBone {
            base: frames[Part::Chest as usize].inverse_transform_point(skeleton_pose.position(bone)),
            swing: Quat::IDENTITY,
        };
        pose.collarbones = Side::BOTH.map(|side| humanoid.collarbone(side).map(swinging));
        pose.neck = humanoid.neck().map(swinging);
        pose
    }

    /// Poses the skeleton that this was read from.
    pub fn write(&self, humanoid: &Humanoid, skeleton_pose: &mut SkeletonPose) {
        let skeleton = humanoid.skeleton();
        self.write_other_bones(humanoid, skeleton_pose);
        for part in Part::ALL {
            let bone = humanoid.bone(part);
            skeleton_pose.refresh_lineage(skeleton, None, bone);
            if humanoid.is_real(part) {
                let rotation = humanoid.bone_rotation(part, self.part(part).rotation);
                skeleton_pose.set_rotation_lazily(skeleton, bone, rotation);
            }
            if part == Part::Hips {
                skeleton_pose.set_position_lazily(skeleton, bone, self.position(part));
            }
        }
        skeleton_pose.refresh(skeleton);
    }

    /// The bones that it poses besides the parts' own. No global pose is refreshed.
    pub(crate) fn write_other_bones(&self, humanoid: &Humanoid, skeleton_pose: &mut SkeletonPose) {
        let skeleton = humanoid.skeleton();
        let collarbones =
            Side::BOTH.map(|side| humanoid.collarbone(side).zip(self.collarbones[side as usize]));
        let swinging = collarbones.into_iter().chain([humanoid.neck().zip(self.neck)]).flatten();
        for (bone, SwingingBone { swing, .. }) in swinging.filter(|(_, own)| own.swing != Quat::IDENTITY) {
            skeleton_pose.refresh_lineage(skeleton, None, bone);
            skeleton_pose.refresh_lineage(skeleton, None, humanoid.bone(Part::Chest));
            let chest = humanoid.part_pose(skeleton_pose, Part::Chest).rotation;
            let rotation = chest * swing * chest.inverse() * skeleton_pose.global(bone).pose.rotation;
            skeleton_pose.set_rotation_lazily(skeleton, bone, rotation);
        }
        for side in Side::BOTH {
            let hand = self.fingers[side as usize];
            for finger in humanoid.fingers[side as usize].iter().filter(|_| hand.weight > 0.0) {
                let curl = hand.weighted_curls[finger.finger as usize] / hand.weight;
                let curled = skeleton.bones()[finger.bone].rest.pose.rotation
                    * Quat::from_scaled_axis(finger.fist * curl);
                let rotation = &mut skeleton_pose.local[finger.bone].pose.rotation;
                *rotation =
                    if hand.weight < 1.0 { rotation.slerp(curled, hand.weight) } else { curled }.normalize();
            }
        }
    }
}
