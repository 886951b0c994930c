//! The row above the pages: which handles are shown, the simulation, and saving.

use crate::editor::camera;
use crate::editor::state::{EditorState, Page};
use crate::editor::widgets::{self, check, toggle};
use embrace_sim::authoring::HandleSet;
use godot::classes::{
    Button, HFlowContainer, InputEventKey, OptionButton, Shortcut, VBoxContainer, VSeparator,
};
use godot::global::Key;
use godot::prelude::*;

const HANDLE_SETS: [(HandleSet, &str, &str); 5] = [
    (HandleSet::Size, "Size", "Handles for the size of the selected part's hull."),
    (HandleSet::Offset, "Offset", "Handles that move the hull."),
    (HandleSet::Rotation, "Rotation", "Handles that turn the hull."),
    (HandleSet::Limits, "Limits", "Handles for the ends of the joint's twist and swings."),
    (HandleSet::Frame, "Frame", "Handles that turn the joint's frame, and its range with it."),
];

pub struct Toolbar {
    row: Gd<HFlowContainer>,
    handle_sets: [Gd<Button>; 5],
    mirror: Gd<Button>,
    simulate: Gd<Button>,
    clip: Gd<OptionButton>,
    limp: Gd<Button>,
    pin: Gd<Button>,
    throw: Gd<Button>,
    save: Gd<Button>,
}

impl Toolbar {
    pub fn new(parent: &Gd<VBoxContainer>) -> Self {
        let row = widgets::add::<HFlowContainer>(parent, "Tools");
        let handle_sets = HANDLE_SETS.map(|(set, text, help)| {
            toggle(&row, text, help, move |editor_state, _| editor_state.handle_set = set)
        });
        handle_sets.iter().for_each(|button| button.clone().set_theme_type_variation("FlatButton"));
        let mirror =
            check(&row, "Mirror", "Makes each edit on the other side too.", |editor_state, is_on| {
                editor_state.mirrors = is_on
            });
        let help = "Frames the selected part, or the body, in the 3D view.";
        let mut focus = widgets::action(&row, "Focus", help, |editor_state| {
            camera::first_camera().and_then(|camera| editor_state.frame_selection(&camera));
        });
        let (mut shortcut, mut key) = (Shortcut::new_gd(), InputEventKey::new_gd());
        key.set_keycode(Key::F);
        shortcut.set_name("Focus");
        shortcut.set_events(&varray![&key]);
        focus.set_shortcut(&shortcut);
        focus.set_shortcut_context(parent);
        widgets::add::<VSeparator>(&row, "");
        Self {
            handle_sets,
            mirror,
            simulate: toggle(
                &row,
                "Simulate",
                "Runs the ragdoll on a floor of its own. Drag a part to pull it.",
                |editor_state, is_on| editor_state.trying.is_wanted = is_on,
            ),
            clip: widgets::choice(&row, "Clip", "The clip that it follows.", |editor_state, name| {
                editor_state.clip.name = name
            }),
            limp: check(&row, "Limp", "Turns the motors off.", |editor_state, is_on| {
                editor_state.trying.is_limp = is_on
            }),
            pin: check(
                &row,
                "Pin the rest",
                "Only the selected part, and what hangs from it, is simulated.",
                |editor_state, is_on| editor_state.trying.pins = is_on,
            ),
            throw: check(
                &row,
                "Throw balls",
                "A click throws a ball, and does not pull.",
                |editor_state, is_on| editor_state.trying.throws = is_on,
            ),
            save: {
                widgets::add::<VSeparator>(&row, "");
                widgets::action(&row, "Save", "", |editor_state| editor_state.content.save())
            },
            row,
        }
    }

    pub fn show(&mut self, editor_state: &EditorState) {
        self.row.set_visible(editor_state.piece.is_some());
        for (button, (set, ..)) in self.handle_sets.iter_mut().zip(HANDLE_SETS) {
            button.set_pressed_no_signal(set == editor_state.handle_set);
            button.set_disabled(!editor_state.page.shows_parts());
        }
        let trying = &editor_state.trying;
        self.mirror.set_pressed_no_signal(editor_state.mirrors);
        for (button, is_on) in [
            (&mut self.simulate, trying.is_wanted),
            (&mut self.limp, trying.is_limp),
            (&mut self.pin, trying.pins),
            (&mut self.throw, trying.throws),
        ] {
            button.set_pressed_no_signal(is_on);
            button.set_disabled(!editor_state.page.can_simulate());
        }
        let unsaved = editor_state.content.unsaved_paths();
        self.save.set_visible(matches!(editor_state.page, Page::Touches | Page::Reactions));
        self.save.set_disabled(unsaved.is_empty());
        self.save.set_button_icon(widgets::icon("Save").as_ref());
        self.save.set_tooltip_text(&format!(
            "Saves the changed touches and reactions, as saving the scene does.\n{}",
            unsaved.join("\n")
        ));
        self.simulate.set_button_icon(widgets::icon(if trying.is_wanted { "Stop" } else { "Play" }).as_ref());
        widgets::offer(&mut self.clip, widgets::clip_entries(editor_state), &editor_state.clip.name);
    }
}
