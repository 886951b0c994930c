//! The ragdoll that a `TouchInteraction` or a `HugDetector` works for.

use super::{ActiveRagdoll, ragdoll_of};
use crate::report::Complaint;
use crate::stage::{Link, Seat, roster_revision};
use embrace_sim::Character;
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

    pub fn leave(&mut self) {
        (self.ragdoll, self.seat) = (None, None);
    }
}
