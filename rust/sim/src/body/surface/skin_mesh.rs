//! The skin of a body that stands with its arms down, sorted into parts, for casting rays at.

use crate::core::math::Vec3;
use crate::core::time_slicing::WorkBudget;
use crate::rig::{Humanoid, SkeletonPose, Skin};
use crate::{Part, PartSet};
use rapier3d::parry::query::details::local_ray_intersection_with_triangle;
use rapier3d::prelude::Ray;
use std::sync::Arc;

pub(crate) struct SkinMesh {
    pub skin: Arc<Skin>,
    positions: Vec<Vec3>,
    /// Each part's triangles, with the centre and the radius of a ball round each.
    triangles: [Vec<(u32, Vec3, f32)>; Part::COUNT],
    /// Whether each bone is the strongest for some vertex.
    pub is_weighted: Vec<bool>,
}

/// A point of a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinHit {
    pub corners: [u32; 3],
    pub weights: Vec3,
    pub point: Vec3,
}

impl SkinMesh {
    pub async fn new(
        humanoid: &Humanoid,
        skin: Arc<Skin>,
        pose: &SkeletonPose,
        budget: &mut WorkBudget,
    ) -> Self {
        /// The work for a vertex or a triangle, in the units of [`WorkBudget`].
        const WORK: usize = 25;
        let (mut positions, mut is_weighted) =
            (Vec::with_capacity(skin.vertex_count()), vec![false; humanoid.skeleton().bones().len()]);
        for vertex in 0..skin.vertex_count() as u32 {
            positions.push(skin.position(vertex, pose));
            is_weighted[skin.bone_of(vertex)] = true;
            budget.spend(WORK).await;
        }
        let mut triangles: [Vec<_>; Part::COUNT] = Default::default();
        for (index, corners) in skin.triangles().iter().enumerate() {
            budget.spend(WORK).await;
            let points = corners.map(|corner| positions[corner as usize]);
            let centre = points.into_iter().sum::<Vec3>() / 3.0;
            let radius = points.into_iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
            let owners: PartSet =
                corners.iter().filter_map(|&corner| humanoid.owner(skin.bone_of(corner))).collect();
            owners.iter().for_each(|part| triangles[part as usize].push((index as u32, centre, radius)));
        }
        Self { skin, positions, triangles, is_weighted }
    }

    /// The triangles of `parts` that come within `margin` of a ray.
    pub fn near(&self, parts: PartSet, origin: Vec3, direction: Vec3, margin: f32) -> Vec<u32> {
        let is_near = |(_, centre, radius): &&(u32, Vec3, f32)| {
            let offset = *centre - origin;
            (offset - direction * offset.dot(direction).max(0.0)).length_squared() < (radius + margin).powi(2)
        };
        parts
            .iter()
            .flat_map(|part| self.triangles[part as usize].iter().filter(is_near))
            .map(|found| found.0)
            .collect()
    }

    /// Where a ray passes the last of these triangles.
    pub fn last_exit(&self, triangles: &[u32], origin: Vec3, direction: Vec3) -> Option<SkinHit> {
        // Many rays lie in the plane of symmetry, where they could slip between two triangles.
        let origin = origin + Vec3::new(3.1e-5, 1.7e-5, 2.3e-5);
        let hits = triangles.iter().filter_map(|&triangle| {
            let corners = self.skin.triangles()[triangle as usize];
            let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
            let (hit, weights) = local_ray_intersection_with_triangle(a, b, c, &Ray::new(origin, direction))?;
            Some((
                hit.time_of_impact,
                SkinHit { corners, weights, point: origin + direction * hit.time_of_impact },
            ))
        });
        hits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }
}
