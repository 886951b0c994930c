//! Finds the bone of each part: from the user's choices, then from names, then from the skeleton's shape.

use super::names::{ParsedName, Role};
use super::topology::TopologyMatcher;
use super::{RigError, Skeleton, SkeletonPose};
use crate::core::math::Vec3;
use crate::{Part, Side};

pub type PartBones = [Option<usize>; Part::COUNT];

/// A trunk that is more than about 55° off the line of the legs belongs to an animal.
const UPRIGHT_COSINE: f32 = 0.57;

/// The hips, the head and the top of each limb are always found. The rest may be missing.
pub(super) fn by_name(mapper: &Mapper) -> Result<PartBones, RigError> {
    mapper.completed(mapper.named_ends())
}

/// Likewise.
pub(super) fn by_shape(mapper: &Mapper) -> Result<PartBones, RigError> {
    // Lying along another axis, too many things have five limbs on one bone.
    let along = |up: Vec3| {
        mapper
            .completed(mapper.topology.map(up)?)
            .ok()
            .filter(|found| up == Vec3::Y || found[Part::Chest as usize].is_some())
    };
    let mut found = [Vec3::Y, Vec3::Z, Vec3::NEG_Z].into_iter().filter_map(along);
    found.next().ok_or(RigError::Unmapped { missing: Part::ALL.into() })
}

#[derive(Clone, Copy)]
pub(super) struct Mapper<'a> {
    skeleton: &'a Skeleton,
    meanings: &'a [ParsedName],
    rest: &'a SkeletonPose,
    topology: &'a TopologyMatcher<'a>,
    chosen: &'a PartBones,
    found: PartBones,
}

impl<'a> Mapper<'a> {
    pub fn new(
        skeleton: &'a Skeleton,
        meanings: &'a [ParsedName],
        rest: &'a SkeletonPose,
        topology: &'a TopologyMatcher<'a>,
        chosen: &'a PartBones,
    ) -> Self {
        Self { skeleton, meanings, rest, topology, chosen, found: [None; Part::COUNT] }
    }

    /// The parts that the user has chosen, and the head and the limbs' bones as their names give them, wherever they hang.
    pub fn named_parts(mut self) -> PartBones {
        self.found = *self.chosen;
        self.fill(Part::Head, self.named(Role::Head, None));
        for side in Side::BOTH {
            let roles =
                [Role::UpperArm, Role::LowerArm, Role::Hand, Role::UpperLeg, Role::LowerLeg, Role::Foot];
            for (part, role) in side.arm().into_iter().chain(side.leg()).zip(roles) {
                self.fill(part, self.named(role, Some(side)));
            }
            let unnamed = side.leg().into_iter().take(2).find(|&part| self.bone(part).is_none());
            unnamed.into_iter().for_each(|part| self.fill(part, self.named(Role::Leg, Some(side))));
        }
        self.found
    }

    fn completed(mut self, guesses: PartBones) -> Result<PartBones, RigError> {
        let is_taken = |guess: &usize| self.chosen.contains(&Some(*guess));
        self.found = Part::ALL.map(|part| {
            self.chosen[part as usize].or(guesses[part as usize].filter(|guess| !is_taken(guess)))
        });
        self.complete();
        self.check()
    }

    fn bone(&self, part: Part) -> Option<usize> {
        self.found[part as usize]
    }

    fn fill(&mut self, part: Part, bone: Option<usize>) {
        self.found[part as usize] = self.bone(part).or(bone);
    }

    /// The top bone of the deepest run with that meaning. Namesakes near the root are IK goals.
    fn named(&self, role: Role, side: Option<Side>) -> Option<usize> {
        let fits = |bone: &usize| self.meanings[*bone] == ParsedName { role: Some(role), side };
        let deepest = (0..self.meanings.len())
            .rev()
            .filter(fits)
            .max_by_key(|&bone| self.skeleton.lineage(bone).count())?;
        self.skeleton.lineage(deepest).take_while(fits).last()
    }

    /// The head, and the last named bone of each limb.
    fn named_ends(mut self) -> PartBones {
        self.fill(Part::Head, self.named(Role::Head, None).or(self.named(Role::Neck, None)));
        for side in Side::BOTH {
            let arm = side.arm().into_iter().zip([Role::UpperArm, Role::LowerArm, Role::Hand]);
            let leg = side.leg().into_iter().zip([Role::UpperLeg, Role::LowerLeg, Role::Foot]);
            for limb in [arm, leg] {
                if let Some((part, bone)) =
                    limb.rev().find_map(|(part, role)| Some((part, self.named(role, Some(side))?)))
                {
                    self.fill(part, Some(bone));
                }
            }
            self.fill(
                side.leg()[0],
                self.named(Role::Leg, Some(side)).filter(|_| self.last(side.leg()).is_none()),
            );
        }
        for side in Side::BOTH {
            for limb in [Side::arm, Side::leg] {
                self.fill(limb(side)[2], self.nameless_end(limb(side), limb(side.other())));
            }
        }
        self.found
    }

    /// A hand or a foot whose name says nothing is the farthest child of the named bone above it. A leaf may be
    /// only a marker of that bone's tip, so it counts only if the other side has such a part.
    fn nameless_end(&self, limb: [Part; 3], other: [Part; 3]) -> Option<usize> {
        let lower = self.bone(limb[1])?;
        let length = |bone: usize| {
            self.skeleton.bones()[bone]
                .parent
                .map_or(0.0, |parent| self.rest.position(parent).distance(self.rest.position(bone)))
        };
        let children = self
            .skeleton
            .subtree(lower)
            .iter()
            .copied()
            .filter(|&bone| self.skeleton.bones()[bone].parent == Some(lower));
        let end = children.max_by(|a, b| length(*a).total_cmp(&length(*b)))?;
        let is_a_part = self.skeleton.subtree(end).len() > 1 || self.bone(other[2]).is_some();
        (is_a_part && self.meanings[end].role.is_none() && length(end) > 0.6 * length(lower)).then_some(end)
    }

    fn last(&self, limb: [Part; 3]) -> Option<usize> {
        limb.into_iter().rev().find_map(|part| self.bone(part))
    }

    /// Where a pair of limbs parts from the head's line.
    fn fork(&self, limb: fn(Side) -> [Part; 3]) -> Option<usize> {
        let ends: Vec<usize> = Side::BOTH
            .map(|side| self.last(limb(side)))
            .into_iter()
            .chain([self.bone(Part::Head)])
            .flatten()
            .collect();
        let [first, second, ..] = ends[..] else { return None };
        ends.iter().try_fold(self.skeleton.common_ancestor(first, second)?, |fork, &end| {
            self.skeleton.common_ancestor(fork, end)
        })
    }

    /// Fills in the trunk and the limbs from the tree.
    fn complete(&mut self) {
        self.fill(Part::Hips, self.fork(Side::leg));
        if let (Some(hips), Some(top)) =
            (self.bone(Part::Hips), self.bone(Part::Chest).or(self.fork(Side::arm)))
        {
            let back = self.skeleton.between(hips, top);
            self.fill(Part::Spine, back.first().copied());
            // Where a rig has both a chest and an upper chest, its own name decides.
            self.fill(
                Part::Chest,
                back.iter().skip(1).find(|&&bone| self.meanings[bone].role == Some(Role::Chest)).copied(),
            );
        }
        self.fill(Part::Chest, self.fork(Side::arm));
        // A trunk that is all one bone is the hips.
        if self.bone(Part::Chest) == self.bone(Part::Hips) {
            self.found[Part::Chest as usize] = None;
        }
        for side in Side::BOTH {
            self.complete_limb(side.arm(), self.fork(Side::arm), [Role::UpperArm, Role::LowerArm]);
            self.complete_limb(side.leg(), self.bone(Part::Hips), [Role::UpperLeg, Role::LowerLeg]);
        }
    }

    fn complete_limb(&mut self, [upper, lower, end]: [Part; 3], base: Option<usize>, roles: [Role; 2]) {
        let Some(tip) = self.bone(end).or(self.bone(lower)) else { return };
        let chain = self.skeleton.between(base.unwrap_or(usize::MAX), tip);
        let position = |part: Part, role: Role| {
            chain.iter().position(|&bone| {
                self.bone(part).map_or(self.meanings[bone].role == Some(role), |own| own == bone)
            })
        };
        let lower_at = if self.bone(end).is_some() { position(lower, roles[1]) } else { Some(chain.len()) };
        let guessed = lower_at.unwrap_or(chain.len().saturating_sub(1)).saturating_sub(1);
        let Some(upper_at) =
            position(upper, roles[0]).or(Some(guessed).filter(|_| base.is_some() && !chain.is_empty()))
        else {
            return;
        };
        // Without a name, the middle joint is the one nearest to halfway.
        let off_centre = |bone: &&usize| {
            let [from, to] = [chain[upper_at], tip]
                .map(|end| self.rest.position(end).distance(self.rest.position(**bone)));
            (from - to).abs()
        };
        let halfway = chain[upper_at + 1..].iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
        let middle = lower_at.and_then(|at| chain.get(at)).or(halfway).copied();
        self.fill(upper, Some(chain[upper_at]));
        self.fill(lower, middle);
    }

    fn check(&self) -> Result<PartBones, RigError> {
        let is_needed = |part: Part| {
            ![Part::Spine, Part::Chest].contains(&part) && part.parent().is_none_or(Part::is_torso)
        };
        let is_misplaced = |part: Part, bone: usize| {
            let above =
                std::iter::successors(part.parent(), |part| part.parent()).find_map(|part| self.bone(part));
            above.is_some_and(|above| above == bone || !self.skeleton.is_within(bone, above))
        };
        let is_missing =
            |part: &Part| self.bone(*part).map_or(is_needed(*part), |bone| is_misplaced(*part, bone));
        if Part::ALL.iter().any(is_missing) {
            return Err(RigError::Unmapped {
                missing: Part::ALL
                    .into_iter()
                    .filter(|part| self.bone(*part).is_none() || is_missing(part))
                    .collect(),
            });
        }
        let at = |bone: Option<usize>| self.rest.position(bone.unwrap_or_default());
        let pelvis = at(self.bone(Part::LeftUpperLeg)).midpoint(at(self.bone(Part::RightUpperLeg)));
        let [left, right] = Side::BOTH.map(|side| {
            let end = self.last(side.leg()).unwrap_or_default();
            self.bone(side.foot()).map_or(self.topology.tip(end), |foot| Some(self.rest.position(foot)))
        });
        let legs = left.zip(right).and_then(|(left, right)| (pelvis - left.midpoint(right)).try_normalize());
        let is_upright = legs.is_none_or(|legs| {
            legs.dot((at(self.bone(Part::Head)) - pelvis).normalize_or(legs)) > UPRIGHT_COSINE
        });
        let is_chosen = [Part::Head, Part::LeftUpperLeg, Part::RightUpperLeg]
            .into_iter()
            .all(|part| self.chosen[part as usize].is_some());
        if is_upright || is_chosen { Ok(self.found) } else { Err(RigError::NotUpright) }
    }
}
