//! The compact pose that all control works on: the 16 parts, the collarbones, the neck and the fingers.

use super::ik::TwoBone;
use crate::animation::ik::{LegIk, bend_direction};
use crate::core::math::{Pose, Quat, Vec3, arc, normalized, swing_twist};
use crate::rig::FingerCurls;
use crate::{Part, PartSet, Side};

/// Each part's anatomical frame.
pub type Frames = [Pose; Part::COUNT];

/// It is in world space. An edit of a part takes along all that hangs from it, as in a humanoid.
#[derive(Clone, Copy)]
pub struct BodyPose {
    root: Pose,
    frames: Frames,
    /// The parts that the rig has no bone for. They keep to their parents.
    pub(super) boneless: PartSet,
    pub(super) collarbones: [Option<SwingingBone>; 2],
    pub(super) neck: Option<SwingingBone>,
    pub(super) fingers: [FingerPose; 2],
}

/// A collarbone or the neck, which takes a part's joint along as it swings. It is in the chest's space.
#[derive(Clone, Copy)]
pub(super) struct SwingingBone {
    pub base: Vec3,
    /// From where the clip has it.
    pub swing: Quat,
}

/// How far one hand's fingers leave the clip, and toward which curls.
#[derive(Clone, Copy, Default)]
pub(super) struct FingerPose {
    pub weight: f32,
    /// The curls times the weight, which makes a blend of two linear.
    pub weighted_curls: FingerCurls,
}

impl FingerPose {
    fn blend(&mut self, other: &Self, weight: f32) {
        self.weight += (other.weight - self.weight) * weight;
        for (curl, other) in self.weighted_curls.iter_mut().zip(other.weighted_curls) {
            *curl += (other - *curl) * weight;
        }
    }
}

/// Turns a part and all that hangs from it about `pivot`.
pub(crate) fn turn_subtree(frames: &mut Frames, part: Part, turn: Quat, pivot: Vec3) {
    for frame in &mut frames[part.subtree()] {
        *frame =
            Pose::from_parts(pivot + turn * (frame.translation - pivot), (turn * frame.rotation).normalize());
    }
}

impl BodyPose {
    /// With no collarbones, neck or fingers.
    pub(crate) fn new(root: Pose, frames: Frames) -> Self {
        Self {
            root,
            frames,
            boneless: PartSet::default(),
            collarbones: [None; 2],
            neck: None,
            fingers: Default::default(),
        }
    }

    /// Where the skeleton is.
    pub fn root(&self) -> Pose {
        self.root
    }

    pub fn frames(&self) -> Frames {
        self.frames
    }

    pub(crate) fn set_frames(&mut self, frames: Frames) {
        self.frames = frames;
    }

    pub fn part(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    pub fn position(&self, part: Part) -> Vec3 {
        self.part(part).translation
    }

    fn parent_rotation(&self, part: Part) -> Quat {
        part.parent().map_or(Quat::IDENTITY, |parent| self.part(parent).rotation)
    }

    /// A part's rotation in its parent's space.
    pub fn joint_rotation(&self, part: Part) -> Quat {
        self.parent_rotation(part).inverse() * self.part(part).rotation
    }

    pub fn set_joint_rotation(&mut self, part: Part, rotation: Quat) {
        self.set_rotation(part, self.parent_rotation(part) * rotation);
    }

    /// A part with no bone of its own stays as it is.
    pub fn set_rotation(&mut self, part: Part, rotation: Quat) {
        if !self.boneless.contains(part) {
            let own = self.part(part);
            turn_subtree(
                &mut self.frames,
                part,
                (rotation * own.rotation.inverse()).normalize(),
                own.translation,
            );
        }
    }

    /// Turns a part about its joint by a rotation vector.
    pub fn turn(&mut self, part: Part, turn: Vec3) {
        if turn != Vec3::ZERO {
            self.set_rotation(part, Quat::from_scaled_axis(turn) * self.part(part).rotation);
        }
    }

    /// Moves the whole body, and not its root.
    pub fn move_hips(&mut self, by: Vec3) {
        self.frames.iter_mut().for_each(|frame| frame.translation += by);
    }

    /// Moves the root, and the body with it.
    pub fn move_root(&mut self, by: Pose) {
        self.frames.iter_mut().chain([&mut self.root]).for_each(|frame| *frame = normalized(by * *frame));
    }

    /// Swings a collarbone, where the rig has one, so that its shoulder goes toward `position`.
    pub fn move_shoulder(&mut self, side: Side, position: Vec3) {
        let (chest, shoulder) = (self.part(Part::Chest), self.position(side.arm()[0]));
        let Some(collarbone) = &mut self.collarbones[side as usize] else { return };
        let base = chest * collarbone.base;
        let swing = arc(shoulder - base, position - base);
        collarbone.swing = chest.rotation.inverse() * swing * chest.rotation * collarbone.swing;
        turn_subtree(&mut self.frames, side.arm()[0], swing, base);
    }

    /// Where the neck starts, or the head's joint on a rig that has none.
    pub fn neck_base(&self) -> Vec3 {
        self.neck.map_or(self.position(Part::Head), |neck| self.part(Part::Chest) * neck.base)
    }

    /// Swings the neck by a rotation vector, where the rig has one.
    pub fn swing_neck(&mut self, turn: Vec3) {
        let (chest, base, swing) =
            (self.part(Part::Chest).rotation, self.neck_base(), Quat::from_scaled_axis(turn));
        let Some(neck) = self.neck.as_mut().filter(|_| turn != Vec3::ZERO) else { return };
        neck.swing = chest.inverse() * swing * chest * neck.swing;
        turn_subtree(&mut self.frames, Part::Head, swing, base);
    }

    /// The direction in which a limb's elbow or knee points, or would if it bent.
    pub fn pole(&self, limb: [Part; 3]) -> Vec3 {
        bend_direction(&self.frames, limb)
    }

    /// Lengthens a limb's two bones by a factor.
    pub(crate) fn stretch(&mut self, [upper, lower, end]: [Part; 3], factor: f32) {
        let root = self.position(upper);
        for part in [lower, end] {
            self.frames[part as usize].translation = root + (self.position(part) - root) * factor;
        }
    }

    /// Bends an arm so that its wrist comes as near to `target` as it can.
    pub fn reach(&mut self, side: Side, target: Vec3, pole: Vec3) {
        let limb @ [upper, lower, _] = side.arm();
        let [root, middle, tip] = limb.map(|part| self.position(part));
        if self.boneless.contains(lower) {
            return self.set_rotation(upper, arc(tip - root, target - root) * self.part(upper).rotation);
        }
        let bones = TwoBone {
            root,
            target,
            pole,
            upper_length: root.distance(middle),
            lower_length: middle.distance(tip),
        };
        let [upper_frame, lower_frame] = bones.solve().frames(upper);
        self.set_rotation(upper, upper_frame.rotation);
        self.set_rotation(lower, lower_frame.rotation);
    }

    /// Bends a leg so that its foot has the pose `foot`, as nearly as it can.
    pub fn plant(&mut self, side: Side, foot: Pose, pole: Vec3) {
        LegIk::new(&self.frames, side, self.boneless).plant(&mut self.frames, foot, pole);
    }

    /// Makes an edit of the trunk, with the feet left where they are.
    pub fn with_planted_feet(&mut self, edit: impl FnOnce(&mut Self)) {
        let feet = Side::BOTH.map(|side| (side, self.part(side.foot()), self.pole(side.leg())));
        edit(self);
        feet.into_iter().for_each(|(side, foot, pole)| self.plant(side, foot, pole));
    }

    /// Rolls a forearm so that its hand can have `rotation` with no twist at the wrist, which has little.
    pub fn roll_forearm(&mut self, side: Side, rotation: Quat) {
        let (lower, axis) = (side.arm()[1], side.hand().axis());
        let (_, roll) = swing_twist(self.part(lower).rotation.inverse() * rotation, axis);
        self.set_rotation(lower, self.part(lower).rotation * Quat::from_axis_angle(axis, roll));
    }

    /// How far a hand's fingers leave the clip, and toward which curls.
    pub(crate) fn fingers(&self, side: Side) -> (f32, FingerCurls) {
        let FingerPose { weight, weighted_curls } = self.fingers[side as usize];
        (weight, weighted_curls.map(|curl| curl / weight.max(f32::EPSILON)))
    }

    /// Blends a hand's fingers from their present pose to `curls`.
    pub fn curl_fingers(&mut self, side: Side, curls: FingerCurls, weight: f32) {
        self.fingers[side as usize].blend(&FingerPose { weight: 1.0, weighted_curls: curls }, weight);
    }

    /// Takes the joints of `mask` toward `other`'s. The root goes with the hips, a collarbone with its upper arm, the neck with the head, and
    /// fingers with their hand.
    pub fn blend(&mut self, other: &Self, mask: PartSet, weight: f32) {
        if mask == PartSet::ALL && weight >= 1.0 {
            return *self = *other;
        }
        let before = *self;
        if mask.contains(Part::Hips) {
            self.root = self.root.lerp(&other.root, weight);
        }
        let moved = PartSet::of(mask.iter().flat_map(|part| Part::ALL[part.subtree()].iter().copied()));
        for part in moved.iter() {
            let parent = |pose: &Self| part.parent().map_or(Pose::IDENTITY, |parent| pose.part(parent));
            let [from, to] = [&before, other].map(|pose| parent(pose).inverse() * pose.part(part));
            let joint = if mask.contains(part) { from.lerp(&to, weight) } else { from };
            self.frames[part as usize] = normalized(parent(self) * joint);
        }
        if let (Some(own), Some(other), true) = (&mut self.neck, other.neck, mask.contains(Part::Head)) {
            own.swing = own.swing.lerp(other.swing, weight);
        }
        for side in Side::BOTH {
            let index = side as usize;
            if let (Some(own), Some(other)) = (&mut self.collarbones[index], other.collarbones[index])
                && mask.contains(side.arm()[0])
            {
                own.swing = own.swing.lerp(other.swing, weight);
            }
            if mask.contains(side.hand()) {
                self.fingers[index].blend(&other.fingers[index], weight);
            }
        }
    }
}
