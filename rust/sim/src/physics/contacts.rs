//! Contacts with their forces, read from the solver's impulses.

use super::{BodyId, Owner};
use crate::Part;
use crate::core::math::Vec3;
use rapier3d::prelude::*;

/// Surfaces this near, in metres, touch even when they do not press.
const TOUCH_DISTANCE: f32 = 0.002;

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
