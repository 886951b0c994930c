//! Poses of a skeleton whose bones have other parents in the host. Each bone is in the same place in both trees.

use super::{RigError, Skeleton};
use crate::core::math::Similarity;
use std::sync::Arc;

impl Skeleton {
    /// The host's skeleton with these parents.
    pub(super) fn with_parents(&self, parents: &[Option<usize>]) -> Result<Self, RigError> {
        if self.bones().iter().map(|bone| &bone.parent).eq(parents) {
            return Ok(self.clone());
        }
        let (mut bones, rest) = (self.bones().to_vec(), self.rest_pose(Similarity::IDENTITY));
        for (index, (bone, &parent)) in bones.iter_mut().zip(parents).enumerate() {
            if std::mem::replace(&mut bone.parent, parent) != parent {
                bone.rest = parent
                    .map_or(*rest.global(index), |parent| rest.global(parent).local_of(rest.global(index)));
            }
        }
        let mut skeleton = Self::new(bones)?;
        skeleton.host = Some(Arc::new(self.clone()));
        Ok(skeleton)
    }

    /// The bones that have another parent in the host.
    pub fn reparented(&self) -> impl Iterator<Item = usize> {
        let pairs = self.host.iter().flat_map(|host| host.bones().iter().zip(self.bones()).enumerate());
        pairs.filter(|(_, (host, own))| host.parent != own.parent).map(|(bone, _)| bone)
    }

    pub fn is_reparented(&self) -> bool {
        self.host.is_some()
    }

    /// Takes local poses from the host's tree to this one.
    pub fn import_pose(&self, local: &mut [Similarity]) {
        self.host.iter().for_each(|host| self.convert([host, self], local));
    }

    /// And back.
    pub fn export_pose(&self, local: &mut [Similarity]) {
        self.host.iter().for_each(|host| self.convert([self, host], local));
    }

    fn convert(&self, [from, to]: [&Self; 2], local: &mut [Similarity]) {
        let global = |bone: usize| {
            from.lineage(bone).fold(Similarity::IDENTITY, |below, above| local[above].then(&below))
        };
        let convert = |bone: usize| {
            (bone, to.bones()[bone].parent.map_or(Similarity::IDENTITY, global).local_of(&global(bone)))
        };
        let converted: Vec<_> = self.reparented().map(convert).collect();
        converted.into_iter().for_each(|(bone, pose)| local[bone] = pose);
    }
}
