//! Moves a ragdoll's character node, and tells whether the game moves that along with its floor.

use super::ActiveRagdoll;
use crate::convert::transform;
use crate::nodes::child_of_type;
use crate::nodes::walker::EmbraceWalker;
use godot::prelude::*;

impl ActiveRagdoll {
    /// The node that goes where the body goes.
    pub fn character_node(&self) -> Option<Gd<Node3D>> {
        let skeleton = self.skeleton().ok()?.upcast::<Node3D>();
        let carries_it = |node: &&Gd<Node3D>| {
            node.is_instance_valid() && (**node == skeleton || node.is_ancestor_of(&skeleton))
        };
        let chosen = [&self.character, &self.default_character].into_iter().flatten().find(carries_it);
        Some(chosen.unwrap_or(&skeleton).clone())
    }

    /// Moves the character by the steps that the ragdoll has taken, by its fall and by its floor.
    pub(super) fn move_character(&mut self) -> Option<()> {
        let shift = self.edit(|character| character.ragdoll.take_root_shift())??;
        let mut node = self.character_node()?;
        let place = transform(shift) * node.get_global_transform();
        // A script may hear of the move at once, and call this node.
        let _guard = self.base_mut();
        node.set_global_transform(place);
        Some(())
    }

    /// Whether the character has a moving floor, and something else than Embrace takes it along with that.
    pub(super) fn is_carried_by_game(&mut self) -> Option<bool> {
        let floor = self.read(|own, _| own.ragdoll.moving_floor())??;
        let floor =
            Gd::<Node>::try_from_instance_id(self.membership.as_ref()?.stage().level.node_of(floor)?).ok()?;
        let node = self.character_node()?;
        let mut above = std::iter::successors(node.get_parent_node_3d(), |above| above.get_parent_node_3d());
        let shared =
            above.find(|above| above.instance_id() == floor.instance_id() || above.is_ancestor_of(&floor));
        let place = shared.map(|shared| shared.get_global_transform());
        let has_moved = std::mem::replace(&mut self.shared_place, place) != place;
        Some(has_moved || node.is_class("CharacterBody3D") || child_of_type::<EmbraceWalker>(&node).is_some())
    }
}
