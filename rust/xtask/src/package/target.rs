//! The platforms that are packaged, and how each one's library is built on this machine.

use crate::{Result, files, process};
use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::process::Command;

/// The oldest Android that Godot's own templates run on.
const ANDROID_API: &str = "24";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Linux,
    Windows,
    Android,
    MacOs,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Linux, Self::Windows, Self::Android, Self::MacOs];

    pub fn name(self) -> &'static str {
        ["Linux x86-64", "Windows x86-64", "Android arm64", "macOS"][self as usize]
    }

    /// As embrace.gdextension lists it.
    pub fn file(self) -> &'static str {
        [
            "libembrace.linux.x86_64.so",
            "embrace.windows.x86_64.dll",
            "libembrace.android.arm64.so",
            "libembrace.macos.dylib",
        ][self as usize]
    }

    /// Only a Mac can build for macOS, so a package without it is still whole.
    pub fn is_required(self) -> bool {
        self != Self::MacOs
    }

    fn triples(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::Windows if OS == "windows" => &["x86_64-pc-windows-msvc"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::Android => &["aarch64-linux-android"],
            Self::MacOs => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        }
    }

    /// Each step that it takes to build this here. None if all is at hand.
    pub fn lacks(self) -> Result<Vec<String>> {
        let elsewhere =
            |machine: &str| Ok(vec![format!("build it on {machine}, and name its folder with --prebuilt")]);
        match self {
            Self::Linux if (OS, ARCH) != ("linux", "x86_64") => return elsewhere("x86-64 Linux"),
            Self::MacOs if OS != "macos" => return elsewhere("a Mac"),
            _ => {}
        }
        let rustlib = rustlib()?;
        let absent = self
            .triples()
            .iter()
            .filter(|triple| !rustlib.join(triple).is_dir() && !rustlib.join("src/rust/library").is_dir());
        let mut steps: Vec<String> = absent.map(|triple| format!("rustup target add {triple}")).collect();
        let mut need = |is_present: bool, step: &str| steps.extend((!is_present).then(|| step.to_owned()));
        match self {
            Self::Windows if OS != "windows" => need(
                process::on_path("x86_64-w64-mingw32-gcc").is_some(),
                "install MinGW (Debian's gcc-mingw-w64-x86-64, or Homebrew's mingw-w64)",
            ),
            Self::Android => {
                need(process::on_path("cargo-ndk").is_some(), "cargo install cargo-ndk");
                let is_set =
                    |name| std::env::var_os(name).is_some_and(|folder| PathBuf::from(folder).is_dir());
                need(
                    ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT", "ANDROID_NDK", "NDK_HOME"]
                        .into_iter()
                        .any(is_set),
                    "install the Android NDK, and set ANDROID_NDK_HOME to its folder",
                );
            }
            _ => {}
        }
        Ok(steps)
    }

    /// Gives the library's path.
    pub fn build(self) -> Result<PathBuf> {
        process::announce(&format!("Building for {} (about five minutes the first time)", self.name()));
        let built = self.triples().iter().map(|triple| self.build_for(triple)).collect::<Result<Vec<_>>>()?;
        if let [only] = &built[..] {
            return Ok(only.clone());
        }
        let universal = files::scratch("universal")?.join(self.file());
        process::run(Command::new("lipo").arg("-create").args(built).arg("-output").arg(&universal))?;
        Ok(universal)
    }

    fn build_for(self, triple: &str) -> Result<PathBuf> {
        let (mut cargo, mut folder) = (process::cargo_command(), files::target()?);
        if self == Self::Android {
            cargo.args(["ndk", "--target", "arm64-v8a", "--platform", ANDROID_API]);
        }
        cargo.args(["build", "--profile", "dist", "--locked", "--package", "embrace-godot"]);
        // With no target named, this machine's own build is shared with `cargo xtask build`.
        if !matches!((self, OS, ARCH), (Self::Linux, ..) | (Self::Windows, "windows", "x86_64")) {
            folder.push(triple);
            cargo.args((self != Self::Android).then_some(["--target", triple]).into_iter().flatten());
        }
        if !rustlib()?.join(triple).is_dir() {
            process::announce(&format!(
                "The target {triple} is not installed, so its standard library is built from rust-src"
            ));
            cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
        }
        process::run(&mut cargo)?;
        let name = match self {
            Self::Linux | Self::Android => "libembrace.so",
            Self::Windows => "embrace.dll",
            Self::MacOs => "libembrace.dylib",
        };
        Ok(folder.join("dist").join(name))
    }
}

/// Where the toolchain keeps its targets.
fn rustlib() -> Result<PathBuf> {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let sysroot = process::read(Command::new(rustc).args(["--print", "sysroot"]))?;
    Ok(PathBuf::from(sysroot.trim()).join("lib").join("rustlib"))
}
