//! The form that edits a touch file's keys. It is made from the file's schema.

use crate::editor::state::EditorState;
use crate::editor::touches::Touches;
use crate::editor::{command_queue, files, widgets};
use embrace_sim::content::{Key, KeyKind, KeyValue};
use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::scroll_container::ScrollMode;
use godot::classes::{
    Button, Control, GridContainer, HBoxContainer, HFlowContainer, Label, LineEdit, OptionButton,
    ScrollContainer, SpinBox, VBoxContainer,
};
use godot::prelude::*;

enum Field {
    Number(Gd<SpinBox>),
    Flag(Gd<Button>),
    Text(Gd<LineEdit>),
    PlanSummary(Gd<OptionButton>, Vec<String>),
}

struct Row {
    key: Key,
    label: Gd<Label>,
    field: Field,
    reset: Gd<Button>,
}

pub struct Keys {
    contact: Gd<OptionButton>,
    remove: Gd<Button>,
    save: Gd<Button>,
    revert: Gd<Button>,
    rows: Vec<Row>,
}

impl Keys {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let column = widgets::wide::<VBoxContainer>(page, "");
        let row = widgets::add::<HFlowContainer>(&column, "");
        let help = "A contact takes the file's own keys, unless it has them itself.";
        let contact = widgets::choice(&row, "Contact", help, |editor_state, index| {
            editor_state.touches.contact = index.parse().ok()
        });
        widgets::action(&row, "Add", "Adds a contact.", |editor_state| {
            _ = editor_state.touches.edit("Add contact", |text| text.with_contact())
        });
        let remove = widgets::action(&row, "Remove", "Removes this contact.", |editor_state| {
            let contact = editor_state.touches.contact.take();
            editor_state.touches.edit("Remove contact", |text| text.without_contact(contact?));
        });
        let save = widgets::action(&row, "Save", "", |editor_state| {
            editor_state.touches.path().inspect(|path| editor_state.touches.drafts.save(path));
            editor_state.reload_content();
        });
        let revert = widgets::action(&row, "Revert", "Goes back to the saved file.", |editor_state| {
            editor_state
                .touches
                .path()
                .inspect(|path| editor_state.touches.drafts.edit("Revert touch", path, None));
        });
        let mut scroll = widgets::wide::<ScrollContainer>(&column, "KeyList");
        scroll.set_horizontal_scroll_mode(ScrollMode::DISABLED);
        let mut grid = widgets::wide::<GridContainer>(&scroll, "");
        grid.set_columns(3);
        Self {
            contact,
            remove,
            save,
            revert,
            rows: Key::all().into_iter().map(|key| Row::new(&grid, key)).collect(),
        }
    }

    pub fn show(&mut self, touches: &Touches) {
        let path = touches.path().unwrap_or_default();
        let text = touches.drafts.text(&path);
        let contact = touches.contact.filter(|contact| *contact < text.contact_count());
        let contacts = (0..text.contact_count()).map(|at| (at.to_string(), format!("Contact {}", at + 1)));
        let entries = [(String::new(), "The file".to_owned())].into_iter().chain(contacts);
        widgets::offer(&mut self.contact, entries, &contact.map(|at| at.to_string()).unwrap_or_default());
        self.remove.set_disabled(contact.is_none() || text.contact_count() < 2);
        self.save.set_tooltip_text(&format!("Saves {}.", files::place_for(&path)));
        [&mut self.save, &mut self.revert]
            .into_iter()
            .for_each(|button| button.set_disabled(touches.drafts.get(&path).is_none()));
        for row in &mut self.rows {
            let own = text.get(contact, &row.key);
            let inherited = || text.get(None, &row.key).or(row.key.default.clone());
            let (is_set, value) = (own.is_some(), own.or_else(inherited));
            row.show(contact.is_none() || row.key.is_of_a_contact(), is_set, value);
        }
    }
}

impl Row {
    fn new(grid: &Gd<GridContainer>, key: Key) -> Self {
        let own = key.clone();
        let set = move |editor_state: &mut EditorState, value: Option<KeyValue>| {
            let contact = editor_state.touches.contact;
            editor_state.touches.edit(&format!("Set {}", own.name), |text| {
                text.with(contact.filter(|at| *at < text.contact_count()), &own, value)
            });
        };
        let (mut label, name, unset) =
            (widgets::label(grid, &key.name), format!("key_{}", key.name), set.clone());
        label.set_tooltip_text(&key.help);
        label.set_mouse_filter(MouseFilter::PASS);
        let field = match &key.kind {
            &KeyKind::Number([least, most]) => {
                let step = if most - least > 5.0 { 0.01 } else { 0.001 };
                Field::Number(widgets::number(
                    grid,
                    &name,
                    [least, most, step],
                    move |editor_state, number| set(editor_state, Some(KeyValue::Number(number))),
                ))
            }
            KeyKind::Flag => {
                let mut check = widgets::check(grid, &name, "", move |editor_state, flag| {
                    set(editor_state, Some(KeyValue::Flag(flag)))
                });
                check.set_text("On");
                Field::Flag(check)
            }
            KeyKind::PlanSummary(choices) => Field::PlanSummary(
                widgets::choice(grid, &name, "", move |editor_state, text| {
                    set(editor_state, Some(KeyValue::Text(text)))
                }),
                choices.clone(),
            ),
            KeyKind::Text | KeyKind::Names => {
                let line = widgets::add::<LineEdit>(grid, &name);
                let own = line.clone();
                command_queue::during(&line, "editing_toggled", move |_| {
                    let (set, text) = (set.clone(), own.get_text().to_string());
                    if !own.is_editing() && own.get_meta("shown").to_string() != text {
                        command_queue::post(move |editor_state| {
                            set(editor_state, Some(KeyValue::Text(text)))
                        });
                    }
                });
                Field::Text(line)
            }
        };
        field.control().set_h_size_flags(SizeFlags::EXPAND_FILL);
        field.control().set_tooltip_text(&key.help);
        let mut reset = widgets::button(grid, "", "Takes the key out of the file.");
        reset.set_flat(true);
        command_queue::on(&reset, "pressed", move |editor_state| unset(editor_state, None));
        Self { key, label, field, reset }
    }

    fn show(&mut self, is_visible: bool, is_set: bool, value: Option<KeyValue>) {
        for mut control in [self.label.clone().upcast(), self.field.control(), self.reset.clone().upcast()] {
            control.set_visible(is_visible);
        }
        self.label.set_modulate(Color::WHITE.with_alpha(if is_set { 1.0 } else { 0.6 }));
        self.reset.set_disabled(!is_set);
        self.reset.set_button_icon(widgets::icon("Reload").filter(|_| is_set).as_ref());
        let text = if let Some(KeyValue::Text(text)) = &value { text.as_str() } else { "" };
        match &mut self.field {
            Field::Number(spin) => spin.set_value_no_signal(if let Some(KeyValue::Number(number)) = value {
                number.into()
            } else {
                0.0
            }),
            Field::Flag(check) => check.set_pressed_no_signal(value == Some(KeyValue::Flag(true))),
            Field::PlanSummary(list, choices) => {
                widgets::offer(list, choices.iter().map(|text| (text.clone(), text.clone())), text)
            }
            Field::Text(line) if line.is_editing() => {}
            Field::Text(line) => {
                line.set_text(text);
                line.set_meta("shown", &text.to_variant());
            }
        }
    }
}

impl Field {
    fn control(&self) -> Gd<Control> {
        match self {
            Self::Number(spin) => spin.clone().upcast(),
            Self::Flag(check) => check.clone().upcast(),
            Self::Text(line) => line.clone().upcast(),
            Self::PlanSummary(list, _) => list.clone().upcast(),
        }
    }
}
