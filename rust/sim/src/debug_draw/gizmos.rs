//! The gizmos of cloth, ropes and breakable things, and the brush that paints a cloth.

use super::{DebugColour, DebugGeometry};
use crate::body::surface::SurfacePoint;
use crate::core::math::Vec3;
use crate::fracture::Structure;
use crate::soft::cloth::{Pattern, SourceMesh};
use glam::Affine3A;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;

/// The radius of the mark on a pin or a knot, in metres.
const MARK: f32 = 0.012;

impl SourceMesh {
    fn faces<'a>(&'a self, points: &'a [Vec3]) -> impl Iterator<Item = ([usize; 3], [Vec3; 3])> {
        let corners = self.triangles.iter().map(|corners| corners.map(|corner| corner as usize));
        corners
            .filter(|corners| corners.iter().all(|&corner| corner < points.len()))
            .map(|corners| (corners, corners.map(|corner| points[corner])))
    }

    /// Tints each triangle by its least free corner: pinned, held to less than `most`, or free. Over that goes the net.
    pub fn sketch(&self, pattern: Option<&Pattern>, frames: &[Affine3A], most: f32) -> DebugGeometry {
        let (points, mut sketch) = (self.posed(frames), DebugGeometry::default());
        sketch.veils.extend(self.faces(&points).map(|(corners, face)| {
            match corners.map(|corner| self.freedoms[corner]).into_iter().fold(f32::INFINITY, f32::min) {
                0.0 => (face, DebugColour::Past),
                least if least < most => (face, DebugColour::Selected),
                _ => (face, DebugColour::Support),
            }
        }));
        if let Some(pattern) = pattern {
            sketch.lines.extend(
                pattern
                    .edges()
                    .map(|edge| (edge.map(|end| pattern.skinned(end, frames)), DebugColour::Shape)),
            );
            (0..pattern.pinned_count()).for_each(|pin| sketch.mark(pattern.skinned(pin, frames)));
        }
        sketch
    }

    /// The vertices within `radius` of where a ray first meets the mesh. `None` if it misses.
    pub fn under_brush(&self, frames: &[Affine3A], ray: &Ray, radius: f32) -> Option<Vec<usize>> {
        let points = self.posed(frames);
        let hits = self
            .faces(&points)
            .filter_map(|(_, face)| Triangle::from(face).cast_local_ray(ray, f32::MAX, false));
        let spot = ray.point_at(hits.reduce(f32::min)?);
        Some((0..points.len()).filter(|&vertex| points[vertex].distance(spot) <= radius).collect())
    }
}

impl DebugGeometry {
    fn mark(&mut self, at: Vec3) {
        Vec3::AXES
            .into_iter()
            .for_each(|axis| self.line(at - axis * MARK, at + axis * MARK, DebugColour::Past));
    }

    /// A rope's links, its thickness at each joint, and the `knots` that its ends are tied at.
    pub fn rope(points: &[Vec3], radius: f32, knots: [Option<Vec3>; 2]) -> Self {
        let mut sketch = Self::default();
        sketch.path(points, DebugColour::Selected);
        for link in points.windows(2) {
            sketch.disc(
                SurfacePoint { point: link[1], normal: (link[1] - link[0]).normalize_or(Vec3::Y) },
                radius,
                DebugColour::Shape,
            );
        }
        for (knot, end) in
            knots.into_iter().zip([points.first(), points.last()]).filter_map(|(knot, end)| knot.zip(end))
        {
            sketch.mark(knot);
            sketch.line(knot, *end, DebugColour::Past);
        }
        sketch
    }

    /// Each chunk's hull, and a line between the centres of each bonded pair.
    pub fn chunks(structure: &Structure, place: Affine3A) -> Self {
        let bond = |bond: &crate::fracture::Bond| {
            (bond.chunks.map(|chunk| structure.chunks()[chunk].centre), DebugColour::Selected)
        };
        let lines = structure
            .hull_edges()
            .map(|edge| (edge, DebugColour::Shape))
            .chain(structure.bonds().iter().map(bond));
        Self {
            lines: lines.map(|(ends, ink)| (ends.map(|end| place.transform_point3(end)), ink)).collect(),
            ..Self::default()
        }
    }
}
