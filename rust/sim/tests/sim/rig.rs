use crate::support::{joints, rotation, skeleton};
use embrace_sim::Part;
use embrace_sim::core::math::{Quat, Similarity, Vec3};
use embrace_sim::rig::{Humanoid, PartBones, RigError, Skeleton};

#[test]
fn anatomical_frames_do_not_depend_on_bone_axes_or_facing() {
    let mut random = fastrand::Rng::with_seed(1);
    for droop in [0.0, 0.8, 1.5] {
        let facing = Quat::from_rotation_y(random.f32() * 6.0);
        let turned: Vec<_> =
            joints(droop).into_iter().map(|(name, parent, at)| (name, parent, facing * at)).collect();
        let humanoid =
            Humanoid::fit(&skeleton(&turned, || rotation(&mut random)), &[], &Default::default()).unwrap();
        let frame = |part| facing.inverse() * humanoid.part_pose(humanoid.rest(), part).rotation;
        assert!(frame(Part::Chest).angle_between(Quat::IDENTITY) < 0.01);
        assert!(frame(Part::LeftLowerArm).angle_between(Quat::from_rotation_z(-droop)) < 0.01);
        assert!(frame(Part::RightHand).angle_between(Quat::from_rotation_z(droop)) < 0.01);
    }
}

#[test]
fn a_skeleton_without_rest_transforms_is_refused() {
    let collapsed: Vec<_> =
        joints(0.0).into_iter().map(|(name, parent, _)| (name, parent, Vec3::ZERO)).collect();
    assert!(matches!(
        Humanoid::fit(&skeleton(&collapsed, || Quat::IDENTITY), &[], &Default::default()),
        Err(RigError::NoLength(_))
    ));
}

#[test]
fn any_one_bone_is_found_without_its_name() {
    for part in Part::ALL.into_iter().filter(|part| *part != Part::Head) {
        let mut renamed = joints(0.0);
        let bone = renamed.iter().position(|joint| joint.0 == part.name()).unwrap();
        renamed[bone].0 = "Bone_27".into();
        let humanoid =
            Humanoid::fit(&skeleton(&renamed, || Quat::IDENTITY), &[], &Default::default()).unwrap();
        assert_eq!(humanoid.bone(part), bone, "{part:?}");
    }
}

#[test]
fn any_hierarchy_is_refused_or_joined_with_each_bone_in_its_place() {
    let (mut random, mut joined) = (fastrand::Rng::with_seed(2), 0);
    let whole = skeleton(&joints(0.5), || rotation(&mut random));
    let (rest, count) = (whole.rest_pose(Similarity::IDENTITY), whole.bones().len());
    for _ in 0..2000 {
        let (mut bones, mut chosen) = (whole.bones().to_vec(), PartBones::default());
        for _ in 0..random.usize(1..5) {
            let (bone, parent) = (random.usize(..count), random.bool().then(|| random.usize(..count)));
            bones[bone].parent = parent;
            bones[bone].rest = parent
                .map_or(Similarity::IDENTITY, |parent| *rest.global(parent))
                .local_of(rest.global(bone));
            chosen[random.usize(..Part::COUNT)] = (random.u8(..8) == 0).then(|| random.usize(..count));
        }
        let Ok(host) = Skeleton::new(bones) else { continue };
        let Ok(humanoid) = Humanoid::fit(&host, &[], &chosen) else { continue };
        joined += usize::from(humanoid.skeleton().is_reparented());
        let (mut own, mut shown) = (humanoid.rest().clone(), host.rest_pose(Similarity::IDENTITY));
        own.local.iter_mut().for_each(|bone| bone.pose.rotation = rotation(&mut random));
        own.refresh(humanoid.skeleton());
        shown.local.clone_from(&own.local);
        humanoid.skeleton().export_pose(&mut shown.local);
        shown.refresh(&host);
        assert!((0..count).all(|bone| shown.position(bone).distance(own.position(bone)) < 1e-4));
    }
    assert!(joined > 500, "{joined}");
}
