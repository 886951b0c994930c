//! Signals that are due outside the tick's own list. They are emitted once no node of ours is on the call stack.

use super::PendingSignal;
use godot::prelude::*;
use std::cell::RefCell;

/// Takes the deferred call. Godot drops a call to a freed object, but would run a closure even after the library has gone.
#[derive(GodotClass)]
#[class(init, internal, base = Object)]
struct EmbraceDispatcher;

#[godot_api]
impl EmbraceDispatcher {
    #[func(gd_self)]
    fn dispatch(_this: Gd<Self>) {
        super::registry::settle_departures();
        flush();
    }
}

#[derive(Default)]
struct Outbox {
    emissions: Vec<PendingSignal>,
    dispatcher: Option<Gd<EmbraceDispatcher>>,
}

thread_local! {
    static OUTBOX: RefCell<Outbox> = RefCell::default();
}

/// Has departures settled and the outbox flushed at the end of this frame's calls.
pub(super) fn schedule() {
    OUTBOX.with_borrow_mut(|outbox| {
        outbox.dispatcher.get_or_insert_with(EmbraceDispatcher::new_alloc).call_deferred("dispatch", &[]);
    });
}

/// Its listeners get it even if its emitter has been freed by then.
pub fn post(emission: PendingSignal) {
    OUTBOX.with_borrow_mut(|outbox| outbox.emissions.push(emission.with_listeners()));
    schedule();
}

pub(super) fn flush() {
    OUTBOX
        .with_borrow_mut(|outbox| std::mem::take(&mut outbox.emissions))
        .into_iter()
        .for_each(PendingSignal::emit);
}

pub(super) fn shut_down() {
    OUTBOX.take().dispatcher.into_iter().for_each(Gd::free);
}
