//! The list of what the profile changes, each with a button that resets it.

use crate::editor::desk::Desk;
use crate::editor::record::Record;
use crate::editor::{inbox, profile, widgets};
use embrace_sim::workshop::{Aspect, Workpiece};
use godot::classes::{Button, HBoxContainer, Tree, TreeItem, VBoxContainer};
use godot::prelude::*;

pub struct Changes {
    table: Gd<Tree>,
    humanoid: Gd<Button>,
}

impl Changes {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let column = widgets::wide::<VBoxContainer>(page, "");
        let table = widgets::table(&column, "ChangeTable", &["Your changes"]);
        inbox::during(&table, "button_clicked", |arguments| {
            let [row, _, id, ..] = arguments else { return };
            if let (Ok(row), Ok(id)) = (row.try_to::<Gd<TreeItem>>(), id.try_to::<i32>()) {
                let (name, (aspect, what)) = (row.get_metadata(0).to_string(), Aspect::ALL[id as usize]);
                inbox::post(move |desk| {
                    let entry = desk.piece.as_ref().map(|piece| aspect.reset(&piece.entry_named(&name)));
                    desk.edit(&format!("Reset {name} {what}"), entry);
                });
            }
        });
        let row = widgets::add::<HBoxContainer>(&column, "");
        widgets::action(
            &row,
            "Refit",
            "Fits the hulls to the meshes again. Your changes are kept.",
            Desk::refit,
        );
        let help = "When this is off, the rig gets a ragdoll of its bone chains, with no balance.";
        Self { table, humanoid: widgets::check(&row, "Humanoid", help, set_humanoid) }
    }

    pub fn show(&mut self, desk: &Desk, piece: &Workpiece) {
        let changes: Vec<_> = (piece.entries.iter())
            .flat_map(|entry| {
                (0..)
                    .zip(Aspect::ALL)
                    .filter(|(_, aspect)| aspect.0.is_changed(entry))
                    .map(|(id, aspect)| (&entry.name, id, aspect.1))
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
        let profile = desk.ragdoll.as_ref().and_then(|ragdoll| ragdoll.bind().profile.clone());
        self.humanoid.set_pressed_no_signal(profile.is_none_or(|profile| profile.bind().humanoid));
    }
}

fn set_humanoid(desk: &mut Desk, is_on: bool) {
    let (mut record, Some(ragdoll)) = (Record::default(), &desk.ragdoll) else { return };
    let profile = profile::editable(ragdoll, &mut record);
    record.set(&profile, "humanoid", &is_on.to_variant());
    record.commit("Set humanoid");
}
