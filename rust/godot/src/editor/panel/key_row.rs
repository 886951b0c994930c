//! One key of a touch file in the form: its caption, its field and its reset button.

use crate::editor::state::EditorState;
use crate::editor::widgets;
use embrace_sim::Part;
use embrace_sim::content::{Key, KeyKind, KeyValue, TouchText, fold};
use godot::classes::control::SizeFlags;
use godot::classes::{Button, Control, GridContainer, LineEdit, MenuButton, OptionButton, SpinBox};
use godot::prelude::*;

enum Field {
    Number(Gd<SpinBox>),
    Flag(Gd<Button>),
    Text(Gd<LineEdit>),
    Choice(Gd<OptionButton>),
    Bones(Gd<MenuButton>),
}

pub struct KeyRow {
    key: Key,
    field: Field,
    reset: Gd<Button>,
}

fn names_in(value: Option<KeyValue>) -> Vec<String> {
    let Some(KeyValue::Text(text)) = value else { return Vec::new() };
    text.split(", ").filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

impl Field {
    fn new(grid: &Gd<GridContainer>, key: &Key) -> Self {
        let (name, own) = (format!("key_{}", key.name), key.clone());
        let set = move |editor_state: &mut EditorState, value: KeyValue| {
            editor_state.set_touch_key(&own, Some(value))
        };
        match key.kind {
            KeyKind::Number([least, most]) => {
                let step = if matches!(key.unit, "cm" | "°") { 0.1 } else { 0.01 };
                let mut spin =
                    widgets::number(grid, &name, [least, most, step], move |editor_state, number| {
                        set(editor_state, KeyValue::Number(number))
                    });
                spin.set_suffix(key.unit);
                Self::Number(spin)
            }
            KeyKind::Flag => {
                let mut check = widgets::check(grid, &name, "", move |editor_state, flag| {
                    set(editor_state, KeyValue::Flag(flag))
                });
                check.set_text("On");
                Self::Flag(check)
            }
            KeyKind::Choice(_) | KeyKind::Zone => {
                let mut list = widgets::choice(grid, &name, "", move |editor_state, text| {
                    set(editor_state, KeyValue::Text(text))
                });
                list.set_clip_text(true);
                Self::Choice(list)
            }
            KeyKind::Text => Self::Text(widgets::line(grid, &name, move |editor_state, text| {
                set(editor_state, KeyValue::Text(text))
            })),
            KeyKind::Bones => {
                let key = key.clone();
                Self::Bones(widgets::checklist(grid, &name, "", move |editor_state, bone, is_ticked| {
                    let mut bones = names_in(editor_state.touch_text().get(None, &key));
                    bones.retain(|own| fold(own) != fold(&bone));
                    bones.extend(is_ticked.then_some(bone));
                    set(editor_state, KeyValue::Text(bones.join(", ")));
                }))
            }
        }
    }

    fn control(&self) -> Gd<Control> {
        match self {
            Self::Number(spin) => spin.clone().upcast(),
            Self::Flag(check) => check.clone().upcast(),
            Self::Text(line) => line.clone().upcast(),
            Self::Choice(list) => list.clone().upcast(),
            Self::Bones(list) => list.clone().upcast(),
        }
    }

    fn set_editable(&mut self, is_editable: bool) {
        match self {
            Self::Number(spin) => spin.set_editable(is_editable),
            Self::Flag(check) => check.set_disabled(!is_editable),
            Self::Text(line) => line.set_editable(is_editable),
            Self::Choice(list) => list.set_disabled(!is_editable),
            Self::Bones(list) => list.set_disabled(!is_editable),
        }
    }
}

impl KeyRow {
    pub fn new(grid: &Gd<GridContainer>, key: Key) -> Self {
        let (help, own) = (format!("{}\nThe file calls it \"{}\".", key.help, key.name), key.clone());
        widgets::explained_label(grid, key.caption, &help);
        let field = Field::new(grid, &key);
        field.control().set_h_size_flags(SizeFlags::EXPAND_FILL);
        field.control().set_tooltip_text(&help);
        let reset = widgets::reset_button(grid, "", "Takes the key out of the file.", move |editor_state| {
            editor_state.set_touch_key(&own, None)
        });
        Self { key, field, reset }
    }

    pub fn show(&mut self, text: &TouchText, contact: Option<usize>, zones: &[String], is_editable: bool) {
        let contact = contact.filter(|_| self.key.is_of_a_contact());
        let value = text.effective(contact, &self.key);
        let written = if let Some(KeyValue::Text(text)) = &value { text.clone() } else { String::new() };
        widgets::show_reset(&mut self.reset, is_editable && text.get(contact, &self.key).is_some());
        self.field.set_editable(is_editable);
        match &mut self.field {
            Field::Number(spin) => spin.set_value_no_signal(if let Some(KeyValue::Number(number)) = value {
                number.into()
            } else {
                0.0
            }),
            Field::Flag(check) => check.set_pressed_no_signal(value == Some(KeyValue::Flag(true))),
            Field::Text(line) => widgets::show_line(line, &written),
            Field::Choice(list) => {
                let mut entries: Vec<_> = match &self.key.kind {
                    KeyKind::Choice(choices) => {
                        choices.iter().map(|name| (name.clone(), widgets::caption(name))).collect()
                    }
                    _ => widgets::plain(zones).collect(),
                };
                // A file may spell a name its own way, or have one that this character lacks.
                let known = entries
                    .iter()
                    .find(|entry| fold(&entry.0) == fold(&written))
                    .map(|entry| entry.0.clone());
                entries.extend(widgets::plain([&written]).filter(|_| known.is_none() && !written.is_empty()));
                widgets::offer(list, entries, &known.unwrap_or(written));
            }
            Field::Bones(list) => {
                let (ticked, parts) = (names_in(value), Part::ALL.map(|part| part.name().to_owned()));
                let others = ticked.iter().filter(|name| parts.iter().all(|part| fold(part) != fold(name)));
                widgets::offer_checklist(
                    list,
                    &parts.iter().chain(others).cloned().collect::<Vec<_>>(),
                    &ticked,
                    "Nothing",
                );
            }
        }
    }
}
