//! Poses any humanoid as the player.

use super::{DrawnPose, Proportions};
use crate::animation::BodyPose;
use crate::core::math::{Pose, Quat, Similarity, Vec3};
use crate::rig::{Humanoid, SkeletonPose};
use crate::{Part, Side};

/// An avatar's legs stretch by at most this factor to reach the ground. Its arms always reach the hands.
const MAX_LEG_STRETCH: f32 = 1.15;

/// A limb is never quite straight, so that it does not snap at full stretch.
const MAX_EXTENSION: f32 = 0.995;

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
        drawn_pose: &DrawnPose,
        proportions: &Proportions,
    ) -> &[Similarity] {
        let humanoid = &self.humanoid;
        let scale = self.scale(proportions);
        self.pose.copy_from(humanoid.rest());
        self.pose.root = root;
        self.pose.local[humanoid.bone(Part::Hips)].scale *= scale / root.scale;
        self.pose.refresh(humanoid.skeleton());

        let mut body = BodyPose::read(humanoid, &self.pose);
        for (part, share) in [(Part::Hips, 0.0), (Part::Spine, 0.75), (Part::Chest, 1.0)] {
            body.set_rotation(part, drawn_pose.hips.slerp(drawn_pose.chest.rotation, share));
        }
        body.set_rotation(Part::Head, drawn_pose.head.rotation * Quat::from_rotation_y(std::f32::consts::PI));
        let shift = drawn_pose.chest * proportions.joint(Part::Head) - body.position(Part::Head);
        body.move_hips(shift);

        // Lengthens a limb that is too short for its target, by up to `most` times.
        let mut stretch_to = |body: &mut BodyPose, limb: [Part; 3], target: Vec3, most: f32| {
            let [root, middle, end] = limb.map(|part| body.position(part));
            let length = MAX_EXTENSION * (root.distance(middle) + middle.distance(end));
            let stretch = (root.distance(target) / length).min(most).max(1.0);
            body.stretch(limb, stretch);
            let bones = humanoid.skeleton().lineage(humanoid.bone(limb[2]));
            for bone in bones.take_while(|&bone| bone != humanoid.bone(limb[0])) {
                self.pose.local[bone].pose.translation *= stretch;
            }
        };
        for side in Side::BOTH {
            let (index, shoulder) = (side as usize, side.arm()[0]);
            let shrug = drawn_pose.shoulders[index] - drawn_pose.chest * proportions.joint(shoulder);
            body.move_shoulder(side, body.position(shoulder) + shrug);
            let hand = drawn_pose.hands[index];
            let pole = drawn_pose.elbows[index] - drawn_pose.shoulders[index].midpoint(hand.translation);
            stretch_to(&mut body, side.arm(), hand.translation, f32::INFINITY);
            body.reach(side, hand.translation, pole);
            body.roll_forearm(side, hand.rotation);
            body.set_rotation(side.hand(), hand.rotation);
            body.curl_fingers(side, drawn_pose.curls[index], 1.0);

            let foot = drawn_pose.feet[index];
            let ankle =
                foot.translation + Vec3::Y * (humanoid.ankle_height() * scale - proportions.ankle_height());
            stretch_to(&mut body, side.leg(), ankle, MAX_LEG_STRETCH);
            let [hip, knee, end] = side.leg().map(|part| body.position(part));
            let pole =
                drawn_pose.knee_pole(side, hip, ankle, hip.distance(knee).midpoint(knee.distance(end)));
            body.plant(side, Pose::from_parts(ankle, foot.rotation), pole);
        }
        body.write(humanoid, &mut self.pose);
        &self.pose.local
    }
}
