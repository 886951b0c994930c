//! The order in which a rig's parts are looked for: in its own tree or in a joined one, by name or by shape.

use super::joining::ChainJoiner;
use super::map::{self, Mapper, PartBones};
use super::names::{self, ParsedName};
use super::topology::TopologyMatcher;
use super::{RigError, Skeleton, SkeletonPose, SkinPoint};
use crate::Part;
use crate::core::math::Similarity;

type Found = Result<(Skeleton, PartBones), RigError>;

type Method = fn(&Mapper) -> Result<PartBones, RigError>;

struct BoneSearch<'a> {
    own: &'a Skeleton,
    meanings: Vec<ParsedName>,
    /// Every tree has its bones in these places.
    rest: &'a SkeletonPose,
    topology: TopologyMatcher<'a>,
    skin: &'a [SkinPoint],
    chosen: &'a PartBones,
}

/// The tree that the parts were found in, and their bones.
pub(super) fn find_parts(own: &Skeleton, skin: &[SkinPoint], chosen: &PartBones) -> Found {
    let rest = own.rest_pose(Similarity::IDENTITY);
    let meanings = own.bones().iter().map(|bone| names::read(&bone.name)).collect();
    let mut search = BoneSearch {
        own,
        meanings,
        rest: &rest,
        topology: TopologyMatcher::new(own, &rest, skin),
        skin,
        chosen,
    };
    let by_name = search.map(own, map::by_name);
    let hips = match &by_name {
        Ok((_, found)) => match search.better_hips(found) {
            None => return search.finish(by_name, map::by_name),
            better => better,
        },
        Err(RigError::Unmapped { .. }) => chosen[Part::Hips as usize],
        Err(_) => return by_name,
    };
    let by_shape = search.map(own, map::by_shape);
    search.ignore_controls();
    let named = Mapper::new(own, &search.meanings, &rest, &search.topology, chosen).named_parts();
    let mut joiner = search.joiner();
    let (was_in_pieces, joined) = (joiner.join(&named, hips), joiner.skeleton()?);
    let joined_by_name = search.map(&joined, map::by_name);
    if joined_by_name.is_ok() || by_name.is_ok() {
        return search.finish(joined_by_name.or(by_name), map::by_name);
    }
    let joined_by_shape = search.map(&joined, map::by_shape);
    let found = if was_in_pieces && !skin.is_empty() {
        joined_by_shape.or(by_shape)
    } else {
        by_shape.or(joined_by_shape)
    };
    search.finish(found, map::by_shape).or(joined_by_name)
}

impl<'a> BoneSearch<'a> {
    fn joiner(&self) -> ChainJoiner<'_> {
        ChainJoiner::new(self.own, &self.meanings, self.rest, &self.topology)
    }

    fn map(&self, skeleton: &Skeleton, method: Method) -> Found {
        let other = skeleton.is_reparented().then(|| TopologyMatcher::new(skeleton, self.rest, self.skin));
        let mapper = Mapper::new(
            skeleton,
            &self.meanings,
            self.rest,
            other.as_ref().unwrap_or(&self.topology),
            self.chosen,
        );
        Ok((skeleton.clone(), method(&mapper)?))
    }

    /// Where the legs and the spine only meet at a root on the floor: the skinned bone that both legs hang from.
    fn better_hips(&self, found: &PartBones) -> Option<usize> {
        let [hips, head, left, right] = [Part::Hips, Part::Head, Part::LeftUpperLeg, Part::RightUpperLeg]
            .map(|part| found[part as usize]);
        let (pelvis, hips) = (self.own.common_ancestor(left?, right?)?, hips?);
        let from_pelvis = |bone: usize| self.rest.position(bone).distance(self.rest.position(pelvis));
        let is_guessed = self.chosen[Part::Hips as usize].is_none();
        (is_guessed && self.topology.is_skinned(pelvis) && from_pelvis(hips) > 0.5 * from_pelvis(head?))
            .then_some(pelvis)
    }

    /// A bone with no skin is only a control, if one of the same meaning has some and is not its child.
    fn ignore_controls(&mut self) {
        let bones = 0..self.meanings.len();
        let mut skinned: Vec<ParsedName> = bones
            .clone()
            .filter(|&bone| self.topology.is_skinned(bone))
            .map(|bone| self.meanings[bone])
            .collect();
        skinned.dedup();
        for bone in bones.filter(|&bone| !self.topology.is_skinned(bone)) {
            let is_its_start = |child: &usize| {
                self.own.bones()[*child].parent == Some(bone)
                    && self.topology.is_skinned(*child)
                    && self.meanings[*child] == self.meanings[bone]
            };
            if skinned.contains(&self.meanings[bone]) && !self.own.subtree(bone).iter().any(is_its_start) {
                self.meanings[bone].role = None;
            }
        }
    }

    /// Takes in any skinned bones that are still loose. Hips that hang from the only bone of the trunk change places with
    /// that, so that the body bends at the waist.
    fn finish(&self, found: Found, method: Method) -> Found {
        let (skeleton, found) = found?;
        let (mut joiner, bone) =
            (self.joiner().continuing(&skeleton), |part: Part| found[part as usize].unwrap_or_default());
        if !self.skin.is_empty() {
            joiner.adopt_branches(bone(Part::Hips));
        }
        let skeleton = joiner.skeleton()?;
        let pelvis = skeleton.common_ancestor(bone(Part::LeftUpperLeg), bone(Part::RightUpperLeg));
        let Some(pelvis) =
            pelvis.filter(|&pelvis| pelvis != bone(Part::Hips) && found[Part::Chest as usize].is_none())
        else {
            return Ok((skeleton, found));
        };
        joiner.attach(bone(Part::Hips), pelvis);
        self.map(&joiner.skeleton()?, method).or(Ok((skeleton, found)))
    }
}
