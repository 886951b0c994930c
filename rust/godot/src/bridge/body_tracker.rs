//! Reads the joints of an `XRBodyTracker`, which godot-rust leaves out because Godot marks it as experimental.

use super::hand_devices::NamedTracker;
use crate::convert::pose;
use embrace_sim::body::player::TrackedJoints;
use embrace_sim::core::math::{Pose, Quat};
use godot::classes::{ClassDb, SkeletonProfileHumanoid, XrPositionalTracker, XrServer};
use godot::prelude::*;

const CLASS: &str = "XRBodyTracker";

/// Its joints' constants, each with the bone whose axes that joint has.
const JOINTS: [[&str; 2]; 6] = [
    ["JOINT_HIPS", "Hips"],
    ["JOINT_CHEST", "Chest"],
    ["JOINT_LEFT_LOWER_ARM", "LeftLowerArm"],
    ["JOINT_RIGHT_LOWER_ARM", "RightLowerArm"],
    ["JOINT_LEFT_FOOT", "LeftFoot"],
    ["JOINT_RIGHT_FOOT", "RightFoot"],
];

/// `JOINT_FLAG_ORIENTATION_VALID` and `JOINT_FLAG_POSITION_VALID`.
const VALID: i64 = 1 | 4;

pub struct BodyTracker {
    tracker: NamedTracker<XrPositionalTracker>,
    /// Each joint's index, and the rotation from its bone's frame to its anatomical one.
    joints: Option<[(i64, Quat); JOINTS.len()]>,
}

fn describe_joints() -> [(i64, Quat); JOINTS.len()] {
    let profile = SkeletonProfileHumanoid::new_gd();
    JOINTS.map(|[constant, bone]| {
        let index = |name: &StringName| Some(profile.find_bone(name)).filter(|index| *index >= 0);
        let lineage =
            std::iter::successors(index(&bone.into()), |&bone| index(&profile.get_bone_parent(bone)));
        let rest = lineage.fold(Transform3D::IDENTITY, |rest, bone| profile.get_reference_pose(bone) * rest);
        (
            ClassDb::singleton().class_get_integer_constant(CLASS, constant),
            pose(rest).unwrap_or_default().rotation.inverse(),
        )
    })
}

impl BodyTracker {
    pub fn new() -> Self {
        Self { tracker: NamedTracker::new("/user/body_tracker"), joints: None }
    }

    /// In the origin's space. `scales` are the origin's `world_scale`, and that of its transform.
    pub fn read(&mut self, scales: [f32; 2]) -> TrackedJoints {
        let Some(mut tracker) = self.tracker.get().filter(|tracker| tracker.is_class(CLASS)).cloned() else {
            return TrackedJoints::default();
        };
        let (has_data, frame) = (
            tracker.call("get_has_tracking_data", &[]).booleanize(),
            XrServer::singleton().get_reference_frame(),
        );
        let [hips, chest, left_elbow, right_elbow, left_foot, right_foot] =
            self.joints.get_or_insert_with(describe_joints).map(|(joint, to_anatomical)| {
                let flags: i64 = tracker.call("get_joint_flags", vslice![joint]).try_to().ok()?;
                let place: Transform3D = tracker.call("get_joint_transform", vslice![joint]).try_to().ok()?;
                let place = pose(frame * Transform3D::new(place.basis, place.origin * scales[0]))
                    .filter(|_| has_data && flags & VALID == VALID)?;
                Some(Pose::from_parts(place.translation * scales[1], place.rotation * to_anatomical))
            });
        TrackedJoints {
            hips,
            chest: chest.map(|chest| chest.rotation),
            elbows: [left_elbow, right_elbow].map(|elbow| Some(elbow?.translation)),
            feet: [left_foot, right_foot],
        }
    }
}
