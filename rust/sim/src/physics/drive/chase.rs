//! The clamped chase: pulls a body toward a moving pose with a capped force and torque.
//!
//! Each tick it works out the velocity that would follow the target and close the error, and has a
//! velocity motor pull toward that. The solver sees the motor together with the contacts, so
//! a blocked body rests against what blocks it and does not tremble.

use super::Spring;
use crate::core::math::{Pose, Vec3, turn_between};
use crate::physics::solver::{ConstraintHandle, MotorConstraint, VelocityGoal};
use crate::physics::{PartHandle, World};

/// Keeps the force that a contact measures under the cap, although the body settles a little.
const CAP_MARGIN: f32 = 0.99;

/// The share of the cap with which an approach plans to brake. The rest is for the target's own motion.
const BRAKING_SHARE: f32 = 0.6;

/// How hard a body may pull itself toward a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChaseBudget {
    /// Cap on the force's length, in newtons.
    pub max_force: f32,
    /// Cap on the torque's length, in newton-metres.
    pub max_torque: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChaseTuning {
    pub budget: ChaseBudget,
    pub linear: Spring,
    pub angular: Spring,
    /// The mass and the moment of inertia that the chase has to stop at the target.
    pub mass: f32,
    pub inertia: f32,
    /// The fastest that an error is closed, in m/s and rad/s.
    pub max_speed: f32,
    pub max_spin: f32,
}

pub(crate) struct Chase {
    part: PartHandle,
    motor: ConstraintHandle,
}

impl Chase {
    pub fn new(world: &mut World, part: PartHandle) -> Self {
        Self { part, motor: world.constraints.motors.insert([part.body; 2], MotorConstraint::default()) }
    }

    /// Drives the coming step, in which the target goes from `from` to `to`.
    pub fn drive(&self, world: &mut World, [from, to]: [Pose; 2], tuning: &ChaseTuning, dt: f32) {
        let body = world.body(self.part);
        let (pose, centre) = (*body.position(), body.local_center_of_mass());
        let ChaseBudget { max_force, max_torque } = tuning.budget;

        let error = from * centre - pose * centre;
        let closing = closing_velocity(error, tuning.linear, max_force / tuning.mass, tuning.max_speed, dt);
        let velocity = (to * centre - from * centre) / dt + closing;

        let error = turn_between(pose.rotation, from.rotation);
        let closing =
            closing_velocity(error, tuning.angular, max_torque / tuning.inertia, tuning.max_spin, dt);
        let spin = turn_between(from.rotation, to.rotation) / dt + closing;

        let Some(MotorConstraint { linear, angular }) = world.constraints.motors.get_mut(self.motor) else {
            return;
        };
        *linear =
            VelocityGoal { velocity, damping: tuning.linear.damping, cap: CAP_MARGIN * max_force, ..*linear };
        *angular = VelocityGoal {
            velocity: spin,
            damping: tuning.angular.damping,
            cap: CAP_MARGIN * max_torque,
            ..*angular
        };
    }

    /// The force that the chase put on the body at the end of the last step.
    pub fn force(&self, world: &World) -> Vec3 {
        world.constraints.motors.get(self.motor).map_or(Vec3::ZERO, |motor| motor.linear.output)
    }

    pub fn torque(&self, world: &World) -> Vec3 {
        world.constraints.motors.get(self.motor).map_or(Vec3::ZERO, |motor| motor.angular.output)
    }
}

/// The velocity at which `spring`'s damper alone pulls as hard as its spring would at `error`,
/// slowed to what can be braked in time.
fn closing_velocity(error: Vec3, spring: Spring, max_acceleration: f32, max_speed: f32, dt: f32) -> Vec3 {
    let rate = (spring.stiffness / spring.damping.max(f32::EPSILON)).min(1.0 / dt);
    let stoppable = (2.0 * BRAKING_SHARE * max_acceleration.max(0.0) * error.length()).sqrt();
    (error * rate).clamp_length_max(stoppable.min(max_speed))
}
