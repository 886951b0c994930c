//! The simulation's side of touches: who sees whom, and the host's orders.

use super::Simulation;
use crate::anatomy::Subject;
use crate::math::flat;
use crate::ragdoll::Activity;
use crate::rig::SkeletonPose;
use crate::touch::{Order, Refusal, SURVEYED, Setting, touched};
use crate::world::{BodyId, Bounds, Owner};
use crate::{Character, Part};

impl Simulation {
    /// A player's or a humanoid character's body as it is now.
    pub fn subject(&mut self, id: BodyId) -> Option<Subject> {
        self.subject_in(id, SkeletonPose::default())
    }

    /// Likewise, in the memory of `pose`.
    fn subject_in(&mut self, id: BodyId, pose: SkeletonPose) -> Option<Subject> {
        if let Some(player) = self.players.iter_mut().find(|player| player.id() == id) {
            return player.subject(&self.world, pose);
        }
        self.act_on_ragdoll(id, |ragdoll, world| {
            (ragdoll.activity != Activity::Disabled).then(|| ragdoll.subject(world, pose))
        })??
    }

    /// How deep each part of one body is in each of the other's, by their undented colliders.
    pub fn overlaps(&mut self, bodies: [BodyId; 2]) -> Vec<([Part; 2], f32)> {
        let [first, second] = bodies.map(|id| {
            self.wake(id);
            let handles = self.subject(id).map_or([None; Part::COUNT], |body| body.handles);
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
        self.with_setting(id, target, |character, setting| {
            character.toucher.start(order, setting, &character.ragdoll)
        })
    }

    /// Whether it could.
    pub fn check(&mut self, id: BodyId, order: Order, target: Option<BodyId>) -> Result<(), Refusal> {
        self.with_setting(id, target, |character, setting| {
            character.toucher.check(order, setting, &character.ragdoll)
        })
    }

    /// A box round each character that takes orders. A host that cannot mirror the level on demand keeps it mirrored there.
    pub fn surveyed_bounds(&self) -> impl Iterator<Item = Bounds> {
        let attended = self.characters.iter().filter(|character| character.toucher.is_attended);
        attended.map(|character| {
            Bounds::around(character.ragdoll.part_pose(&self.world, Part::Hips).translation, SURVEYED)
        })
    }

    fn with_setting(
        &mut self,
        id: BodyId,
        target: Option<BodyId>,
        act: impl FnOnce(&mut Character, &Setting) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        [Some(id), target].into_iter().flatten().for_each(|id| self.wake(id));
        self.world.refresh_queries();
        self.gather_bystanders();
        let (own, partner) =
            (self.subject(id).ok_or(Refusal::NoBody)?, target.and_then(|target| self.subject(target)));
        let character = &mut self.characters[*self.places.get(&id).ok_or(Refusal::NoBody)?];
        let (world, content, debug) = (&self.world, &*self.content, character.toucher.debug);
        act(
            character,
            &Setting {
                world,
                content,
                own: &own,
                partner: partner.as_ref(),
                bystanders: &self.bystanders,
                debug,
                entered: Default::default(),
                dt: 0.0,
            },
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

    pub(super) fn gather_subjects(&mut self, wanted: &[BodyId]) {
        if !wanted.is_empty() {
            self.gather_bystanders();
        }
        self.spare_poses.extend(self.subjects.drain(..).rev().map(|subject| subject.pose));
        for &id in wanted {
            let pose = self.spare_poses.pop().unwrap_or_default();
            let subject = self.subject_in(id, pose);
            self.subjects.extend(subject);
        }
    }

    pub(super) fn feel_hands(&mut self, dt: f32) {
        for index in 0..self.characters.len() {
            let character = &mut self.characters[index];
            if !character.toucher.is_attended || !character.is_awake() {
                continue;
            }
            let id = character.ragdoll.id();
            for (hand, part) in character.feel.landings(&self.world, id, dt) {
                let Owner::Part(by, hand) = hand else { continue };
                let palm = hand.side().zip(self.subject(by)).map(|(side, toucher)| toucher.palm(side).point);
                let event = palm
                    .zip(self.subject(id))
                    .and_then(|(palm, body)| touched(&body, &self.content, by, part, palm));
                self.events.extend(event.map(|event| (id, event)));
            }
        }
    }
}
