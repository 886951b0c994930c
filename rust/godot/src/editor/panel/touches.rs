//! The page that previews and edits a touch.

use super::PanelPage;
use super::timeline::Timeline;
use super::touch_files::TouchFiles;
use super::touch_form::TouchForm;
use crate::editor::playback::Preview;
use crate::editor::state::EditorState;
use crate::editor::widgets;
use embrace_sim::authoring::{EditedRagdoll, TouchPreview};
use embrace_sim::interact::touch::{Outcome, Refusal};
use godot::classes::{
    Button, EditorInterface, HBoxContainer, HFlowContainer, Label, OptionButton, SpinBox, TabContainer,
    VBoxContainer, VSeparator,
};
use godot::prelude::*;

/// A partner who moves less than this many metres has stayed in place.
const LEAST_TRAVEL: f32 = 0.08;

pub struct TouchesPage {
    files: TouchFiles,
    partner: Gd<OptionButton>,
    distance: Gd<SpinBox>,
    turn: Gd<SpinBox>,
    in_place: Gd<Button>,
    timeline: Timeline,
    verdict: Gd<Label>,
    form: TouchForm,
}

impl TouchesPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<HBoxContainer>(tabs, "Touches");
        let column = widgets::wide::<VBoxContainer>(&page, "");
        let files = TouchFiles::new(&column);
        let row = widgets::add::<HFlowContainer>(&column, "");
        widgets::label(&row, "On");
        let partner = widgets::choice(&row, "Partner", "The body that is touched.", |editor_state, id| {
            editor_state.touches.choice.partner = id.parse().ok().and_then(InstanceId::try_from_i64)
        });
        let mut distance = widgets::number(&row, "Distance", [0.2, 2.0, 0.05], |editor_state, metres| {
            editor_state.touches.choice.distance = metres
        });
        distance.set_suffix("m");
        distance.set_tooltip_text("How far away the copy stands.");
        widgets::label(&row, "turned");
        let mut turn = widgets::number(&row, "Turn", [-180.0, 180.0, 15.0], |editor_state, angle| {
            editor_state.touches.choice.turn_degrees = angle
        });
        turn.set_suffix("°");
        turn.set_tooltip_text("At 0° the copy faces the character, and at 180° it faces away.");
        let in_place = widgets::check(
            &row,
            "In place",
            "Makes the touch without a step, as start_in_place does.",
            |editor_state, is_on| editor_state.touches.choice.in_place = is_on,
        );
        let (timeline, verdict) = (Timeline::new(&column), widgets::paragraph(&column, "Verdict"));
        widgets::add::<VSeparator>(&page, "");
        Self { files, partner, distance, turn, in_place, timeline, verdict, form: TouchForm::new(&page) }
    }
}

fn verdict(preview: &TouchPreview, obstacle: Option<&str>) -> String {
    let choice = match &preview.choice {
        Ok(choice) => choice,
        Err(Refusal::NoBody) => return "Only an upright humanoid makes touches.".to_owned(),
        Err(refusal) => {
            let obstacle = obstacle.map(|name| format!(" \"{name}\" is in the way.")).unwrap_or_default();
            return format!("Refused as {}: {refusal}{obstacle}", refusal.code());
        }
    };
    let landing = match (preview.contact_time, preview.outcome) {
        (Some(time), _) => format!("It lands after {time:.1} s."),
        (None, outcome) => {
            format!("It does not land, and ends as {}.", outcome.map_or("stopped", Outcome::name))
        }
    };
    let travel = (preview.partner_travel > LEAST_TRAVEL)
        .then(|| format!(" The partner steps {:.0} cm.", preview.partner_travel * 100.0));
    format!("{choice} {landing}{}", travel.unwrap_or_default())
}

/// The scene's other ragdolls.
fn partners(editor_state: &EditorState) -> Option<Vec<(String, String)>> {
    let (root, own) =
        (EditorInterface::singleton().get_edited_scene_root()?, editor_state.ragdoll.as_ref()?.instance_id());
    let entry = |node: Gd<Node>| {
        let above = std::iter::successors(node.get_parent(), |node| node.get_parent());
        let instances =
            above.take_while(|node| *node != root).filter(|node| !node.get_scene_file_path().is_empty());
        let name = root.get_path_to(&instances.last().unwrap_or(node.clone())).to_string();
        (node.instance_id().to_i64().to_string(), name)
    };
    let found = root.find_children_ex("*").type_("ActiveRagdoll").owned(false).done();
    Some(found.iter_shared().filter(|node| node.instance_id() != own).map(entry).collect())
}

impl PanelPage for TouchesPage {
    fn show(&mut self, editor_state: &EditorState, _piece: &EditedRagdoll) {
        let choice = &editor_state.touches.choice;
        self.files.show(editor_state);
        let partners = [(String::new(), "A copy".to_owned())]
            .into_iter()
            .chain(partners(editor_state).unwrap_or_default());
        widgets::offer(
            &mut self.partner,
            partners,
            &choice.partner.map(|id| id.to_i64().to_string()).unwrap_or_default(),
        );
        for (spin, value) in [(&mut self.distance, choice.distance), (&mut self.turn, choice.turn_degrees)] {
            spin.set_value_no_signal(value.into());
            spin.set_editable(choice.partner.is_none());
        }
        self.in_place.set_pressed_no_signal(choice.in_place);
        let (text, is_fine) = match &editor_state.playback.preview {
            Some(Preview::Touch { preview, obstacle, .. }) if !editor_state.playback.is_outdated() => {
                (verdict(preview, obstacle.as_deref()), preview.contact_time.is_some())
            }
            _ => ("Working it out…".to_owned(), true),
        };
        let problems = editor_state.content.problems_of(&editor_state.touch_path().unwrap_or_default());
        widgets::show_verdict(
            &mut self.verdict,
            format!("{text}\n{problems}").trim(),
            is_fine && problems.is_empty(),
        );
        self.form.show(editor_state);
    }

    fn update_every_frame(&mut self, editor_state: &EditorState) {
        self.timeline.show(&editor_state.playback);
    }
}
