//! Puts the content files and the shader of cut faces into an exported game, whatever its export filters say, and tells of a missing library.

use crate::content;
use crate::nodes::GRAIN_SHADER;
use embrace_sim::content::{Content, PropFile};
use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{ConfigFile, EditorExportPlatform, EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

const ADDON: &str = "res://addons/embrace";

/// What to tell the user, if the addon has no library for an export with these features.
fn lack_of_library(features: &PackedStringArray) -> Option<String> {
    let mut manifest = ConfigFile::new_gd();
    manifest.load(&format!("{ADDON}/embrace.gdextension"));
    let keys = manifest.has_section("libraries").then(|| manifest.get_section_keys("libraries"))?;
    let applies = |key: &&GString| key.to_string().split('.').all(|tag| features.contains(tag));
    let Some(key) = keys.as_slice().iter().find(applies) else {
        return Some("there is no library for this platform. Export for Linux or Windows on x86-64, Android on arm64, or macOS.".to_owned());
    };
    let path = format!("{ADDON}/{}", manifest.get_value("libraries", key));
    (!FileAccess::file_exists(&path)).then(|| {
        format!("{path} is missing, so the game would have no bodies. Unpack a zip of Embrace that has it, or build one with cargo xtask package.")
    })
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
pub struct EmbraceExportPlugin {
    added: Vec<GString>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for EmbraceExportPlugin {
    fn get_name(&self) -> GString {
        "Embrace".into()
    }

    fn export_begin(&mut self, features: PackedStringArray, _is_debug: bool, path: GString, _flags: u32) {
        // A pack has no libraries in any case.
        let is_pack = ["pck", "zip"].contains(&path.get_extension().to_string().as_str());
        if let Some((fault, mut platform)) =
            lack_of_library(&features).filter(|_| !is_pack).zip(self.base().get_export_platform())
        {
            platform.add_message(ExportMessageType::ERROR, "Embrace", &fault);
        }
        let folders = content::project_folders().into_iter().filter(|folder| folder.starts_with("res://"));
        let sidecars = content::files_in(&"res://".into(), |name| {
            PropFile::ENDINGS.iter().any(|ending| name.ends_with(ending))
        });
        self.added = folders
            .flat_map(|folder| content::files_in(&(&folder).into(), Content::reads))
            .chain(sidecars)
            .chain(FileAccess::file_exists(GRAIN_SHADER).then(|| GRAIN_SHADER.into()))
            .collect();
        for path in self.added.clone() {
            self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
        }
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        if self.added.contains(&path) {
            self.base_mut().skip();
        }
    }

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }

    fn supports_platform(&self, _platform: Option<Gd<EditorExportPlatform>>) -> bool {
        true
    }
}
