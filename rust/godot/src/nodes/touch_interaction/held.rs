//! A prop while a character has it. It follows the hands, and its own physics waits.

use super::twin::Twin;
use crate::bridge::HELD_META;
use crate::convert::{pose, transform};
use embrace_sim::math::Pose;
use godot::classes::RigidBody3D;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::prelude::*;

pub struct Held {
    node: Gd<Node3D>,
    home: Transform3D,
    /// How a rigid body was frozen before.
    frozen: Option<(bool, FreezeMode)>,
    twin: Option<Twin>,
}

impl Held {
    pub fn take(mut node: Gd<Node3D>) -> Self {
        node.set_meta(HELD_META, &true.to_variant());
        let frozen = node.clone().try_cast::<RigidBody3D>().ok().map(|mut body| {
            let before = (body.is_freeze_enabled(), body.get_freeze_mode());
            body.set_freeze_mode(FreezeMode::KINEMATIC);
            body.set_freeze_enabled(true);
            before
        });
        Self { home: node.get_global_transform(), frozen, twin: Twin::of(&node), node }
    }

    pub fn node(&self) -> Option<Gd<Node3D>> {
        self.node.is_instance_valid().then(|| self.node.clone())
    }

    pub fn twin(&mut self) -> Option<&mut Twin> {
        self.twin.as_mut().filter(|_| self.node.is_instance_valid())
    }

    pub fn follow(&mut self, now: Pose) {
        if let Some((mut node, home)) = self.node().filter(|node| node.is_inside_tree()).zip(pose(self.home))
        {
            node.set_global_transform(transform(now * home.inverse()) * self.home);
        }
    }

    pub fn release(self, is_home: bool) {
        let Some(mut node) = self.node() else { return };
        node.remove_meta(HELD_META);
        self.twin.into_iter().for_each(Twin::remove);
        if is_home && node.is_inside_tree() {
            node.set_global_transform(self.home);
        }
        if let Some(((is_frozen, mode), mut body)) = self.frozen.zip(node.try_cast::<RigidBody3D>().ok()) {
            body.set_freeze_enabled(is_frozen);
            body.set_freeze_mode(mode);
            body.set_linear_velocity(Vector3::ZERO);
            body.set_angular_velocity(Vector3::ZERO);
        }
    }
}
