//! Picks the parts of a rig that is not humanoid: its longest bones.

use super::topology::TopologyMatcher;
use super::{Skeleton, SkeletonPose, SkinPoint};
use crate::Part;
use crate::core::math::Vec3;

/// A bone that becomes a part.
pub(crate) struct ChainLink {
    pub bone: usize,
    /// An earlier link. Only the first has none.
    pub parent: Option<usize>,
    /// From the bone to its far end, in the skeleton's space.
    pub along: Vec3,
}

/// At most as many links as a humanoid has parts, parents first.
pub(crate) fn pick_links(skeleton: &Skeleton, rest: &SkeletonPose, skin: &[SkinPoint]) -> Vec<ChainLink> {
    let topology = TopologyMatcher::new(skeleton, rest, skin);
    let along = |bone: usize| {
        let children =
            skeleton.subtree(bone).iter().filter(|&&child| skeleton.bones()[child].parent == Some(bone));
        let to_child = children
            .map(|&child| rest.position(child) - rest.position(bone))
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        to_child
            .filter(|along| *along != Vec3::ZERO)
            .or(topology.tip(bone).map(|tip| tip - rest.position(bone)))
            .unwrap_or_default()
    };
    let mut bones: Vec<usize> = skeleton
        .order()
        .iter()
        .copied()
        .filter(|&bone| skin.is_empty() || topology.tip(bone).is_some())
        .collect();
    let first = bones.first().copied().unwrap_or(skeleton.order()[0]);
    let root = bones.iter().fold(first, |root, &bone| skeleton.common_ancestor(root, bone).unwrap_or(root));
    bones.retain(|&bone| bone != root && skeleton.is_within(bone, root) && along(bone) != Vec3::ZERO);
    bones.sort_by(|a, b| along(*b).length().total_cmp(&along(*a).length()));
    bones.truncate(Part::COUNT - 1);
    let chosen: Vec<usize> =
        skeleton.subtree(root).iter().copied().filter(|bone| *bone == root || bones.contains(bone)).collect();
    let link = |&bone: &usize| {
        let parent =
            skeleton.lineage(bone).skip(1).find_map(|above| chosen.iter().position(|&own| own == above));
        ChainLink { bone, parent, along: along(bone) }
    };
    chosen.iter().map(link).collect()
}
