//! Cuts the head out of a skinned mesh.

use super::skeleton::read_surface;
use super::surface::Arrays;
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::prelude::*;

pub enum HeadStrippedMesh {
    /// The mesh has none of the head.
    Unchanged,
    /// It is all head.
    Nothing,
    /// This has the same surfaces and blend shapes, without the triangles that the head moves.
    Rest(Gd<ArrayMesh>),
}

pub fn without_head(mesh: &Gd<ArrayMesh>, is_head_bind: &[bool]) -> HeadStrippedMesh {
    let surfaces = Arrays::all_of(&mesh.clone().upcast());
    let kept_of = |(surface, arrays): (i32, &Arrays)| {
        let binds = read_surface(arrays)
            .filter(|_| mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES)?;
        let is_on_head = |corner: &u32| {
            binds.get(*corner as usize).and_then(|bind| is_head_bind.get(*bind)) == Some(&true)
        };
        let mut triangles = arrays.triangles(0);
        let count = triangles.len();
        triangles.retain(|corners| !corners.iter().any(is_on_head));
        (triangles.len() < count).then_some(triangles)
    };
    let cuts: Vec<Option<Vec<[u32; 3]>>> = (0..).zip(&surfaces).map(kept_of).collect();
    if cuts.iter().all(Option::is_none) {
        return HeadStrippedMesh::Unchanged;
    }
    if cuts.iter().all(|kept| kept.as_ref().is_some_and(Vec::is_empty)) {
        return HeadStrippedMesh::Nothing;
    }
    let mut rest = ArrayMesh::new_gd();
    rest.set_blend_shape_mode(mesh.get_blend_shape_mode());
    (0..mesh.get_blend_shape_count())
        .for_each(|shape| rest.add_blend_shape(&mesh.get_blend_shape_name(shape)));
    for ((surface, mut arrays), kept) in (0..).zip(surfaces).zip(cuts) {
        if let Some(mut kept) = kept {
            // A triangle with no area keeps an emptied surface's slot.
            kept.resize(kept.len().max(1), [0; 3]);
            arrays.set(
                ArrayType::INDEX,
                &kept
                    .iter()
                    .flatten()
                    .map(|corner| *corner as i32)
                    .collect::<PackedInt32Array>()
                    .to_variant(),
            );
        }
        // The format's low bits say which arrays there are, and are worked out again.
        let flags = ArrayFormat::from_ord(
            mesh.surface_get_format(surface).ord() & !((1 << ArrayType::MAX.ord()) - 1),
        );
        let shapes =
            mesh.surface_get_blend_shape_arrays(surface).iter_shared().map(Array::upcast_any_array).collect();
        rest.add_surface_from_arrays_ex(mesh.surface_get_primitive_type(surface), &arrays.0)
            .blend_shapes(&shapes)
            .flags(flags)
            .done();
        if surface < rest.get_surface_count() {
            rest.surface_set_material(surface, mesh.surface_get_material(surface).as_ref());
            rest.surface_set_name(surface, &mesh.surface_get_name(surface));
        }
    }
    HeadStrippedMesh::Rest(rest)
}
