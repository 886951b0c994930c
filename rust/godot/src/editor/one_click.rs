//! The toolbar's buttons, which add whatever nodes a character or a player still lacks.

use super::state::select;
use super::undo::UndoAction;
use super::{command_queue, widgets};
use crate::bridge::trackers::{Tracked, XrRig};
use crate::nodes::{ActiveRagdoll, EmbraceFace, HugDetector, PhysicsBody, TouchInteraction, child_of_type};
use godot::classes::{
    Button, EditorInterface, HBoxContainer, Skeleton3D, XrCamera3D, XrController3D, XrOrigin3D,
};
use godot::obj::NewAlloc;
use godot::prelude::*;

pub struct OneClick {
    pub bar: Gd<HBoxContainer>,
    character: Gd<Button>,
    player: Gd<Button>,
}

impl OneClick {
    pub fn new() -> Self {
        let bar = HBoxContainer::new_alloc();
        let character = widgets::button(
            &bar,
            "Make huggable",
            "Adds an ActiveRagdoll, a TouchInteraction, a HugDetector and an EmbraceFace.",
        );
        let player = widgets::button(
            &bar,
            "Add physics body",
            "Adds a PhysicsBody, and a camera and controllers if there are none.",
        );
        command_queue::on(&character, "pressed", |_| _ = make_huggable());
        command_queue::on(&player, "pressed", |_| _ = add_physics_body());
        for mut button in [character.clone(), player.clone()] {
            button.set_theme_type_variation("FlatButton");
        }
        Self { bar, character, player }
    }

    pub fn show(&mut self) {
        let (has_character, has_player) = (bare_skeleton().is_some(), bare_origin().is_some());
        self.character.set_visible(has_character);
        self.player.set_visible(has_player);
        self.bar.set_visible(has_character || has_player);
    }
}

/// The one node that is selected.
pub fn selected() -> Option<Gd<Node>> {
    let nodes = EditorInterface::singleton().get_selection()?.get_selected_nodes();
    nodes.front().filter(|node| nodes.len() == 1 && node.is_inside_tree())
}

/// The selected skeleton, or the selected model's only one, if it lacks any of the four nodes.
fn bare_skeleton() -> Option<Gd<Skeleton3D>> {
    let skeleton = selected()?.try_cast::<Skeleton3D>().map(Some).unwrap_or_else(|model| {
        let found = model.find_children_ex("*").type_("Skeleton3D").owned(false).done();
        found.front().filter(|_| found.len() == 1 && !model.is_class("XROrigin3D"))?.try_cast().ok()
    })?;
    let ragdoll = child_of_type::<ActiveRagdoll>(&skeleton.clone().upcast()).map(Gd::upcast);
    let is_whole = ragdoll.is_some_and(|ragdoll| {
        child_of_type::<TouchInteraction>(&ragdoll).is_some()
            && child_of_type::<HugDetector>(&ragdoll).is_some()
            && child_of_type::<EmbraceFace>(&ragdoll).is_some()
    });
    (!is_whole).then_some(skeleton)
}

fn bare_origin() -> Option<Gd<XrOrigin3D>> {
    let origin = selected()?.try_cast::<XrOrigin3D>().ok()?;
    child_of_type::<PhysicsBody>(&origin.clone().upcast()).is_none().then_some(origin)
}

/// The parent's child of this class, which is added if there is none.
fn ensure<T: NewAlloc + Inherits<Node> + Inherits<Node3D>>(
    parent: &Gd<Node3D>,
    record: &mut UndoAction,
) -> Gd<Node3D> {
    let child = child_of_type::<T>(parent).unwrap_or_else(|| {
        let child = T::new_alloc();
        child.clone().upcast::<Node>().set_name(&T::class_id().to_string());
        record.add(parent, &child);
        child
    });
    child.upcast()
}

fn make_huggable() -> Option<()> {
    let mut record = UndoAction::default();
    let ragdoll = ensure::<ActiveRagdoll>(&bare_skeleton()?.upcast(), &mut record);
    ensure::<TouchInteraction>(&ragdoll, &mut record);
    ensure::<HugDetector>(&ragdoll, &mut record);
    ensure::<EmbraceFace>(&ragdoll, &mut record);
    record.commit("Make huggable");
    select(&ragdoll);
    Some(())
}

fn add_physics_body() -> Option<()> {
    let (origin, mut record) = (bare_origin()?, UndoAction::default());
    let mut rig = XrRig::new(origin.clone());
    rig.find([&None; 3]);
    let [left, right] = [Tracked::LeftHand, Tracked::RightHand].map(|hand| rig.node(hand));
    let origin = origin.upcast();
    ensure::<XrCamera3D>(&origin, &mut record);
    for (node, name, tracker) in [(left, "LeftHand", "left_hand"), (right, "RightHand", "right_hand")] {
        if node.is_none() {
            let mut controller = XrController3D::new_alloc();
            controller.set_name(name);
            controller.set_tracker(tracker);
            controller.set_pose_name("grip");
            record.add(&origin, &controller);
        }
    }
    let body = ensure::<PhysicsBody>(&origin, &mut record);
    record.commit("Add physics body");
    select(&body);
    Some(())
}
