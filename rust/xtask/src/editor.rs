//! Runs scripts in the real editor, on a screen of its own, for the tests and for `cargo xtask screenshots`.

use crate::engine::{Engine, Screen};
use crate::process::{self, Output};
use crate::{Result, addon, files, log, test};
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(900);

const OPTIONS: &str = "--editor --single-window --resolution 1600x1000 --position 0,0 --xr-mode off --language en \
                       --audio-driver Dummy --rendering-method gl_compatibility";

/// What is missing for that, if anything.
pub fn check_tools() -> Result {
    match ["Xvfb", "xdotool"].into_iter().find(|tool| process::on_path(tool).is_none()) {
        Some(tool) => {
            Err(format!("driving the editor needs {tool}. On Debian: sudo apt-get install xvfb xdotool")
                .into())
        }
        None => Ok(()),
    }
}

/// `folder` is within `tests/editor`.
pub fn run(engine: &Engine, folder: &str, options: &[String]) -> Result<Output> {
    check_tools()?;
    let (staged, home, screen) =
        (test::stage(engine, "editor")?, files::scratch("home")?, Screen::start_virtual()?);
    let settings = staged.join("project.godot");
    let plugin = "[editor_plugins]\nenabled=PackedStringArray(\"res://editor/plugin.cfg\")";
    files::write(&settings, &format!("{}\n{plugin}\n", files::read(&settings)?))?;
    let editor = || {
        let mut command = engine.command(&staged);
        screen.attach(&mut command);
        // The user's own editor settings stay as they are.
        command
            .envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"].map(|variable| (variable, &home)));
        // The software renderer's cache has crashed the editor at its start.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        command.args(OPTIONS.split(' ')).arg("--");
        command
    };
    // On its very first start, Godot leaves out the help of every extension.
    let (mut first, mut command) = (editor(), editor());
    first.arg("--warm-up");
    log::check("The editor", &process::capture(first, TIME_LIMIT, |_| false)?, log::is_error)?;
    command.arg(format!("--suites=res://editor/{folder}")).args(options);
    process::capture(command, TIME_LIMIT, log::is_verdict)
}

pub fn take_screenshots() -> Result {
    let (engine, folder) = (Engine::find()?, files::root().join("docs").join("images").join("editor"));
    addon::build()?;
    files::make_folder(&folder)?;
    let output = run(&engine, "screenshots", &[format!("--capture={}", folder.display())])?;
    log::check("The editor", &output, log::is_error)?;
    let (staged, screen) = (test::stage(&engine, "pictures")?, Screen::start_virtual()?);
    let mut command = engine.rendering_as_on_a_headset(&staged, &screen);
    command.args(["--script", "res://pictures/pictures.gd", "--"]).arg(folder.with_file_name("demo"));
    log::check("The demo", &process::capture(command, TIME_LIMIT, |_| false)?, log::is_error)
}
