//! A joint's range of motion, and the angles in which it is stated.
//!
//! The range's *frame* has X along the child, Y along the main swing's axis and Z along the other
//! swing's. A child's rotation in its parent's space is `socket · centre · swing · twist · frame⁻¹`.
//! The `socket` is the frame as the parent holds it, and differs from it only where a user has tilted the joint.
//! `centre` is the swing to the middle of the range. Measuring from there keeps the whole range far
//! from the half turn at which swing and twist cannot be told apart.

use crate::core::math::{Quat, Vec3, frame, rotation_vector, swing_twist};
use glam::Mat3;

/// Twist, main swing and other swing as X, Y and Z, in radians.
pub type JointAngles = Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointRange {
    frame: Quat,
    socket: Quat,
    /// `socket · centre`.
    centred: Quat,
    pub min: JointAngles,
    pub max: JointAngles,
}

impl JointRange {
    /// `along` is the child's direction and `swing_axis` the main swing's axis, in the parent's space.
    pub fn new(along: Vec3, swing_axis: Vec3, min: JointAngles, max: JointAngles) -> Self {
        let frame = frame(along, swing_axis);
        Self::from_frames(frame, frame, min, max)
    }

    fn from_frames(frame: Quat, socket: Quat, min: JointAngles, max: JointAngles) -> Self {
        Self {
            frame,
            socket,
            centred: socket * Quat::from_scaled_axis(min.midpoint(max).with_x(0.0)),
            min,
            max,
        }
    }

    /// No freedom at all about `rotation`.
    pub fn locked(rotation: Quat) -> Self {
        let free = Self::from_frames(Quat::IDENTITY, Quat::IDENTITY, Vec3::ZERO, Vec3::ZERO);
        let angles = free.angles(rotation);
        free.between(angles, angles)
    }

    /// The same axes with other ends.
    pub fn between(self, min: JointAngles, max: JointAngles) -> Self {
        Self::from_frames(self.frame, self.socket, min, max)
    }

    /// The twist of `angles` rolls the swings' axes about the child, and its swings tilt the whole range.
    pub fn turned(self, angles: JointAngles) -> Self {
        let roll = Quat::from_rotation_x(angles.x);
        let socket = self.socket * Quat::from_scaled_axis(angles.with_x(0.0)) * roll;
        Self::from_frames(self.frame * roll, socket, self.min, self.max)
    }

    /// The axes of the three angles, in the parent's space.
    pub fn socket(&self) -> Quat {
        self.socket
    }

    /// Those axes in the parent's space, as a child that has these angles carries them.
    pub fn axes_at(&self, angles: JointAngles) -> Quat {
        self.rotation(angles) * self.frame
    }

    /// In the parent's space.
    pub fn swing_axis(&self) -> Vec3 {
        self.socket * Vec3::Y
    }

    fn middle(&self) -> Vec3 {
        ((self.min + self.max) / 2.0).with_x(0.0)
    }

    /// The angles of a child's parent-local `rotation`.
    pub fn angles(&self, rotation: Quat) -> JointAngles {
        let (swing, twist) = swing_twist(self.centred.inverse() * rotation * self.frame, Vec3::X);
        (rotation_vector(swing) + self.middle()).with_x(twist)
    }

    /// The angles, and for each a column that gives its rate when dotted with the child's parent-local spin.
    ///
    /// A swing by θ about `n` takes X to `d`. Spin about `n` adds to θ one for one. Spin about `d × n` carries `d` round X on a
    /// circle of radius sin θ, and the swing vector on one of radius θ. The twist grows with spin about `(X + d) / (1 + cos θ)`.
    pub(crate) fn linearise(&self, rotation: Quat) -> (JointAngles, Mat3) {
        /// Both factors grow without bound toward a half turn, which no range comes near.
        const MAX_FACTOR: f32 = 4.0;
        let centred = self.centred;
        let (swing, twist) = swing_twist(centred.inverse() * rotation * self.frame, Vec3::X);
        let (vector, child) = (rotation_vector(swing), swing * Vec3::X);
        // Near the centre the vector is all rounding error, and may point anywhere.
        let (axis, angle) = (vector.with_x(0.0).normalize_or(Vec3::Y), vector.length());
        let stretch = ((angle + f32::EPSILON) / (child.with_x(0.0).length() + f32::EPSILON)).min(MAX_FACTOR);
        let round = child.cross(axis) * stretch;
        let of_twist = (Vec3::X + child) / (1.0 + child.x).max(1.0 / MAX_FACTOR);
        let gradients =
            Mat3::from_cols(of_twist, axis * axis.y - round * axis.z, axis * axis.z + round * axis.y);
        ((vector + self.middle()).with_x(twist), Mat3::from_quat(centred) * gradients)
    }

    /// The parent-local rotation that has these angles.
    pub fn rotation(&self, angles: JointAngles) -> Quat {
        let swing = Quat::from_scaled_axis((angles - self.middle()).with_x(0.0));
        (self.centred * swing * Quat::from_rotation_x(angles.x) * self.frame.inverse()).normalize()
    }

    /// A rotation near `rotation` that lies within the range.
    pub fn clamp(&self, rotation: Quat) -> Quat {
        self.rotation(self.angles(rotation).clamp(self.min, self.max))
    }

    /// `target`, or if that is far from `rotation`, a point on the way there that stays within the range.
    /// The shortest turn may lead through a limit, where a motor would stay stuck.
    pub fn waypoint(&self, rotation: Quat, target: Quat) -> Quat {
        /// In radians.
        const FAR: f32 = 1.2;
        if rotation.dot(target).abs() > (FAR / 2.0).cos() {
            return target;
        }
        self.rotation(self.angles(rotation).move_towards(self.angles(target), FAR))
    }

    /// The range, widened to take in `rotation`.
    pub fn admitting(&self, rotation: Quat) -> WidenedRange {
        let angles = self.angles(rotation);
        WidenedRange { range: *self, min: self.min.min(angles), max: self.max.max(angles) }
    }

    /// How far `rotation` is past the range about its worst axis, in radians.
    pub fn excess(&self, rotation: Quat) -> f32 {
        let angles = self.angles(rotation);
        (angles - self.max).max(self.min - angles).max_element().max(0.0)
    }
}

/// A range that has given way to a clip. Its angles are still measured as the range's own are.
#[derive(Clone, Copy, Debug)]
pub struct WidenedRange {
    range: JointRange,
    min: JointAngles,
    max: JointAngles,
}

impl WidenedRange {
    /// The nearest rotation inside, and how many radians `rotation` is within it: negative if it is past.
    pub fn clamp(&self, rotation: Quat) -> (Quat, f32) {
        let angles = self.range.angles(rotation);
        let past = (angles - self.max).max(self.min - angles);
        let clamped = if past.max_element() > 0.0 {
            self.range.rotation(angles.clamp(self.min, self.max))
        } else {
            rotation
        };
        // An axis with next to no range, such as a hinge's, is always near its ends.
        let is_wide = (self.max - self.min).cmpgt(Vec3::splat(0.5)) | past.cmpgt(Vec3::splat(0.02));
        (clamped, -Vec3::select(is_wide, past, Vec3::NEG_ONE).max_element())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradients_predict_how_a_small_turn_changes_the_angles() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        for case in 0..200 {
            let range = JointRange::new(vector(), vector(), vector() * 0.5 - 1.0, vector() * 0.5 + 1.0);
            let rotation = range.rotation(if case % 4 == 0 { range.middle() } else { vector() * 1.2 });
            let ((angles, gradients), turn) = (range.linearise(rotation), vector() * 0.002);
            let change = range.angles(Quat::from_scaled_axis(turn) * rotation) - angles;
            assert!(change.distance(gradients.transpose() * turn) < 1e-4, "in case {case}");
        }
    }
}
