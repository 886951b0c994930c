//! Cuts a solid down by planes.
//!
//! A face is only a set of directed edges, of any shape and with any holes, until the last cut is made. Every edge
//! that a cut adds to a face goes reversed into the cut's own face, so the result is closed whatever rounding does.

use super::solid::{ClosedMesh, TriangleSource};
use super::triangulate::triangulate;
use glam::DVec3;
use std::collections::HashMap;
use std::ops::Range;

/// A cut is moved off any vertex that is within this share of the solid's size.
const CLEARANCE: f64 = 2e-6;

#[derive(Clone)]
struct Face {
    origin: TriangleSource,
    normal: DVec3,
    edges: Range<usize>,
}

#[derive(Clone)]
pub(super) struct Polyhedron {
    points: Vec<DVec3>,
    edges: Vec<[u32; 2]>,
    faces: Vec<Face>,
    size: f64,
}

impl Polyhedron {
    pub fn new(solid: &ClosedMesh) -> Self {
        let face = |(index, (corners, origin)): (usize, &([u32; 3], TriangleSource))| {
            let [a, b, c] = solid.corners(*corners);
            Face {
                origin: *origin,
                normal: (b - a).cross(c - a).normalize_or(DVec3::Y),
                edges: 3 * index..3 * index + 3,
            }
        };
        let mut whole = Self {
            points: solid.points.clone(),
            edges: solid
                .triangles
                .iter()
                .flat_map(|(corners, _)| crate::core::weld::edges_of(*corners))
                .collect(),
            faces: solid.triangles.iter().enumerate().map(face).collect(),
            size: 0.0,
        };
        whole.size = whole.reach_from(solid.points.first().copied().unwrap_or_default());
        whole
    }

    fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.edges.iter().map(|edge| self.points[edge[0] as usize])
    }

    pub fn reach_from(&self, point: DVec3) -> f64 {
        self.corners().map(|corner| corner.distance_squared(point)).fold(0.0, f64::max).sqrt()
    }

    /// Keeps what lies behind a plane.
    pub fn clip(&mut self, normal: DVec3, mut offset: f64) {
        let clearance = CLEARANCE * self.size;
        for _ in 0..8 {
            if self.corners().all(|corner| (corner.dot(normal) - offset).abs() > clearance) {
                break;
            }
            offset += 2.5 * clearance;
        }
        if self.corners().all(|corner| corner.dot(normal) <= offset) {
            return;
        }
        let (edges, faces) = (std::mem::take(&mut self.edges), std::mem::take(&mut self.faces));
        let (mut crossings, mut cut) = (HashMap::new(), Vec::new());
        let (mut exits, mut entries) = (Vec::new(), Vec::new());
        for face in faces {
            let first = self.edges.len();
            for &[from, to] in &edges[face.edges.clone()] {
                let height = |points: &[DVec3], end: u32| points[end as usize].dot(normal) - offset;
                let is_kept = [from, to].map(|end| height(&self.points, end) <= 0.0);
                let mut crossing = |kept: u32, lost: u32| {
                    *crossings.entry([kept, lost]).or_insert_with(|| {
                        let [below, above] = [kept, lost].map(|end| height(&self.points, end));
                        self.points.push(
                            self.points[kept as usize]
                                .lerp(self.points[lost as usize], below / (below - above)),
                        );
                        self.points.len() as u32 - 1
                    })
                };
                match is_kept {
                    [true, true] => self.edges.push([from, to]),
                    [true, false] => {
                        exits.push(crossing(from, to));
                        self.edges.push([from, exits[exits.len() - 1]]);
                    }
                    [false, true] => {
                        entries.push(crossing(to, from));
                        self.edges.push([entries[entries.len() - 1], to]);
                    }
                    [false, false] => {}
                }
            }
            // Along the line in which the planes meet, exits and entries take turns.
            let along = |point: &u32| self.points[*point as usize].dot(face.normal.cross(normal));
            [&mut exits, &mut entries]
                .into_iter()
                .for_each(|list| list.sort_by(|a, b| along(a).total_cmp(&along(b))));
            for (exit, entry) in exits.drain(..).zip(entries.drain(..)) {
                self.edges.push([exit, entry]);
                cut.push([entry, exit]);
            }
            self.faces.extend(
                (self.edges.len() > first).then_some(Face { edges: first..self.edges.len(), ..face }),
            );
        }
        let first = self.edges.len();
        self.edges.extend(cut);
        self.faces.push(Face {
            origin: TriangleSource::Cut(normal.as_vec3()),
            normal,
            edges: first..self.edges.len(),
        });
    }

    pub fn into_solid(self) -> ClosedMesh {
        let of_face = |face: &Face| {
            let origin = face.origin;
            triangulate(&self.points, &self.edges[face.edges.clone()], face.normal)
                .into_iter()
                .map(move |corners| (corners, origin))
        };
        ClosedMesh { triangles: self.faces.iter().flat_map(of_face).collect(), points: self.points }
    }
}
