//! A prop's rigged twin, which stands in for its model while it is held.

use crate::bridge::overrides;
use crate::bridge::prop::{Sidecar, all_of, sidecar};
use crate::report;
use embrace_sim::content::{closest, fold};
use godot::classes::animation::LoopMode;
use godot::classes::node::InternalMode;
use godot::classes::{
    Animation, AnimationLibrary, AnimationPlayer, ArrayMesh, Material, MeshInstance3D, ResourceLoader,
};
use godot::prelude::*;

/// The clip that loops whenever no other plays.
const HANG: &str = "Hang";

/// The library of the twin's own copies of its clips, whose lengths and loops are changed.
const LIBRARY: &str = "embrace";

const ENDINGS: [&str; 7] = ["", ".tscn", ".scn", ".glb", ".gltf", ".fbx", ".blend"];

/// In seconds.
const CROSS_FADE: f64 = 0.15;

pub struct RiggedTwin {
    root: Gd<Node3D>,
    hidden: Vec<Gd<MeshInstance3D>>,
    player: Option<Gd<AnimationPlayer>>,
    clips: Gd<AnimationLibrary>,
}

/// Each surface's index, its material, and the names that it goes by.
fn slots(instance: &Gd<MeshInstance3D>) -> Vec<(i32, Option<Gd<Material>>, Vec<String>)> {
    let Some(mesh) = instance.get_mesh() else { return Vec::new() };
    let slot = |surface: i32| {
        let own = mesh.clone().try_cast::<ArrayMesh>().ok().map(|mesh| mesh.surface_get_name(surface));
        let names =
            own.into_iter().chain(mesh.surface_get_material(surface).map(|material| material.get_name()));
        (
            surface,
            instance.get_active_material(surface),
            names.map(|name| fold(&name.to_string())).filter(|name| !name.is_empty()).collect(),
        )
    };
    (0..mesh.get_surface_count()).map(slot).collect()
}

impl RiggedTwin {
    /// Puts it in place of the model, if the prop's file names one.
    pub fn of(prop: &Gd<Node3D>) -> Option<Self> {
        let Sidecar { mut model, file } = sidecar(prop)?;
        let (name, mut loader) = (file.twin?, ResourceLoader::singleton());
        let stem = if name.contains("://") {
            GString::from(&name)
        } else {
            model.get_scene_file_path().get_base_dir().path_join(&name)
        };
        let path = ENDINGS
            .iter()
            .map(|ending| GString::from(&format!("{stem}{ending}")))
            .find(|path| loader.exists(path));
        let scene = path.and_then(|path| loader.load(&path)?.try_cast::<PackedScene>().ok());
        let Some(root) = scene.and_then(|scene| scene.try_instantiate_as::<Node3D>()) else {
            report::error(
                &prop.clone().upcast(),
                &format!(
                    "its rigged twin \"{stem}\" is not a 3D scene or model. Correct \"file\" under \"rig\" in the prop's file."
                ),
            );
            return None;
        };
        let hidden: Vec<Gd<MeshInstance3D>> =
            all_of::<MeshInstance3D>(&model).into_iter().filter(|mesh| mesh.is_visible()).collect();
        let worn: Vec<_> = hidden.iter().flat_map(slots).collect();
        for mut mesh in all_of::<MeshInstance3D>(&root) {
            for (surface, _, names) in slots(&mesh) {
                if let Some((_, Some(material), _)) =
                    worn.iter().find(|worn| worn.2.iter().any(|name| names.contains(name)))
                {
                    mesh.set_surface_override_material(surface, material);
                }
            }
        }
        let mut twin = Self {
            player: all_of::<AnimationPlayer>(&root).into_iter().next(),
            root,
            hidden,
            clips: AnimationLibrary::new_gd(),
        };
        twin.hidden.iter_mut().for_each(|mesh| show(mesh, &model, false));
        model.add_child_ex(&twin.root).internal(InternalMode::BACK).done();
        twin.copy_clips(&file.clips);
        // A twin need not have that clip.
        twin.play(&HANG.into(), true).ok();
        Some(twin)
    }

    fn copy_clips(&mut self, lengths: &[(String, f32)]) {
        let Some(player) = &mut self.player else { return };
        for name in
            player.get_animation_list().as_slice().iter().map(|name| StringName::from(&name.to_string()))
        {
            let Some(mut clip) = player.get_animation(&name).map(|clip| clip.duplicate_resource()) else {
                continue;
            };
            let short = name.to_string().rsplit('/').next().unwrap_or_default().to_owned();
            lengths
                .iter()
                .filter(|own| fold(&own.0) == fold(&short) && own.1 > 0.0)
                .for_each(|own| clip.set_length(own.1));
            self.clips.add_animation(&short, &clip);
        }
        player.add_animation_library(LIBRARY, &self.clips);
    }

    /// The player's name for a clip, which is set to loop or not.
    fn prepare(&self, clip: &str, loops: bool) -> Option<StringName> {
        let name = self
            .clips
            .get_animation_list()
            .iter_shared()
            .find(|name| fold(&name.to_string()) == fold(clip))?;
        let mut animation: Gd<Animation> = self.clips.get_animation(&name)?;
        animation.set_loop_mode(if loops { LoopMode::LINEAR } else { LoopMode::NONE });
        Some(StringName::from(&format!("{LIBRARY}/{name}")))
    }

    pub fn play(&mut self, clip: &StringName, loops: bool) -> Result<(), String> {
        let hang = self.prepare(HANG, true).filter(|_| !loops);
        let found = self.prepare(&clip.to_string(), loops || fold(&clip.to_string()) == fold(HANG));
        let Some((name, player)) =
            found.zip(self.player.as_mut().filter(|player| player.is_instance_valid()))
        else {
            let names: Vec<String> =
                self.clips.get_animation_list().iter_shared().map(|name| name.to_string()).collect();
            let hint = closest(&clip.to_string(), names.iter().map(String::as_str))
                .map(|name| format!(" Did you mean \"{name}\"?"));
            return Err(format!("the held prop's twin has no clip \"{clip}\".{}", hint.unwrap_or_default()));
        };
        player.clear_queue();
        player.play_ex().name(&name).custom_blend(CROSS_FADE).done();
        hang.iter().for_each(|hang| player.queue(hang));
        Ok(())
    }

    pub fn remove(mut self) {
        let Some(model) = self.root.is_instance_valid().then(|| self.root.get_parent_node_3d()).flatten()
        else {
            return;
        };
        self.hidden
            .iter_mut()
            .filter(|mesh| mesh.is_instance_valid())
            .for_each(|mesh| show(mesh, &model, true));
        self.root.hide();
        self.root.queue_free();
    }
}

/// A mesh that is the model itself has the twin under it, so it is taken off its render layers instead of being hidden.
fn show(mesh: &mut Gd<MeshInstance3D>, model: &Gd<Node3D>, is_shown: bool) {
    match (mesh.instance_id() == model.instance_id(), is_shown) {
        (true, false) => overrides::set(mesh, "layers", 0),
        (true, true) => overrides::restore(mesh, "layers"),
        (false, false) => overrides::set(mesh, "visible", false),
        (false, true) => overrides::restore(mesh, "visible"),
    }
}
