//! A hull is convex, so it bridges the hollows of the skin. Where a touch lies, it gives way to the skin.

use super::HandLimitation;
use crate::body::BodySnapshot;
use crate::core::math::Pose;
use crate::physics::{ContactRules, PartHandle, PosedShape, Witness, World};
use crate::{Part, PartSet};

/// A touching part sinks into a hull by at most this many metres.
pub(super) const MAX_PENETRATION: f32 = 0.04;

/// An arm that lies along another character presses in by this many metres more, so that it does not lever
/// the hand off.
pub(super) const FLESH: f32 = 0.02;

/// Arms that hug back give way themselves, so they sink in no farther than this many metres.
pub(crate) const HUG_PENETRATION: f32 = 0.012;

/// Where a hull lies under the skin by up to this many metres, it grows to meet a hugging palm, which would
/// otherwise have nothing to press on.
const MAX_SWELL: f32 = 0.015;

/// A part that is not to stop the touch at all may be penetrated by this many metres.
const PASS_THROUGH_DEPTH: f32 = 1.0;

/// A hull that follows the skin only roughly may be penetrated by this many metres.
const MAX_COARSE_PENETRATION: f32 = 2.0 * MAX_PENETRATION;

#[derive(Clone, Copy)]
pub(super) struct PenetrationRule {
    /// Where the part is to lie.
    pub pose: Pose,
    /// The partner's parts that do not stop the touching part at all.
    pub passed: PartSet,
    /// Whether the touching part is an upper arm or a forearm, and not a hand or the head.
    pub is_fleshy: bool,
    pub is_hugging: bool,
    pub is_hugging_back: bool,
}

/// A depth is measured anew once the two have moved against each other by this many metres.
const MOST_DRIFT: f32 = 0.003;

/// A pair that is clear by less than this many metres is remembered too, since only a search tells it from one that is not.
const NEAR_MISS: f32 = 0.02;

/// What was last measured between the parts that lie on the partner and the partner's.
#[derive(Default)]
pub(super) struct Penetrations(Vec<([PartHandle; 2], Witness)>);

impl Penetrations {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// From the part `own` at `pose` to `other`, and negative for an overlap. Infinite if that is more than `margin`.
    fn distance(
        &mut self,
        world: &World,
        own: PartHandle,
        pose: Pose,
        other: PartHandle,
        margin: f32,
    ) -> f32 {
        let (first, second) = (world.solid(other), PosedShape { pose, shape: world.shape(own) });
        let known = self.0.iter().position(|known| known.0 == [own, other]);
        if let Some(distance) = known.and_then(|known| self.0[known].1.distance(&first, &second, MOST_DRIFT))
        {
            return distance;
        }
        known.into_iter().for_each(|known| _ = self.0.swap_remove(known));
        let witness = first.witness(&second, margin + NEAR_MISS);
        self.0.extend(witness.map(|witness| ([own, other], witness)));
        witness.and_then(|witness| witness.distance(&first, &second, f32::MAX)).unwrap_or(f32::INFINITY)
    }

    /// Lets the part `own` sink into the partner's hulls as far as it has to, to lie at `pose`.
    pub fn allow(
        &mut self,
        world: &World,
        contacts: &mut ContactRules,
        partner: &BodySnapshot,
        own: PartHandle,
        PenetrationRule { pose, passed, is_fleshy, is_hugging, is_hugging_back }: PenetrationRule,
        log: &mut Vec<HandLimitation>,
    ) {
        for (part, handle) in
            Part::ALL.into_iter().zip(partner.handles).filter_map(|(part, handle)| Some((part, handle?)))
        {
            // A player's colliders are plain shapes, whatever the avatar looks like, a hand's hull bridges its palm, and a head's its neck.
            let most = if partner.is_player || matches!(part, Part::LeftHand | Part::RightHand | Part::Head) {
                MAX_COARSE_PENETRATION
            } else {
                MAX_PENETRATION
            };
            let most = if is_hugging_back && (is_fleshy || part.is_arm()) { HUG_PENETRATION } else { most };
            let may_swell = is_hugging && !is_fleshy && part.is_torso();
            let distance = self.distance(world, own, pose, handle, if may_swell { MAX_SWELL } else { 0.0 });
            let depth = (-distance).max(0.0);
            let flesh = if is_fleshy && !partner.is_player && !is_hugging_back { FLESH } else { 0.0 };
            if passed.contains(part) {
                contacts.allow_penetration(own, handle, PASS_THROUGH_DEPTH);
            } else if depth + flesh > 0.0 {
                log.extend((depth > most).then_some(HandLimitation::Hull(part, depth - most)));
                contacts.allow_penetration(own, handle, depth.min(most) + flesh);
            } else if may_swell && distance < MAX_SWELL {
                contacts.allow_penetration(own, handle, -distance);
            }
        }
    }
}
