//! `cargo xtask test`.

use crate::engine::{Engine, HEADLESS};
use crate::{Result, addon, demo, editor, files, log, openxr, process, project, shipping, suites, unloading};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Folders of the demo that the tests use too.
const BORROWED: [&str; 5] = ["characters", "demo", "modelling", "scenery", "tools"];

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Tally {
    /// Adds a run of the suites.
    fn add_run(&mut self, output: &process::Output) {
        let counts = output.lines.iter().find_map(|line| log::counts(line));
        let [passed, failed, skipped] = counts.unwrap_or_default();
        (self.passed, self.failed, self.skipped) =
            (self.passed + passed, self.failed + failed, self.skipped + skipped);
        let clean = log::check("Godot", output, log::is_fatal)
            .and(counts.map(drop).ok_or("The runner did not finish.".into()));
        if failed == 0 && clean.is_err() {
            self.record("the log is clean", clean);
        }
    }

    /// For a test whose tools or data are missing. In CI a missing tool is a failure.
    fn skip(&mut self, name: &str, reason: Box<dyn std::error::Error>) {
        if std::env::var_os("CI").is_some() && !reason.to_string().contains("EMBRACE_TEST_DATA") {
            return self.record(name, Err(reason));
        }
        self.skipped += 1;
        println!("skip {name}: {reason}");
    }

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
    let is_for_editor = filter.is_some_and(|filter| filter.starts_with("editor"));
    if !is_for_editor {
        suites::run(&engine, filter.unwrap_or_default(), capture)?
            .iter()
            .for_each(|output| tally.add_run(output));
    }
    if is_for_editor || filter.is_none() {
        process::announce("Running the tests inside the editor");
        let options = std::iter::once(format!("--filter={}", filter.unwrap_or_default()))
            .chain(capture.map(|folder| format!("--capture={}", folder.display())));
        match editor::check_tools() {
            Ok(()) => tally.add_run(&editor::run(&engine, "suites", &options.collect::<Vec<_>>())?),
            Err(reason) => tally.skip("editor", reason),
        }
    }
    run_whole_programs(&engine, filter.unwrap_or_default(), &mut tally)?;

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
pub fn stage(engine: &Engine, name: &str) -> Result<PathBuf> {
    let staged = files::scratch(name)?;
    files::copy(&files::root().join("tests"), &staged)?;
    for folder in BORROWED {
        files::copy(&project::demo().join(folder), &staged.join(folder))?;
    }
    // The tests run the manual's samples.
    for page in files::find(&files::root().join("docs"), "md")?
        .into_iter()
        .chain(["README.md", "CHANGELOG.md"].map(|name| files::root().join(name)))
    {
        files::copy(&page, &staged.join("manual").join(page.file_name().unwrap_or_default()))?;
    }
    project::prepare(engine, &staged)?;
    Ok(staged)
}

/// These start Godot or an exported game as a user would, so each is a process of its own.
fn run_whole_programs(engine: &Engine, filter: &str, tally: &mut Tally) -> Result {
    type Test<'a> = &'a dyn Fn() -> Result<Result>;
    let monado = || openxr::Monado::find(engine);
    let exported = std::cell::OnceCell::new();
    let game = || {
        let template = engine.release_template().ok_or("it needs Godot's export templates for Linux")?;
        let game = exported
            .get_or_init(|| shipping::export_demo(engine, &template).map_err(|error| error.to_string()));
        Result::Ok(game.clone().map(Command::new).map_err(Box::<dyn std::error::Error>::from))
    };
    let play = |mut command: Command| {
        command.args(HEADLESS);
        demo::check_story(&demo::play(command, |_| false)?)
    };
    let rig = |name: &str| {
        let path = Some(test_data()?.join("rigs").join(name)).filter(|path| path.is_file());
        Result::Ok(path.ok_or("it needs the data folder that EMBRACE_TEST_DATA names")?)
    };
    // The outer error of each says why it is skipped.
    let tests: [(&str, Test); 8] = [
        ("demo.plays_the_scripted_hug_headless", &|| Ok(play(engine.command(&project::demo())))),
        ("demo.follows_the_controllers_of_a_real_openxr_session", &|| {
            Ok(monado()?.test_demo(engine, engine.command(&project::demo())))
        }),
        ("export.plays_the_scripted_hug_and_a_touch_of_its_own", &|| Ok(game()?.and_then(play))),
        ("export.follows_the_controllers_of_a_real_openxr_session", &|| {
            let monado = monado()?;
            Ok(game()?.and_then(|game| monado.test_demo(engine, game)))
        }),
        ("export.stops_with_a_message_if_the_platforms_library_is_missing", &|| {
            let template = engine.release_template().ok_or("it needs Godot's export templates for Linux")?;
            Ok(shipping::export_without_library(engine, &template))
        }),
        ("package.imports_cleanly_into_an_empty_project_and_hugs", &|| {
            Ok(shipping::try_zip(engine, &rig("mesh2motion_female.glb")?, "first_hug.gd"))
        }),
        ("package.hugs_a_talking_passenger_through_a_pause_at_half_rate", &|| {
            Ok(shipping::try_zip(engine, &rig("readyplayerme.glb")?, "hug_on_deck.gd"))
        }),
        ("unloading.exits_and_reloads_with_thread_local_destructors", &|| {
            Ok(unloading::exit_and_reload(engine))
        }),
    ];
    let chosen: Vec<_> = tests.into_iter().filter(|test| test.0.contains(filter)).collect();
    if !chosen.is_empty() {
        project::prepare(engine, &project::demo())?;
    }
    for (name, test) in chosen {
        match test() {
            Ok(result) => tally.record(name, result),
            Err(reason) => tally.skip(name, reason),
        }
    }
    Ok(())
}
