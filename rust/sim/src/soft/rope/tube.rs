//! The mesh of a rope that draws itself: a ring round each particle, and a point at each end.

use crate::core::math::{Vec3, perpendicular};
use std::f32::consts::TAU;

/// The sides of a ring. It has one vertex more, for the texture's seam.
const SIDES: usize = 8;

pub struct Tube {
    rings: usize,
    /// The sine and cosine of each vertex of a ring.
    spokes: [(f32, f32); SIDES + 1],
    /// The first ring's first spoke, which is kept from frame to frame so that the texture does not spin.
    seam: Vec3,
}

impl Tube {
    pub fn new(particles: usize) -> Self {
        let spokes = std::array::from_fn(|side| (TAU * side as f32 / SIDES as f32).sin_cos());
        Self { rings: particles + 2, spokes, seam: Vec3::X }
    }

    /// Clockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let firsts = (0..self.rings - 1)
            .flat_map(|ring| (0..SIDES).map(move |side| (ring * (SIDES + 1) + side) as u32));
        let next = SIDES as u32 + 1;
        firsts.flat_map(move |first| {
            [[first, first + next, first + 1], [first + 1, first + next, first + next + 1]]
        })
    }

    /// U runs once round it, and V along it at the same scale.
    pub fn texture_coordinates(&self, length: f32, radius: f32) -> impl Iterator<Item = [f32; 2]> {
        let links = self.rings - 3;
        (0..self.rings).flat_map(move |ring| {
            let along = (ring.clamp(1, links + 1) - 1) as f32 / links as f32 * length / (TAU * radius);
            (0..=SIDES).map(move |side| [side as f32 / SIDES as f32, along])
        })
    }

    /// Gives each vertex's position, normal and tangent, in order.
    pub fn wrap(&mut self, points: &[Vec3], radius: f32, mut vertex: impl FnMut([Vec3; 3])) {
        let (last, mut seam) = (points.len().saturating_sub(1), self.seam);
        for ring in (0..self.rings).take_while(|_| last + 3 == self.rings) {
            let index = ring.clamp(1, last + 1) - 1;
            let way =
                (points[(index + 1).min(last)] - points[index.saturating_sub(1)]).normalize_or(Vec3::NEG_Y);
            seam = perpendicular(seam, way);
            if ring == 0 {
                self.seam = seam;
            }
            let cap = [(0, -way), (last + 2, way)].into_iter().find(|cap| cap.0 == ring).map(|cap| cap.1);
            for (sine, cosine) in self.spokes {
                let spoke = seam * cosine + way.cross(seam) * sine;
                let normal = cap.unwrap_or(spoke);
                vertex([points[index] + normal * radius, normal, way.cross(spoke)]);
            }
        }
    }
}
