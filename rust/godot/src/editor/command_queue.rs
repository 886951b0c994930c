//! Carries what the user does to the editor state.
//!
//! A control's signal can arrive in the middle of any of our own calls, so it only leaves a note here. The
//! plugin works through the notes once a frame.

use super::state::EditorState;
use godot::prelude::*;
use std::cell::RefCell;

type Command = Box<dyn FnOnce(&mut EditorState)>;

thread_local! {
    static NOTES: RefCell<Vec<Command>> = const { RefCell::new(Vec::new()) };
}

pub fn post(note: impl FnOnce(&mut EditorState) + 'static) {
    NOTES.with_borrow_mut(|notes| notes.push(Box::new(note)));
}

pub fn take() -> Vec<Command> {
    NOTES.take()
}

/// Runs `handler` within the signal.
pub fn during<T: Inherits<Object>>(
    source: &Gd<T>,
    signal: &str,
    mut handler: impl FnMut(&[&Variant]) + 'static,
) {
    connect(
        source,
        signal,
        &Callable::from_linked_fn("embrace_editor", source, move |arguments| handler(arguments)),
    );
}

/// The callable has to be linked to something that the plugin frees. godot-rust's own `connect` cannot know that it
/// will be, and warns of it at each reload of the library.
pub fn connect<T: Inherits<Object>>(source: &Gd<T>, signal: &str, callable: &Callable) {
    source.clone().upcast::<Object>().call("connect", &[signal.to_variant(), callable.to_variant()]);
}

/// Has the editor state `act` on each emission of a signal.
pub fn on<T: Inherits<Object>>(
    source: &Gd<T>,
    signal: &str,
    act: impl Fn(&mut EditorState) + Clone + 'static,
) {
    during(source, signal, move |_| post(act.clone()));
}

/// Likewise, with the signal's first argument.
pub fn on_value<T: Inherits<Object>, V: FromGodot + 'static>(
    source: &Gd<T>,
    signal: &str,
    act: impl Fn(&mut EditorState, V) + Clone + 'static,
) {
    during(source, signal, move |arguments| {
        if let Some(value) = arguments.first().and_then(|value| value.try_to_relaxed().ok()) {
            let act = act.clone();
            post(move |editor_state| act(editor_state, value));
        }
    });
}
