//! Gets a Godot project ready to run.

use crate::engine::Engine;
use crate::{Result, addon, files, log, process};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub fn demo() -> PathBuf {
    files::root().join("godot_project")
}

/// Copies the built addon into the project, and has Godot import it all.
pub fn prepare(engine: &Engine, project: &Path) -> Result {
    process::announce(&format!("Importing {}", project.display()));
    let installed = project.join("addons").join("embrace");
    files::remove(&installed)?;
    files::copy(&addon::folder(), &installed)?;
    import(engine, project, log::is_error)
}

/// Has Godot import a project that has the addon.
pub fn import(engine: &Engine, project: &Path, is_fault: fn(&str) -> bool) -> Result {
    // An import that discovers an extension for itself aborts at exit.
    files::write(
        &project.join(".godot").join("extension_list.cfg"),
        "res://addons/embrace/embrace.gdextension\n",
    )?;
    let mut import = engine.headless(project);
    import.arg("--import");
    log::check("The import", &process::capture(import, Duration::from_secs(600), |_| false)?, is_fault)
}
