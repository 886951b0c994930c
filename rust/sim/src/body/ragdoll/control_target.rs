//! What a character's motors are asked to do in one tick.

use super::{Blueprint, LocomotionGoal};
use crate::animation::Posture;
use crate::core::math::Vec3;
use crate::physics::ContactRules;
use crate::rig::SkeletonPose;
use crate::{Part, Side};

/// Each tick's starts as the animation. The layers add their shares in turn, and balance is last.
pub struct ControlTarget {
    pub(super) pose: SkeletonPose,
    pub(super) motors: [MotorRequest; Part::COUNT],
    /// Where it walks by its own steps. This lasts from tick to tick, until the last step has settled.
    pub locomotion: Option<LocomotionGoal>,
    pub(crate) contacts: ContactRules,
    /// It lets a hugger move it, and hardly leans against them.
    pub yields_to_hug: bool,
    claimed_arms: [bool; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct MotorRequest {
    /// The most that it may push with at the end of its limb, in newtons, beyond holding that up.
    pub max_force: Option<f32>,
    /// The share of the weight beyond it that it meets, on top of its spring.
    pub bracing: f32,
    pub is_unlimited: bool,
    /// A force on the part's centre of mass.
    pub load: Vec3,
}

impl ControlTarget {
    pub(super) fn new(pose: SkeletonPose) -> Self {
        let (motors, locomotion, contacts, yields_to_hug, claimed_arms) = Default::default();
        Self { pose, motors, locomotion, contacts, yields_to_hug, claimed_arms }
    }

    pub(super) fn reset(&mut self, animation: &SkeletonPose) {
        self.pose.copy_from(animation);
        (self.motors, self.yields_to_hug, self.claimed_arms) = Default::default();
    }

    /// The pose that the motors will aim for. `None` unless the rig is humanoid.
    pub fn posture<'a>(&'a mut self, blueprint: &'a Blueprint) -> Option<Posture<'a>> {
        Some(Posture { humanoid: blueprint.humanoid.as_ref().ok()?, pose: &mut self.pose })
    }

    pub fn is_walking(&self) -> bool {
        self.locomotion.is_some()
    }

    /// Takes an arm, so that balance neither swings it nor catches a fall with it.
    /// Its motors then hold it up, and push with at most `max_force` at the hand.
    pub fn claim_arm(&mut self, side: Side, max_force: f32) {
        self.claimed_arms[side as usize] = true;
        side.arm().into_iter().for_each(|part| self.limit_force(part, max_force));
    }

    pub(super) fn free_arms(&self) -> [bool; 2] {
        self.claimed_arms.map(|is_claimed| !is_claimed)
    }

    pub(super) fn limit_force(&mut self, part: Part, force: f32) {
        let most = &mut self.motors[part as usize].max_force;
        *most = Some(most.map_or(force, |most| most.min(force)));
    }

    /// A part's motor also meets this share of the weight that hangs from it, so that it does not sag.
    pub fn brace(&mut self, part: Part, share: f32) {
        let motor = &mut self.motors[part as usize];
        motor.bracing = motor.bracing.max(share);
    }

    pub(super) fn is_trunk_braced(&self) -> bool {
        Part::ALL.into_iter().any(|part| part.is_torso() && self.motors[part as usize].bracing > 0.0)
    }

    /// A joint's range gives way to its target.
    pub(crate) fn unlimit(&mut self, part: Part) {
        self.motors[part as usize].is_unlimited = true;
    }

    /// A part bears a force, such as the weight of what it carries.
    pub fn add_load(&mut self, part: Part, force: Vec3) {
        self.motors[part as usize].load += force;
    }
}
