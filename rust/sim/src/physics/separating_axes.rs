//! Spares the narrow phase the pairs of parts whose boxes overlap, but which are well apart. A body has dozens.
//!
//! Each pair remembers the axis along which it was last found apart. Trying that again takes two support points.

use crate::core::math::Vec3;
use rapier3d::parry::query::details::contact_support_map_support_map;
use rapier3d::parry::utils::hashmap::HashMap;
use rapier3d::prelude::{Collider, ColliderHandle};

/// A new axis is sought within this many metres beyond the distance that matters.
const SEARCH_RANGE: f32 = 1.0;

/// A pair that is too near is left to the narrow phase for this many ticks.
const NEAR_TICKS: u8 = 12;

#[derive(Default)]
struct Separation {
    /// In the first collider's space.
    axis: Vec3,
    near_ticks: u8,
    is_in_use: bool,
}

#[derive(Default)]
pub(super) struct SeparatingAxes(HashMap<[ColliderHandle; 2], Separation>);

impl SeparatingAxes {
    /// True only if the two are more than `distance` apart.
    pub fn are_apart(
        &mut self,
        handles: [ColliderHandle; 2],
        [first, second]: [&Collider; 2],
        distance: f32,
    ) -> bool {
        let known = self.0.entry(handles).or_default();
        known.is_in_use = true;
        if known.near_ticks > 0 {
            known.near_ticks -= 1;
            return false;
        }
        let cores = first.shape().as_polygonal_feature_map().zip(second.shape().as_polygonal_feature_map());
        let Some(((own, own_rounding), (other, other_rounding))) = cores else { return false };
        let (between, needed) =
            (first.position().inv_mul(second.position()), distance + own_rounding + other_rounding);
        let gap_along =
            |axis: Vec3| (other.support_point(&between, -axis) - own.local_support_point(axis)).dot(axis);
        if known.axis != Vec3::ZERO && gap_along(known.axis) > needed {
            return true;
        }
        let nearest = contact_support_map_support_map(&between, own, other, needed + SEARCH_RANGE)
            .filter(|nearest| nearest.dist > needed);
        match nearest {
            Some(nearest) => known.axis = nearest.normal1,
            None => known.near_ticks = NEAR_TICKS,
        }
        nearest.is_some()
    }

    /// Forgets the pairs that have not been asked about since the last call.
    pub fn sweep(&mut self) {
        self.0.retain(|_, known| std::mem::take(&mut known.is_in_use));
    }
}
