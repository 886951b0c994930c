//! Embrace's rows on the Monitors page of Godot's debugger.

use super::stages;
use embrace_sim::BodyCounts;
use godot::classes::Performance;
use godot::prelude::*;
use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    /// The time of each phase, in the tick that is under way and in the one before.
    static TIMES: Cell<[[Duration; PHASES.len()]; 2]> = const { Cell::new([[Duration::ZERO; PHASES.len()]; 2]) };
}

#[derive(Clone, Copy)]
pub enum Phase {
    Gather,
    Level,
    Drive,
    Solve,
    Sense,
    Soft,
    Publish,
    Draw,
}

const PHASES: [&str; 8] = ["Gather", "Level", "Drive", "Solve", "Sense", "Soft", "Publish", "Draw"];

pub fn begin_tick() {
    TIMES.set([Default::default(), TIMES.get()[0]]);
}

pub fn spend(phase: Phase, time: Duration) {
    let mut times = TIMES.get();
    times[0][phase as usize] += time;
    TIMES.set(times);
}

pub fn timed<T>(phase: Phase, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    spend(phase, start.elapsed());
    result
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

fn phase_monitor(name: &str) -> String {
    format!("Embrace stages/{name} (ms)")
}

type Reading = fn() -> f32;

const MONITORS: [(&str, Reading); 6] = [
    ("Embrace/Tick (ms)", || milliseconds(TIMES.get()[1].into_iter().sum())),
    ("Embrace/Players", || censuses().map(|census| census.players as f32).sum()),
    ("Embrace/Characters", || censuses().map(|census| census.characters as f32).sum()),
    ("Embrace/Awake characters", || censuses().map(|census| census.awake as f32).sum()),
    ("Embrace/Contacts", || censuses().map(|census| census.contacts as f32).sum()),
    ("Embrace/Largest assist (N)", || censuses().map(|census| census.assist_force).fold(0.0, f32::max)),
];

fn censuses() -> impl Iterator<Item = BodyCounts> {
    stages().map(|stage| stage.borrow().sim.census())
}

pub fn add() {
    for (name, read) in MONITORS {
        Performance::singleton().add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
    }
    for (index, name) in PHASES.into_iter().enumerate() {
        let read = Callable::from_fn(name, move |_| milliseconds(TIMES.get()[1][index]));
        Performance::singleton().add_custom_monitor(&phase_monitor(name), &read);
    }
}

pub fn remove() {
    MONITORS.into_iter().for_each(|(name, _)| Performance::singleton().remove_custom_monitor(name));
    PHASES.into_iter().for_each(|name| Performance::singleton().remove_custom_monitor(&phase_monitor(name)));
}
