//! The constraints that last from tick to tick.

use super::{JointConstraint, MotorConstraint, TetherConstraint};
use rapier3d::prelude::{RigidBodyHandle, RigidBodySet};
use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct Constraints {
    pub motors: ConstraintSet<MotorConstraint>,
    pub tethers: ConstraintSet<TetherConstraint>,
    /// Those within one player or character.
    pub joints: ConstraintSet<JointConstraint>,
    /// Those by which a palm holds something.
    pub welds: ConstraintSet<JointConstraint>,
}

impl Constraints {
    /// Drops every constraint on a body that has been removed.
    pub fn remove_orphans(&mut self, bodies: &RigidBodySet) {
        self.motors.remove_orphans(bodies);
        self.tethers.remove_orphans(bodies);
        self.joints.remove_orphans(bodies);
        self.welds.remove_orphans(bodies);
    }

    /// The pairs of bodies that a tether or a weld joins.
    pub fn ties(&self) -> impl Iterator<Item = [RigidBodyHandle; 2]> {
        self.tethers.bodies().chain(self.welds.bodies()).map(|(_, bodies)| bodies)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ConstraintHandle {
    index: u32,
    /// A constraint that later takes the same slot is on other bodies, if this one went with its bodies.
    bodies: [RigidBodyHandle; 2],
}

impl ConstraintHandle {
    pub fn bodies(self) -> [RigidBodyHandle; 2] {
        self.bodies
    }
}

/// The bodies are kept apart from the rest, since every step reads those of every constraint, asleep or not.
pub(crate) struct ConstraintSet<T> {
    bodies: Vec<Option<[RigidBodyHandle; 2]>>,
    constraints: Vec<T>,
    /// The lowest is taken first, so that a body's joints are solved in the order in which they were made.
    free: BTreeSet<u32>,
}

impl<T> Default for ConstraintSet<T> {
    fn default() -> Self {
        Self { bodies: Vec::new(), constraints: Vec::new(), free: BTreeSet::new() }
    }
}

impl<T> ConstraintSet<T> {
    pub fn insert(&mut self, bodies: [RigidBodyHandle; 2], constraint: T) -> ConstraintHandle {
        let Some(index) = self.free.pop_first() else {
            self.bodies.push(Some(bodies));
            self.constraints.push(constraint);
            return ConstraintHandle { index: self.bodies.len() as u32 - 1, bodies };
        };
        (self.bodies[index as usize], self.constraints[index as usize]) = (Some(bodies), constraint);
        ConstraintHandle { index, bodies }
    }

    pub fn remove(&mut self, handle: ConstraintHandle) {
        if self.contains(handle) {
            self.bodies[handle.index as usize] = None;
            self.free.insert(handle.index);
        }
    }

    fn contains(&self, handle: ConstraintHandle) -> bool {
        self.bodies[handle.index as usize] == Some(handle.bodies)
    }

    pub fn get(&self, handle: ConstraintHandle) -> Option<&T> {
        self.contains(handle).then(|| &self.constraints[handle.index as usize])
    }

    pub fn get_mut(&mut self, handle: ConstraintHandle) -> Option<&mut T> {
        self.contains(handle).then(|| &mut self.constraints[handle.index as usize])
    }

    /// Each constraint's slot and bodies.
    pub fn bodies(&self) -> impl Iterator<Item = (u32, [RigidBodyHandle; 2])> {
        (0..).zip(&self.bodies).filter_map(|(index, bodies)| Some((index, (*bodies)?)))
    }

    pub(super) fn slot(&mut self, index: u32) -> Option<([RigidBodyHandle; 2], &mut T)> {
        Some((self.bodies[index as usize]?, &mut self.constraints[index as usize]))
    }

    fn remove_orphans(&mut self, existing: &RigidBodySet) {
        for (index, slot) in (0..).zip(&mut self.bodies) {
            if slot.take_if(|bodies| bodies.iter().any(|&body| !existing.contains(body))).is_some() {
                self.free.insert(index);
            }
        }
    }
}
