//! What an `ActiveRagdoll` does in each physics tick and each drawn frame.

use super::{ActiveRagdoll, character};
use crate::bridge::{OwnerKind, skeleton};
use crate::convert::similarity;
use crate::nodes::part_proxy::{self, LOW_LOD_SLACK, PlacedHulls, SLACK};
use crate::nodes::{TouchZone, if_alive, parent_of_type};
use crate::report;
use crate::stage::{BodyHandle, Member, StageMembership, WorldSimulation};
use embrace_sim::body::ragdoll::{Activity, Blueprint, Mode, RagdollSettings, State};
use embrace_sim::content::{Catalogue, ZoneDef};
use embrace_sim::core::math::Similarity;
use embrace_sim::physics::Layers;
use embrace_sim::physics::drive::JointSoftness;
use embrace_sim::rig::RigError;
use embrace_sim::{Character, Part};
use godot::classes::{AnimationPlayer, Engine, Skeleton3D};
use godot::prelude::*;
use std::sync::Arc;

/// Axes whose scales differ by more than this share are not uniform.
const SCALE_TOLERANCE: f32 = 0.02;

impl ActiveRagdoll {
    pub fn skeleton(&self) -> Result<Gd<Skeleton3D>, String> {
        if_alive(&self.joined_skeleton).map_or_else(|| parent_of_type(&self.base()), Ok)
    }

    /// The blueprint for the skeleton as it is now, and where that skeleton is.
    pub(super) fn fit(&mut self) -> Result<(Arc<Blueprint>, Similarity), String> {
        let skeleton = self.skeleton()?;
        let place =
            if skeleton.is_inside_tree() { skeleton.get_global_transform() } else { Transform3D::IDENTITY };
        let root = similarity(place).ok_or(
            "its Skeleton3D's transform is mirrored, flattened or not finite. Give it a positive scale.",
        )?;
        Ok((self.fitting.fit(&skeleton, root.scale, self.given_mass(), &mut self.profile)?, root))
    }

    /// What is less than ideal, and does not stop it working.
    pub(super) fn cautions(&self, blueprint: &Blueprint) -> Vec<String> {
        let mut cautions: Vec<String> = blueprint.mismatches.iter().map(ToString::to_string).collect();
        if let Err(error @ RigError::Unmapped { .. }) = &blueprint.humanoid {
            let assigned: Vec<&str> = blueprint.assigned.iter().map(Part::name).collect();
            let hint = match assigned.len() {
                0 => String::new(),
                _ => format!(" Check the bones that its profile gives to {}.", assigned.join(", ")),
            };
            cautions.push(format!(
                "{error}{hint} Until then it is a ragdoll of bone chains, with no balance. If that is meant, turn off the profile's humanoid." ));
        }
        if matches!(blueprint.humanoid, Err(RigError::NotUpright))
            && self
                .profile
                .as_ref()
                .is_none_or(|profile| profile.bind().humanoid || self.fitting.has_generated(profile))
        {
            cautions.push("it does not stand upright on two legs, so it is a ragdoll of bone chains, with no balance. If that is meant, give it a RagdollProfile and turn off the profile's humanoid.".to_owned());
        }
        let is_uneven = |scale: &Vector3| {
            scale.distance_to(Vector3::splat(blueprint.scale)) > 2.0 * SCALE_TOLERANCE * blueprint.scale
        };
        let scale = self
            .skeleton()
            .ok()
            .filter(|skeleton| skeleton.is_inside_tree())
            .map(|skeleton| skeleton.get_global_basis().get_scale());
        cautions.extend(scale.filter(is_uneven).map(|scale| {
            format!(
                "its Skeleton3D's scale {scale} is not uniform, so the parts will not match the mesh. Scale all axes alike."
            )
        }));
        cautions
    }

    /// Its `TouchZone`s.
    pub fn zones(&self) -> Arc<Catalogue<ZoneDef>> {
        let mut zones = Catalogue::default();
        zones.extend(
            TouchZone::all_of(&self.base())
                .into_iter()
                .filter_map(|zone| Some((zone.get_name().to_string(), zone.bind().read().def()?))),
        );
        Arc::new(zones)
    }

    /// Hands its `TouchZone`s to the sim, as they are now.
    pub fn refresh_zones(&self) {
        let zones = self.zones();
        self.edit(|character| character.ragdoll.zones = zones);
    }

    /// Puts the ragdoll into its world's simulation, if it is not there yet and can be.
    pub fn join(&mut self) -> Option<&StageMembership> {
        if self.membership.is_none() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint()
        {
            let (blueprint, root) = self.fit().ok().filter(|_| self.base().is_active())?;
            self.spawn(blueprint, root);
        }
        self.membership.as_ref()
    }

    fn spawn(&mut self, blueprint: Arc<Blueprint>, root: Similarity) -> Option<()> {
        let (mut pose, skeleton) = (blueprint.skeleton.rest_pose(root), self.skeleton().ok()?);
        skeleton::read_pose(&skeleton, &blueprint.skeleton, &mut pose.local, 0..usize::MAX);
        self.membership = self.membership.take().or_else(|| StageMembership::new(&self.to_gd().upcast()));
        let membership = self.membership.as_ref()?;
        membership.stage_mut().sim.rebuild_character(membership.id, blueprint, pose);
        self.hold.take_if(|hold| !hold.1.is_instance_valid());
        (self.is_hold_new, self.gait_source) = (true, StringName::default());
        self.refresh_zones();
        self.default_character = Some(character::default_character(&skeleton));
        self.joined_skeleton = Some(skeleton);
        self.refresh_attachments();
        Some(())
    }

    fn refresh_attachments(&self) {
        let Some(membership) = &self.membership else { return };
        let attachments = &mut membership.stage_mut().level.attachments;
        attachments.set(
            membership.id,
            OwnerKind::Skeleton,
            self.joined_skeleton.as_ref().map(Gd::instance_id_unchecked),
        );
        attachments.set(
            membership.id,
            OwnerKind::Character,
            self.character_node().map(|node| node.instance_id()),
        );
    }

    fn get_up_clip(&self, from_back: bool) -> Result<Option<(Gd<AnimationPlayer>, StringName)>, String> {
        let clip = if from_back { &self.get_up_back_clip } else { &self.get_up_front_clip };
        if clip.is_empty() {
            return Ok(None);
        }
        let fault = || {
            format!(
                "no AnimationPlayer of its model has the clip \"{clip}\", so it gets up without one. Correct or clear the name."
            )
        };
        Ok(Some((character::player_of(&self.skeleton()?, clip).ok_or_else(fault)?, clip.clone())))
    }

    /// The player and the clip to start, and notes what to go back to.
    pub fn begin_get_up_clip(&mut self, from_back: bool) -> Option<(Gd<AnimationPlayer>, StringName)> {
        let (player, clip) = self.get_up_clip(from_back).ok()??;
        let playing = player.get("current_animation").to_string();
        self.interrupted = Some((player.clone(), StringName::from(&playing)));
        Some((player, clip))
    }

    pub fn settings(&mut self, is_fallen: bool) -> RagdollSettings {
        let mut get_up_clips = [None; 2];
        if is_fallen {
            let clips = [false, true].map(|from_back| self.get_up_clip(from_back));
            let length = |(player, clip): &(Gd<AnimationPlayer>, StringName)| {
                Some(player.get_animation(clip)?.get_length())
            };
            get_up_clips = clips.each_ref().map(|clip| length(clip.as_ref().ok()?.as_ref()?));
            let node = self.node();
            self.clip_error.check(&node, clips.into_iter().try_for_each(|clip| clip.map(drop)));
        }
        RagdollSettings {
            mode: [Mode::Active, Mode::Limp, Mode::Kinematic, Mode::Sensor][self.mode as usize],
            strength: self.strength,
            can_fall: self.can_fall,
            can_sleep: self.can_sleep,
            gets_up_by_itself: self.auto_get_up,
            idles: self.auto_idle,
            get_up_clips,
            softness: JointSoftness { softness: self.limit_softness, error_reduction: self.error_reduction },
            layers: Layers { layer: self.collision_layer as u32, mask: self.collision_mask as u32 },
            ..RagdollSettings::default()
        }
    }

    fn take_hold(&mut self, dt: f32) {
        let is_new = std::mem::take(&mut self.is_hold_new);
        let (Some((part, holder)), Some(membership), true) = (&self.hold, &self.membership, is_new) else {
            return;
        };
        if !holder.is_instance_valid() || !holder.is_inside_tree() {
            self.hold = None;
            return report::error(
                &self.node(),
                "what it is to hang from is not in the tree. Add that first.",
            );
        }
        let WorldSimulation { sim, level, .. } = &mut *membership.stage_mut();
        let piece = level.include(holder, &mut sim.world, dt);
        sim.hang(membership.id, piece.map(|piece| (*part, piece)));
    }

    pub(super) fn draw(&mut self) {
        let (Some(skeleton), Some(membership)) = (&mut self.joined_skeleton, &self.membership) else {
            let skeleton = self.base().get_skeleton();
            return skeleton
                .into_iter()
                .for_each(|mut skeleton| skeleton::write_pose(&mut skeleton, &self.preview));
        };
        let mut stage = membership.stage_mut();
        let Some(Character { ragdoll, .. }) = stage.sim.character_mut(membership.id) else { return };
        if ragdoll.needs_no_drawing() {
            return;
        }
        let is_between_ticks = !ragdoll.is_low_lod() && !Engine::singleton().is_in_physics_frame();
        let fraction = if is_between_ticks {
            Engine::singleton().get_physics_interpolation_fraction() as f32
        } else {
            1.0
        };
        let is_whole = ragdoll.wants_every_bone();
        let (rig, wanted, local) = ragdoll.animation_to_read();
        let bad_bone = skeleton::read_pose(skeleton, rig, local, wanted);
        if self.is_bypassed {
            return;
        }
        ragdoll.write_back(fraction, &mut self.edits);
        drop(stage);
        skeleton::write_pose(skeleton, &self.edits);
        let fault = bad_bone.map_or(Ok(()), |bone| {
            Err(format!(
                "the pose of bone \"{bone}\" is mirrored, far away or not finite, and is ignored. Check what sets it."
            ))
        });
        if is_whole && self.pose_error.concerns(&fault) {
            self.pose_error.warn(&self.node(), fault);
        }
    }

    pub(super) fn draw_face(&mut self) {
        if let (Some(face), Some(skeleton)) =
            (self.face.as_mut().filter(|face| face.is_instance_valid()), &mut self.joined_skeleton)
        {
            face.bind_mut().draw(skeleton);
        }
    }

    /// Follows any change to the rig or the profile, and gives the skeleton's place. `None` if there can be no ragdoll.
    fn keep_fitted(&mut self) -> Option<Similarity> {
        let fitted = self.fit();
        if self.error_latch.concerns(&fitted) {
            self.error_latch.check(&self.node(), fitted.as_ref());
        }
        let (blueprint, root) = fitted.ok().filter(|_| self.base().is_active())?;
        let is_new = self.read(|own, _| Arc::ptr_eq(own.ragdoll.blueprint(), &blueprint)) != Some(true);
        if is_new || self.fitting.has_surveyed() {
            let cautions = self.cautions(&blueprint);
            self.caution
                .warn(&self.node(), if cautions.is_empty() { Ok(()) } else { Err(cautions.join(" Also, ")) });
            self.refresh_zones();
            self.refresh_attachments();
            self.has_listeners = ["contact_started", "contact_ended", "stepped"]
                .into_iter()
                .any(|signal| self.base().has_connections(signal));
        }
        if is_new && self.act(|ragdoll, world| ragdoll.refit(world, &blueprint)) != Some(true) {
            self.spawn(blueprint, root);
        }
        Some(root)
    }
}

#[godot_dyn]
impl Member for ActiveRagdoll {
    fn gather(&mut self, dt: f32) {
        if self.membership.is_none() && self.waits_for_first_fit() {
            return;
        }
        let (is_due, state) = self
            .read(|own, _| (own.ragdoll.is_survey_due(), own.ragdoll.state()))
            .unwrap_or((true, State::Standing));
        let is_reshaping = self.fitting.is_reshaping();
        if is_reshaping {
            self.wake_if(true);
            self.fitting.reshape(&self.profile);
        }
        let resting = self.joined_skeleton.as_ref().filter(|_| !is_due && !is_reshaping);
        let root = resting.and_then(|skeleton| similarity(skeleton.get_global_transform()));
        let Some(root) = root.or_else(|| self.keep_fitted()) else { return self.leave() };
        let (settings, is_on_floor) =
            (self.settings(state == State::Fallen), self.is_carried_by_game() == Some(true));
        self.act(|ragdoll, _| {
            (ragdoll.settings, ragdoll.activity) = (settings, Activity::Running);
            ragdoll.set_root(root, is_on_floor);
            if self.has_listeners {
                ragdoll.watch();
            }
        });
        if let Some(membership) = self.membership.as_ref().filter(|_| std::mem::take(&mut self.is_bypassed)) {
            membership.stage_mut().sim.restart_from_animation(membership.id);
        }
        self.finish_restoring();
        self.refresh_gait();
        self.take_hold(dt);
        self.membership.iter().for_each(|membership| membership.request_step(dt));
    }

    fn publish(&mut self) {
        if self.read(|own, _| own.ragdoll.is_fresh() && !own.ragdoll.is_suspended()) == Some(false) {
            return;
        }
        self.move_character();
        let is_following_clip =
            self.read(|character, _| character.ragdoll.is_following_get_up_clip()) == Some(true);
        if let Some((mut player, clip)) = self
            .interrupted
            .take_if(|_| !is_following_clip)
            .filter(|(player, clip)| player.is_instance_valid() && !clip.is_empty())
        {
            player.call_deferred("play", &[clip.to_variant(), 0.3.to_variant()]);
        }
        let (Some(membership), Some(blueprint)) = (&self.membership, self.fitting.current()) else { return };
        let mut hulls = PlacedHulls::default();
        let Some(slack) = self.read(|Character { ragdoll, .. }, world| {
            ragdoll
                .blueprint()
                .parts()
                .for_each(|part| hulls[part as usize] = Some(ragdoll.hull(world, part)));
            if ragdoll.is_low_lod() { LOW_LOD_SLACK } else { SLACK }
        }) else {
            return;
        };
        let created = self
            .proxies
            .update(membership, self.proxy_layer as u32, &hulls, slack, |part| blueprint.name(part).into());
        if !created.is_empty() {
            part_proxy::adopt(&mut self.base_mut(), created);
        }
    }

    fn handle(&self) -> Option<BodyHandle> {
        self.membership.as_ref().map(StageMembership::handle)
    }

    /// A character that is disabled stays so through a pause.
    fn suspend(&mut self, activity: Activity) {
        let (Some(membership), Some(before)) = (&self.membership, self.read(|own, _| own.ragdoll.activity))
        else {
            return;
        };
        if before == activity || before == Activity::Disabled {
            return;
        }
        self.edit(|own| own.ragdoll.activity = activity);
        if activity == Activity::Disabled {
            membership.close_events(false);
            self.proxies.clear(membership);
            let is_idle = self
                .read(|own, _| own.ragdoll.state() == State::Standing && own.toucher.held_pose().is_none());
            self.is_bypassed =
                is_idle == Some(true) && self.skeleton().is_ok_and(|skeleton| skeleton.can_process());
        }
    }

    fn rejoin(&mut self) {
        self.membership.iter().for_each(|membership| membership.rejoin(&self.to_gd().upcast()));
        self.default_character = self.joined_skeleton.as_ref().map(character::default_character);
        self.refresh_attachments();
    }

    fn leave(&mut self) {
        self.membership.iter().for_each(|membership| membership.close_events(true));
        self.hold.take_if(|_| self.membership.is_some());
        (self.joined_skeleton, self.is_bypassed) = (None, false);
        self.membership.take().iter().for_each(|membership| self.proxies.clear(membership));
    }
}
