//! The trunk bends away from a push.

use super::BalanceContext;
use crate::Part;
use crate::animation::BodyPose;
use crate::core::math::{STANDARD_GRAVITY, Vec3, lag_step};

/// Radians that the trunk bends for a push of the body's weight, the most that it does, and how long it takes.
const GIVE: f32 = 1.6;
const MAX_GIVE: f32 = 0.2;
const GIVE_LAG: f32 = 0.25;

#[derive(Default)]
pub(super) struct TrunkCompliance {
    /// Where the trunk bends toward, by as many radians.
    bend: Vec3,
}

impl TrunkCompliance {
    pub fn apply(&mut self, context: &BalanceContext, target: &mut BodyPose, push: Vec3) {
        let weight = context.blueprint.total_mass * STANDARD_GRAVITY;
        self.bend =
            self.bend.lerp((push / weight * GIVE).clamp_length_max(MAX_GIVE), lag_step(GIVE_LAG, context.dt));
        if self.bend.length() > 1e-3 {
            target.with_planted_feet(|target| {
                target.turn(Part::Hips, Vec3::Y.cross(self.bend) * 0.6);
                target.turn(Part::Spine, Vec3::Y.cross(self.bend) * 0.4);
            });
        }
    }
}
