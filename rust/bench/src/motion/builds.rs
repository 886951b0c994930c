//! Generated people of many builds, with no skin. Half of them have no clip, and the others stand as a game's hero might.

use crate::Result;
use crate::rig::Rig;
use embrace_sim::animation::BodyPose;
use embrace_sim::body::ragdoll::{Blueprint, PartProfile, Profile, Reshaping};
use embrace_sim::core::math::{Quat, Similarity, Vec3, between};
use embrace_sim::rig::{Bone, Skeleton};
use embrace_sim::{Part, Side};
use fastrand::Rng;
use std::sync::Arc;

/// Seeds below this are for the search. Figures are from those at and above it.
pub const REPORTED_SEEDS: u64 = 1_000_000;

/// From 1.2 to 2.2 m tall, with short or long limbs, slight or stout, and with large or small feet and heads.
pub fn generate(seed: u64) -> Result<Rig> {
    let random = &mut Rng::with_seed(seed);
    let size = between(random, 0.72..1.2);
    let [legs, trunk, arms, width] =
        [0.15, 0.12, 0.12, 0.2].map(|spread| size * between(random, 1.0 - spread..1.0 + spread));
    let (knee, ankle) = (between(random, 0.44..0.55), size * between(random, 0.06..0.12));
    let offset = |part: Part| {
        let outward = Vec3::X * part.side().map_or(0.0, Side::sign);
        match part {
            Part::Hips => Vec3::Y * (ankle + 0.84 * legs + 0.05 * trunk),
            Part::Spine => Vec3::Y * 0.12 * trunk,
            Part::Chest => Vec3::Y * 0.18 * trunk,
            Part::Head => Vec3::Y * 0.3 * trunk,
            Part::LeftUpperArm | Part::RightUpperArm => outward * 0.19 * width + Vec3::Y * 0.17 * trunk,
            Part::LeftLowerArm | Part::RightLowerArm => outward * 0.29 * arms,
            Part::LeftHand | Part::RightHand => outward * 0.26 * arms,
            Part::LeftUpperLeg | Part::RightUpperLeg => outward * 0.095 * width - Vec3::Y * 0.05 * trunk,
            Part::LeftLowerLeg | Part::RightLowerLeg => Vec3::NEG_Y * 0.84 * legs * knee,
            Part::LeftFoot | Part::RightFoot => Vec3::NEG_Y * 0.84 * legs * (1.0 - knee),
        }
    };
    let bone = |part: Part| Bone {
        name: part.name().to_owned(),
        parent: part.parent().map(|parent| parent as usize),
        rest: Similarity::new(offset(part), Quat::IDENTITY, 1.0),
    };
    let skeleton = Skeleton::new(Part::ALL.map(bone).into()).map_err(|error| error.to_string())?;
    let [girth, feet, head] =
        [[0.85, 1.35], [0.8, 1.2], [0.9, 1.6]].map(|[least, most]| between(random, least..most));
    let reshape = |part: Part| {
        let scale = match part {
            Part::Head => Vec3::splat(head),
            Part::LeftFoot | Part::RightFoot => Vec3::new(feet, 1.0, feet),
            _ => Vec3::splat(girth) + part.axis().abs() * (1.0 - girth),
        };
        PartProfile {
            name: part.name().to_owned(),
            reshaping: Reshaping { scale, ..Reshaping::default() },
            ..PartProfile::default()
        }
    };
    let profile = Profile { is_humanoid: true, parts: Part::ALL.map(reshape).into() };
    let blueprint =
        Blueprint::new(skeleton.clone(), Arc::default(), 1.0, 70.0 * size.powi(2) * girth, &profile);
    let blueprint = Arc::new(blueprint.map_err(|error| error.to_string())?);
    let clips = random.bool().then(|| ("stance".to_owned(), Arc::new(vec![wide_stance(&blueprint, random)])));
    Ok(Rig {
        name: format!("build {seed}"),
        root: Similarity::IDENTITY,
        skeleton,
        clips: clips.into_iter().collect(),
        blueprint,
    })
}

/// With the feet apart, one of them ahead, and the knees bent.
fn wide_stance(blueprint: &Blueprint, random: &mut Rng) -> Vec<Similarity> {
    let mut pose = blueprint.skeleton.rest_pose(Similarity::IDENTITY);
    let Ok(humanoid) = &blueprint.humanoid else { return pose.local };
    let (mut body, leg) = (BodyPose::read(humanoid, &pose), blueprint.leg_length());
    let (offset, feet) = (
        Vec3::new(between(random, 0.0..0.15), 0.0, between(random, -0.2..0.2)),
        Side::BOTH.map(|side| body.part(side.foot())),
    );
    body.move_hips(Vec3::new(0.0, -between(random, 0.04..0.08), 0.04) * leg);
    for side in Side::BOTH {
        body.plant(side, feet[side as usize].append_translation(offset * leg * side.sign()), Vec3::Z);
        body.turn(side.arm()[0], Vec3::NEG_Z * 1.15 * side.sign());
    }
    body.write(humanoid, &mut pose);
    pose.local
}
