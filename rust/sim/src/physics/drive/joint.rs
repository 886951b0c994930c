//! A ball joint with limits, and a motor that turns it toward a target.

use super::{JointRange, Spring};
use crate::core::math::{Quat, Vec3};
use crate::physics::solver::{AngularDrive, ConstraintHandle, JointConstraint, JointLimits, mark_jointed};
use crate::physics::{PartHandle, World};

/// What a joint's motor does in one tick. Rotations are the child's, in the parent's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motor {
    pub target: Quat,
    /// The target's angular velocity, in the parent's space.
    pub spin: Vec3,
    pub spring: Spring,
    /// A torque that it gives whatever its error, such as the one that holds a limb's weight.
    pub feed_forward: Vec3,
    /// Cap on the length of the rest of its torque, in newton-metres.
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
    /// The give, as a share of how far an impulse would move the free bodies.
    pub(in crate::physics) fn compliance(self) -> f32 {
        const RUBBERY: f32 = 0.1;
        RUBBERY * self.softness * self.softness
    }

    pub(in crate::physics) fn error_reduction(self) -> f32 {
        self.error_reduction.clamp(0.01, 0.99)
    }
}

pub(crate) struct Joint {
    parent: PartHandle,
    child: PartHandle,
    constraint: ConstraintHandle,
}

impl Joint {
    /// Joins the child's origin to the parent. It has no limits and no power until it is driven.
    pub fn new(world: &mut World, parent: PartHandle, child: PartHandle) -> Self {
        let anchors = [world.pose(parent).inverse_transform_point(world.pose(child).translation), Vec3::ZERO];
        [parent, child].into_iter().for_each(|part| mark_jointed(world.body_mut(part)));
        let joint = JointConstraint { anchors, ..JointConstraint::default() };
        Self { parent, child, constraint: world.constraints.joints.insert([parent.body, child.body], joint) }
    }

    /// The child's rotation in the parent's space.
    pub fn rotation(&self, world: &World) -> Quat {
        world.pose(self.parent).rotation.inverse() * world.pose(self.child).rotation
    }

    /// Holds the child at `anchor` in the parent's space.
    pub fn set_anchor(&self, world: &mut World, anchor: Vec3, softness: JointSoftness) {
        if let Some(joint) = world.constraints.joints.get_mut(self.constraint) {
            (joint.anchors[0], joint.softness) = (anchor, softness);
        }
    }

    /// Keeps the child within `range`, which gives way as far as it must to take in the rotation `allowed`.
    pub fn limit(&self, world: &mut World, range: &JointRange, allowed: Option<Quat>) {
        let (angles, gradients) = range.linearise(self.rotation(world));
        let allowed = allowed.map_or(range.min, |allowed| range.angles(allowed));
        let (below, above) = (range.min.min(allowed) - angles, range.max.max(allowed) - angles);
        if let Some(joint) = world.constraints.joints.get_mut(self.constraint) {
            joint.limits = Some(JointLimits { gradients, below, above });
        }
    }

    pub fn drive(&self, world: &mut World, motor: &Motor) {
        if let Some(joint) = world.constraints.joints.get_mut(self.constraint) {
            joint.drive = AngularDrive::Motor(*motor);
        }
    }
}
