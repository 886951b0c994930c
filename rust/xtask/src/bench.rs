//! `cargo xtask bench`.

use crate::engine::Engine;
use crate::{Result, addon, files, log, process, test};
use std::path::Path;
use std::time::Duration;

/// The benchmarks that are scripts in `tests/benchmarks`.
const IN_GODOT: [&str; 9] =
    ["frames", "hitches", "capes", "breaking", "talking", "scaling", "soak", "companion", "network"];

/// Those of them that time the library.
const TIMED: [&str; 6] = ["frames", "hitches", "capes", "breaking", "talking", "scaling"];

pub fn run(name: Option<&str>) -> Result {
    let engine = Engine::find()?;
    if name.is_none_or(|name| TIMED.contains(&name)) { addon::build_to_ship() } else { addon::build() }?;
    let (staged, rigs) = (test::stage(&engine, "tests")?, files::scratch("rigs")?);
    let chosen = IN_GODOT.into_iter().filter(|own| name.is_none_or(|name| name == *own));
    let results: Vec<Result> = chosen.map(|own| run_in_godot(&engine, &staged, own)).collect();
    let in_godot = results.into_iter().collect();
    if let Some((name, library)) =
        name.filter(|name| TIMED.contains(name)).zip(std::env::var_os("EMBRACE_BASELINE"))
    {
        run_baseline(&engine, &staged, name, library.as_ref())?;
    }
    if name.is_some_and(|name| IN_GODOT.contains(&name)) {
        return in_godot;
    }
    process::announce("Exporting the rigs as Godot imports them");
    let mut export = engine.headless(&staged);
    export.env("EMBRACE_TEST_DATA", test::test_data()?);
    export.args(["--script", "res://benchmarks/export_rigs.gd", "--"]).arg(&rigs);
    log::check("The export", &process::capture(export, Duration::from_secs(120), |_| false)?, log::is_error)?;

    process::announce("Running the benchmarks");
    let rigs = rigs.to_string_lossy();
    let mut arguments = vec![
        "run",
        "--release",
        "--locked",
        "--package",
        "embrace-bench",
        "--bin",
        "embrace-bench",
        "--",
        &rigs,
    ];
    arguments.extend(name);
    let mut command = process::cargo_command();
    command.args(arguments).env("EMBRACE_TEST_DATA", test::test_data()?);
    process::run(&mut command).and(in_godot)
}

/// Runs a benchmark again with another build of the library, so that a gain is not the machine's. That build may miss limits.
fn run_baseline(engine: &Engine, staged: &Path, name: &str, library: &Path) -> Result {
    let twin = files::scratch("baseline")?;
    files::copy(staged, &twin)?;
    files::copy(library, &twin.join(addon::library().strip_prefix(files::root())?))?;
    process::announce(&format!("With {} instead", library.display()));
    run_in_godot(engine, &twin, name).unwrap_or_else(|error| println!("{error}"));
    Ok(())
}

fn run_in_godot(engine: &Engine, staged: &Path, name: &str) -> Result {
    process::announce(&format!("Running {name} inside Godot"));
    let data = test::test_data()?;
    if !data.is_dir() {
        return Err(
            format!("{} does not exist. Point EMBRACE_TEST_DATA at the test rigs.", data.display()).into()
        );
    }
    files::write(
        &staged.join("override.cfg"),
        "[physics]\n3d/physics_engine=\"Jolt Physics\"\njolt_physics_3d/limits/max_bodies=60000\n",
    )?;
    let mut command = engine.headless(staged);
    command.env("EMBRACE_TEST_DATA", data).args(["--script", &format!("res://benchmarks/{name}.gd")]);
    let output = process::capture(command, Duration::from_secs(1800), |line| line.starts_with(['|', 'A']))?;
    if output.status.success() || output.lines.iter().any(|line| log::is_error(line)) {
        log::check("The benchmark", &output, log::is_error)
    } else {
        Err(format!("a limit is missed in: {name}").into())
    }
}
