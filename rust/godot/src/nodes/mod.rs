//! The public nodes. Each file holds properties, methods and signals, and what they need to reach the sim.

mod active_ragdoll;
mod breakable;
mod cloth;
mod debug_view;
mod face;
mod grip_marker;
mod hug_detector;
mod mounting;
mod parent_body;
mod part_proxy;
mod physics_body;
mod ragdoll_handle;
mod rope;
pub mod simulated_vertices;
mod soft_settings;
mod sync;
mod touch_interaction;
mod touch_zone;
mod walker;
mod zones;

pub use active_ragdoll::ActiveRagdoll;
pub use breakable::{EmbraceBreakable, GRAIN_SHADER};
pub use cloth::EmbraceCloth;
use embrace_sim::body::surface::BodySurface;
pub use face::{EmbraceFace, FaceRig, meshes_of};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
pub use grip_marker::GripMarker;
pub use hug_detector::HugDetector;
pub use physics_body::PhysicsBody;
use ragdoll_handle::RagdollHandle;
pub use rope::EmbraceRope;
use std::sync::Arc;
pub use touch_interaction::TouchInteraction;
pub use touch_zone::TouchZone;

pub fn child_of_type<T: Inherits<Node>>(parent: &Gd<Node3D>) -> Option<Gd<T>> {
    parent.get_children().iter_shared().find_map(|child| child.try_cast().ok())
}

/// A node that may have been freed since it was noted. Even a copy of a freed one panics.
pub fn if_alive<T: GodotClass>(node: &Option<Gd<T>>) -> Option<Gd<T>> {
    node.as_ref().filter(|node| node.is_instance_valid()).cloned()
}

/// The node's parent, or what to tell the user if that is not a `T`.
fn parent_of_type<T: Inherits<Node>>(node: &Node) -> Result<Gd<T>, String> {
    let fault = |found: String| {
        let wanted = T::class_id();
        format!("its parent must be of type {wanted}, but is {found}. Move it directly under the {wanted}.")
    };
    let parent = node.get_parent().ok_or_else(|| fault("nothing".to_owned()))?;
    parent.try_cast().map_err(|parent| fault(format!("{} \"{}\"", parent.get_class(), parent.get_name())))
}

/// The ragdoll that a `TouchInteraction` or an `EmbraceFace` works for. It has one of each.
fn ragdoll_of<T: Inherits<Node>>(node: &Node) -> Result<Gd<ActiveRagdoll>, String> {
    let ragdoll: Gd<ActiveRagdoll> = parent_of_type(node)?;
    let first = child_of_type::<T>(&ragdoll.clone().upcast()).map(Gd::upcast::<Node>);
    if first.is_some_and(|first| first.get_index() != node.get_index()) {
        return Err(format!("its ActiveRagdoll already has a {}. Remove this one.", T::class_id()));
    }
    Ok(ragdoll)
}

/// For the configuration warning of a node that only works for a humanoid. `None` for a skeleton that cannot be
/// used at all, since the ragdoll has its own warning for that.
fn check_humanoid(ragdoll: Gd<ActiveRagdoll>) -> Result<Option<Arc<BodySurface>>, String> {
    let Ok(blueprint) = ragdoll.bind().trial_fit() else { return Ok(None) };
    let fault = "it needs an upright humanoid, and its ActiveRagdoll is one of bone chains. Assign the humanoid's bones, or remove this node.";
    blueprint.surface.clone().map(Some).ok_or(fault.to_owned())
}

/// For `_validate_property`: keeps a value that Embrace has worked out from being saved or duplicated.
fn leave_unsaved(property: &mut PropertyInfo) {
    property.usage = PropertyUsageFlags::from_ord(property.usage.ord() & !PropertyUsageFlags::STORAGE.ord());
}

/// For `_validate_property`: has the inspector offer a list of names. Any other can still be typed.
pub fn suggest(property: &mut PropertyInfo, names: impl IntoIterator<Item = impl Into<String>>) {
    property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
    property.hint_info.hint_string =
        (&names.into_iter().map(Into::into).collect::<Vec<String>>().join(",")).into();
}

/// The names of a ragdoll's bones.
pub fn bone_names(ragdoll: &Gd<ActiveRagdoll>) -> Vec<String> {
    let names = |skeleton: Gd<Skeleton3D>| {
        (0..skeleton.get_bone_count()).map(move |bone| skeleton.get_bone_name(bone).to_string())
    };
    ragdoll.bind().skeleton().into_iter().flat_map(names).collect()
}

/// For `_set`: the gizmo and the warnings follow any property. Both are renewed later in the frame.
fn renew_in_editor(node: &mut Node3D) {
    if node.is_part_of_edited_scene() {
        node.update_gizmos();
        node.call_deferred("update_configuration_warnings", &[]);
    }
}
