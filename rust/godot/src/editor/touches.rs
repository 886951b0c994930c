//! Makes, names, edits and deletes the project's touches.

use super::files;
use super::state::EditorState;
use super::widgets::caption;
use embrace_sim::content::{Key, KeyValue, TouchText, fold};
use godot::prelude::*;

/// The touch that is shown first, and after the chosen one is gone.
const FIRST_TOUCH: &str = "touch_shoulder";
const FIRST_ZONE: &str = "shoulder";

/// The touch that the user has chosen, and how it is previewed.
#[derive(Clone, PartialEq)]
pub struct TouchChoice {
    pub name: String,
    /// `None` for a copy of the character, which stands at `distance` and is turned by `turn_degrees`.
    pub partner: Option<InstanceId>,
    pub distance: f32,
    pub turn_degrees: f32,
    pub in_place: bool,
}

impl Default for TouchChoice {
    fn default() -> Self {
        Self {
            name: FIRST_TOUCH.to_owned(),
            partner: None,
            distance: 0.75,
            turn_degrees: 0.0,
            in_place: false,
        }
    }
}

#[derive(Default)]
pub struct Touches {
    pub choice: TouchChoice,
    /// The entry of the file's `contacts` that is being edited.
    pub contact: usize,
    /// The touches that were chosen before, the latest last. An undo may take the chosen one away.
    earlier: Vec<String>,
}

impl Touches {
    pub fn choose(&mut self, name: String) {
        self.earlier.retain(|earlier| *earlier != self.choice.name);
        self.earlier.push(std::mem::replace(&mut self.choice.name, name));
        self.contact = 0;
    }

    /// Turns to another touch if the chosen one is not among `names`.
    pub fn keep_within(&mut self, names: &[String]) {
        let exists = |name: &&String| names.iter().any(|known| fold(known) == fold(name));
        if !exists(&&self.choice.name) && !names.is_empty() {
            self.choose(self.earlier.iter().rfind(exists).cloned().unwrap_or(FIRST_TOUCH.to_owned()));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TouchOrigin {
    Shipped,
    /// The project's own file takes the place of a shipped one.
    Override,
    Own,
}

fn new_path(touch: &str) -> String {
    files::new_path(&format!("{touch}.touch.json"))
}

impl EditorState {
    pub fn touch_origin(&self, touch: &str) -> TouchOrigin {
        let paths = self.content.touch_files(touch);
        match paths.iter().filter(|path| files::is_shipped(path)).count() {
            0 => TouchOrigin::Own,
            shipped if shipped < paths.len() => TouchOrigin::Override,
            _ => TouchOrigin::Shipped,
        }
    }

    pub fn touch_path(&self) -> Option<String> {
        self.content.touch_files(&self.touches.choice.name).pop().cloned()
    }

    /// The chosen touch's file, unless that is a shipped one.
    fn own_touch_path(&self) -> Option<String> {
        self.touch_path().filter(|path| !files::is_shipped(path))
    }

    pub fn touch_text(&self) -> TouchText {
        TouchText(self.touch_path().and_then(|path| self.content.drafts.text(&path)).unwrap_or_default())
    }

    /// The entry of `contacts` that is being edited, if the file has such a list.
    pub fn touch_contact(&self) -> Option<usize> {
        self.touch_text().contact_count().checked_sub(1).map(|last| last.min(self.touches.contact))
    }

    /// Edits the chosen touch, as one step of the history.
    pub fn edit_touch(
        &mut self,
        name: &str,
        edit: impl FnOnce(TouchText) -> Option<TouchText>,
    ) -> Option<()> {
        let (path, text) = (self.own_touch_path()?, edit(self.touch_text())?);
        self.content.drafts.edit(name, [(path, Some(text.0))]);
        Some(())
    }

    /// Sets a key of the chosen touch, or with `None` takes it out.
    pub fn set_touch_key(&mut self, key: &Key, value: Option<KeyValue>) {
        let contact = self.touch_contact().filter(|_| key.is_of_a_contact());
        let name = format!("Set {} of {}", key.caption.to_lowercase(), self.touches.choice.name);
        self.edit_touch(&name, |text| text.with(contact, key, value));
    }

    /// Adds a contact, and opens it.
    pub fn add_contact(&mut self) -> Option<()> {
        let (body, content) = (self.piece.as_ref()?.snapshot()?, self.content.content.clone());
        let is_paired =
            |zone: &str| body.zone_named(zone, &content).is_ok_and(|zone| zone.sides().count() > 1);
        self.edit_touch("Add contact", |text| text.with_contact(is_paired))?;
        self.touches.contact = self.touch_text().contact_count().saturating_sub(1);
        Some(())
    }

    /// It aims for the zone that is selected.
    pub fn new_touch(&mut self, name: String) {
        let zone = self.selected_zone().unwrap_or(FIRST_ZONE.to_owned());
        self.add_touch("New touch", name.clone(), TouchText::on_zone(&zone, &caption(&name)));
    }

    pub fn duplicate_touch(&mut self, name: String) {
        let text = self.touch_text();
        self.add_touch("Duplicate touch", name.clone(), text.with_label(&caption(&name)).unwrap_or(text));
    }

    /// Gives the project a copy of a shipped touch, which takes its place.
    pub fn override_touch(&mut self) {
        self.add_touch("Override shipped touch", self.touches.choice.name.clone(), self.touch_text());
    }

    fn add_touch(&mut self, step: &str, name: String, text: TouchText) {
        self.content.drafts.edit(&format!("{step} {name}"), [(new_path(&name), Some(text.0))]);
        self.touches.choose(name);
    }

    /// The file stays in its folder.
    pub fn rename_touch(&mut self, name: String) {
        let Some(old) = self.own_touch_path() else { return };
        let new = GString::from(&old).get_base_dir().path_join(&format!("{name}.touch.json")).to_string();
        let text = self.touch_text().0;
        self.content.drafts.edit(&format!("Rename touch to {name}"), [(new, Some(text)), (old, None)]);
        self.touches.choose(name);
    }

    /// A shipped touch that it overrode applies again.
    pub fn delete_touch(&mut self) {
        let name = format!("Delete touch {}", self.touches.choice.name);
        let deletion = self.own_touch_path().map(|path| (path, None));
        self.content.drafts.edit(&name, deletion);
    }

    /// The chosen touch's text on disk, if it is there and has been changed since.
    pub fn saved_touch(&self) -> Option<String> {
        files::read(&self.touch_path()?).filter(|saved| *saved != self.touch_text().0)
    }
}
