//! The host's triangle meshes and height maps.
//!
//! Making one ready for collision takes over a microsecond a triangle. So the host has a large one built off the tick,
//! and until then each body stands on a small *patch* that is cut from it.

use super::{BoundingVolume, Bounds, BoundsExt};
use crate::core::math::{Pose, Vec3};
use glam::{Mat3, Vec3A};
use rapier3d::parry::shape::TriMeshFlags;
use rapier3d::prelude::SharedShape;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A mesh with more triangles than this is large.
pub const LARGE_MESH_TRIANGLES: usize = 1000;

/// The triangles under each box of the index.
const RUN: usize = 64;

/// An array that the host owns, and that is too long to copy in a tick.
pub type SharedArray<T> = Arc<dyn AsRef<[T]> + Send + Sync>;

enum Triangles {
    Listed(SharedArray<Vec3>),
    Grid { width: usize, heights: SharedArray<f32> },
}

/// A mesh in its own space. Two are equal if they are the very same.
pub struct MeshDef {
    triangles: Triangles,
    /// A box round each run of triangles. Neighbours in a list are mostly neighbours in space.
    index: OnceLock<Vec<Bounds>>,
}

impl PartialEq for MeshDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for MeshDef {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a mesh of {} triangles", self.triangle_count())
    }
}

impl MeshDef {
    /// Three corners a triangle, clockwise from the front.
    pub fn from_corners(corners: SharedArray<Vec3>) -> Self {
        Self { triangles: Triangles::Listed(corners), index: OnceLock::new() }
    }

    /// Rows along X, one unit apart and centred on the origin. Non-finite heights are holes. It becomes triangles, since
    /// Rapier's height field has no holes at single heights and no shear.
    pub fn from_heights(width: usize, heights: SharedArray<f32>) -> Self {
        Self { triangles: Triangles::Grid { width: width.max(1), heights }, index: OnceLock::new() }
    }

    pub fn triangle_count(&self) -> usize {
        match &self.triangles {
            Triangles::Listed(corners) => (**corners).as_ref().len() / 3,
            Triangles::Grid { width, heights } => {
                2 * (width - 1) * ((**heights).as_ref().len() / width).saturating_sub(1)
            }
        }
    }

    fn for_each_triangle(&self, numbers: Range<usize>, mut visit: impl FnMut([Vec3; 3])) {
        match &self.triangles {
            Triangles::Listed(corners) => {
                (**corners).as_ref().as_chunks().0[numbers].iter().copied().for_each(visit)
            }
            Triangles::Grid { width, heights } => {
                let heights = (**heights).as_ref();
                let centre = Vec3::new(*width as f32 - 1.0, 0.0, (heights.len() / width) as f32 - 1.0) / 2.0;
                let at = |x: usize, z: usize| Vec3::new(x as f32, heights[z * width + x], z as f32) - centre;
                for number in numbers {
                    let (x, z) = (number / 2 % (width - 1), number / 2 / (width - 1));
                    visit(match number % 2 {
                        0 => [at(x, z), at(x + 1, z), at(x, z + 1)],
                        _ => [at(x + 1, z), at(x + 1, z + 1), at(x, z + 1)],
                    });
                }
            }
        }
    }

    fn run(&self, run: usize) -> Range<usize> {
        run * RUN..((run + 1) * RUN).min(self.triangle_count())
    }

    /// Reads every triangle once, at the first call. The host may call it ahead, from any thread.
    pub fn index(&self) -> &[Bounds] {
        let of_run = |run: usize| {
            let (mut least, mut most) = (Vec3A::MAX, Vec3A::MIN);
            self.for_each_triangle(self.run(run), |corners| {
                let [a, b, c] = corners.map(Vec3A::from);
                if (a + b + c).is_finite() {
                    (least, most) = (least.min(a).min(b).min(c), most.max(a).max(b).max(c));
                }
            });
            Bounds::new(least.into(), most.into())
        };
        self.index.get_or_init(|| (0..self.triangle_count().div_ceil(RUN)).map(of_run).collect())
    }

    /// The triangles that may reach into `region`. `None` if none of them has an area.
    pub(super) fn build(&self, stretch: Mat3, region: Option<Bounds>) -> Option<SharedShape> {
        let mut vertices: Vec<Vec3> = Vec::new();
        let mut add = |[a, b, c]: [Vec3; 3]| {
            let [a, b, c] = [a, c, b].map(|corner| stretch * corner);
            let is_wanted = |corners: &[Vec3; 3]| {
                region.is_none_or(|region| region.intersects(&Bounds::from_points(*corners)))
            };
            if is_wanted(&[a, b, c]) && (b - a).cross(c - a).try_normalize().is_some() {
                vertices.extend(super::shape::tiled_triangle([a, b, c]).filter(is_wanted).flatten());
            }
        };
        match region.map(|region| stretched(region, stretch.inverse())) {
            None => self.for_each_triangle(0..self.triangle_count(), add),
            Some(region) => {
                for (run, _) in
                    self.index().iter().enumerate().filter(|(_, bounds)| bounds.intersects(&region))
                {
                    self.for_each_triangle(self.run(run), &mut add);
                }
            }
        }
        let indices =
            (0..vertices.len() as u32 / 3).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
        SharedShape::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()
    }
}

fn stretched(bounds: Bounds, by: Mat3) -> Bounds {
    Bounds::from_half_extents(by * bounds.center(), by.abs() * bounds.half_extents())
}

/// A large mesh at one scale, which may still be being built.
pub struct LargeMesh {
    def: Arc<MeshDef>,
    stretch: Mat3,
    whole: OnceLock<Option<SharedShape>>,
}

impl LargeMesh {
    pub(super) fn new(def: Arc<MeshDef>, stretch: Mat3) -> Self {
        Self { def, stretch, whole: OnceLock::new() }
    }

    /// The slow part. The host calls it from another thread.
    pub fn build(&self) {
        self.whole.get_or_init(|| self.def.build(self.stretch, None));
    }

    /// `None` until it is built, and then `Some(None)` if there is nothing to collide with.
    pub(super) fn whole(&self) -> Option<&Option<SharedShape>> {
        self.whole.get()
    }

    pub(super) fn patch(&self, region: Bounds) -> Option<SharedShape> {
        self.def.build(self.stretch, Some(region))
    }

    /// `None` if it has no finite triangle.
    pub(super) fn bounds(&self, pose: &Pose) -> Option<Bounds> {
        let own = Bounds::around_all(self.def.index().iter().copied());
        own.mins.cmple(own.maxs).all().then(|| stretched(own, self.stretch).transform_by(pose))
    }
}
