//! A character's skinned meshes and their blend shapes.

use super::SkeletonPose;
use crate::core::math::Vec3;
use crate::core::time_slicing::{WorkBudget, complete};
use glam::Affine3A;
use std::ops::Range;
use std::sync::Arc;

/// A vertex follows this many of its bones. Any weaker ones are left out.
const INFLUENCES: usize = 4;

/// Time-sliced work takes vertices in runs of this many.
const RUN: usize = 1024;

/// A vertex of the skin, in the space of the bone that moves it most.
#[derive(Clone, Copy, Debug)]
pub struct SkinPoint {
    pub bone: usize,
    pub position: Vec3,
}

/// One surface of a mesh, as the host has it.
pub struct Surface<'a> {
    /// For each bind, its bone and the transform from the mesh's space to that bone's.
    pub binds: &'a [Option<(usize, Affine3A)>],
    pub vertices: &'a [Vec3],
    /// The same number of binds for each vertex, with their weights.
    pub bones: &'a [i32],
    pub weights: &'a [f32],
    /// Three for each triangle. With none, the vertices are in that order themselves.
    pub indices: &'a [i32],
}

#[derive(Clone, Copy, Debug)]
struct Vertex {
    position: Vec3,
    /// Strongest first.
    binds: [u32; INFLUENCES],
    weights: [f32; INFLUENCES],
}

#[derive(Clone, Debug, Default)]
pub struct Skin {
    binds: Vec<(usize, Affine3A)>,
    vertices: Vec<Vertex>,
    triangles: Arc<Vec<[u32; 3]>>,
    /// For each blend shape, the vertices that it moves and how far.
    shapes: Arc<Vec<Vec<(u32, Vec3)>>>,
}

impl Skin {
    /// Vertices that are not finite, or that none of the skeleton's `bone_count` bones moves, are left out.
    /// Gives the number that each has here.
    pub fn add(&mut self, surface: &Surface, bone_count: usize) -> Vec<Option<u32>> {
        let Some(stride) = surface.weights.len().checked_div(surface.vertices.len()).filter(|n| *n > 0)
        else {
            return Vec::new();
        };
        let mut keep = |bind: &Option<(usize, Affine3A)>| {
            self.binds.push(bind.filter(|(bone, pose)| *bone < bone_count && pose.is_finite())?);
            Some(self.binds.len() as u32 - 1)
        };
        let binds: Vec<Option<u32>> = surface.binds.iter().map(&mut keep).collect();
        let influences = surface.bones.chunks(stride).zip(surface.weights.chunks(stride));
        let mut pulls = Vec::with_capacity(stride);
        let mut add_vertex = |(&position, (bones, weights)): (&Vec3, (&[i32], &[f32]))| {
            pulls.clear();
            pulls.extend(bones.iter().zip(weights).filter_map(|(&bind, &weight)| {
                Some(((*binds.get(bind as usize)?)?, weight)).filter(|_| weight > 0.0 && weight.is_finite())
            }));
            pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
            pulls.truncate(INFLUENCES);
            let (strongest, sum) = (pulls.first()?.0, pulls.iter().map(|pull| pull.1).sum::<f32>());
            let pull = |index: usize| pulls.get(index).copied().unwrap_or((strongest, 0.0));
            self.vertices.push(Vertex {
                position: Some(position).filter(|position| position.is_finite())?,
                binds: std::array::from_fn(|index| pull(index).0),
                weights: std::array::from_fn(|index| pull(index).1 / sum),
            });
            Some(self.vertices.len() as u32 - 1)
        };
        let kept: Vec<Option<u32>> = surface.vertices.iter().zip(influences).map(&mut add_vertex).collect();
        let in_order: Vec<i32> =
            (0..if surface.indices.is_empty() { kept.len() as i32 } else { 0 }).collect();
        Arc::make_mut(&mut self.triangles).extend(
            surface.indices.chunks_exact(3).chain(in_order.chunks_exact(3)).filter_map(|corners| {
                let corner = |index: usize| *kept.get(corners[index] as usize)?;
                Some([corner(0)?, corner(1)?, corner(2)?])
            }),
        );
        kept
    }

    /// Says how a blend shape moves the vertices that [`Self::add`] has numbered. Shapes are numbered through all meshes.
    pub fn add_offsets(
        &mut self,
        shape: usize,
        vertices: &[Option<u32>],
        offsets: impl Iterator<Item = Vec3>,
    ) {
        let shapes = Arc::make_mut(&mut self.shapes);
        shapes.resize(shapes.len().max(shape + 1), Vec::new());
        let moves =
            vertices.iter().zip(offsets).filter(|(_, offset)| offset.is_finite() && *offset != Vec3::ZERO);
        shapes[shape].extend(moves.filter_map(|(vertex, offset)| Some(((*vertex)?, offset))));
    }

    /// For each blend shape, the vertices that it moves and how far, in the mesh's space.
    pub(crate) fn shapes(&self) -> &[Vec<(u32, Vec3)>] {
        &self.shapes
    }

    /// With these shapes applied, at these weights.
    pub fn blended(&self, weights: &[(usize, f32)]) -> Self {
        complete(self.blended_sliced(weights, &mut WorkBudget::default()))
    }

    pub(crate) async fn blended_sliced(&self, weights: &[(usize, f32)], budget: &mut WorkBudget) -> Self {
        let mut vertices = Vec::with_capacity(self.vertices.len());
        for run in self.vertices.chunks(RUN) {
            vertices.extend_from_slice(run);
            budget.spend(8 * run.len()).await;
        }
        for &(shape, weight) in weights.iter().filter(|own| own.1 != 0.0 && own.1.is_finite()) {
            for run in self.shapes.get(shape).into_iter().flat_map(|offsets| offsets.chunks(RUN)) {
                run.iter()
                    .for_each(|&(vertex, offset)| vertices[vertex as usize].position += offset * weight);
                budget.spend(2 * run.len()).await;
            }
        }
        Self {
            vertices,
            binds: self.binds.clone(),
            triangles: self.triangles.clone(),
            shapes: self.shapes.clone(),
        }
    }

    /// The vertices in runs that are short enough for time-sliced work.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = self.vertices.len();
        (0..count).step_by(RUN).map(move |start| start..count.min(start + RUN))
    }

    /// A vertex after it has been moved in the mesh's space.
    pub(crate) fn point(&self, vertex: usize, offset: Vec3) -> SkinPoint {
        let vertex = &self.vertices[vertex];
        let (bone, bind) = self.binds[vertex.binds[0] as usize];
        SkinPoint { bone, position: bind.transform_point3(vertex.position + offset) }
    }

    pub fn points(&self) -> Vec<SkinPoint> {
        (0..self.vertices.len()).map(|vertex| self.point(vertex, Vec3::ZERO)).collect()
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The bone that moves a vertex most.
    pub fn bone_of(&self, vertex: u32) -> usize {
        self.binds[self.vertices[vertex as usize].binds[0] as usize].0
    }

    /// Where a vertex is in `pose`.
    pub fn position(&self, vertex: u32, pose: &SkeletonPose) -> Vec3 {
        let vertex = &self.vertices[vertex as usize];
        let pulls = vertex.binds.iter().zip(vertex.weights).take_while(|(_, weight)| *weight > 0.0);
        pulls
            .map(|(&bind, weight)| {
                let (bone, bind) = &self.binds[bind as usize];
                pose.global(*bone).point(bind.transform_point3(vertex.position)) * weight
            })
            .sum()
    }
}
