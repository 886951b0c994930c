//! A mesh's surfaces, read as plain arrays and rewritten in place.

use crate::convert::vec3;
use embrace_sim::core::math::Vec3;
use glam::{Vec2, Vec3A};
use godot::classes::mesh::{ArrayType, BlendShapeMode, PrimitiveType};
use godot::classes::rendering_server::ArrayFormat;
use godot::classes::{ArrayMesh, Mesh, RenderingServer};
use godot::meta::FromGodot;
use godot::prelude::*;

/// One surface's arrays.
pub struct Arrays(pub VarArray);

impl Arrays {
    pub fn empty() -> Self {
        Self((0..ArrayType::MAX.ord()).map(|_| Variant::nil()).collect())
    }

    pub fn all_of(mesh: &Gd<Mesh>) -> Vec<Self> {
        (0..mesh.get_surface_count()).map(|surface| Self(mesh.surface_get_arrays(surface))).collect()
    }

    /// Empty if the surface has none.
    pub fn get<T: FromGodot + Default>(&self, kind: ArrayType) -> T {
        self.0.get(kind.ord() as usize).and_then(|array| array.try_to().ok()).unwrap_or_default()
    }

    pub fn set(&mut self, kind: ArrayType, array: &Variant) {
        self.0.set(kind.ord() as usize, array);
    }

    pub fn vectors(&self, kind: ArrayType) -> Vec<Vec3> {
        self.get::<PackedVector3Array>(kind).as_slice().iter().copied().map(vec3).collect()
    }

    /// Its triangles, with its vertices numbered from `first`.
    pub fn triangles(&self, first: usize) -> Vec<[u32; 3]> {
        let mut indices = self.get::<PackedInt32Array>(ArrayType::INDEX).to_vec();
        if indices.is_empty() {
            indices.extend(0..self.get::<PackedVector3Array>(ArrayType::VERTEX).len() as i32);
        }
        indices
            .as_chunks()
            .0
            .iter()
            .map(|corners| corners.map(|corner| (corner as u32).saturating_add(first as u32)))
            .collect()
    }
}

pub fn primitive_of(mesh: &Gd<Mesh>, surface: i32) -> PrimitiveType {
    let listed = mesh.clone().try_cast::<ArrayMesh>();
    listed.map_or(PrimitiveType::TRIANGLES, |mesh| mesh.surface_get_primitive_type(surface))
}

/// How each blend shape changes a surface's vertices, which are `base`.
pub fn shape_offsets(mesh: &Gd<Mesh>, surface: i32, base: &PackedVector3Array) -> Vec<PackedVector3Array> {
    let Some(mesh) =
        mesh.clone().try_cast::<ArrayMesh>().ok().filter(|mesh| mesh.get_blend_shape_count() > 0)
    else {
        return Vec::new();
    };
    // A normalised shape holds positions, and a relative one offsets.
    let is_normalised = mesh.get_blend_shape_mode() == BlendShapeMode::NORMALIZED;
    let offsets = |arrays: VarArray| {
        let mut shape: PackedVector3Array = Arrays(arrays).get(ArrayType::VERTEX);
        shape
            .as_mut_slice()
            .iter_mut()
            .zip(base.as_slice())
            .filter(|_| is_normalised)
            .for_each(|(shaped, base)| *shaped -= *base);
        shape
    };
    mesh.surface_get_blend_shape_arrays(surface).iter_shared().map(offsets).collect()
}

/// The positions, normals and tangents of an uncompressed surface, as the renderer holds them.
pub struct VertexBuffer {
    bytes: PackedByteArray,
    surface: i32,
    /// Where the normals start, and the bytes from one to the next. Each may be followed by a tangent.
    normals: [usize; 2],
}

/// A vertex's position, its normal, its tangent, and whether its binormal is flipped.
pub type Vertex = (Vec3A, Vec3A, Vec3A, bool);

impl VertexBuffer {
    pub fn of(mesh: &Gd<ArrayMesh>, surface: i32) -> Self {
        let (mut server, count) = (RenderingServer::singleton(), mesh.surface_get_array_len(surface));
        let format = ArrayFormat::from_ord(mesh.surface_get_format(surface).ord());
        let stride = server.mesh_surface_get_format_normal_tangent_stride(format, count) as usize;
        let bytes = server
            .mesh_get_surface(mesh.get_rid(), surface)
            .get("vertex_data")
            .and_then(|data| data.try_to().ok());
        Self { bytes: bytes.unwrap_or_default(), surface, normals: [12 * count as usize, stride] }
    }

    /// Gives `fill` a way to set vertices by their number, and then hands the buffer to the renderer.
    pub fn rewrite(&mut self, mesh: &Gd<ArrayMesh>, fill: impl FnOnce(&mut Writer)) {
        fill(&mut Writer { bytes: self.bytes.as_mut_slice(), normals: self.normals });
        if !self.bytes.is_empty() {
            RenderingServer::singleton().mesh_surface_update_vertex_region(
                mesh.get_rid(),
                self.surface,
                0,
                &self.bytes,
            );
        }
    }
}

pub struct Writer<'a> {
    bytes: &'a mut [u8],
    normals: [usize; 2],
}

impl Writer<'_> {
    #[inline]
    pub fn set(&mut self, index: usize, (position, normal, tangent, is_flipped): Vertex) {
        let [start, stride] = self.normals;
        let mut put = |at: usize, bytes: &[u8]| {
            self.bytes.get_mut(at..at + bytes.len()).into_iter().for_each(|slot| slot.copy_from_slice(bytes));
        };
        let pack =
            |point: Vec2| ((point.x * 65535.0) as u32 | ((point.y * 65535.0) as u32) << 16).to_le_bytes();
        let mut bytes = [0; 12];
        for (slot, axis) in bytes.as_chunks_mut().0.iter_mut().zip(position.to_array()) {
            *slot = axis.to_le_bytes();
        }
        put(12 * index, &bytes);
        if stride >= 4 {
            put(start + stride * index, &pack(octahedral(normal)));
        }
        if stride >= 8 {
            // The tangent has half of its second number's range, and which half tells the binormal's side.
            let point = octahedral(tangent);
            let half = point.y.max(1e-4) / 2.0;
            put(
                start + stride * index + 4,
                &pack(point.with_y(if is_flipped { 0.5 - half } else { 0.5 + half })),
            );
        }
    }
}

/// A direction as a point of the unit square.
#[inline]
fn octahedral(direction: Vec3A) -> Vec2 {
    let folded = direction / direction.abs().element_sum().max(f32::MIN_POSITIVE);
    let (near, swapped) = (Vec2::new(folded.x, folded.y), Vec2::new(folded.y, folded.x));
    (if folded.z >= 0.0 { near } else { (1.0 - swapped.abs()).copysign(near) }) * 0.5 + 0.5
}
