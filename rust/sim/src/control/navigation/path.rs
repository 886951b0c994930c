//! A path that the host has found on its navigation mesh.

use crate::core::math::{Vec3, flat};

/// A path is of use if it passes within this many metres of the walker, and ends as near to where they are going.
const NEAR: f32 = 1.5;

/// The corners that are left from `here`, and last the spot that is `distance` short of `point`. `None` if the path is of no use.
pub(crate) fn remaining_path(path: &[Vec3], here: Vec3, point: Vec3, distance: f32) -> Option<Vec<Vec3>> {
    let off = |index: &usize| {
        let (from, way) = (path[index - 1], path[*index] - path[index - 1]);
        here.distance(from + way * ((here - from).dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0))
    };
    let next = (1..path.len()).min_by(|a, b| off(a).total_cmp(&off(b))).filter(|index| off(index) < NEAR)?;
    let mut left = distance - Some(flat(*path.last()? - point).length()).filter(|gap| *gap < NEAR)?;
    let mut corners: Vec<Vec3> = std::iter::once(&here).chain(&path[next..]).copied().map(flat).collect();
    while let ([.., before, last], true) = (&mut corners[..], left > 0.0) {
        let length = before.distance(*last);
        *last = last.move_towards(*before, left);
        left -= length;
        corners.pop_if(|_| left >= 0.0);
    }
    Some(corners.split_off(usize::from(corners.len() > 1)))
}
