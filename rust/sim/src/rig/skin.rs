//! A character's skinned meshes, with their blend shapes applied.

use super::SkeletonPose;
use crate::math::Vec3;
use glam::Affine3A;

/// A vertex follows this many of its bones. Any weaker ones are left out.
const INFLUENCES: usize = 4;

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
    triangles: Vec<[u32; 3]>,
}

impl Skin {
    /// Vertices that are not finite, or that none of the skeleton's `bone_count` bones moves, are left out.
    pub fn add(&mut self, surface: &Surface, bone_count: usize) {
        let Some(stride) = surface.weights.len().checked_div(surface.vertices.len()).filter(|n| *n > 0)
        else {
            return;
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
        self.triangles.extend(surface.indices.chunks_exact(3).chain(in_order.chunks_exact(3)).filter_map(
            |corners| {
                let corner = |index: usize| *kept.get(corners[index] as usize)?;
                Some([corner(0)?, corner(1)?, corner(2)?])
            },
        ));
    }

    pub fn points(&self) -> Vec<SkinPoint> {
        let point = |vertex: &Vertex| {
            let (bone, bind) = self.binds[vertex.binds[0] as usize];
            SkinPoint { bone, position: bind.transform_point3(vertex.position) }
        };
        self.vertices.iter().map(point).collect()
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
