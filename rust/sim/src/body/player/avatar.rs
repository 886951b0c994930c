//! Poses any humanoid as the player.

use super::{DrawnPose, Proportions};
use crate::animation::Posture;
use crate::core::math::{Quat, Similarity, Vec3};
use crate::rig::{Humanoid, SkeletonPose};
use crate::{Part, Side};

/// An avatar's legs stretch by at most this factor to reach the ground. Its arms always reach the hands.
const MAX_LEG_STRETCH: f32 = 1.15;

pub struct Avatar {
    humanoid: Humanoid,
    pose: SkeletonPose,
}

impl Avatar {
    pub fn new(humanoid: Humanoid) -> Self {
        Self { pose: humanoid.rest().clone(), humanoid }
    }

    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// The scale at which it is as tall as the player.
    pub(super) fn scale(&self, proportions: &Proportions) -> f32 {
        let humanoid = &self.humanoid;
        let rest = |part| humanoid.part_pose(humanoid.rest(), part);
        let neck_height =
            (rest(Part::LeftFoot).inverse() * rest(Part::Head).translation).y + humanoid.ankle_height();
        (proportions.eye_height() + proportions.head_pivot().y) / neck_height.max(0.3 * humanoid.height())
    }

    pub(super) fn posed(&self) -> &SkeletonPose {
        &self.pose
    }

    /// Each bone in its parent's space, for a skeleton that is at `root`. The hips are scaled so that
    /// the avatar is as tall as the player.
    pub fn pose(
        &mut self,
        root: Similarity,
        outline: &DrawnPose,
        proportions: &Proportions,
    ) -> &[Similarity] {
        let humanoid = &self.humanoid;
        let scale = self.scale(proportions);
        self.pose.copy_from(humanoid.rest());
        self.pose.root = root;
        self.pose.local[humanoid.bone(Part::Hips)].scale *= scale / root.scale;
        self.pose.refresh(humanoid.skeleton());

        let mut posture = Posture { humanoid, pose: &mut self.pose };
        let standing = outline.feet[0].rotation.slerp(outline.feet[1].rotation, 0.5);
        for (part, share) in [(Part::Hips, 0.6), (Part::Spine, 0.9), (Part::Chest, 1.0)] {
            posture.set_rotation(part, standing.slerp(outline.chest.rotation, share));
        }
        posture.set_rotation(Part::Head, outline.head.rotation * Quat::from_rotation_y(std::f32::consts::PI));
        let shift = outline.chest * proportions.joint(Part::Head) - posture.position(Part::Head);
        posture.set_position(Part::Hips, posture.position(Part::Hips) + shift);

        for side in Side::BOTH {
            let (index, shoulder) = (side as usize, side.arm()[0]);
            let shrug = outline.shoulders[index] - outline.chest * proportions.joint(shoulder);
            posture.move_shoulder(side, posture.position(shoulder) + shrug);
            let hand = outline.hands[index];
            let pole = outline.elbows[index] - outline.shoulders[index].midpoint(hand.translation);
            stretch_to(&mut posture, side.arm(), hand.translation, pole, f32::INFINITY);
            posture.roll_forearm(side, hand.rotation);
            posture.set_rotation(side.hand(), hand.rotation);
            posture.curl_fingers(side, outline.curls[index], 1.0);

            let foot = outline.feet[index];
            let ankle =
                foot.translation + Vec3::Y * (humanoid.ankle_height() * scale - proportions.ankle_height());
            stretch_to(
                &mut posture,
                side.leg(),
                ankle,
                foot.rotation * Vec3::new(0.15 * side.sign(), 0.5, 1.0),
                MAX_LEG_STRETCH,
            );
            posture.set_rotation(side.foot(), foot.rotation);
        }
        &self.pose.local
    }
}

/// Bends a limb to `target`, after lengthening it by up to `most` times if it is too short.
fn stretch_to(posture: &mut Posture, limb: [Part; 3], target: Vec3, pole: Vec3, most: f32) {
    let [root, middle, end] = limb.map(|part| posture.position(part));
    let stretch =
        (root.distance(target) / (0.995 * (root.distance(middle) + middle.distance(end)))).min(most);
    if stretch > 1.0 {
        let skeleton = posture.humanoid.skeleton();
        let (top, tip) = (posture.humanoid.bone(limb[0]), posture.humanoid.bone(limb[2]));
        for bone in skeleton.lineage(tip).take_while(|&bone| bone != top) {
            posture.pose.local[bone].pose.translation *= stretch;
        }
        posture.pose.refresh(skeleton);
    }
    posture.reach(limb, target, pole);
}
