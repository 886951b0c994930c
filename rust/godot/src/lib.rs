//! Embrace's Godot classes. They convert, call `embrace-sim` and emit signals. The only physics
//! that they run are Godot's own bodies: proxies, props and debris.

mod bridge;
mod content;
mod convert;
mod editor;
mod nodes;
mod report;
mod resources;
mod settings;
mod stage;

use godot::classes::Os;
use godot::prelude::*;

struct Embrace;

#[gdextension(entry_symbol = embrace_init)]
unsafe impl ExtensionLibrary for Embrace {
    fn on_stage_init(stage: InitStage) {
        match stage {
            // One library serves the editor and the game, so the game has the help texts too. godot-rust would warn
            // each player of that, and this is its only switch.
            InitStage::Servers if !Os::singleton().has_feature("editor") => {
                const SWITCH: &str = "GDRUST_SUPPRESSED_WARNINGS";
                let others = Os::singleton().get_environment(SWITCH);
                Os::singleton().set_environment(SWITCH, &format!("RegisterDocsInExport,{others}"));
            }
            InitStage::Scene => settings::declare(),
            _ => {}
        }
    }

    /// On Windows, thread-local values are dropped after this, when no call into Godot is possible any more. So none
    /// may hold a value of Godot's by then.
    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::Editor => editor::shut_down(),
            InitStage::Scene => stage::shut_down(),
            _ => {}
        }
    }
}
