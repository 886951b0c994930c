//! Gives a rig that lacks some parts a stand-in bone for each, so that every humanoid has all sixteen.
//!
//! A stand-in is an extra child of the real bone whose skin it shares, and its joint to that is locked.

use super::map::PartBones;
use super::topology::TopologyMatcher;
use super::{Bone, RigError, Skeleton, SkeletonPose};
use crate::core::math::{Similarity, Vec3};
use crate::{Part, Side};

/// A hand's or a foot's share of a limb that is all one bone.
const END_SHARE: f32 = 0.2;

/// Where the spine and the chest start in a trunk that is all one bone, as shares of the way from the pelvis to the shoulders.
const SPINE_RISE: f32 = 0.25;
const CHEST_RISE: f32 = 0.55;

/// The skeleton with the stand-ins after its own bones, and every part's bone.
pub(super) fn complete(
    skeleton: &Skeleton,
    rest: &SkeletonPose,
    topology: &TopologyMatcher,
    found: &PartBones,
) -> Result<(Skeleton, [usize; Part::COUNT]), RigError> {
    let (mut bones, mut parts) = (skeleton.bones().to_vec(), found.map(Option::unwrap_or_default));
    let at = |part: Part| rest.position(found[part as usize].unwrap_or_default());
    let mut add = |part: Part, carrier: usize, position: Vec3| {
        if found[part as usize].is_none() {
            parts[part as usize] = bones.len();
            let rest = Similarity::new(rest.global(carrier).inverse_point(position), Default::default(), 1.0);
            bones.push(Bone { name: part.name().to_owned(), parent: Some(carrier), rest });
        }
    };
    let pelvis = at(Part::LeftUpperLeg).midpoint(at(Part::RightUpperLeg));
    if let Some(chest) = found[Part::Chest as usize] {
        add(Part::Spine, chest, at(Part::Chest));
    } else {
        let shoulders = at(Part::LeftUpperArm).midpoint(at(Part::RightUpperArm));
        let trunk = found[Part::Spine as usize].or(found[Part::Hips as usize]).unwrap_or_default();
        add(Part::Spine, trunk, pelvis.lerp(shoulders, SPINE_RISE));
        add(Part::Chest, trunk, pelvis.lerp(shoulders, CHEST_RISE));
    }
    let trunk = at(Part::Head) - pelvis;
    for side in Side::BOTH {
        for [upper, lower, end] in [side.arm(), side.leg()] {
            let last = found[lower as usize].or(found[upper as usize]).unwrap_or_default();
            let outward = (at(upper) - pelvis).reject_from(trunk).normalize_or_zero() * trunk.length();
            let unskinned = rest.position(last)
                + if upper.is_arm() { outward } else { -trunk }
                    * if found[lower as usize].is_some() { 0.6 } else { 1.2 };
            let tip = topology.tip(last).unwrap_or(unskinned);
            let wrist = found[end as usize]
                .map_or(tip.lerp(rest.position(last), END_SHARE), |bone| rest.position(bone));
            add(lower, last, at(upper).midpoint(wrist));
            add(end, last, wrist);
        }
    }
    let mut whole = Skeleton::new(bones)?;
    whole.host.clone_from(&skeleton.host);
    Ok((whole, parts))
}
