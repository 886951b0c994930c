//! The project's content as the panel has it: the files on disk, with the drafts in their place.

use super::drafts::{Draft, Drafts};
use crate::content;
use embrace_sim::content::{Content, Problem, fold};
use std::sync::Arc;

#[derive(Default)]
pub struct EditedContent {
    pub drafts: Drafts,
    pub content: Arc<Content>,
    /// Its files, in the order in which they load.
    pub paths: Vec<String>,
    problems: Vec<Problem>,
    /// What it was made from.
    on_disk: Arc<Content>,
    unsaved: Vec<Draft>,
}

impl EditedContent {
    /// Looks at the files on disk again.
    pub fn reload(&mut self) {
        let on_disk = content::load();
        if !Arc::ptr_eq(&on_disk, &self.on_disk) {
            self.on_disk = on_disk;
            self.rebuild();
        }
    }

    /// Follows an edit of the drafts, or its undo.
    pub fn follow_drafts(&mut self) {
        if self.drafts.all() != self.unsaved {
            self.rebuild();
        }
    }

    pub fn save(&mut self) {
        self.drafts.save();
        self.reload();
    }

    /// The files that saving would write or delete.
    pub fn unsaved_paths(&self) -> Vec<String> {
        self.drafts.all().into_iter().map(|draft| draft.0).collect()
    }

    /// What is wrong with a file, line by line.
    pub fn problems_of(&self, path: &str) -> String {
        self.problems
            .iter()
            .filter(|problem| problem.file == path)
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The files of a touch. The last has the last word on it.
    pub fn touch_files(&self, touch: &str) -> Vec<&String> {
        self.paths
            .iter()
            .filter(|path| Content::touch_in(path).is_some_and(|name| fold(name) == fold(touch)))
            .collect()
    }

    /// Each touch's name, broken ones too, in the order of the alphabet.
    pub fn touch_names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.paths.iter().filter_map(|path| Content::touch_in(path)).map(str::to_owned).collect();
        names.sort_by_key(|name| fold(name));
        names.dedup_by_key(|name| fold(name));
        names
    }

    fn rebuild(&mut self) {
        self.drafts.prune();
        self.unsaved = self.drafts.all();
        let on_disk = content::loaded_paths();
        let added = self.unsaved.iter().map(|draft| &draft.0).filter(|path| !on_disk.contains(path));
        let mut paths: Vec<String> = on_disk.iter().chain(added).cloned().collect();
        paths.retain(|path| !self.unsaved.contains(&(path.clone(), None)));
        let mut content = Content::default();
        let load = |path: &String| match self.unsaved.iter().find(|draft| draft.0 == *path) {
            Some((_, Some(text))) => content.load(path, text.as_bytes()),
            _ => content.load(path, content::read_file(&path.into()).as_slice()),
        };
        self.problems = paths.iter().flat_map(load).collect();
        (self.paths, self.content) = (paths, Arc::new(content));
    }
}
