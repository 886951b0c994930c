//! A closed mesh, checked and welded.

use crate::core::DisjointSets;
use crate::core::math::Vec3;
use crate::core::weld::{Weld, edges_of};
use glam::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use std::collections::BTreeMap;
use std::fmt;

/// The most triangles that a mesh can have to be fractured.
pub const MAX_TRIANGLES: usize = 50_000;

/// The most chunks that one thing has.
pub const MAX_CHUNKS: usize = 512;

/// Vertices are one if they are within this share of the mesh's size.
const WELD: f32 = 1e-5;

/// Where a triangle comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TriangleSource {
    /// It lies in this triangle of the original.
    Skin(u32),
    /// It is part of a cut with this outward normal.
    Cut(Vec3),
}

/// Why a mesh cannot be broken. Its `Display` text is what the user reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Empty,
    Damaged,
    Oversized { triangles: usize },
    TooManyChunks { chunks: usize },
    Open { edges: usize, near: Vec3 },
    NonManifold { edges: usize, near: Vec3 },
    Flipped { edges: usize, near: Vec3 },
    Flat,
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "has no triangles. Give it a closed mesh."),
            Self::Damaged => {
                write!(out, "has non-finite vertices, or refers to vertices that it lacks. Export it again.")
            }
            Self::Oversized { triangles } => {
                write!(
                    out,
                    "has {triangles} triangles, and at most {MAX_TRIANGLES} can be fractured. Simplify it."
                )
            }
            Self::TooManyChunks { chunks } => {
                write!(out, "would have {chunks} chunks, and {MAX_CHUNKS} is the most. Ask for fewer.")
            }
            Self::Open { edges, near } => write!(
                out,
                "is open: {edges} edges border a hole, one of them near {near:.3}. Fill the holes, or give it a thickness."
            ),
            Self::NonManifold { edges, near } => write!(
                out,
                "is non-manifold: {edges} edges have more than two faces, one of them near {near:.3}. Remove the inner or doubled faces."
            ),
            Self::Flipped { edges, near } => write!(
                out,
                "has flipped faces: {edges} edges lie between a front and a back, one of them near {near:.3}. Recalculate its normals."
            ),
            Self::Flat => write!(out, "encloses no volume. Give it a thickness."),
        }
    }
}

/// Its triangles run counter-clockwise from outside.
#[derive(Clone, Default)]
pub(super) struct ClosedMesh {
    pub points: Vec<DVec3>,
    pub triangles: Vec<([u32; 3], TriangleSource)>,
}

impl ClosedMesh {
    /// Also tells whether the triangles had to be turned round.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<(Self, bool), Flaw> {
        check(positions, triangles)?;
        if triangles.len() > MAX_TRIANGLES {
            return Err(Flaw::Oversized { triangles: triangles.len() });
        }
        let size = Aabb::from_points(positions.iter().copied()).extents().length();
        let weld = Weld::new(positions, WELD * size);
        let welded = (0..)
            .zip(triangles)
            .filter_map(|(index, &corners)| Some((weld.triangle(corners)?, TriangleSource::Skin(index))));
        let mut solid = Self {
            points: weld.firsts.iter().map(|&first| positions[first as usize].as_dvec3()).collect(),
            triangles: welded.collect(),
        };
        solid.check_edges()?;
        let volume = solid.measure().0;
        if volume.abs() <= 1e-7 * (size as f64).powi(3) {
            return Err(Flaw::Flat);
        }
        solid.triangles.iter_mut().filter(|_| volume < 0.0).for_each(|(corners, _)| corners.reverse());
        Ok((solid, volume < 0.0))
    }

    fn check_edges(&self) -> Result<(), Flaw> {
        let mut uses: BTreeMap<[u32; 2], [usize; 2]> = BTreeMap::new();
        for [a, b] in self.triangles.iter().flat_map(|(corners, _)| edges_of(*corners)) {
            uses.entry([a.min(b), a.max(b)]).or_default()[usize::from(a < b)] += 1;
        }
        let find = |is_bad: fn([usize; 2]) -> bool, flaw: fn(usize, Vec3) -> Flaw| {
            let mut bad = uses.iter().filter(|(_, uses)| is_bad(**uses));
            let middle =
                |[a, b]: [u32; 2]| self.points[a as usize].midpoint(self.points[b as usize]).as_vec3();
            bad.next().map_or(Ok(()), |(edge, _)| Err(flaw(1 + bad.count(), middle(*edge))))
        };
        find(|[up, down]| up + down > 2, |edges, near| Flaw::NonManifold { edges, near })?;
        find(|[up, down]| up + down < 2, |edges, near| Flaw::Open { edges, near })?;
        find(|[up, down]| up != down, |edges, near| Flaw::Flipped { edges, near })
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    /// The volume, and its centre.
    pub fn measure(&self) -> (f64, DVec3) {
        let hub = self.points.first().copied().unwrap_or_default();
        let (volume, moment) =
            self.triangles.iter().fold((0.0, DVec3::ZERO), |(volume, moment), (triangle, _)| {
                let [a, b, c] = self.corners(*triangle).map(|corner| corner - hub);
                let own = a.cross(b).dot(c) / 6.0;
                (volume + own, moment + (a + b + c) * (own / 4.0))
            });
        (volume, hub + if volume == 0.0 { DVec3::ZERO } else { moment / volume })
    }

    /// Its separate lumps, the largest first, each with only its own points. A hollow stays with the largest.
    pub fn lumps(&self) -> Vec<Self> {
        let mut sets = DisjointSets::new(self.points.len());
        self.triangles
            .iter()
            .flat_map(|(corners, _)| edges_of(*corners))
            .for_each(|[a, b]| _ = sets.join(a as usize, b as usize));
        let mut shells: BTreeMap<usize, Vec<([u32; 3], TriangleSource)>> = BTreeMap::new();
        self.triangles
            .iter()
            .for_each(|face| shells.entry(sets.root(face.0[0] as usize)).or_default().push(*face));
        let mut shells: Vec<_> =
            shells.into_values().map(|faces| (self.part(&faces).measure().0, faces)).collect();
        shells.sort_by(|a, b| b.0.total_cmp(&a.0));
        while let Some((_, hollow)) = shells.pop_if(|shell| shell.0 <= 0.0) {
            shells.iter_mut().take(1).for_each(|largest| largest.1.extend(&hollow));
        }
        shells.iter().map(|(_, faces)| self.part(faces)).collect()
    }

    fn part(&self, faces: &[([u32; 3], TriangleSource)]) -> Self {
        let (mut numbers, mut points) = (BTreeMap::new(), Vec::new());
        let mut renumber = |corner: u32| {
            *numbers.entry(corner).or_insert_with(|| {
                points.push(self.points[corner as usize]);
                points.len() as u32 - 1
            })
        };
        let triangles = faces.iter().map(|(corners, origin)| (corners.map(&mut renumber), *origin)).collect();
        Self { points, triangles }
    }
}

pub(super) fn check(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<(), Flaw> {
    let is_whole = positions.iter().all(|point| point.is_finite() && point.abs().max_element() < 1e5)
        && triangles.iter().flatten().all(|&corner| (corner as usize) < positions.len());
    match (triangles.is_empty(), is_whole) {
        (true, _) => Err(Flaw::Empty),
        (_, false) => Err(Flaw::Damaged),
        _ => Ok(()),
    }
}
