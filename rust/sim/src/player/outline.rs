//! The player's body as it should be drawn in one frame.

use super::reach::Reach;
use super::{Player, Trackers};
use crate::Side;
use crate::ik::TwoBone;
use crate::math::{Pose, Vec3};
use crate::rig::FingerCurls;
use crate::world::World;

#[derive(Clone, Copy, Debug)]
pub struct Outline {
    /// The headset's pose.
    pub head: Pose,
    /// Anatomical frames.
    pub chest: Pose,
    pub hands: [Pose; 2],
    pub shoulders: [Vec3; 2],
    pub elbows: [Vec3; 2],
    pub curls: [FingerCurls; 2],
}

impl Player {
    /// Draws the body against `newest`, which may be fresher than the last tick's trackers.
    pub fn outline(&self, world: &World, newest: &Trackers) -> Outline {
        let carried = newest.origin * self.tracking.origin.inverse();
        let chest = carried * world.pose(self.torso.handle);
        let palms = Side::BOTH.map(|side| {
            let palm = &self.palms[side as usize];
            match newest.hands[side as usize] {
                Some(tracked) if !palm.is_blocked && palm.lag(world) < 0.01 => newest.origin * tracked,
                _ => carried * world.pose(palm.handle),
            }
        });
        let hands = Side::BOTH.map(|side| self.proportions.hand_frame(palms[side as usize], side));
        let arms = Side::BOTH.map(|side| {
            let Reach { segments: [upper, lower], lengths } =
                Reach::solve(side, chest, palms[side as usize], &self.proportions);
            let elbow = lower.translation + self.arms[side as usize].deflection(world);
            let (root, target) = (upper.translation, hands[side as usize].translation);
            TwoBone { root, target, pole: elbow - root, upper_length: lengths[0], lower_length: lengths[1] }
                .solve()
        });
        Outline {
            head: newest.origin * newest.head.unwrap_or(self.tracking.local_head),
            chest,
            hands,
            shoulders: arms.map(|arm| arm.root),
            elbows: arms.map(|arm| arm.middle),
            curls: [[0.15; 5]; 2],
        }
    }
}
