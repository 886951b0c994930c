//! Moving points, and whether they have come to rest.

use crate::core::math::{Pose, Vec3};
use crate::physics::{Bounds, MirrorDetail};
use glam::Vec3A;

/// The points are kept within this many metres of their origin. Farther out, a substep's fall is lost in rounding.
const ROAMING: f32 = 4.0;

/// No point is faster than this, in m/s.
const MAX_SPEED: f32 = 50.0;

/// They sleep once none has strayed by this many metres in this many seconds.
const STILL_DISTANCE: f32 = 0.002;
const STILL_TIME: f32 = 0.7;

/// While they sleep, the level round them is looked at once in this many ticks.
const LOOKOUT_TICKS: u32 = 6;

pub(crate) struct Particles {
    /// What the positions are relative to.
    pub origin: Vec3,
    pub at: Vec<Vec3A>,
    /// Where each was a substep earlier.
    pub before: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
}

impl Particles {
    pub fn new(count: usize) -> Self {
        let [at, before, velocities] = [(); 3].map(|()| vec![Vec3A::ZERO; count]);
        Self { origin: Vec3::ZERO, at, before, velocities }
    }

    pub fn position(&self, index: usize) -> Vec3 {
        self.origin + Vec3::from(self.at[index])
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        (0..self.at.len()).map(|index| self.position(index))
    }

    pub fn local(&self, point: Vec3) -> Vec3A {
        (point - self.origin).into()
    }

    /// Takes them along on a teleport.
    pub fn carry(&mut self, jump: Pose) {
        self.origin = jump * self.origin;
        self.at.iter_mut().chain(&mut self.velocities).for_each(|vector| *vector = jump.rotation * *vector);
    }

    pub fn recentre(&mut self) {
        if let Some(shift) =
            self.at.first().filter(|first| first.length() > ROAMING).map(|first| first.round())
        {
            self.origin += Vec3::from(shift);
            self.at.iter_mut().for_each(|point| *point -= shift);
        }
    }

    pub fn is_finite(&self) -> bool {
        self.at.iter().sum::<Vec3A>().is_finite()
    }

    /// A box round them, and all that they pass in `time`.
    pub fn bounds(&self, time: f32) -> Bounds {
        let [least, most] = self.sweep(0..self.at.len(), time);
        Bounds { mins: self.origin + Vec3::from(least), maxs: self.origin + Vec3::from(most) }
    }

    /// Likewise for some of them, relative to the origin.
    pub fn sweep(&self, some: std::ops::Range<usize>, time: f32) -> [Vec3A; 2] {
        let widen = |[least, most]: [Vec3A; 2], (&at, &velocity): (&Vec3A, &Vec3A)| {
            let next = at + velocity * time;
            [least.min(at).min(next), most.max(at).max(next)]
        };
        self.at[some.clone()].iter().zip(&self.velocities[some]).fold([Vec3A::MAX, Vec3A::MIN], widen)
    }

    pub fn mean_velocity(&self) -> Vec3A {
        self.velocities.iter().sum::<Vec3A>() / self.velocities.len().max(1) as f32
    }

    /// Comes before a tick's substeps, each `h` seconds long.
    pub fn begin(&mut self, h: f32) {
        for ((before, at), velocity) in self.before.iter_mut().zip(&self.at).zip(&self.velocities) {
            *before = *at - *velocity * h;
        }
    }

    /// Moves each on as it has been moving, and by its `push`.
    pub fn coast(&mut self, pushes: &[Vec3A]) {
        for ((at, before), push) in self.at.iter_mut().zip(&mut self.before).zip(pushes) {
            (*before, *at) = (*at, *at + (*at - *before + *push));
        }
    }

    /// Comes after the substeps.
    pub fn end(&mut self, h: f32) {
        for ((velocity, at), before) in self.velocities.iter_mut().zip(&self.at).zip(&self.before) {
            *velocity = ((*at - *before) * h.recip()).clamp_length_max(MAX_SPEED);
        }
    }
}

/// Tells when particles can be left unsolved.
#[derive(Default)]
pub(crate) struct SleepTracker {
    gravity: Vec3,
    marks: Vec<Vec3A>,
    still_for: f32,
    ticks: u32,
}

impl SleepTracker {
    pub fn is_asleep(&self) -> bool {
        self.still_for > STILL_TIME
    }

    pub fn wake(&mut self) {
        self.still_for = 0.0;
    }

    /// Wakes for a change of gravity.
    pub fn feel(&mut self, gravity: Vec3) {
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.wake();
        }
    }

    /// Comes at the end of each tick.
    pub fn watch(&mut self, particles: &Particles, dt: f32) {
        self.ticks = self.ticks.wrapping_add(1);
        if self.is_asleep() {
            return;
        }
        let is_near = |(at, mark): (&Vec3A, &Vec3A)| at.distance_squared(*mark) < STILL_DISTANCE.powi(2);
        if self.still_for == 0.0 {
            self.marks.clone_from(&particles.at);
        }
        self.still_for =
            if particles.at.iter().zip(&self.marks).all(is_near) { self.still_for + dt } else { 0.0 };
    }

    pub fn attention(&self) -> MirrorDetail {
        match (self.is_asleep(), self.ticks.is_multiple_of(LOOKOUT_TICKS)) {
            (false, _) => MirrorDetail::Close,
            (true, true) => MirrorDetail::Lookout,
            (true, false) => MirrorDetail::Idle,
        }
    }
}
