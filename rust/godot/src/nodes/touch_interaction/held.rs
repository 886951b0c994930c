//! A prop while a character has it. It follows the hands, and its own physics waits.

use super::twin::RiggedTwin;
use crate::bridge::prop;
use crate::convert::{pose, transform, vector3};
use embrace_sim::core::math::{Pose, Vec3};
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

pub struct Held {
    node: Gd<Node3D>,
    /// Its transform without its pose, which is its scale.
    stretch: Transform3D,
    twin: Option<RiggedTwin>,
    parent: Option<InstanceId>,
    was_frozen: bool,
}

impl Held {
    pub fn take(node: Gd<Node3D>) -> Self {
        prop::set_held(node.instance_id(), true);
        let place = node.get_global_transform();
        let stretch =
            pose(place).map_or(Basis::IDENTITY, |pose| transform(pose.inverse()).basis * place.basis);
        Self {
            stretch: Transform3D::new(stretch, Vector3::ZERO),
            twin: RiggedTwin::of(&node),
            parent: parent_of(&node),
            was_frozen: is_frozen(&node),
            node,
        }
    }

    pub fn node(&self) -> Option<Gd<Node3D>> {
        self.node.is_instance_valid().then(|| self.node.clone())
    }

    /// Whether a script has taken it, by freezing it or giving it another parent.
    pub fn is_claimed(&mut self) -> bool {
        let Some(node) = self.node() else { return false };
        let was_frozen = std::mem::replace(&mut self.was_frozen, is_frozen(&node));
        (self.was_frozen && !was_frozen) || (node.is_inside_tree() && parent_of(&node) != self.parent)
    }

    pub fn twin(&mut self) -> Option<&mut RiggedTwin> {
        self.twin.as_mut().filter(|_| self.node.is_instance_valid())
    }

    /// A rigid body is made kinematic in the physics server alone, so that a saved scene has it as it was.
    pub fn follow(&mut self, now: Pose) {
        let Some(mut node) = self.node().filter(|node| node.is_inside_tree()) else { return };
        if let Ok(body) = node.clone().try_cast::<RigidBody3D>() {
            set_mode(&body, BodyMode::KINEMATIC);
        }
        node.set_global_transform(transform(now) * self.stretch);
    }

    /// Leaves it at `home`, or else where it is, with the velocity of the floor.
    pub fn release(mut self, home: Option<Pose>, velocity: Vec3) {
        prop::set_held(self.node.instance_id_unchecked(), false);
        let Some(node) = self.node() else { return };
        home.into_iter().for_each(|home| self.follow(home));
        self.twin.into_iter().for_each(RiggedTwin::remove);
        let Ok(mut body) = node.try_cast::<RigidBody3D>() else { return };
        let mode = match (body.is_freeze_enabled(), body.get_freeze_mode(), body.is_lock_rotation_enabled()) {
            (true, FreezeMode::STATIC, _) => BodyMode::STATIC,
            (true, ..) => BodyMode::KINEMATIC,
            (false, _, true) => BodyMode::RIGID_LINEAR,
            (false, _, false) => BodyMode::RIGID,
        };
        set_mode(&body, mode);
        if !body.is_freeze_enabled() {
            body.set_linear_velocity(vector3(velocity));
            body.set_angular_velocity(Vector3::ZERO);
            body.set_sleeping(false);
        }
    }
}

fn parent_of(node: &Gd<Node3D>) -> Option<InstanceId> {
    node.get_parent().map(|parent| parent.instance_id())
}

fn is_frozen(node: &Gd<Node3D>) -> bool {
    node.clone().try_cast::<RigidBody3D>().is_ok_and(|body| body.is_freeze_enabled())
}

fn set_mode(body: &Gd<RigidBody3D>, mode: BodyMode) {
    let mut server = PhysicsServer3D::singleton();
    if server.body_get_mode(body.get_rid()) != mode {
        server.body_set_mode(body.get_rid(), mode);
    }
}
