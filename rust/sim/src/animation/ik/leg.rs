//! The leg solver of the player, the characters and the planner.

use super::{TwoBone, TwoBoneSolution};
use crate::animation::ik::bend_direction;
use crate::animation::{Frames, turn_subtree};
use crate::core::math::{Pose, Quat, Vec3, arc};
use crate::{PartSet, Side};

/// A straighter knee counts as bent by the angle that has this sine.
const LEAST_BEND: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct LegIk {
    side: Side,
    lengths: [f32; 2],
    /// A clip's leg is seldom a pure hinge. This is how the thigh and the shin differ from one, which is kept.
    off_hinge: [Quat; 2],
    /// The sine of the knee's bend in the clip.
    bend: f32,
    boneless: PartSet,
}

/// The sine of a knee's bend, up to a right angle.
fn bend_of(solution: &TwoBoneSolution) -> f32 {
    let [thigh, shin] =
        [solution.middle - solution.root, solution.end - solution.middle].map(Vec3::normalize_or_zero);
    if thigh.dot(shin) < 0.0 { 1.0 } else { thigh.cross(shin).length().max(LEAST_BEND) }
}

impl LegIk {
    /// For a leg that the clip has as in `frames`.
    pub fn new(frames: &Frames, side: Side, boneless: PartSet) -> Self {
        let [thigh, shin, foot] = side.leg().map(|part| frames[part as usize]);
        let lengths =
            [thigh.translation.distance(shin.translation), shin.translation.distance(foot.translation)];
        let straight = Self::with_lengths(side, lengths);
        let solution =
            straight.solve(thigh.translation, foot.translation, bend_direction(frames, side.leg()));
        let [upper, lower] = solution.frames(side.leg()[0]).map(|frame| frame.rotation.inverse());
        Self {
            off_hinge: [upper * thigh.rotation, lower * shin.rotation],
            bend: bend_of(&solution),
            boneless,
            ..straight
        }
    }

    /// A pure hinge.
    pub fn with_lengths(side: Side, lengths: [f32; 2]) -> Self {
        Self { side, lengths, off_hinge: [Quat::IDENTITY; 2], bend: 1.0, boneless: PartSet::default() }
    }

    pub fn solve(&self, hip: Vec3, ankle: Vec3, pole: Vec3) -> TwoBoneSolution {
        let [upper_length, lower_length] = self.lengths;
        TwoBone { root: hip, target: ankle, pole, upper_length, lower_length }.solve()
    }

    /// Bends the leg so that its foot has the pose `foot`, as nearly as it can.
    pub fn plant(&self, frames: &mut Frames, foot: Pose, pole: Vec3) {
        let [thigh, shin, end] = self.side.leg();
        let (hip, before) = (frames[thigh as usize].translation, frames[end as usize]);
        let ankle_joint = frames[shin as usize].rotation.inverse() * before.rotation;
        if self.boneless.contains(shin) {
            turn_subtree(frames, thigh, arc(before.translation - hip, foot.translation - hip), hip);
        } else {
            let solution = self.solve(hip, foot.translation, pole);
            // A knee that bends further would turn the same difference into more of a sideways kink.
            let kept = (self.bend / bend_of(&solution)).min(1.0);
            for (bone, mut frame) in solution.frames(thigh).into_iter().enumerate() {
                frame.rotation =
                    (frame.rotation * Quat::IDENTITY.lerp(self.off_hinge[bone], kept)).normalize();
                frames[thigh as usize + bone] = frame;
            }
            frames[end as usize].translation = solution.end;
        }
        frames[end as usize].rotation = if self.boneless.contains(end) {
            frames[shin as usize].rotation * ankle_joint
        } else {
            foot.rotation
        }
        .normalize();
    }
}
