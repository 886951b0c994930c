//! Saves content files.

use crate::content;
use embrace_sim::content::Problem;
use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, EditorInterface, FileAccess};
use godot::prelude::*;

/// The project gets this content folder when it first needs one.
const FIRST_FOLDER: &str = "res://embrace_content";

/// Returns whether it was saved. A failure is reported.
pub fn save(path: &str, text: &str) -> bool {
    DirAccess::make_dir_recursive_absolute(&GString::from(path).get_base_dir());
    let is_saved = FileAccess::open(path, ModeFlags::WRITE).is_some_and(|mut file| file.store_string(text));
    if !is_saved {
        let message = "it cannot be written. Check that its folder is not read-only.".to_owned();
        content::report(&[Problem { file: path.to_owned(), message, is_error: true }]);
    }
    content::forget();
    EditorInterface::singleton()
        .get_resource_filesystem()
        .inspect(|files| _ = files.clone().call_deferred("scan_sources", &[]));
    is_saved
}

/// Where changes to a touch file go. An update of the addon would overwrite its own files, so changes to those go
/// into the project's last content folder.
pub fn place_for(path: &str) -> String {
    if !path.starts_with(content::ADDON_FOLDER) {
        return path.to_owned();
    }
    let folder = content::project_folders().into_iter().skip(1).last().unwrap_or(FIRST_FOLDER.to_owned());
    GString::from(&folder).path_join(&GString::from(path).get_file()).to_string()
}

/// Saves a touch file at its `place_for`, and has the project load that.
pub fn save_touch(path: &str, text: &str) -> bool {
    let place = place_for(path);
    let is_saved = save(&place, text);
    if is_saved && place != path && content::project_folders().len() == 1 {
        crate::settings::add_content_folder(FIRST_FOLDER);
    }
    is_saved
}
