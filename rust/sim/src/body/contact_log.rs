//! Turns one body's contacts with others into started and ended events.

use super::BodyEvent;
use crate::Part;
use crate::physics::{BodyId, Owner, World};

/// A contact ends once it has been absent this long, in seconds, so that a bounce is one contact.
const END_DELAY: f32 = 0.1;

#[derive(Default)]
pub(crate) struct ContactLog {
    /// Each open contact, and the seconds since it last touched.
    open: Vec<(Part, Owner, f32)>,
}

impl ContactLog {
    pub(crate) fn close(&mut self, events: &mut Vec<BodyEvent>) {
        events.extend(self.open.drain(..).map(|(part, other, _)| BodyEvent::ContactEnded { part, other }));
    }

    pub(crate) fn update(&mut self, world: &World, id: BodyId, dt: f32, events: &mut Vec<BodyEvent>) {
        self.open.iter_mut().for_each(|open| open.2 += dt);
        for (part, contact) in world.contacts_of(id) {
            if !contact.is_touching() || contact.by.body() == Some(id) {
                continue;
            }
            match self.open.iter_mut().find(|open| (open.0, open.1) == (part, contact.by)) {
                Some(open) => open.2 = 0.0,
                None => {
                    self.open.push((part, contact.by, 0.0));
                    events.push(BodyEvent::ContactStarted { part, other: contact.by });
                }
            }
        }
        let ended = self.open.extract_if(.., |open| open.2 > END_DELAY);
        events.extend(ended.map(|(part, other, _)| BodyEvent::ContactEnded { part, other }));
    }
}
