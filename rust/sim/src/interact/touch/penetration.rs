//! A hull is convex, so it bridges the hollows of the skin. Where a touch lies, it gives way to the skin.

use super::HandLimitation;
use crate::body::BodySnapshot;
use crate::core::math::Pose;
use crate::physics::{ContactRules, PartHandle, PosedShape, World};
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
    /// The partner's parts that do not stop the touching part at all.
    pub passed: PartSet,
    /// Whether the touching part is an upper arm or a forearm, and not a hand or the head.
    pub is_fleshy: bool,
    pub is_hugging: bool,
    pub is_hugging_back: bool,
}

/// Lets the part `own` sink into the partner's hulls as far as it has to, to lie at `pose`.
pub(super) fn allow_penetration(
    world: &World,
    contacts: &mut ContactRules,
    partner: &BodySnapshot,
    own: PartHandle,
    pose: Pose,
    PenetrationRule { passed, is_fleshy, is_hugging, is_hugging_back }: PenetrationRule,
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
        let depth = PosedShape { pose, shape: world.shape(own) }.depth_in(&world.solid(handle));
        let flesh = if is_fleshy && !partner.is_player && !is_hugging_back { FLESH } else { 0.0 };
        if passed.contains(part) {
            contacts.allow_penetration(own, handle, PASS_THROUGH_DEPTH);
        } else if depth + flesh > 0.0 {
            log.extend((depth > most).then_some(HandLimitation::Hull(part, depth - most)));
            contacts.allow_penetration(own, handle, depth.min(most) + flesh);
        } else if is_hugging && !is_fleshy && part.is_torso() {
            let gap = PosedShape { pose, shape: world.shape(own) }.gap(&world.solid(handle));
            if gap < MAX_SWELL {
                contacts.allow_penetration(own, handle, -gap);
            }
        }
    }
}
