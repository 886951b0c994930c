//! Reads one hand from its controller and its hand tracker, and decides which of them to believe.
//!
//! This runs in every tick and every frame, and a cast or a new name costs as much as ten calls. So both are kept.

use crate::convert::{pose, vec3};
use embrace_sim::Side;
use embrace_sim::body::player::{ControllerPose, HandInput, HandSource};
use embrace_sim::core::math::Pose;
use glam::Vec2;
use godot::classes::xr_hand_tracker::{HandJoint, HandTrackingSource};
use godot::classes::xr_pose::TrackingConfidence;
use godot::classes::{XrHandTracker, XrNode3D, XrPose, XrPositionalTracker, XrServer, XrTracker};
use godot::prelude::*;

/// The profile of a controller that has been put down. Its poses and inputs then keep their last values.
const UNBOUND: &str = "/interaction_profiles/none";

/// A tracker's name, and the tracker that last had it, as a `T` if it is one.
pub(super) struct NamedTracker<T: Inherits<XrTracker>> {
    name: StringName,
    last: Option<(InstanceId, Option<Gd<T>>)>,
}

impl<T: Inherits<XrTracker>> NamedTracker<T> {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), last: None }
    }

    pub fn get(&mut self) -> Option<&Gd<T>> {
        let tracker = XrServer::singleton().get_tracker(&self.name);
        self.last.take_if(|last| Some(last.0) != tracker.as_ref().map(Gd::instance_id_unchecked));
        let tracker = tracker?;
        self.last.get_or_insert_with(|| (tracker.instance_id(), tracker.try_cast().ok())).1.as_ref()
    }
}

/// A pose of which only the orientation is known arrives as tracked, at exactly zero.
pub(super) fn has_position(pose: &Gd<XrPose>) -> bool {
    pose.get_has_tracking_data() && pose.get_transform().origin != Vector3::ZERO
}

/// A tracker has given a transform that is mirrored, flattened or not finite.
pub(super) struct BadPose;

type Reading = Result<Option<(HandInput, HandSource)>, BadPose>;

pub(super) struct HandDevices {
    side: Side,
    controller: NamedTracker<XrPositionalTracker>,
    bare_hand: NamedTracker<XrHandTracker>,
    /// The followed node is on the hand tracker.
    prefers_bare_hand: bool,
    /// The pose that the followed node shows.
    shown_pose: StringName,
    grip: StringName,
    trigger: StringName,
    stick: StringName,
    default_pose: StringName,
    unbound: GString,
}

impl HandDevices {
    pub fn new(side: Side) -> Self {
        Self {
            side,
            controller: NamedTracker::new(side.pick("left_hand", "right_hand")),
            bare_hand: NamedTracker::new(side.pick("/user/hand_tracker/left", "/user/hand_tracker/right")),
            prefers_bare_hand: false,
            shown_pose: "default".into(),
            grip: "grip".into(),
            trigger: "trigger".into(),
            stick: "primary".into(),
            default_pose: "default".into(),
            unbound: UNBOUND.into(),
        }
    }

    /// Takes the node's tracker in place of the usual one of its kind.
    pub fn follow(&mut self, node: &Gd<XrNode3D>) {
        let name = node.get_tracker();
        if name != self.controller.name && name != self.bare_hand.name {
            let tracker = XrServer::singleton().get_tracker(&name);
            *self = Self::new(self.side);
            match tracker.is_some_and(|tracker| tracker.is_class("XRHandTracker")) {
                true => self.bare_hand.name = name.clone(),
                false => self.controller.name = name.clone(),
            }
        }
        (self.prefers_bare_hand, self.shown_pose) = (name == self.bare_hand.name, node.get_pose_name());
    }

    fn bound_controller(&mut self) -> Option<Gd<XrPositionalTracker>> {
        self.controller.get().filter(|tracker| tracker.get_tracker_profile() != self.unbound).cloned()
    }

    /// Relative to the origin. `None` while neither device tracks the hand.
    pub fn read(&mut self, world_scale: f32) -> Reading {
        let controller = self.read_controller(world_scale)?;
        let Some(tracker) = self.bare_hand.get().filter(|tracker| tracker.get_has_tracking_data()).cloned()
        else {
            return Ok(controller);
        };
        // While the cameras see a bare hand, a controller is either put down or only imitated from that hand.
        let is_bare =
            self.prefers_bare_hand || tracker.get_hand_tracking_source() == HandTrackingSource::UNOBSTRUCTED;
        let hand = match read_joints(&tracker, self.side, world_scale) {
            None => tracker
                .get_pose(&self.default_pose)
                .filter(has_position)
                .map(|palm| self.grip_at(&palm, ControllerPose::PalmJoint, world_scale))
                .transpose()?
                .map(|grip| HandInput::from_controller(grip, 0.0, 0.0)),
            joints => joints,
        };
        Ok(match (controller, hand) {
            (Some((controller, source)), Some(hand)) if !is_bare => {
                Some((controller.with_fingers_of(hand), source))
            }
            (Some((controller, _)), Some(hand)) => Some((
                HandInput { grip: hand.grip, ..controller.with_fingers_of(hand) },
                HandSource::BareHand,
            )),
            (controller, hand) => controller.or(hand.map(|hand| (hand, HandSource::BareHand))),
        })
    }

    /// The grip pose, whichever pose the node shows, or failing that an estimate from the node's own.
    fn read_controller(&mut self, world_scale: f32) -> Reading {
        let Some(tracker) = self.bound_controller() else { return Ok(None) };
        let tracked = |name: &StringName| tracker.get_pose(name).filter(has_position);
        let found = tracked(&self.grip).map(|grip| (grip, ControllerPose::Grip)).or_else(|| {
            let kind = match self.shown_pose.to_string().as_str() {
                "aim" => ControllerPose::Aim,
                "palm" => ControllerPose::Palm,
                _ => ControllerPose::Grip,
            };
            Some((tracked(&self.shown_pose)?, kind))
        });
        let Some((found, kind)) = found else { return Ok(None) };
        let axis = |name: &StringName| tracker.get_input(name).try_to_relaxed().unwrap_or(0.0);
        let source = match found.get_tracking_confidence() {
            TrackingConfidence::HIGH => HandSource::Controller,
            _ => HandSource::InferredController,
        };
        let grip = self.grip_at(&found, kind, world_scale)?;
        Ok(Some((HandInput::from_controller(grip, axis(&self.grip), axis(&self.trigger)), source)))
    }

    fn grip_at(&self, found: &Gd<XrPose>, kind: ControllerPose, world_scale: f32) -> Result<Pose, BadPose> {
        let offset = kind.to_grip(self.side);
        Ok(pose(found.get_adjusted_transform()).ok_or(BadPose)?
            * Pose::from_parts(offset.translation * world_scale, offset.rotation))
    }

    /// The fingers alone, for a hand whose pose comes from a plain node.
    pub fn fingers(&mut self, world_scale: f32) -> Option<HandInput> {
        read_joints(
            self.bare_hand.get().filter(|tracker| tracker.get_has_tracking_data())?,
            self.side,
            world_scale,
        )
    }

    pub fn stick(&mut self) -> Vec2 {
        let stick = self
            .bound_controller()
            .and_then(|tracker| tracker.get_input(&self.stick).try_to::<Vector2>().ok());
        stick.filter(|stick| stick.is_finite()).map_or(Vec2::ZERO, |stick| Vec2::new(stick.x, stick.y))
    }

    /// A hand tracker has no motor, so this always goes to the controller.
    pub fn vibrate(&mut self, amplitude: f32, seconds: f64) {
        if let Some(mut interface) =
            self.bound_controller().and(XrServer::singleton().get_primary_interface())
        {
            interface.trigger_haptic_pulse(
                "haptic",
                &self.controller.name,
                0.0,
                amplitude.into(),
                seconds,
                0.0,
            );
        }
    }
}

fn read_joints(tracker: &Gd<XrHandTracker>, side: Side, world_scale: f32) -> Option<HandInput> {
    /// The first of the four joints that are read from each finger, in `XRHandTracker`'s numbering.
    const FIRST_JOINTS: [i32; 5] = [2, 7, 12, 17, 22];
    let frame = XrServer::singleton().get_reference_frame();
    let joint =
        |joint: HandJoint| vec3(frame * (tracker.get_hand_joint_transform(joint).origin * world_scale));
    let fingers =
        FIRST_JOINTS.map(|first| [0, 1, 2, 3].map(|along| joint(HandJoint::from_ord(first + along))));
    HandInput::from_joints(side, joint(HandJoint::WRIST), &fingers)
}
