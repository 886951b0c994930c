//! The trunk and the arms of a stepping body.

use crate::animation::BodyPose;
use crate::animation::motion::{MotionModel, Posture};
use crate::control::balance::BalanceContext;
use crate::core::math::{Quat, Vec3, lag_step};
use crate::{Part, Side};

/// How long the posture takes to follow the model's, and the arms to go out in a catch and to be given back, in seconds.
const POSTURE_LAG: f32 = 0.03;
const ALARM_LAG: f32 = 0.15;
const FREEING_LAG: f32 = 0.2;

/// In a catch the arms go out by this many radians, and the elbows bend by the second.
const CATCH_ABDUCTION: f32 = 0.45;
const CATCH_ELBOW: f32 = 0.5;

pub(super) struct UpperBody {
    posture: Posture,
    /// From 0 to 1.
    alarm: f32,
    free_arms: [f32; 2],
    free_trunk: f32,
}

impl UpperBody {
    pub fn new(context: &BalanceContext) -> Self {
        let free_arms = context.free_arms.map(f32::from);
        Self {
            posture: MotionModel::fitted().idle.posture,
            alarm: 0.0,
            free_arms,
            free_trunk: f32::from(!context.is_posed),
        }
    }

    pub fn follow(&mut self, context: &BalanceContext, posture: &Posture, is_catching: bool) {
        let approach = |value: &mut f32, is_so: bool, lag: f32| {
            *value += (f32::from(is_so) - *value) * lag_step(lag, context.dt)
        };
        self.posture = self.posture.lerp(posture, lag_step(POSTURE_LAG, context.dt));
        approach(&mut self.alarm, is_catching && !context.is_in_company, ALARM_LAG);
        approach(&mut self.free_trunk, !context.is_posed, FREEING_LAG);
        for (share, is_free) in self.free_arms.iter_mut().zip(context.free_arms) {
            approach(share, is_free, FREEING_LAG);
            *share *= f32::from(is_free);
        }
    }

    /// The model's posture takes the clip's place by `striding`, from 0 to 1. The head goes on looking where it did.
    pub fn apply(&self, context: &BalanceContext, target: &mut BodyPose, heading: Quat, striding: f32) {
        let (standing, head) = (&MotionModel::fitted().idle.posture, target.part(Part::Head).rotation);
        let (posture, weight) = (context.blueprint.with_arms_clear(self.posture), striding * self.free_trunk);
        let hips = target.part(Part::Hips).rotation.lerp(heading * posture.rotation(Part::Hips), weight);
        target.set_rotation(Part::Hips, hips);
        for part in [Part::Spine, Part::Chest] {
            target.set_joint_rotation(part, target.joint_rotation(part).lerp(posture.rotation(part), weight));
        }
        target.set_rotation(Part::Head, head);
        for side in Side::BOTH {
            let ([upper, lower, hand], free) = (side.arm(), self.free_arms[side as usize]);
            let swung = self.posture.rotation(upper)
                * standing.rotation(upper).inverse()
                * target.joint_rotation(upper);
            let out = Quat::from_scaled_axis(Vec3::Z * side.sign() * CATCH_ABDUCTION * self.alarm);
            let bend = Quat::from_scaled_axis(crate::animation::ik::hinge(lower) * CATCH_ELBOW * self.alarm);
            let wanted = [
                out * swung.lerp(posture.rotation(upper), striding),
                bend * target.joint_rotation(lower).lerp(posture.rotation(lower), striding),
                target.joint_rotation(hand).lerp(posture.rotation(hand), striding),
            ];
            for (part, rotation) in side.arm().into_iter().zip(wanted) {
                target.set_joint_rotation(part, target.joint_rotation(part).lerp(rotation, free));
            }
        }
    }
}
