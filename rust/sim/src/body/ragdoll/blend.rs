//! Eases the target from one pose into whatever it is next, so that no change of mode or state pops.

use super::Blueprint;
use crate::Part;
use crate::core::math::{Pose, smoothstep};
use crate::rig::SkeletonPose;

#[derive(Default)]
pub(super) struct Blend {
    /// The parts relative to the root when it began, the seconds since then, and its length.
    from: Option<([Pose; Part::COUNT], f32, f32)>,
}

impl Blend {
    pub fn begin(&mut self, frames: &[Pose; Part::COUNT], root: Pose, seconds: f32) {
        self.from = Some((frames.map(|frame| root.inverse() * frame), 0.0, seconds));
    }

    pub fn cancel(&mut self) {
        self.from = None;
    }

    /// Keeps the starting pose in its place when the root is moved by `shift`, in the root's own space.
    pub fn follow_root(&mut self, shift: Pose) {
        self.from.iter_mut().flat_map(|from| &mut from.0).for_each(|frame| *frame = shift.inverse() * *frame);
    }

    pub fn apply(&mut self, blueprint: &Blueprint, target: &mut SkeletonPose, dt: f32) {
        self.from.take_if(|(_, elapsed, seconds)| elapsed >= seconds);
        let Some((from, elapsed, seconds)) = &mut self.from else { return };
        *elapsed += dt;
        let weight = smoothstep(0.0, *seconds, *elapsed);
        let (from, to) = (from.map(|frame| target.root.pose * frame), blueprint.frames(target));
        let mut blended = to;
        for part in blueprint.parts() {
            let (index, draft) = (part as usize, &blueprint.part(part).draft);
            blended[index] = match draft.parent.map(|parent| parent as usize) {
                None => from[index].lerp(&to[index], weight),
                Some(parent) => {
                    blended[parent]
                        * (from[parent].inverse() * from[index])
                            .lerp(&(to[parent].inverse() * to[index]), weight)
                }
            };
            if draft.is_real {
                target.set_rotation(&blueprint.skeleton, draft.bone, blended[index].rotation * draft.to_bone);
            }
            if draft.parent.is_none() {
                target.set_position(&blueprint.skeleton, draft.bone, blended[index].translation);
            }
        }
    }
}
