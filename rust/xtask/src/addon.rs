//! Builds the addon for this machine.

use crate::{Result, files, process};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

pub fn folder() -> PathBuf {
    files::root().join("addons").join("embrace")
}

/// For tests and the demo. It rebuilds in seconds.
pub fn build() -> Result {
    build_with("release")
}

/// As it ships: up to a sixth faster, and minutes to rebuild.
pub fn build_to_ship() -> Result {
    build_with("dist")
}

fn build_with(profile: &str) -> Result {
    process::announce("Building the addon (the first build takes about five minutes)");
    files::copy(&build_library(profile)?, &library())?;
    process::announce("The addon is ready in addons/embrace");
    Ok(())
}

/// Gives the library's path in Cargo's folder.
pub fn build_library(profile: &str) -> Result<PathBuf> {
    process::cargo(&["build", "--profile", profile, "--locked", "--package", "embrace-godot"])?;
    Ok(files::target()?.join(profile).join(format!("{DLL_PREFIX}embrace{DLL_SUFFIX}")))
}

/// This machine's, by the name that embrace.gdextension lists.
pub fn library() -> PathBuf {
    let platform = match (OS, ARCH) {
        ("macos", _) => OS.to_owned(),
        (_, "aarch64") => format!("{OS}.arm64"),
        _ => format!("{OS}.{ARCH}"),
    };
    folder().join("bin").join(format!("{DLL_PREFIX}embrace.{platform}{DLL_SUFFIX}"))
}
