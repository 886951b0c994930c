//! Embrace's Godot classes. They convert, call `embrace-sim` and emit signals, and decide nothing
//! about physics.

mod bridge;
mod content;
mod convert;
mod editor;
mod nodes;
mod report;
mod resources;
mod settings;
mod stage;

use godot::prelude::*;

struct Embrace;

#[gdextension(entry_symbol = embrace_init)]
unsafe impl ExtensionLibrary for Embrace {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            settings::declare();
        }
    }
}
