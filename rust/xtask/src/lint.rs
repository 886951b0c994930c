//! `cargo xtask lint`.

use crate::engine::Engine;
use crate::{Result, addon, files, log, process, project};
use std::process::Command;
use std::time::Duration;

pub fn run() -> Result {
    process::announce("Running rustfmt and clippy");
    process::cargo(&["fmt", "--all", "--check"])?;
    process::cargo(&[
        "clippy",
        "--release",
        "--locked",
        "--workspace",
        "--all-targets",
        "--",
        "-D",
        "warnings",
    ])?;

    process::announce("Running gdlint");
    let gdlint = process::on_path("gdlint")
        .ok_or("gdlint is not on the PATH. Install it with: pip install gdtoolkit")?;
    process::run(Command::new(gdlint).args(["addons", "godot_project", "tests"]).current_dir(files::root()))?;
    check_types()
}

/// Has Godot compile each script of the demo and the addon, with untyped declarations as errors.
fn check_types() -> Result {
    let engine = Engine::find()?;
    addon::build()?;
    project::prepare(&engine, &project::demo())?;
    process::announce("Running Godot's type check");
    for script in files::find(&project::demo(), "gd")? {
        let mut command = engine.headless(&project::demo());
        command.args(["--check-only", "--script"]).arg(script.strip_prefix(project::demo())?);
        log::check(
            &script.display().to_string(),
            &process::capture(command, Duration::from_secs(120), |_| false)?,
            log::is_error,
        )?;
    }
    Ok(())
}
