//! Hands a body over from one behaviour to the next without a pop.
//!
//! This is the form of inertialisation that is known as *dead blending*: the pose that the body had coasts to a
//! stop, and is faded into the new target. Unlike a decaying offset, it bears a target that jumps in mid-blend, as a
//! clip does that the game starts a moment late.

use crate::animation::{BodyPose, Frames};
use crate::core::math::{Pose, Quat, Vec3, lag_step, smoothstep};
use crate::{Part, PartSet};

/// The joints coast for this many seconds.
const COASTING_TIME: f32 = 0.04;

#[derive(Default)]
pub(crate) struct Inertializer {
    source: Option<Source>,
}

struct Source {
    /// In the root's space: the parts, and their angular velocities.
    frames: Frames,
    spins: [Vec3; Part::COUNT],
    elapsed: f32,
    duration: f32,
}

impl Inertializer {
    /// From parts that have `frames` and `spins` in the world.
    pub fn begin(&mut self, root: Pose, frames: &Frames, spins: [Vec3; Part::COUNT], duration: f32) {
        let to_root = root.inverse();
        let (frames, spins) =
            (frames.map(|frame| to_root * frame), spins.map(|spin| to_root.rotation * spin));
        self.source = Some(Source { frames, spins, elapsed: 0.0, duration });
    }

    pub fn cancel(&mut self) {
        self.source = None;
    }

    /// Keeps the source in its place when the root is moved by `shift`, in the root's own space.
    pub fn follow_root(&mut self, shift: Pose) {
        if let Some(Source { frames, spins, .. }) = &mut self.source {
            *frames = frames.map(|frame| shift.inverse() * frame);
            *spins = spins.map(|spin| shift.rotation.inverse() * spin);
        }
    }

    /// `parents` has each part of the body with its parent, parents first. The `exempt` joints keep their targets.
    pub fn apply(
        &mut self,
        target: &mut BodyPose,
        parents: impl Iterator<Item = (Part, Option<Part>)>,
        exempt: PartSet,
        dt: f32,
    ) {
        self.source.take_if(|source| source.elapsed >= source.duration);
        let Some(source) = &mut self.source else { return };
        source.elapsed += dt;
        let weight = smoothstep(0.0, source.duration, source.elapsed);
        let coasted = COASTING_TIME * lag_step(COASTING_TIME, source.elapsed);
        let (from, to) = (&source.frames, target.frames());
        let mut blended = to;
        for (part, parent) in parents {
            let index = part as usize;
            let Some(parent) = parent.map(|parent| parent as usize) else {
                blended[index] = (target.root() * from[index]).lerp(&to[index], weight);
                continue;
            };
            let mut joint = to[parent].inverse() * to[index];
            if !target.boneless.contains(part) && !exempt.contains(part) {
                let coasting = Quat::from_scaled_axis((source.spins[index] - source.spins[parent]) * coasted);
                let rotation = from[parent].rotation.inverse() * coasting * from[index].rotation;
                joint.rotation = rotation.slerp(joint.rotation, weight).normalize();
            }
            blended[index] = blended[parent] * joint;
        }
        target.set_frames(blended);
    }
}
