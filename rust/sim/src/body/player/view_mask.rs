//! How far the player's view has to be masked, so that they never see the inside of a character.

use super::Player;
use crate::core::math::{Vec3, move_toward, smoothstep};
use crate::physics::{Bounds, BoundsExt, PartHandle, World};

/// The eyes, and the near plane's middle and its edges at 45°, in the headset's space and in units of that plane's distance.
const PROBES: [Vec3; 6] = [
    Vec3::ZERO,
    Vec3::new(0.0, 0.0, -1.0),
    Vec3::new(1.0, 0.0, -1.0),
    Vec3::new(-1.0, 0.0, -1.0),
    Vec3::new(0.0, 1.0, -1.0),
    Vec3::new(0.0, -1.0, -1.0),
];

/// The mask begins once a hull is within this many metres of any of them, and is full as it gets there.
const MARGIN: f32 = 0.008;

/// Hulls within this many metres are followed, and the mask is up this many ticks before one that keeps coming arrives.
const RANGE: f32 = 0.12;
const LEAD_TICKS: f32 = 2.0;

/// It lifts in this many seconds.
const LIFTING_TIME: f32 = 0.15;

#[derive(Default)]
pub(super) struct ViewMask {
    weight: f32,
    /// From the nearest hull in the last tick, if one was in range.
    clearance: Option<f32>,
}

impl Player {
    /// From 0 for a clear view to 1 for none.
    pub fn view_mask(&self) -> f32 {
        self.view_mask.weight
    }

    /// `parts` are the characters'.
    pub(crate) fn mask_view(&mut self, world: &World, parts: impl Iterator<Item = PartHandle>, dt: f32) {
        let (head, near) = (self.tracking.head(), self.settings.near_plane);
        let reach = Bounds::around(head.translation, RANGE + near);
        let solids =
            parts.map(|part| world.solid(part)).filter(|solid| solid.rough_bounds().gap(&reach) <= 0.0);
        let clearances = solids.filter_map(|solid| {
            // No probe is nearer than this, which saves asking the others.
            let least = solid.distance_to(head.translation) - near * std::f32::consts::SQRT_2;
            let probed = || {
                PROBES.iter().map(|probe| solid.distance_to(head * (*probe * near))).fold(f32::MAX, f32::min)
            };
            (least < RANGE).then(|| if least > 2.0 * MARGIN { least } else { probed() })
        });
        let clearance = clearances.reduce(f32::min);
        let mask = &mut self.view_mask;
        let closing = std::mem::replace(&mut mask.clearance, clearance)
            .zip(clearance)
            .map_or(0.0, |(last, now)| last - now);
        let wanted =
            clearance.map_or(0.0, |now| smoothstep(MARGIN, 0.0, now - LEAD_TICKS * closing.max(0.0)));
        mask.weight = move_toward(mask.weight, 0.0, dt / LIFTING_TIME).max(wanted);
    }
}
