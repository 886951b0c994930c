//! Makes controls. Each is added to a parent, and named after its text.

use super::command_queue;
use super::state::EditorState;
use embrace_sim::content::fold;
use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::scroll_container::ScrollMode;
use godot::classes::text_server::{AutowrapMode, OverrunBehavior};
use godot::classes::tree::SelectMode;
use godot::classes::{
    Button, CheckBox, Control, EditorInterface, GridContainer, Label, LineEdit, MenuButton, OptionButton,
    ScrollContainer, SpinBox, Texture2D, Tree,
};
use godot::global::HorizontalAlignment;
use godot::obj::NewAlloc;
use godot::prelude::*;

/// The metadata in which a `line` has the text that it was last given.
const SHOWN: &str = "shown";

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
    act: impl Fn(&mut EditorState) + Clone + 'static,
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
    spin.set_select_all_on_focus(true);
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

/// Entries of a `choice` that stand for themselves.
pub fn plain(names: impl IntoIterator<Item = impl Into<String>>) -> impl Iterator<Item = (String, String)> {
    names.into_iter().map(Into::into).map(|name: String| (name.clone(), name))
}

/// A name from a file, such as `step_back` or `headBack`, as a caption.
pub fn caption(name: &str) -> String {
    let words = GString::from(name).capitalize().to_string().to_lowercase();
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A list in which any entries can be ticked. `act` gets one, and whether it now is.
pub fn checklist(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
    help: &str,
    act: impl Fn(&mut EditorState, String, bool) + Clone + 'static,
) -> Gd<MenuButton> {
    let mut list = add::<MenuButton>(parent, name);
    list.set_tooltip_text(help);
    list.set_flat(false);
    list.set_theme_type_variation("OptionButton");
    list.set_text_alignment(HorizontalAlignment::LEFT);
    list.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
    list.set_icon_alignment(HorizontalAlignment::RIGHT);
    if let Some(mut popup) = list.get_popup() {
        popup.set_hide_on_checkable_item_selection(false);
        command_queue::during(&popup.clone(), "index_pressed", move |arguments| {
            let index = arguments.first().and_then(|index| index.try_to().ok()).unwrap_or_default();
            let (act, entry, is_ticked) =
                (act.clone(), popup.get_item_text(index).to_string(), !popup.is_item_checked(index));
            command_queue::post(move |editor_state| act(editor_state, entry, is_ticked));
        });
    }
    list
}

/// Gives a `checklist` its entries. It reads `if_none` while none is ticked.
pub fn offer_checklist(
    list: &mut Gd<MenuButton>,
    entries: &[String],
    ticked: &[String],
    if_none: &str,
) -> Option<()> {
    list.set_text(&if ticked.is_empty() { if_none.to_owned() } else { ticked.join(", ") });
    list.set_button_icon(icon("GuiOptionArrow").as_ref());
    let mut popup = list.get_popup()?;
    if !(0..popup.get_item_count()).map(|at| popup.get_item_text(at).to_string()).eq(entries.iter().cloned())
    {
        popup.clear();
        entries.iter().for_each(|entry| popup.add_check_item(entry));
    }
    (0..).zip(entries).for_each(|(at, entry)| {
        popup.set_item_checked(at, ticked.iter().any(|own| fold(own) == fold(entry)))
    });
    Some(())
}

/// A line of text. `act` gets it once the user has changed it and is done.
pub fn line(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
    act: impl Fn(&mut EditorState, String) + Clone + 'static,
) -> Gd<LineEdit> {
    let line = add::<LineEdit>(parent, name);
    let own = line.clone();
    command_queue::during(&line, "editing_toggled", move |_| {
        let (act, text) = (act.clone(), own.get_text().to_string());
        if !own.is_editing() && own.has_meta(SHOWN) && own.get_meta(SHOWN).to_string() != text {
            command_queue::post(move |editor_state| act(editor_state, text));
        }
    });
    line
}

/// Gives a `line` its text, unless the user is typing.
pub fn show_line(line: &mut Gd<LineEdit>, text: &str) {
    if !line.is_editing() {
        line.set_text(text);
        line.set_meta(SHOWN, &text.to_variant());
    }
}

/// A flat button with the editor's icon for a reset. See `show_reset`.
pub fn reset_button(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
    help: &str,
    act: impl Fn(&mut EditorState) + Clone + 'static,
) -> Gd<Button> {
    let mut reset = add::<Button>(parent, name);
    reset.set_tooltip_text(help);
    reset.set_flat(true);
    command_queue::on(&reset, "pressed", act);
    reset
}

/// It keeps its room while there is nothing to reset.
pub fn show_reset(reset: &mut Gd<Button>, is_changed: bool) {
    reset.set_button_icon(icon("Reload").as_ref());
    reset.set_disabled(!is_changed);
    reset.set_modulate(Color::WHITE.with_alpha(f32::from(is_changed)));
}

/// A grid that scrolls if the panel is too low for it.
pub fn form(parent: &Gd<impl Inherits<Node>>, name: &str, columns: i32) -> Gd<GridContainer> {
    let mut scroll = wide::<ScrollContainer>(parent, name);
    scroll.set_horizontal_scroll_mode(ScrollMode::DISABLED);
    scroll.set_follow_focus(true);
    let mut grid = wide::<GridContainer>(&scroll, "");
    grid.set_columns(columns);
    grid
}

/// A caption with a tooltip.
pub fn explained_label(parent: &Gd<impl Inherits<Node>>, text: &str, help: &str) -> Gd<Label> {
    let mut label = label(parent, text);
    label.set_tooltip_text(help);
    label.set_mouse_filter(MouseFilter::PASS);
    label
}

/// Shows a text, in the colour of a warning unless all `is_fine`.
pub fn show_verdict(label: &mut Gd<Label>, text: &str, is_fine: bool) {
    label.set_text(text);
    label.add_theme_color_override(
        "font_color",
        theme_colour(if is_fine { "font_color" } else { "warning_color" }),
    );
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
    // Typing would search the rows, and F is to frame the selected one.
    tree.set_allow_search(false);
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
