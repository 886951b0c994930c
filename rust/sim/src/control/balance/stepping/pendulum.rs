//! The motion that a stepping body is made to follow: an inverted pendulum over the floor plan.
//!
//! With `ω` the toppling rate and `p` the point that the body presses on, the capture point `c` runs away
//! from `p`: `dc/dt = ω (c - p)`. So where `p` is put decides where `c` will be when a foot lands.

use crate::control::balance::BalanceContext;
use crate::core::math::{Pose, Vec3, flat, lag_step};

/// How far it gets from the real body at most, and in a toppling time, in leg lengths.
const LEASH: f32 = 0.12;
const MAX_SPEED: f32 = 0.55;

/// The point that is pressed on goes evenly `from` one place `to` another, in this many toppling times.
#[derive(Clone, Copy)]
pub(super) struct PressurePath {
    pub from: Vec3,
    pub to: Vec3,
    pub time: f32,
}

impl PressurePath {
    /// Where the capture point has to begin, to end at `capture`.
    pub fn capture_before(&self, capture: Vec3) -> Vec3 {
        let kept = (-self.time).exp();
        let mean_kept = if self.time > 1e-3 { (1.0 - kept) / self.time } else { 1.0 };
        self.from + (self.to - self.from) * mean_kept + (capture - self.to) * kept
    }

    /// What is left once a share of it is `done`.
    pub fn after(&self, done: f32) -> Self {
        let done = done.min(1.0);
        Self { from: self.from.lerp(self.to, done), time: self.time * (1.0 - done), ..*self }
    }
}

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
        let (actual, time, gains) = (flat(context.centre), context.dt * self.rate, context.gains);
        (self.lever, self.rate) = (lever, context.topple_rate());
        let centre = self.centre.lerp(actual, lag_step(gains.place_lag, time));
        self.centre = actual + (centre - actual).clamp_length_max(LEASH * context.leg_unit());
        self.velocity =
            self.velocity.lerp(flat(context.velocity - ground_velocity), lag_step(gains.velocity_lag, time));
    }

    pub fn shift(&mut self, by: Pose) {
        (self.centre, self.velocity) = (flat(by * self.centre), by.rotation * self.velocity);
    }

    pub fn capture(&self) -> Vec3 {
        self.centre + self.velocity / self.rate + self.lever
    }

    /// Where the capture point ends, if the whole of `path` is moved to begin at `pressure`.
    pub fn capture_after(&self, path: PressurePath, pressure: Vec3) -> Vec3 {
        pressure + (self.capture() - path.capture_before(path.from) + path.from - pressure) * path.time.exp()
    }

    /// The point to press on, for the capture point to reach `goal` as `path` ends. An error is removed in no less than `least_time`.
    pub fn pressure_for(&self, path: PressurePath, goal: Vec3, least_time: f32) -> Vec3 {
        let error = self.capture() - path.capture_before(goal);
        path.from + error * (1.0 + path.time.max(least_time).exp_m1().recip())
    }

    /// It may be as fast as the walk's `speed` needs.
    pub fn advance(&mut self, pressure: Vec3, ground_velocity: Vec3, speed: f32, context: &BalanceContext) {
        /// A walker's fastest moment, as a multiple of the mean.
        const PEAK_SPEED: f32 = 1.3;
        let acceleration = (self.centre + self.lever - pressure) * self.rate * self.rate;
        let fastest = (MAX_SPEED * context.leg_unit() * self.rate).max(PEAK_SPEED * speed);
        self.velocity = (self.velocity + acceleration * context.dt).clamp_length_max(fastest);
        self.centre += (self.velocity + flat(ground_velocity)) * context.dt;
    }
}
