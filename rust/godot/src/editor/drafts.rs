//! Changes to content files that are made in the panel and not yet saved.

use super::files;
use super::undo::UndoAction;
use godot::classes::EditorInterface;
use godot::prelude::*;

/// The editor's own window keeps the drafts under this name, so that they outlast a reload of the library.
const HOLDER: &str = "_embrace_drafts";
const TEXT: &str = "text";

/// A file's path and its text. Without a text, the file is to be deleted.
pub type Draft = (String, Option<String>);

/// Each file that has been edited has an object, whose metadata Godot's own undo can set. The metadata is the draft's
/// text, or `false` for no file. It is absent while the file on disk has the last word.
pub struct Drafts(VarDictionary);

impl Default for Drafts {
    fn default() -> Self {
        let Some(mut editor) = EditorInterface::singleton().get_base_control() else {
            return Self(VarDictionary::new());
        };
        if !editor.has_meta(HOLDER) {
            editor.set_meta(HOLDER, &VarDictionary::new().to_variant());
        }
        Self(editor.get_meta(HOLDER).try_to().unwrap_or_default())
    }
}

fn stored(text: Option<String>) -> Variant {
    text.map_or(false.to_variant(), |text| text.to_variant())
}

impl Drafts {
    pub fn all(&self) -> Vec<Draft> {
        let draft = |(path, holder): (Variant, Variant)| {
            let holder = holder.try_to::<Gd<RefCounted>>().ok().filter(|holder| holder.has_meta(TEXT))?;
            Some((path.to_string(), holder.get_meta(TEXT).try_to().ok()))
        };
        self.0.iter_shared().filter_map(draft).collect()
    }

    /// The draft's text, or else the file's.
    pub fn text(&self, path: &str) -> Option<String> {
        self.all()
            .into_iter()
            .find(|draft| draft.0 == path)
            .map_or_else(|| files::read(path), |draft| draft.1)
    }

    /// Changes files, as one step of the history. It can be undone also after they are saved.
    pub fn edit(&mut self, name: &str, changes: impl IntoIterator<Item = Draft>) {
        let mut record = UndoAction::default();
        for (path, text) in changes {
            let (before, mut holder) = (self.text(&path), self.holder(&path));
            holder.set_meta(TEXT, &stored(before));
            record.set(&holder, &format!("metadata/{TEXT}"), &stored(text));
        }
        record.commit_apart(name);
    }

    /// Writes every draft to disk. One that cannot be written is kept, and then no file is deleted, since it may be
    /// that one's old name.
    pub fn save(&mut self) {
        let drafts = self.all();
        let failures = drafts
            .iter()
            .filter(|(path, text)| text.as_ref().is_some_and(|text| !files::save_content(path, text)));
        if failures.count() == 0 {
            drafts.iter().filter(|draft| draft.1.is_none()).for_each(|draft| files::delete(&draft.0));
        }
        self.prune();
    }

    /// Drops the drafts that say what the disk does.
    pub fn prune(&mut self) {
        for (path, _) in self.all().into_iter().filter(|(path, text)| *text == files::read(path)) {
            self.holder(&path).remove_meta(TEXT);
        }
    }

    fn holder(&mut self, path: &str) -> Gd<RefCounted> {
        self.0.get(path).and_then(|holder| holder.try_to().ok()).unwrap_or_else(|| {
            let holder = RefCounted::new_gd();
            self.0.set(path, &holder);
            holder
        })
    }
}
