//! Hides an avatar's head from one camera.
//!
//! Each mesh that has some of the head is moved to a render layer which that camera leaves out. A copy
//! without the head takes its place, and a third instance goes on casting the whole shadow.

use super::skeleton::{COPY_META, read_binds, read_surface, skinned_meshes};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::node::InternalMode;
use godot::classes::{
    ArrayMesh, BoneAttachment3D, Camera3D, Mesh, MeshInstance3D, Skeleton3D, VisualInstance3D,
};
use godot::prelude::*;

/// Holds a moved mesh's own layers, so that a duplicate of it, or a saved scene, still knows them.
const LAYERS_META: &str = "_embrace_layers";

fn own_layers(instance: &Gd<VisualInstance3D>) -> u32 {
    let kept = instance.has_meta(LAYERS_META).then(|| instance.get_meta(LAYERS_META).try_to().ok()).flatten();
    kept.unwrap_or(instance.get_layer_mask())
}

/// Dropping it puts everything back.
pub struct HeadMask {
    layer: u32,
    /// The camera, and which of the layer's bits it had.
    camera: (Gd<Camera3D>, u32),
    /// What was moved, with its own layers.
    moved: Vec<(Gd<VisualInstance3D>, u32)>,
    added: Vec<Gd<MeshInstance3D>>,
}

impl HeadMask {
    pub fn new(
        skeleton: &Gd<Skeleton3D>,
        is_head: impl Fn(usize) -> bool,
        mut camera: Gd<Camera3D>,
        layer: u32,
    ) -> Self {
        let seen = camera.get_cull_mask();
        camera.set_cull_mask(seen & !layer);
        let mut mask = Self { layer, camera: (camera, seen & layer), moved: Vec::new(), added: Vec::new() };
        for instance in skinned_meshes(skeleton) {
            let binds: Vec<bool> = read_binds(skeleton, &instance)
                .iter()
                .map(|bind| bind.is_some_and(|(bone, _)| is_head(bone)))
                .collect();
            let Some((whole, headless)) = instance
                .get_mesh()
                .and_then(|mesh| Some((mesh.clone(), without_head(&mesh, &instance, &binds)?)))
            else {
                continue;
            };
            mask.add_copy(&instance, skeleton, &headless.upcast(), ShadowCastingSetting::OFF);
            if instance.get_cast_shadows_setting() != ShadowCastingSetting::OFF {
                mask.add_copy(&instance, skeleton, &whole, ShadowCastingSetting::SHADOWS_ONLY);
            }
            mask.hide(instance.upcast());
        }
        for attachment in skeleton
            .get_children()
            .iter_shared()
            .filter_map(|child| child.try_cast::<BoneAttachment3D>().ok())
        {
            if usize::try_from(skeleton.find_bone(&attachment.get_bone_name())).is_ok_and(&is_head) {
                let worn = attachment.find_children_ex("*").type_("GeometryInstance3D").owned(false).done();
                worn.iter_shared()
                    .filter_map(|node| node.try_cast().ok())
                    .for_each(|instance| mask.hide(instance));
            }
        }
        mask
    }

    fn hide(&mut self, mut instance: Gd<VisualInstance3D>) {
        let layers = own_layers(&instance);
        self.moved.push((instance.clone(), layers));
        instance.set_meta(LAYERS_META, &layers.to_variant());
        instance.set_layer_mask(self.layer);
    }

    /// It goes under the original, so that it is shown, hidden and freed with that.
    fn add_copy(
        &mut self,
        original: &Gd<MeshInstance3D>,
        skeleton: &Gd<Skeleton3D>,
        mesh: &Gd<Mesh>,
        shadows: ShadowCastingSetting,
    ) {
        let mut copy = MeshInstance3D::new_alloc();
        copy.set_meta(COPY_META, &true.to_variant());
        copy.set_mesh(mesh);
        copy.set_skin(original.get_skin().as_ref());
        copy.set_layer_mask(own_layers(&original.clone().upcast()));
        copy.set_material_override(original.get_material_override().as_ref());
        copy.set_cast_shadows_setting(shadows);
        for shape in 0..copy.get_blend_shape_count().min(original.get_blend_shape_count()) {
            copy.set_blend_shape_value(shape, original.get_blend_shape_value(shape));
        }
        original.clone().add_child_ex(&copy).internal(InternalMode::BACK).done();
        let path = copy.get_path_to(skeleton);
        copy.set_skeleton_path(&path);
        self.added.push(copy);
    }
}

impl Drop for HeadMask {
    fn drop(&mut self) {
        let (camera, seen) = &mut self.camera;
        if camera.is_instance_valid() {
            let others = camera.get_cull_mask();
            camera.set_cull_mask(others | *seen);
        }
        for (instance, layers) in self.moved.iter_mut().filter(|moved| moved.0.is_instance_valid()) {
            instance.set_layer_mask(*layers);
            instance.remove_meta(LAYERS_META);
        }
        self.added.iter_mut().filter(|copy| copy.is_instance_valid()).for_each(|copy| copy.queue_free());
    }
}

/// The mesh without the triangles that the head moves. `None` if it has none of those.
fn without_head(
    mesh: &Gd<Mesh>,
    instance: &Gd<MeshInstance3D>,
    is_head_bind: &[bool],
) -> Option<Gd<ArrayMesh>> {
    let mut headless = ArrayMesh::new_gd();
    let source = mesh.clone().try_cast::<ArrayMesh>().ok()?;
    headless.set_blend_shape_mode(source.get_blend_shape_mode());
    (0..source.get_blend_shape_count())
        .for_each(|shape| headless.add_blend_shape(&source.get_blend_shape_name(shape)));
    let mut has_head = false;
    for surface in (0..mesh.get_surface_count())
        .filter(|&surface| source.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES)
    {
        let (mut arrays, slot) = (mesh.surface_get_arrays(surface), ArrayType::INDEX.ord() as usize);
        let (vertices, binds) = read_surface(mesh, surface)?;
        let indices = arrays
            .get(slot)?
            .try_to::<PackedInt32Array>()
            .map_or_else(|_| (0..vertices.len() as i32).collect(), |indices| indices.to_vec());
        let on_head =
            |index: &i32| binds.get(*index as usize).and_then(|bind| is_head_bind.get(*bind)) == Some(&true);
        let kept: PackedInt32Array =
            indices.chunks(3).filter(|corners| !corners.iter().any(on_head)).flatten().copied().collect();
        has_head |= kept.len() < indices.len();
        if kept.is_empty() {
            continue;
        }
        arrays.set(slot, &kept.to_variant());
        // The format's low bits say which arrays there are, and are worked out again.
        let flags = ArrayFormat::from_ord(
            source.surface_get_format(surface).ord() & !((1 << ArrayType::MAX.ord()) - 1),
        );
        let shapes =
            mesh.surface_get_blend_shape_arrays(surface).iter_shared().map(Array::upcast_any_array).collect();
        headless
            .add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
            .blend_shapes(&shapes)
            .flags(flags)
            .done();
        let added = headless.get_surface_count() - 1;
        headless.surface_set_material(added, instance.get_active_material(surface).as_ref());
    }
    has_head.then_some(headless)
}
