//! A capped spring along the line between two anchors, which only pulls.

use super::body::{SolverBody, exchange};
use crate::core::math::Vec3;
use crate::physics::drive::Spring;
use glam::Vec3A;

#[derive(Clone, Copy)]
pub(crate) struct TetherPull {
    /// Each in its body's space.
    pub anchors: [Vec3; 2],
    /// The length to head for, and how fast that grows.
    pub length: f32,
    pub rate: f32,
    pub spring: Spring,
    pub max_force: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TetherConstraint {
    /// `None` while it is slack.
    pub pull: Option<TetherPull>,
    /// At the end of the last step, in newtons.
    pub tension: f32,
}

pub(super) struct TetherRow {
    pub slot: u32,
    pair: [usize; 2],
    pull: TetherPull,
    start_arms: [Vec3A; 2],
    start_span: Vec3A,
    arms: [Vec3A; 2],
    direction: Vec3A,
    goal: f32,
    mass: f32,
    compliance: f32,
    cap: f32,
    impulse: f32,
}

impl TetherRow {
    pub fn new(
        slot: u32,
        tether: &TetherConstraint,
        pair: [usize; 2],
        bodies: &[SolverBody],
        h: f32,
    ) -> Option<Self> {
        let pull = tether.pull.filter(|pull| pull.spring.is_active())?;
        let arms = [0, 1].map(|end| bodies[pair[end]].arm_to(pull.anchors[end]));
        Some(Self {
            slot,
            pair,
            pull,
            start_arms: arms,
            start_span: bodies[pair[1]].start_centre - bodies[pair[0]].start_centre + arms[1] - arms[0],
            arms,
            direction: Vec3A::ZERO,
            goal: 0.0,
            mass: 0.0,
            compliance: pull.spring.compliance(h),
            cap: pull.max_force.max(0.0) * h,
            impulse: tether.tension.min(pull.max_force).max(0.0) * h,
        })
    }

    pub fn begin_substep(&mut self, bodies: &mut [SolverBody], h: f32) {
        let ends = self.pair.map(|body| &bodies[body]);
        let span = self.start_span + ends[1].travel(self.start_arms[1]) - ends[0].travel(self.start_arms[0]);
        let direction = span.normalize_or_zero();
        self.arms = [0, 1].map(|end| ends[end].turn_matrix * self.start_arms[end]);
        let response = |end: usize| {
            let lever = self.arms[end].cross(direction);
            direction.dot(direction * ends[end].inverse_mass) + lever.dot(ends[end].inverse_inertia * lever)
        };
        self.mass = (response(0) + response(1) + self.compliance).recip();
        self.goal = self.pull.rate - (span.length() - self.pull.length) * self.pull.spring.closing_rate(h);
        self.direction = direction;
        exchange(bodies, self.pair, &self.arms, direction * -self.impulse, Vec3A::ZERO);
    }

    pub fn solve(&mut self, bodies: &mut [SolverBody]) {
        let [first, second] = [0, 1].map(|end| bodies[self.pair[end]].velocity_at(self.arms[end]));
        let excess = (second - first).dot(self.direction) - self.goal - self.compliance * self.impulse;
        let next = (self.impulse + self.mass * excess).min(self.cap).max(0.0);
        let change = next - std::mem::replace(&mut self.impulse, next);
        exchange(bodies, self.pair, &self.arms, self.direction * -change, Vec3A::ZERO);
    }

    pub fn store(&self, tether: &mut TetherConstraint, h: f32) {
        tether.tension = if self.impulse.is_finite() { self.impulse / h } else { 0.0 };
    }
}
