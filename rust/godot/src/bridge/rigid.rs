//! Reads a rigid body's state for its twin, and gives it what the twin received.

use crate::convert::{affine, transform, vec3, vector3};
use embrace_sim::core::math::Pose;
use embrace_sim::physics::{ReactionImpulse, RigidState};
use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{Joint3D, PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;

pub fn read(body: Rid, state: &Gd<PhysicsDirectBodyState3D>, pose: Pose, is_anchored: bool) -> RigidState {
    let server = PhysicsServer3D::singleton();
    RigidState {
        pose,
        velocity: vec3(state.get_linear_velocity()),
        spin: vec3(state.get_angular_velocity()),
        mass: 1.0 / state.get_inverse_mass(),
        local_centre: vec3(state.get_center_of_mass_local()),
        inverse_inertia: affine(Transform3D::new(state.get_inverse_inertia_tensor(), Vector3::ZERO))
            .matrix3
            .into(),
        gravity: vec3(state.get_total_gravity()),
        locked: [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]
            .map(|axis| server.body_is_axis_locked(body, axis)),
        is_anchored,
    }
}

pub fn react(state: &mut Gd<PhysicsDirectBodyState3D>, node: Option<Gd<Node3D>>, reaction: &ReactionImpulse) {
    let jump = transform(reaction.jump.unwrap_or(Pose::IDENTITY));
    let place = jump * state.get_transform();
    if reaction.jump.is_some() {
        state.set_transform(place);
    }
    let (velocity, spin) =
        (jump.basis * state.get_linear_velocity(), jump.basis * state.get_angular_velocity());
    state.set_linear_velocity(velocity + vector3(reaction.velocity_change));
    state.set_angular_velocity(spin + vector3(reaction.spin_change));
    state.set_sleep_state(false);

    // Godot shows a body where it was when the tick began, which for a held one is a tick behind the hand.
    if let Some((motion, node)) = reaction.carried_by.zip(node) {
        show(node, transform(motion) * place, reaction);
    }
}

/// Puts the body where its twin is, while Godot's physics is paused.
pub fn follow(
    state: &mut Gd<PhysicsDirectBodyState3D>,
    node: Option<Gd<Node3D>>,
    reaction: &ReactionImpulse,
) {
    state.set_transform(transform(reaction.end_pose));
    state.set_linear_velocity(vector3(reaction.end_velocity));
    state.set_angular_velocity(vector3(reaction.end_spin));
    node.into_iter().for_each(|node| show(node, transform(reaction.end_pose), reaction));
}

/// Moves the node without telling the server, as the body's own sync does.
fn show(mut node: Gd<Node3D>, place: Transform3D, reaction: &ReactionImpulse) {
    if !node.is_inside_tree() {
        return;
    }
    node.set_ignore_transform_notification(true);
    node.set_global_transform(place);
    node.set_ignore_transform_notification(false);
    if reaction.jump.is_some() {
        node.reset_physics_interpolation();
    }
}

/// Whether a `Joint3D` names the body. This walks the whole tree, so ask once for each grab.
pub fn is_jointed(body: &Gd<Node>) -> bool {
    let Some(root) = body.is_inside_tree().then(|| body.get_tree().get_root()).flatten() else {
        return false;
    };
    let joints = root.find_children_ex("*").type_("Joint3D").owned(false).done();
    joints.iter_shared().filter_map(|joint| joint.try_cast::<Joint3D>().ok()).any(|joint| {
        [joint.get_node_a(), joint.get_node_b()]
            .iter()
            .any(|path| !path.is_empty() && joint.get_node_or_null(path).as_ref() == Some(body))
    })
}
