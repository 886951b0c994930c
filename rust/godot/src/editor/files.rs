//! Reads, saves and deletes content files.

use crate::content;
use embrace_sim::content::{Problem, decode};
use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, EditorInterface, FileAccess};
use godot::global::Error;
use godot::prelude::*;

/// The project gets this content folder when it first needs one.
const FIRST_FOLDER: &str = "res://embrace_content";

/// An update of the addon would overwrite such a file, so the panel never changes one.
pub fn is_shipped(path: &str) -> bool {
    path.starts_with(content::ADDON_FOLDER)
}

/// Where a new file of this name goes: into the project's last content folder.
pub fn new_path(name: &str) -> String {
    let folder = content::project_folders().into_iter().skip(1).last().unwrap_or(FIRST_FOLDER.to_owned());
    GString::from(&folder).path_join(name).to_string()
}

/// `None` if there is no such file.
pub fn read(path: &str) -> Option<String> {
    FileAccess::file_exists(path).then(|| decode(content::read_file(&path.into()).as_slice()))
}

/// Returns whether it was saved. A failure is reported.
pub fn save(path: &str, text: &str) -> bool {
    DirAccess::make_dir_recursive_absolute(&GString::from(path).get_base_dir());
    let is_saved = FileAccess::open(path, ModeFlags::WRITE).is_some_and(|mut file| file.store_string(text));
    conclude(path, "written", is_saved);
    is_saved
}

/// Likewise, and has the project load it.
pub fn save_content(path: &str, text: &str) -> bool {
    let is_saved = save(path, text);
    let is_listed = content::project_folders().iter().any(|folder| path.starts_with(folder));
    if is_saved && !is_listed && path.starts_with(FIRST_FOLDER) {
        crate::settings::add_content_folder(FIRST_FOLDER);
    }
    is_saved
}

pub fn delete(path: &str) {
    conclude(path, "deleted", DirAccess::remove_absolute(path) == Error::OK);
}

fn conclude(path: &str, verb: &str, has_worked: bool) {
    if !has_worked {
        let message = format!("it cannot be {verb}. Check that its folder is not read-only.");
        content::report(&[Problem { file: path.to_owned(), message, is_error: false }]);
    }
    content::forget();
    EditorInterface::singleton()
        .get_resource_filesystem()
        .inspect(|files| _ = files.clone().call_deferred("scan_sources", &[]));
}
