//! Rope: a chain of particles between two ends, either of which may be tied to something.
//!
//! It is drawn as a [`Tube`], or moves a chain of bones by way of [`aim_bones`].

mod band_matrix;
mod bones;
mod links;
mod pins;
mod step;
mod tube;

use crate::core::math::{Pose, Vec3, perpendicular};
use crate::physics::{BodyId, Bounds, Carrier, MirrorDetail};
use crate::soft::{Mount, Obstacles, ParticleGrabs, Particles, SleepTracker, SoftRider, SoftSettings, Ties};
pub use bones::{aim_bones, chain_points};
use glam::{Affine3A, Vec3A};
use links::Links;
use pins::Pin;
pub use tube::Tube;

/// The most links that a rope has.
pub const MAX_LINKS: usize = 256;

/// No rope is shorter than this, in metres, and no link is taken to be shorter than the second.
pub const MIN_LENGTH: f32 = 0.005;
const MIN_LINK: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RopeSettings {
    pub soft: SoftSettings,
    /// From 0, a chain, to 1, a cane.
    pub stiffness: f32,
    pub radius: f32,
}

impl Default for RopeSettings {
    fn default() -> Self {
        Self { soft: SoftSettings::default(), stiffness: 0.2, radius: 0.01 }
    }
}

/// What a rope is like when nothing acts on it.
#[derive(Clone, Debug, PartialEq)]
pub enum RestShape {
    /// It leaves its root along -Y.
    Straight { length: f32 },
    /// The joints of a chain of bones as its clip has them, in the root's space.
    Posed(Vec<Vec3>),
}

pub struct Rope {
    pub settings: RopeSettings,
    pub form: RestShape,
    /// Its node is paused or disabled, so it stays as it is.
    pub is_suspended: bool,
    /// The frame that the rope starts from.
    pub root: Mount,
    pub is_rooted: bool,
    /// What its far end is tied to.
    pub end: Option<Mount>,
    id: BodyId,
    /// Where the root was after the last step, and the settings that it had.
    frame: Affine3A,
    stepped_with: RopeSettings,
    /// Where the two ends' mounts were before and after the last step.
    tips: [Option<[Vec3; 2]>; 2],
    /// Whether each end has come off a player's torso.
    is_torn: [bool; 2],
    particles: Particles,
    /// Where the particles were a tick earlier, in the world.
    earlier: Vec<Vec3>,
    links: Links,
    /// How far along it each particle is at rest.
    along: Vec<f32>,
    pins: Vec<Pin>,
    /// The points at which it collides, each on a link at a share of its length, and their distances from the wearer.
    probes: Particles,
    probe_places: Vec<(usize, f32)>,
    clearances: Vec<f32>,
    pushes: Vec<Vec3A>,
    rider: SoftRider,
    carrier: Carrier,
    obstacles: Obstacles,
    holds: ParticleGrabs,
    ties: Ties,
    tension: f32,
    sleep: SleepTracker,
    age: f32,
    revision: u64,
}

impl Rope {
    /// A posed rope has a link for each pair of its joints, whatever `links` is.
    pub fn new(id: BodyId, form: RestShape, links: usize) -> Self {
        let count = match &form {
            RestShape::Straight { .. } => links,
            RestShape::Posed(joints) => joints.len().saturating_sub(1),
        }
        .clamp(1, MAX_LINKS);
        let (settings, obstacles, holds, sleep, pins, probe_places, clearances) = Default::default();
        Self {
            settings,
            form,
            root: Mount::fixed(Affine3A::IDENTITY),
            is_rooted: true,
            end: None,
            id,
            frame: Affine3A::IDENTITY,
            stepped_with: settings,
            tips: [None; 2],
            is_torn: [false; 2],
            particles: Particles::new(count + 1),
            earlier: Vec::new(),
            links: Links::new(count),
            along: vec![0.0; count + 1],
            pins,
            probes: Particles::new(0),
            probe_places,
            clearances,
            pushes: vec![Vec3A::ZERO; count + 1],
            is_suspended: false,
            rider: SoftRider::default(),
            carrier: Carrier::new(Pose::IDENTITY),
            obstacles,
            holds,
            ties: Ties::leading(),
            tension: 0.0,
            sleep,
            age: 0.0,
            revision: 0,
        }
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Changes whenever the particles move. Zero until they are in place.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_sleeping(&self) -> bool {
        self.sleep.is_asleep() || self.is_frozen()
    }

    /// One that joins two things has to go on holding them.
    fn is_frozen(&self) -> bool {
        self.settings.soft.is_frozen && self.pins.len() < 2
    }

    pub fn bounds(&self) -> Bounds {
        self.particles.bounds(0.0)
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.particles.positions()
    }

    /// The particles at a `share` of the way through the last tick.
    pub fn positions_at(&self, share: f32) -> impl Iterator<Item = Vec3> {
        self.earlier.iter().zip(self.positions()).map(move |(earlier, now)| earlier.lerp(now, share))
    }

    /// How far its floor has taken it in the last tick, which [`Self::positions_at`] leaves out.
    pub fn floor_step(&self) -> Vec3 {
        let at = self.particles.position(0);
        at - self.rider.motion().inverse() * at
    }

    /// Cuts it into another number of links, where it is and as it moves.
    pub fn set_links(&mut self, links: usize) {
        let (old, new) = (self.links.lengths.len(), links.clamp(1, MAX_LINKS));
        let resample = |values: &[Vec3A]| {
            let at = |index: usize| {
                let along = (index * old) as f32 / new as f32;
                let link = (along as usize).min(old - 1);
                values[link].lerp(values[link + 1], along - link as f32)
            };
            (0..=new).map(at).collect::<Vec<_>>()
        };
        let Particles { origin, at, velocities, .. } = &self.particles;
        self.particles = Particles {
            origin: *origin,
            at: resample(at),
            before: resample(at),
            velocities: resample(velocities),
        };
        let (length, rescale) = (self.length(), |particle: usize| (particle * new + old / 2) / old);
        self.along = (0..=new).map(|index| length * index as f32 / new as f32).collect();
        (self.links, self.pushes) = (Links::new(new), vec![Vec3A::ZERO; new + 1]);
        self.holds.0.iter_mut().for_each(|hold| hold.particle = rescale(hold.particle));
        self.pins.iter_mut().for_each(|pin| pin.particle = rescale(pin.particle));
        self.earlier = self.particles.positions().collect();
        self.probe_places.clear();
        self.sleep.wake();
    }

    /// The root's frame, as of the last step.
    pub fn frame(&self) -> Affine3A {
        self.frame
    }

    /// What it pulled with in the last step, in newtons.
    pub fn tension(&self) -> f32 {
        self.tension
    }

    /// Whether the start and the end have come off a player's torso since the last call. The host unties those.
    pub fn take_tears(&mut self) -> [bool; 2] {
        std::mem::take(&mut self.is_torn)
    }

    fn length(&self) -> f32 {
        self.along.last().copied().unwrap_or_default()
    }

    pub(crate) fn region(&self) -> Option<(Bounds, MirrorDetail)> {
        let attention = if self.is_suspended { MirrorDetail::Idle } else { self.sleep.attention() };
        (self.revision > 0 && !self.is_frozen()).then(|| (SoftRider::region(self.bounds()), attention))
    }

    /// The bodies that it is on, and whether those may be pulled.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (BodyId, bool)> {
        let mounts = [self.is_rooted.then_some(self.root), self.end];
        let is_tied = mounts.iter().flatten().count() + self.holds.0.len() > 1;
        let ids = mounts.into_iter().flatten().filter_map(|mount| mount.body());
        ids.filter(move |_| is_tied || !self.settings.soft.is_frozen).map(move |id| (id, is_tied))
    }
}

/// A curve of `length` between two points that sags along `down`, at each of `shares` of its length.
pub fn sag(
    [from, to]: [Vec3; 2],
    length: f32,
    down: Vec3,
    shares: impl Iterator<Item = f32>,
) -> impl Iterator<Item = Vec3> {
    // An arc of a circle, whose half angle is found by halving.
    let (chord, mut range) = (from.distance(to), [1e-3, std::f32::consts::PI]);
    for _ in 0..20 {
        let middle = range[0].midpoint(range[1]);
        range[usize::from(middle.sin() / middle < chord / length)] = middle;
    }
    let (half, along) = (range[0], (to - from).normalize_or(Vec3::X));
    let (radius, down) = (length.max(chord) / (2.0 * half), perpendicular(down, along));
    shares.map(move |share| {
        let angle = half * (2.0 * share - 1.0);
        let depth = 2.0 * (half * share).sin() * (half * (1.0 - share)).sin();
        from.midpoint(to) + (along * angle.sin() + down * depth) * radius
    })
}
