//! Edits a pose in anatomical terms.

use crate::animation::ik::{TwoBone, TwoBoneSolution};
use crate::core::math::{Pose, Quat, Vec3, arc, normalized, swing_twist};
use crate::rig::{FingerCurls, Humanoid, SkeletonPose};
use crate::{Part, Side};

pub struct Posture<'a> {
    pub humanoid: &'a Humanoid,
    pub pose: &'a mut SkeletonPose,
}

impl Posture<'_> {
    pub fn part(&self, part: Part) -> Pose {
        self.humanoid.part_pose(self.pose, part)
    }

    pub fn position(&self, part: Part) -> Vec3 {
        self.pose.position(self.humanoid.bone(part))
    }

    /// A part's rotation in its parent's space.
    pub fn joint_rotation(&self, part: Part) -> Quat {
        let parent = part.parent().map_or(Quat::IDENTITY, |parent| self.part(parent).rotation);
        parent.inverse() * self.part(part).rotation
    }

    pub fn set_joint_rotation(&mut self, part: Part, rotation: Quat) {
        let parent = part.parent().map_or(Quat::IDENTITY, |parent| self.part(parent).rotation);
        self.set_rotation(part, parent * rotation);
    }

    /// A part with no bone of its own stays as it is.
    pub fn set_rotation(&mut self, part: Part, rotation: Quat) {
        if !self.humanoid.is_real(part) {
            return;
        }
        let rotation = self.humanoid.bone_rotation(part, rotation);
        self.pose.set_rotation(self.humanoid.skeleton(), self.humanoid.bone(part), rotation);
    }

    pub fn set_position(&mut self, part: Part, position: Vec3) {
        self.pose.set_position(self.humanoid.skeleton(), self.humanoid.bone(part), position);
    }

    /// Turns a part about its joint by a rotation vector.
    pub fn turn(&mut self, part: Part, turn: Vec3) {
        self.set_rotation(part, Quat::from_scaled_axis(turn) * self.part(part).rotation);
    }

    /// Swings a collarbone, where the rig has one, so that its shoulder goes toward `position`.
    pub fn move_shoulder(&mut self, side: Side, position: Vec3) {
        let Some(bone) = self.humanoid.collarbone(side) else { return };
        let Pose { translation: base, rotation, .. } = self.pose.global(bone).pose;
        let swing = arc(self.position(side.arm()[0]) - base, position - base);
        self.pose.set_rotation(self.humanoid.skeleton(), bone, swing * rotation);
    }

    /// The direction in which a limb's elbow or knee points, or would if it bent.
    pub fn pole(&self, [upper, lower, end]: [Part; 3]) -> Vec3 {
        let along = self.position(end) - self.position(upper);
        let bend = (self.position(lower) - self.position(upper)).reject_from(along);
        if bend.length() > 0.02 * along.length() {
            return bend.normalize();
        }
        along.cross(self.part(upper).rotation * hinge(upper)).normalize_or(Vec3::Z)
    }

    /// Bends a limb so that its wrist or ankle comes as near to `target` as it can.
    pub fn reach(&mut self, [upper, lower, end]: [Part; 3], target: Vec3, pole: Vec3) -> TwoBoneSolution {
        let [root, middle, tip] = [upper, lower, end].map(|part| self.position(part));
        let solution = TwoBone {
            root,
            target,
            pole,
            upper_length: root.distance(middle),
            lower_length: middle.distance(tip),
        }
        .solve();
        if !self.humanoid.is_real(lower) {
            self.set_rotation(upper, arc(tip - root, target - root) * self.part(upper).rotation);
            return solution;
        }
        let [upper_rotation, lower_rotation] = solution.rotations(upper.axis(), hinge(upper));
        self.set_rotation(upper, upper_rotation);
        self.set_rotation(lower, lower_rotation);
        solution
    }

    /// Bends a leg so that its foot has the pose `foot`, as nearly as it can.
    pub fn plant(&mut self, side: Side, foot: Pose, pole: Vec3) {
        // The clip's leg is seldom a pure hinge. How it differs from one is kept.
        let limb @ [upper, lower, end] = side.leg();
        let own = [upper, lower].map(|part| self.part(part).rotation);
        self.reach(limb, self.position(end), self.pole(limb));
        let quirks =
            [(upper, own[0]), (lower, own[1])].map(|(part, own)| self.part(part).rotation.inverse() * own);
        let bend = |posture: &Self| {
            posture.joint_rotation(lower).angle_between(Quat::IDENTITY).clamp(0.05, 1.5).sin()
        };
        let bent = bend(self);
        self.reach(limb, foot.translation, pole);
        // A knee that bends further would turn the same difference into more of a sideways kink.
        let quirks = quirks.map(|quirk| Quat::IDENTITY.slerp(quirk, (bent / bend(self)).min(1.0)));
        let solved = [upper, lower].map(|part| self.part(part).rotation);
        self.set_rotation(upper, solved[0] * quirks[0]);
        self.set_rotation(lower, solved[1] * quirks[1]);
        self.set_rotation(side.foot(), foot.rotation);
    }

    /// Moves the whole skeleton in the world.
    pub fn move_root(&mut self, by: Pose) {
        self.pose.root.pose = normalized(by * self.pose.root.pose);
        self.pose.refresh(self.humanoid.skeleton());
    }

    /// Rolls a forearm so that its hand can have `rotation` with no twist at the wrist, which has little.
    pub fn roll_forearm(&mut self, side: Side, rotation: Quat) {
        let (lower, axis) = (side.arm()[1], side.hand().axis());
        let (_, roll) = swing_twist(self.part(lower).rotation.inverse() * rotation, axis);
        self.set_rotation(lower, self.part(lower).rotation * Quat::from_axis_angle(axis, roll));
    }

    /// Blends a hand's fingers from their present pose to `curls`.
    pub fn curl_fingers(&mut self, side: Side, curls: FingerCurls, weight: f32) {
        let skeleton = self.humanoid.skeleton();
        let fingers = &self.humanoid.fingers[side as usize];
        for finger in fingers {
            let rest = skeleton.bones()[finger.bone].rest.pose.rotation;
            let curled = rest * Quat::from_scaled_axis(finger.fist * curls[finger.finger as usize]);
            let rotation = &mut self.pose.local[finger.bone].pose.rotation;
            *rotation = if weight < 1.0 { rotation.slerp(curled, weight) } else { curled }.normalize();
        }
        // A joint that hangs from the one before it is refreshed with that.
        for finger in fingers
            .iter()
            .enumerate()
            .filter(|(at, finger)| *at == 0 || !skeleton.is_within(finger.bone, fingers[at - 1].bone))
        {
            self.pose.refresh_subtree(skeleton, finger.1.bone);
        }
    }
}

/// The anatomical axis about which the elbow or knee of `part`'s limb bends.
pub(crate) fn hinge(part: Part) -> Vec3 {
    if part.is_arm() { part.axis().cross(Vec3::Z) } else { Vec3::X }
}
