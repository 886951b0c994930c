//! The selected part's numbers, to be typed, and the list of changes.

use super::changes::Changes;
use crate::bridge::debug_renderer;
use crate::editor::state::EditorState;
use crate::editor::widgets;
use embrace_sim::Part;
use embrace_sim::authoring::{EditedRagdoll, Handle, HandleSet, PartField, PartOverride};
use embrace_sim::debug_draw::DebugColour;
use godot::classes::control::SizeFlags;
use godot::classes::{Button, Control, GridContainer, HBoxContainer, SpinBox, TabContainer};
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

/// The least and the greatest value of a field, its step and its unit.
type Scale = ([f32; 3], &'static str);

const LENGTH: Scale = ([-1000.0, 1000.0, 0.1], "cm");
const ANGLE: Scale = ([-180.0, 180.0, 1.0], "°");

/// A row of three fields: its caption, its help, what it sets, and what its button resets.
type AxisRow = (&'static str, &'static str, HandleSet, bool, PartOverride);

#[rustfmt::skip]
const HULL: [AxisRow; 3] = [
    ("Size", "The hull's width along each of its axes.", HandleSet::Size, true, PartOverride::Size),
    ("Offset", "How far the hull is moved from where it was fitted, on a body of 1.8 m.", HandleSet::Offset, true, PartOverride::Offset),
    ("Rotation", "How far the hull is turned about its middle.", HandleSet::Rotation, true, PartOverride::Rotation),
];

#[rustfmt::skip]
const RANGE: [AxisRow; 3] = [
    ("Least", "The least angle that the joint can take.", HandleSet::Limits, false, PartOverride::Range),
    ("Greatest", "The greatest angle that the joint can take.", HandleSet::Limits, true, PartOverride::Range),
    ("Frame", "How far the joint's axes are turned, and its range with them.", HandleSet::Frame, true, PartOverride::JointFrame),
];

#[rustfmt::skip]
const MOTOR: [(PartField, Scale, &str, PartOverride); 5] = [
    (PartField::Mass, ([0.01, 10000.0, 0.01], "kg"), "The parts share total_mass, so raising one lowers the others.", PartOverride::Mass),
    (PartField::Strength, ([0.0, 10.0, 0.01], "×"), "Scales the joint's motor, on top of the ragdoll's strength.", PartOverride::Strength),
    (PartField::Frequency, ([0.1, 20.0, 0.1], "Hz"), "How fast the motor springs back, on a body of 1.8 m.", PartOverride::Motor),
    (PartField::DampingRatio, ([0.01, 4.0, 0.01], ""), "At 1 it comes back as fast as it can without overshoot.", PartOverride::Motor),
    (PartField::MaxTorque, ([0.1, 5000.0, 0.1], "N·m"), "The motor's cap, on a body of 70 kg and 1.8 m.", PartOverride::Motor),
];

const HULL_TAB: i32 = 0;
const RANGE_TAB: i32 = 2;

pub struct Details {
    tabs: Gd<TabContainer>,
    fields: Vec<(PartField, Gd<SpinBox>)>,
    resets: Vec<(PartOverride, Gd<Button>)>,
    changes: Option<Changes>,
    /// The part whose numbers are shown. A click on another can arrive before the number that was being typed.
    part: Rc<Cell<Option<Part>>>,
    handle_set: HandleSet,
}

impl Details {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let tabs = widgets::wide::<TabContainer>(page, "Details");
        let (fields, resets, changes, part, handle_set) = Default::default();
        let mut details = Self { tabs: tabs.clone(), fields, resets, changes, part, handle_set };
        details.add_axis_rows(&widgets::form(&tabs, "Hull", 5), ["X", "Y", "Z"], HULL);
        let grid = widgets::form(&tabs, "Mass and motor", 6);
        for (field, scale, help, aspect) in MOTOR {
            widgets::explained_label(&grid, &widgets::caption(&field.name()), help);
            details.add_field(&grid, field, scale, help);
            details.add_reset(&grid, aspect);
        }
        details.add_axis_rows(
            &widgets::form(&tabs, "Range", 5),
            ["Twist", "Main swing", "Other swing"],
            RANGE,
        );
        Self { changes: Some(Changes::new(&tabs)), ..details }
    }

    fn add_axis_rows(&mut self, grid: &Gd<GridContainer>, titles: [&str; 3], rows: [AxisRow; 3]) {
        widgets::add::<Control>(grid, "");
        for (axis, title) in titles.into_iter().enumerate() {
            let mut label = widgets::label(grid, title);
            label.set_horizontal_alignment(HorizontalAlignment::CENTER);
            label.add_theme_color_override("font_color", debug_renderer::colour(DebugColour::Axis(axis)));
        }
        widgets::add::<Control>(grid, "");
        for (caption, help, set, is_high, aspect) in rows {
            widgets::explained_label(grid, caption, help);
            let scale = if matches!(set, HandleSet::Size | HandleSet::Offset) { LENGTH } else { ANGLE };
            (0..3).for_each(|axis| {
                self.add_field(grid, PartField::Handle(Handle { set, axis, is_high }), scale, help)
            });
            self.add_reset(grid, aspect);
        }
    }

    fn add_field(&mut self, grid: &Gd<GridContainer>, field: PartField, (range, unit): Scale, help: &str) {
        let part = self.part.clone();
        let mut spin = widgets::number(grid, &field.name(), range, move |editor_state, value| {
            part.get().and_then(|part| editor_state.set_field(part, field, value));
        });
        spin.set_suffix(unit);
        spin.set_tooltip_text(help);
        spin.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.fields.push((field, spin));
    }

    fn add_reset(&mut self, grid: &Gd<GridContainer>, aspect: PartOverride) {
        let reset = widgets::reset_button(
            grid,
            &format!("Reset {}", aspect.name()),
            &format!("Resets all of the part's {}.", aspect.name()),
            move |editor_state| {
                let name = editor_state
                    .piece
                    .as_ref()
                    .zip(editor_state.part)
                    .map(|(piece, part)| piece.blueprint.name(part).to_owned());
                name.and_then(|name| editor_state.reset(&name, aspect));
            },
        );
        self.resets.push((aspect, reset));
    }

    pub fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let part = editor_state.part;
        self.part.set(part);
        if std::mem::replace(&mut self.handle_set, editor_state.handle_set) != self.handle_set {
            let is_of_the_joint = matches!(self.handle_set, HandleSet::Limits | HandleSet::Frame);
            self.tabs.set_current_tab(if is_of_the_joint { RANGE_TAB } else { HULL_TAB });
        }
        for (field, spin) in &mut self.fields {
            let value = part.and_then(|part| piece.field(part, *field));
            spin.set_editable(value.is_some());
            spin.set_value_no_signal(value.unwrap_or_default().into());
        }
        for (aspect, reset) in &mut self.resets {
            widgets::show_reset(reset, part.is_some_and(|part| aspect.is_changed(&piece.entry(part))));
        }
        self.changes.iter_mut().for_each(|changes| changes.show(editor_state, piece));
    }
}
