//! Pulls one body toward a velocity and a spin, through capped dampers.

use super::body::{SolverBody, finite_or_zero};
use super::capped_impulse::CappedImpulse;
use crate::core::math::Vec3;
use glam::{Mat3A, Vec3A};

/// The linear or the angular half of a motor.
#[derive(Clone, Copy, Default)]
pub(crate) struct VelocityGoal {
    pub velocity: Vec3,
    pub damping: f32,
    /// In newtons or newton-metres, as `output` is.
    pub cap: f32,
    /// What it gave at the end of the last step.
    pub output: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct MotorConstraint {
    pub linear: VelocityGoal,
    pub angular: VelocityGoal,
}

struct Damper {
    goal: Vec3A,
    cap: f32,
    block: CappedImpulse,
}

impl Damper {
    fn new(goal: &VelocityGoal, response: Mat3A, h: f32) -> Option<Self> {
        (goal.cap > 0.0 && goal.damping > 0.0).then(|| {
            let mut block = CappedImpulse::default();
            block.impulse = (goal.output.clamp_length_max(goal.cap) * h).into();
            block.set_response(response, (h * goal.damping).recip());
            Self { goal: goal.velocity.into(), cap: goal.cap * h, block }
        })
    }
}

pub(super) struct MotorRows {
    pub slot: u32,
    body: usize,
    linear: Option<Damper>,
    angular: Option<Damper>,
}

impl MotorRows {
    pub fn new(slot: u32, motor: &MotorConstraint, body: usize, bodies: &[SolverBody], h: f32) -> Self {
        let linear = Damper::new(&motor.linear, Mat3A::from_diagonal(bodies[body].inverse_mass.into()), h);
        Self { slot, body, linear, angular: Damper::new(&motor.angular, bodies[body].inverse_inertia, h) }
    }

    fn impulses(&self) -> [Vec3A; 2] {
        [&self.linear, &self.angular]
            .map(|damper| damper.as_ref().map_or(Vec3A::ZERO, |damper| damper.block.impulse))
    }

    pub fn warm_start(&self, bodies: &mut [SolverBody]) {
        let [linear, angular] = self.impulses();
        bodies[self.body].push(linear, angular);
    }

    #[inline]
    pub fn solve(&mut self, bodies: &mut [SolverBody]) {
        let body = &mut bodies[self.body];
        let solve = |damper: &mut Option<Damper>, actual: Vec3A| {
            damper.as_mut().map_or(Vec3A::ZERO, |damper| damper.block.solve(damper.goal - actual, damper.cap))
        };
        body.push(solve(&mut self.linear, body.velocity), solve(&mut self.angular, body.spin));
    }

    pub fn store(&self, motor: &mut MotorConstraint, h: f32) {
        [motor.linear.output, motor.angular.output] =
            self.impulses().map(|impulse| finite_or_zero(impulse / h));
    }
}
