//! A whole-body pose in a dozen angles, which suits any humanoid.

use super::BalanceContext;
use crate::animation::BodyPose;
use crate::animation::ik::hinge;
use crate::core::math::{Pose, Quat};
use crate::{Part, Side};

/// Angles in degrees, from standing with the arms down. Pairs are for the left and the right.
#[derive(Clone, Copy)]
pub(super) struct KeyPose {
    /// How far the hips are tipped forward, and the back is bent.
    pub pitch: f32,
    pub back: f32,
    pub nod: f32,
    pub hip: [f32; 2],
    pub knee: [f32; 2],
    /// Positive points the toes.
    pub ankle: [f32; 2],
    pub legs_apart: f32,
    /// How far the arms are raised forward, and out to the side.
    pub shoulder: [f32; 2],
    pub arms_apart: f32,
    pub elbow: [f32; 2],
    /// From 0, hanging, to 1, with the palms turned and bent back to lie on the floor.
    pub palms: f32,
}

impl KeyPose {
    pub const STANDING: Self = Self {
        pitch: 4.0,
        back: 0.0,
        nod: 0.0,
        hip: [14.0; 2],
        knee: [20.0; 2],
        ankle: [-10.0; 2],
        legs_apart: 5.0,
        shoulder: [5.0; 2],
        arms_apart: 15.0,
        elbow: [20.0; 2],
        palms: 0.0,
    };

    pub fn lerp(&self, to: &Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        let both = |from: [f32; 2], to: [f32; 2]| [mix(from[0], to[0]), mix(from[1], to[1])];
        Self {
            pitch: mix(self.pitch, to.pitch),
            back: mix(self.back, to.back),
            nod: mix(self.nod, to.nod),
            hip: both(self.hip, to.hip),
            knee: both(self.knee, to.knee),
            ankle: both(self.ankle, to.ankle),
            legs_apart: mix(self.legs_apart, to.legs_apart),
            shoulder: both(self.shoulder, to.shoulder),
            arms_apart: mix(self.arms_apart, to.arms_apart),
            elbow: both(self.elbow, to.elbow),
            palms: mix(self.palms, to.palms),
        }
    }

    pub fn mirrored(self) -> Self {
        let swap = |[left, right]: [f32; 2]| [right, left];
        Self {
            hip: swap(self.hip),
            knee: swap(self.knee),
            ankle: swap(self.ankle),
            shoulder: swap(self.shoulder),
            elbow: swap(self.elbow),
            ..self
        }
    }

    /// Poses the target with its hips turned to `rotation`, where the hips' mass now is.
    pub fn apply(&self, context: &BalanceContext, target: &mut BodyPose, rotation: Quat) {
        let bend = |degrees: f32| Quat::from_rotation_x(degrees.to_radians());
        let centre = context.blueprint.part(Part::Hips).mass.local_com;
        let hips = Pose::from_parts(context.frame(Part::Hips) * centre - rotation * centre, rotation);
        target.set_rotation(Part::Hips, hips.rotation);
        target.move_hips(hips.translation - target.position(Part::Hips));
        for (part, degrees) in
            [(Part::Spine, 0.55 * self.back), (Part::Chest, 0.45 * self.back), (Part::Head, self.nod)]
        {
            target.set_joint_rotation(part, bend(degrees));
        }
        for side in Side::BOTH {
            let (index, out) =
                (side as usize, |degrees: f32| Quat::from_rotation_z(degrees.to_radians() * side.sign()));
            let leg = [
                bend(-self.hip[index]) * out(self.legs_apart),
                bend(self.knee[index]),
                bend(self.ankle[index]) * out(-self.legs_apart),
            ];
            let elbow = Quat::from_axis_angle(hinge(side.hand()), self.elbow[index].to_radians())
                * bend(80.0 * self.palms);
            let arm =
                [bend(-self.shoulder[index]) * out(self.arms_apart - 90.0), elbow, out(65.0 * self.palms)];
            for (part, rotation) in side.leg().into_iter().zip(leg).chain(side.arm().into_iter().zip(arm)) {
                target.set_joint_rotation(part, rotation);
            }
            target.curl_fingers(side, [0.1; 5], self.palms);
        }
    }
}
