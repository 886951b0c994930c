//! Finds the nodes that a player's body follows, and reads them.

use super::body_tracker::BodyTracker;
use super::hand_devices::{BadPose, HandDevices, NamedTracker, has_position};
use crate::convert::{pose, similarity};
use embrace_sim::Side;
use embrace_sim::body::player::{HandInput, HandSource, Trackers};
use embrace_sim::core::math::Pose;
use glam::Vec2;
use godot::classes::{XrCamera3D, XrNode3D, XrOrigin3D, XrPositionalTracker};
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
    is_camera: bool,
}

impl Followed {
    fn new(node: Gd<Node3D>) -> Self {
        Self { xr_node: node.clone().try_cast().ok(), is_camera: node.is_class("XRCamera3D"), node }
    }

    fn is_there(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }
}

/// What an [`XrRig`] says at one moment.
#[derive(Default)]
pub struct Reading {
    /// `None` if the origin's transform cannot be used.
    pub trackers: Option<Trackers>,
    pub sources: [HandSource; 2],
    /// The name of the first thing whose pose could not be used.
    pub fault: Option<&'static str>,
}

/// An origin with its head and its hands.
pub struct XrRig {
    origin: Gd<XrOrigin3D>,
    followed: [Option<Followed>; 3],
    /// What the last search went by: the chosen nodes, and the number of the origin's children.
    searched: ([Option<InstanceId>; 3], i32),
    calls: u32,
    headset: NamedTracker<XrPositionalTracker>,
    head_pose: StringName,
    hands: [HandDevices; 2],
    body: BodyTracker,
}

impl XrRig {
    pub fn new(origin: Gd<XrOrigin3D>) -> Self {
        Self {
            origin,
            followed: Default::default(),
            searched: Default::default(),
            calls: 0,
            headset: NamedTracker::new("head"),
            head_pose: "default".into(),
            hands: Side::BOTH.map(HandDevices::new),
            body: BodyTracker::new(),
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
        for (side, followed) in Side::BOTH.into_iter().zip(&self.followed[1..]) {
            let devices = &mut self.hands[side as usize];
            match followed.as_ref().and_then(|followed| followed.xr_node.as_ref()) {
                Some(node) => devices.follow(node),
                None => *devices = HandDevices::new(side),
            }
        }
    }

    pub fn node(&self, which: Tracked) -> Option<&Gd<Node3D>> {
        self.followed[which as usize]
            .as_ref()
            .map(|followed| &followed.node)
            .filter(|node| node.is_instance_valid())
    }

    /// Where the origin is drawn in this frame. With physics interpolation, that is behind its transform.
    pub fn drawn_origin(&mut self) -> Option<Pose> {
        pose(self.origin.get_global_transform_interpolated())
    }

    pub fn read(&mut self) -> Reading {
        let Some(place) = similarity(self.origin.get_global_transform()) else {
            return Reading { fault: Some("the XROrigin3D"), ..Reading::default() };
        };
        let (world_scale, mut reading) = (self.origin.get_world_scale(), Reading::default());
        let in_metres = |pose: Pose| Pose::from_parts(pose.translation * place.scale, pose.rotation);
        let head = self.read_head().unwrap_or_else(|BadPose| {
            reading.fault = Some("the head");
            None
        });
        let hands = Side::BOTH.map(|side| {
            let (input, source) = self.read_hand(side, world_scale).unwrap_or_else(|BadPose| {
                reading.fault = reading.fault.or(Some(side.pick("the left hand", "the right hand")));
                None
            })?;
            reading.sources[side as usize] = source;
            Some(HandInput { grip: in_metres(input.grip), ..input })
        });
        let (scale, head) = (world_scale * place.scale, head.map(in_metres));
        // The body tracker is the headset's wearer's.
        let is_worn = self.followed[Tracked::Head as usize].as_ref().is_some_and(|head| head.is_camera);
        let joints = if is_worn { self.body.read([world_scale, place.scale]) } else { Default::default() };
        Reading { trackers: Some(Trackers { origin: place.pose, scale, head, hands, joints }), ..reading }
    }

    fn read_head(&mut self) -> Result<Option<Pose>, BadPose> {
        let Some(head) = &self.followed[Tracked::Head as usize] else { return Ok(None) };
        let tracked = self
            .headset
            .get()
            .filter(|_| head.is_camera)
            .and_then(|headset| headset.get_pose(&self.head_pose));
        if tracked.is_some_and(|tracked| tracked.get_has_tracking_data() && !has_position(&tracked)) {
            return Ok(None);
        }
        pose(relative_to(&self.origin, &head.node)).ok_or(BadPose).map(Some)
    }

    fn read_hand(
        &mut self,
        side: Side,
        world_scale: f32,
    ) -> Result<Option<(HandInput, HandSource)>, BadPose> {
        let devices = &mut self.hands[side as usize];
        match &self.followed[1 + side as usize] {
            Some(Followed { node, xr_node: None, .. }) => {
                let input = HandInput::from_controller(
                    pose(relative_to(&self.origin, node)).ok_or(BadPose)?,
                    0.0,
                    0.0,
                );
                let input = devices.fingers(world_scale).map_or(input, |hand| input.with_fingers_of(hand));
                Ok(Some((input, HandSource::Controller)))
            }
            Some(_) => devices.read(world_scale),
            None => Ok(devices.fingers(world_scale).map(|hand| (hand, HandSource::BareHand))),
        }
    }

    /// The devices of a hand that follows an `XRNode3D`.
    fn devices(&mut self, side: Side) -> Option<&mut HandDevices> {
        self.followed[1 + side as usize].as_ref()?.xr_node.as_ref()?;
        Some(&mut self.hands[side as usize])
    }

    /// A controller's thumbstick.
    pub fn stick(&mut self, side: Side) -> Vec2 {
        self.devices(side).map_or(Vec2::ZERO, HandDevices::stick)
    }

    pub fn vibrate(&mut self, side: Side, amplitude: f32, seconds: f64) {
        self.devices(side).into_iter().for_each(|devices| devices.vibrate(amplitude, seconds));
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
