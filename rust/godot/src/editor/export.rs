//! Puts the content files into an exported game, whatever its export filters say.

use crate::content;
use embrace_sim::content::{Content, PropFile};
use godot::classes::{EditorExportPlatform, EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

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

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let folders = content::project_folders().into_iter().filter(|folder| folder.starts_with("res://"));
        let sidecars = content::files_in(&"res://".into(), |name| {
            PropFile::ENDINGS.iter().any(|ending| name.ends_with(ending))
        });
        self.added = folders
            .flat_map(|folder| content::files_in(&(&folder).into(), Content::reads))
            .chain(sidecars)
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
