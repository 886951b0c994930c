//! What runs only in the editor. It is part of the extension, so there is no plugin to enable.

mod export;

use export::EmbraceExportPlugin;
use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct EmbraceEditorPlugin {
    export: Option<Gd<EmbraceExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for EmbraceEditorPlugin {
    fn enter_tree(&mut self) {
        let export = self.export.insert(EmbraceExportPlugin::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}
