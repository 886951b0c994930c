//! Runs `tests/suites` inside Godot, on each physics engine.

use crate::engine::{Engine, Screen};
use crate::process::{self, Output};
use crate::{Result, files, log, test};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The physics engine, and whether it has a thread of its own.
type Physics = (&'static str, bool);

/// This runs every test.
const MAIN: Physics = ("Jolt Physics", false);

/// These run the tests that depend on the engine.
const OTHERS: [Physics; 3] = [("GodotPhysics3D", false), ("Jolt Physics", true), ("GodotPhysics3D", true)];

/// The main engine runs these suites in the second of the two lanes, which makes those about as long.
const SLOW: &str = "robustness,signal_handlers";

const TIME_LIMIT: Duration = Duration::from_secs(1200);

/// With physics on its own thread, Godot can deadlock in any getter of the physics server (Godot's issue
/// 120941). Such a run is started again once it has been silent for this long, up to this many times in all.
const DEADLOCK_SILENCE: Duration = Duration::from_secs(45);
const THREADED_TRIES: usize = 3;

/// With `capture` they run on the main engine alone. Otherwise the others run beside it, and report after it.
pub fn run(engine: &Engine, filter: &str, capture: Option<&Path>) -> Result<Vec<Output>> {
    let (staged, data) = (test::stage(engine, "tests")?, test::test_data()?);
    let runner = |mut command: Command, option: Option<&str>| {
        command.env("EMBRACE_TEST_DATA", &data);
        command.args(["--script", "res://runner.gd", "--", &format!("--filter={filter}")]).args(option);
        command
    };
    announce(MAIN);
    if let Some(folder) = capture {
        let (screen, option) = (Screen::open()?, format!("--capture={}", folder.display()));
        let command = || runner(engine.rendering(&staged, &screen), Some(&option));
        return Ok(vec![run_on(MAIN, &staged, command, log::is_verdict)?]);
    }
    let twin = files::scratch("other_engines")?;
    files::copy(&staged, &twin)?;
    let [only, except] = ["only", "except"].map(|option| format!("--{option}={SLOW}"));
    let later =
        || std::iter::once((MAIN, &*only)).chain(OTHERS.map(|physics| (physics, "--engine-dependent")));
    std::thread::scope(|scope| {
        let second_lane = scope.spawn(|| {
            let run = |(physics, option)| {
                let command = || runner(engine.headless(&twin), Some(option));
                run_on(physics, &twin, command, |_| false).map_err(|error| error.to_string())
            };
            later().map(run).collect::<Vec<_>>()
        });
        let command = || runner(engine.headless(&staged), Some(&except));
        let mut outputs = vec![run_on(MAIN, &staged, command, log::is_verdict)?];
        for ((physics, _), output) in later().zip(second_lane.join().map_err(|_| "a run panicked")?) {
            announce(physics);
            let output = output?;
            output.lines.iter().filter(|line| log::is_verdict(line)).for_each(|line| println!("{line}"));
            outputs.push(output);
        }
        Ok(outputs)
    })
}

fn announce((name, threaded): Physics) {
    let thread = if threaded { " with its own thread" } else { "" };
    process::announce(&format!("Running the tests inside Godot, on {name}{thread}"));
}

fn run_on(
    (name, threaded): Physics,
    project: &Path,
    command: impl Fn() -> Command,
    show: fn(&str) -> bool,
) -> Result<Output> {
    // A project's name decides its `user://`, which two runs must not share.
    let settings = format!(
        "[application]\nconfig/name=\"Embrace {}\"\n\
         [physics]\n3d/physics_engine=\"{name}\"\n3d/run_on_separate_thread={threaded}\n",
        project.file_name().unwrap_or_default().display()
    );
    files::write(&project.join("override.cfg"), &settings)?;
    let run =
        || process::watch(command(), TIME_LIMIT, if threaded { DEADLOCK_SILENCE } else { TIME_LIMIT }, show);
    let mut output = run();
    for _ in 1..THREADED_TRIES {
        if threaded && output.as_ref().is_err_and(|error| error.is::<process::Stalled>()) {
            process::announce(&format!(
                "Godot has hung with {name} on its own thread. Starting that run again"
            ));
            output = run();
        }
    }
    output
}
