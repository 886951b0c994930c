//! The row that chooses a touch, and makes, copies, renames and deletes one.

use super::name_dialog::{self, KnownTouches};
use crate::editor::state::EditorState;
use crate::editor::touches::TouchOrigin;
use crate::editor::widgets;
use godot::classes::control::SizeFlags;
use godot::classes::{Button, HBoxContainer, OptionButton, VBoxContainer};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

pub struct TouchFiles {
    list: Gd<OptionButton>,
    rename: Gd<Button>,
    delete: Gd<Button>,
    known: Rc<RefCell<KnownTouches>>,
}

impl TouchFiles {
    pub fn new(column: &Gd<VBoxContainer>) -> Self {
        let (row, known) = (widgets::add::<HBoxContainer>(column, ""), Rc::default());
        let mut list =
            widgets::choice(&row, "Touch", "The touch to preview and edit.", |editor_state, name| {
                editor_state.touches.choose(name)
            });
        list.set_h_size_flags(SizeFlags::EXPAND_FILL);
        list.set_clip_text(true);
        let texts = ["New", "Makes a touch that aims for the zone that is selected on the Zones page."];
        name_dialog::button(&row, texts, &known, |_| String::new(), EditorState::new_touch);
        let texts = ["Duplicate", "Copies this touch under a new name."];
        name_dialog::button(&row, texts, &known, |name| format!("{name}_2"), EditorState::duplicate_touch);
        let texts =
            ["Rename", "Renames one of your own touches. Scripts that play it need the new name too."];
        let rename = name_dialog::button(&row, texts, &known, str::to_owned, EditorState::rename_touch);
        let delete =
            widgets::action(&row, "Delete", "Deletes one of your own touches.", EditorState::delete_touch);
        Self { list, rename, delete, known }
    }

    pub fn show(&mut self, editor_state: &EditorState) {
        let (mut names, chosen) = (editor_state.content.touch_names(), &editor_state.touches.choice.name);
        names.sort_by_key(|name| editor_state.touch_origin(name) == TouchOrigin::Shipped);
        let unsaved = editor_state.content.unsaved_paths();
        let entry = |name: &String| {
            let origin =
                if editor_state.touch_origin(name) == TouchOrigin::Override { " (overridden)" } else { "" };
            let is_unsaved =
                editor_state.content.touch_files(name).into_iter().any(|path| unsaved.contains(path));
            (name.clone(), format!("{name}{origin}{}", if is_unsaved { " (*)" } else { "" }))
        };
        widgets::offer(&mut self.list, names.iter().map(entry), chosen);
        let is_own = editor_state.touch_origin(chosen) == TouchOrigin::Own;
        [&mut self.rename, &mut self.delete].into_iter().for_each(|button| button.set_disabled(!is_own));
        *self.known.borrow_mut() = KnownTouches { names, chosen: chosen.clone() };
    }
}
