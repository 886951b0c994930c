//! Hides an avatar's head from one camera.
//!
//! Each mesh that has some of the head is moved to a render layer which that camera leaves out. A copy
//! without the head takes its place, and a third instance goes on casting the whole shadow.

use super::appearance::Appearance;
use super::head_stripped_mesh::{HeadStrippedMesh, without_head};
use super::overrides;
use super::prop::all_of;
use super::skeleton::{COPY_META, read_binds, skinned_meshes};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::InternalMode;
use godot::classes::{BoneAttachment3D, Camera3D, GeometryInstance3D, Mesh, MeshInstance3D, Skeleton3D};
use godot::prelude::*;

/// Scenes of format 1 have a moved mesh's own layers under this name.
const LAYERS_META: &str = "_embrace_layers";

/// Dropping it puts everything back.
pub struct HeadMask {
    skeleton: Gd<Skeleton3D>,
    /// Whether each bone is the head or lies under it.
    head_bones: Vec<bool>,
    layer: u32,
    camera: Gd<Camera3D>,
    meshes: Vec<MaskedMesh>,
    /// What is attached to the head.
    worn: Vec<LayerOverride>,
}

struct MaskedMesh {
    instance: Gd<MeshInstance3D>,
    key: Key,
    /// `None` for a mesh with none of the head.
    moved: Option<LayerOverride>,
    copies: Vec<MeshCopy>,
}

/// A mesh, its skin and its number of surfaces.
type Key = ([Option<InstanceId>; 2], i32);

struct MeshCopy {
    instance: Gd<MeshInstance3D>,
    is_shadow: bool,
    shown: Appearance,
}

/// Something that is on the head's layer until this is dropped.
struct LayerOverride(Gd<GeometryInstance3D>);

impl LayerOverride {
    fn new(mut instance: Gd<GeometryInstance3D>, layer: u32) -> Self {
        if instance.has_meta(LAYERS_META) {
            let own = instance.get_meta(LAYERS_META);
            instance.set("layers", &own);
            instance.remove_meta(LAYERS_META);
        }
        overrides::set(&mut instance, "layers", layer);
        Self(instance)
    }

    /// Layers that the game has set since are its own from now on.
    fn follow(&mut self, layer: u32) {
        if self.0.is_instance_valid() && self.0.get_layer_mask() != layer {
            overrides::forget(&mut self.0, "layers");
            overrides::set(&mut self.0, "layers", layer);
        }
    }
}

impl Drop for LayerOverride {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            overrides::restore(&mut self.0, "layers");
        }
    }
}

impl Drop for MeshCopy {
    fn drop(&mut self) {
        if self.instance.is_instance_valid() {
            self.instance.hide();
            self.instance.queue_free();
        }
    }
}

fn key_of(instance: &Gd<MeshInstance3D>) -> Key {
    let ids = [
        instance.get_mesh().map(|mesh| mesh.instance_id()),
        instance.get_skin().map(|skin| skin.instance_id()),
    ];
    (ids, instance.get_surface_override_material_count())
}

impl HeadMask {
    pub fn new(skeleton: Gd<Skeleton3D>, head_bones: Vec<bool>, camera: Gd<Camera3D>, layer: u32) -> Self {
        let mut mask = Self { skeleton, head_bones, layer, camera, meshes: Vec::new(), worn: Vec::new() };
        mask.survey();
        mask
    }

    fn is_head(&self, bone: usize) -> bool {
        self.head_bones.get(bone) == Some(&true)
    }

    /// Follows the meshes and attachments that come and go. This adds nodes, which runs user code.
    pub fn survey(&mut self) {
        if !self.skeleton.is_instance_valid() {
            return;
        }
        self.mask_camera(true);
        let meshes = skinned_meshes(&self.skeleton);
        self.meshes.retain(|own| {
            own.instance.is_instance_valid()
                && meshes.contains(&own.instance)
                && own.key == key_of(&own.instance)
        });
        for instance in meshes {
            if self.meshes.iter().all(|own| own.instance != instance) {
                self.meshes.push(self.mask(instance));
            }
        }
        let is_on_head = |attachment: &Gd<BoneAttachment3D>| {
            attachment.get_skeleton().as_ref() == Some(&self.skeleton)
                && self.is_head(attachment.get_bone_idx() as usize)
        };
        let model = self.skeleton.get_parent_node_3d().unwrap_or(self.skeleton.clone().upcast());
        let attachments = all_of::<BoneAttachment3D>(&model).into_iter().filter(is_on_head);
        let worn: Vec<Gd<GeometryInstance3D>> =
            attachments.flat_map(|attachment| all_of(&attachment.upcast())).collect();
        self.worn.retain(|own| own.0.is_instance_valid() && worn.contains(&own.0));
        for instance in worn {
            if self.worn.iter().all(|own| own.0 != instance) {
                self.worn.push(LayerOverride::new(instance, self.layer));
            }
        }
        self.follow();
    }

    /// Has the copies look as their meshes do now.
    pub fn follow(&mut self) {
        let moved = self.meshes.iter_mut().flat_map(|mesh| &mut mesh.moved);
        moved.chain(&mut self.worn).for_each(|moved| moved.follow(self.layer));
        for mesh in
            self.meshes.iter_mut().filter(|mesh| !mesh.copies.is_empty() && mesh.instance.is_instance_valid())
        {
            let (appearance, shadows) =
                (Appearance::of(&mesh.instance), mesh.instance.get_cast_shadows_setting());
            for copy in mesh.copies.iter_mut().filter(|copy| copy.instance.is_instance_valid()) {
                let [own, hiding] = match copy.is_shadow {
                    true => [ShadowCastingSetting::SHADOWS_ONLY, ShadowCastingSetting::OFF],
                    false => [ShadowCastingSetting::OFF, ShadowCastingSetting::SHADOWS_ONLY],
                };
                let wanted = appearance.clone().with("cast_shadow", own);
                wanted.apply(&copy.shown, &mut copy.instance);
                copy.shown = wanted;
                copy.instance.set_visible(shadows != hiding);
            }
        }
    }

    /// The game may set the camera's other layers at any time.
    fn mask_camera(&mut self, is_masked: bool) {
        let Some(mut camera) = self.camera.is_instance_valid().then(|| self.camera.clone()) else { return };
        let (shown, kept) = (
            camera.get_cull_mask(),
            overrides::original(&camera, "cull_mask").try_to::<u32>().unwrap_or_default(),
        );
        if is_masked && shown == kept & !self.layer {
            return;
        }
        overrides::forget(&mut camera, "cull_mask");
        camera.set_cull_mask(shown | (kept & self.layer));
        if is_masked {
            overrides::set(&mut camera, "cull_mask", shown & !self.layer);
        }
    }

    fn mask(&self, instance: Gd<MeshInstance3D>) -> MaskedMesh {
        let binds = read_binds(&self.skeleton, &instance).into_iter();
        let binds: Vec<bool> = binds.map(|bind| bind.is_some_and(|(bone, _)| self.is_head(bone))).collect();
        let mut masked = MaskedMesh {
            key: key_of(&instance),
            moved: None,
            copies: Vec::new(),
            instance: instance.clone(),
        };
        let Some(whole) = instance.get_mesh() else { return masked };
        match whole.clone().try_cast().map_or(HeadStrippedMesh::Unchanged, |mesh| without_head(&mesh, &binds))
        {
            HeadStrippedMesh::Unchanged => return masked,
            HeadStrippedMesh::Nothing => {}
            HeadStrippedMesh::Rest(rest) => {
                masked.copies.push(self.add_copy(&instance, &rest.upcast(), false))
            }
        }
        masked.copies.push(self.add_copy(&instance, &whole, true));
        masked.moved = Some(LayerOverride::new(instance.upcast(), self.layer));
        masked
    }

    /// It goes under the original, so that it is shown, hidden and freed with that.
    fn add_copy(&self, original: &Gd<MeshInstance3D>, mesh: &Gd<Mesh>, is_shadow: bool) -> MeshCopy {
        let mut instance = MeshInstance3D::new_alloc();
        instance.set_meta(COPY_META, &true.to_variant());
        instance.set_mesh(mesh);
        instance.set_skin(original.get_skin().as_ref());
        original.clone().add_child_ex(&instance).internal(InternalMode::BACK).done();
        let path = instance.get_path_to(&self.skeleton);
        instance.set_skeleton_path(&path);
        MeshCopy { instance, is_shadow, shown: Appearance::default() }
    }
}

impl Drop for HeadMask {
    fn drop(&mut self) {
        self.mask_camera(false);
    }
}
