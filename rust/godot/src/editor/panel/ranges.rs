//! The plot of each joint's range against what the clips use.

use super::PanelPage;
use crate::bridge::{clip, debug_renderer};
use crate::editor::state::EditorState;
use crate::editor::widgets::{self, scaled};
use crate::editor::{command_queue, preview};
use embrace_sim::authoring::{EditedRagdoll, RangeUsage};
use embrace_sim::body::ragdoll::Blueprint;
use embrace_sim::core::math::Vec3;
use embrace_sim::debug_draw::DebugColour;
use godot::classes::scroll_container::ScrollMode;
use godot::classes::{Button, Control, HBoxContainer, Label, ScrollContainer, TabContainer, VBoxContainer};
use godot::prelude::*;
use std::cell::RefCell;
use std::f32::consts::{PI, TAU};
use std::rc::Rc;
use std::sync::Arc;

/// In pixels: a row's height, and the width of the names.
const ROW: f32 = 20.0;
const NAMES: f32 = 130.0;

struct Line {
    name: String,
    range: [Vec3; 2],
    used: Option<[Vec3; 2]>,
    is_selected: bool,
}

pub struct RangesPage {
    plot: Gd<Control>,
    lines: Rc<RefCell<Vec<Line>>>,
    widen: Gd<Button>,
    legend: Gd<Label>,
    /// With the clips and the blueprint that it was measured for.
    usage: Option<(Vec<InstanceId>, Arc<Blueprint>, RangeUsage)>,
}

impl RangesPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<VBoxContainer>(tabs, "Ranges");
        let row = widgets::add::<HBoxContainer>(&page, "");
        let widen = widgets::action(
            &row,
            "Widen to fit",
            "Widens each range that a clip goes past.",
            |editor_state| {
                let entries =
                    editor_state.piece.as_ref().map(|piece| piece.widened(&measure(editor_state, piece)));
                editor_state.edit("Widen ranges to fit", entries.unwrap_or_default());
            },
        );
        let legend = widgets::wide::<Label>(&row, "Legend");
        let mut scroll = widgets::wide::<ScrollContainer>(&page, "");
        scroll.set_horizontal_scroll_mode(ScrollMode::DISABLED);
        let (plot, lines) = (widgets::wide::<Control>(&scroll, "Plot"), Rc::<RefCell<Vec<Line>>>::default());
        let (mut own, shared) = (plot.clone(), lines.clone());
        command_queue::during(&plot, "draw", move |_| _ = draw(&mut own, &shared.borrow()));
        Self { plot, lines, widen, legend, usage: None }
    }
}

fn measure(editor_state: &EditorState, piece: &EditedRagdoll) -> RangeUsage {
    let clips = editor_state.ragdoll.iter().flat_map(|ragdoll| {
        let clips = ragdoll.bind().clips();
        clips.into_iter().filter_map(|clip| preview::sample(&clip.1, ragdoll, piece, clip::SURVEY_RATE))
    });
    RangeUsage::new(&piece.blueprint, clips)
}

impl PanelPage for RangesPage {
    fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let blueprint = &piece.blueprint;
        let clips: Vec<_> = editor_state
            .ragdoll
            .iter()
            .flat_map(|ragdoll| ragdoll.bind().clips())
            .map(|clip| clip.1.instance_id())
            .collect();
        self.usage.take_if(|known| known.0 != clips || !known.1.has_the_frame_of(blueprint));
        let (clips, _, usage) =
            self.usage.get_or_insert_with(|| (clips, blueprint.clone(), measure(editor_state, piece)));
        let line = |part| {
            let range = blueprint.range(part, &piece.content)?;
            let (name, is_selected) = (blueprint.name(part).to_owned(), editor_state.part == Some(part));
            Some(Line { name, range: [range.min, range.max], used: usage.ends(part, &range), is_selected })
        };
        let lines: Vec<Line> = blueprint.parts().filter_map(line).collect();
        let past = piece.widened(usage).len();
        self.widen.set_disabled(past == 0);
        self.legend.set_clip_text(true);
        self.legend.set_text(&match clips.len() {
            0 => "The bars are the ranges. The model has no clips to compare them with.".to_owned(),
            count => format!(
                "Bars: the ranges. Lines: what {count} clips use. Joints that they take past a range: {past}."
            ),
        });
        self.plot.set_custom_minimum_size(Vector2::new(0.0, scaled(ROW) * (lines.len() + 1) as f32));
        self.plot.queue_redraw();
        *self.lines.borrow_mut() = lines;
    }
}

fn draw(plot: &mut Gd<Control>, lines: &[Line]) -> Option<()> {
    let (font, size, ink) = (
        plot.get_theme_default_font()?,
        plot.get_theme_default_font_size(),
        widgets::theme_colour("font_color"),
    );
    let (height, width) = (scaled(ROW), (plot.get_size().x - scaled(NAMES)) / 3.0);
    let x = |axis: usize, angle: f32| {
        scaled(NAMES) + width * (axis as f32 + 0.03 + 0.94 * (angle.clamp(-PI, PI) + PI) / TAU)
    };
    let write = |plot: &mut Gd<Control>, x: f32, row: usize, text: &str, colour: Color| {
        plot.draw_string_ex(&font, Vector2::new(x, height * (row as f32 + 0.75)), text)
            .font_size(size)
            .modulate(colour)
            .done();
    };
    let bar = |plot: &mut Gd<Control>,
               row: usize,
               axis: usize,
               [from, to]: [f32; 2],
               thickness: f32,
               colour: Color| {
        let corner = Vector2::new(x(axis, from), height * (row as f32 + 0.5 - thickness / 2.0));
        plot.draw_rect(
            Rect2::new(corner, Vector2::new((x(axis, to) - corner.x).max(1.0), height * thickness)),
            colour,
        );
    };
    for (axis, title) in ["Twist", "Main swing", "Other swing"].into_iter().enumerate() {
        write(plot, x(axis, -PI), 0, &format!("{title}, −180° to 180°"), ink);
        for (row, line) in (1..).zip(lines) {
            let [least, most] = line.range.map(|end| end[axis]);
            bar(plot, row, axis, [-PI, PI], 0.8, ink.with_alpha(0.06));
            bar(
                plot,
                row,
                axis,
                [least, most],
                0.8,
                debug_renderer::colour(DebugColour::Swing).with_alpha(0.5),
            );
            bar(plot, row, axis, [0.0; 2], 1.0, ink.with_alpha(0.4));
            if let Some([from, to]) = line.used.map(|used| used.map(|end| end[axis])) {
                bar(plot, row, axis, [from, to], 0.2, debug_renderer::colour(DebugColour::Past));
                bar(plot, row, axis, [from, to].map(|end| end.max(least).min(most)), 0.2, ink);
            }
        }
    }
    for (row, line) in (1..).zip(lines) {
        write(
            plot,
            0.0,
            row,
            &line.name,
            if line.is_selected { widgets::theme_colour("accent_color") } else { ink },
        );
    }
    Some(())
}
