//! The parts of a rig that is not humanoid. Each has the skeleton's own axes at rest.

use super::blueprint::PartDraft;
use crate::Part;
use crate::core::math::{Similarity, Vec3};
use crate::physics::drive::JointRange;
use crate::rig::{RigError, Skeleton, SkeletonPose, SkinPoint, pick_links, wrap};
use rapier3d::prelude::SharedShape;

/// Twist and the two swings, either way, in radians.
const RANGE: Vec3 = Vec3::new(0.3, 0.7, 0.7);

/// Any joint may have to carry the body, so each is as strong as a person's leg.
const HERTZ: f32 = 4.0;
const MAX_TORQUE: f32 = 200.0;
const BEARING: f32 = 0.06;

/// The parts, and the body's greatest extent in metres.
pub(super) fn draft(
    skeleton: &Skeleton,
    skin: &[SkinPoint],
    scale: f32,
) -> Result<(Vec<PartDraft>, f32), RigError> {
    let rest = skeleton.rest_pose(Similarity::IDENTITY);
    let links = pick_links(skeleton, &rest, skin);
    let ends =
        links.iter().flat_map(|link| [rest.position(link.bone), rest.position(link.bone) + link.along]);
    let (min, max) = ends.fold((Vec3::MAX, Vec3::MIN), |(min, max), end| (min.min(end), max.max(end)));
    let size = Some((max - min).max_element() * scale)
        .filter(|size| size.is_normal())
        .ok_or(RigError::NoLength(Part::Hips))?;

    let bones: Vec<usize> = links.iter().map(|link| link.bone).collect();
    let clouds = clouds(skeleton, &rest, &bones, skin, scale);
    let draft = |(link, cloud): (&crate::rig::ChainLink, Vec<Vec3>)| {
        let along = link.along * scale;
        let hull = wrap(&cloud).unwrap_or_else(|| {
            SharedShape::capsule(along * 0.15, along * 0.85, (0.15 * along.length()).max(0.02 * size))
        });
        let axis = along.normalize_or(Vec3::Y);
        // The same for a left limb and a right one, so that their ranges mirror each other.
        let swing_axis = if axis.x.abs() < 0.8 { Vec3::X } else { Vec3::Z };
        PartDraft {
            name: skeleton.bones()[link.bone].name.clone(),
            bone: link.bone,
            to_bone: rest.global(link.bone).pose.rotation,
            parent: link.parent.map(|parent| Part::ALL[parent]),
            is_real: true,
            is_locked: false,
            mass_share: (hull.compute_local_aabb().extents() / size).element_product(),
            hull,
            hertz: HERTZ,
            damping_ratio: 1.0,
            max_torque: MAX_TORQUE,
            bearing: BEARING,
            range: Some(JointRange::new(axis, swing_axis, -RANGE, RANGE)),
            overrides: Default::default(),
        }
    };
    Ok((links.iter().zip(clouds).map(draft).collect(), size))
}

/// The skin of each part, whose bones are given, in that part's space and in metres.
pub(super) fn clouds(
    skeleton: &Skeleton,
    rest: &SkeletonPose,
    bones: &[usize],
    skin: &[SkinPoint],
    scale: f32,
) -> Vec<Vec<Vec3>> {
    let mut clouds = vec![Vec::new(); bones.len()];
    for point in skin.iter().filter(|point| point.position.is_finite() && point.bone < skeleton.bones().len())
    {
        if let Some(owner) =
            skeleton.lineage(point.bone).find_map(|bone| bones.iter().position(|own| *own == bone))
        {
            clouds[owner]
                .push((rest.global(point.bone).point(point.position) - rest.position(bones[owner])) * scale);
        }
    }
    clouds
}
