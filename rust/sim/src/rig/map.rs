//! Finds the bone of each part. Names give the head, the hands and the feet, and the tree gives the rest.

use super::names::{Meaning, Role};
use super::{RigError, Skeleton, SkeletonPose};
use crate::{Part, Side};

pub(super) fn map_parts(
    skeleton: &Skeleton,
    meanings: &[Meaning],
    rest: &SkeletonPose,
) -> Result<[usize; Part::COUNT], RigError> {
    let mut mapper = Mapper { skeleton, meanings, rest, found: [None; Part::COUNT] };
    mapper.find_ends();
    mapper.find_trunk();
    for side in Side::BOTH {
        mapper.find_limb(side.arm(), [Role::UpperArm, Role::LowerArm]);
        mapper.find_limb(side.leg(), [Role::UpperLeg, Role::LowerLeg]);
    }
    let missing: Vec<Part> = Part::ALL.into_iter().filter(|&part| !mapper.is_sound(part)).collect();
    if missing.is_empty() {
        Ok(mapper.found.map(Option::unwrap_or_default))
    } else {
        Err(RigError::Unmapped { missing })
    }
}

struct Mapper<'a> {
    skeleton: &'a Skeleton,
    meanings: &'a [Meaning],
    rest: &'a SkeletonPose,
    found: [Option<usize>; Part::COUNT],
}

impl Mapper<'_> {
    fn bone(&self, part: Part) -> Option<usize> {
        self.found[part as usize]
    }

    /// Whether the part has a bone, and that lies under its parent's.
    fn is_sound(&self, part: Part) -> bool {
        let parent = part.parent().and_then(|parent| self.bone(parent));
        self.bone(part).is_some_and(|bone| {
            parent.is_none_or(|parent| parent != bone && self.skeleton.is_within(bone, parent))
        })
    }

    /// The top bone of the deepest run with that meaning. Namesakes near the root are IK goals.
    fn named(&self, role: Role, side: Option<Side>) -> Option<usize> {
        let fits = |bone: &usize| self.meanings[*bone] == Meaning { role: Some(role), side };
        let deepest = (0..self.meanings.len())
            .rev()
            .filter(fits)
            .max_by_key(|&bone| self.skeleton.lineage(bone).count())?;
        self.skeleton.lineage(deepest).take_while(fits).last()
    }

    fn find_ends(&mut self) {
        self.found[Part::Head as usize] = self.named(Role::Head, None);
        for side in Side::BOTH {
            self.found[side.hand() as usize] = self.named(Role::Hand, Some(side));
            self.found[side.foot() as usize] = self.named(Role::Foot, Some(side));
        }
    }

    fn fork(&self, parts: [Part; 3]) -> Option<usize> {
        let pair = self.skeleton.common_ancestor(self.bone(parts[0])?, self.bone(parts[1])?)?;
        self.skeleton.common_ancestor(pair, self.bone(parts[2])?)
    }

    fn find_trunk(&mut self) {
        let hips = self.fork([Part::LeftFoot, Part::RightFoot, Part::Head]);
        let mut chest = self.fork([Part::LeftHand, Part::RightHand, Part::Head]);
        if let (Some(hips), Some(top)) = (hips, chest) {
            let back = self.skeleton.between(hips, top);
            self.found[Part::Spine as usize] = back.first().copied();
            // Where a rig has both a chest and an upper chest, its own name decides.
            let named = back.iter().skip(1).find(|&&bone| self.meanings[bone].role == Some(Role::Chest));
            chest = named.copied().or(chest);
        }
        self.found[Part::Hips as usize] = hips;
        self.found[Part::Chest as usize] = chest;
    }

    fn find_limb(&mut self, [upper, lower, end]: [Part; 3], roles: [Role; 2]) {
        let (Some(base), Some(tip)) = (upper.parent().and_then(|part| self.bone(part)), self.bone(end))
        else {
            return;
        };
        let chain = self.skeleton.between(base, tip);
        let [named_upper, named_lower] =
            roles.map(|role| chain.iter().position(|&bone| self.meanings[bone].role == Some(role)));
        let upper_at = named_upper.or(named_lower.unwrap_or(chain.len().saturating_sub(1)).checked_sub(1));
        let Some(upper_at) = upper_at else { return };
        // Without a name, the middle joint is the one nearest to halfway.
        let off_centre = |bone: &&usize| {
            let [from, to] = [chain[upper_at], tip]
                .map(|end| self.rest.position(end).distance(self.rest.position(**bone)));
            (from - to).abs()
        };
        let halfway = chain[upper_at + 1..].iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
        self.found[upper as usize] = Some(chain[upper_at]);
        self.found[lower as usize] = named_lower.map(|at| chain[at]).or(halfway.copied());
    }
}
