//! Small geometric helpers that never panic on degenerate input.

use glam::Mat3;
pub use glam::{Quat, Vec3};
pub use rapier3d::math::Pose;

/// What weights and strengths are reckoned in, whatever the world's gravity is.
pub const STANDARD_GRAVITY: f32 = 9.81;

/// The angle of a point whose `x` is not negative, to within 3e-7 radians. Joints and IK take hundreds in a tick, and the
/// system's is several times slower. The polynomial is Abramowitz and Stegun's 4.4.49.
fn atan2(y: f32, x: f32) -> f32 {
    const TERMS: [f32; 8] = [
        0.002_866_225_7,
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_45,
    ];
    let ratio = y.abs().min(x) / y.abs().max(x).max(f32::MIN_POSITIVE);
    let square = ratio * ratio;
    let angle = ratio + ratio * square * TERMS.iter().fold(0.0, |sum, term| sum * square + term);
    (if y.abs() > x { std::f32::consts::FRAC_PI_2 - angle } else { angle }).copysign(y)
}

/// The shortest rotation vector (axis times angle) of `rotation`.
pub fn rotation_vector(rotation: Quat) -> Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let sine = rotation.xyz().length();
    if sine < 1e-6 {
        return rotation.xyz() * 2.0;
    }
    rotation.xyz() * (2.0 * atan2(sine, rotation.w) / sine)
}

/// The rotation vector that turns `from` into `to`, in the space that both are given in.
pub fn turn_between(from: Quat, to: Quat) -> Vec3 {
    rotation_vector(to * from.inverse())
}

/// The smallest rotation between two directions of any length. None, if either is zero.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => Quat::from_rotation_arc(from, to).normalize(),
        _ => Quat::IDENTITY,
    }
}

/// The unit part of `vector` that is perpendicular to the unit `axis`, or any perpendicular.
pub fn perpendicular(vector: Vec3, axis: Vec3) -> Vec3 {
    let rejected = vector - axis * vector.dot(axis);
    if rejected.length_squared() > 1e-10 { rejected.normalize() } else { axis.any_orthonormal_vector() }
}

/// The rotation whose X axis is `x`, and whose Y axis is as near to `y` as that allows.
pub fn frame(x: Vec3, y: Vec3) -> Quat {
    let x = x.normalize_or(Vec3::X);
    let y = perpendicular(y, x);
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The rotation that takes `from[0]` onto `to[0]`, and `from[1]` as near to `to[1]` as it can.
pub fn align(from: [Vec3; 2], to: [Vec3; 2]) -> Quat {
    frame(to[0], to[1]) * frame(from[0], from[1]).inverse()
}

/// Splits `rotation` into `swing * twist`, and gives the twist as an angle about the unit `axis`.
pub fn swing_twist(rotation: Quat, axis: Vec3) -> (Quat, f32) {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let along = rotation.xyz().dot(axis);
    let untwist = (axis * -along).extend(rotation.w).normalize_or(glam::Vec4::W);
    (rotation * Quat::from_vec4(untwist), 2.0 * atan2(along, rotation.w))
}

/// `vector` without its vertical part.
pub fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// `angle`, brought into -π to π.
pub fn wrap_angle(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    (angle + PI).rem_euclid(TAU) - PI
}

/// 0 at `from`, 1 at `to`, and level at both.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The share of its remaining error that a first-order lag of `lag` seconds removes in `dt`.
pub fn lag_step(lag: f32, dt: f32) -> f32 {
    1.0 - (-dt / lag).exp()
}

/// `value`, moved toward `goal` by at most `step`.
pub fn move_toward(value: f32, goal: f32, step: f32) -> f32 {
    value + (goal - value).clamp(-step, step)
}

/// A random number in a range.
pub fn between(random: &mut fastrand::Rng, range: std::ops::Range<f32>) -> f32 {
    range.start + random.f32() * (range.end - range.start)
}

/// `pose` with rounding drift taken out of its rotation.
pub fn normalized(pose: Pose) -> Pose {
    Pose::from_parts(pose.translation, pose.rotation.normalize())
}

/// Evenly spread unit vectors, along a golden-angle spiral.
pub fn sphere(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        Quat::from_rotation_y(index as f32 * std::f32::consts::PI * (3.0 - 5f32.sqrt()))
            * Vec3::new((1.0 - y * y).sqrt(), y, 0.0)
    })
}

/// The angle about Y from +Z to a direction.
pub fn yaw_of(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// A pose with a uniform scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub pose: Pose,
    pub scale: f32,
}

impl Default for Similarity {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Similarity {
    pub const IDENTITY: Self = Self { pose: Pose::IDENTITY, scale: 1.0 };

    /// Nothing usable is farther out than this, in metres: single precision has 8 mm steps there.
    const WORLD_RADIUS: f32 = 1e5;

    pub fn new(translation: Vec3, rotation: Quat, scale: f32) -> Self {
        Self { pose: Pose::from_parts(translation, rotation), scale }
    }

    /// Reads a matrix, whose scale is averaged if it is not uniform.
    /// `None` if it is non-finite, flattened, mirrored or absurdly far away.
    pub fn from_columns([x, y, z]: [Vec3; 3], translation: Vec3) -> Option<Self> {
        let volume = x.cross(y).dot(z);
        // Nearly every bone is unscaled, and each is read in every frame.
        let scale = if (volume - 1.0).abs() < 1e-5 { 1.0 } else { volume.cbrt() };
        let usable = scale.is_finite() && scale > 1e-6 && translation.length() < Self::WORLD_RADIUS;
        let is_square = scale == 1.0
            && (x.length_squared() + y.length_squared() + z.length_squared() - 3.0).abs() < 1e-5
            && x.dot(y).abs() < 1e-5;
        let rotation =
            || if is_square { Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize() } else { frame(x, y) };
        usable.then(|| Self::new(translation, rotation(), scale))
    }

    pub fn point(&self, local: Vec3) -> Vec3 {
        self.pose * (local * self.scale)
    }

    pub fn inverse_point(&self, point: Vec3) -> Vec3 {
        self.pose.inverse_transform_point(point) / self.scale
    }

    /// What a child that is at `global` has in this one's space.
    pub fn local_of(&self, global: &Self) -> Self {
        Self::new(
            self.inverse_point(global.pose.translation),
            (self.pose.rotation.inverse() * global.pose.rotation).normalize(),
            global.scale / self.scale,
        )
    }

    /// The transform of a child that has `local` in this one's space.
    pub fn then(&self, local: &Self) -> Self {
        Self::new(
            self.point(local.pose.translation),
            self.pose.rotation * local.pose.rotation,
            self.scale * local.scale,
        )
    }
}

/// The angle about Y from +Z to where a headset faces. It holds when that looks straight up or down.
pub fn headset_yaw(head: Quat) -> f32 {
    let (gaze, crown) = (head * Vec3::NEG_Z, head * Vec3::Y);
    yaw_of(gaze * crown.y - crown * gaze.y)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arctangent_agrees_with_the_systems() {
        for step in -1570..=1570 {
            let (y, x) = (step as f32 / 1000.0).sin_cos();
            assert!((super::atan2(y, x) - y.atan2(x)).abs() < 3e-7, "at step {step}");
        }
    }
}
