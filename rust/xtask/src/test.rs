//! `cargo xtask test`.

use crate::engine::{Engine, Screen};
use crate::{Result, addon, demo, files, log, openxr, process, project};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Folders of the demo that the tests use too.
const BORROWED: [&str; 3] = ["demo", "mannequin", "tools"];

/// The physics engine, and whether it has a thread of its own. The first runs every test, and the
/// others the tests that depend on the engine.
const PHYSICS: [(&str, bool); 4] =
    [("Jolt Physics", false), ("GodotPhysics3D", false), ("Jolt Physics", true), ("GodotPhysics3D", true)];

const TIME_LIMIT: Duration = Duration::from_secs(1200);

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Tally {
    fn record(&mut self, name: &str, result: Result) {
        match result {
            Ok(()) => {
                self.passed += 1;
                println!("ok   {name}");
            }
            Err(error) => {
                self.failed += 1;
                println!("FAIL {name}\n     {error}");
            }
        }
    }
}

pub fn run(filter: Option<&str>, capture: Option<&Path>) -> Result {
    let engine = Engine::find()?;
    addon::build()?;
    if filter.is_none() {
        process::announce("Running the Rust tests");
        // With the addon's crate selected too, dependencies get the features that they were just built with.
        process::cargo(&[
            "test",
            "--release",
            "--locked",
            "--package",
            "embrace-sim",
            "--package",
            "embrace-godot",
        ])?;
        process::cargo(&["test", "--locked", "--package", "xtask"])?;
    }
    let mut tally = Tally::default();
    run_suites(&engine, filter.unwrap_or_default(), capture, &mut tally)?;
    run_demo_tests(&engine, filter.unwrap_or_default(), &mut tally)?;

    let Tally { passed, failed, skipped } = tally;
    println!(
        "{passed} passed, {failed} failed{}",
        if skipped > 0 { format!(", {skipped} skipped") } else { String::new() }
    );
    match (passed + skipped, failed) {
        (0, 0) => Err(format!("no test's name contains \"{}\"", filter.unwrap_or_default()).into()),
        (_, 0) => Ok(()),
        _ => Err("some tests failed".into()),
    }
}

/// Third-party rigs and recordings. Tests that need them are skipped where they are absent.
pub fn test_data() -> Result<PathBuf> {
    let folder =
        std::env::var_os("EMBRACE_TEST_DATA").map_or(files::root().join("../shared/data"), PathBuf::from);
    Ok(std::path::absolute(folder)?)
}

/// A copy of the tests, in a project of their own with the addon.
pub fn stage(engine: &Engine) -> Result<PathBuf> {
    let staged = files::scratch("tests")?;
    files::copy(&files::root().join("tests"), &staged)?;
    for folder in BORROWED {
        files::copy(&project::demo().join(folder), &staged.join(folder))?;
    }
    project::prepare(engine, &staged)?;
    Ok(staged)
}

fn run_suites(engine: &Engine, filter: &str, capture: Option<&Path>, tally: &mut Tally) -> Result {
    let staged = stage(engine)?;
    let screen = capture.map(|_| Screen::open()).transpose()?;
    for (index, (physics, threaded)) in
        PHYSICS.into_iter().enumerate().take(if capture.is_some() { 1 } else { PHYSICS.len() })
    {
        process::announce(&format!(
            "Running the tests inside Godot, on {physics}{}",
            if threaded { " with its own thread" } else { "" }
        ));
        let settings =
            format!("[physics]\n3d/physics_engine=\"{physics}\"\n3d/run_on_separate_thread={threaded}\n");
        files::write(&staged.join("override.cfg"), &settings)?;
        let mut command = screen
            .as_ref()
            .map_or_else(|| engine.headless(&staged), |screen| engine.rendering(&staged, screen));
        command.env("EMBRACE_TEST_DATA", test_data()?).args([
            "--script",
            "res://runner.gd",
            "--",
            &format!("--filter={filter}"),
        ]);
        command.args((index > 0).then_some("--engine-dependent"));
        command.args(capture.map(|folder| format!("--capture={}", folder.display())));
        let is_verdict = |line: &str| {
            ["ok ", "FAIL ", "skip ", "     "].iter().any(|start| line.starts_with(start))
                && !line.starts_with("      ")
                && !line.starts_with("     at: ")
        };
        let output = process::capture(command, TIME_LIMIT, is_verdict)?;

        let counts = output.lines.iter().find_map(|line| log::counts(line));
        let [passed, failed, skipped] = counts.unwrap_or_default();
        (tally.passed, tally.failed, tally.skipped) =
            (tally.passed + passed, tally.failed + failed, tally.skipped + skipped);
        let clean = log::check("Godot", &output, log::is_fatal)
            .and(counts.map(drop).ok_or("The runner did not finish.".into()));
        if failed == 0 && clean.is_err() {
            tally.record("the log is clean", clean);
        }
    }
    Ok(())
}

/// These start the demo as a user would, so each is a process of its own.
fn run_demo_tests(engine: &Engine, filter: &str, tally: &mut Tally) -> Result {
    const HEADLESS: &str = "demo.plays_the_scripted_hug_headless";
    const OPENXR: &str = "demo.follows_the_controllers_of_a_real_openxr_session";
    if HEADLESS.contains(filter) || OPENXR.contains(filter) {
        project::prepare(engine, &project::demo())?;
    }
    if HEADLESS.contains(filter) {
        let story = demo::play_headless(engine, |_| false).and_then(|lines| {
            let told = |words: &&str| lines.iter().filter(|line| line.contains(words)).count() == 1;
            let missing = ["No headset", "hug started", "hugs back", "hug ended"]
                .into_iter()
                .find(|words| !told(words));
            missing.map_or(Ok(()), |words| {
                Err(format!("expected one line with \"{words}\" in:\n{}", lines.join("\n")).into())
            })
        });
        tally.record(HEADLESS, story);
    }
    if OPENXR.contains(filter) {
        match openxr::Monado::find(engine) {
            Ok(monado) => tally.record(OPENXR, monado.test_demo(engine)),
            Err(reason) if std::env::var_os("CI").is_some() => tally.record(OPENXR, Err(reason)),
            Err(reason) => {
                tally.skipped += 1;
                println!("skip {OPENXR}: {reason}");
            }
        }
    }
    Ok(())
}
