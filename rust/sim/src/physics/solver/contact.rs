//! One contact point: a row along its normal, and Coulomb friction across it.

use super::body::{SolverBody, exchange, finite_or_zero};
use super::capped_impulse::CappedImpulse;
use super::{MAX_BIAS_SPEED, StepSettings};
use crate::physics::contact_pairs::{ContactPair, ContactPoint};
use glam::Vec3A;

/// The shares of an overlap that the position sweep and each velocity sweep remove. The latter leave this many metres alone.
const POSITION_REDUCTION: f32 = 0.05;
const VELOCITY_REDUCTION: f32 = 0.0125;
const SLOP: f32 = 0.0005;

/// Between two parts an overlap is a heavily damped spring instead, with this frequency and damping ratio. A rigid contact
/// beside a joint would wedge, with forces that grow until they shake the body.
const FLESH_HERTZ: f32 = 30.0;
const FLESH_DAMPING_RATIO: f32 = 10.0;

/// Overlaps are pushed apart no faster than this, in m/s, so that none launches anything.
const MAX_SEPARATION_SPEED: f32 = 0.75;

#[derive(Clone, Copy)]
struct SoftOverlap {
    /// The shares of the overlap that a substep removes, and of a rigid impulse that it gets.
    reduction: f32,
    firmness: f32,
}

impl SoftOverlap {
    fn new(h: f32) -> Self {
        let angle = std::f32::consts::TAU * FLESH_HERTZ * h;
        let stiffness = angle * (angle + 2.0 * FLESH_DAMPING_RATIO);
        Self { reduction: angle * angle / stiffness, firmness: stiffness / (1.0 + stiffness) }
    }
}

#[derive(PartialEq)]
enum Sweep {
    Velocity,
    Position,
}

pub(super) struct ContactRows {
    pub point: usize,
    pair: [usize; 2],
    arms: [Vec3A; 2],
    /// It pushes the second body this way.
    normal: Vec3A,
    /// The relative velocity that a unit impulse along the normal makes.
    normal_response: Vec3A,
    normal_mass: f32,
    friction: f32,
    start_gap: f32,
    /// The relative velocity that friction holds the surfaces to.
    surface_velocity: Vec3A,
    /// The least speeds at which the surfaces part in the velocity sweeps and in the position sweep. A gap may just close.
    least_speed: f32,
    least_corrected_speed: f32,
    flesh: Option<SoftOverlap>,
    /// The share of a rigid impulse that it gives now.
    firmness: f32,
    /// How far the surfaces have slipped in this tick, over a substep's length.
    slip_rate: Vec3A,
    impulse: f32,
    tangent: CappedImpulse,
    total_impulse: Vec3A,
}

impl ContactRows {
    pub fn new(
        index: usize,
        point: &ContactPoint,
        contact: &ContactPair,
        pair: [usize; 2],
        bodies: &[SolverBody],
        settings: StepSettings,
    ) -> Self {
        let h = settings.substep();
        let (ends, normal) = (pair.map(|body| &bodies[body]), Vec3A::from(point.normal));
        // Both arms reach the same spot, or the pair's impulses would have a moment.
        let spot = Vec3A::from(point.position) + normal * (point.distance / 2.0);
        let arms = ends.map(|body| spot - body.start_centre);
        let response = ends[0].response_at(arms[0]).0 + ends[1].response_at(arms[1]).0;
        let (normal_response, warm_start) = (response * normal, Vec3A::from(point.last_force) * h);
        let mut tangent = CappedImpulse::default();
        tangent.set_response_across(response, normal);
        let impulse = warm_start.dot(normal).max(0.0);
        tangent.impulse =
            warm_start.reject_from_normalized(normal).clamp_length_max(contact.friction * impulse);

        let along_normal = normal.dot(normal_response);
        let mut rows = Self {
            point: index,
            pair,
            arms,
            normal,
            normal_response,
            normal_mass: if along_normal > f32::EPSILON { along_normal.recip() } else { 0.0 },
            friction: contact.friction,
            start_gap: point.gap,
            surface_velocity: Vec3A::from(point.surface_velocity).reject_from_normalized(normal),
            least_speed: 0.0,
            least_corrected_speed: 0.0,
            flesh: contact.owners.iter().all(|owner| owner.body().is_some()).then(|| SoftOverlap::new(h)),
            firmness: 1.0,
            slip_rate: Vec3A::ZERO,
            impulse,
            tangent,
            total_impulse: Vec3A::ZERO,
        };
        rows.set_gap(point.gap, h.recip(), settings.bias_sweeps());
        rows
    }

    #[inline]
    fn set_gap(&mut self, gap: f32, per_second: f32, bias_sweeps: f32) {
        let speed = |overlap: f32, share: f32| {
            (overlap.max(0.0) * share * per_second).min(MAX_SEPARATION_SPEED) - gap.max(0.0) * per_second
        };
        if let Some(flesh) = self.flesh {
            (self.least_speed, self.firmness) =
                (speed(-gap, flesh.reduction), if gap > 0.0 { 1.0 } else { flesh.firmness });
            return;
        }
        self.least_speed = speed(-gap - SLOP, VELOCITY_REDUCTION * bias_sweeps).min(MAX_BIAS_SPEED);
        self.least_corrected_speed = self.least_speed + speed(-gap, POSITION_REDUCTION).max(0.0);
    }

    fn whole_impulse(&self) -> Vec3A {
        self.normal * self.impulse + self.tangent.impulse
    }

    #[inline]
    pub fn warm_start(&mut self, bodies: &mut [SolverBody]) {
        if self.impulse > 0.0 {
            exchange(bodies, self.pair, &self.arms, self.whole_impulse(), Vec3A::ZERO);
        }
    }

    /// Takes in the substep's move, `elapsed` seconds into the tick.
    #[inline]
    pub fn end_substep(&mut self, bodies: &[SolverBody], elapsed: f32, per_second: f32, bias_sweeps: f32) {
        self.total_impulse += self.whole_impulse();
        let travel = bodies[self.pair[1]].travel(self.arms[1]) - bodies[self.pair[0]].travel(self.arms[0]);
        let opening = travel.dot(self.normal);
        self.set_gap(self.start_gap + opening, per_second, bias_sweeps);
        self.slip_rate = (travel - self.normal * opening - self.surface_velocity * elapsed) * per_second;
    }

    /// The changes of impulse that part the surfaces at `least_speed` or more, and have them slide at `sliding`.
    #[inline]
    fn change(
        &self,
        bodies: &[SolverBody],
        least_speed: f32,
        sliding: Vec3A,
        sweep: Sweep,
    ) -> Option<(f32, Vec3A)> {
        let velocity =
            bodies[self.pair[1]].velocity_at(self.arms[1]) - bodies[self.pair[0]].velocity_at(self.arms[0]);
        let next = (self.impulse + (least_speed - velocity.dot(self.normal)) * self.normal_mass).max(0.0)
            * self.firmness;
        (next > 0.0 || self.impulse > 0.0).then(|| {
            let push = next - self.impulse;
            let error =
                (sliding - velocity - self.normal_response * push).reject_from_normalized(self.normal);
            // A correction adds no friction, or it would wedge the limb that it is freeing.
            let load = if sweep == Sweep::Velocity { next } else { self.impulse };
            (push, self.tangent.change(error, self.friction * load))
        })
    }

    #[inline]
    pub fn solve_velocity(&mut self, bodies: &mut [SolverBody]) {
        if let Some((push, rub)) =
            self.change(bodies, self.least_speed, self.surface_velocity, Sweep::Velocity)
        {
            (self.impulse, self.tangent.impulse) = (self.impulse + push, self.tangent.impulse + rub);
            exchange(bodies, self.pair, &self.arms, self.normal * push + rub, Vec3A::ZERO);
        }
    }

    /// The length of its impulse, friction included.
    pub fn load(&self) -> f32 {
        self.whole_impulse().length()
    }

    /// Keeps only this share of its impulse.
    pub fn scale(&mut self, bodies: &mut [SolverBody], share: f32) {
        exchange(bodies, self.pair, &self.arms, self.whole_impulse() * (share - 1.0), Vec3A::ZERO);
        (self.impulse, self.tangent.impulse) = (self.impulse * share, self.tangent.impulse * share);
    }

    #[inline]
    pub fn solve_position(&self, bodies: &mut [SolverBody]) {
        if self.flesh.is_some() {
            return;
        }
        if let Some((push, rub)) = self.change(
            bodies,
            self.least_corrected_speed,
            self.surface_velocity - self.slip_rate,
            Sweep::Position,
        ) {
            exchange(bodies, self.pair, &self.arms, self.normal * push + rub, Vec3A::ZERO);
        }
    }

    pub fn store(&self, point: &mut ContactPoint, h: f32, dt: f32) {
        point.last_force = finite_or_zero(self.whole_impulse() / h);
        point.mean_force = finite_or_zero(self.total_impulse / dt);
    }
}
