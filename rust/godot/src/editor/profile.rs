//! Writes changes into a ragdoll's profile. It gets one with its first change, which holds the changes alone.

use super::undo::UndoAction;
use crate::nodes::ActiveRagdoll;
use crate::resources::{RagdollPart, RagdollProfile};
use embrace_sim::body::ragdoll::PartProfile;
use godot::classes::resource::DeepDuplicateMode;
use godot::classes::{ClassDb, EditorInterface};
use godot::prelude::*;

/// The ragdoll's profile, or a new one. One that is built into another scene could not be saved, so it is copied.
pub fn editable(ragdoll: &Gd<ActiveRagdoll>, record: &mut UndoAction) -> Gd<RagdollProfile> {
    let scene = EditorInterface::singleton().get_edited_scene_root().map(|root| root.get_scene_file_path());
    let is_foreign = |profile: &Gd<RagdollProfile>| {
        let path = profile.get_path().to_string();
        path.split_once("::").is_some_and(|(file, _)| scene.as_ref().is_none_or(|scene| *scene != file))
    };
    let profile = match ragdoll.bind().profile.clone() {
        Some(profile) if is_foreign(&profile) => {
            profile.duplicate_resource_ex().deep(DeepDuplicateMode::INTERNAL).done()
        }
        Some(profile) => profile,
        None => RagdollProfile::new_gd(),
    };
    record.set(ragdoll, "profile", &profile.to_variant());
    profile
}

/// Makes the profile's entry for a part say `entry`. Only the values that differ are written.
pub fn write(ragdoll: &Gd<ActiveRagdoll>, entry: &PartProfile, record: &mut UndoAction) {
    let is_empty = *entry == PartProfile::named(&entry.name);
    if is_empty && ragdoll.bind().profile.is_none() {
        return;
    }
    let profile = editable(ragdoll, record);
    let mut parts = profile.bind().parts.duplicate_shallow();
    let is_its = |part: &Gd<RagdollPart>| part.bind().part.0 == entry.name.as_str();
    let wanted = RagdollPart::describing(entry);
    match parts.iter_shared().flatten().filter(is_its).last() {
        Some(own) if is_empty => parts.erase(&own),
        Some(own) => {
            let present = RagdollPart::describing(&own.bind().read());
            let properties =
                ClassDb::singleton().class_get_property_list_ex("RagdollPart").no_inheritance(true).done();
            for name in properties
                .iter_shared()
                .filter_map(|property| property.get("name"))
                .map(|name| name.to_string())
            {
                if wanted.get(&name) != present.get(&name) {
                    record.set(&own, &name, &wanted.get(&name));
                }
            }
        }
        None if is_empty => {}
        None => parts.push(&wanted),
    }
    record.set(&profile, "parts", &parts.to_variant());
}
