//! Reads the headset, the controllers and the hand trackers.
//!
//! This runs in every tick and every frame, and a cast or a new name costs as much as ten calls. So both are kept.

use crate::convert::{pose, similarity, vec3};
use embrace_sim::Side;
use embrace_sim::math::Pose;
use embrace_sim::player::{ControllerPose, HandInput, Trackers};
use glam::Vec2;
use godot::classes::xr_hand_tracker::HandJoint;
use godot::classes::{
    XrCamera3D, XrController3D, XrHandTracker, XrNode3D, XrOrigin3D, XrPositionalTracker, XrServer, XrTracker,
};
use godot::prelude::*;

/// The origin's children are looked through once in this many calls, in case one has been given another tracker.
const SEARCH_INTERVAL: u32 = 32;

#[derive(Clone, Copy)]
pub enum Tracked {
    Head,
    LeftHand,
    RightHand,
}

/// A node that a body follows.
struct Followed {
    node: Gd<Node3D>,
    xr_node: Option<Gd<XrNode3D>>,
    controller: Option<Gd<XrController3D>>,
    tracker: TrackerCast<XrPositionalTracker>,
}

impl Followed {
    fn new(node: Gd<Node3D>) -> Self {
        let (xr_node, controller) = (node.clone().try_cast().ok(), node.clone().try_cast().ok());
        Self { node, xr_node, controller, tracker: TrackerCast(None) }
    }

    fn is_there(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }
}

/// The tracker that last had a name, and that as a `T` if it is one.
struct TrackerCast<T: Inherits<XrTracker>>(Option<(InstanceId, Option<Gd<T>>)>);

impl<T: Inherits<XrTracker>> TrackerCast<T> {
    fn get(&mut self, name: &StringName) -> Option<&Gd<T>> {
        let tracker = XrServer::singleton().get_tracker(name);
        self.0.take_if(|last| Some(last.0) != tracker.as_ref().map(Gd::instance_id_unchecked));
        let tracker = tracker?;
        self.0.get_or_insert_with(|| (tracker.instance_id(), tracker.try_cast().ok())).1.as_ref()
    }
}

struct Names {
    grip: StringName,
    trigger: StringName,
    stick: StringName,
    hand_trackers: [StringName; 2],
}

/// An origin with its head and its hands.
pub struct XrRig {
    origin: Gd<XrOrigin3D>,
    followed: [Option<Followed>; 3],
    /// What the last search went by: the chosen nodes, and the number of the origin's children.
    searched: ([Option<InstanceId>; 3], i32),
    calls: u32,
    hand_trackers: [TrackerCast<XrHandTracker>; 2],
    names: Names,
}

impl XrRig {
    pub fn new(origin: Gd<XrOrigin3D>) -> Self {
        let [grip, trigger, stick, left, right] =
            ["grip", "trigger", "primary", "/user/hand_tracker/left", "/user/hand_tracker/right"]
                .map(StringName::from);
        Self {
            origin,
            followed: Default::default(),
            searched: Default::default(),
            calls: 0,
            hand_trackers: [TrackerCast(None), TrackerCast(None)],
            names: Names { grip, trigger, stick, hand_trackers: [left, right] },
        }
    }

    /// Follows the `chosen` nodes, and fills the gaps from the origin's children. This comes before any reading.
    pub fn find(&mut self, chosen: [&Option<Gd<Node3D>>; 3]) {
        let chosen =
            chosen.map(|node| node.as_ref().filter(|node| node.is_instance_valid() && node.is_inside_tree()));
        let searched =
            (chosen.map(|node| node.map(Gd::instance_id_unchecked)), self.origin.get_child_count());
        let is_due = self.calls.is_multiple_of(SEARCH_INTERVAL);
        self.calls = self.calls.wrapping_add(1);
        if std::mem::replace(&mut self.searched, searched) == searched
            && !is_due
            && self.followed.iter().flatten().all(Followed::is_there)
        {
            return;
        }
        let mut nodes = chosen.map(Option::<&Gd<Node3D>>::cloned);
        for child in self.origin.get_children().iter_shared() {
            let tracker = child.clone().try_cast::<XrNode3D>().map(|node| node.get_tracker().to_string());
            let slot = match tracker.as_deref() {
                Ok("left_hand") => Tracked::LeftHand,
                Ok("right_hand") => Tracked::RightHand,
                _ if child.clone().try_cast::<XrCamera3D>().is_ok() => Tracked::Head,
                _ => continue,
            };
            nodes[slot as usize] = nodes[slot as usize].take().or(child.try_cast().ok());
        }
        for (followed, node) in self.followed.iter_mut().zip(nodes) {
            let id = node.as_ref().map(Gd::instance_id_unchecked);
            *followed = followed
                .take()
                .filter(|last| Some(last.node.instance_id_unchecked()) == id)
                .or_else(|| node.map(Followed::new));
        }
    }

    pub fn node(&self, which: Tracked) -> Option<&Gd<Node3D>> {
        self.followed[which as usize]
            .as_ref()
            .map(|followed| &followed.node)
            .filter(|node| node.is_instance_valid())
    }

    /// The poses, and the name of the first thing whose pose could not be used.
    pub fn read(&mut self) -> (Option<Trackers>, Option<&'static str>) {
        let Some(place) = similarity(self.origin.get_global_transform()) else {
            return (None, Some("the XROrigin3D"));
        };
        let world_scale = self.origin.get_world_scale();
        let mut fault = None;
        let mut checked = |transform: Transform3D, name: &'static str| {
            let relative = pose(transform);
            fault = fault.or(relative.is_none().then_some(name));
            relative
        };
        let in_metres = |pose: Pose| Pose::from_parts(pose.translation * place.scale, pose.rotation);
        let Self { origin, followed: [head, controllers @ ..], hand_trackers, names, .. } = self;
        let head = head.as_ref().and_then(|head| checked(relative_to(origin, &head.node), "the head"));
        let hands = Side::BOTH.map(|side| {
            let controller = controllers[side as usize].as_mut().and_then(|hand| {
                let (transform, kind) = controller_pose(origin, hand, names)?;
                let offset = kind.to_grip(side);
                let grip = checked(transform, side.pick("the left hand", "the right hand"))?
                    * Pose::from_parts(offset.translation * world_scale, offset.rotation);
                let axis =
                    |name| hand.controller.as_ref().map_or(0.0, |controller| controller.get_float(name));
                Some(HandInput::from_controller(grip, axis(&names.grip), axis(&names.trigger)))
            });
            let tracker = hand_trackers[side as usize].get(&names.hand_trackers[side as usize]);
            let input =
                match (controller, tracker.and_then(|tracker| tracked_hand(tracker, side, world_scale))) {
                    (Some(controller), Some(hand)) => HandInput {
                        grip: controller.grip,
                        curls: hand.curls,
                        squeeze: controller.squeeze.max(hand.squeeze),
                    },
                    (controller, hand) => controller.or(hand)?,
                };
            Some(HandInput { grip: in_metres(input.grip), ..input })
        });
        let (scale, head) = (world_scale * place.scale, head.map(in_metres));
        (Some(Trackers { origin: place.pose, scale, head, hands }), fault)
    }

    /// A controller's thumbstick.
    pub fn stick(&self, side: Side) -> Vec2 {
        let controller = self.followed[1 + side as usize].as_ref().and_then(|hand| hand.controller.as_ref());
        let stick = controller.map_or(Vector2::ZERO, |controller| controller.get_vector2(&self.names.stick));
        Vec2::new(stick.x, stick.y)
    }

    pub fn vibrate(&mut self, side: Side, amplitude: f32, seconds: f64) {
        let node = self.followed[1 + side as usize].as_mut().and_then(|hand| hand.xr_node.as_mut());
        if let Some(node) = node.filter(|node| node.is_instance_valid()) {
            node.trigger_haptic_pulse("haptic", 0.0, amplitude.into(), seconds, 0.0);
        }
    }
}

fn relative_to(origin: &Gd<XrOrigin3D>, node: &Gd<Node3D>) -> Transform3D {
    let parent = node.get_parent().map(|parent| parent.instance_id_unchecked());
    if parent == Some(origin.instance_id_unchecked()) && !node.is_set_as_top_level() {
        node.get_transform()
    } else {
        origin.get_global_transform().affine_inverse() * node.get_global_transform()
    }
}

/// The tracker's grip pose whichever pose the node shows, or failing that the node's own pose.
/// `None` while it is not tracked.
fn controller_pose(
    origin: &Gd<XrOrigin3D>,
    hand: &mut Followed,
    names: &Names,
) -> Option<(Transform3D, ControllerPose)> {
    let Some(xr_node) = &hand.xr_node else {
        return Some((relative_to(origin, &hand.node), ControllerPose::Grip));
    };
    let tracker = hand.tracker.get(&xr_node.get_tracker())?;
    let tracked = |name: &StringName| {
        tracker
            .get_pose(name)
            .filter(|pose| pose.get_has_tracking_data())
            .map(|pose| pose.get_adjusted_transform())
    };
    tracked(&names.grip).map(|grip| (grip, ControllerPose::Grip)).or_else(|| {
        let name = xr_node.get_pose_name();
        let kind = match name.to_string().as_str() {
            "aim" => ControllerPose::Aim,
            "palm" => ControllerPose::Palm,
            _ => ControllerPose::Grip,
        };
        Some((tracked(&name)?, kind))
    })
}

/// A hand from OpenXR's hand tracking, relative to the origin.
fn tracked_hand(tracker: &Gd<XrHandTracker>, side: Side, world_scale: f32) -> Option<HandInput> {
    /// The first of the four joints that are read from each finger, in `XRHandTracker`'s numbering.
    const FIRST_JOINTS: [i32; 5] = [2, 7, 12, 17, 22];
    let frame = tracker.get_has_tracking_data().then(|| XrServer::singleton().get_reference_frame())?;
    let joint =
        |joint: HandJoint| vec3(frame * (tracker.get_hand_joint_transform(joint).origin * world_scale));
    let fingers =
        FIRST_JOINTS.map(|first| [0, 1, 2, 3].map(|along| joint(HandJoint::from_ord(first + along))));
    HandInput::from_joints(side, joint(HandJoint::WRIST), &fingers)
}
