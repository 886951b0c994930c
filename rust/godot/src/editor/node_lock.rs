//! Hides Godot's own move gizmo on the selected ragdoll, where it would cover the legs. Moving that node does nothing.

use crate::nodes::ActiveRagdoll;
use godot::classes::EditorInterface;
use godot::prelude::*;

/// Godot shows no move gizmo on a node that has this metadata. The value tells our lock from the user's own.
const LOCK: &str = "_edit_lock_";
const OURS: &str = "embrace";

#[derive(Default)]
pub struct NodeLock(Option<Gd<Node>>);

impl NodeLock {
    /// Locks the selected node if it is a ragdoll, and unlocks the last.
    pub fn follow(&mut self, selected: Option<&Gd<Node>>) {
        let wanted = selected.filter(|node| (*node).clone().try_cast::<ActiveRagdoll>().is_ok());
        if self.0.as_ref().map(Gd::instance_id_unchecked) == wanted.map(Gd::instance_id) {
            return;
        }
        self.release();
        self.0 = wanted.cloned();
        if let Some(node) = self.0.as_mut().filter(|node| !node.has_meta(LOCK)) {
            node.set_meta(LOCK, &OURS.to_variant());
            // Godot looks for the lock when the selection changes, which it already has.
            EditorInterface::singleton().get_selection().inspect(|selection| {
                _ = selection.clone().call_deferred("emit_signal", vslice!["selection_changed"])
            });
        }
    }

    /// Takes our lock off, also off any copy that was made of the node meanwhile, so that no scene saves it.
    pub fn release(&mut self) {
        let Some(last) = self.0.take() else { return };
        let root = EditorInterface::singleton().get_edited_scene_root();
        let others = root
            .map(|root| root.find_children_ex("*").type_("ActiveRagdoll").owned(false).done())
            .unwrap_or_default();
        for mut node in others.iter_shared().chain(last.is_instance_valid().then_some(last)) {
            if node.has_meta(LOCK) && node.get_meta(LOCK) == OURS.to_variant() {
                node.remove_meta(LOCK);
            }
        }
    }
}
