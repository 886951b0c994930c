//! A rigid body as the solver sees it during one tick.
//!
//! Its place is kept as the shift and the turn since the tick began. So constraints state their vectors in world axes
//! once, and lose no precision far from the origin. The inertia keeps the axes that it had then.

use super::StepSettings;
use crate::core::math::{Pose, Quat, Vec3, turn_between};
use glam::{Mat3A, Vec3A, Vec4};
use rapier3d::prelude::RigidBody;

/// In m/s.
const MAX_SPEED: f32 = 400.0;

/// In radians a tick. Contacts are found once a tick, and mean nothing after a greater turn.
const MAX_TURN: f32 = std::f32::consts::FRAC_PI_4;

pub(super) struct SolverBody {
    pub velocity: Vec3A,
    pub spin: Vec3A,
    /// Along each world axis, since one may be locked.
    pub inverse_mass: Vec3A,
    pub inverse_inertia: Mat3A,
    pub shift: Vec3A,
    pub turn: Quat,
    pub turn_matrix: Mat3A,
    /// The sum of its spin over the substeps so far.
    pub turned: Vec3A,
    /// What forces add to its velocity in each substep.
    gain: Vec3A,
    true_velocity: Vec3A,
    true_spin: Vec3A,
    pub start_rotation: Quat,
    pub start_centre: Vec3A,
    local_centre: Vec3A,
}

impl SolverBody {
    pub fn new(body: &RigidBody, settings: StepSettings) -> Self {
        let (pose, local_centre) = (body.position(), body.local_center_of_mass());
        let mut own = Self {
            velocity: body.linvel().into(),
            spin: body.angvel().into(),
            inverse_mass: Vec3A::ZERO,
            inverse_inertia: Mat3A::ZERO,
            shift: Vec3A::ZERO,
            turn: Quat::IDENTITY,
            turn_matrix: Mat3A::IDENTITY,
            turned: Vec3A::ZERO,
            gain: Vec3A::ZERO,
            true_velocity: Vec3A::ZERO,
            true_spin: Vec3A::ZERO,
            start_rotation: pose.rotation,
            start_centre: (*pose * local_centre).into(),
            local_centre: local_centre.into(),
        };
        if body.is_dynamic() && body.is_enabled() {
            let mass = body.mass_properties();
            let inertia = mass.effective_world_inv_inertia;
            own.inverse_mass = mass.effective_inv_mass.into();
            own.inverse_inertia = Mat3A::from_cols_array_2d(&[
                [inertia.m11, inertia.m12, inertia.m13],
                [inertia.m12, inertia.m22, inertia.m23],
                [inertia.m13, inertia.m23, inertia.m33],
            ]);
            let force = body.user_force() + settings.gravity * (body.gravity_scale() * body.mass());
            own.gain = Vec3A::from(force) * own.inverse_mass * settings.substep();
        }
        own
    }

    /// From the centre of mass to a point in the body's space, as the tick begins.
    pub fn arm_to(&self, local: Vec3) -> Vec3A {
        self.start_rotation * (Vec3A::from(local) - self.local_centre)
    }

    #[inline]
    pub fn velocity_at(&self, arm: Vec3A) -> Vec3A {
        self.velocity + self.spin.cross(arm)
    }

    /// How far the point at the end of a starting `arm` has gone.
    #[inline]
    pub fn travel(&self, arm: Vec3A) -> Vec3A {
        self.shift + (self.turn_matrix * arm - arm)
    }

    #[inline]
    pub fn push(&mut self, impulse: Vec3A, angular_impulse: Vec3A) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += self.inverse_inertia * angular_impulse;
    }

    /// The matrices that take an impulse at the end of `arm` to the change of velocity there, and to that of the spin.
    #[inline]
    pub fn response_at(&self, arm: Vec3A) -> (Mat3A, Mat3A) {
        let spin_for = |axis: Vec3A| self.inverse_inertia * arm.cross(axis);
        let spin = Mat3A::from_cols(spin_for(Vec3A::X), spin_for(Vec3A::Y), spin_for(Vec3A::Z));
        let from_spin =
            Mat3A::from_cols(spin.x_axis.cross(arm), spin.y_axis.cross(arm), spin.z_axis.cross(arm));
        (Mat3A::from_diagonal(self.inverse_mass.into()) + from_spin, spin)
    }

    pub fn add_forces(&mut self) {
        self.velocity += self.gain;
    }

    /// Sets the true velocities aside, for the position sweep to add to.
    pub fn begin_correction(&mut self, dt: f32) {
        self.velocity = self.velocity.clamp_length_max(MAX_SPEED);
        self.spin = self.spin.clamp_length_max(MAX_TURN / dt);
        (self.true_velocity, self.true_spin) = (self.velocity, self.spin);
    }

    pub fn advance(&mut self, h: f32) {
        let step = self.spin * h;
        // The first two terms of the tangent of half the angle, over that angle.
        let half = step * (0.5 + step.length_squared() / 24.0);
        self.turn = (Quat::from_vec4(Vec4::from((half, 1.0))) * self.turn).normalize();
        self.turn_matrix = Mat3A::from_quat(self.turn);
        self.shift += self.velocity * h;
        self.turned += step;
        (self.velocity, self.spin) = (self.true_velocity, self.true_spin);
    }

    /// Gives the body its new state. One that is not finite is disabled where it was, for its owner to revive.
    pub fn store(&self, body: &mut RigidBody) {
        let rotation = (self.turn * self.start_rotation).normalize();
        let shift = self.shift - (rotation * self.local_centre - self.start_rotation * self.local_centre);
        if !(shift + self.velocity + self.spin).is_finite() {
            body.set_vels(Default::default(), false);
            return body.set_enabled(false);
        }
        body.set_position(Pose::from_parts(body.translation() + Vec3::from(shift), rotation), true);
        body.set_linvel(self.velocity.into(), true);
        body.set_angvel(self.spin.into(), true);
        body.wake_up(true);
    }
}

/// Gives the second body an impulse at the end of its arm and an angular one, and the first body the opposites.
#[inline]
pub(super) fn exchange(
    bodies: &mut [SolverBody],
    pair: [usize; 2],
    arms: &[Vec3A; 2],
    impulse: Vec3A,
    angular: Vec3A,
) {
    bodies[pair[0]].push(-impulse, -(arms[0].cross(impulse) + angular));
    bodies[pair[1]].push(impulse, arms[1].cross(impulse) + angular);
}

/// The velocity and spin that take a kinematic body to its next position.
pub(crate) fn kinematic_velocity(body: &RigidBody, dt: f32) -> (Vec3, Vec3) {
    let (from, to, centre) = (body.position(), body.next_position(), body.local_center_of_mass());
    if from == to {
        return (Vec3::ZERO, Vec3::ZERO);
    }
    let travel = to.translation - from.translation + (to.rotation * centre - from.rotation * centre);
    (travel / dt, turn_between(from.rotation, to.rotation) / dt)
}

/// The bits of a body's `user_data`.
const MAY_SLEEP: u128 = 1;
const IS_JOINTED: u128 = 2;

/// Whether a body would sleep if all in its island would.
pub(crate) fn may_sleep(body: &RigidBody) -> bool {
    body.user_data & MAY_SLEEP != 0
}

pub(crate) fn set_may_sleep(body: &mut RigidBody, may_sleep: bool) {
    body.user_data = if may_sleep { body.user_data | MAY_SLEEP } else { body.user_data & !MAY_SLEEP };
}

pub(crate) fn is_jointed(body: &RigidBody) -> bool {
    body.user_data & IS_JOINTED != 0
}

pub(crate) fn mark_jointed(body: &mut RigidBody) {
    body.user_data |= IS_JOINTED;
}

/// A warm start, unless the last step went wrong.
pub(super) fn finite_or_zero(impulse: Vec3A) -> Vec3 {
    if impulse.is_finite() { impulse.into() } else { Vec3::ZERO }
}
