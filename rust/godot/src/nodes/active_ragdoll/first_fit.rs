//! A character that appears in a running game only plays its animation until its first fit is made, off the tick.
//!
//! That would show in any other mode than the active one, and on a floor that moves. A call that needs the body ends the wait too.

use super::ActiveRagdoll;
use crate::convert::similarity;
use godot::classes::{CollisionObject3D, Engine, PhysicsRayQueryParameters3D};
use godot::prelude::*;

/// Its floor is looked for within this many metres above and below its node.
const FLOOR_RANGE: f32 = 0.5;

/// What a waiting character stands on, and where the two were in the last tick.
pub(super) struct WatchedFloor {
    floor: Gd<Node3D>,
    floor_place: Transform3D,
    character_place: Transform3D,
}

impl ActiveRagdoll {
    /// Whether the game has yet to start, or the current scene to become ready.
    pub(super) fn is_in_loading_scene(&self) -> bool {
        self.base().get_tree().get_current_scene().is_some_and(|scene| !scene.is_node_ready())
            || Engine::singleton().get_physics_frames() == 0
    }

    pub(super) fn waits_for_first_fit(&mut self) -> bool {
        let may_wait =
            !self.is_preloaded && self.mode == Self::MODE_ACTIVE && self.follow_watched_floor().is_none();
        let Some(skeleton) = self.skeleton().ok().filter(|_| may_wait) else { return false };
        let total_mass = self.given_mass();
        let root = similarity(skeleton.get_global_transform());
        let waits = root
            .is_some_and(|root| !self.fitting.is_ready(&skeleton, root.scale, total_mass, &mut self.profile));
        self.watched_floor = waits.then(|| self.find_floor()).flatten();
        waits
    }

    fn find_floor(&self) -> Option<WatchedFloor> {
        let node = self.character_node()?;
        let (character_place, reach) = (node.get_global_transform(), Vector3::UP * FLOOR_RANGE);
        let mut ray = PhysicsRayQueryParameters3D::create(
            character_place.origin + reach,
            character_place.origin - reach,
        )?;
        ray.set_exclude(
            &node.clone().try_cast::<CollisionObject3D>().iter().map(|own| own.get_rid()).collect(),
        );
        let floor: Gd<Node3D> = node
            .get_world_3d()?
            .get_direct_space_state()?
            .intersect_ray(&ray)
            .get("collider")?
            .try_to()
            .ok()?;
        Some(WatchedFloor { floor_place: floor.get_global_transform(), floor, character_place })
    }

    /// `None` unless the floor has moved. The character then makes up for that tick, if nothing else has moved it.
    fn follow_watched_floor(&mut self) -> Option<()> {
        let watched = self
            .watched_floor
            .take()
            .filter(|watched| watched.floor.is_instance_valid() && watched.floor.is_inside_tree())?;
        let now = Some(watched.floor.get_global_transform()).filter(|now| *now != watched.floor_place)?;
        if let Some(mut node) =
            self.character_node().filter(|node| node.get_global_transform() == watched.character_place)
        {
            let place = now * crate::nodes::mounting::inverse(watched.floor_place)? * watched.character_place;
            let _guard = self.base_mut();
            node.set_global_transform(place);
        }
        Some(())
    }
}
