//! What holds a cloth's particles together: threads that keep their length, and hinges that resist bending.
//!
//! Each is solved once in a short substep, by extended position-based dynamics. All particles weigh the same.

use super::sim_mesh::SimMesh;
use crate::core::math::STANDARD_GRAVITY;
use glam::{Mat4, Vec3A, Vec4};

/// A thread resists being shortened with this share of its stiffness, or a coarse mesh could only fold along its edges.
const SHORTENING: f32 = 0.03;

/// A thread of stiffness 0.5 swings one particle at this many radians a second.
const HALF_STIFF: f32 = 250.0;

/// Cloth of bend stiffness 1 would stand out this many metres before it drooped, given substeps enough.
const LONGEST_OVERHANG: f32 = 0.3;

/// Up to this bend stiffness, a hinge is only solved in every other substep.
const SUPPLE: f32 = 0.4;

/// Four threads that share no particle.
struct DistanceBatch {
    ends: [[u16; 2]; 4],
    lengths: Vec4,
    /// Each end's share of a correction.
    shares: [Vec4; 2],
}

/// Two triangles on an edge. Its weights sum the corners to a vector that is zero while they lie flat.
struct Hinge {
    corners: [u16; 4],
    weights: Vec4,
    /// Likewise, with zero for a pin.
    moves: Vec4,
    /// That vector's length at rest.
    curve: f32,
    /// The stiffness of this shape of hinge, in 1/m⁴, and the sum of the squared moves.
    stiffness: f32,
    mobility: f32,
}

/// Four hinges that share no particle, with a lane for each one's numbers.
struct HingeBatch {
    corners: [[u16; 4]; 4],
    weights: [Vec4; 4],
    moves: [Vec4; 4],
    curves: Vec4,
    stiffnesses: Vec4,
    mobilities: Vec4,
}

pub(super) struct ClothConstraints {
    threads: Vec<DistanceBatch>,
    /// Each thread's end nearer to the pins, its other end and its length, from the pins outward.
    outward: Vec<([u16; 2], f32)>,
    hinges: [Vec<HingeBatch>; 2],
}

impl ClothConstraints {
    pub fn new(net: &SimMesh, pinned: usize) -> Self {
        let is_free = |particle: u32| particle as usize >= pinned;
        let edges = net.wings.keys().copied().filter(|edge| is_free(edge[1]));
        let mut outward: Vec<_> =
            edges.clone().map(|[a, b]| ([a as u16, b as u16], net.distance(a, b))).collect();
        outward.sort_by_key(|&([near, far], _)| (far, std::cmp::Reverse(near)));
        let batch = |four: &[[u32; 2]]| {
            let lanes = |of: &dyn Fn([u32; 2]) -> f32| {
                Vec4::from_array([0, 1, 2, 3].map(|at| four.get(at).map_or(0.0, |edge| of(*edge))))
            };
            let near_share = |[near, _]: [u32; 2]| if is_free(near) { 0.5 } else { 0.0 };
            DistanceBatch {
                ends: [0, 1, 2, 3].map(|at| four.get(at).unwrap_or(&four[0]).map(|end| end as u16)),
                lengths: lanes(&|[a, b]| net.distance(a, b)),
                shares: [lanes(&near_share), lanes(&|edge| 1.0 - near_share(edge))],
            }
        };
        let threads =
            colours(edges, net.points.len()).iter().flat_map(|colour| colour.chunks(4)).map(batch).collect();

        let pairs = net
            .wings
            .iter()
            .flat_map(|(&[a, b], wings)| wings.windows(2).map(move |two| [a, b, two[0], two[1]]));
        let mut hinges = [Vec::new(), Vec::new()];
        for (index, colour) in colours(pairs, net.points.len()).into_iter().enumerate() {
            let all: Vec<_> =
                colour.into_iter().filter_map(|corners| Hinge::new(net, corners, pinned)).collect();
            hinges[index % 2].extend(all.chunks(4).map(HingeBatch::new));
        }
        Self { threads, outward, hinges }
    }

    /// `stiffness` runs from 0 to 1, and `h` is the substep.
    pub fn keep_lengths(&self, at: &mut [Vec3A], stiffness: f32, h: f32) {
        let spring = (HALF_STIFF * h * stiffness.max(0.05)).powi(2);
        let share = spring / (spring + (1.0 - stiffness).powi(2));
        let [pulling, pushing] = [share, share * SHORTENING].map(Vec4::splat);
        for four in &self.threads {
            let span = |lane: usize| at[four.ends[lane][1] as usize] - at[four.ends[lane][0] as usize];
            let spans = [span(0), span(1), span(2), span(3)];
            let lengths = lengths_of(spans);
            let excess = Vec4::ONE - four.lengths / lengths;
            let excess = excess * Vec4::select(excess.cmpgt(Vec4::ZERO), pulling, pushing);
            let (near, far) = (four.shares[0] * excess, four.shares[1] * excess);
            for lane in 0..4 {
                at[four.ends[lane][0] as usize] += spans[lane] * near[lane];
                at[four.ends[lane][1] as usize] -= spans[lane] * far[lane];
            }
        }
    }

    /// Shortens each thread that is more than `limit` times its length, by its far end alone. That takes one pass,
    /// and is unfair to that end, so it changes no velocity.
    pub fn limit_stretch(&self, at: &mut [Vec3A], before: &mut [Vec3A], limit: f32) {
        for &([near, far], length) in &self.outward {
            let span = at[far as usize] - at[near as usize];
            if span.length_squared() > (limit * length).powi(2) {
                let excess = span * (1.0 - limit * length / span.length());
                at[far as usize] -= excess;
                before[far as usize] -= excess;
            }
        }
    }

    pub fn resist_bending(&self, at: &mut [Vec3A], stiffness: f32, substep: usize, h: f32) {
        let halves = if stiffness > SUPPLE { &self.hinges[..] } else { &self.hinges[substep % 2..][..1] };
        let rigidity =
            STANDARD_GRAVITY * (LONGEST_OVERHANG * stiffness).powi(3) * h * h * 2.0 / halves.len() as f32;
        for four in halves.iter().filter(|_| rigidity > 0.0).flatten() {
            let bend = |lane: usize| {
                let ([a, b, c, d], weights) = (four.corners[lane], four.weights[lane]);
                (at[a as usize] * weights.x + at[b as usize] * weights.y)
                    + (at[c as usize] * weights.z + at[d as usize] * weights.w)
            };
            let bends = [bend(0), bend(1), bend(2), bend(3)];
            let (lengths, springs) = (lengths_of(bends).max(four.curves), four.stiffnesses * rigidity);
            let shares = (lengths - four.curves) * springs / (lengths * (springs * four.mobilities + 1.0));
            for lane in 0..4 {
                let (bend, moves) = (bends[lane] * shares[lane], four.moves[lane]);
                for corner in 0..4 {
                    at[four.corners[lane][corner] as usize] -= bend * moves[corner];
                }
            }
        }
    }
}

/// None is zero.
#[inline]
fn lengths_of([a, b, c, d]: [Vec3A; 4]) -> Vec4 {
    let square = |vector: Vec3A| (vector * vector).extend(0.0);
    let squares = Mat4::from_cols(square(a), square(b), square(c), square(d)).transpose();
    (squares.x_axis + squares.y_axis + squares.z_axis).max(Vec4::splat(1e-12)).sqrt()
}

impl HingeBatch {
    /// A lane that is left over has no stiffness.
    fn new(some: &[Hinge]) -> Self {
        let four = [0, 1, 2, 3].map(|lane| some.get(lane).unwrap_or(&some[0]));
        Self {
            corners: four.map(|hinge| hinge.corners),
            weights: four.map(|hinge| hinge.weights),
            moves: four.map(|hinge| hinge.moves),
            curves: four.map(|hinge| hinge.curve).into(),
            stiffnesses: [0, 1, 2, 3].map(|lane| some.get(lane).map_or(0.0, |hinge| hinge.stiffness)).into(),
            mobilities: four.map(|hinge| hinge.mobility).into(),
        }
    }
}

impl Hinge {
    /// `None` for slivers, and where nothing is free.
    fn new(net: &SimMesh, corners: [u32; 4], pinned: usize) -> Option<Self> {
        let points = corners.map(|corner| net.points[corner as usize]);
        let (edge, length) = (points[1] - points[0], points[0].distance(points[1]));
        let along = [2, 3].map(|wing| (points[wing] - points[0]).dot(edge) / (length * length));
        let heights = [2, 3].map(|wing| (points[wing] - points[0]).cross(edge).length() / length);
        let across = heights[0] + heights[1];
        let wings = [heights[1] / across, heights[0] / across];
        let crossing = wings[0] * along[0] + wings[1] * along[1];
        let weights = [crossing - 1.0, -crossing, wings[0], wings[1]];
        let moves = Vec4::from_array(
            [0, 1, 2, 3].map(|at| if (corners[at] as usize) < pinned { 0.0 } else { weights[at] }),
        );
        let curve = (0..4).map(|at| (points[at] - points[0]) * weights[at]).sum::<glam::Vec3>().length();
        (heights[0].min(heights[1]) > 0.02 * length && moves != Vec4::ZERO).then(|| Self {
            corners: corners.map(|corner| corner as u16),
            weights: Vec4::from_array(weights),
            moves,
            curve: if curve > 1e-3 * length { curve } else { 0.0 },
            stiffness: 4.0 / (heights[0] * heights[1]).powi(2),
            mobility: moves.length_squared(),
        })
    }
}

/// Sorts constraints into sets in which no two share a particle, so that the processor can overlap them.
fn colours<const N: usize>(all: impl Iterator<Item = [u32; N]>, particles: usize) -> Vec<Vec<[u32; N]>> {
    let (mut colours, mut taken): (Vec<Vec<_>>, _) = (Vec::new(), vec![0u128; particles]);
    for constraint in all {
        let colour =
            constraint.iter().fold(0, |all, &particle| all | taken[particle as usize]).trailing_ones();
        constraint
            .iter()
            .for_each(|&particle| taken[particle as usize] |= 1u128.checked_shl(colour).unwrap_or(0));
        colours.resize_with(colours.len().max(colour as usize + 1), Vec::new);
        colours[colour as usize].push(constraint);
    }
    colours
}
