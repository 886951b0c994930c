//! Which of a ragdoll's own parts collide with each other.

use super::blueprint::{PartDraft, PartOverrides};
use crate::core::math::{Pose, Quat};
use crate::physics::PosedShape;
use crate::{Part, PartSet, Side};

/// Parts nearer than this at rest, as a share of the height, never collide.
const REST_CLEARANCE: f32 = 0.003;

/// A hanging upper arm is this many radians below level.
const HANGING: f32 = 1.35;

/// The parts of a body in its rest pose.
pub(super) struct AtRest<'a> {
    pub drafts: Vec<&'a PartDraft>,
    pub frames: &'a [Pose],
    pub height: f32,
    pub is_humanoid: bool,
}

impl AtRest<'_> {
    /// For each part, every other but those that are jointed to it, touch it at rest or would block the neck, unless the profile lists them.
    pub fn colliding_pairs(&self) -> Vec<PartSet> {
        let parts = || Part::ALL.into_iter().take(self.drafts.len());
        parts().map(|own| parts().filter(|&other| self.collide([own, other])).collect()).collect()
    }

    fn collide(&self, pair: [Part; 2]) -> bool {
        let [first, second] = ordered(pair);
        let is_listed = |list: fn(&PartOverrides) -> PartSet| {
            [(first, second), (second, first)]
                .iter()
                .any(|&(own, other)| list(&self.drafts[own as usize].overrides).contains(other))
        };
        first != second
            && self.drafts[second as usize].parent != Some(first)
            && !is_listed(|overrides| overrides.ignores)
            && (is_listed(|overrides| overrides.collides)
                || (self.are_apart(pair) && !self.is_about_the_neck(pair)))
    }

    /// Long hair, a hood or a large head would catch on the back or a shoulder, and block the neck.
    fn is_about_the_neck(&self, pair: [Part; 2]) -> bool {
        let blocks = |part: Part| part.is_torso() || matches!(part, Part::LeftUpperArm | Part::RightUpperArm);
        self.is_humanoid && pair.contains(&Part::Head) && pair.into_iter().any(blocks)
    }

    /// A humanoid also rests with its arms hanging, which a hull that reaches up to the armpits would wedge apart.
    pub fn are_apart(&self, pair: [Part; 2]) -> bool {
        let [first, second] = ordered(pair);
        let solid = |part: Part| PosedShape {
            pose: self.frames[part as usize],
            shape: &self.drafts[part as usize].hull,
        };
        let hanging = Side::BOTH
            .into_iter()
            .find(|side| self.is_humanoid && [first, second] == [Part::Spine, side.arm()[0]])
            .map(|side| {
                let mut arm = solid(second);
                arm.pose.rotation = self.frames[Part::Chest as usize].rotation
                    * Quat::from_rotation_z(-side.sign() * HANGING);
                arm
            });
        hanging
            .into_iter()
            .chain([solid(second)])
            .all(|other| solid(first).gap(&other) > REST_CLEARANCE * self.height)
    }
}

/// So that both parts of a pair get the same answer.
fn ordered(mut pair: [Part; 2]) -> [Part; 2] {
    pair.sort_by_key(|&part| part as usize);
    pair
}
