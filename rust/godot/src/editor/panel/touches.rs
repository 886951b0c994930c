//! The page that previews a touch.

use super::PanelPage;
use super::keys::Keys;
use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use embrace_sim::authoring::{DT, EditedRagdoll, TouchPreview};
use embrace_sim::interact::touch::{Outcome, Refusal};
use godot::classes::control::SizeFlags;
use godot::classes::{
    Button, EditorInterface, HBoxContainer, HFlowContainer, HSlider, Label, OptionButton, SpinBox,
    TabContainer, VBoxContainer,
};
use godot::prelude::*;

pub struct TouchesPage {
    touch: Gd<OptionButton>,
    partner: Gd<OptionButton>,
    distance: Gd<SpinBox>,
    turn: Gd<SpinBox>,
    in_place: Gd<Button>,
    play: Gd<Button>,
    time: Gd<HSlider>,
    clock: Gd<Label>,
    verdict: Gd<Label>,
    keys: Keys,
}

impl TouchesPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<HBoxContainer>(tabs, "Touches");
        let column = widgets::wide::<VBoxContainer>(&page, "");
        let row = widgets::add::<HFlowContainer>(&column, "");
        let touch = widgets::choice(&row, "Touch", "The touch to preview.", |editor_state, name| {
            (editor_state.touches.casting.touch, editor_state.touches.contact) = (name, None)
        });
        widgets::label(&row, "on");
        let partner = widgets::choice(&row, "Partner", "The body that is touched.", |editor_state, id| {
            editor_state.touches.casting.partner = id.parse().ok().and_then(InstanceId::try_from_i64)
        });
        let in_place =
            widgets::check(&row, "In place", "As start_in_place makes it.", |editor_state, is_on| {
                editor_state.touches.casting.in_place = is_on
            });
        let row = widgets::add::<HBoxContainer>(&column, "");
        widgets::label(&row, "Distance");
        let mut distance = widgets::number(&row, "Distance", [0.2, 2.0, 0.05], |editor_state, metres| {
            editor_state.touches.casting.distance = metres
        });
        distance.set_suffix("m");
        widgets::label(&row, "Turn");
        let mut turn = widgets::number(&row, "Turn", [-180.0, 180.0, 15.0], |editor_state, angle| {
            editor_state.touches.casting.turn_degrees = angle
        });
        turn.set_suffix("°");
        let row = widgets::add::<HBoxContainer>(&column, "");
        let play = widgets::toggle(&row, "Play", "Plays the touch over and over.", |editor_state, is_on| {
            editor_state.touches.is_playing = is_on
        });
        let mut time = widgets::wide::<HSlider>(&row, "Time");
        time.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        time.set_step(DT.into());
        command_queue::on_value(&time, "value_changed", |editor_state, time: f32| {
            (editor_state.touches.time, editor_state.touches.is_playing) = (time, false)
        });
        let (clock, verdict) = (widgets::label(&row, ""), widgets::paragraph(&column, "Verdict"));
        Self { touch, partner, distance, turn, in_place, play, time, clock, verdict, keys: Keys::new(&page) }
    }
}

fn verdict(rehearsal: &TouchPreview) -> String {
    let choice = match &rehearsal.choice {
        Ok(choice) => choice,
        Err(Refusal::NoBody) => return "Only an upright humanoid makes touches.".to_owned(),
        Err(refusal) => return format!("Refused as {}: {refusal}", refusal.code()),
    };
    match (rehearsal.contact_time, rehearsal.outcome) {
        (Some(time), _) => format!("{choice} It lands after {time:.1} s."),
        (None, outcome) => {
            format!("{choice} It does not land, and ends as {}.", outcome.map_or("stopped", Outcome::name))
        }
    }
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
        let (touches, casting) = (&editor_state.touches, &editor_state.touches.casting);
        let files = crate::content::touch_files();
        widgets::offer(
            &mut self.touch,
            files.iter().map(|(name, _)| (name.to_owned(), name.to_owned())),
            &casting.touch,
        );
        let partners = [(String::new(), "A copy".to_owned())]
            .into_iter()
            .chain(partners(editor_state).unwrap_or_default());
        widgets::offer(
            &mut self.partner,
            partners,
            &casting.partner.map(|id| id.to_i64().to_string()).unwrap_or_default(),
        );
        for (spin, value) in [(&mut self.distance, casting.distance), (&mut self.turn, casting.turn_degrees)]
        {
            spin.set_value_no_signal(value.into());
            spin.set_editable(casting.partner.is_none());
        }
        self.in_place.set_pressed_no_signal(casting.in_place);
        self.play.set_pressed_no_signal(touches.is_playing);
        let rehearsal = touches.rehearsal.as_ref().map(|made| &made.0);
        let lines: Vec<String> = rehearsal
            .map(verdict)
            .into_iter()
            .chain(touches.problems.iter().map(ToString::to_string))
            .collect();
        let is_fine =
            touches.problems.is_empty() && rehearsal.is_none_or(|rehearsal| rehearsal.contact_time.is_some());
        self.verdict.set_text(&lines.join("\n"));
        self.verdict.add_theme_color_override(
            "font_color",
            widgets::theme_colour(if is_fine { "font_color" } else { "warning_color" }),
        );
        self.keys.show(touches);
    }

    fn update_every_frame(&mut self, editor_state: &EditorState) {
        let duration = editor_state.touches.rehearsal.as_ref().map_or(0.0, |made| made.0.duration());
        if self.time.get_max() != f64::from(duration) {
            self.time.set_block_signals(true);
            self.time.set_max(duration.into());
            self.time.set_block_signals(false);
        }
        self.time.set_value_no_signal(editor_state.touches.time.into());
        self.clock.set_text(&format!("{:.1} s", editor_state.touches.time));
    }
}
