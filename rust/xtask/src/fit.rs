//! `cargo xtask fit`: writes the figures that the sim is built with.

use crate::{Result, files, process, test};
use std::ffi::OsStr;

pub fn motion_model() -> Result {
    run("embrace-mocap", test::test_data()?.join("motion").as_os_str(), "animation/motion/fitted.json")
}

pub fn gains() -> Result {
    run("embrace-bench", "--search-gains".as_ref(), "body/ragdoll/gains.json")
}

/// `output` is in the sim's source.
fn run(program: &str, argument: &OsStr, output: &str) -> Result {
    let mut command = process::cargo_command();
    command.args(["run", "--release", "--locked", "--package", program, "--bin", program, "--"]);
    command.arg(argument).arg(files::root().join("rust/sim/src").join(output));
    process::run(command.env("EMBRACE_TEST_DATA", test::test_data()?))
}
