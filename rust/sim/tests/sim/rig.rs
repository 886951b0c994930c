use crate::support::{joints, rotation, skeleton};
use embrace_sim::Part;
use embrace_sim::math::{Quat, Vec3};
use embrace_sim::rig::{Humanoid, RigError};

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
