//! The page that says how a character of one temperament answers each gesture on one zone.

use super::PanelPage;
use crate::editor::reactions::ReactionEdit;
use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use embrace_sim::authoring::EditedRagdoll;
use embrace_sim::content::{BodyResponse, Disposition, Expression, TouchGesture, fold};
use godot::classes::tree_item::TreeCellMode;
use godot::classes::{HBoxContainer, Label, OptionButton, TabContainer, Tree, TreeItem, VBoxContainer};
use godot::prelude::*;

/// The columns: the gesture, each response, each expression, and the rule.
const FIRST_RESPONSE: i32 = 1;
const FIRST_EXPRESSION: i32 = FIRST_RESPONSE + BodyResponse::ALL.len() as i32;
const RULE: i32 = FIRST_EXPRESSION + Expression::ALL.len() as i32;

pub struct ReactionsPage {
    zone: Gd<OptionButton>,
    temperament: Gd<OptionButton>,
    hint: Gd<Label>,
    table: Gd<Tree>,
}

fn post(row: &Gd<TreeItem>, edit: ReactionEdit) {
    let gesture = TouchGesture::ALL[row.clone().get_index() as usize];
    command_queue::post(move |editor_state| _ = editor_state.edit_reaction(gesture, edit));
}

fn read_edit(row: &Gd<TreeItem>, column: i32) -> Option<ReactionEdit> {
    let response = (FIRST_RESPONSE..).zip(BodyResponse::ALL).find(|own| own.0 == column);
    let expression = (FIRST_EXPRESSION..).zip(Expression::ALL).find(|own| own.0 == column);
    (response.map(|own| ReactionEdit::Response(own.1, row.is_checked(column))))
        .or(expression.map(|own| ReactionEdit::Expression(own.1, row.get_range(column) as f32)))
}

impl ReactionsPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<VBoxContainer>(tabs, "Reactions");
        let row = widgets::add::<HBoxContainer>(&page, "");
        widgets::label(&row, "Zone");
        let zone = widgets::choice(
            &row,
            "ReactionZone",
            "Where the hand is. A click on a zone in the 3D view chooses it too.",
            |editor_state, name| editor_state.zones.selected = Some(name),
        );
        widgets::label(&row, "Temperament");
        let temperament = widgets::choice(
            &row,
            "Temperament",
            "The temperament of a character's HugDetector decides which it has.",
            |editor_state, name| {
                editor_state.disposition = Disposition::ALL.into_iter().find(|own| own.name() == name)
            },
        );
        let mut hint = widgets::wide::<Label>(&row, "ReactionHint");
        hint.set_clip_text(true);
        let names = BodyResponse::ALL
            .map(BodyResponse::name)
            .into_iter()
            .chain(Expression::ALL.map(Expression::name));
        let titles: Vec<String> =
            ["gesture"].into_iter().chain(names).chain(["rule"]).map(widgets::caption).collect();
        let mut table =
            widgets::table(&page, "ReactionTable", &titles.iter().map(String::as_str).collect::<Vec<_>>());
        table.set_column_expand_ratio(RULE, 6);
        table.set_column_clip_content(RULE, true);
        table.set_column_custom_minimum_width(RULE, widgets::scaled(120.0) as i32);
        let own = table.clone();
        command_queue::during(&table, "item_edited", move |_| {
            own.get_edited()
                .and_then(|row| read_edit(&row, own.get_edited_column()).map(|edit| post(&row, edit)));
        });
        command_queue::during(&table, "button_clicked", |arguments| {
            arguments.first().and_then(|row| row.try_to().ok()).inspect(|row| post(row, ReactionEdit::Reset));
        });
        Self { zone, temperament, hint, table }
    }
}

fn show_row(row: &mut Gd<TreeItem>, editor_state: &EditorState, gesture: TouchGesture) {
    let case = editor_state.reaction_case(gesture);
    let rule = editor_state.reaction_rule(&case);
    row.set_text(0, &widgets::caption(gesture.name()));
    for (column, response) in (FIRST_RESPONSE..).zip(BodyResponse::ALL) {
        row.set_cell_mode(column, TreeCellMode::CHECK);
        row.set_editable(column, true);
        row.set_checked(column, rule.is_some_and(|rule| rule.responses.contains(&response)));
    }
    for (column, strength) in (FIRST_EXPRESSION..).zip(rule.map(|rule| rule.expressions).unwrap_or_default())
    {
        row.set_cell_mode(column, TreeCellMode::RANGE);
        row.set_editable(column, true);
        row.set_range_config(column, 0.0, 1.0, 0.05);
        row.set_range(column, strength.into());
    }
    row.set_text(RULE, rule.map_or("", |rule| &rule.name));
    row.clear_buttons();
    let is_own = rule.is_some_and(|rule| fold(&rule.name) == fold(&case.rule_name()));
    widgets::icon("Reload")
        .filter(|_| is_own)
        .inspect(|icon| row.add_button_ex(RULE, icon).tooltip_text("Deletes this rule.").done());
}

impl PanelPage for ReactionsPage {
    fn show(&mut self, editor_state: &EditorState, _piece: &EditedRagdoll) {
        let (case, own) = (editor_state.reaction_case(TouchGesture::Rest), editor_state.own_disposition());
        widgets::offer(&mut self.zone, widgets::plain(editor_state.zone_names()), &case.zone);
        let entry = |kind: Disposition| {
            (
                kind.name().to_owned(),
                widgets::caption(kind.name()) + if kind == own { " (this character)" } else { "" },
            )
        };
        widgets::offer(&mut self.temperament, Disposition::ALL.map(entry), case.disposition.name());
        let path = editor_state.reactions_path();
        let problems = editor_state.content.problems_of(&path);
        let text = if problems.is_empty() {
            "Changes apply to every character of this temperament.".to_owned()
        } else {
            problems.clone()
        };
        widgets::show_verdict(&mut self.hint, &text, problems.is_empty());
        for (mut row, gesture) in
            widgets::rows(&mut self.table, TouchGesture::ALL.len()).into_iter().zip(TouchGesture::ALL)
        {
            show_row(&mut row, editor_state, gesture);
        }
    }
}
