//! Turns one body's contacts with others into events: started, struck and ended.

use super::BodyEvent;
use crate::Part;
use crate::physics::{BodyId, Owner, World};

/// A contact ends once it has been absent this long, in seconds, so that a bounce is one contact.
const END_DELAY: f32 = 0.1;

/// A contact that has been absent for this long, in seconds, may strike again.
const BOUNCE_TIME: f32 = 0.04;

struct OpenContact {
    part: Part,
    other: Owner,
    /// Seconds since it last touched.
    off_for: f32,
    /// It has not pressed since it began or bounced.
    may_strike: bool,
}

#[derive(Default)]
pub(crate) struct ContactLog {
    open: Vec<OpenContact>,
}

impl ContactLog {
    pub(crate) fn close(&mut self, events: &mut Vec<BodyEvent>) {
        events.extend(
            self.open
                .drain(..)
                .map(|OpenContact { part, other, .. }| BodyEvent::ContactEnded { part, other }),
        );
    }

    pub(crate) fn update(&mut self, world: &World, id: BodyId, dt: f32, events: &mut Vec<BodyEvent>) {
        self.open.iter_mut().for_each(|open| open.off_for += dt);
        for (part, contact) in world.contacts_of(id) {
            if !contact.is_touching() || contact.by.body() == Some(id) {
                continue;
            }
            let (other, speed) = (contact.by, contact.impact_speed());
            let index =
                self.open.iter().position(|open| (open.part, open.other) == (part, other)).unwrap_or_else(
                    || {
                        events.push(BodyEvent::ContactStarted { part, other });
                        self.open.push(OpenContact { part, other, off_for: 0.0, may_strike: true });
                        self.open.len() - 1
                    },
                );
            let open = &mut self.open[index];
            open.may_strike |= std::mem::take(&mut open.off_for) > BOUNCE_TIME;
            if open.may_strike && speed > 0.0 {
                events.push(BodyEvent::Impacted {
                    part,
                    other,
                    position: contact.point,
                    normal: contact.normal,
                    speed,
                });
            }
            open.may_strike &= contact.normal_force == 0.0;
        }
        let ended = self.open.extract_if(.., |open| open.off_for > END_DELAY);
        events.extend(ended.map(|OpenContact { part, other, .. }| BodyEvent::ContactEnded { part, other }));
    }
}
