//! Finds the content files, and reports what is wrong with them.

use embrace_sim::content::Content;
use godot::classes::{DirAccess, FileAccess};
use godot::global::{push_error, push_warning};
use godot::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;

const ADDON_FOLDER: &str = "res://addons/embrace/content";

/// Subfolders deeper than this are not read, so that a link to a parent ends.
const MAX_DEPTH: usize = 16;

thread_local! {
    /// The folders that were last loaded, and what was in them.
    static LOADED: RefCell<Option<(Vec<String>, Arc<Content>)>> = const { RefCell::new(None) };
}

/// The addon's content and then the project's. Files are read, and their faults reported, once for
/// each list of folders.
pub fn load() -> Arc<Content> {
    let listed = crate::settings::content_folders();
    let folders: Vec<String> = [ADDON_FOLDER.to_owned()]
        .into_iter()
        .chain(listed.as_slice().iter().map(GString::to_string))
        .collect();
    if let Some((_, content)) = LOADED.with_borrow(Clone::clone).filter(|(loaded, _)| *loaded == folders) {
        return content;
    }
    let mut content = Content::default();
    for folder in &folders {
        if DirAccess::dir_exists_absolute(folder) {
            load_folder(&mut content, &folder.into(), 0);
        } else {
            let fix = if folder == ADDON_FOLDER {
                "Copy the whole addon to res://addons/embrace"
            } else {
                "Correct the project setting embrace/content/folders"
            };
            push_error(
                &[format!("Embrace: the content folder {folder} does not exist. {fix}.").to_variant()],
            );
        }
    }
    let content = Arc::new(content);
    LOADED.set(Some((folders, content.clone())));
    content
}

fn load_folder(content: &mut Content, folder: &GString, depth: usize) {
    for name in DirAccess::get_files_at(folder).as_slice() {
        let path = folder.path_join(name);
        if !Content::reads(&path.to_string()) {
            continue;
        }
        for problem in content.load(&path.to_string(), FileAccess::get_file_as_bytes(&path).as_slice()) {
            let push = if problem.is_error { push_error } else { push_warning };
            push(&[format!("Embrace: {problem}").to_variant()]);
        }
    }
    if depth < MAX_DEPTH {
        for name in DirAccess::get_directories_at(folder).as_slice() {
            load_folder(content, &folder.path_join(name), depth + 1);
        }
    }
}
