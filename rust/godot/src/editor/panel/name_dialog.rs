//! Asks for a touch's name.

use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use embrace_sim::content::fold;
use godot::classes::{Button, ConfirmationDialog, HBoxContainer, LineEdit, VBoxContainer};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// A file's name, with its ending, has to fit every file system.
const MAX_LETTERS: i32 = 60;

/// What the dialogs know of the project's touches.
#[derive(Default)]
pub struct KnownTouches {
    pub names: Vec<String>,
    pub chosen: String,
}

/// The touch's name for what was typed, or why that will not do.
fn check(typed: &GString, known: &KnownTouches) -> Result<String, String> {
    let name = typed.strip_edges().to_snake_case().to_string();
    if fold(&name).is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return Err("Type a name of letters, digits, spaces and underscores.".to_owned());
    }
    let taken = known.names.iter().find(|known| fold(known) == fold(&name));
    taken.map_or(Ok(name), |taken| Err(format!("There is a touch named \"{taken}\" already.")))
}

/// A button that opens the dialog. That starts with what `suggest` makes of the chosen touch's name.
pub fn button(
    row: &Gd<HBoxContainer>,
    [text, help]: [&str; 2],
    known: &Rc<RefCell<KnownTouches>>,
    suggest: fn(&str) -> String,
    act: fn(&mut EditorState, String),
) -> Gd<Button> {
    let button = widgets::button(row, text, help);
    let mut dialog = widgets::add::<ConfirmationDialog>(&button, &format!("{text}Dialog"));
    dialog.set_title(&format!("{text} touch"));
    let column = widgets::add::<VBoxContainer>(&dialog, "");
    let (mut line, mut hint) = (widgets::add::<LineEdit>(&column, ""), widgets::label(&column, ""));
    line.set_placeholder("The touch's name");
    line.set_max_length(MAX_LETTERS);
    line.set_keep_editing_on_text_submit(true);
    dialog.register_text_enter(&line);

    let (own, touches, mut accept) = (line.clone(), known.clone(), dialog.get_ok_button());
    let mut explain = move || {
        let name = check(&own.get_text(), &touches.borrow());
        accept.iter_mut().for_each(|accept| accept.set_disabled(name.is_err()));
        let is_fine = name.is_ok() || own.get_text().is_empty();
        widgets::show_verdict(
            &mut hint,
            &name.map_or_else(
                |fault| fault,
                |name| format!("A script plays it with start(\"{name}\", target)."),
            ),
            is_fine,
        );
    };
    let mut on_change = explain.clone();
    command_queue::during(&line, "text_changed", move |_| on_change());
    let (own, touches) = (line.clone(), known.clone());
    command_queue::during(&dialog, "confirmed", move |_| {
        if let Ok(name) = check(&own.get_text(), &touches.borrow()) {
            command_queue::post(move |editor_state| act(editor_state, name));
        }
    });
    let touches = known.clone();
    command_queue::during(&button, "pressed", move |_| {
        line.set_text(&suggest(&touches.borrow().chosen));
        explain();
        dialog.popup_centered_ex().minsize(Vector2i::new(widgets::scaled(440.0) as i32, 0)).done();
        line.grab_focus();
        line.select_all();
    });
    button
}
