//! Finds an OpenXR runtime, and runs the demo against Monado's simulated headset.

use crate::engine::{Engine, Screen};
use crate::process::{self, Running};
use crate::{Result, files, log};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Whether the OpenXR loader may find a runtime. Only Linux is looked into.
pub fn has_runtime() -> bool {
    if !cfg!(target_os = "linux") || std::env::var_os("XR_RUNTIME_JSON").is_some() {
        return true;
    }
    let home = std::env::var_os("XDG_CONFIG_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".config")));
    let shared = std::env::var_os("XDG_CONFIG_DIRS").unwrap_or("/etc/xdg".into());
    let mut folders = home.into_iter().chain(std::env::split_paths(&shared)).chain(["/etc".into()]);
    let is_active = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("active_runtime"))
    };
    folders.any(|folder| {
        files::children(&folder.join("openxr/1")).is_ok_and(|found| found.iter().any(is_active))
    })
}

pub struct Monado {
    service: PathBuf,
    manifest: PathBuf,
}

impl Monado {
    /// Beside an unpacked Godot, or installed on the system.
    pub fn find(engine: &Engine) -> Result<Self> {
        let unpacked = engine
            .debian_root()
            .map(|root| (root.join("usr/bin/monado-service"), root.join("openxr-runtime.json")));
        let installed =
            || Some((process::on_path("monado-service")?, "/usr/share/openxr/1/openxr_monado.json".into()));
        let found =
            unpacked.or_else(installed).filter(|(service, manifest)| service.is_file() && manifest.is_file());
        let (service, manifest) =
            found.ok_or("it needs Monado (Debian's monado-service and libopenxr1-monado)")?;
        process::on_path("Xvfb").ok_or("it needs Xvfb (Debian's xvfb)")?;
        Ok(Self { service, manifest })
    }

    /// `demo` is a command that starts the demo.
    pub fn test_demo(&self, engine: &Engine, demo: Command) -> Result {
        // A private runtime folder keeps this apart from any Monado that the user runs. It is not
        // under the checkout, because a socket's path has to be short.
        let private = std::env::temp_dir().join(format!("embrace-xr-{}", std::process::id()));
        files::make_folder(&private)?;
        let result = self.run_session(engine, demo, &private);
        files::remove(&private)?;
        result
    }

    fn run_session(&self, engine: &Engine, mut godot: Command, private: &Path) -> Result {
        let screen = Screen::start_virtual()?;
        let isolate = |command: &mut Command| {
            screen.attach(command);
            engine.use_own_drivers(command);
            command
                .env("XDG_RUNTIME_DIR", private)
                .env("XDG_CONFIG_HOME", private)
                .env("XR_RUNTIME_JSON", &self.manifest);
        };
        let mut service = Command::new(&self.service);
        isolate(&mut service);
        service.envs([
            ("XRT_NO_STDIN", "1"),
            ("XRT_COMPOSITOR_NULL", "1"),
            ("SIMULATED_ENABLE", "1"),
            ("SIMULATED_LEFT", "wmr"),
            ("SIMULATED_RIGHT", "wmr"),
        ]);
        let _service =
            Running::start(service.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?;
        let deadline = Instant::now() + Duration::from_secs(60);
        while !private.join("monado_comp_ipc").exists() {
            if Instant::now() > deadline {
                return Err("Monado did not open its socket".into());
            }
            std::thread::sleep(Duration::from_millis(50));
        }

        isolate(&mut godot);
        godot.args(["--audio-driver", "Dummy", "--", "--check-headset"]);
        let mut output =
            process::capture(godot, Duration::from_secs(300), |line| line.starts_with("     session:"))?;
        // At exit Godot logs OpenXR errors and leaks of its own, with no addon loaded too.
        let end = output.lines.iter().position(|line| line == "session over");
        output.lines.truncate(end.unwrap_or(usize::MAX));
        log::check("The OpenXR session", &output, log::is_error)?;
        end.map(drop).ok_or("The session's test did not finish.".into())
    }
}
