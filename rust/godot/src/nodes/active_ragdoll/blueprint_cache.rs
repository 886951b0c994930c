//! Makes blueprints, and keeps the latest for further copies of the same characters.
//!
//! A first fit takes several milliseconds, so one for a running game is made on a worker thread, one at a time. It is handed
//! over after a number of ticks that depends only on the rig, so that a game plays the same on every machine.

use crate::bridge::background::{self, Queue};
use crate::bridge::skeleton;
use embrace_sim::body::ragdoll::{Blueprint, Profile};
use embrace_sim::rig::{MAX_BONES, RigError};
use godot::classes::{Engine, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::Duration;

/// This many of the latest blueprints are kept.
const CACHED: usize = 32;

/// A fit is given this many ticks, and one more for each so many vertices.
const LEAST_TICKS: u64 = 6;
const VERTICES_A_TICK: usize = 2000;

/// Each of those ticks waits this long for the worker. Then the last one finds it done, even if they follow each
/// other without a pause.
const WAIT: Duration = Duration::from_millis(1);

type Outcome = Result<Arc<Blueprint>, RigError>;
type LazyFit = LazyLock<Outcome, Box<dyn FnOnce() -> Outcome + Send>>;

/// All that a blueprint depends on.
#[derive(Clone, PartialEq)]
pub struct FitKey {
    rig: u64,
    scale: f32,
    total_mass: Option<f32>,
    pub profile: Profile,
}

impl FitKey {
    pub fn has_rig(&self, skeleton: &Gd<Skeleton3D>, meshes: &[Gd<MeshInstance3D>]) -> bool {
        self.rig == fingerprint(skeleton, meshes)
    }

    pub fn new(
        skeleton: &Gd<Skeleton3D>,
        meshes: &[Gd<MeshInstance3D>],
        scale: f32,
        total_mass: Option<f32>,
        profile: Profile,
    ) -> Self {
        Self { rig: fingerprint(skeleton, meshes), scale, total_mass, profile }
    }
}

struct BackgroundFit {
    key: FitKey,
    fit: Arc<LazyFit>,
    /// Is closed once the worker is done.
    running: mpsc::Receiver<()>,
    /// Physics frames.
    last_waited: u64,
    due: u64,
}

#[derive(Default)]
struct Cache {
    latest: Vec<(FitKey, Outcome)>,
    under_way: Option<BackgroundFit>,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl Cache {
    fn find(&self, key: &FitKey) -> Option<&Outcome> {
        self.latest.iter().find(|entry| entry.0 == *key).map(|entry| &entry.1)
    }

    fn keep(&mut self, key: FitKey, outcome: Outcome) {
        self.latest.truncate(CACHED - 1);
        self.latest.insert(0, (key, outcome));
    }

    fn finish_if(&mut self, is_wanted: impl FnOnce(&mut BackgroundFit) -> bool) {
        if let Some(done) = self.under_way.take_if(is_wanted) {
            self.keep(done.key, LazyLock::force(&done.fit).clone());
        }
    }

    /// Reads the rig, and gives the rest of the work with the number of its vertices.
    fn prepare(
        &self,
        key: &FitKey,
        skeleton: &Gd<Skeleton3D>,
        meshes: &[Gd<MeshInstance3D>],
    ) -> Result<(LazyFit, usize), RigError> {
        let mut of_this_rig = self.latest.iter().filter(|entry| entry.0.rig == key.rig);
        let known = of_this_rig.find_map(|entry| Some(entry.1.as_ref().ok()?.skin.clone()));
        let bones = skeleton::read_skeleton(skeleton)?;
        let skin = known.map_or_else(|| skeleton::read_skin(skeleton, meshes).map(Arc::new), Ok)?;
        let (vertices, FitKey { scale, total_mass, profile, .. }) = (skin.vertex_count(), key.clone());
        Ok((
            LazyLock::new(Box::new(move || {
                Blueprint::new(bones, skin, scale, total_mass, &profile).map(Arc::new)
            })),
            vertices,
        ))
    }
}

/// The blueprint, however long that takes.
pub fn get(key: &FitKey, skeleton: &Gd<Skeleton3D>, meshes: &[Gd<MeshInstance3D>]) -> Outcome {
    CACHE.with_borrow_mut(|cache| {
        cache.finish_if(|fit| fit.key == *key);
        if let Some(outcome) = cache.find(key) {
            return outcome.clone();
        }
        let outcome = LazyLock::force(&cache.prepare(key, skeleton, meshes)?.0).clone();
        cache.keep(key.clone(), outcome.clone());
        outcome
    })
}

/// Whether the worker is busy, with this blueprint or with one that comes before it.
pub fn must_wait_for(key: &FitKey) -> bool {
    let now = Engine::singleton().get_physics_frames();
    CACHE.with_borrow_mut(|cache| {
        cache.finish_if(|fit| {
            if std::mem::replace(&mut fit.last_waited, now) != now {
                _ = fit.running.recv_timeout(WAIT);
            }
            now >= fit.due
        });
        cache.under_way.is_some() && cache.find(key).is_none()
    })
}

/// Whether [`get`] would be quick. If not, has the blueprint made, unless another is being made.
pub fn request(key: &FitKey, skeleton: &Gd<Skeleton3D>, meshes: &[Gd<MeshInstance3D>]) -> bool {
    !must_wait_for(key)
        && CACHE.with_borrow_mut(|cache| {
            let Some(Ok((fit, vertices))) =
                cache.find(key).is_none().then(|| cache.prepare(key, skeleton, meshes))
            else {
                return true;
            };
            let (fit, (is_running, running), now) =
                (Arc::new(fit), mpsc::channel(), Engine::singleton().get_physics_frames());
            let shared = fit.clone();
            background::spawn(Queue::Short, move || {
                LazyLock::force(&shared);
                drop(is_running);
            });
            let due = now + LEAST_TICKS + (vertices / VERTICES_A_TICK) as u64;
            cache.under_way = Some(BackgroundFit { key: key.clone(), fit, running, last_waited: now, due });
            false
        })
}

pub fn clear() {
    CACHE.take();
}

/// Equal for two copies of one character, whatever their sizes and their blend shapes' values.
fn fingerprint(skeleton: &Gd<Skeleton3D>, meshes: &[Gd<MeshInstance3D>]) -> u64 {
    let mut hasher = DefaultHasher::new();
    skeleton.get_concatenated_bone_names().hash_u32().hash(&mut hasher);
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
