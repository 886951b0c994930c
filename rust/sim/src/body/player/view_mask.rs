//! How far the player's view has to be masked, so that they never see the inside of another body.

use super::{Player, Proportions};
use crate::core::math::{Vec3, move_toward, smoothstep};
use crate::physics::{Bounds, BoundsExt, PosedShape};
use once_cell::sync::Lazy;
use rapier3d::prelude::SharedShape;

/// Each eye, and the near plane's middle and its edges at 45°, in the headset's space and in units of that plane's distance.
const PROBES: [Vec3; 7] = [
    Vec3::new(0.6, 0.0, 0.0),
    Vec3::new(-0.6, 0.0, 0.0),
    Vec3::new(0.0, 0.0, -1.0),
    Vec3::new(1.0, 0.0, -1.0),
    Vec3::new(-1.0, 0.0, -1.0),
    Vec3::new(0.0, 1.0, -1.0),
    Vec3::new(0.0, -1.0, -1.0),
];

const CENTRAL_PROBES: usize = 3;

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
    /// How far the nearest hull had come into range in the last tick.
    intrusion: f32,
}

impl Player {
    /// From 0 for a clear view to 1 for none.
    pub fn view_mask(&self) -> f32 {
        self.view_mask.weight
    }

    /// The head as a solid, which it is not for contacts.
    pub(crate) fn skull_solid(&self) -> PosedShape<'static> {
        static BALL: Lazy<SharedShape> = Lazy::new(|| SharedShape::ball(Proportions::HEAD[1].x));
        PosedShape { pose: self.skull(), shape: &BALL }
    }

    /// `parts` are other bodies', each with whether it is of an arm. One of those at the edge of the view hides too little to mask.
    pub(crate) fn mask_view<'a>(&mut self, parts: impl Iterator<Item = (PosedShape<'a>, bool)>, dt: f32) {
        let (head, near) = (self.tracking.head(), self.settings.near_plane);
        let reach = Bounds::around(head.translation, RANGE + near);
        let solids = parts.filter(|(solid, _)| solid.rough_bounds().gap(&reach) <= 0.0);
        let near_solids = solids.map(|(solid, is_arm)| (solid.distance_to(head.translation), solid, is_arm));
        let (mask, mut deepest, mut wanted) = (&mut self.view_mask, 0f32, 0f32);
        for (distance, solid, is_arm) in near_solids {
            deepest = deepest.max(RANGE - distance);
            let lead = LEAD_TICKS * (RANGE - distance - mask.intrusion).max(0.0);
            // No probe is nearer than this, which saves asking them.
            if distance - near * std::f32::consts::SQRT_2 - lead < MARGIN {
                let probes = &PROBES[..if is_arm { CENTRAL_PROBES } else { PROBES.len() }];
                let clearance = probes
                    .iter()
                    .map(|probe| solid.distance_to(head * (*probe * near)))
                    .fold(f32::MAX, f32::min);
                wanted = wanted.max(smoothstep(MARGIN, 0.0, clearance - lead));
            }
        }
        mask.intrusion = deepest;
        mask.weight = move_toward(mask.weight, 0.0, dt / LIFTING_TIME).max(wanted);
    }
}
