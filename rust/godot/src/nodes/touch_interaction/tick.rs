//! What a `TouchInteraction` does in each physics tick.

use super::{Held, TouchInteraction};
use crate::bridge::prop;
use crate::bridge::skeleton::skinned_meshes;
use crate::convert::{pose, vec3};
use crate::nodes::ragdoll_of;
use crate::stage::{self, BodyHandle, GatherOrder, Member, PendingSignal};
use embrace_sim::Character;
use embrace_sim::body::ragdoll::Activity;
use embrace_sim::content::BodyResponse;
use embrace_sim::content::Content;
use embrace_sim::interact::touch::DebugSwitches;
use godot::prelude::*;
use std::sync::Arc;

impl TouchInteraction {
    /// Whether it may make each of [`BodyResponse::ALL`].
    pub fn responses(&self) -> [bool; BodyResponse::ALL.len()] {
        [
            self.react_lean_in,
            self.react_look,
            self.react_flinch,
            self.react_step_back,
            self.react_move_hand_away,
        ]
    }

    /// In m/s. `None` leaves it to the gait.
    pub fn walking_speed(&self) -> Option<f32> {
        Some(self.walk_speed).filter(|speed| *speed > 0.0)
    }

    pub(super) fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    pub(super) fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        ragdoll_of::<Self>(&self.base()).ok()?.bind().edit(edit)
    }

    /// What its simulation has, or else what one would load.
    pub(super) fn content(&self) -> Arc<Content> {
        let own = ragdoll_of::<Self>(&self.base())
            .ok()
            .and_then(|mut ragdoll| Some(ragdoll.bind_mut().join()?.stage().sim.content.clone()));
        own.unwrap_or_else(crate::content::load)
    }

    pub(super) fn debug_switches(&self) -> DebugSwitches {
        DebugSwitches {
            ignores_hull: self.debug_ignore_hull,
            ignores_limits: self.debug_ignore_limits,
            logs_corrections: self.debug_log_corrections,
        }
    }

    pub(super) fn let_go(&mut self) {
        let Some(held) = self.held.take() else { return };
        let prop = held.node().map(|prop| prop.instance_id());
        let at =
            held.node().filter(|prop| prop.is_inside_tree()).map(|prop| vec3(prop.get_global_position()));
        let end = self
            .ragdoll_handle
            .edit(|own| (own.toucher.returned_to(), own.ragdoll.floor_velocity(at.unwrap_or_default())));
        let (home, velocity) = end.unwrap_or_default();
        self.ragdoll_handle.handle().iter().for_each(|handle| handle.set_held(None));
        let guard = self.base_mut();
        held.release(home, velocity);
        drop(guard);
        stage::post(PendingSignal::about(
            self.base().instance_id(),
            "prop_released",
            prop,
            vslice![home.is_some()],
        ));
    }

    /// For a character that has been restored or set up with this prop in its hands, or with none.
    pub fn restore_held(&mut self, prop: Option<Gd<Node3D>>) {
        if self.get_held() != prop {
            self.let_go();
            self.wanted = prop;
            self.ragdoll_handle.look_up::<Self>(&self.node());
            self.publish();
        }
    }
}

#[godot_dyn]
impl Member for TouchInteraction {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Behaviour
    }

    fn gather(&mut self, dt: f32) {
        if self.ragdoll_handle.is_stale() {
            self.ragdoll_handle.look_up::<Self>(&self.node());
        }
        let is_gone = |prop: &mut Gd<Node3D>| !prop.is_instance_valid() || !prop.is_inside_tree();
        let is_lost = self.wanted.take_if(is_gone).is_some()
            || self.held.as_ref().is_some_and(|held| held.node().is_none_or(|prop| !prop.is_inside_tree()));
        let is_claimed = self.held.as_mut().is_some_and(Held::is_claimed);
        let wanted_pose = self.wanted.as_ref().and_then(|prop| pose(prop.get_global_transform()));
        let (debug, answers_offers) = (self.debug_switches(), self.answer_offers);
        let responses = self.responses();
        let are_closed = self.ragdoll_handle.edit(|character| {
            (character.toucher.debug, character.toucher.is_attended) = (debug, true);
            if is_lost {
                character.toucher.drop_prop();
            }
            if is_claimed {
                character.toucher.hand_over();
            }
            if let Some(pose) = wanted_pose {
                character.toucher.track_prop(pose, character.ragdoll.floor_velocity(pose.translation) * dt);
            }
            (character.responses, character.toucher.answers_offers) = (responses, answers_offers);
            character.has_eyes_closed() && character.face.is_none()
        });
        let busy = self
            .ragdoll_handle
            .edit(|own| own.toucher.is_busy().then(|| std::mem::take(&mut own.toucher.guidance)));
        match busy.flatten().map(|guidance| self.guide(guidance, dt)) {
            Some(guidance) => drop(self.ragdoll_handle.edit(|own| own.toucher.guidance = guidance)),
            None => self.walk_target = None,
        }
        let meshes = || {
            let skeleton = self.ragdoll_handle.ragdoll().and_then(|ragdoll| ragdoll.bind().skeleton().ok());
            skeleton.iter().flat_map(skinned_meshes).collect()
        };
        self.eyelids.follow(meshes, &self.eyelid_shapes, are_closed == Some(true), dt);
    }

    fn publishes(&self) -> bool {
        self.held.is_some() || self.wanted.is_some()
    }

    fn publish(&mut self) {
        if !self.publishes() {
            return;
        }
        let Some(pose) = self.ragdoll_handle.edit(|own| own.toucher.held_pose()).flatten() else {
            self.wanted.take_if(|_| self.ragdoll_handle.edit(|own| own.toucher.is_fetching()) == Some(false));
            return self.let_go();
        };
        // The character that it takes the prop from lets go first.
        if self.held.is_none()
            && self.wanted.as_ref().is_some_and(|prop| prop.is_instance_valid() && prop::is_held(prop))
        {
            return;
        }
        let is_offering = self.ragdoll_handle.edit(|own| own.toucher.is_offering_prop()) == Some(true);
        if let Some(mut receiver) = self.receiver.take_if(|_| is_offering).filter(Gd::is_instance_valid) {
            receiver.call_deferred("take", vslice![self.get_held()]);
        }
        let (mut held, wanted) =
            (self.held.take(), self.wanted.take().filter(|prop| prop.is_instance_valid()));
        let is_new = held.is_none();
        // Moving a node and adding one both run user code.
        let guard = self.base_mut();
        held = held.or_else(|| wanted.map(Held::take));
        held.iter_mut().for_each(|held| held.follow(pose));
        drop(guard);
        self.held = held;
        if is_new && let Some(prop) = self.get_held() {
            self.ragdoll_handle.handle().iter().for_each(|handle| handle.set_held(Some(prop.instance_id())));
            stage::post(PendingSignal::about(
                self.base().instance_id(),
                "prop_taken",
                Some(prop.instance_id()),
                &[],
            ));
        }
    }

    fn handle(&self) -> Option<BodyHandle> {
        self.ragdoll_handle.handle().cloned().filter(|_| self.eyelids.are_open())
    }

    /// It keeps its prop while its whole character is disabled.
    fn suspend(&mut self, activity: Activity) {
        match (activity, self.ragdoll_handle.is_running()) {
            (Activity::Disabled, true) => self.leave(),
            (Activity::Disabled, false) => self.eyelids.open(),
            _ => {}
        }
    }

    fn leave(&mut self) {
        self.ragdoll_handle.close_events(self.base().instance_id(), |character, events| {
            character.toucher.close_events(events);
            character.release_hand(events);
            character.toucher.drop_prop();
            character.toucher.is_attended = false;
        });
        self.let_go();
        self.eyelids.open();
        self.ragdoll_handle.leave();
    }
}
