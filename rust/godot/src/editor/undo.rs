//! Undo and redo. An edit is made at once, and entered into the editor's history when it is finished.

use godot::classes::undo_redo::MergeMode;
use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

#[derive(Default)]
pub struct UndoAction {
    /// Each property that was set, and what it was before.
    changes: Vec<(Gd<Object>, StringName, Variant)>,
    /// New nodes and their parents. They are added when the record is committed.
    additions: Vec<(Gd<Node>, Gd<Node>)>,
}

impl UndoAction {
    pub fn set<T: Inherits<Object>>(&mut self, object: &Gd<T>, property: &str, value: &Variant) {
        let (mut object, property) = (object.clone().upcast::<Object>(), StringName::from(property));
        let old = object.get(&property);
        if old == *value {
            return;
        }
        object.set(&property, value);
        if !self.changes.iter().any(|change| change.0 == object && change.1 == property) {
            self.changes.push((object, property, old));
        }
    }

    pub fn add<P: Inherits<Node>, C: Inherits<Node>>(&mut self, parent: &Gd<P>, child: &Gd<C>) {
        self.additions.push((parent.clone().upcast(), child.clone().upcast()));
    }

    pub fn cancel(self) {
        for (mut object, property, old) in self.changes.into_iter().rev() {
            if object.is_instance_valid() {
                object.set(&property, &old);
            }
        }
    }

    /// Enters it into the edited scene's history.
    pub fn commit(self, name: &str) {
        self.enter(name, MergeMode::DISABLE, true);
    }

    /// Enters an edit of a file that is no part of the scene. Quick edits of one name are undone together.
    pub fn commit_apart(self, name: &str) {
        self.enter(name, MergeMode::ENDS, false);
    }

    fn enter(mut self, name: &str, merge: MergeMode, is_of_the_scene: bool) -> Option<()> {
        self.changes.retain(|change| change.0.is_instance_valid());
        if self.changes.is_empty() && self.additions.is_empty() {
            return None;
        }
        let editor = EditorInterface::singleton();
        let (mut history, root) = (editor.get_editor_undo_redo()?, editor.get_edited_scene_root()?);
        history
            .create_action_ex(name)
            .merge_mode(merge)
            .custom_context(&root)
            .mark_unsaved(is_of_the_scene)
            .done();
        history.force_fixed_history();
        for (object, property, old) in &self.changes {
            history.add_do_property(object, property, &object.get(property));
            history.add_undo_property(object, property, old);
        }
        for (parent, child) in &self.additions {
            open_instances(&mut history, &root, parent);
            history.add_do_method(parent, "add_child", vslice![child.clone(), true]);
            history.add_do_method(child, "set_owner", vslice![root]);
            history.add_do_reference(child);
        }
        for (parent, child) in self.additions.iter().rev() {
            history.add_undo_method(parent, "remove_child", vslice![child.clone()]);
        }
        history.commit_action();
        Some(())
    }
}

/// A child of a node within an instanced scene is only listed and saved once that has editable children.
fn open_instances(history: &mut Gd<EditorUndoRedoManager>, root: &Gd<Node>, parent: &Gd<Node>) {
    let owners = std::iter::successors(parent.get_owner(), |node| node.get_owner());
    for instance in owners.filter(|owner| owner != root && !root.is_editable_instance(owner)) {
        history.add_do_method(root, "set_editable_instance", vslice![instance, true]);
        history.add_undo_method(root, "set_editable_instance", vslice![instance, false]);
    }
}
