//! The page of bones, masses and strengths.

use super::PanelPage;
use super::details::Details;
use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use embrace_sim::Part;
use embrace_sim::authoring::{EditedRagdoll, PartField};
use embrace_sim::body::ragdoll::{MAX_MASS_RATIO, PartProfile};
use embrace_sim::rig::RigError;
use godot::classes::tree_item::TreeCellMode;
use godot::classes::{HBoxContainer, TabContainer, Tree, TreeItem};
use godot::prelude::*;

const NAME: i32 = 0;
const BONE: i32 = 1;
const MASS: i32 = 2;
const RATIO: i32 = 3;
const STRENGTH: i32 = 4;

pub struct PartsPage {
    table: Gd<Tree>,
    details: Details,
}

impl PartsPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<HBoxContainer>(tabs, "Parts");
        let mut table = widgets::table(&page, "PartTable", &["Part", "Bone", "kg", "Ratio", "Strength"]);
        table.set_stretch_ratio(1.15);
        [NAME, BONE].into_iter().for_each(|column| table.set_column_expand_ratio(column, 2));
        (NAME..=STRENGTH).for_each(|column| table.set_column_clip_content(column, true));
        select_by_row(&table);
        let own = table.clone();
        command_queue::during(&table, "item_edited", move |_| {
            if let Some((row, column)) = own.get_edited().map(|row| (row, own.get_edited_column())) {
                let (name, value) = (row.get_text(NAME).to_string(), row.get_range(column) as f32);
                command_queue::post(move |editor_state| _ = edit(editor_state, &name, column, value));
            }
        });
        Self { table, details: Details::new(&page) }
    }
}

/// Has a click on a row select the part that its first column names.
pub fn select_by_row(table: &Gd<Tree>) {
    let own = table.clone();
    command_queue::during(table, "cell_selected", move |_| {
        let name = own.get_selected().map(|row| row.get_text(NAME).to_string()).unwrap_or_default();
        command_queue::post(move |editor_state| {
            let part = editor_state.piece.as_ref().and_then(|piece| piece.blueprint.find(&name));
            part.into_iter().for_each(|part| editor_state.select_part(part));
        });
    });
}

pub fn show_selection(table: &mut Gd<Tree>, row: &mut Gd<TreeItem>, is_selected: bool) {
    if is_selected && table.get_selected().as_ref() != Some(row) {
        row.select(NAME);
        table.scroll_to_item(&*row);
    }
}

fn edit(editor_state: &mut EditorState, name: &str, column: i32, value: f32) -> Option<()> {
    let piece = editor_state.piece.as_ref()?;
    if column != BONE {
        let field = if column == MASS { PartField::Mass } else { PartField::Strength };
        return editor_state.set_field(piece.blueprint.find(name)?, field, value);
    }
    let bone = (value as usize).checked_sub(1).and_then(|bone| piece.blueprint.skeleton.bones().get(bone));
    let entry = PartProfile {
        bone: bone.map(|bone| bone.name.clone()).unwrap_or_default(),
        ..piece.entry_named(name)
    };
    editor_state.edit(&format!("Set {name} bone"), [entry]);
    Some(())
}

impl PanelPage for PartsPage {
    fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let blueprint = &piece.blueprint;
        // A rig that could not be mapped lists the humanoid's parts too, so that they can be assigned.
        let wanted =
            Part::ALL.into_iter().filter(|_| matches!(blueprint.humanoid, Err(RigError::Unmapped { .. })));
        let own = blueprint.parts().map(|part| (blueprint.name(part), Some(part)));
        let lines: Vec<(&str, Option<Part>)> = wanted.map(|part| (part.name(), None)).chain(own).collect();
        let bones = blueprint.skeleton.bones().iter().map(|bone| bone.name.replace(',', " "));
        let bones = ["(guess)".to_owned()].into_iter().chain(bones).collect::<Vec<_>>().join(",");
        self.table.set_block_signals(true);
        if editor_state.part.is_none() {
            self.table.deselect_all();
        }
        for (mut row, (name, own)) in widgets::rows(&mut self.table, lines.len()).into_iter().zip(lines) {
            row.set_text(NAME, name);
            let found = blueprint.named_parts().find(|found| Some(found.0) == own);
            let bone =
                found.map(|found| found.2).or_else(|| blueprint.skeleton.find(&piece.entry_named(name).bone));
            let is_of_a_chain = own.is_some() && blueprint.humanoid.is_err();
            if is_of_a_chain {
                // A chain's part is its bone.
                row.set_cell_mode(BONE, TreeCellMode::STRING);
                row.set_text(BONE, name);
            } else {
                row.set_cell_mode(BONE, TreeCellMode::RANGE);
                row.set_range_config(BONE, 0.0, blueprint.skeleton.bones().len() as f64, 1.0);
                row.set_text(BONE, &bones);
                row.set_range(BONE, bone.map_or(0.0, |bone| bone as f64 + 1.0));
            }
            row.set_editable(BONE, !is_of_a_chain);
            let is_doubtful = own.map_or(bone.is_none(), |own| piece.is_doubtful(own));
            row.set_icon(NAME, widgets::icon("StatusWarning").filter(|_| is_doubtful).as_ref());
            row.set_tooltip_text(
                NAME,
                if is_doubtful { "No bone's name says that it is this part. Check the bone." } else { "" },
            );
            show_figures(&mut row, piece, own);
            show_selection(&mut self.table, &mut row, own.is_some() && own == editor_state.part);
        }
        self.table.set_block_signals(false);
        self.details.show(editor_state, piece);
    }
}

fn show_figures(row: &mut Gd<TreeItem>, piece: &EditedRagdoll, part: Option<Part>) {
    let jointed = part.filter(|part| piece.blueprint.parent(*part).is_some());
    for (column, value, [least, most]) in [
        (MASS, part.map(|part| piece.blueprint.mass(part)), [0.01, f64::from(piece.blueprint.total_mass)]),
        (STRENGTH, jointed.map(|part| piece.entry(part).strength.unwrap_or(1.0)), [0.0, 10.0]),
    ] {
        row.set_cell_mode(column, if value.is_some() { TreeCellMode::RANGE } else { TreeCellMode::STRING });
        row.set_editable(column, value.is_some());
        if let Some(value) = value {
            row.set_range_config(column, least, most, 0.01);
            row.set_range(column, value.into());
        }
    }
    let ratio = part.and_then(|part| piece.mass_ratio(part));
    row.set_text(RATIO, &ratio.map(|ratio| format!("{ratio:.1} : 1")).unwrap_or_default());
    row.set_tooltip_text(
        RATIO,
        &format!("Its mass against its parent's. Mass is moved to keep that within {MAX_MASS_RATIO} : 1."),
    );
    match ratio.filter(|ratio| *ratio > 0.98 * MAX_MASS_RATIO) {
        Some(_) => row.set_custom_color(RATIO, widgets::theme_colour("warning_color")),
        None => row.clear_custom_color(RATIO),
    }
}
