//! Frees an arm that is caught under the body, behind its back or round its head.
//!
//! It is stretched out to the side, which is clear of all those and in the middle of its range, and then tries again.

use crate::Part;
use crate::Side;
use crate::animation::BodyPose;
use crate::control::balance::BalanceContext;
use crate::core::math::{Quat, smoothstep};

/// An arm is astray while its wrist or its elbow is this share of its length from its place by the chest, or the second if it presses on the body.
const ASTRAY: f32 = 0.7;
const ASTRAY_ON_BODY: f32 = 0.3;

/// It is caught once it has been for this many seconds. Stretching it out takes the second, and it has the third to come back.
const PATIENCE: f32 = 0.3;
const STRETCHING_TIME: f32 = 0.45;
const RETURNING_TIME: f32 = 0.35;

#[derive(Default)]
pub(super) struct CaughtArms {
    /// Seconds since each went astray.
    astray_for: [f32; 2],
}

impl CaughtArms {
    pub fn is_any_astray(&self) -> bool {
        self.astray_for != [0.0; 2]
    }

    pub fn free(&mut self, context: &BalanceContext, target: &mut BodyPose) {
        let to_target = target.part(Part::Chest) * context.frame(Part::Chest).inverse();
        for (side, seconds) in Side::BOTH.into_iter().zip(&mut self.astray_for) {
            let [shoulder, elbow, wrist] = side.arm().map(|part| target.position(part));
            let off =
                |part: &Part| (to_target * context.frame(*part).translation).distance(target.position(*part));
            let presses_on_body = context.world.contacts_of(context.id).any(|(part, contact)| {
                side.arm()[1..].contains(&part)
                    && contact.by.body() == Some(context.id)
                    && contact.normal_force > 0.0
            });
            let most = if presses_on_body { ASTRAY_ON_BODY } else { ASTRAY }
                * (shoulder.distance(elbow) + elbow.distance(wrist));
            let is_astray = side.arm()[1..].iter().any(|part| off(part) > most);
            let stretched = PATIENCE + STRETCHING_TIME;
            *seconds = if is_astray || (PATIENCE..stretched).contains(seconds) {
                (*seconds + context.dt) % (stretched + RETURNING_TIME)
            } else {
                0.0
            };
            let weight = smoothstep(PATIENCE, PATIENCE + 0.15, *seconds)
                * (1.0 - smoothstep(stretched, stretched + 0.2, *seconds));
            for part in side.arm() {
                target.set_joint_rotation(part, target.joint_rotation(part).slerp(Quat::IDENTITY, weight));
            }
        }
    }
}
