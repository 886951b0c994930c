//! Keeps a ragdoll's blueprint in step with its skeleton, its meshes and its profile.

use super::blueprint_cache::{self, FitKey};
use crate::bridge::skeleton;
use crate::resources::{ProfileStamp, RagdollProfile};
use embrace_sim::body::ragdoll::{Blueprint, Profile, ShapedBlueprint};

use godot::classes::{Engine, MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Meshes and the profile are looked at once in this many ticks, since that costs more than a tick should.
const SURVEY_TICKS: u32 = 15;

/// Even with its blueprint at hand a character takes a third of a millisecond to set up, so only this many are in one tick.
const SPAWNS_A_TICK: u32 = 3;

thread_local! {
 /// A physics frame, and the characters that have been set up in it.
 static SPAWNS: Cell<(u64, u32)> = const { Cell::new((0, 0)) };
}

fn spawns_in_this_tick() -> u32 {
    let (frame, count) = SPAWNS.get();
    if frame == Engine::singleton().get_physics_frames() { count } else { 0 }
}

/// What is cheap to check in every tick.
#[derive(Clone, Copy, PartialEq)]
struct FitFingerprint {
    skeleton: InstanceId,
    version: u64,
    children: i32,
    total_mass: Option<f32>,
    profile: Option<InstanceId>,
}

struct Fitted {
    basics: FitFingerprint,
    scale: f32,
    meshes: Vec<Gd<MeshInstance3D>>,
    key: FitKey,
    profile_stamp: Option<ProfileStamp>,
    body: Result<ShapedBlueprint, String>,
}

impl Fitted {
    fn blueprint(&self) -> Result<Arc<Blueprint>, String> {
        self.body.as_ref().map(|body| body.blueprint().clone()).map_err(String::clone)
    }
}

pub struct Fitting {
    fitted: Option<Fitted>,
    /// The profile that was generated, and what it said then. It has no say until it is edited.
    generated: Option<(InstanceId, Profile)>,
    /// The first fit, while that is being made off the tick.
    awaited: Option<FitKey>,
    ticks: u32,
}

impl Default for Fitting {
    fn default() -> Self {
        /// Characters that are made together then survey in different ticks.
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self {
            fitted: None,
            generated: None,
            awaited: None,
            ticks: MADE.fetch_add(1, Ordering::Relaxed) % SURVEY_TICKS,
        }
    }
}

impl Fitting {
    pub fn current(&self) -> Option<&Arc<Blueprint>> {
        self.fitted.as_ref()?.body.as_ref().ok().map(ShapedBlueprint::blueprint)
    }

    /// Whether the profile is the one that was generated, and has not been edited.
    pub fn has_generated(&self, profile: &Gd<RagdollProfile>) -> bool {
        self.generated
            .as_ref()
            .is_some_and(|own| own.0 == profile.instance_id() && profile.bind().read().as_ref() == Ok(&own.1))
    }

    /// Whether it is on its way to the hulls of other blend shape values.
    pub fn is_reshaping(&self) -> bool {
        self.fitted
            .as_ref()
            .is_some_and(|fitted| fitted.body.as_ref().is_ok_and(ShapedBlueprint::is_changing))
    }

    /// Does a tick's work on those. A generated profile follows.
    pub fn reshape(&mut self, profile: &Option<Gd<RagdollProfile>>) -> Option<()> {
        self.fitted.as_mut()?.body.as_mut().ok()?.advance().then_some(())?;
        let mut profile = profile.clone().filter(|profile| self.has_generated(profile))?;
        profile.bind_mut().copy_hulls(&self.current()?.profile());
        self.generated = profile.bind().read().ok().map(|said| (profile.instance_id(), said));
        Some(())
    }

    pub fn has_auto_mass(&self) -> bool {
        self.fitted.as_ref().is_some_and(|fitted| fitted.basics.total_mass.is_none())
    }

    /// Whether the last `fit` was one of those that look at everything.
    pub fn has_surveyed(&self) -> bool {
        self.ticks == 0
    }

    /// Makes the next `fit` one of those.
    pub fn hurry(&mut self) {
        self.ticks = SURVEY_TICKS - 1;
    }

    /// Has the next `fit` read the meshes again, which may have changed in place.
    pub fn forget(&mut self) {
        self.fitted = None;
        blueprint_cache::clear();
    }

    /// Whether `fit` would be quick. If not, has the first fit made off the tick, and an absent `profile` starts empty.
    pub fn is_ready(
        &mut self,
        skeleton: &Gd<Skeleton3D>,
        scale: f32,
        total_mass: Option<f32>,
        profile: &mut Option<Gd<RagdollProfile>>,
    ) -> bool {
        if self.fitted.is_some() {
            return true;
        }
        let is_ready = spawns_in_this_tick() < SPAWNS_A_TICK
            && !self.awaited.as_ref().is_some_and(blueprint_cache::must_wait_for)
            && {
                let Ok(said) = profile.as_ref().map(|profile| profile.bind().read()).transpose() else {
                    return true;
                };
                let meshes = skeleton::skinned_meshes(skeleton);
                let key = FitKey::new(skeleton, &meshes, scale, total_mass, said.unwrap_or_default());
                SPAWNS.set((Engine::singleton().get_physics_frames(), spawns_in_this_tick() + 1));
                self.awaited = (!blueprint_cache::request(&key, skeleton, &meshes)).then_some(key);
                self.awaited.is_none()
            };
        if !is_ready && profile.is_none() {
            self.generate(profile, &Profile::default());
        }
        is_ready
    }

    /// An empty generated profile is filled in place, since the game may have taken hold of it while it waited.
    fn generate(&mut self, profile: &mut Option<Gd<RagdollProfile>>, fitted: &Profile) {
        let own = profile.take().filter(|own| own.bind().parts.is_empty());
        let generated = profile.insert(own.unwrap_or_else(RagdollProfile::new_gd));
        generated.bind_mut().describe(fitted);
        self.generated = generated.bind().read().ok().map(|said| (generated.instance_id(), said));
    }

    /// The blueprint for things as they are now. An absent `profile` is generated, but not in the editor, which
    /// would save it into the scene.
    pub fn fit(
        &mut self,
        skeleton: &Gd<Skeleton3D>,
        scale: f32,
        total_mass: Option<f32>,
        profile: &mut Option<Gd<RagdollProfile>>,
    ) -> Result<Arc<Blueprint>, String> {
        let basics_with = |profile: &Option<Gd<RagdollProfile>>| FitFingerprint {
            skeleton: skeleton.instance_id(),
            version: skeleton.get_version(),
            children: skeleton.get_child_count(),
            total_mass,
            profile: profile.as_ref().map(Gd::instance_id),
        };
        self.ticks = (self.ticks + 1) % SURVEY_TICKS;
        self.awaited = None;
        let last = self.fitted.take();
        let scale = last
            .as_ref()
            .map(|last| last.scale)
            .filter(|last| (last / scale - 1.0).abs() < 0.01)
            .unwrap_or(scale);
        let unchanged =
            last.as_ref().filter(|last| last.basics == basics_with(profile) && last.scale == scale);
        if unchanged.is_some() && !self.has_surveyed() {
            self.fitted = last;
            return self.fitted.as_ref().map_or(Err(String::new()), Fitted::blueprint);
        }
        let meshes = unchanged
            .filter(|last| last.meshes.iter().all(Gd::is_instance_valid))
            .map_or_else(|| skeleton::skinned_meshes(skeleton), |last| last.meshes.clone());
        let stamp_of = |profile: &Option<Gd<RagdollProfile>>| profile.as_ref()?.bind().stamp();
        let is_as_before = |last: &Fitted| {
            last.profile_stamp.is_some()
                && last.profile_stamp == stamp_of(profile)
                && last.key.has_rig(skeleton, &meshes)
        };
        if unchanged.is_some_and(is_as_before) {
            self.fitted = last;
            self.fitted.iter_mut().for_each(|fitted| follow_shapes(&mut fitted.body, &meshes, false));
            return self.fitted.as_ref().map_or(Err(String::new()), Fitted::blueprint);
        }
        let said = profile.as_ref().map(|profile| profile.bind().read()).transpose()?;
        let is_own = said.is_none()
            || self.generated.as_ref().is_some_and(|own| {
                Some(own.0) == basics_with(profile).profile && Some(&own.1) == said.as_ref()
            });
        let wishes = said.filter(|_| !is_own).unwrap_or_default();
        let generates = is_own && !Engine::singleton().is_editor_hint();
        let key = FitKey::new(skeleton, &meshes, scale, total_mass, wishes);
        let kept =
            last.filter(|last| last.key == key && (profile.is_some() || !generates || last.body.is_err()));
        let is_new = kept.is_none();
        let mut body = kept.map(|last| last.body).unwrap_or_else(|| {
            let plain = blueprint_cache::get(&key, skeleton, &meshes).map_err(|error| error.to_string())?;
            Ok(ShapedBlueprint::new(plain, key.profile.clone()))
        });
        follow_shapes(&mut body, &meshes, is_new);
        if let Some(body) = body.as_ref().ok().filter(|_| is_new && generates) {
            self.generate(profile, &body.blueprint().profile());
        }
        self.fitted
            .insert(Fitted {
                basics: basics_with(profile),
                scale,
                meshes,
                key,
                profile_stamp: stamp_of(profile),
                body,
            })
            .blueprint()
    }
}

/// Has the hulls follow the blend shapes: over some ticks in a running game, unless the body `is_new`.
fn follow_shapes(body: &mut Result<ShapedBlueprint, String>, meshes: &[Gd<MeshInstance3D>], is_new: bool) {
    let (Ok(body), shapes) = (body, std::cell::LazyCell::new(|| skeleton::blend_shapes(meshes))) else {
        return;
    };
    body.follow(|shape| shapes.get(shape).map_or(0.0, skeleton::shape_weight));
    if is_new || Engine::singleton().is_editor_hint() {
        body.finish();
    }
}
