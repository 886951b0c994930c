//! Finds a humanoid's parts from the skeleton's shape alone, for rigs whose names say nothing.

use super::map::PartBones;
use super::{Skeleton, SkeletonPose, SkinPoint};
use crate::core::math::{Vec3, perpendicular};
use crate::physics::{BoundingVolume, Bounds, BoundsExt};
use crate::{Part, Side};

/// Where the shoulder, the elbow and the wrist lie, as shares of the way from the spine to the fingertip.
const ARM_JOINTS: [f32; 3] = [0.21, 0.51, 0.79];

/// Where the knee and the ankle lie, as shares of the drop from the hip to the sole.
const KNEE_DROP: f32 = 0.46;
const ANKLE_DROP: f32 = 0.9;

pub(super) struct TopologyMatcher<'a> {
    skeleton: &'a Skeleton,
    rest: &'a SkeletonPose,
    /// The bones that move some skin, themselves or through a descendant. Controls do not.
    used: Vec<usize>,
    /// Each bone's skin, and its own position.
    points: Vec<Vec<Vec3>>,
    skin_points: usize,
    size: f32,
}

impl<'a> TopologyMatcher<'a> {
    pub fn new(skeleton: &'a Skeleton, rest: &'a SkeletonPose, skin: &[SkinPoint]) -> Self {
        let mut points: Vec<Vec<Vec3>> =
            (0..skeleton.bones().len()).map(|bone| vec![rest.position(bone)]).collect();
        for point in
            skin.iter().filter(|point| point.position.is_finite() && point.bone < skeleton.bones().len())
        {
            points[point.bone].push(rest.global(point.bone).point(point.position));
        }
        let is_used = |bone: &usize| {
            skin.is_empty() || skeleton.subtree(*bone).iter().any(|&below| points[below].len() > 1)
        };
        let used: Vec<usize> = skeleton.order().iter().copied().filter(is_used).collect();
        let bounds = used
            .iter()
            .flat_map(|&bone| &points[bone])
            .map(|point| Bounds::around(*point, 0.0))
            .fold(Bounds::new_invalid(), |all, next| all.merged(&next));
        Self { skeleton, rest, used, points, skin_points: skin.len(), size: bounds.extents().max_element() }
    }

    /// The rig's greatest extent.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// A bone's own position, and then its skin.
    pub fn points(&self, bone: usize) -> &[Vec3] {
        &self.points[bone]
    }

    /// The share of the skin that a bone moves most.
    pub fn skin_share(&self, bone: usize) -> f32 {
        (self.points[bone].len() - 1) as f32 / self.skin_points.max(1) as f32
    }

    /// In a rig with no skin every bone counts as skinned.
    pub fn is_skinned(&self, bone: usize) -> bool {
        self.skin_points == 0 || self.points[bone].len() > 1
    }

    /// The farthest that a bone's skin, or with none the bone itself, reaches along `direction`.
    pub fn reach(&self, bone: usize, direction: Vec3) -> f32 {
        let points = &self.points[bone];
        points[usize::from(points.len() > 1)..]
            .iter()
            .map(|point| point.dot(direction))
            .fold(f32::MIN, f32::max)
    }

    /// The point of a bone's skin that is farthest from the bone, along the line to the skin's middle.
    pub fn tip(&self, bone: usize) -> Option<Vec3> {
        let (at, skin) = (self.points[bone][0], &self.points[bone][1..]);
        let along = (skin.iter().sum::<Vec3>() / skin.len() as f32 - at).try_normalize()?;
        Some(at + along * (self.reach(bone, along) - at.dot(along)))
    }

    fn farthest(&self, direction: Vec3, is_candidate: impl Fn(usize) -> bool) -> Option<usize> {
        self.used
            .iter()
            .copied()
            .filter(|&bone| is_candidate(bone))
            .max_by(|a, b| self.reach(*a, direction).total_cmp(&self.reach(*b, direction)))
    }

    /// From the child of `base` down to `tip`.
    fn chain(&self, base: usize, tip: usize) -> Vec<usize> {
        let mut chain = self.skeleton.between(base, tip);
        chain.push(tip);
        chain
    }

    /// The length of the bones from `base` to the end of `tip`'s skin.
    fn path_length(&self, base: usize, tip: usize) -> f32 {
        let joints =
            self.chain(base, tip).into_iter().map(|bone| self.rest.position(bone)).chain(self.tip(tip));
        joints.collect::<Vec<Vec3>>().windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// The parts of a body that stands along `up`. `None` if it has no two legs, two arms and a head.
    pub fn map(&self, up: Vec3) -> Option<PartBones> {
        let skeleton = self.skeleton;
        let is_end =
            |bone: usize| self.used.iter().all(|&other| other == bone || !skeleton.is_within(other, bone));
        let ends: Vec<usize> = self.used.iter().copied().filter(|&bone| is_end(bone)).collect();
        let top = self.farthest(up, |_| true)?;
        let first_sole = self.farthest(-up, |bone| ends.contains(&bone))?;
        let height = self.reach(top, up) + self.reach(first_sole, -up);
        let is_other_leg = |bone| {
            skeleton
                .common_ancestor(bone, first_sole)
                .is_some_and(|fork| bone != first_sole && self.path_length(fork, bone) > 0.1 * height)
        };
        let soles = [first_sole, self.farthest(-up, |bone| ends.contains(&bone) && is_other_leg(bone))?];
        let crotch = skeleton.common_ancestor(soles[0], soles[1])?;
        let legs = soles.map(|sole| self.chain(crotch, sole));
        let across = perpendicular(self.rest.position(soles[0]) - self.rest.position(soles[1]), up);

        let is_upper = |bone: usize| {
            !legs.iter().any(|leg| skeleton.is_within(bone, leg[0])) && !skeleton.is_within(crotch, bone)
        };
        // A bone is judged by where it is, since a broad head or chest can be wider than the arms.
        let outermost =
            |out: Vec3| {
                self.used.iter().copied().filter(|&bone| is_upper(bone)).max_by(|a, b| {
                    self.rest.position(*a).dot(out).total_cmp(&self.rest.position(*b).dot(out))
                })
            };
        let outer = [outermost(across)?, outermost(-across)?];
        let chest = skeleton.common_ancestor(outer[0], outer[1]).filter(|chest| !outer.contains(chest))?;
        let arms = outer.map(|outer| {
            let root = self.chain(chest, outer)[0];
            let tips = ends.iter().copied().filter(|&bone| skeleton.is_within(bone, root));
            self.chain(
                chest,
                tips.max_by(|a, b| self.path_length(chest, *a).total_cmp(&self.path_length(chest, *b)))
                    .unwrap_or(outer),
            )
        });
        let is_head = |bone: usize| {
            bone != chest
                && skeleton.is_within(bone, chest)
                && !arms.iter().any(|arm| skeleton.is_within(bone, arm[0]))
        };
        let neck = self.chain(chest, self.farthest(up, is_head)?);
        // The skull's bone is the first whose own skin reaches most of the way to the crown.
        let crown = self.reach(neck[neck.len() - 1], up);
        let covers_skull = |bone: &usize| {
            self.points[*bone].len() > 1
                && crown - self.reach(*bone, up) < 0.35 * (crown - self.rest.position(*bone).dot(up))
        };
        // A last bone that is farther from the head than the neck is long only marks the crown.
        let gap = |a: usize, b: usize| self.rest.position(a).distance(self.rest.position(b));
        let skull = match neck[..] {
            [base, .., head, last]
                if gap(head, last) > 0.8 * gap(base, head)
                    && !self.tip(last).is_some_and(|tip| {
                        tip.distance(self.rest.position(last)) > 1.5 * gap(head, last)
                    }) =>
            {
                Some(head)
            }
            // So does one that is above where a skull starts, an eighth of the height below the crown.
            [_, .., head, last]
                if self.points[last].len() > 1
                    && crown - self.rest.position(last).midpoint(self.rest.position(head)).dot(up)
                        < 0.125 * height =>
            {
                Some(head)
            }
            _ => neck.iter().copied().find(covers_skull),
        };

        let mut found: PartBones = [None; Part::COUNT];
        found[Part::Head as usize] = skull.or(neck.get(1).or(neck.first()).copied());
        let legs = legs.map(|leg| self.leg_joints(&leg, up, across));
        let ahead: f32 =
            legs.iter().flat_map(|leg| leg[2]).map(|foot| self.toe_lead(foot, across.cross(up))).sum();
        // Without feet to tell, the model faces +Z, as glTF's do.
        let first_is_left = if ahead.abs() > 0.02 * height { ahead > 0.0 } else { across.x > 0.0 };
        for (index, side) in if first_is_left { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] }
            .into_iter()
            .enumerate()
        {
            let arm = self.arm_joints(&arms[index], chest, across);
            for (part, bone) in side.leg().into_iter().zip(legs[index]).chain(side.arm().into_iter().zip(arm))
            {
                found[part as usize] = bone;
            }
        }
        Some(found)
    }

    /// How much farther a foot reaches along `forward` than against it.
    fn toe_lead(&self, foot: usize, forward: Vec3) -> f32 {
        let reach = |direction: Vec3| {
            self.skeleton
                .subtree(foot)
                .iter()
                .map(|&bone| self.reach(bone, direction))
                .fold(f32::MIN, f32::max)
        };
        reach(forward) - reach(-forward) - 2.0 * self.rest.position(foot).dot(forward)
    }

    fn leg_joints(&self, chain: &[usize], up: Vec3, across: Vec3) -> [Option<usize>; 3] {
        let at = |bone: usize| self.rest.position(bone);
        let sole = chain.iter().map(|&bone| self.reach(bone, -up)).fold(f32::MIN, f32::max);
        // Some rigs have a bone from the pelvis out to the hip, which runs sideways.
        let runs_down = |pair: &[usize]| {
            (at(pair[0]) - at(pair[1])).dot(up) > 2.0 * (at(pair[0]) - at(pair[1])).dot(across).abs()
        };
        let chain = &chain[chain.windows(2).position(runs_down).unwrap_or(0)..];
        // The foot is the bone that runs more along the ground than down to it.
        let is_foot = |pair: &[usize]| (at(pair[0]) - at(pair[1])).normalize_or_zero().dot(up) < 0.8;
        let chain = &chain[..chain.windows(2).skip(2).position(is_foot).map_or(chain.len(), |at| at + 3)];
        let drop = |bone: usize| (at(chain[0]) - at(bone)).dot(up) / (at(chain[0]).dot(up) + sole);
        pick_joints(
            chain,
            &chain.iter().map(|&bone| drop(bone)).collect::<Vec<f32>>(),
            [0.0, KNEE_DROP, ANKLE_DROP],
        )
    }

    fn arm_joints(&self, chain: &[usize], chest: usize, across: Vec3) -> [Option<usize>; 3] {
        let at = |bone: usize| self.rest.position(bone);
        let mut lengths = vec![(at(chain[0]) - at(chest)).dot(across).abs()];
        for pair in chain.windows(2) {
            lengths.push(lengths[lengths.len() - 1] + at(pair[0]).distance(at(pair[1])));
        }
        let (last, tip) = (lengths[lengths.len() - 1], chain[chain.len() - 1]);
        let has_fingers = chain.len() > 5;
        let beyond =
            self.tip(tip).map_or(if has_fingers { 0.0 } else { 0.25 * last }, |end| end.distance(at(tip)));
        pick_joints(
            chain,
            &lengths.iter().map(|length| length / (last + beyond)).collect::<Vec<f32>>(),
            ARM_JOINTS,
        )
    }
}

/// The three bones of a chain, in order, whose `shares` are nearest to `wanted`. A short chain lacks its middle first.
fn pick_joints(chain: &[usize], shares: &[f32], wanted: [f32; 3]) -> [Option<usize>; 3] {
    let nearest = |joint: usize, range: std::ops::Range<usize>| {
        range.min_by(|a, b| (shares[*a] - wanted[joint]).abs().total_cmp(&(shares[*b] - wanted[joint]).abs()))
    };
    let count = chain.len();
    let upper = nearest(0, 0..count.saturating_sub(2).max(1)).unwrap_or(0);
    let lower = nearest(1, upper + 1..count.saturating_sub(1));
    let end = nearest(2, lower.unwrap_or(upper) + 1..count);
    [Some(upper), lower, end].map(|at| at.map(|at| chain[at]))
}
