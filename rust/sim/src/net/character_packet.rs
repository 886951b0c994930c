//! A character's pose packet. Each peer has the same rig, so rotations say most of it.

use super::quantise::{self, Offset, Rotation, Share};
use super::timestamp::Timestamp;
use super::{Fault, Foothold, decode_pose, encode_pose};
use crate::Part;
use crate::body::ragdoll::{SharedParts, SharedPose, State};
use crate::core::math::Pose;
use crate::interact::face::Mood;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy)]
pub(super) struct CharacterPose {
    pub body: SharedPose,
    pub mood: Mood,
    /// It is as it was in the packet before, and the next may be long in coming.
    pub is_resting: bool,
    /// Of its root.
    pub foothold: Option<Foothold>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Quantised {
    root_position: [f32; 3],
    root_rotation: Rotation,
    state: State,
    mood: Mood,
    parts: Option<Parts>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Parts {
    hips_from_root: Offset,
    rotations: [Rotation; Part::COUNT],
    joints: [Offset; 3],
    finger_weights: [Share; 2],
    curls: [[Share; 5]; 2],
}

impl Quantised {
    /// Lengths are in the character's `height`.
    pub fn new(pose: &SharedPose, mood: Mood, height: f32) -> Self {
        let parts = |parts: SharedParts| Parts {
            hips_from_root: Offset::new(parts.hips - pose.root.translation, height),
            rotations: parts.rotations.map(Rotation::from),
            joints: parts.joints.map(|joint| Offset::new(joint, height)),
            finger_weights: parts.finger_weights.map(Share::from),
            curls: parts.curls.map(|curls| curls.map(Share::from)),
        };
        Self {
            root_position: pose.root.translation.into(),
            root_rotation: pose.root.rotation.into(),
            state: pose.state,
            mood,
            parts: pose.parts.map(parts),
        }
    }

    pub fn encode(&self, stamp: Timestamp, is_resting: bool, foothold: Option<Foothold>) -> Vec<u8> {
        encode_pose(foothold, &(stamp, is_resting, self))
    }
}

pub(super) fn decode(bytes: &[u8], height: f32) -> Result<(Timestamp, CharacterPose), Fault> {
    let (foothold, (stamp, is_resting, sent)): (_, (Timestamp, bool, Quantised)) = decode_pose(bytes)?;
    let root = Pose::from_parts(quantise::position(sent.root_position)?, sent.root_rotation.into());
    let parts = |parts: Parts| SharedParts {
        hips: root.translation + parts.hips_from_root.metres(height),
        rotations: parts.rotations.map(Into::into),
        joints: parts.joints.map(|joint| joint.metres(height)),
        finger_weights: parts.finger_weights.map(f32::from),
        curls: parts.curls.map(|curls| curls.map(f32::from)),
    };
    let body = SharedPose { root, state: sent.state, parts: sent.parts.map(parts) };
    Ok((stamp, CharacterPose { body, mood: sent.mood, is_resting, foothold }))
}
