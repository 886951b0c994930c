//! Points joined into triangles, the distances over them, and how to make do with fewer.

use crate::core::math::Vec3;
use crate::core::weld::edges_of;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// A point on a border or a pin counts as this many times as far from those that are kept, so that the outline stays.
const OUTLINE_BIAS: f32 = 1.5;

pub(super) struct SimMesh {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub neighbours: Vec<Vec<u32>>,
    /// The far corner of each triangle on each edge.
    pub wings: BTreeMap<[u32; 2], Vec<u32>>,
}

/// The nearest source of each point, and how far that is along the edges.
pub(super) type Field = Vec<(u32, f32)>;

impl SimMesh {
    /// Whether each point lies on a nearly straight way between two distant sources of `field`.
    pub fn spanned(&self, field: &Field) -> Vec<bool> {
        /// The two sources are at least this share of the way's length apart, and at least this many edges.
        const STRAIGHTNESS: f32 = 0.7;
        const LEAST_EDGES: f32 = 4.0;
        let mut is_spanned = vec![false; self.points.len()];
        let at = |point: u32| self.points[point as usize];
        // Each such way has an edge whose ends have different sources.
        for &ends in self.wings.keys() {
            let [(first, from), (second, to)] = ends.map(|end| field[end as usize]);
            if !(from + to).is_finite() {
                continue;
            }
            let (edge, span) = (at(ends[0]).distance(at(ends[1])), at(first).distance(at(second)));
            if span < (STRAIGHTNESS * (from + edge + to)).max(LEAST_EDGES * edge) {
                continue;
            }
            for (middle, source) in
                ends.into_iter().zip([first, second]).map(|(end, source)| (at(end), at(source)))
            {
                for (point, is_spanned) in self.points.iter().zip(&mut is_spanned) {
                    *is_spanned |=
                        point.distance(source) + point.distance(middle) < source.distance(middle) + edge;
                }
            }
        }
        is_spanned
    }

    /// Of a double-sided mesh it keeps one side.
    pub fn new(points: Vec<Vec3>, mut triangles: Vec<[u32; 3]>, more_edges: &[[u32; 2]]) -> Self {
        triangles.iter_mut().for_each(|corners| corners.sort_unstable());
        triangles.sort_unstable();
        triangles.dedup();
        let mut wings: BTreeMap<[u32; 2], Vec<u32>> =
            more_edges.iter().map(|&[a, b]| ([a.min(b), a.max(b)], Vec::new())).collect();
        for &[a, b, c] in &triangles {
            for (edge, wing) in [([a, b], c), ([b, c], a), ([a, c], b)] {
                wings.entry(edge).or_default().push(wing);
            }
        }
        let mut neighbours = vec![Vec::new(); points.len()];
        for &[a, b] in wings.keys() {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        Self { points, triangles, neighbours, wings }
    }

    pub fn distance(&self, a: u32, b: u32) -> f32 {
        self.points[a as usize].distance(self.points[b as usize])
    }

    /// A point that no source reaches is its own, at an infinite distance.
    pub fn field(&self, sources: impl Iterator<Item = u32>) -> Field {
        let mut field = (0..self.points.len() as u32).map(|point| (point, f32::INFINITY)).collect();
        self.spread(&mut field, sources, |_, _| {});
        field
    }

    fn spread(&self, field: &mut Field, sources: impl Iterator<Item = u32>, mut nears: impl FnMut(u32, f32)) {
        // Positive floats sort as their bits do.
        let mut open: BinaryHeap<_> = sources.map(|source| Reverse((0, source, source))).collect();
        while let Some(Reverse((bits, point, source))) = open.pop() {
            let distance = f32::from_bits(bits);
            if distance < field[point as usize].1 {
                field[point as usize] = (source, distance);
                nears(point, distance);
                let onward = self.neighbours[point as usize]
                    .iter()
                    .map(|&next| (distance + self.distance(point, next), next));
                let nearer = onward.filter(|&(distance, next)| distance < field[next as usize].1);
                open.extend(nearer.map(|(distance, next)| Reverse((distance.to_bits(), next, source))));
            }
        }
    }

    /// Picks up to `most` points, each as far as can be from those before it, and gives every point's nearest.
    pub fn sample(&self, most: usize, is_pinned: impl Fn(u32) -> bool) -> Field {
        let count = self.points.len() as u32;
        if count as usize <= most {
            return self.field(0..count);
        }
        let mut biases: Vec<f32> =
            (0..count).map(|point| if is_pinned(point) { OUTLINE_BIAS } else { 1.0 }).collect();
        let borders = self.wings.iter().filter(|(_, wings)| wings.len() == 1);
        borders.flat_map(|(edge, _)| *edge).for_each(|point| biases[point as usize] = OUTLINE_BIAS);
        let claim = |point: u32, distance: f32| {
            let rank = (is_pinned(point), Reverse(self.neighbours[point as usize].len()));
            ((distance * biases[point as usize]).to_bits(), rank, point)
        };
        let mut field = self.field(std::iter::empty());
        let mut claims: BinaryHeap<_> = (0..count).map(|point| claim(point, f32::INFINITY)).collect();
        let mut picked = 0;
        while let Some(best @ (.., point)) = claims.pop().filter(|_| picked < most) {
            if best == claim(point, field[point as usize].1) {
                self.spread(&mut field, [point].into_iter(), |near, distance| {
                    claims.push(claim(near, distance))
                });
                picked += 1;
            }
        }
        field
    }

    /// The net between `kept`, in which each point is replaced by the one that `index_of` gives.
    pub fn merged(&self, kept: &[u32], index_of: impl Fn(u32) -> u32) -> Self {
        let merged = self.triangles.iter().map(|corners| corners.map(&index_of));
        let edges: Vec<[u32; 2]> = merged.clone().flat_map(edges_of).filter(|[a, b]| a != b).collect();
        let triangles = merged.filter(|&[a, b, c]| a != b && b != c && c != a).collect();
        Self::new(kept.iter().map(|&point| self.points[point as usize]).collect(), triangles, &edges)
    }
}
