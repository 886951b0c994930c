//! The form that edits a touch file's keys, group by group.

use super::key_row::KeyRow;
use crate::editor::state::EditorState;
use crate::editor::touches::TouchOrigin;
use crate::editor::widgets;
use embrace_sim::content::{Key, TouchText};
use godot::classes::control::SizeFlags;
use godot::classes::{Button, HBoxContainer, Label, OptionButton, TabContainer, VBoxContainer};
use godot::prelude::*;

/// Two keys stand side by side, each with its caption, its field and its reset button.
const COLUMNS: i32 = 6;

pub struct TouchForm {
    contact: Gd<OptionButton>,
    add: Gd<Button>,
    remove: Gd<Button>,
    notice: Gd<Label>,
    make_override: Gd<Button>,
    restore: Gd<Button>,
    revert: Gd<Button>,
    rows: Vec<KeyRow>,
}

impl TouchForm {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let mut column = widgets::wide::<VBoxContainer>(page, "");
        column.set_stretch_ratio(1.2);
        let row = widgets::add::<HBoxContainer>(&column, "");
        let help = "A touch has a contact for each hand, or the mouth, that touches. The tabs Contact and Hand show the chosen one.";
        let contact = widgets::choice(&row, "Contacts", help, |editor_state, index| {
            editor_state.touches.contact = index.parse().unwrap_or_default()
        });
        let add = widgets::action(
            &row,
            "Add",
            "Adds a contact: the other hand, and then the mouth.",
            |editor_state| _ = editor_state.add_contact(),
        );
        let remove = widgets::action(&row, "Remove", "Removes this contact.", |editor_state| {
            let contact = editor_state.touch_contact();
            editor_state.edit_touch("Remove contact", |text| text.without_contact(contact?));
        });
        let mut notice = widgets::label(&row, "");
        notice.set_h_size_flags(SizeFlags::EXPAND_FILL);
        notice.set_clip_text(true);
        let help =
            "Gives the project its own copy of this touch, which every script that plays it then gets.";
        let make_override = widgets::action(&row, "Override", help, EditorState::override_touch);
        let restore = widgets::action(
            &row,
            "Restore shipped",
            "Deletes the project's copy, so that the shipped touch applies again.",
            EditorState::delete_touch,
        );
        let revert = widgets::action(&row, "Revert", "Goes back to the saved file.", |editor_state| {
            let saved = editor_state.saved_touch();
            editor_state.edit_touch("Revert touch", |_| saved.map(TouchText));
        });
        let (tabs, mut rows) = (widgets::wide::<TabContainer>(&column, "Groups"), Vec::new());
        for keys in Key::all().chunk_by(|a, b| a.group == b.group) {
            let grid = widgets::form(&tabs, keys[0].group, COLUMNS);
            rows.extend(keys.iter().map(|key| KeyRow::new(&grid, key.clone())));
        }
        Self { contact, add, remove, notice, make_override, restore, revert, rows }
    }

    pub fn show(&mut self, editor_state: &EditorState) {
        let (text, contact) = (editor_state.touch_text(), editor_state.touch_contact());
        let origin = editor_state.touch_origin(&editor_state.touches.choice.name);
        let is_shipped = origin == TouchOrigin::Shipped;
        let contacts =
            (0..text.contact_count().max(1)).map(|at| (at.to_string(), format!("Contact {}", at + 1)));
        widgets::offer(&mut self.contact, contacts, &contact.unwrap_or_default().to_string());
        self.add.set_disabled(text.with_contact(|_| false).is_none());
        self.remove.set_disabled(text.contact_count() < 2);
        self.revert.set_disabled(editor_state.saved_touch().is_none());
        [&mut self.add, &mut self.remove, &mut self.revert]
            .into_iter()
            .for_each(|button| button.set_visible(!is_shipped));
        self.notice.set_text(if is_shipped {
            "To change a shipped touch, duplicate or override it."
        } else {
            ""
        });
        self.make_override.set_visible(is_shipped);
        self.restore.set_visible(origin == TouchOrigin::Override);
        let zones = editor_state.zone_names();
        self.rows.iter_mut().for_each(|row| row.show(&text, contact, &zones, !is_shipped));
    }
}
