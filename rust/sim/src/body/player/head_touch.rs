//! A hand on another player's head. A player's head is no body, since nothing may push it, so the hand's target stops at it.

use super::{Player, Proportions};
use crate::Side;
use crate::core::math::{Pose, Vec3};
use crate::physics::BodyId;

/// How far a palm's centre stays from the head, in metres at size 1.
const CLEARANCE: f32 = 0.025;

/// In N/m of the controller's depth.
const STIFFNESS: f32 = 450.0;

/// A palm keeps to the side where it is by this share of the head's radius, so that it does not flip over at the centre.
const STICKINESS: f32 = 0.6;

#[derive(Default)]
pub(super) struct HeadTouch {
    /// Whose head is near in the coming step, with its centre and its radii.
    near: Option<(BodyId, Pose, Vec3)>,
    /// Whose head the palm lies on, and toward where on it, in radii.
    on: Option<(BodyId, Vec3)>,
    /// In newtons.
    pub force: f32,
}

impl HeadTouch {
    /// Gives the point to chase in place of `target`.
    pub fn stop(&mut self, target: Vec3) -> Vec3 {
        let last = self.on.take().map_or(Vec3::ZERO, |on| on.1);
        self.force = 0.0;
        let Some((id, head, radii)) = self.near.take() else { return target };
        let offset = (head.inverse() * target) / radii;
        if offset.length() >= 1.0 {
            return target;
        }
        let direction = (offset + last * STICKINESS).normalize_or(Vec3::Y);
        let point = head * (direction * radii);
        (self.on, self.force) = (Some((id, direction)), STIFFNESS * point.distance(target));
        point
    }
}

impl Player {
    /// The centre and the radii of what a palm's centre stays out of.
    pub(crate) fn head_volume(&self) -> (Pose, Vec3) {
        let [centre, radii] = Proportions::HEAD.map(|length| length * self.proportions.size);
        (self.tracking.head() * Pose::from_translation(centre), radii + CLEARANCE * self.proportions.size)
    }

    /// Has each hand that may touch this player stop at their head in the coming step, if no other is nearer.
    pub(crate) fn mind_head(&mut self, id: BodyId, (centre, radii): (Pose, Vec3)) {
        for hand in self.hands.iter_mut().filter(|hand| !hand.off_limits.contains(&id)) {
            let distance = |head: Pose| head.translation.distance(hand.palm.target.translation);
            if hand.head_touch.near.is_none_or(|near| distance(centre) < distance(near.1)) {
                hand.head_touch.near = Some((id, centre, radii));
            }
        }
    }

    /// With how many newtons its hands press on the head of a player.
    pub(crate) fn force_on_head(&self, id: BodyId) -> f32 {
        let touches = Side::BOTH.map(|side| &self.hands[side as usize].head_touch);
        touches.iter().filter(|touch| touch.on.is_some_and(|on| on.0 == id)).map(|touch| touch.force).sum()
    }
}
