//! The ragdoll that a `TouchInteraction` or an `EmbraceFace` works for.

use super::parent_body::{Body, ParentBody};
use super::{ActiveRagdoll, ragdoll_of};
use crate::stage::BodyHandle;
use embrace_sim::{Character, Event};
use godot::prelude::*;

/// A [`ParentBody`] that has to be a character.
#[derive(Default)]
pub struct RagdollHandle(ParentBody);

impl RagdollHandle {
    pub fn is_stale(&self) -> bool {
        self.0.is_stale()
    }

    pub fn look_up<T: Inherits<Node>>(&mut self, node: &Gd<Node>) {
        self.0.adopt(node, ragdoll_of::<T>(node).map(Body::Character));
    }

    pub fn handle(&self) -> Option<&BodyHandle> {
        self.0.handle.as_ref()
    }

    pub fn ragdoll(&self) -> Option<Gd<ActiveRagdoll>> {
        match self.0.body()? {
            Body::Character(ragdoll) => Some(ragdoll),
            Body::Player(_) => None,
        }
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        self.handle()?.edit(edit)
    }

    /// False if the ragdoll is paused or disabled.
    pub fn is_running(&self) -> bool {
        self.0.is_running()
    }

    /// See [`BodyHandle::close_events`].
    pub fn close_events(&self, emitter: InstanceId, close: impl FnOnce(&mut Character, &mut Vec<Event>)) {
        let Some(handle) = self.handle() else { return };
        handle.close_events(emitter, |sim, id, events| {
            if let Some(own) = sim.character_mut(id) {
                close(own, events);
            }
        });
    }

    pub fn leave(&mut self) {
        self.0.leave();
    }
}
