//! Contacts with their forces, read from the solver's impulses.

use super::contact_pairs::{ContactPair, ContactPairs, ContactPoint};
use super::{BodyId, Owner};
use crate::Part;
use crate::core::math::Vec3;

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
    /// How fast the two neared each other before the step, in m/s.
    closing_speed: f32,
}

impl Contact {
    pub fn is_touching(&self) -> bool {
        self.normal_force > 0.0 || self.distance < TOUCH_DISTANCE
    }

    /// The speed with which the two have struck each other in this step. Zero for a contact that only rests or slides.
    pub fn impact_speed(&self) -> f32 {
        /// In m/s.
        const LEAST_SPEED: f32 = 0.3;
        self.closing_speed * f32::from(self.normal_force > 0.0 && self.closing_speed > LEAST_SPEED)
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
    /// Where in `all` those on each part and each piece are, sorted.
    index: Vec<(Owner, usize)>,
}

impl Contacts {
    pub fn gather(&mut self, found: &ContactPairs) {
        self.all.clear();
        for contact in found.pairs.iter().filter_map(|pair| sum_up(pair, &found.points[pair.points.clone()]))
        {
            self.all.extend([contact, contact.reversed()]);
        }
        self.index.clear();
        self.index.extend(self.all.iter().enumerate().map(|(at, contact)| (contact.on, at)));
        self.index.sort_unstable();
    }

    pub fn of(&self, id: BodyId) -> impl Iterator<Item = (Part, &Contact)> {
        self.from(Owner::Part(id, Part::ALL[0]))
            .map_while(move |contact| Some((contact.on.part_of(id)?, contact)))
    }

    pub fn on(&self, owner: Owner) -> impl Iterator<Item = &Contact> {
        self.from(owner).take_while(move |contact| contact.on == owner)
    }

    fn from(&self, first: Owner) -> impl Iterator<Item = &Contact> {
        self.index[self.index.partition_point(|entry| entry.0 < first)..].iter().map(|&(_, at)| &self.all[at])
    }
}

fn sum_up(pair: &ContactPair, points: &[ContactPoint]) -> Option<Contact> {
    let nearest = points.iter().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let moment = |point: &ContactPoint| (point.position - nearest.position).cross(point.mean_force);
    Some(Contact {
        on: pair.owners[0],
        by: pair.owners[1],
        force: -points.iter().map(|point| point.mean_force).sum::<Vec3>(),
        torque: -points.iter().map(moment).sum::<Vec3>(),
        normal_force: points.iter().map(|point| point.mean_force.dot(point.normal).max(0.0)).sum(),
        point: nearest.position,
        normal: -nearest.normal,
        distance: nearest.distance,
        closing_speed: pair.closing_speed,
    })
}
