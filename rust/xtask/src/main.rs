//! `cargo xtask`: builds, tests and runs Embrace.

mod addon;
mod bench;
mod demo;
mod editor;
mod engine;
mod files;
mod fit;
mod lint;
mod log;
mod openxr;
mod package;
mod process;
mod project;
mod shipping;
mod suites;
mod test;
mod unloading;

use std::path::PathBuf;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask <command>

  demo [--capture DIR]         Build the addon and open the demo, or save frames of its scripted hug
  test [NAME] [--capture DIR]  Run the Rust tests and the tests inside Godot. With NAME, run only the
                               Godot tests whose names contain it. --capture saves their frame strips
  bench [NAME]                 Run the benchmarks, or the one of that name, and write docs/figures.md
  fit [gains]                  Fit the motion model to the captures in the test data, or search for the gains of stepping
  screenshots                  Take the manual's pictures again
  build                        Leave an optimised addon in addons/embrace
  package [--require-all] [--prebuilt DIR]
                               Write dist/embrace-<version>.zip, for each platform that can be built here.
                               --require-all makes a missing one an error. --prebuilt takes libraries from DIR
  lint                         Run rustfmt, clippy, gdlint and Godot's type check

Godot 4.5 or later is taken from $GODOT or the PATH, and is otherwise fetched into a cache.";

fn main() -> ExitCode {
    match run(std::env::args().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut arguments: Vec<String>) -> Result {
    let capture = take_folder(&mut arguments, "--capture")?;
    capture.as_deref().map_or(Ok(()), files::make_folder)?;
    let prebuilt = take_folder(&mut arguments, "--prebuilt")?;
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match (&arguments[..], capture.as_deref()) {
        ([] | ["help"] | [.., "--help" | "-h"], _) => {
            println!("{USAGE}");
            Ok(())
        }
        (["package", flags @ ..], None) if matches!(flags, [] | ["--require-all"]) => {
            package::run(&package::Options { requires_all: !flags.is_empty(), prebuilt })
        }
        _ if prebuilt.is_some() => Err("--prebuilt is an option of package".into()),
        (["demo"], capture) => demo::run(capture),
        (["test"], capture) => test::run(None, capture),
        (["test", name], capture) if !name.starts_with('-') => test::run(Some(name), capture),
        (["bench"], None) => bench::run(None),
        (["bench", name], None) => bench::run(Some(name)),
        (["fit"], None) => fit::motion_model(),
        (["fit", "gains"], None) => fit::gains(),
        (["screenshots"], None) => editor::take_screenshots(),
        (["build"], None) => addon::build_to_ship(),
        (["lint"], None) => lint::run(),
        _ => Err(format!(
            "\"{}\" is not a command, or not with these options.\n\n{USAGE}",
            arguments.join(" ")
        )
        .into()),
    }
}

/// Takes `option` and its value out of the arguments.
fn take_folder(arguments: &mut Vec<String>, option: &str) -> Result<Option<PathBuf>> {
    let Some(at) = arguments.iter().position(|argument| argument == option) else { return Ok(None) };
    let folder = std::path::absolute(arguments.get(at + 1).ok_or(format!("{option} needs a folder"))?)?;
    arguments.drain(at..=at + 1);
    Ok(Some(folder))
}
