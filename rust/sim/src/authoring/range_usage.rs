//! How much of each joint's range a rig's clips use.

use super::{Clip, EditedRagdoll};
use crate::Part;
use crate::body::ragdoll::{Blueprint, PartProfile};
use crate::core::math::{Quat, Similarity, Vec3};
use crate::physics::drive::{JointAngles, JointRange};

/// A widened range has this much room beyond the clips, in radians.
const MARGIN: f32 = 0.035;

/// Each part's rotation in its parent's space, in each frame that was looked at.
#[derive(Default)]
pub struct RangeUsage([Vec<Quat>; Part::COUNT]);

impl RangeUsage {
    pub fn new(blueprint: &Blueprint, clips: impl Iterator<Item = Clip>) -> Self {
        let (mut usage, mut pose) = (Self::default(), blueprint.skeleton.rest_pose(Similarity::IDENTITY));
        for clip in clips {
            for frame in clip.iter() {
                pose.local.iter_mut().zip(frame).for_each(|(bone, posed)| *bone = *posed);
                pose.refresh(&blueprint.skeleton);
                let frames = blueprint.frames(&pose);
                for (part, parent) in
                    blueprint.parts().filter_map(|part| Some((part, blueprint.parent(part)?)))
                {
                    usage.0[part as usize]
                        .push(frames[parent as usize].rotation.inverse() * frames[part as usize].rotation);
                }
            }
        }
        usage
    }

    /// The least and the greatest angles that the clips play, as `range` measures them.
    pub fn ends(&self, part: Part, range: &JointRange) -> Option<[JointAngles; 2]> {
        let angles = self.0[part as usize].iter().map(|rotation| [range.angles(*rotation); 2]);
        angles.reduce(|[min, max], [angles, _]| [min.min(angles), max.max(angles)])
    }
}

impl EditedRagdoll {
    /// The entries of the parts whose ranges the clips go past, widened to take the clips in.
    pub fn widened(&self, usage: &RangeUsage) -> Vec<PartProfile> {
        /// Angles are measured from the middle of a range, which moves as that is widened.
        const PASSES: usize = 12;
        let widen = |part: Part| {
            let first = self.blueprint.range(part, &self.content)?;
            let mut range = first;
            for _ in 0..PASSES {
                let [min, max] = usage.ends(part, &range)?;
                let whole = |angles: Vec3| {
                    angles.map(|angle| angle.to_degrees().round().clamp(-180.0, 180.0).to_radians())
                };
                range = range.between(
                    Vec3::select(min.cmplt(range.min), whole(min - MARGIN), range.min),
                    Vec3::select(max.cmpgt(range.max), whole(max + MARGIN), range.max),
                );
            }
            (range != first).then(|| PartProfile { range: Some([range.min, range.max]), ..self.entry(part) })
        };
        self.blueprint.parts().filter_map(widen).collect()
    }
}
