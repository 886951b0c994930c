//! The drawn mesh that a cloth is made from, and how free each of its vertices is.

use crate::core::math::Vec3;
use crate::core::weld::Weld;
use glam::Affine3A;
use std::fmt;

/// The most vertices that a cloth's mesh has, and the most of them that are loose. Those are moved in every tick.
pub const MAX_VERTICES: usize = 250_000;
pub const MAX_LOOSE_VERTICES: usize = 30_000;

/// The top edge is this share of the mesh's height.
const TOP_EDGE: f32 = 0.02;

/// The frames that a vertex follows, and by how much.
pub type Binding = [(u16, f32); 4];

#[derive(Clone, Default)]
pub struct SourceMesh {
    /// In the mesh's own space.
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Empty for a mesh that follows its first frame alone.
    pub bindings: Vec<Binding>,
    /// What takes the mesh to the world in the rest pose, for each frame.
    pub rest: Vec<Affine3A>,
    /// How many metres each vertex may stray from its skinned position. Zero pins it.
    pub freedoms: Vec<f32>,
}

/// Why a mesh cannot be cloth. Its `Display` text is what the user reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Empty,
    Damaged,
    Oversized { vertices: usize },
    TooLoose { vertices: usize },
    AllPinned,
    TooManyPieces { most: usize },
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(
                out,
                "the mesh has no triangles with an area. Give the MeshInstance3D a mesh that has."
            ),
            Self::Damaged => write!(
                out,
                "the mesh has non-finite vertices, or refers to vertices or bones that it lacks. Export it again."
            ),
            Self::Oversized { vertices } => write!(
                out,
                "the mesh has {vertices} vertices, and cloth takes {MAX_VERTICES} at most. Make the cloth a mesh of its own, or simplify it."
            ),
            Self::TooLoose { vertices } => write!(
                out,
                "{vertices} of the mesh's vertices are loose, and cloth moves {MAX_LOOSE_VERTICES} at most. Simplify the mesh, or pin more of it."
            ),
            Self::AllPinned => {
                write!(out, "every vertex is pinned, so nothing can move. Paint some loose, or change pins.")
            }
            Self::TooManyPieces { most } => write!(
                out,
                "the mesh falls into too many separate pieces for {most} simulated vertices. Raise max_vertices, or weld_distance."
            ),
        }
    }
}

impl SourceMesh {
    pub fn binding(&self, vertex: usize) -> Binding {
        self.bindings.get(vertex).copied().unwrap_or([(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)])
    }

    /// What takes a vertex to the world while the frames are `frames`.
    pub fn skinning(&self, vertex: usize, frames: &[Affine3A]) -> Affine3A {
        let weighed = self
            .binding(vertex)
            .into_iter()
            .filter_map(|(at, weight)| Some((frames.get(at as usize)?, weight)));
        weighed.fold(Affine3A::ZERO, |sum, (frame, weight)| Affine3A {
            matrix3: sum.matrix3 + frame.matrix3 * weight,
            translation: sum.translation + frame.translation * weight,
        })
    }

    pub fn posed(&self, frames: &[Affine3A]) -> Vec<Vec3> {
        let vertices = self.positions.iter().enumerate();
        vertices.map(|(vertex, &position)| self.skinning(vertex, frames).transform_point3(position)).collect()
    }

    /// Freedoms that pin the highest vertices and leave the rest quite free. A level mesh has no top edge.
    pub fn hung_by_its_top(&self) -> Vec<f32> {
        let heights: Vec<f32> = self.posed(&self.rest).iter().map(|point| point.y).collect();
        let [least, most] =
            [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap_or(0.0));
        let is_pinned = |height: f32| most - least > 0.01 && most - height <= TOP_EDGE * (most - least);
        heights.into_iter().map(|height| if is_pinned(height) { 0.0 } else { f32::INFINITY }).collect()
    }

    /// The rest positions, and their spots.
    pub(super) fn weld(&self, distance: f32) -> Result<(Vec<Vec3>, Weld), Flaw> {
        let vertices = self.positions.len();
        if vertices > MAX_VERTICES {
            return Err(Flaw::Oversized { vertices });
        }
        let is_whole = self.freedoms.len() == vertices
            && !self.rest.is_empty()
            && self.triangles.iter().flatten().all(|&corner| (corner as usize) < vertices)
            && self.bindings.iter().flatten().all(|&(frame, _)| (frame as usize) < self.rest.len());
        let posed = self.posed(&self.rest);
        if !is_whole || !posed.iter().all(|point| point.abs().max_element() < 1e5 && point.is_finite()) {
            return Err(Flaw::Damaged);
        }
        let weld = Weld::new(&posed, distance);
        Ok((posed, weld))
    }
}
