//! Keeps a ragdoll's blueprint in step with its skeleton, its meshes and its profile.

use crate::bridge::skeleton;
use crate::resources::RagdollProfile;
use embrace_sim::body::ragdoll::{Blueprint, Profile, ShapedBlueprint};
use embrace_sim::rig::{MAX_BONES, RigError};
use godot::classes::{Engine, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Meshes and the profile are looked at once in this many ticks, since that costs more than a tick should.
const SURVEY_TICKS: u32 = 15;

/// This many of the latest blueprints are kept, for further copies of the same characters.
const CACHED: usize = 32;

thread_local! {
    static CACHE: RefCell<Vec<(u64, Profile, Arc<Blueprint>)>> = const { RefCell::new(Vec::new()) };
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
    key: u64,
    wishes: Profile,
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
    ticks: u32,
}

impl Default for Fitting {
    fn default() -> Self {
        /// Characters that are made together then survey in different ticks.
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self { fitted: None, generated: None, ticks: MADE.fetch_add(1, Ordering::Relaxed) % SURVEY_TICKS }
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
        CACHE.take();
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
        let said = profile.as_ref().map(|profile| profile.bind().read()).transpose()?;
        let is_own = said.is_none()
            || self.generated.as_ref().is_some_and(|own| {
                Some(own.0) == basics_with(profile).profile && Some(&own.1) == said.as_ref()
            });
        let wishes = said.filter(|_| !is_own).unwrap_or_default();
        let generates = is_own && !Engine::singleton().is_editor_hint();
        let key = fingerprint(skeleton, &meshes, scale, total_mass);
        let kept = last.filter(|last| {
            last.key == key
                && last.wishes == wishes
                && (profile.is_some() || !generates || last.body.is_err())
        });
        let (is_new, shapes) = (kept.is_none(), skeleton::blend_shapes(&meshes));
        let mut body = kept.map(|last| last.body).unwrap_or_else(|| {
            let plain = build(skeleton, &meshes, scale, total_mass, key, &wishes)
                .map_err(|error| error.to_string())?;
            Ok(ShapedBlueprint::new(plain, wishes.clone()))
        });
        if let Ok(body) = &mut body {
            body.follow(|shape| shapes.get(shape).map_or(0.0, skeleton::shape_weight));
            if is_new || Engine::singleton().is_editor_hint() {
                body.finish();
            }
            if is_new && generates {
                let generated = profile.insert(RagdollProfile::describing(&body.blueprint().profile()));
                self.generated = generated.bind().read().ok().map(|said| (generated.instance_id(), said));
            }
        }
        self.fitted
            .insert(Fitted { basics: basics_with(profile), scale, meshes, key, wishes, body })
            .blueprint()
    }
}

fn build(
    skeleton: &Gd<Skeleton3D>,
    meshes: &[Gd<MeshInstance3D>],
    scale: f32,
    total_mass: Option<f32>,
    key: u64,
    wishes: &Profile,
) -> Result<Arc<Blueprint>, RigError> {
    let cached = CACHE.with_borrow(|cache| {
        cache.iter().find(|entry| entry.0 == key && entry.1 == *wishes).map(|entry| entry.2.clone())
    });
    if let Some(blueprint) = cached {
        return Ok(blueprint);
    }
    let skin = CACHE
        .with_borrow(|cache| cache.iter().find(|entry| entry.0 == key).map(|entry| entry.2.skin.clone()));
    let blueprint = Arc::new(Blueprint::new(
        skeleton::read_skeleton(skeleton)?,
        skin.map_or_else(|| skeleton::read_skin(skeleton, meshes).map(Arc::new), Ok)?,
        scale,
        total_mass,
        wishes,
    )?);
    CACHE.with_borrow_mut(|cache| {
        cache.truncate(CACHED - 1);
        cache.insert(0, (key, wishes.clone(), blueprint.clone()));
    });
    Ok(blueprint)
}

/// Equal for two copies of one character, whatever their blend shapes' values.
fn fingerprint(
    skeleton: &Gd<Skeleton3D>,
    meshes: &[Gd<MeshInstance3D>],
    scale: f32,
    total_mass: Option<f32>,
) -> u64 {
    let mut hasher = DefaultHasher::new();
    (scale.to_bits(), total_mass.map(f32::to_bits), skeleton.get_concatenated_bone_names().to_string())
        .hash(&mut hasher);
    for bone in 0..skeleton.get_bone_count().min(MAX_BONES as i32) {
        (
            skeleton.get_bone_parent(bone),
            crate::convert::affine(skeleton.get_bone_rest(bone)).to_cols_array().map(f32::to_bits),
        )
            .hash(&mut hasher);
    }
    for mesh in meshes.iter().filter(|mesh| mesh.is_instance_valid() && mesh.is_visible()) {
        (mesh.get_mesh().map(|mesh| mesh.instance_id()), mesh.get_skin().map(|skin| skin.instance_id()))
            .hash(&mut hasher);
        mesh.get_blend_shape_count().hash(&mut hasher);
    }
    crate::nodes::simulated_vertices::hash(skeleton, meshes, &mut hasher);
    hasher.finish()
}
