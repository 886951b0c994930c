//! Shares a character: its pose, what it does, and which prop it holds.

use super::Link;
use crate::bridge::prop;
use crate::nodes::parent_body::ParentBody;
use crate::nodes::{ActiveRagdoll, TouchInteraction, child_of_type};
use embrace_sim::net::{CharacterReceiver, CharacterSender, CharacterStatus, Fault, StatusOrder};
use godot::prelude::*;

#[derive(Default)]
pub(super) struct CharacterSync {
    sender: CharacterSender,
    receiver: CharacterReceiver,
    /// The authority has another prop than the copy, which may not have been spawned here yet.
    is_prop_due: bool,
}

fn toucher(ragdoll: &Gd<ActiveRagdoll>) -> Option<Gd<TouchInteraction>> {
    child_of_type(&ragdoll.clone().upcast())
}

impl Link {
    pub(super) fn send_character(
        &mut self,
        ragdoll: &Gd<ActiveRagdoll>,
        parent: &ParentBody,
        is_asked: bool,
    ) {
        let holds = parent.with_sim(|sim, id| sim.character(id)?.toucher.held_pose()).flatten();
        let prop = holds.and_then(|_| self.path_of(&toucher(ragdoll)?.bind().get_held()?));
        let (sender, address) = (&mut self.character.sender, |body| self.router.address_of(body));
        let messages = parent.with_sim(|sim, id| {
            sim.act_on_character(id, |character, world| {
                sender.advance((character, world), prop, is_asked, address, self.dt)
            })
        });
        messages.flatten().into_iter().flatten().flatten().for_each(|message| self.send(&message));
    }

    pub(super) fn take_character_pose(&mut self, parent: &ParentBody, packet: &[u8]) -> Result<(), Fault> {
        let pushed =
            parent.with_sim(|sim, id| Some(self.character.receiver.push_pose(packet, sim.character(id)?)));
        pushed.flatten().unwrap_or(Ok(()))
    }

    pub(super) fn take_character_status(&mut self, parent: &ParentBody, status: CharacterStatus) {
        let (receiver, body) = (&mut self.character.receiver, |address| self.router.body_at(address));
        let has_new_prop =
            parent.with_sim(|sim, id| Some(receiver.push_status(status, sim.character_mut(id)?, body)));
        self.character.is_prop_due |= has_new_prop.flatten() == Some(true);
    }

    pub(super) fn follow_character(&mut self, ragdoll: &Gd<ActiveRagdoll>, parent: &ParentBody) {
        let receiver = &mut self.character.receiver;
        parent.with_sim(|sim, id| {
            sim.act_on_character(id, |character, world| receiver.advance(character, world, self.dt))
        });
        if receiver.is_lost() {
            // It has to ask again for all that is under way.
            self.order = StatusOrder::default();
        }
        if self.character.is_prop_due {
            self.character.is_prop_due = self.hold_prop(ragdoll, parent).is_none();
        }
    }

    /// `None` while the prop is not to be had.
    fn hold_prop(&self, ragdoll: &Gd<ActiveRagdoll>, parent: &ParentBody) -> Option<()> {
        let (receiver, mut toucher) = (&self.character.receiver, toucher(ragdoll)?);
        let is_free = |node: &Gd<Node3D>| {
            !node.is_ancestor_of(ragdoll) && !prop::is_held(node) && prop::may_be_claimed(node)
        };
        let node = receiver.prop_path().and_then(|path| self.node_at(path)).filter(is_free);
        let prop = node.as_ref().and_then(prop::describe);
        parent
            .with_sim(|sim, id| sim.character_mut(id).map(|character| receiver.hold(character, prop)))??;
        toucher.bind_mut().restore_held(node.clone());
        (node.is_some() || receiver.prop_path().is_none()).then_some(())
    }
}
