//! The player's body: two palms and a torso that chase the trackers, and arms between them.
//!
//! ```text
//! trackers --tracking--> head, hands --stance--> torso target --chase--> torso --+--gait--> feet
//!                              `--------------------------------chase--> palms --+--reach--> arms
//! ```

mod arm;
mod arm_estimate;
mod avatar;
mod boundaries;
mod controller;
mod default_mesh;
pub mod default_shapes;
mod drawn_pose;
mod gait;
mod grip;
mod grip_markers;
mod hand;
mod head_touch;
mod hug_feedback;
mod playback;
mod posture;
mod proportions;
mod recording;
mod remote;
mod snapshot;
mod step;
mod torso_estimate;
mod touch_surface;
mod tracker_drive;
mod tracker_filter;
mod tracking;
mod tug;
mod view_mask;

use crate::body::ragdoll::Leader;
use crate::body::{BodyEvent, Consent, ContactLog};
use crate::core::math::{Pose, Quat, Vec3};
use crate::physics::{
    BodyId, BoundingVolume, Bounds, BoundsExt, Hull, Layers, Owner, PartHandle, Rider, SceneryId, World,
};
use crate::rig::FingerCurls;
use crate::{Part, Side};
pub use avatar::Avatar;
pub use boundaries::{Boundaries, PeerRule};
pub use controller::{ControllerPose, HandInput};
pub use default_mesh::{DefaultMesh, Finish};
pub use drawn_pose::DrawnPose;
use gait::Gait;
use hand::Hand;
pub(crate) use hug_feedback::Hugged;
pub use playback::Playback;
pub(crate) use posture::Posture;
pub use proportions::Proportions;
use rapier3d::prelude::RigidBodyHandle;
pub use recording::{MAX_RECORDING_BYTES, Recording, Sample};
pub(crate) use remote::Footing;
pub use remote::{HeldKind, PlayerPose};
use std::sync::Arc;
use torso_estimate::TorsoEstimate;
use tracker_drive::TrackerDrive;
pub use tracker_filter::HandSource;
use tracker_filter::TrackerFilter;
use tracking::Tracking;
pub use tracking::{TrackedJoints, Trackers};
use tug::Tugs;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerSettings {
    pub hand_max_force: f32,
    pub torso_max_force: f32,
    pub physical_arms: bool,
    /// Whether closing a hand grabs.
    pub grab_on_squeeze: bool,
    /// Whether the arms are drawn in a clean wrap during a hug.
    pub eases_hug_arms: bool,
    /// How far a hold on the torso stretches before it breaks.
    pub tug_break_distance: f32,
    /// In real metres.
    pub proportions: Proportions,
    pub layers: Layers,
    /// The camera's, in metres.
    pub near_plane: f32,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            hand_max_force: 90.0,
            torso_max_force: 250.0,
            physical_arms: true,
            grab_on_squeeze: true,
            eases_hug_arms: false,
            tug_break_distance: 0.5,
            proportions: Proportions::default(),
            layers: Layers::default(),
            near_plane: 0.05,
        }
    }
}

pub struct Player {
    pub settings: PlayerSettings,
    /// The poses for the coming tick. The host sets them, as a rule through [`Self::track`].
    pub trackers: Trackers,
    /// `None` while the player allows everything.
    pub consent: Option<Arc<Consent>>,
    pub boundaries: Boundaries,
    remote: Option<remote::Remote>,
    id: BodyId,
    /// In world metres.
    proportions: Proportions,
    filter: TrackerFilter,
    tracking: Tracking,
    stance: TorsoEstimate,
    posture: posture::PostureEstimate,
    gait: Gait,
    rider: Rider,
    torso: TrackerDrive,
    hands: [Hand; 2],
    tugs: Tugs,
    hug_feedback: hug_feedback::HugFeedback,
    view_mask: view_mask::ViewMask,
    touch_surface: Option<touch_surface::TouchSurface>,
    contact_log: ContactLog,
    /// What has happened since the last tick ended.
    events: Vec<BodyEvent>,
}

impl Player {
    pub(crate) fn new(world: &mut World, id: BodyId, trackers: Trackers) -> Self {
        let proportions = Proportions::default().scaled(trackers.scale);
        let tracking = Tracking::new(&trackers, &proportions);
        let stance = TorsoEstimate::new(&tracking, &proportions);
        let torso = TrackerDrive::torso(world, id, stance.chest, &proportions);
        let hands = Side::BOTH.map(|side| {
            let palm = tracking.hand(side).unwrap_or(proportions.resting_palm(stance.chest, side));
            Hand::new(world, id, side, [stance.chest, palm], &proportions)
        });
        let (settings, tugs, hug_feedback, view_mask, contact_log, events) = Default::default();
        Self {
            settings,
            trackers,
            consent: None,
            boundaries: Boundaries::default(),
            remote: None,
            id,
            proportions,
            filter: TrackerFilter::default(),
            tracking,
            stance,
            posture: Default::default(),
            gait: Gait::new(),
            rider: Rider::default(),
            torso,
            hands,
            tugs,
            hug_feedback,
            view_mask,
            touch_surface: None,
            contact_log,
            events,
        }
    }

    pub(crate) fn remove(self, world: &mut World) {
        self.handles().for_each(|(_, handle)| world.remove_part(handle));
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    pub fn proportions(&self) -> &Proportions {
        &self.proportions
    }

    /// The height of the floor under the body.
    pub fn floor_height(&self) -> f32 {
        self.trackers.origin.translation.y + self.posture.floor
    }

    /// Where the headset is.
    pub fn head_pose(&self) -> Pose {
        let trackers = self.newest_trackers();
        trackers.origin * trackers.head.unwrap_or(self.tracking.local_head)
    }

    /// Takes what the runtime reports at the start of a tick.
    pub fn track(&mut self, raw: Trackers, sources: [HandSource; 2], dt: f32) {
        let holding = self.hands.each_ref().map(|hand| hand.held().is_some());
        self.trackers = self.filter.advance(raw, sources, holding, dt);
    }

    /// The parts that a player has. The arms' are only bodies with `physical_arms`.
    pub fn parts() -> impl Iterator<Item = Part> {
        Part::ALL.into_iter().filter(|part| *part == Part::Chest || part.is_arm())
    }

    /// A palm has its controller's grip pose, and the chest faces along -Z as a camera does.
    pub fn part_pose(&self, world: &World, part: Part) -> Option<Pose> {
        let Some(side) = part.side() else {
            let about_face = Pose::from_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
            return (part == Part::Chest).then(|| world.pose(self.torso.handle) * about_face);
        };
        let hand = &self.hands[side as usize];
        match side.arm().iter().position(|of_arm| *of_arm == part)? {
            2 => Some(world.pose(hand.palm.handle)),
            segment => Some(hand.arm.poses(world)[segment]),
        }
    }

    /// Each part that is a body, with its shape and the pose that the shape is given in.
    pub fn hulls(&self, world: &World) -> impl Iterator<Item = (Part, (Pose, Hull))> {
        self.handles().map(|(part, handle)| (part, world.hull(handle)))
    }

    /// The box round the body, the ground under it, and where it is going.
    pub fn bounds(&self, world: &World) -> Bounds {
        let head = self.trackers.head.unwrap_or(self.tracking.local_head).translation;
        // The floor may be below the origin, as far as the legs reach.
        let floor = self.remote.as_ref().map_or(0.0, |remote| remote.pose.footing.floor);
        let underfoot =
            self.trackers.origin * head.with_y((head.y - self.proportions.eye_height()).min(floor));
        let wanted = self
            .trackers
            .world_positions()
            .chain([underfoot])
            .fold(Bounds::new_invalid(), |all, point| all.merged(&Bounds::around(point, 0.0)));
        // After a teleport the body is about to leave its old place, and all that lies between is of no interest.
        let present = world.bounds(self.handles().map(|(_, handle)| handle));
        if present.intersects(&wanted.grown(self.proportions.size)) {
            wanted.merged(&present)
        } else {
            wanted.grown(0.3 * self.proportions.size)
        }
    }

    /// Takes hold of the nearest prop, cloth, rope or character's part. If there is none, it goes on trying for a moment.
    pub fn grab(&mut self, world: &mut World, side: Side) -> bool {
        self.hands[side as usize].grab(world, &self.proportions, &mut self.events)
    }

    pub fn release(&mut self, world: &mut World, side: Side) {
        self.hands[side as usize].release(world, &mut self.events);
    }

    pub fn held(&self, side: Side) -> Option<Owner> {
        self.hands[side as usize].held()
    }

    /// The character and the arm that a hand holds, if it holds one below the elbow.
    pub(crate) fn leads(&self, side: Side) -> Option<(BodyId, Side, Leader)> {
        let Owner::Part(id, part) = self.held(side)? else { return None };
        let arm = part.side().filter(|arm| arm.arm()[1..].contains(&part))?;
        Some((
            id,
            arm,
            Leader {
                hand: self.hands[side as usize].palm.target.translation,
                eyes: self.tracking.head().translation,
            },
        ))
    }

    /// How far a part, or else the torso, is kept from where its owner has it, in metres at size 1.
    pub(crate) fn lag(&self, world: &World, part: Part) -> f32 {
        part.side().map_or(&self.torso, |side| &self.hands[side as usize].palm).lag(world)
            / self.proportions.size
    }

    /// Gives a controller a short vibration, as a blow of this many newtons would.
    pub(crate) fn pulse(&mut self, side: Side, force: f32) {
        self.hands[side as usize].blow = self.hands[side as usize].blow.max(force);
    }

    pub fn curls(&self, side: Side) -> FingerCurls {
        self.hands[side as usize].curls
    }

    pub(crate) fn attach(&mut self, world: &mut World, by: Owner, body: RigidBodyHandle) {
        self.tugs.attach(world, self.torso.handle, by, body);
    }

    /// Keeps a rope on the torso for the coming step. False once it has broken free or been detached.
    pub(crate) fn leash(&mut self, world: &mut World, by: Owner, is_new: bool, lead: tug::Lead) -> bool {
        if is_new {
            self.attach(world, by, lead.0);
        }
        self.tugs.reroute(world, by, lead)
    }

    /// The middle of the skull, which only cloth and rope collide with.
    pub(crate) fn skull(&self) -> Pose {
        self.tracking.head() * Pose::from_translation(Vec3::new(0.0, 0.02, 0.06) * self.proportions.size)
    }

    pub(crate) fn tension(&self, world: &World, by: Owner) -> f32 {
        self.tugs.tension(world, by)
    }

    /// Says that a hand could grab cloth or a rope before the next step. It takes the nearest.
    pub(crate) fn offer(&mut self, side: Side, thing: SceneryId, distance: f32) {
        let offer = &mut self.hands[side as usize].offer;
        *offer = offer.filter(|other| other.1 < distance).or(Some((thing, distance)));
    }

    /// Says that a hand could take a prop from a character's before the next step.
    pub(crate) fn offer_prop(&mut self, side: Side, prop: SceneryId) {
        self.hands[side as usize].offered_prop = Some(prop);
    }

    /// The prop that a hand has closed on, and that its holder has yet to give up.
    pub(crate) fn claimed_prop(&self, side: Side) -> Option<SceneryId> {
        self.hands[side as usize].claimed_prop
    }

    /// Frees the torso from each holder that `is_meant`.
    pub fn detach(&mut self, world: &mut World, is_meant: impl Fn(Owner) -> bool) {
        self.tugs.detach(world, is_meant, &mut self.events);
    }

    /// Lets go of everything, and reports that and the end of each contact.
    pub(crate) fn close_events(&mut self, world: &mut World, events: &mut Vec<BodyEvent>) {
        self.hands.iter_mut().for_each(|hand| hand.release(world, &mut self.events));
        self.detach(world, |_| true);
        events.append(&mut self.events);
        self.contact_log.close(events);
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = (Part, PartHandle)> {
        let sides = self.hands.iter().flat_map(|hand| {
            let arm = hand.side.arm().into_iter().zip(hand.arm.handles());
            arm.chain([(hand.side.hand(), hand.palm.handle)])
        });
        sides.chain([(Part::Chest, self.torso.handle)])
    }
}
