//! A tree of bones, and a pose of it.

use super::RigError;
use crate::core::math::{Quat, Similarity, Vec3};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// In the parent's space.
    pub rest: Similarity,
}

/// Bones keep the host's indices, in whatever order those are.
#[derive(Clone, Debug)]
pub struct Skeleton {
    bones: Vec<Bone>,
    /// Depth first, so that a bone's descendants follow it without a gap.
    order: Vec<usize>,
    /// Where each bone and its descendants lie in `order`.
    spans: Vec<std::ops::Range<usize>>,
    /// The host's own tree, if some bones have other parents there.
    pub(super) host: Option<Arc<Skeleton>>,
}

impl Skeleton {
    pub fn new(bones: Vec<Bone>) -> Result<Self, RigError> {
        if bones.is_empty() {
            return Err(RigError::NoBones);
        }
        let mut children = vec![Vec::new(); bones.len()];
        let mut pending = Vec::new();
        for (index, bone) in bones.iter().enumerate().rev() {
            match bone.parent {
                None => pending.push(index),
                Some(parent) => children.get_mut(parent).into_iter().for_each(|list| list.push(index)),
            }
        }
        let mut order = Vec::with_capacity(bones.len());
        let mut spans = vec![0..0; bones.len()];
        while let Some(bone) = pending.pop() {
            spans[bone] = order.len()..order.len() + 1;
            order.push(bone);
            pending.extend(&children[bone]);
        }
        if let Some(lost) = spans.iter().position(|span| span.is_empty()) {
            return Err(RigError::BadHierarchy { bone: bones[lost].name.clone() });
        }
        for &bone in order.iter().rev() {
            if let Some(parent) = bones[bone].parent {
                spans[parent].end = spans[parent].end.max(spans[bone].end);
            }
        }
        Ok(Self { bones, order, spans, host: None })
    }

    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// Every bone, parents first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// A bone and its descendants, parents first.
    pub fn subtree(&self, bone: usize) -> &[usize] {
        &self.order[self.spans[bone].clone()]
    }

    /// Whether `bone` is `ancestor` or lies under it.
    pub fn is_within(&self, bone: usize, ancestor: usize) -> bool {
        self.spans[ancestor].contains(&self.spans[bone].start)
    }

    /// A bone, its parent, and so on up.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.lineage(a).find(|&ancestor| self.is_within(b, ancestor))
    }

    /// The bones strictly between `ancestor` and `bone`, from the top down.
    pub fn between(&self, ancestor: usize, bone: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = self.lineage(bone).take_while(|&b| b != ancestor).skip(1).collect();
        chain.reverse();
        chain
    }

    pub fn rest_pose(&self, root: Similarity) -> SkeletonPose {
        let local: Vec<Similarity> = self.bones.iter().map(|bone| bone.rest).collect();
        let mut pose = SkeletonPose { root, global: local.clone(), local };
        pose.refresh(self);
        pose
    }
}

#[derive(Clone, Debug, Default)]
pub struct SkeletonPose {
    /// The skeleton's own place in the world.
    pub root: Similarity,
    /// Each bone in its parent's space. [Refresh](Self::refresh) after a change to these or the root.
    pub local: Vec<Similarity>,
    global: Vec<Similarity>,
}

impl SkeletonPose {
    pub fn refresh(&mut self, skeleton: &Skeleton) {
        self.refresh_bones(skeleton, &skeleton.order);
    }

    /// Copies `other`, without allocating if that has no more bones.
    pub fn copy_from(&mut self, other: &Self) {
        self.root = other.root;
        self.local.clone_from(&other.local);
        self.global.clone_from(&other.global);
    }

    pub fn global(&self, bone: usize) -> &Similarity {
        &self.global[bone]
    }

    pub fn position(&self, bone: usize) -> Vec3 {
        self.global[bone].pose.translation
    }

    pub fn set_local_rotation(&mut self, skeleton: &Skeleton, bone: usize, rotation: Quat) {
        self.local[bone].pose.rotation = rotation.normalize();
        self.refresh_bones(skeleton, skeleton.subtree(bone));
    }

    /// Turns a bone in the world. Its descendants go with it.
    pub fn set_rotation(&mut self, skeleton: &Skeleton, bone: usize, rotation: Quat) {
        self.set_rotation_lazily(skeleton, bone, rotation);
        self.refresh_bones(skeleton, skeleton.subtree(bone));
    }

    /// Moves a bone in the world. Its descendants go with it.
    pub fn set_position(&mut self, skeleton: &Skeleton, bone: usize, position: Vec3) {
        self.set_position_lazily(skeleton, bone, position);
        self.refresh_bones(skeleton, skeleton.subtree(bone));
    }

    /// Like [`set_rotation`](Self::set_rotation), but no bone is refreshed.
    pub(crate) fn set_rotation_lazily(&mut self, skeleton: &Skeleton, bone: usize, rotation: Quat) {
        self.local[bone].pose.rotation =
            (self.parent_space(skeleton, bone).pose.rotation.inverse() * rotation).normalize();
    }

    /// Likewise for [`set_position`](Self::set_position).
    pub(crate) fn set_position_lazily(&mut self, skeleton: &Skeleton, bone: usize, position: Vec3) {
        self.local[bone].pose.translation = self.parent_space(skeleton, bone).inverse_point(position);
    }

    /// Refreshes only the bones on the way down to `bone`, from below `top` or else from the root.
    pub(crate) fn refresh_lineage(&mut self, skeleton: &Skeleton, top: Option<usize>, bone: usize) {
        if let Some(parent) = skeleton.bones[bone].parent.filter(|&parent| Some(parent) != top) {
            self.refresh_lineage(skeleton, top, parent);
        }
        self.refresh_bones(skeleton, &[bone]);
    }

    fn parent_space(&self, skeleton: &Skeleton, bone: usize) -> &Similarity {
        skeleton.bones[bone].parent.map_or(&self.root, |parent| &self.global[parent])
    }

    /// `bones` has parents first.
    pub(crate) fn refresh_bones(&mut self, skeleton: &Skeleton, bones: &[usize]) {
        for &bone in bones {
            self.global[bone] = self.parent_space(skeleton, bone).then(&self.local[bone]);
        }
    }
}
