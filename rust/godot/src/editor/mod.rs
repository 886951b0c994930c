//! What runs only in the editor. It is part of the extension, so there is no plugin to enable.
//!
//! ```text
//! controls, handles ──inbox──▶ EditorState ──Record──▶ nodes and resources
//! mouse ─────────────────────▶  │  ◀──survey───┘
//!                               ▼
//!                         panel, gizmo
//! ```

mod brush;
mod camera;
mod command_queue;
mod drafts;
mod edited_content;
mod export;
mod face;
mod files;
mod gizmo;
mod mouse;
mod node_lock;
mod one_click;
mod panel;
mod playback;
mod preview;
mod preview_scene;
mod profile;
mod ranges;
mod reactions;
mod state;
mod touches;
mod undo;
mod widgets;
mod zones;

use brush::Brush;
use export::EmbraceExportPlugin;
use gizmo::EmbraceGizmos;
use godot::classes::editor_plugin::{AfterGuiInput, CustomControlContainer};
use godot::classes::{Camera3D, EditorInterface, EditorPlugin, Engine, IEditorPlugin, InputEvent};
use godot::prelude::*;
use one_click::OneClick;
use panel::Panel;
use state::EditorState;

/// All that is made on entering the tree. It is freed on leaving, since the library may then be unloaded.
struct Tools {
    export: Gd<EmbraceExportPlugin>,
    gizmos: Gd<EmbraceGizmos>,
    one_click: OneClick,
    brush: Brush,
    panel: Panel,
    editor_state: EditorState,
    press: mouse::Press,
    node_lock: node_lock::NodeLock,
    first_person: camera::FirstPersonView,
    /// The node that the toolbar was last shown for, and the seconds since.
    toolbar: (Option<InstanceId>, f32),
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct EmbraceEditorPlugin {
    tools: Option<Tools>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl EmbraceEditorPlugin {
    /// Where a handle is in world space, or null. The tests aim the mouse by it.
    #[func]
    fn _get_handle_position(&self, name: GString) -> Variant {
        let place = self.tools.as_ref().and_then(|tools| tools.gizmos.bind().place_of(&name.to_string()));
        place.map(|place| place.to_variant()).unwrap_or_default()
    }

    /// What the 3D view last showed as a dragged handle's value. Godot only draws that, so the tests ask here.
    #[func]
    fn _get_handle_reading(&self) -> String {
        self.tools.as_ref().map(|tools| tools.gizmos.bind().last_reading()).unwrap_or_default()
    }
}

#[godot_api]
impl IEditorPlugin for EmbraceEditorPlugin {
    fn enter_tree(&mut self) {
        let tools = Tools {
            export: EmbraceExportPlugin::new_gd(),
            gizmos: EmbraceGizmos::create(),
            one_click: OneClick::new(),
            brush: Brush::new(),
            panel: Panel::new(),
            editor_state: EditorState::new(),
            press: mouse::Press::default(),
            node_lock: Default::default(),
            first_person: Default::default(),
            toolbar: (None, f32::INFINITY),
        };
        let mut plugin = self.base_mut();
        plugin.add_export_plugin(&tools.export);
        plugin.add_node_3d_gizmo_plugin(&tools.gizmos);
        for bar in [&tools.one_click.bar, &tools.brush.bar] {
            plugin.add_control_to_container(CustomControlContainer::SPATIAL_EDITOR_MENU, bar);
        }
        plugin.add_control_to_bottom_panel(&tools.panel.root, "Embrace");
        plugin.set_input_event_forwarding_always_enabled();
        drop(plugin);
        if let Some(files) = EditorInterface::singleton().get_resource_filesystem() {
            let refit = Callable::from_linked_fn("embrace_refit", &tools.panel.root, |_| {
                command_queue::post(EditorState::refit)
            });
            command_queue::connect(&files, "resources_reimported", &refit);
        }
        if let Some(history) = EditorInterface::singleton().get_editor_undo_redo() {
            let count = Callable::from_linked_fn("embrace_count_edit", &tools.panel.root, |_| {
                command_queue::post(|editor_state| editor_state.playback.scene_version += 1)
            });
            ["history_changed", "version_changed"]
                .into_iter()
                .for_each(|signal| command_queue::connect(&history, signal, &count));
        }
        renew_gizmos();
        self.tools = Some(tools);
    }

    fn exit_tree(&mut self) {
        let Some(mut tools) = self.tools.take() else { return };
        tools.editor_state.take(None);
        tools.node_lock.release();
        tools.first_person.follow(None);
        let mut plugin = self.base_mut();
        plugin.remove_export_plugin(&tools.export);
        plugin.remove_node_3d_gizmo_plugin(&tools.gizmos);
        for bar in [tools.one_click.bar, tools.brush.bar] {
            plugin.remove_control_from_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &bar);
            bar.free();
        }
        plugin.remove_control_from_bottom_panel(&tools.panel.root);
        tools.panel.root.free();
        command_queue::take();
    }

    fn process(&mut self, delta: f64) {
        /// The toolbar searches the selected node's descendants, so only once in this many seconds.
        const TOOLBAR_INTERVAL: f32 = 0.25;
        let Some(Tools {
            gizmos,
            one_click,
            brush,
            panel,
            editor_state,
            toolbar,
            node_lock,
            first_person,
            ..
        }) = &mut self.tools
        else {
            return;
        };
        let (selected, last) =
            (one_click::selected(), editor_state.ragdoll.as_ref().map(Gd::instance_id_unchecked));
        editor_state.follow(selected.as_ref());
        node_lock.follow(selected.as_ref());
        for note in command_queue::take() {
            note(editor_state);
            editor_state.survey();
            editor_state.invalidate();
        }
        if editor_state.advance(delta as f32) {
            gizmos.bind_mut().show(editor_state);
        }
        let player = editor_state.playback.frame().and_then(|frame| frame.player.as_ref());
        first_person
            .follow(player.filter(|_| editor_state.playback.is_first_person).map(|player| player.0.head));
        panel.show(editor_state);
        toolbar.1 += delta as f32;
        if toolbar.0 != selected.as_ref().map(Gd::instance_id) || toolbar.1 > TOOLBAR_INTERVAL {
            *toolbar = (selected.as_ref().map(Gd::instance_id), 0.0);
            one_click.show();
            brush.show();
        }
        if editor_state.ragdoll.as_ref().is_some_and(|ragdoll| Some(ragdoll.instance_id()) != last) {
            let root = panel.root.clone();
            self.base_mut().make_bottom_panel_item_visible(&root);
        }
    }

    fn physics_process(&mut self, _delta: f64) {
        self.tools.iter_mut().for_each(|tools| tools.editor_state.record_preview());
    }

    fn forward_3d_gui_input(&mut self, camera: Option<Gd<Camera3D>>, event: Option<Gd<InputEvent>>) -> i32 {
        let is_used = self.tools.as_mut().zip(camera.zip(event)).is_some_and(|(tools, (camera, event))| {
            tools.editor_state.follow(one_click::selected().as_ref());
            tools.brush.handle(&camera, &event) || tools.press.handle(&mut tools.editor_state, &camera, event)
        });
        if is_used { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    /// The editor calls this before it saves a scene.
    fn apply_changes(&mut self) {
        if let Some(tools) = &mut self.tools {
            tools.editor_state.restore_poses();
            tools.node_lock.release();
        }
    }

    fn save_external_data(&mut self) {
        self.tools.iter_mut().for_each(|tools| tools.editor_state.content.save());
    }

    fn get_unsaved_status(&self, for_scene: GString) -> GString {
        let paths: Vec<String> =
            self.tools.iter().flat_map(|tools| tools.editor_state.content.unsaved_paths()).collect();
        if paths.is_empty() || !for_scene.is_empty() {
            return GString::new();
        }
        (&format!("Save the changed touches and reactions?\n{}", paths.join("\n"))).into()
    }
}

/// Godot asks for a node's gizmos once. After a reload of the library, the open scene's nodes have to ask again.
fn renew_gizmos() {
    let Some(root) = EditorInterface::singleton().get_edited_scene_root() else { return };
    for class in gizmo::CLASSES {
        for node in root.find_children_ex("*").type_(class).owned(false).done().iter_shared() {
            if let Ok(mut node) = node.try_cast::<Node3D>() {
                node.clear_gizmos();
                node.update_gizmos();
            }
        }
    }
}

/// The ragdoll that is selected, if this is the editor's main thread.
pub fn selected_ragdoll() -> Option<Gd<crate::nodes::ActiveRagdoll>> {
    (godot::sys::is_main_thread() && Engine::singleton().is_editor_hint())
        .then(one_click::selected)??
        .try_cast()
        .ok()
}

/// Drops what controls have asked for since the plugin left the tree.
pub fn shut_down() {
    command_queue::take();
}
