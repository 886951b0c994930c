//! What a saved game keeps of a character. It is plain numbers and text, so that any format can store it.
//!
//! Poses and velocities are in the space of the character's skeleton.

use crate::core::math::{Pose, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// No saved length, speed or strength is greater than this.
const LIMIT: f32 = 1e5;

/// A position, and then a quaternion.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SavedPose([f32; 7]);

impl SavedPose {
    /// Whether none of its numbers is beyond `limit`, or not a number.
    pub(crate) fn is_within(&self, limit: f32) -> bool {
        self.0.iter().all(|number| number.abs() <= limit)
    }
}

impl From<Pose> for SavedPose {
    fn from(Pose { translation: at, rotation: turn, .. }: Pose) -> Self {
        Self([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w])
    }
}

impl From<SavedPose> for Pose {
    fn from(SavedPose(numbers): SavedPose) -> Self {
        let rotation = glam::Vec4::from_slice(&numbers[3..]).normalize_or(glam::Vec4::W);
        Pose::from_parts(Vec3::from_slice(&numbers), Quat::from_vec4(rotation))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedPart {
    pub name: String,
    pub pose: SavedPose,
    /// Over its floor.
    pub velocity: [f32; 3],
    pub spin: [f32; 3],
    pub strength: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedBody {
    pub is_down: bool,
    pub scale: f32,
    pub parts: Vec<SavedPart>,
}

/// A hand on a prop, in the prop's space.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGrip {
    pub is_left: bool,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    pub fingers: [f32; 3],
    pub curls: [f32; 5],
    /// How far the elbow is swung out, in radians.
    pub swivel: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedCarry {
    /// Where the prop stood, and where it is.
    pub home: SavedPose,
    pub pose: SavedPose,
    /// Where it is carried, in the space of the body's place.
    pub carried: SavedPose,
    pub grips: Vec<SavedGrip>,
}

impl SavedCarry {
    /// Whether it is sound, with the prop within `limit` metres of its holder.
    pub fn is_in_hand(&self, limit: f32) -> bool {
        let is_grip_sound = |grip: &SavedGrip| {
            let numbers = [&grip.point[..], &grip.normal, &grip.fingers, &grip.curls, &[grip.swivel]];
            numbers.into_iter().flatten().all(|number| number.abs() <= limit)
        };
        self.home.is_within(LIMIT)
            && [self.pose, self.carried].iter().all(|pose| pose.is_within(limit))
            && (1..=2).contains(&self.grips.len())
            && self.grips.iter().all(is_grip_sound)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedCharacter {
    pub(crate) body: SavedBody,
    pub(crate) carry: Option<SavedCarry>,
}

impl SavedCharacter {
    /// Whether every number is one that a character could have saved.
    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |numbers: &[f32]| numbers.iter().all(|number| number.abs() <= LIMIT);
        let is_part_sound = |part: &SavedPart| {
            [&part.pose.0[..], &part.velocity, &part.spin].into_iter().all(is_sound)
                && (0.0..=LIMIT).contains(&part.strength)
        };
        (LIMIT.recip()..=LIMIT).contains(&self.body.scale)
            && self.body.parts.iter().all(is_part_sound)
            && self.carry.iter().all(|carry| carry.is_in_hand(LIMIT))
    }
}
