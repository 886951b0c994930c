//! Cleans up the trackers' poses, and tells the origin's motion from the player's own.

use super::Proportions;
use crate::Side;
use crate::math::{Pose, Vec3};
use crate::world::{Carrier, Carry};

/// What the host reads from the XR system.
#[derive(Clone, Copy, Debug)]
pub struct Trackers {
    pub origin: Pose,
    /// World metres to a real metre.
    pub scale: f32,
    /// Relative to the origin, in world metres. `None` while not tracked.
    pub head: Option<Pose>,
    /// OpenXR grip poses, likewise.
    pub hands: [Option<Pose>; 2],
}

impl Default for Trackers {
    fn default() -> Self {
        Self { origin: Pose::IDENTITY, scale: 1.0, head: None, hands: [None; 2] }
    }
}

impl Trackers {
    pub(super) fn world_positions(&self) -> impl Iterator<Item = Vec3> {
        self.hands.into_iter().chain([self.head]).flatten().map(|pose| self.origin * pose.translation)
    }
}

pub(super) struct Tracking {
    carrier: Carrier,
    pub origin: Pose,
    /// Relative to the origin.
    pub local_head: Pose,
    pub local_hands: [Option<Pose>; 2],
    reappeared: [bool; 2],
}

impl Tracking {
    pub fn new(trackers: &Trackers, proportions: &Proportions) -> Self {
        Self {
            carrier: Carrier::new(trackers.origin),
            origin: trackers.origin,
            local_head: trackers.head.unwrap_or(Pose::from_translation(Vec3::Y * proportions.eye_height())),
            local_hands: trackers.hands,
            reappeared: [false; 2],
        }
    }

    pub fn advance(&mut self, trackers: &Trackers, dt: f32) -> Carry {
        let carry = self.carrier.advance(trackers.origin, self.head().translation, dt);
        self.origin = trackers.origin;
        self.local_head = trackers.head.unwrap_or(self.local_head);
        self.reappeared =
            [0, 1].map(|side| self.local_hands[side].is_none() && trackers.hands[side].is_some());
        self.local_hands = trackers.hands;
        carry
    }

    pub fn head(&self) -> Pose {
        self.origin * self.local_head
    }

    pub fn hand(&self, side: Side) -> Option<Pose> {
        self.local_hands[side as usize].map(|hand| self.origin * hand)
    }

    pub fn has_reappeared(&self, side: Side) -> bool {
        self.reappeared[side as usize]
    }
}
