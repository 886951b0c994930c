//! Finds the content files, and reports what is wrong with them.

use embrace_sim::content::{Content, MAX_FILE_BYTES, Problem};
use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::{push_error, push_warning};
use godot::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;

pub const ADDON_FOLDER: &str = "res://addons/embrace/content";

/// Subfolders deeper than this are not read, so that a link to a parent ends.
const MAX_DEPTH: usize = 16;

/// Each file's path, the time of its last change and its size.
type Listing = Vec<(String, u64, i64)>;

/// The folders and the files that were loaded, and what was in them.
type Loaded = (Vec<String>, Listing, Arc<Content>);

thread_local! {
    static LOADED: RefCell<Option<Loaded>> = const { RefCell::new(None) };
    static REPORTED: RefCell<Vec<Problem>> = const { RefCell::new(Vec::new()) };
}

/// The addon's folder, and then the project's.
pub fn project_folders() -> Vec<String> {
    let listed = crate::settings::content_folders();
    [ADDON_FOLDER.to_owned()].into_iter().chain(listed.as_slice().iter().map(GString::to_string)).collect()
}

/// The files in a folder and its subfolders that `is_wanted`, in the order in which they load.
pub fn files_in(folder: &GString, is_wanted: fn(&str) -> bool) -> Vec<GString> {
    let (mut files, mut pending) = (Vec::new(), vec![(folder.clone(), 0)]);
    while let Some((folder, depth)) =
        pending.pop().filter(|(folder, _)| DirAccess::dir_exists_absolute(folder))
    {
        let names = DirAccess::get_files_at(&folder);
        files.extend(
            names
                .as_slice()
                .iter()
                .filter(|name| is_wanted(&name.to_string()))
                .map(|name| folder.path_join(name)),
        );
        let folders = DirAccess::get_directories_at(&folder);
        pending.extend(
            folders
                .as_slice()
                .iter()
                .rev()
                .filter(|_| depth < MAX_DEPTH)
                .map(|name| (folder.path_join(name), depth + 1)),
        );
    }
    files
}

/// The addon's content, the project's and the player's mods. Files are only read again once one has changed.
pub fn load() -> Arc<Content> {
    let (folders, mods) =
        (project_folders(), Some(crate::settings::mods_folder()).filter(|mods| !mods.is_empty()));
    let paths = folders.iter().chain(&mods).flat_map(|folder| files_in(&folder.into(), Content::concerns));
    let listing: Listing = paths
        .map(|path| (path.to_string(), FileAccess::get_modified_time(&path), FileAccess::get_size(&path)))
        .collect();
    let known = LOADED.with_borrow(|loaded| {
        loaded
            .as_ref()
            .filter(|loaded| loaded.0 == folders && loaded.1 == listing)
            .map(|loaded| loaded.2.clone())
    });
    if let Some(content) = known {
        return content;
    }
    for folder in folders.iter().filter(|folder| !DirAccess::dir_exists_absolute(*folder)) {
        let fix = if folder == ADDON_FOLDER {
            "Copy the whole addon to res://addons/embrace"
        } else {
            "Correct the project setting embrace/content/folders"
        };
        push_error(&[format!("Embrace: the content folder {folder} does not exist. {fix}.").to_variant()]);
    }
    REPORTED.take();
    let mut content = Content::default();
    listing.iter().for_each(|(path, ..)| report_once(content.load(path, read_file(&path.into()).as_slice())));
    let content = Arc::new(content);
    LOADED.set(Some((folders, listing, content.clone())));
    content
}

/// The files that were last loaded, broken ones too, in their order.
pub fn loaded_paths() -> Vec<String> {
    LOADED
        .with_borrow(|loaded| loaded.iter().flat_map(|loaded| &loaded.1).map(|file| file.0.clone()).collect())
}

/// Has the next `load` read every file.
pub fn forget() {
    LOADED.set(None);
}

/// Of a file that is too large, only enough to tell that.
pub fn read_file(path: &GString) -> PackedByteArray {
    let read = |mut file: Gd<FileAccess>| {
        let length = file.get_length().min(MAX_FILE_BYTES as u64 + 1);
        file.get_buffer(length as i64)
    };
    FileAccess::open(path, ModeFlags::READ).map(read).unwrap_or_default()
}

pub fn report(problems: &[Problem]) {
    for problem in problems {
        let push = if problem.is_error { push_error } else { push_warning };
        push(&[format!("Embrace: {problem}").to_variant()]);
    }
}

pub fn report_once(problems: Vec<Problem>) {
    for problem in
        problems.into_iter().filter(|problem| !REPORTED.with_borrow(|reported| reported.contains(problem)))
    {
        report(std::slice::from_ref(&problem));
        REPORTED.with_borrow_mut(|reported| reported.push(problem));
    }
}
