//! The motion that a stepping body is made to follow: an inverted pendulum over the floor plan.
//!
//! With `ω` the toppling rate and `p` the point that the body presses on, the capture point `c` runs away
//! from `p`: `dc/dt = ω (c - p)`. So where `p` is put decides where `c` will be when a foot lands.

use super::BalanceContext;
use crate::core::math::{Pose, Vec3, flat, lag_step};

/// How long its place and its velocity take to follow the real ones, in toppling times.
const PLACE_LAG: f32 = 1.5;
const VELOCITY_LAG: f32 = 0.8;

/// How far it gets from the real body at most, and in a toppling time, in leg lengths.
const LEASH: f32 = 0.12;
const MAX_SPEED: f32 = 0.55;

pub(super) struct Pendulum {
    pub centre: Vec3,
    /// Over the ground.
    pub velocity: Vec3,
    /// How far a steady push moves the capture point.
    lever: Vec3,
    rate: f32,
}

impl Pendulum {
    pub fn new(context: &BalanceContext) -> Self {
        let ground = context.ground_under_feet().map_or(Vec3::ZERO, |ground| ground.velocity);
        Self {
            centre: flat(context.centre),
            velocity: flat(context.velocity - ground),
            lever: Vec3::ZERO,
            rate: context.topple_rate(),
        }
    }

    /// Draws it toward the real body.
    pub fn observe(&mut self, context: &BalanceContext, ground_velocity: Vec3, lever: Vec3) {
        let (actual, time) = (flat(context.centre), context.dt * self.rate);
        (self.lever, self.rate) = (lever, context.topple_rate());
        let centre = self.centre.lerp(actual, lag_step(PLACE_LAG, time));
        self.centre = actual + (centre - actual).clamp_length_max(LEASH * context.leg_unit());
        self.velocity =
            self.velocity.lerp(flat(context.velocity - ground_velocity), lag_step(VELOCITY_LAG, time));
    }

    pub fn shift(&mut self, by: Pose) {
        (self.centre, self.velocity) = (flat(by * self.centre), by.rotation * self.velocity);
    }

    pub fn capture(&self) -> Vec3 {
        self.centre + self.velocity / self.rate + self.lever
    }

    /// Where the capture point is after pressing on `pressure` for `time` toppling times.
    pub fn capture_after(&self, pressure: Vec3, time: f32) -> Vec3 {
        pressure + (self.capture() - pressure) * time.exp()
    }

    /// The point to press on, for the capture point to be at `goal` after `time` toppling times.
    pub fn pressure_for(&self, goal: Vec3, time: f32) -> Vec3 {
        self.capture() + (self.capture() - goal) / time.exp_m1()
    }

    pub fn advance(&mut self, pressure: Vec3, ground_velocity: Vec3, context: &BalanceContext) {
        let acceleration = (self.centre + self.lever - pressure) * self.rate * self.rate;
        let fastest = MAX_SPEED * context.leg_unit() * self.rate;
        self.velocity = (self.velocity + acceleration * context.dt).clamp_length_max(fastest);
        self.centre += (self.velocity + flat(ground_velocity)) * context.dt;
    }
}
