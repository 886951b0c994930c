//! Reads the headset and the controllers.

use crate::convert::{pose, similarity};
use embrace_sim::Side;
use embrace_sim::math::Pose;
use embrace_sim::player::Trackers;
use godot::classes::{XrCamera3D, XrNode3D, XrOrigin3D, XrPositionalTracker, XrServer};
use godot::prelude::*;

/// The nodes that a body follows: the head, the left hand and the right hand.
pub type TrackedNodes = [Option<Gd<Node3D>>; 3];

/// Fills the gaps in `chosen` from the origin's children.
pub fn find_nodes(origin: &Gd<XrOrigin3D>, chosen: &TrackedNodes) -> TrackedNodes {
    let mut nodes = chosen.clone().map(|node| node.filter(|node| node.is_instance_valid()));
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
    let frame = origin.get_global_transform();
    let Some(place) = similarity(frame) else { return (None, Some("the XROrigin3D")) };
    let mut fault = None;
    let mut local = |transform: Option<Transform3D>, name: &'static str| {
        let relative = pose(transform?);
        fault = fault.or(relative.is_none().then_some(name));
        relative.map(|relative| Pose::from_parts(relative.translation * place.scale, relative.rotation))
    };
    let node = |index: usize| nodes[index].as_ref().filter(|node| node.is_inside_tree());
    let head = local(node(0).map(|node| relative_to(origin, node)), "the head");
    let hands = Side::BOTH.map(|side| {
        local(
            node(1 + side as usize).and_then(|node| grip(origin, node)),
            side.pick("the left hand", "the right hand"),
        )
    });
    (Some(Trackers { origin: place.pose, scale: origin.get_world_scale() * place.scale, head, hands }), fault)
}

fn relative_to(origin: &Gd<XrOrigin3D>, node: &Gd<Node3D>) -> Transform3D {
    if node.get_parent() == Some(origin.clone().upcast()) && !node.is_set_as_top_level() {
        node.get_transform()
    } else {
        origin.get_global_transform().affine_inverse() * node.get_global_transform()
    }
}

/// The grip pose of a hand's node, whichever pose that node shows. `None` while it is not tracked.
fn grip(origin: &Gd<XrOrigin3D>, node: &Gd<Node3D>) -> Option<Transform3D> {
    let Ok(xr_node) = node.clone().try_cast::<XrNode3D>() else { return Some(relative_to(origin, node)) };
    let tracker =
        XrServer::singleton().get_tracker(&xr_node.get_tracker())?.try_cast::<XrPositionalTracker>().ok()?;
    let tracked = |name: &StringName| tracker.get_pose(name).filter(|pose| pose.get_has_tracking_data());
    tracked(&"grip".into())
        .or_else(|| tracked(&xr_node.get_pose_name()))
        .map(|pose| pose.get_adjusted_transform())
}
