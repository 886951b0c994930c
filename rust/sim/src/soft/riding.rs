//! Cloth and rope on a moving floor. Their particles are taken along with it in each tick, and their velocities are
//! relative to it, so the air is at rest over the floor too.

use super::{End, Particles, SoftContext};
use crate::core::math::Pose;
use crate::physics::{Bounds, BoundsExt, Layers, Owner, Rider};
use glam::{Vec3, Vec3A};

/// The floor is looked for this many metres below.
const FLOOR_DEPTH: f32 = 4.0;

#[derive(Default)]
pub(crate) struct SoftRider(Rider);

impl SoftRider {
    /// After the step: finds the floor, and gives how that has moved.
    pub fn advance(
        &mut self,
        context: &mut SoftContext,
        particles: &mut Particles,
        layers: Layers,
        dt: f32,
    ) -> Pose {
        let at = particles.position(0);
        let now = self.0.expected(context.world, at).whole() * at;
        let floor = self.0.floor_under(context.world, layers, now + Vec3::Y * 0.05, FLOOR_DEPTH);
        if let Some(earlier) = self.0.board(context.world, floor, at) {
            let change = Vec3A::from(earlier.velocity_at(at) - self.0.carry.velocity_at(at));
            particles.velocities.iter_mut().for_each(|velocity| *velocity += change);
        }
        self.0.leave_if_teleported(context.world, at, dt);
        self.0.expected(context.world, at).whole()
    }

    /// The floor's smooth motion in the last tick.
    pub fn motion(&self) -> Pose {
        self.0.carry.motion
    }

    /// Where the level has to be known, for something in `bounds`.
    pub fn region(bounds: Bounds) -> Bounds {
        bounds.swept(Vec3::NEG_Y * FLOOR_DEPTH)
    }

    /// Before the step: how far the host has already moved the floor, at a point.
    pub fn lead(&self, context: &SoftContext, point: Vec3) -> Vec3 {
        point - self.0.expected(context.world, point).whole().inverse() * point
    }

    /// An end that is on nothing is on the floor, while that moves.
    pub fn anchor(&self, end: End) -> End {
        let floor = self.0.floor().filter(|_| !self.0.carry.is_none()).map(Owner::Scenery);
        End { on: end.on.or(floor), ..end }
    }
}
