//! How much of each joint's range a rig's clips use.

use super::{Clip, EditedRagdoll};
use crate::Part;
use crate::body::ragdoll::{Blueprint, PartProfile};
use crate::content::Content;
use crate::core::math::{Quat, Similarity, Vec3};
use crate::physics::drive::{JointAngles, JointRange};
use std::f32::consts::PI;

/// A widened range has this much room beyond the clips, in radians.
const MARGIN: f32 = 0.035;

/// Each part's rotation in its parent's space, in each frame that was looked at.
#[derive(Default)]
pub struct RangeUsage([Vec<Quat>; Part::COUNT]);

impl RangeUsage {
    pub fn new(blueprint: &Blueprint, clips: impl IntoIterator<Item = Clip>) -> Self {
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

    pub fn goes_past(&self, part: Part, range: &JointRange) -> bool {
        self.ends(part, range)
            .is_some_and(|[min, max]| min.cmplt(range.min).any() || max.cmpgt(range.max).any())
    }

    /// Takes in what another set of clips uses.
    pub fn include(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| own.extend(other));
    }
}

/// How many degrees a very supple person goes past each end of the shipped twist, main swing and other swing.
fn suppleness(part: Part) -> Vec3 {
    use Part::*;
    Vec3::from(match part {
        Hips | Spine | Chest => [15.0, 15.0, 10.0],
        Head => [33.0, 25.0, 15.0],
        LeftUpperArm | RightUpperArm => [20.0, 20.0, 25.0],
        LeftLowerArm | RightLowerArm => [10.0, 10.0, 6.0],
        LeftHand | RightHand => [15.0, 20.0, 15.0],
        LeftUpperLeg | RightUpperLeg => [20.0, 25.0, 25.0],
        LeftLowerLeg | RightLowerLeg => [15.0, 10.0, 4.0],
        LeftFoot | RightFoot => [10.0, 20.0, 15.0],
    })
}

impl EditedRagdoll {
    /// The least and the greatest angles that widening may give a joint. Only a humanoid's anatomy is known.
    fn widest(&self, part: Part) -> [JointAngles; 2] {
        /// Two axes are the same within this many radians.
        const SAME_AXIS: f32 = 0.1;
        let plain =
            self.blueprint.plain_range(part, &self.content).filter(|_| self.blueprint.humanoid.is_ok());
        plain.map_or([Vec3::splat(-PI), Vec3::splat(PI)], |plain| {
            // A project's `limits` file may state the range about other axes, and then that is all there is to go by.
            let human = Content::default()
                .range(part)
                .copied()
                .filter(|human| human.socket().angle_between(plain.socket()) < SAME_AXIS);
            let (usual, extra) = (human.unwrap_or(plain), suppleness(part).map(f32::to_radians));
            [usual.min - extra, usual.max + extra]
        })
    }

    /// The part's entry, with its range widened to take the clips in as far as a person's goes. `None` if that changes nothing.
    pub fn widened(&self, part: Part, usage: &RangeUsage) -> Option<PartProfile> {
        /// Angles are measured from the middle of a range, which moves as that is widened.
        const PASSES: usize = 12;
        /// Less than this many radians is rounding.
        const LEAST_CHANGE: f32 = 1e-3;
        let (first, [least, most]) = (self.blueprint.range(part, &self.content)?, self.widest(part));
        let whole =
            |angles: Vec3| angles.clamp(least, most).map(|angle| angle.to_degrees().round().to_radians());
        let mut range = first;
        for _ in 0..PASSES {
            let [min, max] = usage.ends(part, &range)?;
            range = range.between(
                Vec3::select(min.cmplt(range.min), whole(min - MARGIN).min(range.min), range.min),
                Vec3::select(max.cmpgt(range.max), whole(max + MARGIN).max(range.max), range.max),
            );
        }
        let change = (first.min - range.min).max(range.max - first.max).max_element();
        (change > LEAST_CHANGE)
            .then(|| PartProfile { range: Some([range.min, range.max]), ..self.entry(part) })
    }
}
