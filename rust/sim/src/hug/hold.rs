//! Measures how one body is holding another in a single tick.

use crate::math::{Vec3, flat};
use crate::world::{Figure, World};
use crate::{Part, Side};

/// Chests within this gap, in metres, are close enough to start a hug, and to keep one.
const CHEST_GAP: f32 = 0.15;
const KEPT_CHEST_GAP: f32 = 0.25;

/// A touch on an arm counts when it is within this distance of the torso: the arm hangs against it.
const ARM_ON_TORSO: f32 = 0.2;

/// A hand that has lost contact keeps a hug while it is this near the torso, or is round its far side.
const HOVER: f32 = 0.13;

/// A controller farther than this from the torso has let go, even if its hand is caught on something.
const OPEN: f32 = 0.25;

/// Bodies whose chests are farther apart than this are not measured.
const OUT_OF_RANGE: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hold {
    /// Both arms are on the torso, and the chests are close.
    pub is_closed: bool,
    /// The looser condition under which a hug goes on.
    pub is_kept: bool,
    /// The chests are close enough for that.
    pub is_close: bool,
    pub pressure: f32,
}

impl Hold {
    pub fn measure(world: &World, held: &Figure, holder: &Figure) -> Self {
        if held.frame(Part::Chest).translation.distance(holder.frame(Part::Chest).translation) > OUT_OF_RANGE
        {
            return Self::default();
        }
        let (mut touching, mut pressure) = ([false; 2], 0.0);
        for (part, contact) in world.contacts_of(held.id).filter(|(_, contact)| contact.is_touching()) {
            let Some(by) = contact.by.part_of(holder.id).filter(|by| by.is_arm()) else { continue };
            if part.is_torso()
                || (part.is_arm() && held.distance_to_torso(world, contact.point) < ARM_ON_TORSO)
            {
                pressure += contact.normal_force;
                for side in Side::BOTH {
                    touching[side as usize] |= side.arm()[1..].contains(&by);
                }
            }
        }
        let near = |point, distance| held.distance_to_torso(world, point) < distance;
        let means_it = |side: Side| holder.hand_goal(side).is_some_and(|goal| near(goal, OPEN));
        let hovers = |side: Side| {
            holder
                .hand_goal(side)
                .is_some_and(|goal| near(goal, if is_round(goal, held, holder) { OPEN } else { HOVER }))
        };
        let gap = held.chest_gap(world, holder);
        Self {
            is_closed: gap <= CHEST_GAP
                && Side::BOTH.into_iter().all(|side| touching[side as usize] && means_it(side)),
            is_kept: gap <= KEPT_CHEST_GAP
                && Side::BOTH
                    .into_iter()
                    .all(|side| (touching[side as usize] && means_it(side)) || hovers(side)),
            is_close: gap <= KEPT_CHEST_GAP,
            pressure,
        }
    }
}

/// Whether a point lies within 45° of straight behind the held body, as the holder sees it.
fn is_round(point: Vec3, held: &Figure, holder: &Figure) -> bool {
    let [held, holder] = [held, holder].map(|figure| figure.frame(Part::Chest).translation);
    flat(point - held).normalize_or_zero().dot(flat(held - holder).normalize_or_zero())
        > std::f32::consts::FRAC_1_SQRT_2
}
