//! The simulation's side of touches: who sees whom, and the host's orders.

use super::Simulation;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{Activity, RagdollView};
use crate::core::math::flat;
use crate::interact::touch::{Order, Prop, Refusal, SURVEYED, TouchContext, Toucher};
use crate::physics::{BodyId, Bounds, BoundsExt};
use crate::rig::SkeletonPose;
use crate::{Character, Part};

impl Simulation {
    /// A player's or a humanoid character's body as it is now.
    pub fn snapshot(&mut self, id: BodyId) -> Option<BodySnapshot> {
        self.snapshot_in(id, SkeletonPose::default())
    }

    /// Likewise, in the memory of `pose`.
    fn snapshot_in(&mut self, id: BodyId, pose: SkeletonPose) -> Option<BodySnapshot> {
        if let Some(player) = self.players.iter_mut().find(|player| player.id() == id) {
            return player.skinned_snapshot(&self.world, pose);
        }
        self.act_on_ragdoll(id, |ragdoll, world| {
            (ragdoll.activity != Activity::Disabled).then(|| ragdoll.skinned_snapshot(world, pose))
        })??
    }

    /// How deep each part of one body is in each of the other's, by their whole colliders.
    pub fn overlaps(&mut self, bodies: [BodyId; 2]) -> Vec<([Part; 2], f32)> {
        let [first, second] = bodies.map(|id| {
            self.wake(id);
            let handles = self.snapshot(id).map_or([None; Part::COUNT], |body| body.handles);
            Part::ALL.into_iter().zip(handles).filter_map(|(part, handle)| Some((part, handle?)))
        });
        let pairs = first.flat_map(|own| second.clone().map(move |other| (own, other)));
        pairs
            .map(|(own, other)| {
                ([own.0, other.0], self.world.solid(own.1).depth_in(&self.world.solid(other.1)))
            })
            .filter(|overlap| overlap.1 > 0.0)
            .collect()
    }

    /// Has character `id` carry out an order, from the next tick on or once any other touch has let go.
    pub fn start(&mut self, id: BodyId, order: Order, target: Option<BodyId>) -> Result<(), Refusal> {
        let target = match &order {
            Order::PickUp(prop) | Order::Take(prop) => self.holder_of(prop, id),
            _ => target,
        };
        self.with_touch_context(id, target, |toucher, context, ragdoll| {
            toucher.start(order, context, ragdoll)
        })
    }

    /// Puts a prop straight into a character's hands.
    pub fn hold(&mut self, id: BodyId, prop: Prop) -> Result<(), Refusal> {
        self.with_touch_context(id, None, |toucher, context, ragdoll| toucher.hold(prop, context, ragdoll))
    }

    /// Whether it could.
    pub fn check(&mut self, id: BodyId, order: Order, target: Option<BodyId>) -> Result<(), Refusal> {
        self.with_touch_context(id, target, |toucher, context, ragdoll| {
            toucher.check(order, context, ragdoll)
        })
    }

    /// A box round each character that takes orders. A host that cannot mirror the level on demand keeps it mirrored there.
    pub fn surveyed_bounds(&self) -> impl Iterator<Item = Bounds> {
        let attended = self.characters.iter().filter(|character| character.toucher.is_attended);
        attended.map(|character| {
            Bounds::around(character.ragdoll.part_pose(&self.world, Part::Hips).translation, SURVEYED)
        })
    }

    fn with_touch_context(
        &mut self,
        id: BodyId,
        target: Option<BodyId>,
        act: impl FnOnce(&mut Toucher, &TouchContext, &RagdollView) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        if self.character(id).is_some_and(Character::is_replica) {
            return Err(Refusal::NotAuthority);
        }
        [Some(id), target].into_iter().flatten().for_each(|id| self.wake(id));
        self.world.refresh_queries();
        self.gather_bystanders();
        let (own, partner) =
            (self.snapshot(id).ok_or(Refusal::NoBody)?, target.and_then(|target| self.snapshot(target)));
        let character = self.characters.find_mut(id).ok_or(Refusal::NoBody)?;
        let (world, content, debug) = (&self.world, &*self.content, character.toucher.debug);
        character.toucher.is_hugged =
            character.hug.as_ref().is_some_and(|hug| hug.detector.style().is_some());
        let guidance = &character.toucher.guidance.clone();
        let view = character.ragdoll.view().ok_or(Refusal::NoBody)?;
        act(
            &mut character.toucher,
            &TouchContext {
                world,
                content,
                own: &own,
                partner: partner.as_ref(),
                bystanders: &self.bystanders,
                debug,
                guidance,
                entered: Default::default(),
                dt: 0.0,
            },
            &view,
        )
    }

    fn gather_bystanders(&mut self) {
        let characters = self.characters.iter().map(|Character { ragdoll, toucher, .. }| {
            (
                ragdoll.id(),
                toucher.destination().unwrap_or(flat(ragdoll.part_pose(&self.world, Part::Hips).translation)),
            )
        });
        let players = self.players.iter().filter_map(|player| {
            Some((player.id(), flat(player.part_pose(&self.world, Part::Chest)?.translation)))
        });
        self.bystanders.clear();
        self.bystanders.extend(characters.chain(players));
    }

    pub(super) fn gather_snapshots(&mut self, wanted: &[BodyId]) {
        if !wanted.is_empty() || !self.players.is_empty() {
            self.gather_bystanders();
        }
        self.spare_poses.extend(self.snapshots.drain(..).rev().filter_map(|snapshot| snapshot.skin_pose));
        for &id in wanted {
            let pose = self.spare_poses.pop().unwrap_or_default();
            let snapshot = self.snapshot_in(id, pose);
            self.snapshots.extend(snapshot);
        }
    }
}
