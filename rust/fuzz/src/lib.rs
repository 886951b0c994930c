//! Turns a fuzzer's bytes into rigs. Each starts as a person, since random bones would seldom get far.

use embrace_sim::authoring::Scene;
use embrace_sim::body::ragdoll::Blueprint;
use embrace_sim::core::math::{Pose, Quat, Similarity, Vec3};
use embrace_sim::rig::{Bone, Skeleton, Skin};
use embrace_sim::{Part, Side};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use std::sync::Arc;

pub fn person() -> Vec<Bone> {
    let offset = |part: Part| {
        let sign = part.side().map_or(0.0, Side::sign);
        match part {
            Part::Hips => Vec3::Y * 0.96,
            Part::LeftUpperArm | Part::RightUpperArm => Vec3::new(0.2 * sign, 0.16, 0.0),
            Part::LeftUpperLeg | Part::RightUpperLeg => Vec3::new(0.1 * sign, -0.05, 0.0),
            _ if part.is_arm() => Vec3::X * 0.28 * sign,
            _ if part.is_leg() => Vec3::NEG_Y * 0.42,
            _ => Vec3::Y * 0.2,
        }
    };
    let bone = |part: Part| Bone {
        name: part.name().to_owned(),
        parent: part.parent().map(|parent| parent as usize),
        rest: Similarity::new(offset(part), Quat::IDENTITY, 1.0),
    };
    Part::ALL.map(bone).into()
}

/// Mostly on a coarse grid, where points coincide and line up, and now and then any bits at all.
pub fn number(bytes: &mut Unstructured) -> Result<f32> {
    Ok(match bytes.arbitrary::<i8>()? {
        i8::MIN => bytes.arbitrary()?,
        step => f32::from(step) / 128.0,
    })
}

pub fn vector(bytes: &mut Unstructured) -> Result<Vec3> {
    Ok(Vec3::new(number(bytes)?, number(bytes)?, number(bytes)?))
}

/// Whatever the host would accept as a rest.
fn rest(bytes: &mut Unstructured) -> Result<Option<Similarity>> {
    let axes = glam::Mat3::from_quat(Quat::from_scaled_axis(vector(bytes)? * 4.0)) * (1.0 + number(bytes)?);
    Ok(Similarity::from_columns([axes.x_axis, axes.y_axis, axes.z_axis], vector(bytes)?))
}

/// A person with bones renamed, moved, hung elsewhere, added and taken away.
pub fn bones(bytes: &mut Unstructured) -> Result<Vec<Bone>> {
    let mut bones = person();
    for _ in 0..bytes.int_in_range(0..=60)? {
        let (at, other) = (bytes.choose_index(bones.len())?, bytes.choose_index(bones.len())?);
        match bytes.int_in_range(0..=7)? {
            0 => bones[at].name = bytes.arbitrary()?,
            1 => bones[at].name = format!("{}{}", bones[other].name, bytes.arbitrary::<&str>()?),
            2 => bones.iter_mut().for_each(|bone| bone.name.clear()),
            3 => bones[at].parent = (at != other).then_some(other),
            4 => bones[at].rest = rest(bytes)?.unwrap_or(bones[at].rest),
            5 => bones[at].rest.pose.translation = Vec3::ZERO,
            6 => bones.push(Bone {
                name: bytes.arbitrary()?,
                parent: Some(at),
                rest: rest(bytes)?.unwrap_or_default(),
            }),
            _ => drop(bones.pop()),
        }
    }
    Ok(bones)
}

/// A rig is refused with a message, or else it can be simulated and drawn.
pub fn fit_and_play(bones: Vec<Bone>, skin: Skin) {
    let fitted = Skeleton::new(bones)
        .and_then(|skeleton| Blueprint::new(skeleton, Arc::new(skin), 1.0, 70.0, &Default::default()));
    let blueprint = match fitted {
        Ok(blueprint) => Arc::new(blueprint),
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let mut scene = Scene::with_floor();
    let id = scene.add(&blueprint, blueprint.skeleton.rest_pose(Similarity::IDENTITY), None);
    scene.run(0.1);
    let poses: Vec<Pose> = scene.drawn(id).local.iter().map(|bone| bone.pose).collect();
    assert!(poses.iter().all(Pose::is_finite), "a bone is drawn at no finite place");
}

/// The ragdoll of [`person`].
pub fn blueprint() -> Arc<Blueprint> {
    let skeleton = Skeleton::new(person()).expect("a skeleton");
    Arc::new(Blueprint::new(skeleton, Arc::default(), 1.0, 70.0, &Default::default()).expect("a humanoid"))
}
