//! How far a character has moved itself while someone hugs it.
//!
//! It leans, stoops and steps aside, and real arms feel nothing of that and stay where they were. So a hold is also
//! judged as if the character had stayed there too.

use super::hold_score::Holder;
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat, lag_step};

/// It counts for at most this many metres, and for nothing below the second.
const MOST: f32 = 0.6;
const LEAST: f32 = 0.03;

/// It is forgotten with this time constant, in seconds, once nobody comes for a hug.
const FORGETTING: f32 = 0.5;

#[derive(Default)]
pub(crate) struct GivenGround {
    /// In the space of the character's root: how far its hips and its chest have come, and where those were in the last tick.
    moved: [Vec3; 2],
    trunk: Option<[Vec3; 2]>,
    /// The character's own steps have moved its root by this much in the present tick, in the world.
    pub step: Vec3,
    /// It leans out of a player's way, which may be for a hug that it has not yet seen.
    pub is_yielding: bool,
}

impl GivenGround {
    pub fn follow(&mut self, own: &BodySnapshot) {
        let trunk = own.trunk.map(|middle| own.root.inverse_transform_point(middle));
        let last = self.trunk.replace(trunk).unwrap_or(trunk);
        let stepped = own.root.rotation.inverse() * std::mem::take(&mut self.step);
        self.moved =
            [0, 1].map(|end| (self.moved[end] + trunk[end] - last[end] + stepped).clamp_length_max(MOST));
    }

    pub fn forget(&mut self, dt: f32) {
        self.moved = self.moved.map(|moved| moved * (1.0 - lag_step(FORGETTING, dt)));
    }

    /// The `holder`, moved as far as the trunk has come from where they have their higher hand. `None` if that is too little to matter.
    pub(super) fn follower<'a>(&self, own: &BodySnapshot, holder: &'a BodySnapshot) -> Option<Holder<'a>> {
        let [hips, chest] = self.moved.map(|moved| own.root.rotation * moved);
        let (low, high) = (own.trunk[0].y - hips.y, own.trunk[1].y - chest.y);
        let hand = holder.palm_goals[0].y.max(holder.palm_goals[1].y);
        let offset = hips.lerp(chest, ((hand - low) / (high - low).max(1e-3)).clamp(0.0, 1.0));
        let held_chest = own.trunk[1] - chest;
        let toward = flat(held_chest - holder.chest_goal).normalize_or(holder.facing);
        let narrowing = chest.dot(toward).max(offset.dot(toward));
        (offset.length().max(chest.length()) > LEAST).then_some(Holder {
            body: holder,
            offset,
            toward,
            held_chest,
            narrowing,
        })
    }
}
