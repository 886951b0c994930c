//! The ragdoll that a `TouchInteraction` or a `HugDetector` works for.

use super::{ActiveRagdoll, ragdoll_of};
use crate::report::Complaint;
use crate::stage::{Link, Seat, roster_revision};
use embrace_sim::{Character, Event};
use godot::prelude::*;

/// It is looked up again only once nodes have come or gone.
#[derive(Default)]
pub struct Employer {
    ragdoll: Option<Gd<ActiveRagdoll>>,
    pub seat: Option<Seat>,
    revision: Option<u64>,
    complaint: Complaint,
}

impl Employer {
    pub fn is_stale(&self) -> bool {
        self.revision != Some(roster_revision()) || self.edit(|_| ()).is_none()
    }

    pub fn look_up<T: Inherits<Node>>(&mut self, node: &Gd<Node>) {
        self.ragdoll = self.complaint.check(node, ragdoll_of::<T>(node));
        self.seat = self.ragdoll.as_ref().and_then(|ragdoll| ragdoll.bind().link().map(Link::seat));
        self.revision = Some(roster_revision());
    }

    pub fn ragdoll(&self) -> Option<&Gd<ActiveRagdoll>> {
        self.ragdoll.as_ref().filter(|ragdoll| ragdoll.is_instance_valid())
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        self.seat.as_ref()?.edit(edit)
    }

    /// False if the ragdoll is paused or disabled.
    pub fn is_running(&self) -> bool {
        self.ragdoll().is_none_or(|ragdoll| ragdoll.is_inside_tree() && ragdoll.can_process())
    }

    /// See [`Seat::close_events`].
    pub fn close_events(&self, emitter: InstanceId, close: impl FnOnce(&mut Character, &mut Vec<Event>)) {
        if let Some(seat) = &self.seat {
            seat.close_events(emitter, close);
        }
    }

    pub fn leave(&mut self) {
        (self.ragdoll, self.seat) = (None, None);
    }
}
