//! `cargo xtask demo`.

use crate::engine::{self, Engine, Screen};
use crate::{Result, addon, log, openxr, process, project};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub fn run(capture: Option<&Path>) -> Result {
    let engine = Engine::find()?;
    addon::build()?;
    project::prepare(&engine, &project::demo())?;
    if let Some(folder) = capture {
        process::announce(&format!("Saving frames of the scripted hug to {}", folder.display()));
        let screen = Screen::open()?;
        let mut command = engine.rendering_as_on_a_headset(&project::demo(), &screen);
        command.args(["--", "--scripted-hug", "--capture"]).arg(folder);
        return log::check(
            "The demo",
            &process::capture(command, Duration::from_secs(900), is_story)?,
            log::is_error,
        );
    }
    if !engine::has_display() {
        process::announce("There is no display, so the scripted hug plays headless");
        return play_headless(&engine, is_story).map(drop);
    }
    process::announce("Opening the demo");
    let mut command = engine.command(&project::demo());
    if !openxr::has_runtime() {
        // Otherwise the OpenXR loader fills the terminal with errors about that.
        command.args(["--xr-mode", "off"]);
    }
    process::run(&mut command)
}

/// Plays the scripted hug, and gives what the demo printed.
pub fn play_headless(engine: &Engine, show: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    play(engine.headless(&project::demo()), show)
}

/// Likewise with any command that starts the demo headless.
pub fn play(mut command: Command, show: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    command.args(["--", "--scripted-hug"]);
    let output = process::capture(command, Duration::from_secs(300), show)?;
    log::check("The demo", &output, log::is_error)?;
    Ok(output.lines)
}

/// Whether the scripted hug went as it should.
pub fn check_story(lines: &[String]) -> Result {
    let told = |words: &&str| lines.iter().filter(|line| line.contains(words)).count() == 1;
    let missing = ["No headset", "hug started", "hugs back", "hug ended", "demo's own touch"]
        .into_iter()
        .find(|words| !told(words));
    missing.map_or(Ok(()), |words| {
        Err(format!("expected one line with \"{words}\" in:\n{}", lines.join("\n")).into())
    })
}

fn is_story(line: &str) -> bool {
    !line.is_empty() && !line.starts_with("Initialize godot-rust")
}
