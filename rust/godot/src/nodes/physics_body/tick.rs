//! What a `PhysicsBody` does in each physics tick and each drawn frame.

use super::PhysicsBody;
use super::avatar_body::{AvatarBody, AvatarSource};
use super::default_body::DefaultBody;
use super::recording::ticks_per_second;
use super::view_mask::ViewMask;
use crate::bridge::OwnerKind;
use crate::bridge::trackers::{Reading, Tracked, XrRig};
use crate::nodes::part_proxy::{self, LOW_LOD_SLACK, PlacedHulls, SLACK};
use crate::nodes::{ActiveRagdoll, child_of_type, parent_of_type};
use crate::report;
use crate::stage::{Member, StageMembership, WorldSimulation, owner_node};
use embrace_sim::body::player::{PlayerSettings, Proportions, Sample, Trackers};
use embrace_sim::physics::{Layers, Owner};
use embrace_sim::{Part, Side};
use godot::classes::node::InternalMode;
use godot::classes::{Camera3D, CharacterBody3D, Engine};
use godot::prelude::*;

/// A camera may be added this many seconds after the body before its lack is reported.
const CAMERA_GRACE: f32 = 0.5;

/// Each vibration lasts this long, in seconds, and the next tick's replaces it.
const PULSE_LENGTH: f64 = 0.04;

impl PhysicsBody {
    /// The reading, which has no trackers without an origin and a head, and anything that is wrong.
    pub(super) fn read_trackers(&mut self) -> (Reading, Result<(), String>) {
        if self.is_remote {
            return (
                Reading { trackers: self.remote.pose.map(|pose| pose.trackers()), ..Reading::default() },
                Ok(()),
            );
        }
        let rig = self.rig.take().filter(|_| self.membership.is_some());
        let rig = match rig.map_or_else(|| parent_of_type(&self.base()).map(XrRig::new), Ok) {
            Ok(rig) => self.rig.insert(rig),
            Err(fault) => return (Reading::default(), Err(fault)),
        };
        rig.find([&self.head, &self.left_hand, &self.right_hand]);
        if let Some(replay) = &self.replay {
            return (
                Reading { trackers: Some(replay.playback.sample().trackers), ..Reading::default() },
                Ok(()),
            );
        }
        if rig.node(Tracked::Head).is_none() {
            let fault = "it has no head to follow. Add an XRCamera3D beside it, or set its head.";
            return (
                Reading::default(),
                if self.headless_for > CAMERA_GRACE { Err(fault.to_owned()) } else { Ok(()) },
            );
        }
        let reading = rig.read();
        let fault = reading.fault.map_or(Ok(()), |name| {
Err(format!(
"the transform of {name} is mirrored, flattened or not finite, and is ignored. Check what sets it."
))
});
        (reading, fault)
    }

    /// Puts the body into its world's simulation, if it is not there yet and can be.
    pub fn join(&mut self) -> Option<&StageMembership> {
        if self.membership.is_none() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint()
        {
            let trackers = self.read_trackers().0.trackers?;
            let membership = StageMembership::new(&self.to_gd().upcast())?;
            membership.stage_mut().sim.add_player(membership.id, trackers);
            let origin = self.base().get_parent_node_3d().filter(|_| !self.is_remote);
            let capsule = origin.and_then(|origin| child_of_type::<CharacterBody3D>(&origin));
            let roots = [
                (OwnerKind::Character, Some(self.base().instance_id())),
                (OwnerKind::Capsule, capsule.map(|capsule| capsule.instance_id())),
            ];
            roots.into_iter().for_each(|(root, node)| {
                membership.stage_mut().level.attachments.set(membership.id, root, node)
            });
            self.membership = Some(membership);
        }
        self.share_consent();
        self.membership.as_ref()
    }

    fn settings(&self) -> PlayerSettings {
        PlayerSettings {
            hand_max_force: self.hand_max_force,
            torso_max_force: self.torso_max_force,
            physical_arms: self.physical_arms,
            grab_on_squeeze: self.grab_on_squeeze,
            eases_hug_arms: self.ease_hug_arms,
            tug_break_distance: self.tug_break_distance,
            proportions: self
                .replay
                .as_ref()
                .map_or(Proportions::new(self.eye_height, self.arm_length), |replay| {
                    replay.playback.sample().proportions
                }),
            layers: Layers { layer: self.collision_layer as u32, mask: self.collision_mask as u32 },
            near_plane: self
                .camera()
                .map_or(PlayerSettings::default().near_plane, |camera| camera.get_near()),
        }
    }

    fn camera(&self) -> Option<Gd<Camera3D>> {
        self.rig.as_ref()?.node(Tracked::Head)?.clone().try_cast().ok()
    }

    fn mask_view(&mut self) {
        let camera = self.camera().filter(|_| self.view_mask_color.a > 0.0 && self.replay.is_none());
        self.view_mask.take_if(|mask| camera.as_ref().is_none_or(|camera| !mask.covers(camera)));
        if let Some(camera) = camera.filter(|_| self.view_mask.is_none()) {
            // This adds a node, which runs user code.
            let guard = self.base_mut();
            let mask = ViewMask::new(&camera);
            drop(guard);
            self.view_mask = Some(mask);
        }
        let color = self.view_mask_color.with_alpha(self.view_mask_color.a * self.get_view_mask());
        self.view_mask.iter_mut().for_each(|mask| mask.show(color));
    }

    fn gather_copy(&mut self, dt: f32) {
        let stage = self.membership.as_ref().map(StageMembership::stage);
        self.remote.advance(stage.as_ref().map(|stage| &stage.sim.world), dt);
        drop(stage);
        let (Some(pose), is_silent) = (self.remote.pose, self.remote.is_silent()) else { return };
        let (settings, peer) = (self.settings(), self.base().get_multiplayer_authority());
        let Some(membership) = self.join() else { return };
        membership.request_step(dt);
        if let Some(player) = membership.stage_mut().sim.player_mut(membership.id) {
            player.settings = settings;
            player.follow(peer, pose, is_silent, dt);
        }
        self.attach_holders(dt);
    }

    /// Ties on the holders that were attached since the last tick.
    fn attach_holders(&mut self, dt: f32) {
        let Some(membership) = &self.membership else { return };
        for (holder, part) in
            std::mem::take(&mut self.new_holders).into_iter().filter(|holder| holder.0.is_instance_valid())
        {
            let owner = match holder.clone().try_cast::<ActiveRagdoll>() {
                Ok(mut ragdoll) => {
                    ragdoll.bind_mut().join().map(|membership| Owner::Part(membership.id, part))
                }
                Err(_) if !holder.is_inside_tree() => None,
                Err(_) => {
                    let WorldSimulation { sim, level, .. } = &mut *membership.stage_mut();
                    level.include(&holder, &mut sim.world, dt).map(Owner::Scenery)
                }
            };
            if !owner.is_some_and(|owner| membership.stage_mut().sim.attach_to_torso(membership.id, owner)) {
                report::error(
                    &self.node(),
                    &format!(
                        "\"{}\" cannot hold the torso. It must be active, and in the same world.",
                        holder.get_name()
                    ),
                );
            }
        }
    }

    fn vibrate(&mut self) {
        for side in Side::BOTH {
            let amplitude = self.read(|player, _| player.haptic_amplitude(side) * self.haptic_strength);
            if let Some((amplitude, rig)) =
                amplitude.filter(|amplitude| *amplitude > 0.0).zip(self.rig.as_mut())
            {
                rig.vibrate(side, amplitude.min(1.0), PULSE_LENGTH);
            }
        }
    }

    /// A prop that has just been grabbed may say where it is held, and may have colliders attached.
    fn use_grip_markers(&mut self) {
        let held = self.read(|player, _| Side::BOTH.map(|side| player.held(side))).unwrap_or_default();
        let (before, Some(membership)) = (std::mem::replace(&mut self.last_held, held), &self.membership)
        else {
            return;
        };
        for side in Side::BOTH.into_iter().filter(|&side| held[side as usize] != before[side as usize]) {
            let node = held[side as usize]
                .filter(|owner| owner.body().is_none())
                .and_then(|owner| owner_node(owner, &membership.stage().level));
            membership.stage_mut().level.attachments.set(membership.id, OwnerKind::Held(side), node);
            let Some(prop) = node
                .and_then(|node| Gd::<Node3D>::try_from_instance_id(node).ok())
                .filter(|prop| prop.is_inside_tree())
            else {
                continue;
            };
            let (marks, content) =
                (crate::bridge::prop::marks(&prop), membership.stage().sim.content.clone());
            membership
                .stage_mut()
                .sim
                .act(membership.id, |player, world| player.hold_by(world, side, &marks, &content));
        }
    }

    /// Follows the `skeleton` property.
    fn update_avatar(&mut self) {
        let skeleton = self.get_skeleton().filter(|skeleton| skeleton.is_inside_tree());
        let camera = skeleton.as_ref().and_then(|_| self.camera());
        let source = skeleton
            .as_ref()
            .map(|skeleton| AvatarSource::new(skeleton, camera.as_ref(), self.head_layer as u32));
        if source == self.avatar_source {
            let Some(mut mask) = self.avatar.as_mut().and_then(|avatar| avatar.head_mask.take()) else {
                return;
            };
            let guard = self.base_mut();
            mask.survey();
            drop(guard);
            return self
                .avatar
                .iter_mut()
                .zip([mask])
                .for_each(|(avatar, mask)| avatar.head_mask = Some(mask));
        }
        (self.avatar_source, self.avatar) = (source, None);
        let (node, head_layer) = (self.node(), self.head_layer as u32);
        // This adds nodes, which runs user code.
        let guard = self.base_mut();
        let avatar = skeleton.map(|skeleton| AvatarBody::new(skeleton, camera, head_layer)).transpose();
        drop(guard);
        self.avatar = avatar.unwrap_or_else(|error| {
            report::error(&node, &format!("its skeleton cannot be an avatar: {error}"));
            None
        });
        let touch_surface = self.avatar.as_ref().map(AvatarBody::touch_surface);
        if let Some(membership) = &self.membership {
            membership.stage_mut().sim.act(membership.id, |player, _| player.wear(touch_surface));
            membership.stage_mut().level.attachments.set(
                membership.id,
                OwnerKind::Skeleton,
                self.get_skeleton().map(|skeleton| skeleton.instance_id()),
            );
        }
    }

    pub(super) fn draw(&mut self) {
        let newest = self.read_trackers().0.trackers.filter(|_| !self.is_remote);
        let origin = self.rig.as_mut().filter(|_| self.replay.is_none()).and_then(XrRig::drawn_origin);
        let newest = newest.map(|newest| Trackers { origin: origin.unwrap_or(newest.origin), ..newest });
        let drawn = self.read(|player, world| {
            (
                player.drawn_pose(world, &newest.unwrap_or_else(|| player.newest_trackers())),
                *player.proportions(),
            )
        });
        let Some(dummy) = self.dummy.as_mut().filter(|dummy| dummy.root.is_instance_valid()) else { return };
        let drawn = drawn.filter(|_| !self.remote.is_masked);
        dummy.root.set_visible(drawn.is_some());
        let Some((outline, proportions)) = drawn else { return };
        dummy.draw(&outline, &proportions, self.avatar.is_none(), self.ghost_hands && !self.is_remote);
        self.avatar.iter_mut().for_each(|avatar| avatar.draw(&outline, &proportions));
    }
}

#[godot_dyn]
impl Member for PhysicsBody {
    fn gather(&mut self, dt: f32) {
        if self.is_remote {
            return self.gather_copy(dt);
        }
        if let Some(replay) = self.replay.take_if(|replay| !replay.playback.advance(ticks_per_second())) {
            self.base_mut()
                .call_deferred("emit_signal", &["replay_finished".to_variant(), replay.path.to_variant()]);
        }
        let (Reading { trackers, sources, .. }, fault) = self.read_trackers();
        if self.error_latch.concerns(&fault) {
            self.error_latch.check(&self.node(), fault);
        }
        self.headless_for = if trackers.is_none() { self.headless_for + dt } else { 0.0 };
        let (settings, is_replaying) = (self.settings(), self.replay.is_some());
        let Some(membership) = self.join() else { return };
        membership.request_step(dt);
        let sample = membership.stage_mut().sim.player_mut(membership.id).map(|player| {
            player.settings = settings;
            match trackers {
                // A recording has the poses as they were after filtering.
                Some(trackers) if is_replaying => player.trackers = trackers,
                Some(trackers) => player.track(trackers, sources, dt),
                None => {}
            }
            Sample { trackers: player.trackers, proportions: settings.proportions }
        });
        if let Some(Err(fault)) =
            self.recorder.as_mut().zip(sample).map(|(recorder, sample)| recorder.add(&sample))
        {
            self.recorder = None;
            report::error(&self.node(), &fault);
        }
        self.attach_holders(dt);
        self.sender.clock.advance(dt);
    }

    fn publish(&mut self) {
        let mut hulls = PlacedHulls::default();
        let shown = self.read(|player, world| {
            // A ray still finds one who is only drawn, by the torso.
            let parts = player.hulls(world).filter(|hull| player.is_simulated() || hull.0 == Part::Chest);
            parts.for_each(|(part, hull)| hulls[part as usize] = Some(hull));
            (if player.is_simulated() { SLACK } else { LOW_LOD_SLACK }, player.boundaries.is_masked)
        });
        let (slack, is_masked) = shown.unwrap_or((SLACK, false));
        self.show_mask(is_masked);
        let Some(membership) = &self.membership else { return };
        let created = self
            .proxies
            .update(membership, self.proxy_layer as u32, &hulls, slack, |part| part.name().into());
        if !created.is_empty() {
            part_proxy::adopt(&mut self.base_mut(), created);
        }
        if self.dummy.is_none() {
            let root = self.dummy.insert(DefaultBody::new()).root.clone();
            self.base_mut().add_child_ex(&root).internal(InternalMode::BACK).done();
            self.base_mut().set_process_internal(true);
        }
        self.update_avatar();
        self.mask_view();
        self.use_grip_markers();
        if self.replay.is_none() && !self.is_remote && self.base().can_process() {
            self.vibrate();
        }
    }

    fn rejoin(&mut self) {
        self.membership.iter().for_each(|membership| membership.rejoin(&self.to_gd().upcast()));
    }

    fn leave(&mut self) {
        self.membership.iter().for_each(|membership| membership.close_events(true));
        (self.avatar_source, self.avatar, self.view_mask) = (None, None, None);
        self.show_mask(false);
        self.membership.take().iter().for_each(|membership| self.proxies.clear(membership));
    }
}
