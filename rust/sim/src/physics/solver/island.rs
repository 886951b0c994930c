//! Copies one island into compact rows, takes it through the substeps, and copies the result back.

use super::body::SolverBody;
use super::contact::ContactRows;
use super::joint::JointRows;
use super::tether::TetherRow;
use super::velocity_motor::MotorRows;
use super::{Constraints, Member, StepSettings, index_of};
use crate::physics::contact_pairs::ContactPairs;
use rapier3d::prelude::{RigidBodyHandle, RigidBodySet};

/// A joint starts a substep from no greater a force than would give its whole island this acceleration, in m/s².
const MAX_KEPT_LOAD: f32 = 100.0;

#[derive(Default)]
pub(super) struct Island {
    /// Its dynamic bodies, and then the fixed and kinematic ones that they meet.
    bodies: Vec<SolverBody>,
    handles: Vec<RigidBodyHandle>,
    dynamic_count: usize,
    /// Where in those a body may be, by its handle's index. Entries from other islands are left in it.
    places: Vec<usize>,
    motors: Vec<MotorRows>,
    tethers: Vec<TetherRow>,
    /// The joints, and then the welds.
    joints: Vec<JointRows>,
    first_weld: usize,
    contacts: Vec<ContactRows>,
    /// Those of them that share a cap: which cap, its newtons, and which contact. Sorted by the cap.
    capped: Vec<(usize, f32, usize)>,
}

impl Island {
    fn place_of(&mut self, all: &RigidBodySet, handle: RigidBodyHandle, settings: StepSettings) -> usize {
        self.places.resize(self.places.len().max(index_of(handle) + 1), 0);
        let place = &mut self.places[index_of(handle)];
        if self.handles.get(*place) != Some(&handle) {
            *place = self.handles.len();
            self.handles.push(handle);
            self.bodies.push(SolverBody::new(&all[handle], settings));
        }
        *place
    }

    pub fn load(
        &mut self,
        all: &RigidBodySet,
        dynamic: impl Iterator<Item = RigidBodyHandle>,
        members: impl Iterator<Item = Member>,
        constraints: &mut Constraints,
        contacts: &ContactPairs,
        settings: StepSettings,
    ) {
        self.bodies.clear();
        self.handles.clear();
        self.motors.clear();
        self.tethers.clear();
        self.joints.clear();
        self.contacts.clear();
        self.capped.clear();
        for handle in dynamic {
            self.place_of(all, handle, settings);
        }
        (self.dynamic_count, self.first_weld) = (self.bodies.len(), 0);
        members.for_each(|member| self.add(member, all, constraints, contacts, settings).unwrap_or_default());
        self.capped.sort_unstable_by_key(|&(cap, _, contact)| (cap, contact));
    }

    fn add(
        &mut self,
        member: Member,
        all: &RigidBodySet,
        constraints: &mut Constraints,
        contacts: &ContactPairs,
        settings: StepSettings,
    ) -> Option<()> {
        let h = settings.substep();
        let mut places = |bodies: [RigidBodyHandle; 2]| {
            let is_in_the_world = bodies.iter().all(|&body| all[body].is_enabled());
            is_in_the_world.then(|| bodies.map(|body| self.place_of(all, body, settings)))
        };
        match member {
            Member::Body(_) => {}
            Member::Motor(slot) => {
                let (bodies, motor) = constraints.motors.slot(slot)?;
                let [body, _] = places(bodies)?;
                self.motors.push(MotorRows::new(slot, motor, body, &self.bodies, h));
            }
            Member::Tether(slot) => {
                let (bodies, tether) = constraints.tethers.slot(slot)?;
                let pair = places(bodies)?;
                self.tethers.extend(TetherRow::new(slot, tether, pair, &self.bodies, h));
            }
            Member::Joint(slot) => {
                let (bodies, joint) = constraints.joints.slot(slot)?;
                let pair = places(bodies)?;
                self.joints.push(JointRows::new(slot, joint, pair, &self.bodies, h));
                self.first_weld = self.joints.len();
            }
            Member::Weld(slot) => {
                let (bodies, weld) = constraints.welds.slot(slot)?;
                let pair = places(bodies)?;
                self.joints.push(JointRows::new(slot, weld, pair, &self.bodies, h));
            }
            Member::Contact(index) => {
                let contact = &contacts.pairs[index as usize];
                let pair = places(contact.bodies)?;
                let rows = |index: usize| {
                    ContactRows::new(index, &contacts.points[index], contact, pair, &self.bodies, settings)
                };
                let first = self.contacts.len();
                self.contacts.extend(contact.points.clone().map(rows));
                if let Some((cap, newtons)) = contact.cap {
                    self.capped.extend((first..self.contacts.len()).map(|contact| (cap, newtons, contact)));
                }
            }
        }
        Some(())
    }

    pub fn solve(&mut self, settings: StepSettings) {
        let h = settings.substep();
        let mass: f32 = self.bodies[..self.dynamic_count]
            .iter()
            .map(|body| body.inverse_mass.max_element().recip())
            .sum();
        for substep in 1..=settings.substeps {
            let bodies = &mut self.bodies[..];
            bodies.iter_mut().for_each(SolverBody::add_forces);
            self.joints[..self.first_weld]
                .iter_mut()
                .for_each(|joint| joint.cap_warm_start(mass * MAX_KEPT_LOAD * h));
            self.joints.iter_mut().for_each(|joint| joint.begin_substep(bodies, h, settings.bias_sweeps()));
            self.tethers.iter_mut().for_each(|tether| tether.begin_substep(bodies, h));
            self.motors.iter().for_each(|motor| motor.warm_start(bodies));
            self.contacts.iter_mut().for_each(|contact| contact.warm_start(bodies));
            for _ in 0..settings.iterations {
                self.motors.iter_mut().for_each(|motor| motor.solve(bodies));
                self.tethers.iter_mut().for_each(|tether| tether.solve(bodies));
                self.joints.iter_mut().for_each(|joint| joint.solve_velocity(bodies));
                self.contacts.iter_mut().for_each(|contact| contact.solve_velocity(bodies));
                for group in self.capped.chunk_by(|a, b| a.0 == b.0) {
                    let load: f32 = group.iter().map(|member| self.contacts[member.2].load()).sum();
                    let share = group[0].1 * h / load;
                    for member in group.iter().filter(|_| share < 1.0) {
                        self.contacts[member.2].scale(bodies, share);
                    }
                }
            }
            bodies.iter_mut().for_each(|body| body.begin_correction(settings.dt));
            self.joints.iter().for_each(|joint| joint.solve_position(bodies, h));
            self.contacts.iter().for_each(|contact| contact.solve_position(bodies));
            bodies.iter_mut().for_each(|body| body.advance(h));
            self.contacts.iter_mut().for_each(|contact| {
                contact.end_substep(bodies, h * substep as f32, h.recip(), settings.bias_sweeps())
            });
        }
    }

    pub fn store(
        &self,
        all: &mut RigidBodySet,
        constraints: &mut Constraints,
        contacts: &mut ContactPairs,
        settings: StepSettings,
    ) {
        let h = settings.substep();
        for (body, &handle) in self.bodies.iter().zip(&self.handles).take(self.dynamic_count) {
            body.store(&mut all[handle]);
        }
        for rows in &self.motors {
            constraints.motors.slot(rows.slot).into_iter().for_each(|(_, motor)| rows.store(motor, h));
        }
        for row in &self.tethers {
            constraints.tethers.slot(row.slot).into_iter().for_each(|(_, tether)| row.store(tether, h));
        }
        for (place, rows) in self.joints.iter().enumerate() {
            let set = if place < self.first_weld { &mut constraints.joints } else { &mut constraints.welds };
            set.slot(rows.slot).into_iter().for_each(|(_, joint)| rows.store(joint, h));
        }
        for rows in &self.contacts {
            rows.store(&mut contacts.points[rows.point], h, settings.dt);
        }
    }
}
