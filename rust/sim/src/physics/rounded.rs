//! A rounded convex hull, as every part has. It is parry's own shape, with quicker answers to what is asked in every tick.

use crate::core::math::{Pose, Vec3, sphere};
use glam::{Mat3, Mat4, Vec3A, Vec4};
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere, BoundingVolume};
use rapier3d::parry::query::details::{
    local_point_projection_on_support_map, local_ray_intersection_with_support_map_with_params,
};
use rapier3d::parry::query::gjk::VoronoiSimplex;
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PolygonalFeature, PolygonalFeatureMap, RoundConvexPolyhedron, RoundShape,
    Shape, ShapeType, SupportMap, TypedShape,
};
use rapier3d::prelude::{MassProperties, SharedShape};
use std::sync::OnceLock;

/// A polyhedral core, swept by a ball.
#[derive(Clone)]
pub(crate) struct RoundedHull {
    core: Core,
    pub radius: f32,
    bounds: Aabb,
    ball: BoundingSphere,
    /// At a density of 1.
    mass: MassProperties,
    /// The normals' X, Y and Z and the offsets of planes that enclose it, four at a time. Only cloth and rope ask.
    planes: OnceLock<Vec<[Vec4; 4]>>,
}

#[derive(Clone)]
struct Core {
    /// Parry's own shape, which its continuous collision detection asks for.
    plain: RoundConvexPolyhedron,
    /// The X, Y and Z of four corners at a time. The last corner fills up the last four.
    lanes: Vec<[Vec4; 3]>,
}

impl RoundedHull {
    /// `None` if the points span no solid.
    pub fn around(points: &[Vec3], radius: f32) -> Option<SharedShape> {
        let polyhedron = ConvexPolyhedron::from_convex_hull(points)?;
        let lanes = polyhedron.points().chunks(4).map(|four| {
            [0, 1, 2].map(|axis| Vec4::from_array([0, 1, 2, 3].map(|at| four[at.min(four.len() - 1)][axis])))
        });
        Some(SharedShape::new(Self {
            radius,
            bounds: polyhedron.local_aabb().loosened(radius),
            ball: polyhedron.local_bounding_sphere().loosened(radius),
            mass: polyhedron.mass_properties(1.0),
            planes: OnceLock::new(),
            core: Core {
                lanes: lanes.collect(),
                plain: RoundShape { inner_shape: polyhedron, border_radius: radius },
            },
        }))
    }

    pub fn of(shape: &SharedShape) -> Option<&Self> {
        shape.as_shape()
    }

    /// Of the core.
    pub fn corners(&self) -> &[Vec3] {
        self.core.polyhedron().points()
    }

    /// The normal of the enclosing plane that a point is farthest in front of, and how far. That is a few
    /// millimetres short of the true distance at most, near the surface. `None` beyond `reach`.
    #[inline]
    pub fn nearest_plane(&self, point: Vec3A, reach: f32) -> Option<(Vec3A, f32)> {
        let planes = self.planes.get_or_init(|| self.enclosing_planes());
        let [x, y, z, reach] = [point.x, point.y, point.z, reach].map(Vec4::splat);
        let (mut best, mut found, mut indices) = (Vec4::MIN, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
        for four in planes {
            let distances = four[0] * x + four[1] * y + (four[2] * z - four[3]);
            if distances.cmpgt(reach).any() {
                return None;
            }
            found = Vec4::select(distances.cmpgt(best), indices, found);
            (best, indices) = (distances.max(best), indices + 4.0);
        }
        let distance = best.max_element();
        let index = Vec4::select(best.cmpeq(Vec4::splat(distance)), found, Vec4::ZERO).max_element() as usize;
        Some((Vec3A::from_array([0, 1, 2].map(|axis| planes[index / 4][axis][index % 4])), distance))
    }

    /// Its faces, but for those that are nearly one, and bevels wherever no face looks.
    fn enclosing_planes(&self) -> Vec<[Vec4; 4]> {
        /// Within these a face or a bevel adds nothing to an earlier plane.
        const SAME_FACE_COSINE: f32 = 0.995;
        const SAME_BEVEL_COSINE: f32 = 0.94;
        let faces = self.core.polyhedron().faces().iter().map(|face| (face.normal, SAME_FACE_COSINE));
        let mut normals: Vec<Vec3> = Vec::new();
        for (normal, alike) in faces.chain(sphere(64).map(|normal| (normal, SAME_BEVEL_COSINE))) {
            if normal.is_normalized() && normals.iter().all(|other| other.dot(normal) < alike) {
                normals.push(normal);
            }
        }
        let plane = |normal: Vec3| normal.extend(self.local_support_point_toward(normal).dot(normal));
        let lanes = normals.chunks(4).map(|four| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| plane(four[at.min(four.len() - 1)]));
            Mat4::from_cols(a, b, c, d).transpose().to_cols_array_2d().map(Vec4::from_array)
        });
        lanes.collect()
    }
}

impl Core {
    fn polyhedron(&self) -> &ConvexPolyhedron {
        &self.plain.inner_shape
    }

    /// How far along `direction` each corner is.
    fn extents(&self, direction: Vec3) -> impl Iterator<Item = Vec4> {
        self.lanes.iter().map(move |[x, y, z]| *x * direction.x + *y * direction.y + *z * direction.z)
    }

    /// For a point inside: the nearest face's normal, and how far behind that face it is.
    fn nearest_face(&self, point: Vec3) -> Option<(Vec3, f32)> {
        let depths = self.polyhedron().faces().iter().map(|face| {
            let corner = self.polyhedron().vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            (face.normal, face.normal.dot(self.polyhedron().points()[corner as usize] - point))
        });
        depths.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl SupportMap for Core {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let (mut best, mut found, mut indices) = (Vec4::MIN, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
        for extents in self.extents(direction) {
            found = Vec4::select(extents.cmpgt(best), indices, found);
            (best, indices) = (extents.max(best), indices + 4.0);
        }
        let first = Vec4::select(best.cmpeq(Vec4::splat(best.max_element())), found, Vec4::MAX).min_element();
        let corners = self.polyhedron().points();
        corners[(first as usize).min(corners.len() - 1)]
    }
}

impl PolygonalFeatureMap for Core {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        self.polyhedron().local_support_feature(direction, feature);
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl SupportMap for RoundedHull {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.local_support_point_toward(direction.normalize())
    }

    fn local_support_point_toward(&self, direction: Vec3) -> Vec3 {
        self.core.local_support_point(direction) + direction * self.radius
    }
}

impl RayCast for RoundedHull {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        reach: f32,
        is_solid: bool,
    ) -> Option<RayIntersection> {
        local_ray_intersection_with_support_map_with_params(
            self,
            &mut VoronoiSimplex::new(),
            ray,
            reach,
            is_solid,
        )
    }
}

impl PointQuery for RoundedHull {
    fn project_local_point(&self, point: Vec3, is_solid: bool) -> PointProjection {
        let nearest =
            local_point_projection_on_support_map(&self.core, &mut VoronoiSimplex::new(), point, true);
        let is_inside = nearest.is_inside || point.distance(nearest.point) <= self.radius;
        if is_inside && is_solid {
            return PointProjection::new(true, point);
        }
        let on_surface = match (point - nearest.point).try_normalize().filter(|_| !nearest.is_inside) {
            Some(outward) => nearest.point + outward * self.radius,
            None => self
                .core
                .nearest_face(point)
                .map_or(point, |(normal, depth)| point + normal * (depth + self.radius)),
        };
        PointProjection::new(is_inside, on_surface)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

impl Shape for RoundedHull {
    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.ball
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        let axes = Mat3::from_quat(pose.rotation.inverse());
        let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| {
            let widen = |[least, most]: [Vec4; 2], extents: Vec4| [least.min(extents), most.max(extents)];
            let [least, most] = self.core.extents(axis).fold([Vec4::MAX, Vec4::MIN], widen);
            [least.min_element() - self.radius, most.max_element() + self.radius]
        });
        let [least, most] = [0, 1].map(|end| pose.translation + Vec3::new(x[end], y[end], z[end]));
        Aabb::new(least, most)
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _subdivisions: u32) -> Option<Box<dyn Shape>> {
        let corners: Vec<Vec3> = self.corners().iter().map(|corner| *corner * scale).collect();
        Some(Self::around(&corners, self.radius)?.clone_dyn())
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        let mut scaled = self.mass;
        scaled.set_mass(self.mass.mass() * density, true);
        scaled
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::RoundConvexPolyhedron(&self.core.plain)
    }

    fn ccd_thickness(&self) -> f32 {
        self.bounds.half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.core.polyhedron().ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((&self.core, self.radius))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::math::{Quat, sphere};
    use crate::physics::PosedShape;

    #[test]
    fn it_has_the_surface_of_parrys_own_rounded_hull() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 0.4 - 0.2;
        let directions: Vec<Vec3> = sphere(20_000).collect();
        for count in 5..60 {
            let points: Vec<Vec3> = (0..count).map(|_| vector()).collect();
            let (own, plain) = (
                RoundedHull::around(&points, 0.02).unwrap(),
                SharedShape::round_convex_hull(&points, 0.02).unwrap(),
            );
            let (point, pose) =
                (vector(), Pose::from_parts(vector() * 1.5, Quat::from_scaled_axis(vector() * 9.0)));
            let surface = plain.as_support_map().unwrap();
            assert_eq!(
                own.as_support_map().unwrap().local_support_point(point),
                surface.local_support_point(point)
            );
            let boxes = [own.compute_aabb(&pose), plain.compute_aabb(&pose)];
            assert!(boxes[0].mins.distance(boxes[1].mins) + boxes[0].maxs.distance(boxes[1].maxs) < 1e-5);

            // Two convex things are as far apart as the widest gap between them along any direction.
            let widest = |nearest: &dyn Fn(Vec3) -> Vec3| {
                let gap = |way: &Vec3| way.dot(nearest(*way) - surface.local_support_point(*way));
                directions.iter().map(gap).fold(f32::MIN, f32::max)
            };
            let error = own.distance_to_local_point(point, false) - widest(&|_| point);
            assert!((-1e-4..4e-3).contains(&error), "a point is off by {error}");
            let [first, second] = [Pose::IDENTITY, pose].map(|pose| PosedShape { pose, shape: &own });
            let error = first.gap(&second)
                - first.depth_in(&second)
                - widest(&|way| surface.support_point(&pose, -way));
            assert!((-1e-4..4e-3).contains(&error), "a pair is off by {error}");
        }
    }
}
