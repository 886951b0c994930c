//! Embrace's project settings. None has to be set.

use embrace_sim::physics::{ITERATIONS, SUBSTEPS};
use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

const FOLDERS: &str = "embrace/content/folders";
const MODS: &str = "embrace/content/mods_folder";
const SOLVER: [(&str, usize); 2] =
    [("embrace/solver/substeps", SUBSTEPS), ("embrace/solver/iterations", ITERATIONS)];

pub fn declare() {
    let of_folders = format!("{}/{}:", VariantType::STRING.ord(), PropertyHint::DIR.ord());
    declare_one(FOLDERS, &PackedStringArray::new().to_variant(), PropertyHint::TYPE_STRING, &of_folders);
    declare_one(MODS, &"user://mods".to_variant(), PropertyHint::NONE, "");
    for (name, default) in SOLVER {
        declare_one(name, &(default as i32).to_variant(), PropertyHint::RANGE, "1,32,1");
    }
}

fn declare_one(name: &str, default: &Variant, hint: PropertyHint, hint_string: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, default);
    }
    settings.set_initial_value(name, default);
    settings.set_as_basic(name, true);
    let info: VarDictionary = vdict! { "name" => name, "type" => default.get_type().ord(), "hint" => hint.ord(), "hint_string" => hint_string };
    settings.add_property_info(&info);
}

pub fn content_folders() -> PackedStringArray {
    ProjectSettings::singleton().get_setting(FOLDERS).try_to_relaxed().unwrap_or_default()
}

/// Adds a folder to the project's, and saves the settings.
pub fn add_content_folder(folder: &str) {
    let mut folders = content_folders();
    folders.push(folder);
    ProjectSettings::singleton().set_setting(FOLDERS, &folders.to_variant());
    ProjectSettings::singleton().save();
}

/// The substeps in a tick, and the iterations in each.
pub fn solver() -> [usize; 2] {
    SOLVER.map(|(name, default)| {
        ProjectSettings::singleton()
            .get_setting_with_override(name)
            .try_to::<u32>()
            .map_or(default, |count| count as usize)
    })
}

/// Whether Godot's physics has a thread of its own, and so can only be asked during a physics tick.
pub fn is_physics_threaded() -> bool {
    ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread").booleanize()
}

pub fn is_physics_jolt() -> bool {
    ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine")
        == "Jolt Physics".to_variant()
}

/// Where players put their own content. Empty for nowhere.
pub fn mods_folder() -> String {
    ProjectSettings::singleton().get_setting(MODS).try_to_relaxed::<GString>().unwrap_or_default().to_string()
}
