//! Downloads Godot's official release.

use crate::{Result, files, process};
use sha2::{Digest, Sha512};
use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

const RELEASE: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";

struct Download {
    archive: String,
    /// The program's path inside the archive.
    program: String,
}

fn download() -> Option<Download> {
    let stem = |platform: &str| format!("Godot_v{RELEASE}_{platform}");
    let (archive, program) = match (OS, ARCH) {
        ("linux", "x86_64") => (stem("linux.x86_64"), stem("linux.x86_64")),
        ("linux", "aarch64") => (stem("linux.arm64"), stem("linux.arm64")),
        ("windows", "x86_64") => (stem("win64.exe"), stem("win64_console.exe")),
        ("macos", _) => (stem("macos.universal"), "Godot.app/Contents/MacOS/Godot".to_owned()),
        _ => return None,
    };
    Some(Download { archive: format!("{archive}.zip"), program })
}

pub fn installed(cache: &Path) -> Option<PathBuf> {
    Some(cache.join(RELEASE).join(download()?.program)).filter(|program| program.is_file())
}

pub fn install(cache: &Path) -> Result<PathBuf> {
    process::announce(&format!("Downloading Godot {RELEASE} into {}", cache.display()));
    let download = download().ok_or(format!("there is none for {OS} on {ARCH}"))?;
    install_from(&format!("{RELEASES}/{RELEASE}"), &download, cache)
}

fn install_from(url: &str, download: &Download, cache: &Path) -> Result<PathBuf> {
    let fetch = |name: &str| -> Result<Vec<u8>> {
        let path = cache.join(name);
        let options = [
            "--fail",
            "--location",
            "--progress-bar",
            "--connect-timeout",
            "15",
            "--speed-time",
            "60",
            "--output",
        ];
        let bytes = process::run(Command::new("curl").args(options).arg(&path).arg(format!("{url}/{name}")))
            .and_then(|()| files::named(&path, std::fs::read(&path)));
        files::remove(&path)?;
        bytes
    };
    let sums = String::from_utf8(fetch("SHA512-SUMS.txt")?)?;
    let listed = sums
        .lines()
        .find_map(|line| line.strip_suffix(&download.archive))
        .map(|sum| sum.trim_end_matches([' ', '*']));
    let archive = fetch(&download.archive)?;
    if listed != Some(&format!("{:x}", Sha512::digest(&archive))) {
        return Err(format!("{} does not match the release's checksum", download.archive).into());
    }
    // Unpacked aside, so that an interrupted run leaves nothing that looks finished.
    let (partial, folder) = (cache.join("partial"), cache.join(RELEASE));
    files::remove(&partial)?;
    zip::ZipArchive::new(std::io::Cursor::new(archive))?.extract(&partial)?;
    files::remove(&folder)?;
    files::named(&folder, std::fs::rename(partial, &folder))?;
    Ok(folder.join(&download.program))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn an_archive_is_unpacked_only_if_it_matches_its_checksum() {
        let site = std::env::temp_dir().join(format!("embrace-download-{}", std::process::id()));
        let cache = site.join("cache");
        files::make_folder(&cache).unwrap();
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("program", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"contents").unwrap();
        let archive = zip.finish().unwrap().into_inner();
        std::fs::write(site.join("a.zip"), &archive).unwrap();
        let download = Download { archive: "a.zip".to_owned(), program: "program".to_owned() };
        let install = |summed: &[u8]| {
            files::write(&site.join("SHA512-SUMS.txt"), &format!("{:x}  a.zip\n", Sha512::digest(summed)))
                .unwrap();
            install_from(&format!("file://{}", site.display()), &download, &cache)
        };

        assert!(install(b"something else").unwrap_err().to_string().contains("checksum"));
        assert!(files::children(&cache).unwrap().is_empty());
        assert_eq!(std::fs::read(install(&archive).unwrap()).unwrap(), b"contents");
        files::remove(&site).unwrap();
    }
}
