//! Joins the skinned bones of a rig into one tree from the hips out.
//!
//! Exporters keep an animator's hierarchy: feet under the root or under IK controls, and limbs with no parent once the
//! controls are left out. Such a rig looks right only because its clips key every bone.

use super::map::PartBones;
use super::names::{self, ParsedName, Role};
use super::topology::TopologyMatcher;
use super::{RigError, Skeleton, SkeletonPose};
use crate::Part;
use crate::core::math::Vec3;
use crate::physics::{Bounds, BoundsExt};

/// A bone that is farther than this share of the rig's size from all others is no part of the body.
const REACH: f32 = 0.1;

/// Branches that all start within this share of the rig's size of the trunk's are a pelvis with no skin of its own.
const PELVIS_SIZE: f32 = 0.25;

/// A bone above the hips is a part of the trunk if it has this share of the skin.
const TRUNK_SHARE: f32 = 0.02;

pub(super) struct ChainJoiner<'a> {
    own: &'a Skeleton,
    meanings: &'a [ParsedName],
    rest: &'a SkeletonPose,
    topology: &'a TopologyMatcher<'a>,
    parents: Vec<Option<usize>>,
}

impl<'a> ChainJoiner<'a> {
    pub fn new(
        own: &'a Skeleton,
        meanings: &'a [ParsedName],
        rest: &'a SkeletonPose,
        topology: &'a TopologyMatcher<'a>,
    ) -> Self {
        Self { own, meanings, rest, topology, parents: own.bones().iter().map(|bone| bone.parent).collect() }
    }

    /// Starts from a tree that has been joined already.
    pub fn continuing(self, joined: &Skeleton) -> Self {
        Self { parents: joined.bones().iter().map(|bone| bone.parent).collect(), ..self }
    }

    pub fn skeleton(&self) -> Result<Skeleton, RigError> {
        self.own.with_parents(&self.parents)
    }

    fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parents[bone])
    }

    fn is_within(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|above| above == ancestor)
    }

    /// If `parent` is under `bone`, it takes that one's place first.
    pub fn attach(&mut self, bone: usize, parent: usize) {
        if bone != parent {
            if self.is_within(parent, bone) {
                self.parents[parent] = self.parents[bone];
            }
            self.parents[bone] = Some(parent);
        }
    }

    /// Joins everything. `named` are the parts that the user or their names give. Returns whether the rig was in pieces.
    pub fn join(&mut self, named: &PartBones, hips: Option<usize>) -> bool {
        let is_in_limb = |part: &Part| part.parent().is_some_and(|parent| !parent.is_torso());
        self.join_parts(named, Part::ALL.into_iter().filter(is_in_limb));
        let hips = hips.or_else(|| self.trunk());
        let Some(hips) = hips else { return false };
        let is_trunk = |bone: &usize| self.topology.skin_share(*bone) > TRUNK_SHARE;
        if let Some(trunk) = self.parents[hips].filter(is_trunk) {
            self.attach(trunk, hips);
        }
        let is_apart = |top: &usize| {
            self.own.common_ancestor(*top, hips).is_none()
                || self.rest.position(*top).distance(self.rest.position(hips))
                    > PELVIS_SIZE * self.topology.size()
        };
        let was_in_pieces = self.branches_outside(hips).iter().any(is_apart);
        self.adopt_branches(hips);
        self.join_parts(named, Part::ALL.into_iter().filter(|part| !is_in_limb(part)));
        was_in_pieces
    }

    /// Puts each of these parts under the nearest one above it that is known.
    fn join_parts(&mut self, named: &PartBones, parts: impl Iterator<Item = Part>) {
        for part in parts {
            let above = std::iter::successors(part.parent(), |above| above.parent());
            let is_in_limb = part.parent().is_some_and(|parent| !parent.is_torso());
            let above = above
                .take_while(|above| !is_in_limb || !above.is_torso())
                .find_map(|above| named[above as usize]);
            let Some((bone, above)) = named[part as usize].zip(above) else { continue };
            if !self.is_within(bone, above) {
                // A limb's bone may be in several lengths.
                let is_namesake = |other: &&usize| {
                    self.meanings[above].role.is_some() && self.meanings[**other] == self.meanings[above]
                };
                self.attach(
                    bone,
                    self.own.subtree(above).iter().rfind(is_namesake).map_or(above, |last| *last),
                );
            }
        }
    }

    /// The top of the branch that is named as the hips, or else that is the bulkiest.
    fn trunk(&self) -> Option<usize> {
        let skinned = || self.own.order().iter().copied().filter(|&bone| self.topology.is_skinned(bone));
        let top = |bone: usize| self.lineage(bone).filter(|&above| self.topology.is_skinned(above)).last();
        let is_hips = |bone: &usize| names::suggests(&self.own.bones()[*bone].name, Part::Hips);
        let mut volumes = vec![0.0; self.parents.len()];
        for bone in skinned() {
            let Bounds { mins: min, maxs: max } = self.bounds(bone);
            volumes[top(bone).unwrap_or(bone)] += (max - min).element_product() + f32::EPSILON;
        }
        let central = skinned().filter(|&bone| self.meanings[bone] == ParsedName::default());
        skinned()
            .find(is_hips)
            .map_or_else(|| central.max_by(|a, b| volumes[*a].total_cmp(&volumes[*b])), top)
    }

    /// The top bones of the skinned branches that are neither under the hips nor above them.
    fn branches_outside(&self, hips: usize) -> Vec<usize> {
        let above_hips: Vec<usize> = self.lineage(hips).collect();
        let is_loose = |bone: &usize| self.topology.is_skinned(*bone) && !above_hips.contains(bone);
        let is_top =
            |bone: &usize| self.lineage(*bone).skip(1).all(|above| above != hips && !is_loose(&above));
        (0..self.parents.len()).filter(is_loose).filter(is_top).collect()
    }

    /// Puts each skinned branch that is outside the hips under the bone that it starts in, the nearest first.
    pub fn adopt_branches(&mut self, hips: usize) {
        let mut loose: Vec<(usize, f32, usize)> = self
            .branches_outside(hips)
            .into_iter()
            .map(|top| (top, REACH * self.topology.size(), hips))
            .collect();
        let mut joined = Some(hips).filter(|_| !loose.is_empty());
        while let Some(newest) = joined {
            let is_new = |bone: &usize| {
                (*bone == hips || self.topology.is_skinned(*bone)) && self.is_within(*bone, newest)
            };
            for bone in (0..self.parents.len()).filter(is_new) {
                let bounds = self.bounds(bone);
                for (top, least, parent) in loose.iter_mut().filter(|loose| self.may_bear(bone, loose.0)) {
                    let distance = self.distance(*top, bone, bounds);
                    if distance < *least {
                        (*least, *parent) = (distance, bone);
                    }
                }
            }
            // A limb is a part of the body however far away it starts.
            let is_due = |(top, distance, _): &(usize, f32, usize)| {
                *distance < REACH * self.topology.size() || self.starts_a_limb(*top)
            };
            let nearest = (0..loose.len())
                .filter(|&at| is_due(&loose[at]))
                .min_by(|a, b| loose[*a].1.total_cmp(&loose[*b].1));
            joined = nearest.map(|at| loose.swap_remove(at)).map(|(top, _, parent)| {
                self.attach(top, parent);
                top
            });
        }
    }

    fn starts_a_limb(&self, bone: usize) -> bool {
        matches!(self.meanings[bone].role, Some(Role::UpperArm | Role::UpperLeg | Role::Leg))
            || self.meanings[bone].role.is_none()
                && self
                    .own
                    .subtree(bone)
                    .iter()
                    .any(|&below| self.meanings[below].role == Some(Role::UpperArm))
            || names::is_collarbone(&self.own.bones()[bone].name)
    }

    fn may_bear(&self, parent: usize, top: usize) -> bool {
        let (ParsedName { role, side }, own) = (self.meanings[parent], self.meanings[top].side);
        side.zip(own).is_none_or(|(side, own)| side == own)
            && (matches!(role, None | Some(Role::Chest)) || !self.starts_a_limb(top))
    }

    /// Round a bone and its skin, or with none its children's joints, in its own space.
    fn bounds(&self, bone: usize) -> Bounds {
        let is_child = |below: &&usize| {
            self.own.bones()[**below].parent == Some(bone) && self.topology.skin_share(bone) == 0.0
        };
        let joints = self.own.subtree(bone).iter().filter(is_child).map(|&child| self.rest.position(child));
        let points = self.topology.points(bone).iter().copied().chain(joints);
        let local = points
            .map(|point| Bounds::around(self.rest.global(bone).pose.inverse_transform_point(point), 0.0));
        Bounds::around_all(local)
    }

    /// How far a branch starts from a bone's box. One that starts behind that bone's joint is less likely its child.
    fn distance(&self, top: usize, bone: usize, bounds: Bounds) -> f32 {
        let point = self.rest.global(bone).pose.inverse_transform_point(self.rest.position(top));
        let centre = bounds.center();
        let behind = (-point.dot(centre.normalize_or(Vec3::ZERO))).max(0.0);
        bounds.gap(&Bounds::around(point, 0.0)) + 0.05 * point.distance(centre) + 0.5 * behind
    }
}
