//! Carries what the user does to the desk.
//!
//! A control's signal can arrive in the middle of any of our own calls, so it only leaves a note here. The
//! plugin works through the notes once a frame.

use super::desk::Desk;
use godot::prelude::*;
use std::cell::RefCell;

type Note = Box<dyn FnOnce(&mut Desk)>;

thread_local! {
    static NOTES: RefCell<Vec<Note>> = const { RefCell::new(Vec::new()) };
}

pub fn post(note: impl FnOnce(&mut Desk) + 'static) {
    NOTES.with_borrow_mut(|notes| notes.push(Box::new(note)));
}

pub fn take() -> Vec<Note> {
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

/// Has the desk `act` on each emission of a signal.
pub fn on<T: Inherits<Object>>(source: &Gd<T>, signal: &str, act: impl Fn(&mut Desk) + Clone + 'static) {
    during(source, signal, move |_| post(act.clone()));
}

/// Likewise, with the signal's first argument.
pub fn on_value<T: Inherits<Object>, V: FromGodot + 'static>(
    source: &Gd<T>,
    signal: &str,
    act: impl Fn(&mut Desk, V) + Clone + 'static,
) {
    during(source, signal, move |arguments| {
        if let Some(value) = arguments.first().and_then(|value| value.try_to_relaxed().ok()) {
            let act = act.clone();
            post(move |desk| act(desk, value));
        }
    });
}
