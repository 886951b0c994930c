//! `cargo xtask bench`.

use crate::engine::Engine;
use crate::{Result, addon, files, log, process, test};
use std::time::Duration;

pub fn run(name: Option<&str>) -> Result {
    let engine = Engine::find()?;
    addon::build()?;
    let (staged, rigs) = (test::stage(&engine, "tests")?, files::scratch("rigs")?);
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
    process::cargo(&arguments)
}
