//! Finds Godot, or fetches it, and makes the commands that run it.

mod debian;
mod official;
mod screen;

use crate::{Result, files, process};
pub use screen::{Screen, has_display};
use std::path::{Path, PathBuf};
use std::process::Command;

const OLDEST: (u32, u32) = (4, 5);

pub const HEADLESS: [&str; 5] = ["--headless", "--xr-mode", "off", "--fixed-fps", "90"];

pub struct Engine {
    program: PathBuf,
}

impl Engine {
    pub fn find() -> Result<Self> {
        if let Some(program) = std::env::var_os("GODOT").filter(|program| !program.is_empty()) {
            // Commands run in other folders, so a relative path is resolved here.
            let program =
                if Path::new(&program).is_file() { std::path::absolute(program)? } else { program.into() };
            return Self::checked(program).map_err(|error| {
                format!("$GODOT: {error}. Correct it, or unset it to have Godot fetched.").into()
            });
        }
        let cache = cache()?;
        // In CI no test may be skipped, and only Debian's Godot comes with export templates and an OpenXR runtime.
        if std::env::var_os("CI").is_some() && debian::is_supported() {
            files::make_folder(&cache)?;
            return debian::installed(&cache)
                .map_or_else(|| debian::install(&cache), Ok)
                .and_then(Self::checked);
        }
        let on_path = ["godot", "godot4"].into_iter().filter_map(process::on_path);
        let cached = official::installed(&cache).into_iter().chain(debian::installed(&cache));
        if let Some(engine) = on_path.chain(cached).find_map(|program| Self::checked(program).ok()) {
            return Ok(engine);
        }
        files::make_folder(&cache)?;
        let download = match official::install(&cache).and_then(Self::checked) {
            Ok(engine) => return Ok(engine),
            Err(error) => error,
        };
        process::announce(&format!("The official release is not to be had: {download}"));
        debian::install(&cache).and_then(Self::checked).map_err(|unpack| {
            let (major, minor) = OLDEST;
            format!(
                "Godot was not found, and could not be fetched.\n  The official release: {download}\n  Debian's packages: {unpack}\n\
                 Install Godot {major}.{minor} or later from godotengine.org, and put it on the PATH as \"godot\" or set GODOT to its path."
            )
            .into()
        })
    }

    fn checked(program: PathBuf) -> Result<Self> {
        let output = Command::new(&program).args(["--headless", "--version"]).output();
        let text = String::from_utf8_lossy(&files::named(&program, output)?.stdout).into_owned();
        match text.lines().find_map(version) {
            Some(found) if found >= OLDEST => Ok(Self { program }),
            Some((major, minor)) => Err(format!(
                "{} is Godot {major}.{minor}, and Embrace needs {}.{} or later",
                program.display(),
                OLDEST.0,
                OLDEST.1
            )
            .into()),
            None => Err(format!("{} does not answer as Godot does", program.display()).into()),
        }
    }

    /// The folder that Debian's packages were unpacked into, if that is where this Godot is from.
    pub fn debian_root(&self) -> Option<&Path> {
        self.program.ancestors().nth(3).filter(|root| root.join("openxr-runtime.json").is_file())
    }

    /// A Linux export template for release, from beside an unpacked Godot or from where the editor installs them.
    pub fn release_template(&self) -> Option<PathBuf> {
        let unpacked = self.debian_root().map(|root| root.join("usr/bin/godot-template-release"));
        let installed = || {
            let version =
                process::read(Command::new(&self.program).args(["--headless", "--version"])).ok()?;
            let folders =
                files::children(&std::env::home_dir()?.join(".local/share/godot/export_templates")).ok()?;
            let is_own = |folder: &PathBuf| {
                folder.file_name().is_some_and(|name| version.contains(&*name.to_string_lossy()))
            };
            Some(folders.into_iter().find(is_own)?.join("linux_release.x86_64"))
        };
        unpacked.or_else(installed).filter(|path| cfg!(target_os = "linux") && path.is_file())
    }

    /// An unpacked Godot has its own C library, so it cannot load the system's Vulkan drivers.
    pub fn use_own_drivers(&self, command: &mut Command) {
        if let Some(driver) = self.debian_root().and_then(debian::software_vulkan) {
            command.env("VK_DRIVER_FILES", driver);
        }
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        self.use_own_drivers(&mut command);
        command.arg("--path").arg(project).env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }

    /// Runs as fast as it can, one physics tick a frame.
    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.command(project);
        command.args(HEADLESS);
        command
    }

    /// Likewise, but able to draw.
    pub fn rendering(&self, project: &Path, screen: &Screen) -> Command {
        let mut command = self.command(project);
        screen.attach(&mut command);
        command.args([
            "--xr-mode",
            "off",
            "--fixed-fps",
            "90",
            "--audio-driver",
            "Dummy",
            "--rendering-method",
            "gl_compatibility",
        ]);
        command
    }

    /// Likewise, with the renderer that the demo uses. That needs Vulkan.
    pub fn rendering_as_on_a_headset(&self, project: &Path, screen: &Screen) -> Command {
        let mut command = self.rendering(project, screen);
        command.args(["--rendering-method", "mobile"]);
        command
    }
}

fn version(line: &str) -> Option<(u32, u32)> {
    let mut fields = line.trim().split('.').map(str::parse);
    Some((fields.next()?.ok()?, fields.next()?.ok()?))
}

fn cache() -> Result<PathBuf> {
    let set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = set("XDG_CACHE_HOME")
        .or_else(|| set("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let folder = set("EMBRACE_CACHE").or(shared.map(|shared| shared.join("embrace")));
    Ok(std::path::absolute(
        folder.ok_or("there is no home folder to keep Godot in. Set EMBRACE_CACHE to a folder")?,
    )?)
}
