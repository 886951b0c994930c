//! The page that previews the idle, the walk, and the answer to a scripted player's hug or hand.

use super::PanelPage;
use super::timeline::Timeline;
use crate::editor::playback::Preview;
use crate::editor::state::EditorState;
use crate::editor::widgets;
use crate::nodes::{HugDetector, child_of_type};
use embrace_sim::authoring::{EditedRagdoll, MotionPreview, PreviewMotion};
use embrace_sim::interact::touch::Refusal;
use godot::classes::{Button, HFlowContainer, Label, OptionButton, SpinBox, TabContainer, VBoxContainer};
use godot::prelude::*;

pub struct MotionPage {
    motion: Gd<OptionButton>,
    height: Gd<SpinBox>,
    first_person: Gd<Button>,
    timeline: Timeline,
    verdict: Gd<Label>,
}

impl MotionPage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<VBoxContainer>(tabs, "Motion");
        let row = widgets::add::<HFlowContainer>(&page, "");
        let motion = widgets::choice(
            &row,
            "Motions",
            "What the character does, or what the scripted player does to it.",
            |editor_state, name| {
                let chosen = PreviewMotion::ALL.into_iter().find(|motion| motion.1 == name);
                chosen.into_iter().for_each(|chosen| editor_state.motion.motion = chosen.0);
            },
        );
        widgets::label(&row, "Player's height");
        let mut height = widgets::number(&row, "Height", [0.9, 2.3, 0.01], |editor_state, metres| {
            editor_state.motion.player_height = metres
        });
        height.set_suffix("m");
        let help = "Puts the camera at the scripted player's eyes, until this is off again.";
        let first_person = widgets::check(&row, "Player's eyes", help, |editor_state, is_on| {
            editor_state.playback.is_first_person = is_on
        });
        Self {
            motion,
            height,
            first_person,
            timeline: Timeline::new(&page),
            verdict: widgets::paragraph(&page, "MotionVerdict"),
        }
    }
}

/// What happened, and whether that is fine.
fn verdict(preview: &MotionPreview, motion: PreviewMotion, has_detector: bool) -> (String, bool) {
    let text = match (&preview.refusal, preview.hug_time, motion) {
        (Some(Refusal::NoBody), ..) => {
            return ("Only an upright humanoid idles, walks and hugs.".to_owned(), false);
        }
        (Some(refusal), ..) => return (format!("Refused as {}: {refusal}", refusal.code()), false),
        _ if preview.has_declined => "It declines the hug, as its temperament says.",
        (_, Some(time), _) => return (format!("The hug starts after {time:.1} s."), true),
        _ if motion.is_hug() && has_detector => {
            return ("Its HugDetector does not take this for a hug.".to_owned(), false);
        }
        _ if motion.is_hug() => return ("It needs a HugDetector to hug back.".to_owned(), false),
        (.., PreviewMotion::Idle) => {
            "It stands, with the player before it. Choose a clip above to see that with it."
        }
        (.., PreviewMotion::Walk) => "It walks up to the player.",
        _ => "It answers as the Reactions page says.",
    };
    (text.to_owned(), true)
}

impl PanelPage for MotionPage {
    fn show(&mut self, editor_state: &EditorState, _piece: &EditedRagdoll) {
        let (choice, playback) = (editor_state.motion, &editor_state.playback);
        let chosen = PreviewMotion::ALL
            .into_iter()
            .find(|motion| motion.0 == choice.motion)
            .map_or("", |motion| motion.1);
        widgets::offer(&mut self.motion, widgets::plain(PreviewMotion::ALL.map(|motion| motion.1)), chosen);
        self.height.set_value_no_signal(choice.player_height.into());
        self.first_person.set_pressed_no_signal(playback.is_first_person);
        let detector = editor_state
            .ragdoll
            .as_ref()
            .and_then(|ragdoll| child_of_type::<HugDetector>(&ragdoll.clone().upcast()));
        let (text, is_fine) = match &playback.preview {
            Some(Preview::Motion(preview)) if !playback.is_outdated() => {
                verdict(preview, choice.motion, detector.is_some())
            }
            _ => ("Working it out…".to_owned(), true),
        };
        widgets::show_verdict(&mut self.verdict, &text, is_fine);
    }

    fn update_every_frame(&mut self, editor_state: &EditorState) {
        self.timeline.show(&editor_state.playback);
    }
}
