//! Samples an `Animation` without playing it.

use crate::convert::vec3;
use embrace_sim::core::math::{Quat, Similarity};
use embrace_sim::rig::{Skeleton, SkeletonPose};
use godot::classes::Animation;
use godot::classes::animation::TrackType;
use godot::prelude::*;

/// Frames a second, where only the extremes of a clip matter.
pub const SURVEY_RATE: f32 = 30.0;

/// No more of a clip is read than this many seconds.
const LONGEST: f32 = 100.0;

/// Each bone's local pose in each frame. Bones without a track are at rest, and a clip of no bone has no frame.
/// Positions are multiplied by `motion_scale`, as a `Skeleton3D` does.
pub fn frames(
    clip: &Gd<Animation>,
    skeleton: &Skeleton,
    rate: f32,
    motion_scale: f32,
) -> Vec<Vec<Similarity>> {
    let bone_of = |track: i32| {
        let (name, kind) =
            (clip.track_get_path(track).get_concatenated_subnames(), clip.track_get_type(track));
        let is_read = [TrackType::ROTATION_3D, TrackType::POSITION_3D].contains(&kind)
            && clip.track_is_enabled(track)
            && (clip.track_is_compressed(track) || clip.track_get_key_count(track) > 0);
        Some((track, kind, skeleton.find(&name.to_string()).filter(|_| is_read)?))
    };
    let tracks: Vec<_> = (0..clip.get_track_count()).filter_map(bone_of).collect();
    let sample = |frame: usize| {
        let time = f64::from(frame as f32 / rate);
        let mut local: Vec<Similarity> = skeleton.bones().iter().map(|bone| bone.rest).collect();
        skeleton.export_pose(&mut local);
        for &(track, kind, bone) in &tracks {
            let mut pose = local[bone].pose;
            if kind == TrackType::ROTATION_3D {
                let Quaternion { x, y, z, w } = clip.rotation_track_interpolate(track, time);
                pose.rotation = Quat::from_xyzw(x, y, z, w).normalize();
            } else {
                pose.translation = vec3(clip.position_track_interpolate(track, time)) * motion_scale;
            }
            if pose.rotation.is_finite() && pose.translation.is_finite() {
                local[bone].pose = pose;
            }
        }
        skeleton.import_pose(&mut local);
        local
    };
    let last = (clip.get_length().min(LONGEST) * rate) as usize;
    (0..=last).filter(|_| !tracks.is_empty()).map(sample).collect()
}

pub fn poses(clip: &Gd<Animation>, skeleton: &Skeleton) -> Vec<SkeletonPose> {
    let pose = |local: Vec<Similarity>| {
        let mut pose = skeleton.rest_pose(Similarity::IDENTITY);
        pose.local = local;
        pose.refresh(skeleton);
        pose
    };
    frames(clip, skeleton, SURVEY_RATE, 1.0).into_iter().map(pose).collect()
}
