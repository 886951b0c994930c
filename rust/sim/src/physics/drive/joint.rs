//! A ball joint with limits, and a motor that turns it toward a target.
//!
//! That takes two Rapier joints, because each needs its own frames:
//!
//! - The *socket* holds the anchors together and has the limits. Rapier measures a limit from one
//!   component of a quaternion, which is only right near zero. So each tick both frames are put on
//!   the joint's present axes, and the limits are set to the angles that remain.
//! - The *motor* has the same fault, so its first frame is put on the target and it drives to zero.

use super::{JointRange, MOST_OF_A_TORQUE, Spring, set_motor, share_cap};
use crate::core::math::{Pose, Quat, Vec3, arc, turn_between};
use crate::physics::{PartHandle, World};
use rapier3d::prelude::*;

/// What a joint's motor does in one tick. Rotations are the child's, in the parent's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motor {
    pub target: Quat,
    /// The target's angular velocity, in the parent's space.
    pub spin: Vec3,
    pub spring: Spring,
    /// Cap on the torque's length, in newton-metres.
    pub max_torque: f32,
}

/// How a joint and its limits give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointSoftness {
    /// From 0, rigid, to 1, rubbery.
    pub softness: f32,
    /// The share of an error that is removed in each substep.
    pub error_reduction: f32,
}

impl Default for JointSoftness {
    fn default() -> Self {
        Self { softness: 0.0, error_reduction: 0.8 }
    }
}

impl JointSoftness {
    /// With a substep h, Rapier's spring has an error reduction of hω / (hω + 2ζ), and a compliance of
    /// 1 / (hω · (hω + 2ζ)). This solves those for ω and ζ.
    fn coefficients(self, substeps_a_second: f32) -> SpringCoefficients<f32> {
        let (reduction, compliance) =
            (self.error_reduction.clamp(0.01, 0.99), (0.1 * self.softness * self.softness).max(1e-7));
        let step_angle = (reduction / compliance).sqrt();
        SpringCoefficients::new(
            step_angle * substeps_a_second / std::f32::consts::TAU,
            step_angle * (1.0 / reduction - 1.0) / 2.0,
        )
    }
}

pub(crate) struct Joint {
    parent: PartHandle,
    child: PartHandle,
    socket: ImpulseJointHandle,
    motor: ImpulseJointHandle,
}

impl Joint {
    /// Joins the child's origin to the parent. It has no limits and no power until it is driven.
    pub fn new(world: &mut World, parent: PartHandle, child: PartHandle) -> Self {
        let mut socket = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
        socket.set_local_anchor1(world.pose(parent).inverse_transform_point(world.pose(child).translation));
        Self {
            parent,
            child,
            socket: world.physics.insert_impulse_joint(parent.body, child.body, socket),
            motor: world.physics.insert_impulse_joint(parent.body, child.body, GenericJoint::default()),
        }
    }

    /// The child's rotation in the parent's space.
    pub fn rotation(&self, world: &World) -> Quat {
        world.pose(self.parent).rotation.inverse() * world.pose(self.child).rotation
    }

    /// Holds the child at `anchor` in the parent's space, and within `range`.
    /// The range gives way as far as it must to take in the rotation `allowed`. An axis that is more than `lookout`
    /// radians from both of its ends, beyond what it turns in a tick, is left out of the coming step.
    pub fn limit(
        &self,
        world: &mut World,
        anchor: Vec3,
        range: &JointRange,
        allowed: Option<Quat>,
        lookout: f32,
        softness: JointSoftness,
    ) {
        let rotation = self.rotation(world);
        let (angles, axes) = range.measure(rotation);
        let allowed = allowed.map_or(range.min, |allowed| range.measure(allowed).0);
        let coefficients = softness.coefficients(world.substeps_a_second(self.child.body));
        let (below, above) = (range.min.min(allowed) - angles, range.max.max(allowed) - angles);
        let spin = world.body(self.child).angvel().distance(world.body(self.parent).angvel());
        let reach = lookout + spin * world.physics.integration_parameters.dt;
        let Some(socket) = world.joint_mut(self.socket) else { return };
        socket.softness = coefficients;
        socket.local_frame1 = Pose::from_parts(anchor, axes);
        socket.local_frame2 = Pose::from_rotation((rotation.inverse() * axes).normalize());
        for (index, axis) in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().enumerate() {
            socket.set_limits(axis, [below[index], above[index]]);
            if above[index].min(-below[index]) > reach {
                socket.limit_axes.remove(axis.into());
                socket.limits[axis as usize].impulse = 0.0;
            }
        }
    }

    pub fn drive(&self, world: &mut World, motor: &Motor) {
        let to_parent = world.pose(self.parent).rotation.inverse();
        let spin = to_parent * (world.body(self.child).angvel() - world.body(self.parent).angvel());
        let error = turn_between(self.rotation(world), motor.target);
        let demand = error * motor.spring.stiffness + (motor.spin - spin) * motor.spring.damping;
        let axes = arc(Vec3::X, demand);

        let Some(joint) = world.joint_mut(self.motor) else { return };
        let impulse =
            joint.local_frame1.rotation * Vec3::from_array([3, 4, 5].map(|axis| joint.motors[axis].impulse));
        let (warm_start, wanted) = (axes.inverse() * impulse, axes.inverse() * motor.spin);
        joint.motor_axes = JointAxesMask::ANG_AXES;
        joint.local_frame1.rotation = axes;
        joint.local_frame2.rotation = (motor.target.inverse() * axes).normalize();
        for (axis, cap) in
            share_cap(motor.max_torque, demand.length(), MOST_OF_A_TORQUE).into_iter().enumerate()
        {
            set_motor(&mut joint.motors[3 + axis], motor.spring, wanted[axis], cap);
            joint.motors[3 + axis].impulse = if warm_start.is_finite() { warm_start[axis] } else { 0.0 };
        }
    }
}
