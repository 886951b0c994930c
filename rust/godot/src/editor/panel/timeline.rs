//! The row that plays a recorded preview, and goes through it by hand.

use crate::editor::playback::Playback;
use crate::editor::{command_queue, widgets};
use embrace_sim::authoring::{DT, PreviewRecording};
use godot::classes::control::SizeFlags;
use godot::classes::{Button, HBoxContainer, HSlider, Label, VBoxContainer};
use godot::prelude::*;

pub struct Timeline {
    play: Gd<Button>,
    time: Gd<HSlider>,
    clock: Gd<Label>,
}

impl Timeline {
    pub fn new(column: &Gd<VBoxContainer>) -> Self {
        let row = widgets::add::<HBoxContainer>(column, "");
        let play =
            widgets::toggle(&row, "Play", "Plays the preview over and over.", |editor_state, is_on| {
                editor_state.playback.is_playing = is_on
            });
        let mut time = widgets::wide::<HSlider>(&row, "Time");
        time.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        time.set_step(DT.into());
        command_queue::on_value(&time, "value_changed", |editor_state, time: f32| {
            (editor_state.playback.time, editor_state.playback.is_playing) = (time, false)
        });
        Self { play, time, clock: widgets::label(&row, "") }
    }

    pub fn show(&mut self, playback: &Playback) {
        let duration = playback.recording().map_or(0.0, PreviewRecording::duration);
        if self.time.get_max() != f64::from(duration) {
            self.time.set_block_signals(true);
            self.time.set_max(duration.into());
            self.time.set_block_signals(false);
        }
        self.play.set_pressed_no_signal(playback.is_playing);
        self.time.set_value_no_signal(playback.time.into());
        self.clock.set_text(&format!("{:.1} s", playback.time));
    }
}
