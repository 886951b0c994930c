//! The list of what the profile changes, each with a button that resets it.

use crate::editor::state::EditorState;
use crate::editor::undo::UndoAction;
use crate::editor::{command_queue, profile, widgets};
use embrace_sim::authoring::{EditedRagdoll, PartOverride};
use godot::classes::{Button, HBoxContainer, TabContainer, Tree, TreeItem, VBoxContainer};
use godot::prelude::*;

pub struct Changes {
    table: Gd<Tree>,
    humanoid: Gd<Button>,
}

impl Changes {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let column = widgets::wide::<VBoxContainer>(tabs, "Your changes");
        let table = widgets::table(&column, "ChangeTable", &["Your changes"]);
        table.clone().set_column_titles_visible(false);
        command_queue::during(&table, "button_clicked", |arguments| {
            let [row, _, id, ..] = arguments else { return };
            if let (Ok(row), Ok(id)) = (row.try_to::<Gd<TreeItem>>(), id.try_to::<i32>()) {
                let (name, aspect) = (row.get_metadata(0).to_string(), PartOverride::ALL[id as usize]);
                command_queue::post(move |editor_state| _ = editor_state.reset(&name, aspect));
            }
        });
        let row = widgets::add::<HBoxContainer>(&column, "");
        widgets::action(
            &row,
            "Refit",
            "Fits the hulls to the meshes again. Your changes are kept.",
            EditorState::refit,
        );
        let help = "When this is off, the rig gets a ragdoll of its bone chains, with no balance.";
        Self { table, humanoid: widgets::check(&row, "Humanoid", help, set_humanoid) }
    }

    pub fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let changes: Vec<_> = (piece.entries.iter())
            .flat_map(|entry| {
                (0..)
                    .zip(PartOverride::ALL)
                    .filter(|(_, aspect)| aspect.is_changed(entry))
                    .map(|(id, aspect)| (&entry.name, id, aspect.name()))
            })
            .collect();
        for (mut row, (name, id, what)) in
            widgets::rows(&mut self.table, changes.len()).into_iter().zip(changes)
        {
            row.set_text(0, &format!("{name} {what}"));
            row.set_metadata(0, &name.to_variant());
            row.clear_buttons();
            widgets::icon("Reload")
                .inspect(|icon| row.add_button_ex(0, icon).id(id).tooltip_text("Reset").done());
        }
        let profile = editor_state.ragdoll.as_ref().and_then(|ragdoll| ragdoll.bind().profile.clone());
        self.humanoid.set_pressed_no_signal(profile.is_none_or(|profile| profile.bind().humanoid));
    }
}

fn set_humanoid(editor_state: &mut EditorState, is_on: bool) {
    let (mut record, Some(ragdoll)) = (UndoAction::default(), &editor_state.ragdoll) else { return };
    let profile = profile::editable(ragdoll, &mut record);
    record.set(&profile, "humanoid", &is_on.to_variant());
    record.commit("Set humanoid");
}
