//! Finger bones, and how they curl.

use super::names::{ParsedName, Role};
use super::{Skeleton, SkeletonPose};
use crate::Side;
use crate::core::math::{Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

/// Flexion from 0 (open) to 1 (a fist), from the thumb to the little finger.
pub type FingerCurls = [f32; 5];

impl Finger {
    pub const ALL: [Finger; 5] = [Finger::Thumb, Finger::Index, Finger::Middle, Finger::Ring, Finger::Little];

    /// How far each of the three joints bends in a fist, in radians.
    pub fn fist(self) -> [f32; 3] {
        if self == Finger::Thumb { [0.35, 0.6, 0.9] } else { [1.4, 1.65, 1.1] }
    }

    /// The axis about which a finger that points `along` curls, in its hand's anatomical space.
    pub fn curl_axis(self, along: Vec3) -> Vec3 {
        // The thumb closes across the palm as well as toward it.
        let toward = if self == Finger::Thumb { Vec3::new(0.0, -0.7, -0.7) } else { Vec3::NEG_Y };
        along.cross(toward).normalize_or(Vec3::Z)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FingerBone {
    pub bone: usize,
    pub finger: Finger,
    /// The rotation vector from rest to a fist, in the bone's own space.
    pub fist: Vec3,
}

/// The first three bones of a finger under `hand`, from the knuckle out.
pub(super) fn chain(skeleton: &Skeleton, meanings: &[ParsedName], hand: usize, finger: Finger) -> Vec<usize> {
    let bones = skeleton.subtree(hand).iter().copied();
    bones.filter(|&bone| meanings[bone].role == Some(Role::Finger(finger))).take(3).collect()
}

/// `hand_rotation` is the hand's anatomical rotation in the rest pose.
pub(super) fn fit(
    skeleton: &Skeleton,
    meanings: &[ParsedName],
    rest: &SkeletonPose,
    side: Side,
    hand: usize,
    hand_rotation: Quat,
) -> Vec<FingerBone> {
    let mut bones = Vec::new();
    for finger in Finger::ALL {
        let chain = chain(skeleton, meanings, hand, finger);
        let along = match chain[..] {
            [first, second, ..] => hand_rotation.inverse() * (rest.position(second) - rest.position(first)),
            _ => side.hand().axis(),
        };
        let axis = hand_rotation * finger.curl_axis(along);
        for (bone, angle) in chain.into_iter().zip(finger.fist()) {
            bones.push(FingerBone {
                bone,
                finger,
                fist: rest.global(bone).pose.rotation.inverse() * axis * angle,
            });
        }
    }
    bones
}
