//! The touch files that have been changed in the panel and not yet saved.

use super::files;
use super::undo::UndoAction;
use crate::content;
use embrace_sim::content::TouchText;
use godot::classes::EditorInterface;
use godot::prelude::*;

const META: &str = "drafts";

/// Each file's text, by its path. They are an object's metadata, so that Godot's own undo can set them.
pub struct Drafts(Gd<RefCounted>);

impl Default for Drafts {
    /// The editor's own window keeps the holder, so that the drafts outlast a reload of the library.
    fn default() -> Self {
        const HOLDER: &str = "_embrace_drafts";
        let mut editor = EditorInterface::singleton().get_base_control();
        let kept = editor
            .as_ref()
            .filter(|editor| editor.has_meta(HOLDER))
            .and_then(|editor| editor.get_meta(HOLDER).try_to().ok());
        Self(kept.unwrap_or_else(|| {
            let mut holder = RefCounted::new_gd();
            holder.set_meta(META, &VarDictionary::new().to_variant());
            editor.iter_mut().for_each(|editor| editor.set_meta(HOLDER, &holder.to_variant()));
            holder
        }))
    }
}

impl Drafts {
    fn all(&self) -> VarDictionary {
        self.0.get_meta(META).try_to().unwrap_or_default()
    }

    pub fn paths(&self) -> Vec<String> {
        self.all().keys_shared().map(|path| path.to_string()).collect()
    }

    pub fn get(&self, path: &str) -> Option<TouchText> {
        self.all().get(path).map(|text| TouchText(text.to_string()))
    }

    /// The draft, or else the file.
    pub fn text(&self, path: &str) -> TouchText {
        self.get(path).unwrap_or_else(|| saved(path))
    }

    /// `None` goes back to the file.
    pub fn edit(&mut self, name: &str, path: &str, text: Option<TouchText>) {
        let (mut all, mut record) = (self.all().duplicate_shallow(), UndoAction::default());
        match text.filter(|text| *text != saved(path)) {
            Some(text) => all.set(path, text.0),
            None => _ = all.remove(path),
        }
        record.set(&self.0, &format!("metadata/{META}"), &all.to_variant());
        record.commit_apart(name);
    }

    /// A draft that cannot be saved is kept.
    pub fn save(&mut self, path: &str) {
        if self.get(path).is_some_and(|text| files::save_touch(path, &text.0)) {
            let mut all = self.all().duplicate_shallow();
            all.remove(path);
            self.0.set_meta(META, &all.to_variant());
        }
    }
}

fn saved(path: &str) -> TouchText {
    TouchText::decode(content::read_file(&path.into()).as_slice())
}
