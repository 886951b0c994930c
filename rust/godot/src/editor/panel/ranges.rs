//! The plot of each joint's range against what the clips use.

use super::PanelPage;
use crate::bridge::debug_renderer;
use crate::editor::ranges::Ranges;
use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use embrace_sim::authoring::EditedRagdoll;
use embrace_sim::core::math::Vec3;
use embrace_sim::debug_draw::DebugColour;
use godot::classes::control::SizeFlags;
use godot::classes::tree_item::TreeCellMode;
use godot::classes::{
    Button, HBoxContainer, Label, StyleBoxFlat, TabContainer, Tree, TreeItem, VBoxContainer,
};
use godot::prelude::*;
use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

const AXES: [&str; 3] = ["Twist", "Main swing", "Other swing"];

pub struct RangesPage {
    clips: Gd<Tree>,
    joints: Gd<Tree>,
    widen: Gd<Button>,
    legend: Gd<Label>,
}

/// The names that a table leaves unticked.
type Skipped = fn(&mut Ranges) -> &mut BTreeSet<String>;

impl RangesPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<HBoxContainer>(tabs, "Ranges");
        let (clips, _) = tick_table(&page, "Clips", &["Clip"], |ranges| &mut ranges.skipped_clips);
        let (mut joints, row) =
            tick_table(&page, "Joints", &["Joint", AXES[0], AXES[1], AXES[2]], |ranges| {
                &mut ranges.skipped_joints
            });
        joints.get_parent_control().inspect(|column| column.clone().set_stretch_ratio(3.5));
        joints.set_column_expand(0, false);
        joints.set_column_custom_minimum_width(0, widgets::scaled(170.0) as i32);
        super::parts::select_by_row(&joints);
        let help = "Widens each ticked joint that a ticked clip takes past its range, as far as a very supple person's goes.";
        let widen = widgets::action(&row, "Widen to fit", help, EditorState::widen_ranges);
        let mut legend = widgets::paragraph(&row, "Legend");
        legend.set_h_size_flags(SizeFlags::EXPAND_FILL);
        // Godot would paint these over the bars.
        for style in [
            "hovered",
            "hovered_dimmed",
            "hovered_selected",
            "hovered_selected_focus",
            "selected",
            "selected_focus",
        ] {
            let mut tint = StyleBoxFlat::new_gd();
            tint.set_bg_color(Color::GRAY.with_alpha(0.2));
            joints.add_theme_stylebox_override(style, &tint);
        }
        Self { clips, joints, widen, legend }
    }
}

/// A table whose first column has ticks, and the row above it, which has buttons to tick all or none.
fn tick_table(
    page: &Gd<HBoxContainer>,
    name: &str,
    titles: &[&str],
    skipped: Skipped,
) -> (Gd<Tree>, Gd<HBoxContainer>) {
    let column = widgets::wide::<VBoxContainer>(page, "");
    let row = widgets::add::<HBoxContainer>(&column, "");
    let table = widgets::table(&column, name, titles);
    let (what, own) = (name.to_lowercase(), table.clone());
    widgets::action(&row, &format!("All {what}"), "Ticks every row.", move |editor_state| {
        skipped(&mut editor_state.ranges).clear()
    });
    widgets::action(&row, &format!("No {what}"), "Unticks every row.", move |editor_state| {
        let rows = own.get_root().map(|root| root.clone().get_children()).unwrap_or_default();
        skipped(&mut editor_state.ranges).extend(rows.iter_shared().map(|row| row.get_text(0).to_string()));
    });
    let own = table.clone();
    command_queue::during(&table, "item_edited", move |_| {
        if let Some((name, is_ticked)) =
            own.get_edited().map(|row| (row.get_text(0).to_string(), row.is_checked(0)))
        {
            command_queue::post(move |editor_state| {
                let skipped = skipped(&mut editor_state.ranges);
                _ = if is_ticked { skipped.remove(&name) } else { skipped.insert(name) };
            });
        }
    });
    (table, row)
}

fn show_tick(row: &mut Gd<TreeItem>, name: &str, skipped: &BTreeSet<String>, is_past: bool) {
    row.set_cell_mode(0, TreeCellMode::CHECK);
    row.set_editable(0, true);
    row.set_text(0, name);
    row.set_checked(0, !skipped.contains(name));
    row.set_custom_color(0, widgets::theme_colour(if is_past { "warning_color" } else { "font_color" }));
}

impl PanelPage for RangesPage {
    fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let (blueprint, ranges, usage) =
            (&piece.blueprint, &editor_state.ranges, editor_state.ranges.usage());
        let joints: Vec<_> = blueprint
            .parts()
            .filter_map(|part| Some((part, blueprint.range(part, &piece.content)?)))
            .collect();
        let ticked: Vec<_> =
            joints.iter().filter(|joint| !ranges.skipped_joints.contains(blueprint.name(joint.0))).collect();
        for (mut row, (name, usage)) in
            widgets::rows(&mut self.clips, ranges.clips.len()).into_iter().zip(&ranges.clips)
        {
            show_tick(
                &mut row,
                name,
                &ranges.skipped_clips,
                ticked.iter().any(|(part, range)| usage.goes_past(*part, range)),
            );
        }
        self.joints.set_block_signals(true);
        for (mut row, (part, range)) in widgets::rows(&mut self.joints, joints.len()).into_iter().zip(&joints)
        {
            show_tick(&mut row, blueprint.name(*part), &ranges.skipped_joints, usage.goes_past(*part, range));
            let is_changed = piece.entry(*part).range.is_some();
            row.set_icon(0, widgets::icon("Edit").filter(|_| is_changed).as_ref());
            row.set_tooltip_text(0, if is_changed { "The profile changes this range." } else { "" });
            (0..AXES.len())
                .for_each(|axis| show_bars(&mut row, axis, [range.min, range.max], usage.ends(*part, range)));
            super::parts::show_selection(&mut self.joints, &mut row, editor_state.part == Some(*part));
        }
        self.joints.set_block_signals(false);
        let past = ticked.iter().filter(|(part, range)| usage.goes_past(*part, range)).count();
        let widened = ranges.widened(piece, &usage).len();
        self.widen.set_disabled(widened == 0);
        self.legend.set_text(&match (ranges.clips.len(), past) {
            (0, _) => "The bars are the ranges. The model has no clips to compare them with.".to_owned(),
            (_, 0) => "The ticked clips stay within the ticked joints' ranges.".to_owned(),
            _ if widened == 0 => "What is still red is more than a person can do. Correct the clip, or type the range on the Parts page.".to_owned(),
            _ => format!("Ticked joints that the ticked clips take past their range: {past}."),
        });
    }
}

/// One cell of the plot: the range as a bar, and in it a line for what is `used`.
fn show_bars(row: &mut Gd<TreeItem>, axis: usize, range: [Vec3; 2], used: Option<[Vec3; 2]>) {
    let (column, range, used) =
        (axis as i32 + 1, range.map(|end| end[axis]), used.map(|used| used.map(|end| end[axis])));
    let degrees = |[from, to]: [f32; 2]| format!("{:.0}° to {:.0}°", from.to_degrees(), to.to_degrees());
    let of_clips = used.map(|used| format!(" The ticked clips use {}.", degrees(used))).unwrap_or_default();
    row.set_cell_mode(column, TreeCellMode::CUSTOM);
    row.set_tooltip_text(column, &format!("The range is {}.{of_clips}", degrees(range)));
    let Some(mut table) = row.get_tree() else { return };
    let draw = Callable::from_linked_fn("embrace_bars", &table.clone(), move |arguments| {
        let cell: Rect2 = arguments.get(1).and_then(|cell| cell.try_to().ok()).unwrap_or_default();
        // A row that is scrolled under the titles is still asked to draw.
        let top = table
            .get_root()
            .and_then(|root| root.get_first_child())
            .map(|first| table.get_item_area_rect(&first).position.y + table.get_scroll().y);
        if top.is_some_and(|top| cell.position.y + 0.2 * cell.size.y < top) {
            return;
        }
        let x =
            |angle: f32| cell.position.x + cell.size.x * (0.02 + 0.96 * (angle.clamp(-PI, PI) + PI) / TAU);
        let mut bar = |[from, to]: [f32; 2], thickness: f32, colour: Color| {
            let corner = Vector2::new(x(from), cell.center().y - cell.size.y * thickness / 2.0);
            table.draw_rect(
                Rect2::new(corner, Vector2::new((x(to) - corner.x).max(1.0), cell.size.y * thickness)),
                colour,
            );
        };
        let ink = widgets::theme_colour("font_color");
        bar([-PI, PI], 0.7, ink.with_alpha(0.06));
        bar(range, 0.7, debug_renderer::colour(DebugColour::Swing).with_alpha(0.5));
        bar([0.0; 2], 1.0, ink.with_alpha(0.4));
        if let Some(used) = used {
            bar(used, 0.2, debug_renderer::colour(DebugColour::Past));
            bar(used.map(|end| end.max(range[0]).min(range[1])), 0.2, ink);
        }
    });
    row.set_custom_draw_callback(column, &draw);
}
