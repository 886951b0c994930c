//! Postures of which there is no capture, in a dozen angles each.

use super::BalanceContext;
use crate::animation::BodyPose;
use crate::animation::ik::hinge;
use crate::animation::motion::Posture;
use crate::core::math::{Quat, Vec3, rotation_vector};
use crate::{Part, Side};

/// Angles in degrees, from lying face down with the arms at the sides. Pairs are for the left and the right.
pub(super) struct KeyPose {
    pub back: f32,
    /// Of the chest, to the left.
    pub twist: f32,
    pub nod: f32,
    pub hip: [f32; 2],
    pub knee: [f32; 2],
    /// Positive points the toes.
    pub ankle: [f32; 2],
    pub legs_apart: [f32; 2],
    /// How far the arms are raised forward, and out to the side.
    pub shoulder: [f32; 2],
    pub arms_apart: [f32; 2],
    pub elbow: [f32; 2],
}

impl KeyPose {
    pub fn posture(&self) -> Posture {
        let mut posture = Posture::default();
        for (part, degrees) in [
            (Part::Hips, 90.0),
            (Part::Spine, 0.55 * self.back),
            (Part::Chest, 0.45 * self.back),
            (Part::Head, self.nod),
        ] {
            posture.set_turn(part, Vec3::X * degrees.to_radians());
        }
        for part in [Part::Spine, Part::Chest] {
            posture.set_turn(part, posture.turn(part) + Vec3::Y * self.twist.to_radians() / 2.0);
        }
        let bend = |degrees: f32| Quat::from_rotation_x(degrees.to_radians());
        for side in Side::BOTH {
            let (index, out) =
                (side as usize, |degrees: f32| Quat::from_rotation_z(degrees.to_radians() * side.sign()));
            let leg = [
                bend(-self.hip[index]) * out(self.legs_apart[index]),
                bend(self.knee[index]),
                bend(self.ankle[index]),
            ];
            let elbow = Quat::from_axis_angle(hinge(side.hand()), self.elbow[index].to_radians());
            let arm = [bend(-self.shoulder[index]) * out(self.arms_apart[index] - 90.0), elbow];
            for (part, rotation) in side.leg().into_iter().zip(leg).chain(side.arm().into_iter().zip(arm)) {
                posture.set_turn(part, rotation_vector(rotation));
            }
        }
        posture
    }
}

/// Poses the target with its hips turned to `rotation`, where the hips' mass now is.
pub(super) fn take_posture(
    context: &BalanceContext,
    target: &mut BodyPose,
    posture: &Posture,
    rotation: Quat,
) {
    let centre = context.blueprint.part(Part::Hips).mass.local_com;
    target.set_rotation(Part::Hips, rotation);
    target.move_hips(context.frame(Part::Hips) * centre - target.part(Part::Hips) * centre);
    for part in Part::ALL.into_iter().skip(1) {
        target.set_joint_rotation(part, posture.rotation(part));
    }
}
