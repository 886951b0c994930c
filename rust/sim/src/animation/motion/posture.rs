//! A pose that belongs to no rig.

use crate::animation::Frames;
use crate::core::math::{Quat, Vec3, rotation_vector, yaw_of};
use crate::{Part, Side};
use serde::{Deserialize, Serialize};

/// Each part's rotation vector in its parent's frame. That of the hips is from the direction of travel.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Posture([[f32; 3]; Part::COUNT]);

impl Posture {
    pub fn read(frames: &Frames, heading: Quat) -> Self {
        Self(Part::ALL.map(|part| {
            let parent = part.parent().map_or(heading, |parent| frames[parent as usize].rotation);
            rotation_vector(parent.inverse() * frames[part as usize].rotation).to_array()
        }))
    }

    pub fn turn(&self, part: Part) -> Vec3 {
        self.0[part as usize].into()
    }

    pub fn set_turn(&mut self, part: Part, turn: Vec3) {
        self.0[part as usize] = turn.into();
    }

    pub fn rotation(&self, part: Part) -> Quat {
        Quat::from_scaled_axis(self.turn(part))
    }

    /// With left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let mut mirrored = Self(self.0.map(|[x, y, z]| [x, -y, -z]));
        for limb in [Side::arm, Side::leg] {
            for (left, right) in limb(Side::Left).into_iter().zip(limb(Side::Right)) {
                mirrored.0.swap(left as usize, right as usize);
            }
        }
        mirrored
    }

    /// This plus `other` times `weight`.
    pub fn plus(mut self, other: &Self, weight: f32) -> Self {
        for (own, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *own += other * weight;
        }
        self
    }

    pub fn lerp(self, other: &Self, weight: f32) -> Self {
        self.plus(&self, -weight).plus(other, weight)
    }
}

/// The point between the hip joints.
pub fn pelvis(frames: &Frames) -> Vec3 {
    frames[Part::LeftUpperLeg as usize].translation.midpoint(frames[Part::RightUpperLeg as usize].translation)
}

/// The yaw at a right angle to the line between the hip joints.
pub fn hips_heading(frames: &Frames) -> f32 {
    let [left, right] = Side::BOTH.map(|side| frames[side.leg()[0] as usize].translation);
    yaw_of((left - right).cross(Vec3::Y))
}
