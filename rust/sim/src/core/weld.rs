//! Joins the copies of a vertex that a mesh has along its seams.

use crate::core::math::Vec3;
use glam::I64Vec3;
use std::collections::HashMap;

pub(crate) struct Weld {
    /// The spot that each point lies on.
    pub spot_of: Vec<u32>,
    /// The first point on each spot.
    pub firsts: Vec<u32>,
}

impl Weld {
    /// A point joins the first earlier spot within `distance` of it.
    pub fn new(points: &[Vec3], distance: f32) -> Self {
        let distance = distance.max(1e-7);
        // With cells twice as wide as that, all that is near a point lies in eight of them.
        let cell_of = |point: Vec3| (point.as_dvec3() / (2.0 * distance as f64)).floor().as_i64vec3();
        let mut cells: HashMap<I64Vec3, Vec<u32>> = HashMap::new();
        let mut weld = Self { spot_of: Vec::with_capacity(points.len()), firsts: Vec::new() };
        for (index, &point) in points.iter().enumerate() {
            let least = cell_of(point - distance);
            let near =
                (0..8).map(|bits| least.wrapping_add(I64Vec3::new(bits & 1, bits >> 1 & 1, bits >> 2)));
            let found = near
                .filter_map(|cell| cells.get(&cell))
                .flatten()
                .copied()
                .find(|&spot| points[weld.firsts[spot as usize] as usize].distance(point) <= distance);
            weld.spot_of.push(found.unwrap_or(weld.firsts.len() as u32));
            if found.is_none() {
                cells.entry(cell_of(point)).or_default().push(weld.firsts.len() as u32);
                weld.firsts.push(index as u32);
            }
        }
        weld
    }

    /// A triangle's spots, unless two of them are one.
    pub fn triangle(&self, corners: [u32; 3]) -> Option<[u32; 3]> {
        let spots @ [a, b, c] = corners.map(|corner| self.spot_of[corner as usize]);
        (a != b && b != c && c != a).then_some(spots)
    }
}

/// A triangle's edges, in its own direction.
pub(crate) fn edges_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
