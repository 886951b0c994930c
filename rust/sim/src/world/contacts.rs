//! Contacts with their forces, read from the solver's impulses.

use super::{BodyId, Owner, World};
use crate::math::Vec3;
use crate::{Event, Part};
use rapier3d::prelude::*;

/// Surfaces this near, in metres, touch even when they do not press.
const TOUCH_DISTANCE: f32 = 0.002;

/// A contact ends once it has been absent this long, in seconds, so that a bounce is one contact.
const END_DELAY: f32 = 0.1;

/// One collider pair, seen from one side. Every pair is listed from both.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub on: Owner,
    pub by: Owner,
    /// The mean force on `on` over the step, friction included.
    pub force: Vec3,
    /// That force's moment about `point`.
    pub torque: Vec3,
    /// The summed length of the normal forces.
    pub normal_force: f32,
    /// The nearest point, and the direction in which it pushes `on`.
    pub point: Vec3,
    pub normal: Vec3,
    /// The gap before the step, negative for an overlap. Pairs up to 2 cm apart are listed.
    pub distance: f32,
}

impl Contact {
    pub fn is_touching(&self) -> bool {
        self.normal_force > 0.0 || self.distance < TOUCH_DISTANCE
    }

    fn reversed(self) -> Self {
        Self {
            on: self.by,
            by: self.on,
            force: -self.force,
            torque: -self.torque,
            normal: -self.normal,
            ..self
        }
    }
}

#[derive(Default)]
pub(super) struct Contacts {
    pub all: Vec<Contact>,
    /// Where in `all` each body's are, sorted.
    index: Vec<(BodyId, usize, Part)>,
}

impl Contacts {
    pub fn gather(&mut self, physics: &PhysicsWorld) {
        self.all.clear();
        let near = physics.contact_pairs().filter(|pair| pair.has_any_active_contact());
        for contact in near.filter_map(|pair| read_pair(physics, pair)) {
            self.all.extend([contact, contact.reversed()]);
        }
        self.index.clear();
        self.index.extend(self.all.iter().enumerate().filter_map(|(at, contact)| match contact.on {
            Owner::Part(id, part) => Some((id, at, part)),
            Owner::Scenery(_) => None,
        }));
        self.index.sort_unstable();
    }

    pub fn of(&self, id: BodyId) -> impl Iterator<Item = (Part, &Contact)> {
        let own = &self.index[self.index.partition_point(|entry| entry.0 < id)..];
        own.iter().take_while(move |entry| entry.0 == id).map(|&(_, at, part)| (part, &self.all[at]))
    }
}

fn read_pair(physics: &PhysicsWorld, pair: &ContactPair) -> Option<Contact> {
    let first = physics.colliders.get(pair.collider1)?;
    let second = physics.colliders.get(pair.collider2)?;
    let per_second = physics.integration_parameters.inv_dt();
    let mut found: Option<Contact> = None;
    for manifold in pair.solver_manifolds() {
        // The solver's own basis, in which it states friction.
        let normal = -manifold.data.normal;
        let tangent = rapier3d::utils::OrthonormalBasis::orthonormal_vector(normal);
        let space = manifold.subshape_pos1().map_or(*first.position(), |sub| *first.position() * *sub);
        for solved in &manifold.data.solver_contacts {
            let Some(point) = manifold.points.get((solved.contact_id[0] & !NEW_CONTACT_BIT) as usize) else {
                continue;
            };
            let (push, rub) = if manifold.data.solver_flags.is_empty() {
                Default::default()
            } else {
                (point.data.impulse, point.data.tangent_impulse)
            };
            let force = (normal * push + tangent * rub.x + normal.cross(tangent) * rub.y) * per_second;
            let at = space * point.local_p1;
            let contact = found.get_or_insert(Contact {
                on: Owner::of(first),
                by: Owner::of(second),
                force: Vec3::ZERO,
                torque: Vec3::ZERO,
                normal_force: 0.0,
                point: at,
                normal,
                distance: point.dist,
            });
            if point.dist < contact.distance {
                contact.torque += (contact.point - at).cross(contact.force);
                (contact.point, contact.normal, contact.distance) = (at, normal, point.dist);
            }
            contact.force += force;
            contact.torque += (at - contact.point).cross(force);
            contact.normal_force += push * per_second;
        }
    }
    found
}

/// Turns one body's contacts with others into started and ended events.
#[derive(Default)]
pub struct ContactLog {
    /// Each open contact, and the seconds since it last touched.
    open: Vec<(Part, Owner, f32)>,
}

impl ContactLog {
    pub(crate) fn close(&mut self, events: &mut Vec<Event>) {
        events.extend(self.open.drain(..).map(|(part, other, _)| Event::ContactEnded { part, other }));
    }
    pub(crate) fn update(&mut self, world: &World, id: BodyId, dt: f32, events: &mut Vec<Event>) {
        self.open.iter_mut().for_each(|open| open.2 += dt);
        for (part, contact) in world.contacts_of(id) {
            if !contact.is_touching() || contact.by.body() == Some(id) {
                continue;
            }
            match self.open.iter_mut().find(|open| (open.0, open.1) == (part, contact.by)) {
                Some(open) => open.2 = 0.0,
                None => {
                    self.open.push((part, contact.by, 0.0));
                    events.push(Event::ContactStarted { part, other: contact.by });
                }
            }
        }
        let ended = self.open.extract_if(.., |open| open.2 > END_DELAY);
        events.extend(ended.map(|(part, other, _)| Event::ContactEnded { part, other }));
    }
}
