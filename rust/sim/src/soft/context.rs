//! The bodies that cloth and rope meet.

use super::{Mount, affine};
use crate::body::player::Player;
use crate::body::ragdoll::Ragdoll;
use crate::core::math::Pose;
use crate::physics::{BodyId, Owner, World};
use glam::Affine3A;
use rapier3d::prelude::RigidBodyHandle;

/// The ragdolls of one world, wherever those are kept.
pub(crate) trait RagdollStore {
    fn get(&self, id: BodyId) -> Option<&Ragdoll>;
    fn get_mut(&mut self, id: BodyId) -> Option<&mut Ragdoll>;
    /// Counts from zero, and gives `None` past the last.
    fn nth(&self, index: usize) -> Option<&Ragdoll>;
}

pub(crate) struct SoftContext<'a> {
    pub world: &'a mut World,
    pub players: &'a mut [Player],
    pub ragdolls: &'a mut dyn RagdollStore,
}

impl SoftContext<'_> {
    pub fn player(&self, id: BodyId) -> Option<&Player> {
        self.players.iter().find(|player| player.id() == id)
    }

    pub fn ragdoll(&self, id: BodyId) -> Option<&Ragdoll> {
        self.ragdolls.get(id)
    }

    pub fn act<T>(&mut self, id: BodyId, action: impl FnOnce(&mut Player, &mut World) -> T) -> Option<T> {
        Some(action(self.players.iter_mut().find(|player| player.id() == id)?, self.world))
    }

    pub fn act_on_ragdoll<T>(
        &mut self,
        id: BodyId,
        action: impl FnOnce(&mut Ragdoll, &mut World) -> T,
    ) -> Option<T> {
        Some(action(self.ragdolls.get_mut(id)?, self.world))
    }

    /// The frame that a [`Mount`] on `owner` is relative to.
    pub fn frame(&self, owner: Owner) -> Option<Pose> {
        match owner {
            Owner::Part(id, part) => match self.ragdoll(id) {
                Some(ragdoll) => ragdoll.has(part).then(|| ragdoll.bone_pose(self.world, part)),
                None => self.player(id)?.part_pose(self.world, part),
            },
            Owner::Scenery(_) => Some(*self.world.physics.bodies[self.body(owner)?].position()),
        }
    }

    /// `None` if what it rides on is gone.
    pub fn place(&self, mount: &Mount) -> Option<Affine3A> {
        let place = match mount.on {
            Some(owner) => affine(self.frame(owner)?) * mount.local,
            None => mount.local,
        };
        place.is_finite().then_some(place)
    }

    pub fn body(&self, owner: Owner) -> Option<RigidBodyHandle> {
        match owner {
            Owner::Part(id, part) => match self.ragdoll(id) {
                Some(ragdoll) => ragdoll.has(part).then(|| ragdoll.handle(part).body),
                None => self.player(id)?.handles().find(|own| own.0 == part).map(|own| own.1.body),
            },
            Owner::Scenery(id) => self.world.scenery_body(id),
        }
    }
}
