//! Three constraint rows that are solved as one block, and whose impulse is capped on its length.

use glam::{Mat3A, Vec3A};

#[derive(Clone, Copy, Default)]
pub(super) struct CappedImpulse {
    pub impulse: Vec3A,
    /// Takes a velocity error to the impulse that removes it.
    mass: Mat3A,
    /// A scalar in place of that, small enough to overshoot in no direction.
    least_mass: f32,
    /// The velocity error that each unit of impulse leaves. It makes the rows an implicit spring and damper.
    compliance: f32,
}

impl CappedImpulse {
    /// `response` takes an impulse to the change of velocity that it makes.
    #[inline]
    pub fn set_response(&mut self, response: Mat3A, compliance: f32) {
        let response = response + Mat3A::IDENTITY * compliance;
        (self.mass, self.least_mass, self.compliance) =
            (response.inverse(), least_mass(response), compliance);
    }

    /// Likewise for rigid rows that act only across the unit `normal`.
    #[inline]
    pub fn set_response_across(&mut self, response: Mat3A, normal: Vec3A) {
        /// Keeps the block invertible for a body with locked axes.
        const LEAST_RESPONSE: f32 = 1e-7;
        let outer = |a: Vec3A, b: Vec3A| Mat3A::from_cols(a * b.x, a * b.y, a * b.z);
        let (first, second) = normal.any_orthonormal_pair();
        let [a, d] = [first, second].map(|tangent| tangent.dot(response * tangent) + LEAST_RESPONSE);
        let b = first.dot(response * second);
        let determinant = (a * d - b * b).max(LEAST_RESPONSE * (a + d));
        self.mass = (outer(first, first * d - second * b) + outer(second, second * a - first * b))
            * determinant.recip();
        (self.least_mass, self.compliance) = ((a.max(d) + b.abs()).recip(), 0.0);
    }

    /// Adds the change, and gives it.
    #[inline]
    pub fn solve(&mut self, error: Vec3A, cap: f32) -> Vec3A {
        let change = self.change(error, cap);
        self.impulse += change;
        change
    }

    /// The change of impulse for a velocity that falls `error` short of the one wanted.
    ///
    /// Scaling the block's answer down to the cap would leave it pointing where the body is heaviest. At the cap it
    /// takes a scalar step instead, which settles along the error, as a saturated motor or sliding friction does.
    #[inline]
    pub fn change(&self, error: Vec3A, cap: f32) -> Vec3A {
        let residual = error - self.impulse * self.compliance;
        let mut next = self.impulse + self.mass * residual;
        if next.length_squared() > cap * cap {
            next = (self.impulse + residual * self.least_mass).clamp_length_max(cap);
        }
        next - self.impulse
    }
}

/// By Gershgorin's bound on the largest eigenvalue, which is exact for a body that is alike in all directions.
#[inline]
fn least_mass(response: Mat3A) -> f32 {
    (response.x_axis.abs() + response.y_axis.abs() + response.z_axis.abs()).max_element().recip()
}
