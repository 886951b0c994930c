//! The grid of which parts collide with each other.

use super::PanelPage;
use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use embrace_sim::Part;
use embrace_sim::authoring::EditedRagdoll;
use godot::classes::tree_item::TreeCellMode;
use godot::classes::{TabContainer, Tree};
use godot::prelude::*;

pub struct CollisionsPage(Gd<Tree>);

impl CollisionsPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let table = widgets::table(tabs, "Collisions", &["Part"]);
        let own = table.clone();
        command_queue::during(&table, "item_edited", move |_| {
            if let Some((row, column)) = own.get_edited().map(|row| (row, own.get_edited_column())) {
                let (pair, collides) =
                    ([row.get_index(), column - 1].map(|at| Part::ALL[at as usize]), row.is_checked(column));
                command_queue::post(move |editor_state| _ = edit(editor_state, pair, collides));
            }
        });
        Self(table)
    }
}

fn edit(editor_state: &mut EditorState, pair: [Part; 2], collides: bool) -> Option<()> {
    let mut piece =
        editor_state.piece.clone().filter(|piece| pair.iter().all(|part| piece.blueprint.has(*part)))?;
    let twins = editor_state.mirrors.then(|| pair.map(|part| piece.twin(part).unwrap_or(part)));
    let known = piece.entries.len();
    // The two pairs may share a part, so the second starts from the first one's entries.
    for pair in [pair].into_iter().chain(twins) {
        piece.entries.extend(piece.with_collision(pair, collides));
    }
    editor_state.edit("Set which parts collide", piece.entries.split_off(known));
    Some(())
}

impl PanelPage for CollisionsPage {
    fn show(&mut self, _editor_state: &EditorState, piece: &EditedRagdoll) {
        let (blueprint, table) = (&piece.blueprint, &mut self.0);
        let count = blueprint.parts().count();
        table.set_columns(count as i32 + 1);
        for column in 1..=count as i32 {
            table.set_column_title(column, &column.to_string());
            table.set_column_expand(column, false);
        }
        for (mut row, part) in widgets::rows(table, count).into_iter().zip(blueprint.parts()) {
            row.set_text(0, &format!("{}  {}", part as usize + 1, blueprint.name(part)));
            for (column, other) in (1..).zip(blueprint.parts()) {
                let is_open = other != part
                    && blueprint.parent(part) != Some(other)
                    && blueprint.parent(other) != Some(part);
                row.set_cell_mode(column, if is_open { TreeCellMode::CHECK } else { TreeCellMode::STRING });
                row.set_editable(column, is_open);
                row.set_checked(column, is_open && blueprint.collides(part, other));
                let pair = format!("{} and {}", blueprint.name(part), blueprint.name(other));
                row.set_tooltip_text(column, if is_open { &pair } else { "Jointed parts never collide." });
            }
        }
    }
}
