//! Tests of what leaves this checkout: the zip, and an exported game.

use crate::engine::Engine;
use crate::process::{self, Output};
use crate::{Result, files, log, package, project};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(300);
const GAME: &str = "embrace_demo.x86_64";

/// Unpacks the zip that `$EMBRACE_TEST_ZIP` names, or one of the present build, into an empty project outside the checkout.
/// That has to import with no remark, and to run one of the scripts of `tests/empty_project` on `rig`.
pub fn try_zip(engine: &Engine, rig: &Path, script: &str) -> Result {
    let project = std::env::temp_dir().join(format!("embrace-empty-{}", std::process::id()));
    let result = try_zip_in(engine, rig, script, &project);
    files::remove(&project).and(result)
}

fn try_zip_in(engine: &Engine, rig: &Path, script: &str, project: &Path) -> Result {
    let archive = match std::env::var_os("EMBRACE_TEST_ZIP") {
        Some(given) => given.into(),
        None => {
            let archive = files::scratch("zip")?.join("embrace.zip");
            package::write_for_this_machine(&archive).map(|()| archive)?
        }
    };
    files::write(&project.join("project.godot"), "config_version=5\n")?;
    zip::ZipArchive::new(files::named(&archive, std::fs::File::open(&archive))?)?.extract(project)?;
    project::import(engine, project, log::is_error_or_warning)?;

    files::copy(rig, &project.join("rig.glb"))?;
    for path in files::find(&files::root().join("tests/empty_project"), "gd")? {
        files::copy(&path, &project.join(path.file_name().unwrap_or_default()))?;
    }
    for tool in ["hug_motion.gd", "virtual_headset.gd"] {
        files::copy(&project::demo().join("tools").join(tool), &project.join(tool))?;
    }
    project::import(engine, project, log::is_error)?;
    let mut command = engine.headless(project);
    command.args(["--script", &format!("res://{script}")]);
    log::check("The hug", &process::capture(command, TIME_LIMIT, log::is_verdict)?, log::is_error_or_warning)
}

/// Exports a copy of the demo with its own preset for Linux, and gives the game's program.
pub fn export_demo(engine: &Engine, template: &Path) -> Result<PathBuf> {
    let game = files::scratch("game")?.join(GAME);
    let output = export(engine, &copy_demo(template)?, &game)?;
    log::check("The export", &output, log::is_error_or_warning).map(|()| game)
}

/// The editor keeps its own library, and the release's is not there.
pub fn export_without_library(engine: &Engine, template: &Path) -> Result {
    let (copy, game) = (copy_demo(template)?, files::scratch("no_game")?.join(GAME));
    let manifest = copy.join("addons/embrace/embrace.gdextension");
    let entry = "linux.release.x86_64 = \"bin/";
    files::write(&manifest, &files::read(&manifest)?.replace(entry, &format!("{entry}absent_")))?;
    let Output { status, lines } = export(engine, &copy, &game)?;
    let is_told = lines.iter().any(|line| line.contains("absent_") && line.contains("cargo xtask package"));
    if status.success() || !is_told {
        return Err(format!("the export ended with {status}, and said:\n{}", lines.join("\n")).into());
    }
    Ok(())
}

fn copy_demo(template: &Path) -> Result<PathBuf> {
    let copy = files::scratch("exported_project")?;
    files::copy(&project::demo(), &copy)?;
    let presets = copy.join("export_presets.cfg");
    let with_template = format!("custom_template/release={:?}", template.to_string_lossy());
    files::write(&presets, &files::read(&presets)?.replace("custom_template/release=\"\"", &with_template))?;
    Ok(copy)
}

fn export(engine: &Engine, project: &Path, game: &Path) -> Result<Output> {
    let mut command = engine.headless(project);
    command.args(["--export-release", "Linux"]).arg(game);
    process::capture(command, TIME_LIMIT, |_| false)
}
