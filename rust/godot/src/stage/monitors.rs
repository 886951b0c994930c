//! Embrace's rows on the Monitors page of Godot's debugger.

use super::stages;
use embrace_sim::Census;
use godot::classes::Performance;
use godot::prelude::*;
use std::cell::Cell;
use std::time::Duration;

thread_local! {
    pub static LAST_TICK: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

type Reading = fn() -> f32;

const MONITORS: [(&str, Reading); 5] = [
    ("Embrace/Tick (ms)", || LAST_TICK.get().as_secs_f32() * 1000.0),
    ("Embrace/Players", || censuses().map(|census| census.players as f32).sum()),
    ("Embrace/Characters", || censuses().map(|census| census.characters as f32).sum()),
    ("Embrace/Contacts", || censuses().map(|census| census.contacts as f32).sum()),
    ("Embrace/Largest assist (N)", || censuses().map(|census| census.assist_force).fold(0.0, f32::max)),
];

fn censuses() -> impl Iterator<Item = Census> {
    stages().into_iter().map(|stage| stage.borrow().sim.census())
}

pub fn add() {
    for (name, read) in MONITORS {
        Performance::singleton().add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
    }
}

pub fn remove() {
    MONITORS.into_iter().for_each(|(name, _)| Performance::singleton().remove_custom_monitor(name));
}
