//! Unpacks Debian testing's Godot, its Linux export templates, the Monado OpenXR runtime and Mesa's
//! software renderers into the cache. The system's own libraries are left as they are.

use crate::{Result, files, process};
use std::path::{Path, PathBuf};
use std::process::Command;

const SUITE: &str = "forky";
const PACKAGES: &str = "godot,godot-template-release,godot-template-debug,monado-service,libopenxr1-monado,\
                        mesa-vulkan-drivers,libvulkan1,libgl1-mesa-dri,libglx-mesa0,libgl1";
const PROGRAMS: [&str; 4] = ["godot", "godot-template-debug", "godot-template-release", "monado-service"];
const TOOLS: [&str; 2] = ["mmdebstrap", "patchelf"];

/// Written last, so it also marks a finished unpack.
const MANIFEST: &str = "openxr-runtime.json";

pub fn installed(cache: &Path) -> Option<PathBuf> {
    let root = cache.join("debian");
    root.join(MANIFEST).is_file().then(|| root.join("usr/bin/godot"))
}

pub fn software_vulkan(root: &Path) -> Option<PathBuf> {
    let drivers = files::children(&root.join("usr/share/vulkan/icd.d")).ok()?;
    drivers
        .into_iter()
        .find(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("lvp_icd")))
}

pub fn is_supported() -> bool {
    Path::new("/etc/debian_version").exists() && std::env::consts::ARCH == "x86_64"
}

pub fn install(cache: &Path) -> Result<PathBuf> {
    if !is_supported() {
        return Err("this is not Debian on x86-64".into());
    }
    install_tools()?;
    let root = cache.join("debian");
    process::announce(&format!(
        "Unpacking Godot from Debian's packages into {} (about a minute)",
        root.display()
    ));
    files::remove(&root)?;
    files::make_folder(&root)?;
    let date_option = format!("--aptopt=Acquire::Check-Valid-Until \"{}\"", checks_dates());
    process::run(
        Command::new("mmdebstrap")
            .args(["--variant=extract", &format!("--include={PACKAGES}"), &date_option, SUITE])
            .arg(&root),
    )?;

    let libraries = root.join("usr/lib/x86_64-linux-gnu");
    relink(&root, &libraries)?;
    let runtime = libraries.join("libopenxr_monado.so");
    let manifest = format!(
        r#"{{"file_format_version": "1.0.0", "runtime": {{"name": "Monado", "library_path": {runtime:?}}}}}"#
    );
    files::write(&root.join(MANIFEST), &manifest)?;
    Ok(root.join("usr/bin/godot"))
}

/// Root gets the two tools installed, as in a fresh container. Anyone else is told how.
fn install_tools() -> Result {
    if TOOLS.iter().all(|tool| process::on_path(tool).is_some()) {
        return Ok(());
    }
    if !Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0") {
        return Err(format!("they need two tools: sudo apt-get install {}", TOOLS.join(" ")).into());
    }
    process::announce(&format!("Installing {}, which unpack Godot", TOOLS.join(" and ")));
    process::run(Command::new("apt-get").arg("update"))?;
    process::run(
        Command::new("apt-get")
            .args(["install", "--yes"])
            .args(TOOLS)
            .env("DEBIAN_FRONTEND", "noninteractive"),
    )
}

/// Follows the system's apt on whether a dated mirror is acceptable. Signatures are checked either way.
fn checks_dates() -> bool {
    let output = Command::new("apt-config").args(["shell", "value", "Acquire::Check-Valid-Until/b"]).output();
    !output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("false"))
}

/// The programs need a newer glibc than the system may have. `DT_RPATH`, unlike `LD_LIBRARY_PATH`,
/// reaches the libraries that they open but not their child processes.
fn relink(root: &Path, libraries: &Path) -> Result {
    process::announce("Pointing Godot at its own libraries");
    let folders = ["pulseaudio", "blas", "lapack"].map(|folder| libraries.join(folder));
    let search = std::env::join_paths(
        [libraries.to_owned()].into_iter().chain(folders).chain([root.join("usr/lib")]),
    )?;
    for program in PROGRAMS {
        let mut patch = Command::new("patchelf");
        patch.arg("--set-interpreter").arg(libraries.join("ld-linux-x86-64.so.2"));
        process::run(
            patch.args(["--force-rpath", "--set-rpath"]).arg(&search).arg(root.join("usr/bin").join(program)),
        )?;
    }
    // A library with a RUNPATH of its own would stop looking in the program's RPATH.
    for library in files::children(libraries)?.iter().filter(|path| path.is_file() && !path.is_symlink()) {
        if !Command::new("patchelf")
            .arg("--print-rpath")
            .arg(library)
            .output()?
            .stdout
            .trim_ascii()
            .is_empty()
        {
            process::run(Command::new("patchelf").arg("--remove-rpath").arg(library))?;
        }
    }
    Ok(())
}
