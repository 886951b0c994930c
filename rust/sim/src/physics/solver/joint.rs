//! A ball joint with its motor and limits, solved as one block.
//!
//! An impulse `p` at the anchor and an angular impulse `t` change the relative velocity there, and the relative spin:
//!
//! ```text
//! Δv = K p + Bᵀ t        Δω = B p + A t
//! ```
//!
//! The anchor stays whole if each `t` comes with `p = -K⁻¹ Bᵀ t`. What is left for the motor and the limits is
//! `Δω = (A - B K⁻¹ Bᵀ) t`: they turn the limb about the joint, and never fight the anchor from sweep to sweep.

use super::MAX_BIAS_SPEED;
use super::body::{SolverBody, exchange, finite_or_zero};
use super::capped_impulse::CappedImpulse;
use crate::core::math::{Quat, Vec3};
use crate::physics::drive::{JointSoftness, Motor};
use glam::{Mat3, Mat3A, Vec3A, Vec4};

/// A limit is solved once the joint is within this many radians of it, beyond twice what it turns in a substep.
const LIMIT_MARGIN: f32 = 0.1;

/// The masses only set how fast the sweeps converge, so they are kept until a body has turned by this many radians.
const STALE_TURN: f32 = 0.03;

/// The share of its error reduction that each velocity sweep applies. Those leave this many metres and radians alone.
const VELOCITY_SHARE: f32 = 0.03;
const ANCHOR_SLOP: f32 = 0.0005;
const LIMIT_SLOP: f32 = 0.003;

/// A joint that is past its range is brought back no faster than this, in rad/s.
const MAX_LIMIT_RECOVERY: f32 = 4.0;

/// What turns the second body against the first.
#[derive(Clone, Copy, Default)]
pub(crate) enum AngularDrive {
    #[default]
    Free,
    Motor(Motor),
    /// At this rotation, in the first body's space.
    Locked(Quat),
}

/// A range of motion, linearised about the pose in which the tick begins.
#[derive(Clone, Copy)]
pub(crate) struct JointLimits {
    /// Each column, dotted with the relative spin in the first body's space, is one angle's rate.
    pub gradients: Mat3,
    /// How far each angle may change. `below` is negative and `above` positive while the joint is in its range.
    pub below: Vec3,
    pub above: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct JointConstraint {
    /// Each in its body's space.
    pub anchors: [Vec3; 2],
    pub softness: JointSoftness,
    pub drive: AngularDrive,
    pub limits: Option<JointLimits>,
    /// What it gave at the end of the last step, from which the next one starts.
    pub warm_start: JointForces,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct JointForces {
    anchor: Vec3,
    drive: Vec3,
    limits: Vec3,
}

struct DriveRows {
    /// The turn from the second body to its target, and the target's spin, as the tick begins.
    start_error: Quat,
    start_spin: Vec3A,
    /// The angular impulse that it gives in each substep whatever its error.
    feed_forward: Vec3A,
    closing_rate: f32,
    compliance: f32,
    cap: f32,
    /// A lock's error is left to the position sweep, while a motor's is its spring.
    is_locked: bool,
    goal: Vec3A,
    block: CappedImpulse,
}

#[derive(Clone, Copy, Default)]
struct LimitRow {
    angle: usize,
    gradient: Vec3A,
    /// The relative spin that a unit impulse makes.
    response: Vec3A,
    mass: f32,
}

#[derive(Default)]
struct LimitRows {
    start_gradients: Mat3A,
    /// This substep's gradients, as rows.
    rates: Mat3A,
    below: Vec3A,
    above: Vec3A,
    /// The relative turn that `below` and `above` have taken in.
    turned: Vec3A,
    /// The least and the greatest rate of each angle, in the velocity sweeps.
    bounds: [Vec3A; 2],
    impulses: [f32; 3],
    near: [LimitRow; 3],
    near_count: usize,
}

pub(super) struct JointRows {
    pub slot: u32,
    pair: [usize; 2],
    start_arms: [Vec3A; 2],
    start_gap: Vec3A,
    /// The share of an error that a second removes, and the give as a share of the response.
    closing_rate: f32,
    compliance: f32,
    arms: [Vec3A; 2],
    /// The relative velocity that the position sweep gives the anchors, and the one that the velocity sweeps do.
    correction: Vec3A,
    bias: Vec3A,
    /// `K⁻¹`, `B`, `-K⁻¹ Bᵀ` and `A - B K⁻¹ Bᵀ`, and how far the bodies had turned when those were worked out.
    anchor_mass: Mat3A,
    spin_response: Mat3A,
    anchor_coupling: Mat3A,
    angular_response: Mat3A,
    masses_at: Option<[Vec3A; 2]>,
    impulse: Vec3A,
    drive: Option<DriveRows>,
    limits: Option<LimitRows>,
}

impl JointRows {
    pub fn new(slot: u32, joint: &JointConstraint, pair: [usize; 2], bodies: &[SolverBody], h: f32) -> Self {
        let [first, second] = pair.map(|body| &bodies[body]);
        let arms = [first.arm_to(joint.anchors[0]), second.arm_to(joint.anchors[1])];
        let closing_rate = joint.softness.error_reduction() / h;
        let rows = |target: Quat, cap: f32| {
            let mut block = CappedImpulse::default();
            block.impulse = (joint.warm_start.drive.clamp_length_max(cap) * h).into();
            DriveRows {
                start_error: first.start_rotation * target * second.start_rotation.inverse(),
                start_spin: Vec3A::ZERO,
                feed_forward: Vec3A::ZERO,
                closing_rate,
                compliance: 0.0,
                cap: cap * h,
                is_locked: true,
                goal: Vec3A::ZERO,
                block,
            }
        };
        let drive = match joint.drive {
            AngularDrive::Motor(motor) if motor.spring.is_active() && motor.max_torque > 0.0 => {
                Some(DriveRows {
                    start_spin: first.start_rotation * Vec3A::from(motor.spin),
                    feed_forward: first.start_rotation * Vec3A::from(motor.feed_forward) * h,
                    closing_rate: motor.spring.closing_rate(h),
                    compliance: motor.spring.compliance(h),
                    is_locked: false,
                    ..rows(motor.target, motor.max_torque)
                })
            }
            AngularDrive::Locked(rotation) => Some(rows(rotation, f32::INFINITY)),
            _ => None,
        };
        let limits = joint.limits.map(|limits| LimitRows {
            start_gradients: Mat3A::from_quat(first.start_rotation) * Mat3A::from(limits.gradients),
            below: limits.below.into(),
            above: limits.above.into(),
            impulses: (joint.warm_start.limits * h).to_array(),
            ..LimitRows::default()
        });
        Self {
            slot,
            pair,
            start_arms: arms,
            start_gap: second.start_centre - first.start_centre + arms[1] - arms[0],
            closing_rate,
            compliance: joint.softness.compliance(),
            arms,
            correction: Vec3A::ZERO,
            bias: Vec3A::ZERO,
            anchor_mass: Mat3A::ZERO,
            spin_response: Mat3A::ZERO,
            anchor_coupling: Mat3A::ZERO,
            angular_response: Mat3A::ZERO,
            masses_at: None,
            impulse: (joint.warm_start.anchor * h).into(),
            drive,
            limits,
        }
    }

    /// Forgets any load beyond `most`. A warm start acts as a spring, which would give a crash's energy back.
    #[inline]
    pub fn cap_warm_start(&mut self, most: f32) {
        if self.impulse.length_squared() > most * most {
            let share = most / self.impulse.length();
            self.impulse *= share;
            self.limits
                .iter_mut()
                .flat_map(|limits| &mut limits.impulses)
                .for_each(|impulse| *impulse *= share);
        }
    }

    /// Linearises the joint where its bodies are now, and applies the last substep's impulses.
    pub fn begin_substep(&mut self, bodies: &mut [SolverBody], h: f32, bias_sweeps: f32) {
        let (first, second) = (&bodies[self.pair[0]], &bodies[self.pair[1]]);
        self.arms = [first.turn_matrix * self.start_arms[0], second.turn_matrix * self.start_arms[1]];
        let travel = second.shift - first.shift + (self.arms[1] - self.start_arms[1])
            - (self.arms[0] - self.start_arms[0]);
        let (gap, bias_rate) = (self.start_gap + travel, self.closing_rate * VELOCITY_SHARE * bias_sweeps);
        self.correction = gap * -self.closing_rate;
        self.bias = ((gap.clamp_length_max(ANCHOR_SLOP) - gap) * bias_rate).clamp_length_max(MAX_BIAS_SPEED);

        let turned = [first.turned, second.turned];
        let is_stale = |at: [Vec3A; 2]| {
            turned[0].distance_squared(at[0]).max(turned[1].distance_squared(at[1])) > STALE_TURN * STALE_TURN
        };
        if self.masses_at.is_none_or(is_stale) {
            self.update_masses(first, second);
        }

        let mut angular = Vec3A::ZERO;
        if let Some(drive) = &mut self.drive {
            let error = approximate_rotation_vector(first.turn * drive.start_error * second.turn.inverse());
            drive.goal = error * drive.closing_rate + first.turn_matrix * drive.start_spin;

            angular += drive.block.impulse + drive.feed_forward;
        }
        if let Some(limits) = &mut self.limits {
            limits.follow(second.turned - first.turned);
            let gradients = first.turn_matrix * limits.start_gradients;
            angular += limits.linearise(gradients, self.angular_response, second.spin - first.spin, h);
            limits.bounds = limits.bounds_for(bias_rate, LIMIT_SLOP, h);
        }
        exchange(bodies, self.pair, &self.arms, self.impulse, angular);
    }

    fn update_masses(&mut self, first: &SolverBody, second: &SolverBody) {
        let (responses, others) = (first.response_at(self.arms[0]), second.response_at(self.arms[1]));
        self.anchor_mass = (responses.0 + others.0).inverse();
        self.spin_response = responses.1 + others.1;
        self.anchor_coupling = -(self.anchor_mass * self.spin_response.transpose());
        self.angular_response =
            first.inverse_inertia + second.inverse_inertia + self.spin_response * self.anchor_coupling;
        if let Some(drive) = &mut self.drive {
            drive.block.set_response(self.angular_response, drive.compliance);
        }
        self.masses_at = Some([first.turned, second.turned]);
    }

    /// The impulse at the anchor that gives it this relative `velocity`, and the relative spin after that.
    #[inline]
    fn close_anchor(&self, bodies: &[SolverBody], velocity: Vec3A) -> (Vec3A, Vec3A) {
        let (first, second) = (&bodies[self.pair[0]], &bodies[self.pair[1]]);
        let slip = second.velocity_at(self.arms[1]) - first.velocity_at(self.arms[0]);
        let mut impulse = self.anchor_mass * (velocity - slip);
        if self.compliance > 0.0 {
            impulse = (impulse - self.impulse * self.compliance) / (1.0 + self.compliance);
        }
        (impulse, second.spin - first.spin + self.spin_response * impulse)
    }

    #[inline]
    pub fn solve_velocity(&mut self, bodies: &mut [SolverBody]) {
        let (mut impulse, spin) = self.close_anchor(bodies, self.bias);
        let mut angular = Vec3A::ZERO;
        if let Some(drive) = &mut self.drive {
            let goal = if drive.is_locked { Vec3A::ZERO } else { drive.goal };
            angular = drive.block.solve(goal - spin, drive.cap);
        }
        if let Some(limits) = self.limits.as_mut().filter(|limits| limits.near_count > 0) {
            (angular, limits.impulses) = limits.change(spin, angular, limits.bounds, self.compliance);
        }
        impulse += self.anchor_coupling * angular;
        self.impulse += impulse;
        exchange(bodies, self.pair, &self.arms, impulse, angular);
    }

    #[inline]
    pub fn solve_position(&self, bodies: &mut [SolverBody], h: f32) {
        let (impulse, spin) = self.close_anchor(bodies, self.correction);
        let lock = self.drive.as_ref().filter(|drive| drive.is_locked);
        let mut angular = lock.map_or(Vec3A::ZERO, |drive| drive.block.change(drive.goal - spin, drive.cap));
        if let Some(limits) = self.limits.as_ref().filter(|limits| limits.near_count > 0) {
            angular =
                limits.change(spin, angular, limits.bounds_for(self.closing_rate, 0.0, h), self.compliance).0;
        }
        exchange(bodies, self.pair, &self.arms, impulse + self.anchor_coupling * angular, angular);
    }

    pub fn store(&self, joint: &mut JointConstraint, h: f32) {
        joint.warm_start = JointForces {
            anchor: finite_or_zero(self.impulse / h),
            drive: self.drive.as_ref().map_or(Vec3::ZERO, |drive| finite_or_zero(drive.block.impulse / h)),
            limits: self
                .limits
                .as_ref()
                .map_or(Vec3::ZERO, |limits| finite_or_zero(Vec3A::from(limits.impulses) / h)),
        };
    }
}

impl LimitRows {
    /// Picks the angles that are near an end, and gives their angular impulse.
    #[inline]
    fn linearise(&mut self, gradients: Mat3A, response: Mat3A, spin: Vec3A, h: f32) -> Vec3A {
        self.rates = gradients.transpose();
        let reach = (self.rates * spin).abs() * (2.0 * h) + LIMIT_MARGIN;
        let is_near = self.above.min(-self.below).cmplt(reach).bitmask();
        let mut angular = Vec3A::ZERO;

        self.near_count = 0;
        for (angle, gradient) in
            [gradients.x_axis, gradients.y_axis, gradients.z_axis].into_iter().enumerate()
        {
            if is_near & 1 << angle == 0 {
                self.impulses[angle] = 0.0;
                continue;
            }
            let response = response * gradient;
            self.near[self.near_count] =
                LimitRow { angle, gradient, response, mass: gradient.dot(response).recip() };
            self.near_count += 1;
            angular += gradient * self.impulses[angle];
        }
        angular
    }

    /// An angle may just reach an end in this substep. One that is more than `slop` past it heads back at `closing_rate`.
    #[inline]
    fn bounds_for(&self, closing_rate: f32, slop: f32, h: f32) -> [Vec3A; 2] {
        let bound = |room: Vec3A| {
            let recovery =
                ((room + slop) * closing_rate).clamp(Vec3A::splat(-MAX_LIMIT_RECOVERY), Vec3A::ZERO);
            room.max(Vec3A::ZERO) * h.recip() + recovery
        };
        [-bound(-self.below), bound(self.above)]
    }

    /// Takes in the last substep's move, by which the bodies have now `turned` against each other.
    #[inline]
    fn follow(&mut self, turned: Vec3A) {
        let change = self.rates * (turned - std::mem::replace(&mut self.turned, turned));
        (self.below, self.above) = (self.below - change, self.above - change);
    }

    /// Adds to the `angular` impulse, of which the relative `spin` has had nothing yet, what keeps each rate within its
    /// `bounds`. Gives the rows' new impulses too.
    #[inline]
    fn change(
        &self,
        spin: Vec3A,
        mut angular: Vec3A,
        bounds: [Vec3A; 2],
        compliance: f32,
    ) -> (Vec3A, [f32; 3]) {
        let mut impulses = self.impulses;
        for row in &self.near[..self.near_count] {
            let (rate, impulse) =
                (row.gradient.dot(spin) + row.response.dot(angular), &mut impulses[row.angle]);
            let needed = |bound: Vec3A| *impulse + (bound[row.angle] - rate) * row.mass;
            let next = (needed(bounds[0]).max(0.0) + needed(bounds[1]).min(0.0)) / (1.0 + compliance);
            angular += row.gradient * (next - std::mem::replace(impulse, next));
        }
        (angular, impulses)
    }
}

/// Within 1% up to 1.5 radians, and always along the right axis. It spares an arctangent in every substep.
#[inline]
fn approximate_rotation_vector(rotation: Quat) -> Vec3A {
    let (vector, cosine) = (Vec3A::from_vec4(Vec4::from(rotation)), rotation.w);
    vector * (6.0 / (2.0 + cosine.abs())).copysign(cosine)
}
