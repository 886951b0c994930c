//! Cloth: a coarse net of particles that follows a skin, and drives the drawn mesh.
//!
//! ```text
//! Fabric --weld, sample--> Pattern --+--> Cloth::step: skin, air, substeps of (coast, tethers, weave, contacts)
//!                                    `--> Cloth::drawn
//! ```
//!
//! Rapier's own soft bodies cost several times the budget of a cape. The `soft_bodies` benchmark measures them.

mod constraints;
mod grasp;
mod mesh_binding;
mod pattern;
mod resistance;
mod self_collision;
mod sim_mesh;
mod source_mesh;
mod step;

use crate::core::math::{Pose, Vec3};
use crate::physics::{BodyId, Bounds, Carrier, MirrorDetail};
use crate::soft::{
    Mount, Obstacles, PLACING_TIME, ParticleGrabs, Particles, SleepTracker, SoftRider, SoftSettings, Ties,
};
use glam::{Affine3A, Mat3A, Vec3A};
pub use pattern::{PARTICLES, Pattern, Simplification};
use self_collision::SelfCollision;
pub use source_mesh::{Binding, Flaw, MAX_LOOSE_VERTICES, MAX_VERTICES, SourceMesh};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothSettings {
    pub soft: SoftSettings,
    /// Both run from 0 to 1.
    pub stretch_stiffness: f32,
    pub bend_stiffness: f32,
    /// How far it keeps from what it touches, in metres.
    pub thickness: f32,
    pub self_collision: bool,
    /// In a tick of 1/90 s. A longer tick gets more.
    pub substeps: usize,
}

impl Default for ClothSettings {
    fn default() -> Self {
        Self {
            soft: SoftSettings::default(),
            stretch_stiffness: 1.0,
            bend_stiffness: 0.15,
            thickness: 0.015,
            self_collision: false,
            substeps: 6,
        }
    }
}

pub struct Cloth {
    pub settings: ClothSettings,
    /// Its node is paused or disabled, so it stays as it is.
    pub is_suspended: bool,
    id: BodyId,
    pattern: Arc<Pattern>,
    mounts: Vec<Mount>,
    used_frames: Vec<usize>,
    /// Where the mounts were after the last step, and the settings that it had.
    frames: Vec<Affine3A>,
    stepped_with: ClothSettings,
    particles: Particles,
    axes: Vec<Mat3A>,
    /// Where the skin had each pinned or limited particle, before and after the last step.
    skinned: Vec<[Vec3A; 2]>,
    /// How far each particle keeps from the wearer. Near a pin that is inside the hull, that is less than nothing.
    clearances: Vec<f32>,
    /// How far gravity and the air move each in a substep.
    pushes: Vec<Vec3A>,
    /// The cloth that it goes on from, until it has been placed.
    earlier: Option<Box<Cloth>>,
    rider: SoftRider,
    carrier: Carrier,
    obstacles: Obstacles,
    folds: SelfCollision,
    holds: ParticleGrabs,
    ties: Ties,
    resistance: resistance::Resistance,
    sleep: SleepTracker,
    bounds: Bounds,
    age: f32,
    revision: u64,
}

impl Cloth {
    pub fn new(id: BodyId, pattern: Arc<Pattern>) -> Self {
        let count = pattern.particle_count();
        let (settings, obstacles, holds, ties, sleep) = Default::default();
        Self {
            settings,
            id,
            mounts: vec![Mount::fixed(Affine3A::IDENTITY); pattern.frames],
            used_frames: pattern.used_frames(),
            frames: vec![Affine3A::IDENTITY; pattern.frames],
            stepped_with: settings,
            particles: Particles::new(count),
            axes: vec![Mat3A::IDENTITY; count],
            skinned: vec![[Vec3A::ZERO; 2]; count],
            clearances: vec![0.0; count],
            pushes: vec![Vec3A::ZERO; count],
            is_suspended: false,
            earlier: None,
            rider: SoftRider::default(),
            carrier: Carrier::new(Pose::IDENTITY),
            obstacles,
            folds: SelfCollision::new(&pattern.net),
            holds,
            ties,
            resistance: Default::default(),
            sleep,
            bounds: Bounds::new_invalid(),
            age: 0.0,
            revision: 0,
            pattern,
        }
    }

    /// Has it start as `earlier` hangs now, which is of the same mesh and was cut in another way.
    pub(crate) fn continue_from(&mut self, mut earlier: Cloth) {
        (self.rider, self.ties) = (std::mem::take(&mut earlier.rider), std::mem::take(&mut earlier.ties));
        self.resistance = std::mem::take(&mut earlier.resistance);
        self.earlier = (earlier.age >= PLACING_TIME).then(|| Box::new(earlier));
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Says where one of the frames that it follows is in the coming tick.
    pub fn mount(&mut self, frame: usize, mount: Mount) {
        self.mounts[frame] = mount;
    }

    /// Changes whenever the drawn vertices do. Zero until there are any.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_sleeping(&self) -> bool {
        self.sleep.is_asleep() || self.settings.soft.is_frozen
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.particles.positions()
    }

    /// The anchor's frame, as of the last step.
    pub fn anchor(&self) -> Affine3A {
        self.frames[self.pattern.anchor]
    }

    /// Each loose vertex in the anchor's space, and what takes a direction of the rest pose into the world.
    pub fn drawn(&self) -> impl Iterator<Item = (Vec3A, Mat3A)> {
        let into_anchor = (Affine3A::from_translation(-self.particles.origin) * self.anchor()).inverse();
        let laid = self.pattern.mesh_binding.lay(&self.particles.at, &self.axes);
        laid.map(move |(position, turn)| (into_anchor.transform_point3a(position), turn))
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub(crate) fn region(&self) -> Option<(Bounds, MirrorDetail)> {
        let attention = if self.is_suspended { MirrorDetail::Idle } else { self.sleep.attention() };
        (self.revision > 0 && !self.settings.soft.is_frozen)
            .then(|| (SoftRider::region(self.bounds), attention))
    }

    fn wearer(&self) -> Option<BodyId> {
        self.mounts[self.pattern.anchor].body()
    }

    /// The body that wears it, and whether that may be pulled.
    pub(crate) fn bodies(&self) -> Option<(BodyId, bool)> {
        self.wearer().filter(|_| !self.settings.soft.is_frozen).map(|id| (id, !self.holds.0.is_empty()))
    }
}
