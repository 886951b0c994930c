//! The checkout's folders, and file operations whose errors name the path.

use crate::Result;
use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> PathBuf {
    let manifest =
        std::env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    manifest.ancestors().nth(2).unwrap_or(&manifest).to_owned()
}

/// Cargo's target folder, wherever it has been configured to be. This program was built into it.
pub fn target() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.ancestors().nth(2).ok_or("cannot find Cargo's target folder")?.to_owned())
}

/// An empty folder of this name under the target folder.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = target()?.join("xtask").join(name);
    remove(&folder)?;
    make_folder(&folder)?;
    Ok(folder)
}

pub fn named<T>(path: &Path, result: std::io::Result<T>) -> Result<T> {
    result.map_err(|error| format!("{}: {error}", path.display()).into())
}

pub fn make_folder(path: &Path) -> Result {
    named(path, fs::create_dir_all(path))
}

pub fn read(path: &Path) -> Result<String> {
    named(path, fs::read_to_string(path))
}

pub fn write(path: &Path, text: &str) -> Result {
    path.parent().map_or(Ok(()), make_folder)?;
    named(path, fs::write(path, text))
}

pub fn remove(path: &Path) -> Result {
    if path.is_dir() {
        named(path, fs::remove_dir_all(path))
    } else if path.exists() {
        named(path, fs::remove_file(path))
    } else {
        Ok(())
    }
}

/// Copies a file or a folder. A file is replaced, not overwritten, in case a running Godot has it mapped.
pub fn copy(from: &Path, to: &Path) -> Result {
    if from.is_dir() {
        return children(from)?.iter().try_for_each(|child| copy(child, &to.join(child.strip_prefix(from)?)));
    }
    to.parent().map_or(Ok(()), make_folder)?;
    remove(to)?;
    named(from, fs::copy(from, to)).map(drop)
}

/// A folder's entries, sorted.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = named(folder, entries)?;
    paths.sort();
    Ok(paths)
}

/// Every file under `folder`, leaving out what is hidden.
pub fn all(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in children(folder)? {
        if !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')) {
            found.extend(if path.is_dir() { all(&path)? } else { vec![path] });
        }
    }
    Ok(found)
}

/// Those of them with this extension.
pub fn find(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    Ok(all(folder)?.into_iter().filter(|path| path.extension().is_some_and(|own| own == extension)).collect())
}
