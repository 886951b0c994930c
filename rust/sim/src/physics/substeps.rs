//! How many substeps each body gets. One that has an easy time of it gets a quarter fewer. With half as many, a
//! standing body can bounce on its feet by a millimetre or two for good.
//!
//! Rapier solves all that is joined or in contact at the pace of its most demanding body.

use super::{PartHandle, World};
use rapier3d::prelude::RigidBodyHandle;

/// Solver substeps in a tick, and iterations in each, unless the host asks for others. With one iteration,
/// a body that lands on its own arm can wedge it far past its range.
pub const SUBSTEPS: usize = 4;
pub const ITERATIONS: usize = 2;

/// A body gets fewer substeps once its time has been easy for this many seconds.
const EASING_TIME: f32 = 0.5;

#[derive(Default)]
pub(crate) struct SubstepPolicy {
    easy_for: f32,
}

impl SubstepPolicy {
    /// Has the body start again with all its substeps.
    pub fn hurry(&mut self) {
        self.easy_for = 0.0;
    }

    /// Comes before a tick's drives are set.
    pub fn set(
        &mut self,
        world: &mut World,
        parts: impl Iterator<Item = PartHandle>,
        is_easy: bool,
        dt: f32,
    ) {
        self.easy_for = if is_easy { self.easy_for + dt } else { 0.0 };
        let extra = if self.easy_for > EASING_TIME { 0 } else { world.extra_substeps };
        parts.for_each(|part| world.set_extra_substeps(part.body, extra));
    }
}

impl World {
    pub fn set_solver(&mut self, substeps: usize, iterations: usize) {
        let (solver, substeps) = (&mut self.physics.integration_parameters, substeps.clamp(1, 32));
        solver.num_solver_iterations = (3 * substeps).div_ceil(4);
        solver.num_internal_pgs_iterations = iterations.clamp(1, 32);
        self.extra_substeps = substeps - solver.num_solver_iterations;
    }

    /// Turns the impulse of a joint on `body`, which Rapier keeps for the last substep only, into a force.
    pub(crate) fn substeps_a_second(&self, body: RigidBodyHandle) -> f32 {
        let extra = self.physics.bodies.get(body).map_or(0, |body| body.additional_solver_iterations());
        let solver = &self.physics.integration_parameters;
        solver.inv_dt() * (solver.num_solver_iterations + extra) as f32
    }

    /// The solver starts from the last substep's impulses, so those of the joints that hold `body` are scaled to match.
    fn set_extra_substeps(&mut self, body: RigidBodyHandle, extra: usize) {
        if self.physics.bodies[body].additional_solver_iterations() == extra {
            return;
        }
        let before = self.substeps_a_second(body);
        self.physics.bodies[body].set_additional_solver_iterations(extra);
        let scale = before / self.substeps_a_second(body).max(f32::EPSILON);
        let joints = self.physics.impulse_joints.attached_joints(body).filter(|joint| joint.1 == body);
        for handle in joints.map(|joint| joint.2).collect::<Vec<_>>() {
            let Some(joint) = self.physics.impulse_joints.get_mut(handle, false) else { continue };
            (0..6).for_each(|axis| {
                joint.impulses[axis] *= scale;
                joint.data.limits[axis].impulse *= scale;
                joint.data.motors[axis].impulse *= scale;
            });
        }
    }
}
