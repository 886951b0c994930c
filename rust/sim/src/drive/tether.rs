//! A slack, springy rope whose tension is capped.

use super::{Spring, set_motor};
use crate::math::Vec3;
use crate::world::World;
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

    /// Ties the `anchors`, each in its body's space, for the coming step.
    pub fn tie(&self, world: &mut World, anchors: [Vec3; 2], slack: f32, spring: Spring, max_force: f32) {
        let [a, b] = [0, 1].map(|end| *world.physics.bodies[self.bodies[end]].position() * anchors[end]);
        let Some(joint) = world.joint_mut(self.joint) else { return };
        joint.set_local_anchor1(anchors[0]).set_local_anchor2(anchors[1]);
        // A motor pushes as well as pulls, so it is only on while the rope is taut.
        joint.motor_axes = if a.distance(b) > slack { JointAxesMask::LIN_X } else { JointAxesMask::empty() };
        joint.motors[0].target_pos = slack;
        set_motor(&mut joint.motors[0], spring, 0.0, max_force);
    }
}
