//! Writes a `limits` file from the poses that a rig's clips play.

use crate::Part;
use crate::body::ragdoll::Blueprint;
use crate::content::Content;
use crate::core::math::Vec3;
use crate::rig::SkeletonPose;

/// Room beyond what the clips play, in radians.
const MARGIN: f32 = 0.09;

/// Each joint's range takes in every pose, and stays within a person's. `None` with no pose, or for a rig that is not humanoid.
pub fn derive_limits(blueprint: &Blueprint, poses: impl Iterator<Item = SkeletonPose>) -> Option<String> {
    let (human, played) = (Content::default(), poses.map(|pose| blueprint.frames(&pose)).collect::<Vec<_>>());
    let joint = |part: Part| {
        let (range, parent) = (human.range(part)?, part.parent()?);
        let angles = played.iter().map(|frames| {
            range.angles(frames[parent as usize].rotation.inverse() * frames[part as usize].rotation)
        });
        let (min, max) = (angles.clone().reduce(Vec3::min)? - MARGIN, angles.reduce(Vec3::max)? + MARGIN);
        let [min, max] =
            [min, max].map(|end| (end.clamp(range.min, range.max) * 1f32.to_degrees()).round() + Vec3::ZERO);
        let [twist, swing_a, swing_b] = [0, 1, 2].map(|axis| format!("[{}, {}]", min[axis], max[axis]));
        let (name, axis) = (part.name(), range.swing_axis().round() + Vec3::ZERO);
        Some(format!(
            "    \"{name}\": {{ \"hinge\": [{}, {}, {}], \"twist\": {twist}, \"swing_a\": {swing_a}, \"swing_b\": {swing_b} }}",
            axis.x, axis.z, axis.y
        ))
    };
    let joints: Vec<String> = blueprint.named_parts().filter_map(|(part, ..)| joint(part)).collect();
    (blueprint.humanoid.is_ok() && !joints.is_empty())
        .then(|| format!("{{\n  \"joints\": {{\n{}\n  }}\n}}\n", joints.join(",\n")))
}
