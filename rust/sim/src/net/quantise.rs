//! Numbers as they are on the wire. Every bit pattern of these reads as a finite value.

use super::Fault;
use crate::core::math::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_1_SQRT_2;

/// No body is farther than this many metres from the origin along an axis.
const WORLD_EXTENT: f32 = 1e5;

pub(super) fn position(numbers: [f32; 3]) -> Result<Vec3, Fault> {
    numbers.iter().all(|number| number.abs() < WORLD_EXTENT).then(|| numbers.into()).ok_or(Fault::OutOfRange)
}

/// A length of up to about 3.3 units, to a ten-thousandth.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Length(#[serde(with = "postcard::fixint::le")] i16);

impl Length {
    const STEPS: f32 = 10_000.0;

    pub fn new(metres: f32, unit: f32) -> Self {
        Self((metres / unit * Self::STEPS).round() as i16)
    }

    pub fn metres(self, unit: f32) -> f32 {
        f32::from(self.0) * unit / Self::STEPS
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Offset([Length; 3]);

impl Offset {
    pub fn new(offset: Vec3, unit: f32) -> Self {
        Self(offset.to_array().map(|metres| Length::new(metres, unit)))
    }

    pub fn metres(self, unit: f32) -> Vec3 {
        self.0.map(|length| length.metres(unit)).into()
    }
}

/// From 0 to 1.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Share(u8);

impl From<f32> for Share {
    fn from(share: f32) -> Self {
        Self((share * f32::from(u8::MAX)).round() as u8)
    }
}

impl From<Share> for f32 {
    fn from(share: Share) -> Self {
        f32::from(share.0) / f32::from(u8::MAX)
    }
}

/// A quaternion's smallest three components in ten bits each, under the index of the largest. It is within 0.25°.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rotation(#[serde(with = "postcard::fixint::le")] u32);

impl Rotation {
    const BITS: u32 = 10;
    /// The code of zero, and the number of steps to either side of that.
    const MIDDLE: f32 = 511.0;
}

impl From<Quat> for Rotation {
    fn from(rotation: Quat) -> Self {
        let components = glam::Vec4::from(rotation);
        let largest = components.abs().max_position();
        let scaled = components * components[largest].signum() / FRAC_1_SQRT_2;
        let code = |index: usize| ((scaled[index].clamp(-1.0, 1.0) + 1.0) * Self::MIDDLE).round() as u32;
        Self((1..4).fold(largest as u32, |bits, offset| bits << Self::BITS | code((largest + offset) % 4)))
    }
}

impl From<Rotation> for Quat {
    fn from(Rotation(bits): Rotation) -> Self {
        let (largest, mut components) = ((bits >> (3 * Rotation::BITS)) as usize, glam::Vec4::ZERO);
        for offset in 1..4 {
            let code = bits >> ((3 - offset) * Rotation::BITS) & ((1 << Rotation::BITS) - 1);
            components[(largest + offset as usize) % 4] =
                (code as f32 / Rotation::MIDDLE - 1.0) * FRAC_1_SQRT_2;
        }
        components[largest] = (1.0 - components.length_squared()).max(0.0).sqrt();
        Quat::from_vec4(components.normalize())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::math::turn_between;

    #[test]
    fn a_rotation_comes_back_within_a_quarter_of_a_degree_and_any_bits_are_a_rotation() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let rotation = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
            assert!(turn_between(rotation, Rotation::from(rotation).into()).length().to_degrees() < 0.25);
            assert!(Quat::from(Rotation(random.u32(..))).is_normalized());
        }
    }
}
