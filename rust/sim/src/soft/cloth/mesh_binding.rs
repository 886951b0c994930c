//! Lays the drawn mesh over the particles. Each particle has a frame, and a drawn vertex is skinned to the nearest.

use super::sim_mesh::SimMesh;
use crate::core::math::Vec3;
use glam::{Affine3A, Mat3A, Vec3A};

struct VertexBinding {
    vertex: u32,
    rest: Vec3A,
    /// The heaviest comes first.
    bonds: [(u16, f32); 4],
}

pub(super) struct MeshBinding {
    /// For each particle, the ends of two lines that cross near it.
    crosses: Vec<[u16; 4]>,
    /// What takes the rest pose into each particle's frame.
    into_frames: Vec<Affine3A>,
    stitches: Vec<VertexBinding>,
}

impl MeshBinding {
    /// `loose` has each drawn vertex's number, its rest position and the particle that it is nearest to.
    pub fn new(net: &SimMesh, loose: impl Iterator<Item = (u32, Vec3, u32)>) -> Self {
        let crosses: Vec<[u16; 4]> =
            (0..net.points.len() as u32).map(|particle| cross_at(net, particle)).collect();
        let rest: Vec<Vec3A> = net.points.iter().map(|&point| point.into()).collect();
        let into_frame = |(cross, &at): (&[u16; 4], &Vec3A)| {
            let matrix3 = frame(&rest, cross).transpose();
            Affine3A { matrix3, translation: -(matrix3 * at) }
        };
        let stitch = |(vertex, at, nearest): (u32, Vec3, u32)| VertexBinding {
            vertex,
            rest: at.into(),
            bonds: bonds(net, at, nearest),
        };
        Self {
            into_frames: crosses.iter().zip(&rest).map(into_frame).collect(),
            crosses,
            stitches: loose.map(stitch).collect(),
        }
    }

    pub fn vertices(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.stitches.iter().map(|stitch| stitch.vertex)
    }

    /// Each particle's axes, of which Z is the cloth's normal.
    pub fn orient(&self, at: &[Vec3A], axes: &mut [Mat3A]) {
        axes.iter_mut().zip(&self.crosses).for_each(|(axes, cross)| *axes = frame(at, cross));
    }

    /// From a particle to a spot near it, which is given in the rest pose.
    pub fn offset(&self, particle: usize, spot: Vec3, axes: &[Mat3A]) -> Vec3 {
        axes[particle] * self.into_frames[particle].transform_point3(spot)
    }

    /// Each loose vertex's position, and how it has turned from the rest pose.
    pub fn lay(&self, at: &[Vec3A], axes: &[Mat3A]) -> impl Iterator<Item = (Vec3A, Mat3A)> {
        self.stitches.iter().map(move |stitch| {
            let by = |particle: u16| {
                let (into, axes) = (&self.into_frames[particle as usize], axes[particle as usize]);
                (at[particle as usize] + axes * into.transform_point3a(stitch.rest), axes * into.matrix3)
            };
            if stitch.bonds[0].1 == 1.0 {
                return by(stitch.bonds[0].0);
            }
            stitch.bonds.iter().fold((Vec3A::ZERO, Mat3A::ZERO), |sum, &(particle, weight)| {
                let (position, turn) = by(particle);
                (sum.0 + position * weight, sum.1 + turn * weight)
            })
        })
    }
}

#[inline]
fn frame(at: &[Vec3A], cross: &[u16; 4]) -> Mat3A {
    let end = |end: usize| at[cross[end] as usize];
    let (a, b, c, d) = (end(0), end(1), end(2), end(3));
    let (x, z) = ((b - a).normalize_or(Vec3A::X), (b - a).cross(d - c).normalize_or(Vec3A::Z));
    Mat3A::from_cols(x, z.cross(x), z)
}

/// The longest line among a particle and its neighbours, and the one that spans the most area with it.
fn cross_at(net: &SimMesh, particle: u32) -> [u16; 4] {
    let near: Vec<u32> =
        net.neighbours[particle as usize].iter().copied().take(12).chain([particle]).collect();
    let span = |[from, to]: [u32; 2]| net.points[to as usize] - net.points[from as usize];
    // Of two lines that are as good, the one whose middle is nearer to the particle.
    let off_centre = |[from, to]: [u32; 2]| (span([particle, from]) + span([particle, to])).length();
    let best = |worth: &dyn Fn(Vec3) -> f32| {
        let lines = near.iter().flat_map(|&from| near.iter().map(move |&to| [from, to]));
        let score = |line: &[u32; 2]| worth(span(*line)) - 0.2 * off_centre(*line);
        lines.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or([particle; 2])
    };
    let first = best(&Vec3::length);
    let second = best(&|line| line.cross(span(first).normalize_or_zero()).length());
    [first[0], first[1], second[0], second[1]].map(|particle| particle as u16)
}

/// Shepard's weights for the four nearest particles, which fade out where the fifth is.
fn bonds(net: &SimMesh, at: Vec3, nearest: u32) -> [(u16, f32); 4] {
    let mut bonds = [1.0, 0.0, 0.0, 0.0].map(|weight| (nearest as u16, weight));
    if net.points[nearest as usize] == at {
        return bonds;
    }
    let around = net.neighbours[nearest as usize].iter().flat_map(|&next| &net.neighbours[next as usize]);
    let all = around.chain(&net.neighbours[nearest as usize]);
    let mut near: Vec<(u32, f32)> =
        all.map(|&other| (other, net.points[other as usize].distance(at).max(1e-6))).collect();
    near.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    near.dedup_by_key(|near| near.0);
    let fade = near.get(4).map_or(0.0, |fifth| 0.999 / fifth.1);
    near.truncate(4);
    let total: f32 = near.iter().map(|near| (near.1.recip() - fade).powi(2)).sum();
    for (bond, (particle, distance)) in bonds.iter_mut().zip(near) {
        *bond = (particle as u16, (distance.recip() - fade).powi(2) / total);
    }
    bonds
}
