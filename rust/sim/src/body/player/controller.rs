//! From what controllers and hand trackers report to a grip pose and finger curls.

use super::Proportions;
use crate::Side;
use crate::core::math::{Pose, Quat, Vec3, align};
use crate::rig::{Finger, FingerCurls};

/// An open hand's fingers are not quite straight.
const RELAXED_CURL: f32 = 0.12;

/// What one hand's device says in one tick.
#[derive(Clone, Copy, Debug)]
pub struct HandInput {
    /// OpenXR's grip pose, relative to the origin.
    pub grip: Pose,
    pub curls: FingerCurls,
    /// How hard the hand is closing to grab, from 0 to 1.
    pub squeeze: f32,
}

/// The OpenXR poses from which a grip pose can be estimated, for a runtime that gives none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControllerPose {
    Grip,
    Aim,
    Palm,
    /// A hand tracker's own pose: the palm joint, with Y toward the fingertips and Z out of the palm.
    PalmJoint,
}

impl ControllerPose {
    /// The grip pose in this pose's space, in metres. Controllers differ, and these are typical figures.
    pub fn to_grip(self, side: Side) -> Pose {
        let slant = Quat::from_rotation_x(std::f32::consts::FRAC_PI_3);
        match self {
            Self::Grip => Pose::IDENTITY,
            Self::Aim => Pose::from_parts(Vec3::new(0.0, -0.02, 0.09), slant),
            Self::Palm => Pose::from_parts(Vec3::X * 0.015 * side.sign(), slant),
            Self::PalmJoint => {
                let hand = align([side.hand().axis(), Vec3::NEG_Y], [Vec3::Y, Vec3::Z]);
                let in_grip = Proportions::default().hand_frame(Pose::IDENTITY, side).rotation;
                Pose::from_parts(Vec3::Y * 0.02, hand * in_grip.inverse())
            }
        }
    }
}

impl HandInput {
    /// `grip_button` and `trigger` run from 0 to 1.
    pub fn from_controller(grip: Pose, grip_button: f32, trigger: f32) -> Self {
        let [squeeze, trigger] =
            [grip_button, trigger].map(|input| if input > 0.0 { input.min(1.0) } else { 0.0 });
        let [thumb, index, rest] = [squeeze.min(trigger.max(0.6)), trigger, squeeze]
            .map(|input| RELAXED_CURL + (1.0 - RELAXED_CURL) * input);
        Self { grip, curls: [thumb, index, rest, rest, rest], squeeze }
    }

    /// What a hand does that has both a controller and tracked fingers. The pose is the controller's.
    pub fn with_fingers_of(self, hand: Self) -> Self {
        Self { curls: hand.curls, squeeze: self.squeeze.max(hand.squeeze), ..self }
    }

    /// Each finger has four joints, from its first moving one to its tip. `None` if any is not finite.
    pub fn from_joints(side: Side, wrist: Vec3, fingers: &[[Vec3; 4]; 5]) -> Option<Self> {
        let [index, middle, little] =
            [Finger::Index, Finger::Middle, Finger::Little].map(|finger| fingers[finger as usize][0]);
        (middle - wrist).cross(index - little).try_normalize()?;
        let curls = Finger::ALL.map(|finger| {
            let joints = fingers[finger as usize];
            let bones =
                [joints[0] - wrist, joints[1] - joints[0], joints[2] - joints[1], joints[3] - joints[2]];
            // The wrist is not in line with the thumb's first bone, even in an open hand.
            let first = usize::from(finger == Finger::Thumb);
            let bend =
                |at: usize| bones[at].cross(bones[at + 1]).length().atan2(bones[at].dot(bones[at + 1]));
            ((first..3).map(bend).sum::<f32>() / finger.fist()[first..].iter().sum::<f32>()).clamp(0.0, 1.0)
        });
        let hand =
            Pose::from_parts(wrist, align([side.hand().axis(), Vec3::Z], [middle - wrist, index - little]));
        let in_grip = Proportions::default().hand_frame(Pose::IDENTITY, side).rotation;
        let grip = Pose::from_parts(wrist.lerp(middle, 0.75), hand.rotation * in_grip.inverse());
        let squeeze = curls[Finger::Middle as usize..].iter().sum::<f32>() / 3.0;
        curls.iter().all(|curl| curl.is_finite()).then_some(Self { grip, curls, squeeze })
    }
}
