//! The ragdoll that a `TouchInteraction` or an `EmbraceFace` works for.

use super::{ActiveRagdoll, ragdoll_of};
use crate::report::ErrorLatch;
use crate::stage::{BodyHandle, StageMembership, registry_revision};
use embrace_sim::{Character, Event};
use godot::prelude::*;

/// It is looked up again only once nodes have come or gone.
#[derive(Default)]
pub struct RagdollHandle {
    ragdoll: Option<Gd<ActiveRagdoll>>,
    pub handle: Option<BodyHandle>,
    revision: Option<u64>,
    error_latch: ErrorLatch,
}

impl RagdollHandle {
    pub fn is_stale(&self) -> bool {
        self.revision != Some(registry_revision()) || self.edit(|_| ()).is_none()
    }

    pub fn look_up<T: Inherits<Node>>(&mut self, node: &Gd<Node>) {
        self.ragdoll = self.error_latch.check(node, ragdoll_of::<T>(node));
        self.handle = self
            .ragdoll
            .as_ref()
            .and_then(|ragdoll| ragdoll.bind().membership().map(StageMembership::handle));
        self.revision = Some(registry_revision());
    }

    pub fn ragdoll(&self) -> Option<&Gd<ActiveRagdoll>> {
        self.ragdoll.as_ref().filter(|ragdoll| ragdoll.is_instance_valid())
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        self.handle.as_ref()?.edit(edit)
    }

    /// False if the ragdoll is paused or disabled.
    pub fn is_running(&self) -> bool {
        self.ragdoll().is_none_or(|ragdoll| ragdoll.is_inside_tree() && ragdoll.can_process())
    }

    /// See [`BodyHandle::close_events`].
    pub fn close_events(&self, emitter: InstanceId, close: impl FnOnce(&mut Character, &mut Vec<Event>)) {
        if let Some(handle) = &self.handle {
            handle.close_events(emitter, |sim, id, events| {
                sim.character_mut(id).into_iter().zip([close]).for_each(|(own, close)| close(own, events))
            });
        }
    }

    pub fn leave(&mut self) {
        (self.ragdoll, self.handle) = (None, None);
    }
}
