//! Splits a closed mesh into the Voronoi cells of seeded points inside it.

use super::clip::Polyhedron;
use super::solid::{ClosedMesh, Flaw, MAX_CHUNKS, TriangleSource};
use crate::core::math::Vec3;
use fastrand::Rng;
use glam::DVec3;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;

/// Each point is the best of this many tries at being far from the others, so that no cell is a crumb.
const TRIES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub cells: usize,
    /// The cells that each of those is split into. 1 leaves it whole.
    pub inner_cells: usize,
    pub seed: u64,
}

/// A closed piece of a mesh. Its triangles run the way that the mesh's do.
pub struct Shard {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<([u32; 3], TriangleSource)>,
    /// Its number among the pieces of each split that made it.
    pub lineage: Vec<u32>,
}

/// A cell of a concave mesh may hold several lumps, and each is a shard.
pub fn shatter(positions: &[Vec3], triangles: &[[u32; 3]], recipe: Recipe) -> Result<Vec<Shard>, Flaw> {
    let (solid, is_turned) = ClosedMesh::new(positions, triangles)?;
    let chunks = recipe.cells.saturating_mul(recipe.inner_cells);
    if chunks > MAX_CHUNKS {
        return Err(Flaw::TooManyChunks { chunks });
    }
    let (mut random, mut shards) = (Rng::with_seed(recipe.seed), Vec::new());
    for (outer, piece) in (0..).zip(split(&solid, recipe.cells, &mut random)) {
        for (inner, mut piece) in (0..).zip(split(&piece, recipe.inner_cells, &mut random)) {
            piece.triangles.iter_mut().filter(|_| is_turned).for_each(|(corners, _)| corners.reverse());
            let positions = piece.points.iter().map(|point| point.as_vec3()).collect();
            shards.push(Shard { positions, triangles: piece.triangles, lineage: vec![outer, inner] });
        }
    }
    if shards.len() > MAX_CHUNKS { Err(Flaw::TooManyChunks { chunks: shards.len() }) } else { Ok(shards) }
}

fn split(solid: &ClosedMesh, cells: usize, random: &mut Rng) -> Vec<ClosedMesh> {
    if cells < 2 {
        return vec![solid.clone()];
    }
    let (sites, whole) = (scatter(solid, cells, random), Polyhedron::new(solid));
    let cell = |&site: &DVec3| {
        let (mut cell, mut others) = (whole.clone(), sites.clone());
        others.sort_by(|a, b| a.distance(site).total_cmp(&b.distance(site)));
        for other in others.into_iter().skip(1) {
            if other.distance(site) > 2.0 * cell.reach_from(site) {
                break;
            }
            let normal = (other - site).normalize();
            cell.clip(normal, normal.dot(site.midpoint(other)));
        }
        cell.into_solid().lumps()
    };
    sites.iter().flat_map(cell).collect()
}

/// Points inside, each on the chord that runs inward from a spot on the surface. A thin wall is as easy as a block.
fn scatter(solid: &ClosedMesh, count: usize, random: &mut Rng) -> Vec<DVec3> {
    let faces: Vec<Triangle> = solid
        .triangles
        .iter()
        .map(|(corners, _)| solid.corners(*corners).map(|corner| corner.as_vec3()).into())
        .collect();
    let areas: Vec<f32> = faces
        .iter()
        .scan(0.0, |sum, face| {
            *sum += face.scaled_normal().length();
            Some(*sum)
        })
        .collect();
    let mut inside = || {
        let share = random.f32() * areas[areas.len() - 1];
        let own = areas.partition_point(|area| *area < share).min(faces.len() - 1);
        let (face, [u, v]) = (&faces[own], [random.f32().sqrt(), random.f32()]);
        let ray = Ray::new(face.a.lerp(face.b.lerp(face.c, v), u), -face.scaled_normal().normalize_or_zero());
        let backs = faces.iter().filter(|other| other.scaled_normal().dot(ray.dir) > 0.0);
        let depth = backs.filter_map(|other| other.cast_local_ray(&ray, f32::MAX, false)).reduce(f32::min);
        ray.point_at(depth.unwrap_or(0.0) * (0.1 + 0.8 * random.f32())).as_dvec3()
    };
    let mut sites: Vec<DVec3> = Vec::new();
    for _ in 0..count {
        let room =
            |point: DVec3| (point, sites.iter().map(|site| site.distance(point)).fold(f64::MAX, f64::min));
        let best = (0..TRIES).map(|_| room(inside())).max_by(|a, b| a.1.total_cmp(&b.1));
        sites.extend(best.filter(|best| best.1 > 1e-9).map(|best| best.0));
    }
    sites
}
