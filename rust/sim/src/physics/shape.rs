//! The host's collision shapes, as Rapier's.

use super::{LARGE_MESH_TRIANGLES, LargeMesh, MeshDef};
use crate::core::math::{Pose, Vec3, frame, sphere};
use glam::{Affine3A, Mat3};
use rapier3d::prelude::*;
use std::sync::Arc;

/// Longer boxes and triangles are cut up, in metres. In single precision, a query against a
/// kilometre-wide floor is off by a decimetre.
const TILE: f32 = 32.0;

/// About the most pieces that one box or triangle is cut into.
const MAX_TILES: u32 = 4096;

/// A shape as the host describes it. Round ones stand along Y.
#[derive(Clone, Debug, PartialEq)]
pub enum ShapeDef {
    Sphere {
        radius: f32,
    },
    Box {
        half_extents: Vec3,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Convex {
        points: Vec<Vec3>,
    },
    Mesh(Arc<MeshDef>),
    /// Everything behind a plane.
    HalfSpace {
        normal: Vec3,
        distance: f32,
    },
}

/// A built shape, which is cheap to clone and to share between colliders.
#[derive(Clone)]
pub struct Geometry {
    pub(crate) shape: SharedShape,
    pub(crate) offset: Pose,
}

impl Geometry {
    /// Splits a transform into the pose of a collider and the stretch to [build](Self::new) its
    /// shape with. `None` if the transform is non-finite or flattened.
    pub fn split(transform: Affine3A) -> Option<(Pose, Mat3)> {
        let basis = Mat3::from(transform.matrix3);
        if !transform.is_finite() || basis.determinant().abs() < 1e-12 {
            return None;
        }
        let rotation = frame(basis.x_axis, basis.y_axis);
        Some((
            Pose::from_parts(transform.translation.into(), rotation),
            Mat3::from_quat(rotation.inverse()) * basis,
        ))
    }

    /// `None` if the shape is empty or degenerate, so that nothing could collide with it.
    pub fn new(def: &ShapeDef, stretch: Mat3) -> Option<Self> {
        let scale = Vec3::new(stretch.x_axis.length(), stretch.y_axis.length(), stretch.z_axis.length());
        let across = (scale.x + scale.z) / 2.0;
        let size = |value: f32| (value.is_finite() && value > 0.0).then_some(value);
        let mut offset = Pose::IDENTITY;
        let shape = match def {
            ShapeDef::Sphere { radius } => SharedShape::ball(size(radius * scale.element_sum() / 3.0)?),
            ShapeDef::Box { half_extents } => {
                let half = (half_extents.abs() * scale).max(Vec3::splat(1e-4));
                tiled_box(Vec3::new(size(half.x)?, size(half.y)?, size(half.z)?))
            }
            ShapeDef::Capsule { radius, height } => {
                let radius = size(radius * across)?;
                SharedShape::capsule_y((size(height * scale.y)? / 2.0 - radius).max(0.0), radius)
            }
            ShapeDef::Cylinder { radius, height } => {
                SharedShape::cylinder(size(height * scale.y)? / 2.0, size(radius * across)?)
            }
            ShapeDef::Convex { points } => convex(points.iter().map(|point| stretch * *point).collect())?,
            ShapeDef::Mesh(mesh) => mesh.build(stretch, None)?,
            ShapeDef::HalfSpace { normal, distance } => {
                offset = Pose::from_translation(stretch * (*normal * *distance));
                SharedShape::halfspace((stretch.inverse().transpose() * *normal).try_normalize()?)
            }
        };
        offset.is_finite().then_some(Self { shape, offset })
    }
}

/// A shape of the level.
#[derive(Clone)]
pub enum SceneryGeometry {
    Built(Geometry),
    /// The host has to have it [built](LargeMesh::build).
    Large(Arc<LargeMesh>),
}

impl SceneryGeometry {
    /// Like [`Geometry::new`], but quick for any mesh.
    pub fn new(def: &ShapeDef, stretch: Mat3) -> Option<Self> {
        match def {
            ShapeDef::Mesh(mesh) if mesh.triangle_count() > LARGE_MESH_TRIANGLES => {
                Some(Self::Large(Arc::new(LargeMesh::new(mesh.clone(), stretch))))
            }
            _ => Geometry::new(def, stretch).map(Self::Built),
        }
    }
}

/// A part's convex shape, for the host to copy. Two are equal if they are the very same shape.
#[derive(Clone)]
pub struct Hull(pub(super) SharedShape);

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.0, &other.0.0)
    }
}

impl Eq for Hull {}

impl std::hash::Hash for Hull {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0.0).cast::<()>().hash(hasher);
    }
}

impl Hull {
    /// The tightest box round it at `pose`.
    pub fn bounds(&self, pose: &Pose) -> super::Bounds {
        self.0.compute_aabb(pose)
    }

    /// Points on the surface, whose convex hull is close to the shape.
    pub fn points(&self, count: usize) -> impl Iterator<Item = Vec3> {
        self.0
            .as_support_map()
            .into_iter()
            .flat_map(move |shape| sphere(count).map(|direction| shape.local_support_point(direction)))
    }
}

fn tiled_box(half_extents: Vec3) -> SharedShape {
    let counts = (half_extents * 2.0 / TILE).ceil();
    let counts = (counts / (counts.element_product() / MAX_TILES as f32).sqrt().max(1.0))
        .ceil()
        .min(Vec3::splat(MAX_TILES as f32).powf(0.5));
    let half = half_extents / counts;
    let (tile, counts) = (SharedShape::cuboid(half.x, half.y, half.z), counts.as_uvec3());
    let place = |index: u32| {
        let cell =
            glam::UVec3::new(index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y));
        (Pose::from_translation((cell.as_vec3() * 2.0 + 1.0) * half - half_extents), tile.clone())
    };
    if counts == glam::UVec3::ONE {
        tile
    } else {
        SharedShape::compound((0..counts.element_product()).map(place).collect())
    }
}

/// Halves a triangle across its longest edge until no edge is long.
pub(super) fn tiled_triangle(triangle: [Vec3; 3]) -> impl Iterator<Item = [Vec3; 3]> {
    let (mut first, mut pending) = (Some((triangle, 1)), Vec::new());
    std::iter::from_fn(move || {
        loop {
            let (mut corners, pieces) = first.take().or_else(|| pending.pop())?;
            let edges = Vec3::from_array([0, 1, 2].map(|at| corners[at].distance(corners[(at + 1) % 3])));
            if edges.max_element() <= TILE || pieces >= MAX_TILES {
                return Some(corners);
            }
            corners.rotate_left(edges.max_position());
            let [a, b, c] = corners;
            pending.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(|half| (half, 2 * pieces)));
        }
    })
}

/// A flat set of points is given a millimetre of thickness.
fn convex(mut points: Vec<Vec3>) -> Option<SharedShape> {
    points.retain(|point| point.is_finite());
    if points.len() < 3 {
        return None;
    }
    SharedShape::convex_hull(&points).or_else(|| {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 1e-3);
        let thickened: Vec<Vec3> =
            points.iter().flat_map(|point| corners.map(|corner| *point + corner)).collect();
        SharedShape::convex_hull(&thickened)
    })
}
