//! A prop's way into a character's hands, and out of them.

use super::carry::CarriedProp;
use super::plan::Plan;
use super::playback::TouchPhase;
use super::request::Task;
use super::{Outcome, Prop, TouchContext, Toucher};
use crate::body::ragdoll::RagdollView;
use crate::body::saved_state::SavedCarry;
use crate::core::math::{Pose, Vec3, move_toward};
use crate::physics::SceneryId;
use crate::{Event, Side};

impl Toucher {
    /// Where the prop that it carries is.
    pub fn held_pose(&self) -> Option<Pose> {
        self.carry.as_ref().filter(|carry| !carry.is_dropped).map(|carry| carry.pose)
    }

    /// Where the last prop that it let go of was put back. `None` if that was dropped.
    pub fn returned_to(&self) -> Option<Pose> {
        self.returned_to
    }

    pub(crate) fn save(&self, root: Pose) -> Option<SavedCarry> {
        self.carry.as_ref().filter(|carry| !carry.is_dropped).map(|carry| carry.save(root))
    }

    /// Forgets any touch, and holds `carried` or nothing.
    pub(crate) fn restore(
        &mut self,
        carried: Option<(&SavedCarry, Prop)>,
        root: Pose,
        events: &mut Vec<Event>,
    ) {
        self.close_events(events);
        (self.playback, self.returned_to) = (None, None);
        self.carry = carried.map(|(saved, prop)| CarriedProp::restore(saved, prop, root));
    }

    /// Drops every order with no report. It keeps its prop.
    pub(crate) fn forget_orders(&mut self) {
        (self.playback, self.next, self.hug) = Default::default();
    }

    /// The prop that it carries, as it was when it took that.
    pub(crate) fn prop(&self) -> Option<&Prop> {
        self.carry.as_ref().map(|carry| &carry.prop)
    }

    pub fn holds_with(&self, side: Side) -> bool {
        self.carry
            .iter()
            .filter(|carry| !carry.is_dropped)
            .flat_map(|carry| &carry.hands)
            .any(|hand| hand.side == side)
    }

    /// Opens the hands that hold a prop, wherever they are. Any order that concerns the prop stops.
    pub fn drop_prop(&mut self) {
        if self
            .playback
            .iter()
            .chain(&self.next)
            .any(|playback| matches!(playback.request.task, Task::PickUp(..) | Task::PutDown(_) | Task::Give))
        {
            self.stop();
        }
        self.carry.iter_mut().for_each(|carry| carry.is_dropped = true);
    }

    /// Lets go of its prop, which someone else has now. That completes a `give`.
    pub fn hand_over(&mut self) {
        let gives = self.playback.iter_mut().filter(|playback| matches!(playback.request.task, Task::Give));
        gives.for_each(|playback| playback.end(Outcome::Completed));
        self.drop_prop();
    }

    pub(super) fn is_giving(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| matches!(playback.request.task, Task::Give))
    }

    /// Whether it holds its prop out for someone to take.
    pub fn is_offering_prop(&self) -> bool {
        self.is_giving() && self.playback.as_ref().is_some_and(|playback| playback.phase == TouchPhase::Hold)
    }

    /// Whether it is on its way to a prop.
    pub fn is_fetching(&self) -> bool {
        self.playback.iter().chain(&self.next).any(|playback| {
            matches!(playback.request.task, Task::PickUp(..))
                && playback.outcome.is_none_or(|outcome| outcome == Outcome::Completed)
        })
    }

    /// Says where the prop that it is fetching is now. Its floor has moved by `floor_step` since the last tick, which the touch has yet to follow.
    pub fn track_prop(&mut self, pose: Pose, floor_step: Vec3) {
        let pose = pose.append_translation(-floor_step);
        self.playback
            .iter_mut()
            .chain(&mut self.next)
            .filter(|playback| playback.phase <= TouchPhase::Hold)
            .for_each(|playback| playback.track_prop(pose));
    }

    pub(crate) fn carries(&self, piece: SceneryId) -> bool {
        self.carry.as_ref().is_some_and(|carry| !carry.is_dropped && carry.prop.pieces.contains(&piece))
    }

    /// The body of a prop that a player could take from it, with a palm at `point`.
    pub(crate) fn prop_within_reach(&self, point: Vec3) -> Option<SceneryId> {
        /// From the middle of the palm, in metres.
        const REACH: f32 = 0.08;
        let carry = self.carry.as_ref().filter(|carry| !carry.is_dropped && carry.prop.is_loose)?;
        carry.prop.pieces.first().copied().filter(|_| carry.prop.distance(carry.pose, point) < REACH)
    }

    /// Gives the body of a prop that it has just taken, once.
    pub(crate) fn newly_taken(&mut self) -> Option<SceneryId> {
        let carry = self.carry.as_mut()?;
        carry.prop.pieces.first().copied().filter(|_| std::mem::take(&mut carry.is_new))
    }

    /// Passes the hands between the touch and the carry, as a prop is taken and put back.
    pub(super) fn handle_prop(&mut self, context: &TouchContext, ragdoll: &RagdollView) {
        /// The hands close on a prop that is put into them, and let go of a dropped one, over this many seconds.
        const GRASPING_TIME: f32 = 0.6;
        let mut lifted = None;
        if let Some(playback) = &mut self.playback {
            let is_done =
                playback.phase == TouchPhase::Release && playback.outcome == Some(Outcome::Completed);
            match &playback.request.task {
                Task::PickUp(prop, _) if is_done && !playback.hands.is_empty() => {
                    let taking = Plan { place: ragdoll.place, ..playback.plan.clone() };
                    let hands = std::mem::take(&mut playback.hands);
                    self.carry = Some(CarriedProp::taken(prop.clone(), hands, context, ragdoll, taking));
                    self.returned_to = None;
                }
                Task::PutDown(prop) if is_done && self.carry.is_some() => {
                    self.returned_to = Some(prop.pose);
                    playback.hands = self.carry.take().map_or(Default::default(), |carry| carry.hands);
                }
                Task::PutDown(prop) => self.carry.iter_mut().for_each(|carry| carry.lifted_from = prop.pose),
                _ => {}
            }
            lifted = matches!(playback.request.task, Task::PickUp(..) | Task::PutDown(_))
                .then_some(1.0 - playback.progress);
        }
        let Some(carry) = &mut self.carry else { return };
        carry.lifted = lifted.unwrap_or(1.0);
        carry.grasp = move_toward(carry.grasp, f32::from(!carry.is_dropped), context.dt / GRASPING_TIME);
        self.carry.take_if(|carry| carry.is_dropped && carry.grasp == 0.0);
    }
}
