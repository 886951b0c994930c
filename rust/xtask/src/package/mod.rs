//! `cargo xtask package`: the zip that a user unpacks into a project.

mod inspect;
mod licences;
mod target;

use crate::{Result, addon, files, process};
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use target::Target;
use zip::write::SimpleFileOptions;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Default)]
pub struct Options {
    pub requires_all: bool,
    /// Libraries in this folder are taken in place of building them.
    pub prebuilt: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result {
    options.prebuilt.as_deref().map(files::children).transpose()?;
    let (mut present, mut left_out, mut is_whole) = (Vec::new(), String::new(), true);
    for target in Target::ALL {
        let given =
            options.prebuilt.as_ref().map(|folder| folder.join(target.file())).filter(|path| path.is_file());
        let steps = if given.is_some() { Vec::new() } else { target.lacks()? };
        if steps.is_empty() {
            present.push((target, given));
        } else {
            write!(left_out, "\n  {}: {}", target.name(), steps.join("; "))?;
            is_whole &= !target.is_required();
        }
    }
    if present.is_empty() || (options.requires_all && !is_whole) {
        return Err(format!("these cannot be built here. To get each:{left_out}").into());
    }
    let (folder, mut libraries) = (files::root().join("dist"), Vec::new());
    for (target, given) in present {
        let kept = folder.join("libraries").join(target.file());
        let library = given.map_or_else(|| target.build(), Ok)?;
        if library != kept {
            files::copy(&library, &kept)?;
        }
        libraries.push((target, kept));
    }
    let archive = folder.join(format!("embrace-{VERSION}.zip"));
    println!("\n{}", write(&archive, &libraries)?);
    if !left_out.is_empty() {
        println!("Left out. To get each:{left_out}\n");
    }
    process::announce(&format!("Wrote {}", archive.display()));
    Ok(())
}

/// Packs the library that `addon::build` has made, which is how the tests get a zip in seconds.
pub fn write_for_this_machine(archive: &Path) -> Result {
    write_with(archive, &[addon::library()], "")
}

/// Checks the libraries and packs them. Gives a table of them.
fn write(archive: &Path, libraries: &[(Target, PathBuf)]) -> Result<String> {
    let mut table = "| Platform | Library, MB | Needs |\n|---|---|---|\n".to_owned();
    for (target, path) in libraries {
        let bytes = files::named(path, std::fs::read(path))?;
        let needs =
            inspect::check(*target, &bytes).map_err(|fault| format!("{}: {fault}", path.display()))?;
        writeln!(table, "| {} | {:.1} | {needs} |", target.name(), bytes.len() as f32 / 1e6)?;
    }
    let paths: Vec<PathBuf> = libraries.iter().map(|library| library.1.clone()).collect();
    write_with(archive, &paths, &format!("\n## In this package\n\nEmbrace {VERSION}\n\n{table}"))?;
    Ok(table)
}

/// `appendix` goes at the end of the addon's README.
fn write_with(archive: &Path, libraries: &[PathBuf], appendix: &str) -> Result {
    let staged = files::scratch("package")?;
    let folder = staged.join("addons").join("embrace");
    files::copy(&addon::folder(), &folder)?;
    files::remove(&folder.join("bin"))?;
    for library in libraries {
        files::copy(library, &folder.join("bin").join(library.file_name().unwrap_or_default()))?;
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        files::copy(&files::root().join(licence), &folder.join(licence))?;
    }
    files::write(&folder.join("THIRD-PARTY-LICENSES.txt"), &licences::gather()?)?;
    files::write(&folder.join("README.md"), &(files::read(&folder.join("README.md"))? + appendix))?;

    archive.parent().map_or(Ok(()), files::make_folder)?;
    let mut zip = zip::ZipWriter::new(files::named(archive, std::fs::File::create(archive))?);
    for path in files::all(&staged)? {
        let name: Vec<_> = path.strip_prefix(&staged)?.iter().map(|part| part.to_string_lossy()).collect();
        zip.start_file(name.join("/"), SimpleFileOptions::default().unix_permissions(0o644))?;
        zip.write_all(&files::named(&path, std::fs::read(&path))?)?;
    }
    Ok(zip.finish().map(drop)?)
}
