//! Moves the bodies through one tick. Rapier holds them and finds their contacts, and the constraints are solved here.
//!
//! The method is Gauss-Seidel on velocities, warm-started, in substeps. Each substep does this:
//!
//! ```text
//! add forces -> linearise, warm start -> velocity sweeps -> one position sweep -> move
//! ```
//!
//! The position sweep adds the velocities that remove errors, such as a gap in a joint. They last for that one move, and
//! their impulses are not kept. So a correction adds no energy, and a heavy body does not bounce on its light feet.
//!
//! That one sweep is slow to move a heavy body by way of a light one. So the velocity sweeps also work on whatever error is
//! beyond a small *slop*. They may take only a little of it: with warm starting, over 5% a sweep makes a standing body hop.
//!
//! Bodies that act on each other form an *island*, which is solved by itself and sleeps as a whole.

mod body;
mod capped_impulse;
mod constraints;
mod contact;
mod island;
mod joint;
mod tether;
mod velocity_motor;

use super::contact_pairs::ContactPairs;
use crate::core::DisjointSets;
use crate::core::math::Vec3;
pub(super) use body::{is_jointed, kinematic_velocity, mark_jointed, may_sleep, set_may_sleep};
pub(super) use constraints::{ConstraintHandle, Constraints};
use island::Island;
pub(super) use joint::{AngularDrive, JointConstraint, JointLimits};
use rapier3d::prelude::{RigidBodyHandle, RigidBodySet};
pub(super) use tether::{TetherConstraint, TetherPull};
pub(super) use velocity_motor::{MotorConstraint, VelocityGoal};

/// Substeps in a tick, and velocity sweeps in each, unless the host asks for others.
pub const SUBSTEPS: usize = 4;
pub const ITERATIONS: usize = 2;

/// The velocity sweeps remove an error no faster than this, in m/s, so that a hard landing gains no energy.
const MAX_BIAS_SPEED: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct StepSettings {
    pub dt: f32,
    pub gravity: Vec3,
    pub substeps: usize,
    pub iterations: usize,
}

impl StepSettings {
    /// The number of velocity sweeps by which their share of an error is multiplied.
    fn bias_sweeps(&self) -> f32 {
        self.iterations.min(ITERATIONS) as f32
    }

    fn substep(&self) -> f32 {
        self.dt / self.substeps as f32
    }
}

/// Something that belongs to an island. Constraints are solved in this order, so contacts have the last word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Member {
    Body(u32),
    Motor(u32),
    Tether(u32),
    Joint(u32),
    Weld(u32),
    Contact(u32),
}

/// Scratch space, so that a steady step allocates nothing.
#[derive(Default)]
pub(super) struct Solver {
    /// Each body's place among the dynamic ones, by its handle's index.
    places: Vec<Option<u32>>,
    connected: DisjointSets,
    /// Each with one dynamic body that it acts on, and later with its island's first body.
    members: Vec<(u32, Member)>,
    island: Island,
}

impl Solver {
    /// Steps the `dynamic` bodies, and adds those that did not sleep through it to `moved`.
    pub fn step(
        &mut self,
        bodies: &mut RigidBodySet,
        dynamic: &[RigidBodyHandle],
        constraints: &mut Constraints,
        contacts: &mut ContactPairs,
        settings: StepSettings,
        moved: &mut Vec<RigidBodyHandle>,
    ) {
        self.find_islands(dynamic, constraints, contacts);
        for members in self.members.chunk_by(|a, b| a.0 == b.0) {
            let members = members.iter().map(|member| member.1);
            let own = members.clone().map_while(|member| match member {
                Member::Body(place) => Some(dynamic[place as usize]),
                _ => None,
            });
            let is_restless = |member: Member| match member {
                Member::Body(place) => !may_sleep(&bodies[dynamic[place as usize]]),
                Member::Tether(_) | Member::Weld(_) => true,
                Member::Contact(index) => contacts.pairs[index as usize]
                    .bodies
                    .iter()
                    .any(|&body| bodies[body].is_kinematic() && bodies[body].is_moving()),
                Member::Motor(_) | Member::Joint(_) => false,
            };
            if members.clone().any(is_restless) {
                self.island.load(bodies, own.clone(), members, constraints, contacts, settings);
                self.island.solve(settings);
                self.island.store(bodies, constraints, contacts, settings);
                moved.extend(own);
            } else {
                for body in own {
                    if !bodies[body].is_sleeping() {
                        bodies[body].sleep();
                    }
                }
            }
        }
    }

    fn find_islands(
        &mut self,
        dynamic: &[RigidBodyHandle],
        constraints: &Constraints,
        contacts: &ContactPairs,
    ) {
        let Self { places, connected, members, .. } = self;
        places.fill(None);
        members.clear();
        connected.reset(dynamic.len());
        for (place, &body) in (0..).zip(dynamic) {
            places.resize(places.len().max(index_of(body) + 1), None);
            places[index_of(body)] = Some(place);
            members.push((place, Member::Body(place)));
        }
        let mut add = |bodies: [RigidBodyHandle; 2], member: Member| {
            let [first, second] = bodies.map(|body| places.get(index_of(body)).copied().flatten());
            if let Some((first, second)) = first.zip(second) {
                connected.join(first as usize, second as usize);
            }
            members.extend(first.or(second).map(|place| (place, member)));
        };
        constraints.motors.bodies().for_each(|(index, bodies)| add(bodies, Member::Motor(index)));
        constraints.tethers.bodies().for_each(|(index, bodies)| add(bodies, Member::Tether(index)));
        constraints.joints.bodies().for_each(|(index, bodies)| add(bodies, Member::Joint(index)));
        constraints.welds.bodies().for_each(|(index, bodies)| add(bodies, Member::Weld(index)));
        for (index, pair) in (0..).zip(&contacts.pairs).filter(|(_, pair)| pair.is_solid) {
            add(pair.bodies, Member::Contact(index));
        }
        members.iter_mut().for_each(|member| member.0 = connected.root(member.0 as usize) as u32);
        members.sort_unstable();
    }
}

fn index_of(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}
