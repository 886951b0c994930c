//! The clamped chase: pulls a body toward a moving pose with a capped force and torque.
//!
//! Each tick it works out the velocity that would follow the target and close the error, and has a
//! Rapier velocity motor pull toward that. The solver sees the motor together with the contacts, so
//! a blocked body rests against what blocks it and does not tremble.
//!
//! Rapier caps each motor axis by itself, which would let a diagonal push reach √3 times the cap.
//! So the motor's first axis is turned along the wanted force, and the cap is shared between the axes.

use super::{MOST_OF_A_FORCE, MOST_OF_A_TORQUE, Spring, set_motor, share_cap};
use crate::core::math::{Pose, Quat, Vec3, arc, turn_between};
use crate::physics::{PartHandle, World};
use rapier3d::prelude::*;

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
    linear: VelocityMotor,
    angular: VelocityMotor,
}

impl Chase {
    pub fn new(world: &mut World, part: PartHandle) -> Self {
        Self {
            part,
            linear: VelocityMotor::new(world, part, JointAxesMask::LIN_AXES),
            angular: VelocityMotor::new(world, part, JointAxesMask::ANG_AXES),
        }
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

        let (linvel, angvel) = (body.linvel(), body.angvel());
        self.linear.pull(world, [velocity, linvel], tuning.linear.damping, dt / tuning.mass, max_force);
        self.angular.pull(world, [spin, angvel], tuning.angular.damping, dt / tuning.inertia, max_torque);
    }

    /// The force that the chase put on the body at the end of the last step.
    pub fn force(&self, world: &World) -> Vec3 {
        self.linear.output(world)
    }

    pub fn torque(&self, world: &World) -> Vec3 {
        self.angular.output(world)
    }
}

/// The velocity at which `spring`'s damper alone pulls as hard as its spring would at `error`,
/// slowed to what can be braked in time.
fn closing_velocity(error: Vec3, spring: Spring, max_acceleration: f32, max_speed: f32, dt: f32) -> Vec3 {
    let rate = (spring.stiffness / spring.damping.max(f32::EPSILON)).min(1.0 / dt);
    let stoppable = (2.0 * BRAKING_SHARE * max_acceleration.max(0.0) * error.length()).sqrt();
    (error * rate).clamp_length_max(stoppable.min(max_speed))
}

/// Three motor axes between the ground and a body's centre of mass.
struct VelocityMotor {
    joint: ImpulseJointHandle,
    axes: JointAxesMask,
    first_axis: usize,
}

impl VelocityMotor {
    fn new(world: &mut World, part: PartHandle, axes: JointAxesMask) -> Self {
        let mut joint = GenericJoint { motor_axes: axes, ..GenericJoint::default() };
        joint.set_local_anchor2(world.body(part).local_center_of_mass());
        joint.motors.iter_mut().for_each(|motor| motor.max_force = 0.0);
        let joint = world.physics.insert_impulse_joint(world.ground, part.body, joint);
        Self { joint, axes, first_axis: axes.bits().trailing_zeros() as usize }
    }

    fn impulse(&self, joint: &GenericJoint) -> Vec3 {
        joint.local_frame1.rotation
            * Vec3::from_array([0, 1, 2].map(|axis| joint.motors[self.first_axis + axis].impulse))
    }

    /// `mobility` is the change of velocity that a unit force makes in one tick.
    fn pull(&self, world: &mut World, [wanted, actual]: [Vec3; 2], damping: f32, mobility: f32, cap: f32) {
        // What the motor will give, if the load that it bore in the last step stays.
        let demand = (wanted - actual + self.output(world) * mobility) / (1.0 / damping + mobility);
        let most = if self.first_axis == 0 { MOST_OF_A_FORCE } else { MOST_OF_A_TORQUE };
        let Some(joint) = world.joint_mut(self.joint) else { return };
        // An axis costs the solver as much with no force as with one.
        joint.motor_axes = if cap > 0.0 { self.axes } else { JointAxesMask::empty() };
        let axes: Quat = arc(Vec3::X, demand);
        let (warm_start, wanted) = (axes.inverse() * self.impulse(joint), axes.inverse() * wanted);
        joint.local_frame1.rotation = axes;
        for (axis, cap) in share_cap(cap, demand.length(), most).into_iter().enumerate() {
            let motor = &mut joint.motors[self.first_axis + axis];
            set_motor(motor, Spring { stiffness: 0.0, damping }, wanted[axis], cap);
            motor.impulse = if warm_start.is_finite() && cap > 0.0 { warm_start[axis] } else { 0.0 };
        }
    }

    fn output(&self, world: &World) -> Vec3 {
        // Rapier keeps the last substep's impulse on the first body, which is the ground.
        world
            .physics
            .impulse_joints
            .get(self.joint)
            .map_or(Vec3::ZERO, |joint| -self.impulse(&joint.data) * world.substeps_a_second(joint.body2()))
    }
}
