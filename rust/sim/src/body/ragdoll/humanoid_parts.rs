//! A person's masses and muscles.

use super::blueprint::PartDraft;
use crate::Part;
use crate::rig::{Humanoid, SkinPoint, fit_hulls};

/// A standing leg's joints move the body above them, not the light limb below. This is that load's
/// radius of gyration, as a share of the height.
const STANCE_GYRATION: f32 = 0.09;

/// The parts, and the body's height in metres.
pub(super) fn draft(humanoid: &Humanoid, skin: &[SkinPoint], scale: f32) -> (Vec<PartDraft>, f32) {
    let (hulls, height) = fit_hulls(humanoid, skin, scale);
    let draft = |(part, hull): (Part, _)| {
        let (mass_share, hertz, max_torque) = mass_and_motor(part);
        PartDraft {
            name: part.name().to_owned(),
            bone: humanoid.bone(part),
            to_bone: humanoid.bone_rotation(part, Default::default()),
            parent: part.parent(),
            is_real: humanoid.is_real(part),
            is_locked: part.parent().is_some_and(|parent| humanoid.carrier(parent) == humanoid.carrier(part)),
            hull,
            mass_share,
            hertz,
            damping_ratio: 1.0,
            max_torque,
            bearing: if part.is_leg() { STANCE_GYRATION } else { 0.0 },
            range: None,
            overrides: Default::default(),
        }
    };
    (Part::ALL.into_iter().zip(hulls).map(draft).collect(), height)
}

/// A part's share of the mass, its joint's frequency in hertz, and about the torque that an adult has
/// there, in newton-metres. The hands and the feet are a little heavier than real ones, for the solver.
fn mass_and_motor(part: Part) -> (f32, f32, f32) {
    use Part::*;
    match part {
        Hips | Spine => (0.14, 2.5, 200.0),
        Chest => (0.18, 3.0, 160.0),
        Head => (0.07, 5.0, 30.0),
        LeftUpperArm | RightUpperArm => (0.028, 4.0, 60.0),
        LeftLowerArm | RightLowerArm => (0.017, 6.0, 45.0),
        LeftHand | RightHand => (0.008, 8.0, 10.0),
        LeftUpperLeg | RightUpperLeg => (0.11, 5.0, 220.0),
        LeftLowerLeg | RightLowerLeg => (0.048, 5.0, 220.0),
        LeftFoot | RightFoot => (0.024, 4.0, 140.0),
    }
}
