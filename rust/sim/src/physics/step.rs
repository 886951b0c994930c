//! One step of the world: Rapier finds the contacts, and the solver moves the bodies.

use super::query::drift;
use super::solver::{StepSettings, kinematic_velocity};
use super::{PREDICTION_DISTANCE, World};
use crate::physics::BoundingVolume;
use rapier3d::prelude::{RigidBodyHandle, RigidBodyVelocity};

/// The most substeps in a tick, and the most iterations in each, that the host may ask for.
const MAX_REPEATS: usize = 32;

/// Ticks between clear-outs of what is remembered of pairs.
const SWEEP_TICKS: u64 = 256;

/// The enabled bodies of a step that are not fixed.
#[derive(Default)]
pub(super) struct ActiveBodies {
    dynamic: Vec<RigidBodyHandle>,
    kinematic: Vec<RigidBodyHandle>,
    moved: Vec<RigidBodyHandle>,
}

impl World {
    pub fn set_solver(&mut self, substeps: usize, iterations: usize) {
        [self.substeps, self.iterations] = [substeps, iterations].map(|count| count.clamp(1, MAX_REPEATS));
    }

    pub(crate) fn step(&mut self, dt: f32) {
        self.physics.integration_parameters.dt = dt;
        self.apply_contact_rules();
        self.filter.forget_separated(&self.physics);
        if std::mem::take(&mut self.has_removed_bodies) {
            self.constraints.remove_orphans(&self.physics.bodies);
        }
        let mut active = std::mem::take(&mut self.active);
        self.list_active_bodies(&mut active);
        self.look_ahead(&active.dynamic, dt);
        for &handle in &active.kinematic {
            let body = &mut self.physics.bodies[handle];
            let (linvel, angvel) = kinematic_velocity(body, dt);
            body.set_linvel(linvel, true);
            body.set_angvel(angvel, true);
        }
        self.physics.detect_collisions(&self.filter, &());
        self.contact_pairs.update(&self.physics, &self.filter, dt);

        let settings = StepSettings {
            dt,
            gravity: self.physics.gravity,
            substeps: self.substeps,
            iterations: self.iterations,
        };
        self.solver.step(
            &mut self.physics.bodies,
            &active.dynamic,
            &mut self.constraints,
            &mut self.contact_pairs,
            settings,
            &mut active.moved,
        );
        for &handle in &active.kinematic {
            let body = &mut self.physics.bodies[handle];
            body.set_position(*body.next_position(), true);
        }
        active.moved.iter().for_each(|&body| _ = self.stop_at_level(body));
        active.moved.iter().chain(&active.kinematic).for_each(|&body| self.move_colliders(body));
        self.active = active;

        if self.tick.is_multiple_of(SWEEP_TICKS) {
            self.filter.separating_axes.get_mut().into_iter().for_each(|axes| axes.sweep());
        }
        self.new_twins.clear();
        self.wake_regions.clear();
        self.filter.skates.clear();
        self.filter.penetrations.clear();
        self.filter.force_caps.clear();
        self.filter.held.clear();
        self.queries_are_stale = false;
        self.contacts.gather(&self.contact_pairs);
    }

    /// A body that has been given a state that is not finite is disabled, for its owner to revive.
    fn list_active_bodies(&mut self, active: &mut ActiveBodies) {
        let ActiveBodies { dynamic, kinematic, moved: broken } = active;
        [&mut *dynamic, &mut *kinematic, &mut *broken].into_iter().for_each(Vec::clear);
        for (handle, body) in
            self.physics.bodies.iter().filter(|(_, body)| body.is_enabled() && !body.is_fixed())
        {
            let is_finite =
                body.position().is_finite() && body.next_position().is_finite() && body.vels().is_finite();
            match (is_finite, body.is_dynamic()) {
                (false, _) => broken.push(handle),
                (true, true) => dynamic.push(handle),
                (true, false) => kinematic.push(handle),
            }
        }
        for handle in broken.drain(..) {
            self.physics.bodies[handle].set_vels(RigidBodyVelocity::zero(), false);
            self.physics.bodies[handle].set_enabled(false);
        }
    }

    /// Lets queries find a body where the step has left it.
    fn move_colliders(&mut self, handle: RigidBodyHandle) {
        let physics = &mut self.physics;
        let body = &physics.bodies[handle];
        for &own in body.colliders() {
            let collider = &mut physics.colliders[own];
            let pose =
                collider.position_wrt_parent().map_or(*body.position(), |offset| *body.position() * *offset);
            // The broad phase has it with half the prediction distance to spare.
            let has_left_its_box =
                drift(collider.position(), &pose, collider.shape()) > PREDICTION_DISTANCE / 2.0;
            collider.set_position(pose);
            if !has_left_its_box {
                continue;
            }
            let bounds = collider.compute_aabb().loosened(PREDICTION_DISTANCE / 2.0);
            if body.is_enabled() && collider.is_enabled() && bounds.extents().is_finite() {
                physics.broad_phase.set_aabb(&physics.integration_parameters, own, bounds);
            }
        }
    }
}
