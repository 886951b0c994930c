//! Draws a cloth. The renderer is given a copy of the mesh in place of the node's own, which stays as it is.
//!
//! In the copy every loose vertex follows one bone, the anchor, and is rewritten in that bone's space. So the cloth
//! stays on its wearer between ticks, and the pinned vertices are skinned as they always were.

use super::source::ClothSource;
use crate::bridge::surface::{Arrays, VertexBuffer, primitive_of, shape_offsets};
use crate::convert::vector3;
use crate::nodes::mounting::inverse;
use embrace_sim::core::math::Vec3;
use embrace_sim::physics::{Bounds, BoundsExt};
use embrace_sim::soft::cloth::{Cloth, Pattern};
use glam::Vec3A;
use godot::classes::mesh::{ArrayFormat, ArrayType, BlendShapeMode};
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D};
use godot::prelude::*;

/// The box that it is culled by is this many metres larger than it, so that the box seldom changes.
const ROOM: f32 = 0.25;

/// A loose vertex: its number in its surface, and its normal, tangent and binormal's side in the rest pose.
type Loose = (usize, Vec3A, Vec3A, bool);

pub struct ClothRenderer {
    instance: Gd<MeshInstance3D>,
    original: Gd<Mesh>,
    copy: Gd<ArrayMesh>,
    surfaces: Vec<(VertexBuffer, Vec<Loose>)>,
    /// What the rest of the mesh may take up, and what the copy is culled by, both in the node's space.
    pinned_room: Aabb,
    room: Aabb,
    revision: u64,
}

impl ClothRenderer {
    pub fn new(source: ClothSource, pattern: &Pattern) -> Self {
        let ClothSource { instance, mesh, surfaces, skin, fabric } = source;
        let (mut copy, listed) = (ArrayMesh::new_gd(), mesh.clone().try_cast::<ArrayMesh>().ok());
        // Only as offsets can blend shapes go on top of the simulated positions.
        copy.set_blend_shape_mode(BlendShapeMode::RELATIVE);
        if let Some(mesh) = &listed {
            (0..mesh.get_blend_shape_count())
                .for_each(|shape| copy.add_blend_shape(&mesh.get_blend_shape_name(shape)));
        }
        let (mut first, mut drawn) = (0, Vec::new());
        for (surface, mut arrays) in (0..).zip(surfaces) {
            let (count, normals) =
                (arrays.vectors(ArrayType::VERTEX).len(), arrays.vectors(ArrayType::NORMAL));
            let own = pattern
                .loose_vertices()
                .filter_map(|vertex| (vertex as usize).checked_sub(first).filter(|at| *at < count));
            let tangents: PackedFloat32Array = arrays.get(ArrayType::TANGENT);
            let describe = |at: usize| {
                let (turn, normal) = (
                    fabric.skinning(first + at, &fabric.rest).matrix3,
                    normals.get(at).copied().unwrap_or(Vec3::Y),
                );
                let given = tangents.as_slice().get(4 * at..4 * at + 4);
                let tangent = given.map_or_else(|| normal.any_orthogonal_vector(), Vec3::from_slice);
                (
                    at,
                    turn.inverse().transpose() * Vec3A::from(normal),
                    turn * Vec3A::from(tangent),
                    given.is_some_and(|given| given[3] < 0.0),
                )
            };
            let loose: Vec<Loose> = own.map(describe).collect();
            if skin.is_some() {
                rebind(&mut arrays, count, &loose, pattern.anchor());
            }
            let shapes = offsets(&mesh, surface, &arrays).collect();
            // The format's low bits say which arrays there are, and are worked out again.
            let kept = !((1 << ArrayType::MAX.ord()) - 1) & !ArrayFormat::FLAG_COMPRESS_ATTRIBUTES.ord();
            let flags = listed.as_ref().map_or(0, |mesh| mesh.surface_get_format(surface).ord() & kept);
            copy.add_surface_from_arrays_ex(primitive_of(&mesh, surface), &arrays.0)
                .blend_shapes(&shapes)
                .flags(ArrayFormat::from_ord(flags | ArrayFormat::FLAG_USE_DYNAMIC_UPDATE.ord()))
                .done();
            drawn.extend(
                (!loose.is_empty() && surface < copy.get_surface_count())
                    .then(|| (VertexBuffer::of(&copy, surface), loose)),
            );
            first += count;
        }
        let whole = mesh.get_aabb();
        let pinned_room = whole.grow(if skin.is_some() { whole.longest_axis_size() } else { 0.0 });
        let mut renderer = Self {
            instance,
            original: mesh,
            copy,
            surfaces: drawn,
            pinned_room,
            room: Aabb::default(),
            revision: 0,
        };
        renderer.follow_materials();
        renderer
    }

    /// Gives the copy the materials that the mesh has now.
    pub fn follow_materials(&mut self) {
        for surface in 0..self.original.get_surface_count().min(self.copy.get_surface_count()) {
            self.copy.surface_set_material(surface, self.original.surface_get_material(surface).as_ref());
        }
    }

    pub fn draw(&mut self, cloth: &Cloth) {
        let shown = std::mem::replace(&mut self.revision, cloth.revision());
        if shown == self.revision || !self.instance.is_instance_valid() {
            return;
        }
        let (anchor, mut drawn) = (cloth.anchor().matrix3, cloth.drawn());
        let (for_normals, for_tangents) = (anchor.transpose(), anchor.inverse());
        for (buffer, loose) in &mut self.surfaces {
            buffer.rewrite(&self.copy, |writer| {
                for (&(at, normal, tangent, is_flipped), (position, turn)) in loose.iter().zip(&mut drawn) {
                    writer.set(
                        at,
                        (
                            position,
                            for_normals * (turn * normal),
                            for_tangents * (turn * tangent),
                            is_flipped,
                        ),
                    );
                }
            });
        }
        self.make_room(cloth.bounds());
        if shown == 0 {
            show(&mut self.instance, self.copy.get_rid());
        }
    }

    fn make_room(&mut self, bounds: Bounds) {
        let Some(into_node) = inverse(self.instance.get_global_transform()) else { return };
        let local = |bounds: Bounds| into_node * Aabb::new(vector3(bounds.mins), vector3(bounds.extents()));
        if !self.room.encloses(local(bounds.grown(0.1 * ROOM))) && bounds.mins.is_finite() {
            self.room = local(bounds.grown(ROOM)).merge(self.pinned_room);
            self.copy.set_custom_aabb(self.room);
        }
    }
}

impl Drop for ClothRenderer {
    fn drop(&mut self) {
        if self.instance.is_instance_valid() && self.instance.get_base() == self.copy.get_rid() {
            let own = self.instance.get_mesh().map_or(Rid::Invalid, |mesh| mesh.get_rid());
            show(&mut self.instance, own);
        }
    }
}

/// The renderer forgets an instance's overrides and blend shapes when its mesh changes.
fn show(instance: &mut Gd<MeshInstance3D>, mesh: Rid) {
    instance.set_base(mesh);
    for surface in 0..instance.get_surface_override_material_count() {
        let material = instance.get_surface_override_material(surface);
        instance.set_surface_override_material(surface, material.as_ref());
    }
    for shape in 0..instance.get_blend_shape_count() {
        let value = instance.get_blend_shape_value(shape);
        instance.set_blend_shape_value(shape, value);
    }
}

fn rebind(arrays: &mut Arrays, count: usize, loose: &[Loose], anchor: usize) {
    let (mut bones, mut weights): (PackedInt32Array, PackedFloat32Array) =
        (arrays.get(ArrayType::BONES), arrays.get(ArrayType::WEIGHTS));
    if weights.is_empty() || bones.len() != weights.len() {
        return;
    }
    let stride = weights.len() / count;
    for slot in loose.iter().flat_map(|loose| loose.0 * stride..(loose.0 + 1) * stride) {
        (bones[slot], weights[slot]) = (anchor as i32, if slot % stride == 0 { 1.0 } else { 0.0 });
    }
    arrays.set(ArrayType::BONES, &bones.to_variant());
    arrays.set(ArrayType::WEIGHTS, &weights.to_variant());
}

/// A surface's blend shapes as offsets.
fn offsets(mesh: &Gd<Mesh>, surface: i32, base: &Arrays) -> impl Iterator<Item = AnyArray> + use<> {
    let moves = shape_offsets(mesh, surface, &base.get(ArrayType::VERTEX));
    let shapes: Vec<VarArray> = if moves.is_empty() {
        Vec::new()
    } else {
        mesh.surface_get_blend_shape_arrays(surface).iter_shared().collect()
    };
    shapes.into_iter().zip(moves).map(|(shape, moves)| {
        let mut shape = Arrays(shape);
        shape.set(ArrayType::VERTEX, &moves.to_variant());
        shape.0.upcast_any_array()
    })
}
