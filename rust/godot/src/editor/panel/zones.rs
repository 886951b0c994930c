//! The page that lists the zones.

use super::PanelPage;
use crate::bridge::debug_renderer;
use crate::editor::state::EditorState;
use crate::editor::{command_queue, files, widgets};
use embrace_sim::authoring::EditedRagdoll;
use embrace_sim::debug_draw::DebugColour;
use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::{
    Button, DirAccess, FileDialog, Gradient, GradientTexture2D, HBoxContainer, ItemList, Label, LineEdit,
    TabContainer, VBoxContainer,
};
use godot::prelude::*;

pub struct ZonesPage {
    list: Gd<ItemList>,
    place: Gd<Button>,
    name: Gd<LineEdit>,
    mirror: Gd<Button>,
    export: Gd<Button>,
    hint: Gd<Label>,
    /// A white square, to be tinted.
    swatch: Gd<GradientTexture2D>,
}

impl ZonesPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<VBoxContainer>(tabs, "Zones");
        let row = widgets::add::<HBoxContainer>(&page, "");
        let place = widgets::toggle(
            &row,
            "Place zone",
            "The next click on the skin adds a TouchZone.",
            |editor_state, is_on| {
                editor_state.zones.is_placing = is_on;
                editor_state.ragdoll.iter().for_each(crate::editor::state::select);
            },
        );
        widgets::label(&row, "Name");
        let mut name =
            widgets::line(&row, "ZoneName", |editor_state, name| _ = editor_state.rename_zone(name));
        name.set_custom_minimum_size(Vector2::new(widgets::scaled(160.0), 0.0));
        name.set_tooltip_text("What touches, reactions and scripts call the selected zone.");
        let mirror = widgets::action(
            &row,
            "Mirror zone",
            "Gives the other side the selected zone too.",
            EditorState::mirror_zone,
        );
        file_button(
            &row,
            "Import",
            "Adds a TouchZone for each zone of a file.",
            FileMode::OPEN_FILE,
            EditorState::import_zones,
        );
        let export = file_button(
            &row,
            "Export",
            "Saves this character's TouchZones as a file.",
            FileMode::SAVE_FILE,
            EditorState::export_zones,
        );
        let hint = widgets::paragraph(&page, "Hint");
        let mut list = widgets::wide::<ItemList>(&page, "ZoneList");
        list.set_max_columns(0);
        list.set_fixed_column_width(widgets::scaled(150.0) as i32);
        let own = list.clone();
        command_queue::during(&list, "item_selected", move |_| {
            if let Some(name) =
                own.clone().get_selected_items().get(0).map(|at| own.get_item_text(at).to_string())
            {
                command_queue::post(move |editor_state| editor_state.select_zone(name));
            }
        });
        let (mut swatch, mut white) = (GradientTexture2D::new_gd(), Gradient::new_gd());
        white.set_color(0, Color::WHITE);
        swatch.set_gradient(&white);
        swatch.set_width(widgets::scaled(8.0) as i32);
        swatch.set_height(widgets::scaled(8.0) as i32);
        Self { list, place, name, mirror, export, hint, swatch }
    }
}

/// A button that asks for a `zones` file.
fn file_button(
    row: &Gd<HBoxContainer>,
    text: &str,
    help: &str,
    mode: FileMode,
    act: fn(&mut EditorState, GString),
) -> Gd<Button> {
    let button = widgets::button(row, text, help);
    let mut dialog = widgets::add::<FileDialog>(&button, &format!("{text}Dialog"));
    dialog.set_access(Access::RESOURCES);
    dialog.set_file_mode(mode);
    dialog
        .add_filter_ex(if mode == FileMode::SAVE_FILE { "*.zones.json" } else { "*.zones.json, *.ulzones" })
        .description("Zones")
        .done();
    command_queue::on_value(&dialog, "file_selected", act);
    command_queue::during(&button, "pressed", move |_| {
        if mode == FileMode::SAVE_FILE {
            let path = GString::from(&files::new_path("project.zones.json"));
            DirAccess::make_dir_recursive_absolute(&path.get_base_dir());
            dialog.set_current_path(&path);
        }
        dialog.popup_centered_ratio_ex().ratio(0.6).done()
    });
    button
}

impl PanelPage for ZonesPage {
    fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let is_humanoid = piece.blueprint.humanoid.is_ok();
        self.place.set_pressed_no_signal(editor_state.zones.is_placing);
        self.place.set_disabled(!is_humanoid);
        self.mirror
            .set_disabled(editor_state.zone_node().is_none_or(|zone| zone.bind().read().only.is_none()));
        let selected = editor_state.selected_zone();
        widgets::show_line(&mut self.name, selected.as_deref().unwrap_or_default());
        self.name.set_editable(editor_state.zone_node().is_some());
        self.export.set_disabled(piece.zones.iter().next().is_none());
        self.hint.set_text(match (is_humanoid, editor_state.zones.is_placing) {
            (false, _) => "Only a humanoid has zones.",
            (true, true) => "Click the skin.",
            (true, false) => "Drag a zone over the skin to move it. One from a file then gets a TouchZone, which replaces it on this character.",
        });
        self.list.clear();
        for name in editor_state.zone_names().into_iter().filter(|_| is_humanoid) {
            let ink = if piece.zones.get(&name).is_some() { DebugColour::OwnZone } else { DebugColour::Zone };
            let at = self.list.add_item(&name);
            self.list.set_item_icon(at, &self.swatch);
            self.list.set_item_icon_modulate(at, debug_renderer::colour(ink));
            if selected == Some(name) {
                self.list.select(at);
            }
        }
    }
}
