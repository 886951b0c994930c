//! Finds the nodes that belong to a ragdoll's character: the one that it moves, and its animation player.

use godot::classes::{AnimationPlayer, CharacterBody3D, Skeleton3D};
use godot::prelude::*;

/// A node with one of these under it is a level, and not a model.
const LEVEL_CLASSES: [&str; 4] = ["StaticBody3D", "CSGShape3D", "GridMap", "XROrigin3D"];

/// The nearest `CharacterBody3D` above, else the model's root, else the skeleton itself.
pub fn default_character(skeleton: &Gd<Skeleton3D>) -> Gd<Node3D> {
    let mut above = std::iter::successors(skeleton.get_parent(), |node| node.get_parent());
    let body = above.find_map(|node| node.try_cast::<CharacterBody3D>().ok()).map(Gd::upcast);
    let model = || skeleton.get_owner().filter(|owner| !is_level(owner, skeleton))?.try_cast().ok();
    body.or_else(model).unwrap_or_else(|| skeleton.clone().upcast())
}

fn is_on_a_bone(node: &Gd<Node>) -> bool {
    std::iter::successors(node.get_parent(), |above| above.get_parent())
        .any(|above| above.is_class("BoneAttachment3D"))
}

fn is_level(node: &Gd<Node>, skeleton: &Gd<Skeleton3D>) -> bool {
    let has = |class: &str| {
        node.find_children_ex("*").type_(class).owned(false).done().iter_shared().any(|found| {
            !skeleton.is_ancestor_of(&found) && !is_on_a_bone(&found) && !found.is_class("EmbracePart")
        })
    };
    let ragdolls = node.find_children_ex("*").type_("ActiveRagdoll").owned(false).done().len();
    (node.is_inside_tree() && node.get_tree().get_current_scene().as_ref() == Some(node))
        || ragdolls > 1
        || LEVEL_CLASSES.into_iter().any(has)
}

pub fn player_of(skeleton: &Gd<Skeleton3D>, clip: &StringName) -> Option<Gd<AnimationPlayer>> {
    players(skeleton).find(|player| player.has_animation(clip))
}

/// The `AnimationPlayer`s, nearest first, looking no higher than the skeleton's owner.
pub fn players(skeleton: &Gd<Skeleton3D>) -> impl Iterator<Item = Gd<AnimationPlayer>> {
    let is_inside = |node: &Gd<Node>| skeleton.get_owner().is_none_or(|owner| !node.is_ancestor_of(&owner));
    let levels = std::iter::successors(Some(skeleton.clone().upcast::<Node>()), |node| node.get_parent())
        .take_while(is_inside);
    levels.flat_map(|node| {
        node.get_children()
            .iter_shared()
            .filter_map(|child| child.try_cast::<AnimationPlayer>().ok())
            .collect::<Vec<_>>()
    })
}
