//! Chunks, and the bonds between neighbours.

use super::solid::{ClosedMesh, Flaw, check};
use crate::core::DisjointSets;
use crate::core::math::{Pose, Vec3, sphere};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::details::closest_points_support_map_support_map;
use rapier3d::parry::query::{ClosestPoints, PointQuery};
use rapier3d::parry::shape::ConvexPolyhedron;
use rapier3d::parry::transformation::try_convex_hull;

/// A chunk's hull keeps its farthest corner in this many directions.
const HULL_DIRECTIONS: usize = 96;

/// Chunks are neighbours if their hulls are within this share of the whole's size.
const NEIGHBOURLY: f32 = 0.005;

/// A chunk that is too thin for a hull gets a box, which is at least this many metres from its middle to a side.
const THINNEST: f32 = 0.001;

#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// The corners of its convex hull.
    pub hull: Vec<Vec3>,
    pub volume: f32,
    pub centre: Vec3,
    /// Its number in each group that it is nested in, from the outermost in.
    pub lineage: Vec<u32>,
}

impl Chunk {
    /// A mesh that is not closed is taken to fill its hull.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]], lineage: Vec<u32>) -> Result<Self, Flaw> {
        check(positions, triangles)?;
        let bounds = Aabb::from_points(positions.iter().copied());
        let boxed =
            Aabb::from_half_extents(bounds.center(), bounds.half_extents().max(Vec3::splat(THINNEST)));
        let farthest = |way: Vec3| positions.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        let stretch = boxed.half_extents().recip();
        let corners: Vec<Vec3> = sphere(HULL_DIRECTIONS).filter_map(|way| farthest(way * stretch)).collect();
        let measure =
            |points: &[Vec3], faces: &[[u32; 3]]| Some(ClosedMesh::new(points, faces).ok()?.0.measure());
        let hull = try_convex_hull(&corners)
            .ok()
            .filter(|hull| ConvexPolyhedron::from_convex_hull(&hull.0).is_some());
        let hull = hull.and_then(|(points, faces)| Some((measure(&points, &faces)?, points)));
        let (filled, hull) =
            hull.unwrap_or(((boxed.volume().into(), boxed.center().as_dvec3()), boxed.vertices().to_vec()));
        let (volume, centre) = measure(positions, triangles).unwrap_or(filled);
        Ok(Self { hull, volume: volume as f32, centre: centre.as_vec3(), lineage })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bond {
    pub chunks: [usize; 2],
    /// Times the whole's hardness.
    pub hardness: f32,
}

pub struct Structure {
    pub(super) chunks: Vec<Chunk>,
    pub(super) bonds: Vec<Bond>,
    hulls: Vec<ConvexPolyhedron>,
}

impl Structure {
    /// Bonds each pair of neighbours, and then the nearest of the rest until all hang together.
    pub fn bonded(chunks: Vec<Chunk>, hardness_of: impl Fn(usize) -> f32) -> Option<Self> {
        let mut whole = Self::new(chunks, Vec::new())?;
        let boxes: Vec<Aabb> = whole.hulls.iter().map(ConvexPolyhedron::local_aabb).collect();
        let reach =
            NEIGHBOURLY * boxes.iter().copied().reduce(|all, own| all.merged(&own))?.extents().length();
        let touches = |&[a, b]: &[usize; 2]| {
            boxes[a].loosened(reach).intersects(&boxes[b])
                && closest_points_support_map_support_map(
                    &Pose::IDENTITY,
                    &whole.hulls[a],
                    &whole.hulls[b],
                    reach,
                ) != ClosestPoints::Disjoint
        };
        let all = (0..boxes.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let (mut pairs, mut others): (Vec<_>, Vec<_>) = all.partition(touches);
        let mut sets = DisjointSets::new(boxes.len());
        pairs.iter().for_each(|&[a, b]| _ = sets.join(a, b));
        let span = |&[a, b]: &[usize; 2]| whole.chunks[a].centre.distance(whole.chunks[b].centre);
        others.sort_by(|a, b| span(a).total_cmp(&span(b)));
        pairs.extend(others.into_iter().filter(|&[a, b]| sets.join(a, b)));
        let bond =
            |chunks @ [a, b]: [usize; 2]| Bond { chunks, hardness: hardness_of(a).min(hardness_of(b)) };
        whole.bonds = pairs.into_iter().map(bond).collect();
        Some(whole)
    }

    /// From stored data. `None` if that makes no sense.
    pub fn new(chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Option<Self> {
        let hull = |chunk: &Chunk| {
            let is_sound = chunk.volume > 0.0
                && chunk.volume.is_finite()
                && chunk.hull.iter().chain([&chunk.centre]).all(|point| point.is_finite());
            (is_sound && chunk.hull.len() >= 4).then(|| ConvexPolyhedron::from_convex_hull(&chunk.hull))?
        };
        let hulls: Vec<_> = chunks.iter().map(hull).collect::<Option<_>>()?;
        let is_sound =
            |bond: &Bond| bond.hardness > 0.0 && bond.chunks.iter().all(|&chunk| chunk < chunks.len());
        (!chunks.is_empty() && bonds.iter().all(is_sound)).then_some(Self { chunks, bonds, hulls })
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    pub(crate) fn hull_edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.hulls.iter().flat_map(|hull| {
            let edges = hull.edges_adj_to_face().iter().map(|&edge| hull.edges()[edge as usize].vertices);
            edges.map(|ends| ends.map(|end| hull.points()[end as usize]))
        })
    }

    /// How many groups a bond lies inside.
    pub(super) fn depth(&self, bond: &Bond) -> usize {
        let [a, b] = bond.chunks.map(|chunk| &self.chunks[chunk].lineage);
        a.iter().zip(b).take_while(|(a, b)| a == b).count()
    }

    pub(super) fn distance(&self, chunk: usize, point: Vec3) -> f32 {
        self.hulls[chunk].distance_to_local_point(point, true)
    }

    /// The volume of some chunks, and its centre.
    pub fn measure(&self, chunks: impl Iterator<Item = usize>) -> (f32, Vec3) {
        let add = |(volume, moment): (f32, Vec3), chunk: &Chunk| {
            (volume + chunk.volume, moment + chunk.centre * chunk.volume)
        };
        let (volume, moment) = chunks.map(|chunk| &self.chunks[chunk]).fold((0.0, Vec3::ZERO), add);
        (volume, moment / volume.max(f32::MIN_POSITIVE))
    }
}
