//! Fixes a palm to what it holds.

use crate::core::math::{Pose, Vec3};
use crate::physics::solver::{AngularDrive, ConstraintHandle};
use crate::physics::{PartHandle, World};
use rapier3d::prelude::RigidBodyHandle;

pub(crate) struct WeldJoint {
    constraint: ConstraintHandle,
    /// The palm's pose in the held body's space.
    pub in_held: Pose,
}

impl WeldJoint {
    /// Joins the two as they are now.
    pub fn new(world: &mut World, palm: PartHandle, held: RigidBodyHandle) -> Self {
        let in_held = world.physics.bodies[held].position().inverse() * world.pose(palm);
        let mut weld = Self {
            constraint: world.constraints.welds.insert([held, palm.body], Default::default()),
            in_held,
        };
        weld.place(world, in_held);
        weld
    }

    pub fn place(&mut self, world: &mut World, in_held: Pose) {
        self.in_held = in_held;
        if let Some(weld) = world.constraints.welds.get_mut(self.constraint) {
            (weld.anchors, weld.drive) =
                ([in_held.translation, Vec3::ZERO], AngularDrive::Locked(in_held.rotation));
        }
    }

    pub fn remove(self, world: &mut World) {
        world.constraints.welds.remove(self.constraint);
    }
}
