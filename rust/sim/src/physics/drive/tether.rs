//! A slack, springy rope whose tension is capped.

use super::{Spring, set_motor};
use crate::core::math::Vec3;
use crate::physics::World;
use rapier3d::prelude::*;

pub(crate) struct Tether {
    bodies: [RigidBodyHandle; 2],
    joint: ImpulseJointHandle,
}

impl Tether {
    pub fn new(world: &mut World, bodies: [RigidBodyHandle; 2]) -> Self {
        let joint = GenericJoint { coupled_axes: JointAxesMask::LIN_AXES, ..GenericJoint::default() };
        Self { bodies, joint: world.physics.insert_impulse_joint(bodies[0], bodies[1], joint) }
    }

    pub fn bodies(&self) -> [RigidBodyHandle; 2] {
        self.bodies
    }

    pub fn remove(self, world: &mut World) {
        world.physics.remove_impulse_joint(self.joint);
    }

    /// How far apart the anchors are now, from the first to the second. `None` once either body is gone.
    pub fn span(&self, world: &World, anchors: [Vec3; 2]) -> Option<Vec3> {
        let at = |end: usize| Some(*world.physics.bodies.get(self.bodies[end])?.position() * anchors[end]);
        Some(at(1)? - at(0)?)
    }

    /// The pull at the end of the last step, in newtons.
    pub fn tension(&self, world: &World) -> f32 {
        let joint =
            world.physics.impulse_joints.get(self.joint).filter(|joint| !joint.data.motor_axes.is_empty());
        let rate = self.bodies.map(|body| world.substeps_a_second(body)).into_iter().fold(0.0, f32::max);
        joint.map_or(0.0, |joint| joint.data.motors[0].impulse * rate)
    }

    /// Ties the `anchors`, each in its body's space, for the coming step.
    pub fn tie(&self, world: &mut World, anchors: [Vec3; 2], slack: f32, spring: Spring, max_force: f32) {
        let is_taut = self.span(world, anchors).is_some_and(|span| span.length() > slack);
        self.pull(world, anchors, is_taut.then_some((slack, 0.0)), spring, max_force);
    }

    /// Likewise for one who knows whether it is taut. `goal` is then the length to head for, and its rate.
    pub fn pull(
        &self,
        world: &mut World,
        anchors: [Vec3; 2],
        goal: Option<(f32, f32)>,
        spring: Spring,
        max_force: f32,
    ) {
        let (Some(joint), (length, rate)) = (world.joint_mut(self.joint), goal.unwrap_or_default()) else {
            return;
        };
        joint.set_local_anchor1(anchors[0]).set_local_anchor2(anchors[1]);
        // A motor pushes as well as pulls, so it is only on while the rope is taut.
        joint.motor_axes = if goal.is_some() { JointAxesMask::LIN_X } else { JointAxesMask::empty() };
        joint.motors[0].target_pos = length;
        set_motor(&mut joint.motors[0], spring, rate, max_force);
    }
}
