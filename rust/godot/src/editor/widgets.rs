//! Makes controls. Each is added to a parent, and named after its text.

use super::command_queue;
use super::state::EditorState;
use godot::classes::control::SizeFlags;
use godot::classes::text_server::AutowrapMode;
use godot::classes::tree::SelectMode;
use godot::classes::{
    Button, CheckBox, Control, EditorInterface, Label, OptionButton, SpinBox, Texture2D, Tree,
};
use godot::obj::NewAlloc;
use godot::prelude::*;

/// A length in pixels, at the editor's scale.
pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

pub fn icon(name: &str) -> Option<Gd<Texture2D>> {
    EditorInterface::singleton().get_editor_theme()?.get_icon(name, "EditorIcons")
}

/// Such as `warning_color`.
pub fn theme_colour(name: &str) -> Color {
    EditorInterface::singleton()
        .get_editor_theme()
        .map_or(Color::GRAY, |theme| theme.get_color(name, "Editor"))
}

pub fn add<T: NewAlloc + Inherits<Node>>(parent: &Gd<impl Inherits<Node>>, name: &str) -> Gd<T> {
    let child = T::new_alloc();
    let mut node = child.clone().upcast::<Node>();
    if !name.is_empty() {
        node.set_name(&GString::from(name).validate_node_name().to_string());
    }
    parent.clone().upcast::<Node>().add_child(&node);
    child
}

/// One that takes all the room that is left.
pub fn wide<T: NewAlloc + Inherits<Node> + Inherits<Control>>(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
) -> Gd<T> {
    let child = add::<T>(parent, name);
    let mut control = child.clone().upcast::<Control>();
    control.set_h_size_flags(SizeFlags::EXPAND_FILL);
    control.set_v_size_flags(SizeFlags::EXPAND_FILL);
    child
}

pub fn label(parent: &Gd<impl Inherits<Node>>, text: &str) -> Gd<Label> {
    let mut label = add::<Label>(parent, "");
    label.set_text(text);
    label
}

/// A label that wraps.
pub fn paragraph(parent: &Gd<impl Inherits<Node>>, name: &str) -> Gd<Label> {
    let mut label = add::<Label>(parent, name);
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label.set_custom_minimum_size(Vector2::new(scaled(200.0), 0.0));
    label
}

pub fn button(parent: &Gd<impl Inherits<Node>>, text: &str, help: &str) -> Gd<Button> {
    let mut button = add::<Button>(parent, text);
    button.set_text(text);
    button.set_tooltip_text(help);
    button
}

pub fn action(
    parent: &Gd<impl Inherits<Node>>,
    text: &str,
    help: &str,
    act: fn(&mut EditorState),
) -> Gd<Button> {
    let button = button(parent, text, help);
    command_queue::on(&button, "pressed", act);
    button
}

/// A button that stays down.
pub fn toggle(
    parent: &Gd<impl Inherits<Node>>,
    text: &str,
    help: &str,
    act: impl Fn(&mut EditorState, bool) + Clone + 'static,
) -> Gd<Button> {
    let mut button = button(parent, text, help);
    button.set_toggle_mode(true);
    command_queue::on_value(&button, "toggled", act);
    button
}

pub fn check(
    parent: &Gd<impl Inherits<Node>>,
    text: &str,
    help: &str,
    act: impl Fn(&mut EditorState, bool) + Clone + 'static,
) -> Gd<Button> {
    let mut check = add::<CheckBox>(parent, text);
    check.set_text(text);
    check.set_tooltip_text(help);
    command_queue::on_value(&check, "toggled", act);
    check.upcast()
}

pub fn number(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
    [least, most, step]: [f32; 3],
    act: impl Fn(&mut EditorState, f32) + Clone + 'static,
) -> Gd<SpinBox> {
    // Through text, so that a step of 0.01 is not 0.0099999998.
    let exact = |number: f32| number.to_string().parse().unwrap_or_default();
    let mut spin = add::<SpinBox>(parent, name);
    spin.set_min(exact(least));
    spin.set_max(exact(most));
    spin.set_step(exact(step));
    command_queue::on_value(&spin, "value_changed", act);
    spin
}

/// A list to choose from. `act` gets the text that stands for the choice.
pub fn choice(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
    help: &str,
    act: impl Fn(&mut EditorState, String) + Clone + 'static,
) -> Gd<OptionButton> {
    let mut list = add::<OptionButton>(parent, name);
    list.set_tooltip_text(help);
    list.set_fit_to_longest_item(false);
    let own = list.clone();
    command_queue::during(&list, "item_selected", move |_| {
        let (act, key) = (act.clone(), own.get_selected_metadata().to_string());
        command_queue::post(move |editor_state| act(editor_state, key));
    });
    list
}

/// Gives a `choice` its entries, each as the text that stands for it and the text that is shown.
pub fn offer(list: &mut Gd<OptionButton>, entries: impl IntoIterator<Item = (String, String)>, chosen: &str) {
    let entries: Vec<_> = entries.into_iter().collect();
    let present = (0..list.get_item_count())
        .map(|at| (list.get_item_metadata(at).to_string(), list.get_item_text(at).to_string()));
    if !present.eq(entries.iter().cloned()) {
        list.clear();
        for (at, (key, text)) in (0..).zip(&entries) {
            list.add_item(text);
            list.set_item_metadata(at, &key.to_variant());
        }
    }
    list.select(entries.iter().position(|entry| entry.0 == chosen).map_or(-1, |at| at as i32));
}

/// The entries of a `choice` of clips.
pub fn clip_entries(editor_state: &EditorState) -> Vec<(String, String)> {
    let clips = editor_state
        .ragdoll
        .iter()
        .flat_map(|ragdoll| ragdoll.bind().clips())
        .map(|clip| (clip.0.clone(), clip.0));
    [(String::new(), "No clip".to_owned())].into_iter().chain(clips).collect()
}

/// A table with these titles.
pub fn table(parent: &Gd<impl Inherits<Node>>, name: &str, titles: &[&str]) -> Gd<Tree> {
    let mut tree = wide::<Tree>(parent, name);
    tree.set_hide_root(true);
    tree.set_hide_folding(true);
    tree.set_select_mode(SelectMode::SINGLE);
    tree.set_columns(titles.len() as i32);
    tree.set_column_titles_visible(true);
    (0..).zip(titles).for_each(|(column, title)| tree.set_column_title(column, *title));
    tree.create_item();
    tree
}

/// The table's rows, made to be this many. Those that it has are kept, with any edit that is open in them.
pub fn rows(tree: &mut Gd<Tree>, count: usize) -> Vec<Gd<godot::classes::TreeItem>> {
    let Some(mut root) = tree.get_root() else { return Vec::new() };
    let mut rows: Vec<_> = root.get_children().iter_shared().collect();
    rows.drain(count.min(rows.len())..).for_each(Gd::free);
    rows.extend((rows.len()..count).filter_map(|_| root.create_child()));
    rows
}
