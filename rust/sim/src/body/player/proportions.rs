//! The size of the player's body, and where its joints are.

use crate::animation::ik::ArmIk;
use crate::core::math::{Pose, Quat, Vec3, align};
use crate::physics::RoundedHull;
use crate::rig::{ring, wrap};
use crate::{Part, Side};
use rapier3d::prelude::SharedShape;

/// Where open fingers point in OpenXR's grip space. A handle lies across the palm at a slant, so
/// they point 30° forward of -Y.
const FINGERS_IN_GRIP: Vec3 = Vec3::new(0.0, -0.866, -0.5);

const WRIST_TO_GRIP: f32 = 0.07;

/// Lengths in this file are those of a 1.75 m adult, times `size`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proportions {
    pub size: f32,
    /// Scales the arms, in place of `size`.
    pub arm_size: f32,
}

impl Default for Proportions {
    fn default() -> Self {
        Self { size: 1.0, arm_size: 1.0 }
    }
}

impl Proportions {
    /// The torso's outline from the bottom up: height above the chest's centre, half-width, half-depth.
    pub const TORSO: [[f32; 3]; 6] = [
        [-0.40, 0.11, 0.07],
        [-0.34, 0.155, 0.1],
        [-0.05, 0.16, 0.11],
        [0.06, 0.16, 0.105],
        [0.14, 0.145, 0.075],
        [0.18, 0.07, 0.05],
    ];
    /// The head's centre in the headset's space, and its radii.
    pub const HEAD: [Vec3; 2] = [Vec3::new(0.0, 0.005, 0.055), Vec3::new(0.08, 0.11, 0.1)];
    /// Half the palm's thickness, length and width.
    pub const PALM: Vec3 = Vec3::new(0.016, 0.06, 0.042);
    pub const ARM_RADII: [f32; 2] = [0.042, 0.033];

    pub fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, arm_size: self.arm_size * factor }
    }

    pub fn new(eye_height: f32, arm_length: f32) -> Self {
        let standard = Self::default();
        Self { size: eye_height / standard.eye_height(), arm_size: arm_length / standard.arm_length() }
    }

    /// From the shoulder to the wrist.
    pub fn arm_length(&self) -> f32 {
        self.arm_lengths().iter().sum()
    }

    /// The body of someone who stands with their eyes at `eye_height`. `span` is the distance between
    /// their grips, and sizes the arms if it is that of outstretched ones.
    pub fn measured(eye_height: f32, span: Option<f32>) -> Option<Self> {
        /// Sizes outside this range are taken for a headset that lies on a table, or a fault.
        const SIZES: std::ops::RangeInclusive<f32> = 0.45..=1.5;
        let standard = Self::default();
        let size = Some(eye_height / standard.eye_height()).filter(|size| SIZES.contains(size))?;
        let fixed = standard.joint(Part::LeftUpperArm).x
            + ArmIk::SHOULDER_TRAVEL * standard.arm_length()
            + WRIST_TO_GRIP;
        let arm_size = span.map(|span| (span / 2.0 - fixed * size) / standard.arm_length());
        Some(Self {
            size,
            arm_size: arm_size.filter(|arms| (0.8..=1.3).contains(&(arms / size))).unwrap_or(size),
        })
    }

    pub fn eye_height(&self) -> f32 {
        1.63 * self.size
    }

    pub fn arm_lengths(&self) -> [f32; 2] {
        [0.275 * self.arm_size, 0.225 * self.arm_size]
    }

    pub fn shin_length(&self) -> f32 {
        0.425 * self.size
    }

    pub fn ankle_height(&self) -> f32 {
        0.075 * self.size
    }

    /// The point that the head turns about, in the headset's space.
    pub fn head_pivot(&self) -> Vec3 {
        Vec3::new(0.0, -0.075, 0.085) * self.size
    }

    /// A part's joint on an upright body with its arms down, in the torso's anatomical space.
    pub fn joint(&self, part: Part) -> Vec3 {
        use Part::*;
        let [out, up] = match part {
            Hips => [0.0, -0.32],
            Spine => [0.0, -0.2],
            Chest => [0.0, 0.0],
            Head => [0.0, 0.27],
            LeftUpperArm | RightUpperArm => [0.175, 0.125],
            LeftLowerArm | RightLowerArm => [0.21, -0.16],
            LeftHand | RightHand => [0.23, -0.41],
            LeftUpperLeg | RightUpperLeg => [0.085, -0.37],
            LeftLowerLeg | RightLowerLeg => [0.09, -0.795],
            LeftFoot | RightFoot => [0.095, -1.21],
        };
        Vec3::new(out * part.side().map_or(0.0, Side::sign), up, if part.is_arm() { 0.02 } else { 0.0 })
            * self.size
    }

    /// The hand's anatomical frame, which is at the wrist, for a palm at the `grip` pose.
    pub fn hand_frame(&self, grip: Pose, side: Side) -> Pose {
        // Grip X points out of the left palm, and into the right.
        let rotation = align([side.hand().axis(), Vec3::NEG_Y], [FINGERS_IN_GRIP, Vec3::X * side.sign()]);
        grip * Pose::from_parts(-FINGERS_IN_GRIP * WRIST_TO_GRIP * self.size, rotation)
    }

    /// The grip pose of a hand that hangs by the side.
    pub fn resting_palm(&self, chest: Pose, side: Side) -> Pose {
        let position = self.joint(side.hand()) + Vec3::new(0.0, -0.04, 0.06) * self.size;
        chest * Pose::from_parts(position, Quat::from_rotation_y(std::f32::consts::PI))
    }

    pub(super) fn torso_shape(&self) -> SharedShape {
        let rings = Self::TORSO.iter().flat_map(|&[y, width, depth]| ring(Vec3::Y * y, width, depth));
        let points: Vec<Vec3> = rings.map(|point| point * self.size).collect();
        wrap(&points).unwrap_or_else(|| SharedShape::capsule_y(0.15 * self.size, 0.13 * self.size))
    }

    /// A rounded slab, centred on the grip pose.
    pub(super) fn palm_shape(&self) -> SharedShape {
        let radius = 0.75 * Self::PALM.x;
        let (core, slant) = (Self::PALM - radius, crate::core::math::arc(Vec3::NEG_Y, FINGERS_IN_GRIP));
        let corner =
            |bits: u32| Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        let corners: Vec<Vec3> = (0..8).map(|bits| slant * (corner(bits) * core) * self.size).collect();
        RoundedHull::around(&corners, radius * self.size)
            .unwrap_or_else(|| SharedShape::ball(Self::PALM.z * self.size))
    }
}
