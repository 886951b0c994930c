//! Reads the headset, the controllers and the hand trackers.

use crate::convert::{pose, similarity, vec3};
use embrace_sim::Side;
use embrace_sim::math::Pose;
use embrace_sim::player::{ControllerPose, HandInput, Trackers};
use glam::Vec2;
use godot::classes::xr_hand_tracker::HandJoint;
use godot::classes::{
    XrCamera3D, XrController3D, XrHandTracker, XrNode3D, XrOrigin3D, XrPositionalTracker, XrServer,
};
use godot::prelude::*;

/// The nodes that a body follows: the head, the left hand and the right hand.
pub type TrackedNodes = [Option<Gd<Node3D>>; 3];

/// Fills the gaps in `chosen` from the origin's children.
pub fn find_nodes(origin: &Gd<XrOrigin3D>, chosen: TrackedNodes) -> TrackedNodes {
    let mut nodes = chosen.map(|node| node.filter(|node| node.is_instance_valid() && node.is_inside_tree()));
    if nodes.iter().all(Option::is_some) {
        return nodes;
    }
    for child in origin.get_children().iter_shared() {
        let slot = match child
            .clone()
            .try_cast::<XrNode3D>()
            .map(|node| node.get_tracker().to_string())
            .as_deref()
        {
            Ok("left_hand") => 1,
            Ok("right_hand") => 2,
            _ if child.clone().try_cast::<XrCamera3D>().is_ok() => 0,
            _ => continue,
        };
        nodes[slot] = nodes[slot].take().or(child.try_cast().ok());
    }
    nodes
}

/// The poses, and the name of the first thing whose pose could not be used.
pub fn read(origin: &Gd<XrOrigin3D>, nodes: &TrackedNodes) -> (Option<Trackers>, Option<&'static str>) {
    let Some(place) = similarity(origin.get_global_transform()) else {
        return (None, Some("the XROrigin3D"));
    };
    let world_scale = origin.get_world_scale();
    let mut fault = None;
    let mut checked = |transform: Transform3D, name: &'static str| {
        let relative = pose(transform);
        fault = fault.or(relative.is_none().then_some(name));
        relative
    };
    let in_metres = |pose: Pose| Pose::from_parts(pose.translation * place.scale, pose.rotation);
    let head = nodes[0].as_ref().and_then(|node| checked(relative_to(origin, node), "the head"));
    let hands = Side::BOTH.map(|side| {
        let node = nodes[1 + side as usize].as_ref();
        let controller = node.and_then(|node| {
            let (transform, kind) = controller_pose(origin, node)?;
            let offset = kind.to_grip(side);
            let grip = checked(transform, side.pick("the left hand", "the right hand"))?
                * Pose::from_parts(offset.translation * world_scale, offset.rotation);
            Some(HandInput::from_controller(grip, axis(node, "grip"), axis(node, "trigger")))
        });
        let input = match (controller, tracked_hand(side, world_scale)) {
            (Some(controller), Some(hand)) => HandInput {
                grip: controller.grip,
                curls: hand.curls,
                squeeze: controller.squeeze.max(hand.squeeze),
            },
            (controller, hand) => controller.or(hand)?,
        };
        Some(HandInput { grip: in_metres(input.grip), ..input })
    });
    (
        Some(Trackers {
            origin: place.pose,
            scale: world_scale * place.scale,
            head: head.map(in_metres),
            hands,
        }),
        fault,
    )
}

fn relative_to(origin: &Gd<XrOrigin3D>, node: &Gd<Node3D>) -> Transform3D {
    if node.get_parent() == Some(origin.clone().upcast()) && !node.is_set_as_top_level() {
        node.get_transform()
    } else {
        origin.get_global_transform().affine_inverse() * node.get_global_transform()
    }
}

/// The tracker's grip pose whichever pose the node shows, or failing that the node's own pose.
/// `None` while it is not tracked.
fn controller_pose(origin: &Gd<XrOrigin3D>, node: &Gd<Node3D>) -> Option<(Transform3D, ControllerPose)> {
    let Ok(xr_node) = node.clone().try_cast::<XrNode3D>() else {
        return Some((relative_to(origin, node), ControllerPose::Grip));
    };
    let tracker =
        XrServer::singleton().get_tracker(&xr_node.get_tracker())?.try_cast::<XrPositionalTracker>().ok()?;
    let tracked =
        |name: StringName| Some((tracker.get_pose(&name).filter(|pose| pose.get_has_tracking_data())?, name));
    let (pose, name) = tracked("grip".into()).or_else(|| tracked(xr_node.get_pose_name()))?;
    let kind = match name.to_string().as_str() {
        "aim" => ControllerPose::Aim,
        "palm" => ControllerPose::Palm,
        _ => ControllerPose::Grip,
    };
    Some((pose.get_adjusted_transform(), kind))
}

fn axis(node: &Gd<Node3D>, name: &str) -> f32 {
    node.clone().try_cast::<XrController3D>().map_or(0.0, |controller| controller.get_float(name))
}

/// A controller's thumbstick.
pub fn stick(node: Option<&Gd<Node3D>>) -> Vec2 {
    let controller = node.and_then(|node| node.clone().try_cast::<XrController3D>().ok());
    let stick = controller.map_or(Vector2::ZERO, |controller| controller.get_vector2("primary"));
    Vec2::new(stick.x, stick.y)
}

/// A hand from OpenXR's hand tracking, relative to the origin.
fn tracked_hand(side: Side, world_scale: f32) -> Option<HandInput> {
    /// The first of the four joints that are read from each finger, in `XRHandTracker`'s numbering.
    const FIRST_JOINTS: [i32; 5] = [2, 7, 12, 17, 22];
    let server = XrServer::singleton();
    let tracker = server.get_tracker(side.pick("/user/hand_tracker/left", "/user/hand_tracker/right"))?;
    let tracker =
        tracker.try_cast::<XrHandTracker>().ok().filter(|tracker| tracker.get_has_tracking_data())?;
    let frame = server.get_reference_frame();
    let joint =
        |joint: HandJoint| vec3(frame * (tracker.get_hand_joint_transform(joint).origin * world_scale));
    let fingers =
        FIRST_JOINTS.map(|first| [0, 1, 2, 3].map(|along| joint(HandJoint::from_ord(first + along))));
    HandInput::from_joints(side, joint(HandJoint::WRIST), &fingers)
}
