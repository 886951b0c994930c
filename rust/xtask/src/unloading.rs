//! Tests of exit and reload with thread-local destructors running, as they do on Windows.
//!
//! On Linux godot-rust suppresses them, which would hide a value of Godot's that is dropped after the library has been
//! deinitialised. The `destructors` profile builds the addon without that.

use crate::engine::Engine;
use crate::{Result, addon, files, log, process, test};
use std::time::Duration;

const PROFILE: &str = "destructors";

pub fn exit_and_reload(engine: &Engine) -> Result {
    let library = addon::build_library(PROFILE)?;
    let project = test::stage(engine, "unloading")?;
    let name = addon::library().file_name().unwrap_or_default().to_owned();
    files::copy(&library, &project.join("addons/embrace/bin").join(name))?;
    let run = |what: &str, arguments: &[&str]| -> Result {
        let mut command = engine.headless(&project);
        command.args(arguments);
        let output = process::capture(command, Duration::from_secs(300), |_| false)?;
        log::check(what, &output, log::is_error)?;
        let is_done = output.lines.iter().any(|line| line == "quitting");
        is_done.then_some(()).ok_or_else(|| format!("{what} did not reach its end").into())
    };
    run("The game", &["--script", "res://unloading/quit_in_mid_play.gd"])?;
    let settings = project.join("project.godot");
    let plugin = "[editor_plugins]\nenabled=PackedStringArray(\"res://unloading/plugin.cfg\")";
    files::write(&settings, &format!("{}\n{plugin}\n", files::read(&settings)?))?;
    run("The editor", &["--editor"])
}
