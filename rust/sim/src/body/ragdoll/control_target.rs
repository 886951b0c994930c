//! What a character's motors are asked to do in one tick.

use super::LocomotionGoal;
use crate::animation::{BodyPose, Frames};
use crate::body::BodyEvent;
use crate::body::ragdoll::{BalanceCommand, BalanceStatus, Priority, Requests};
use crate::core::math::{Pose, Vec3};
use crate::physics::ContactRules;
use crate::{Part, PartSet, Side};

/// Each tick's starts as the animation, and the layers add their shares in turn.
pub struct ControlTarget {
    /// The ragdoll's root follows this pose's, which is the root motion.
    pub(super) pose: BodyPose,
    /// The parts as the idle layer left them, relative to the root.
    pub(super) base: Frames,
    pub(super) motors: [MotorRequest; Part::COUNT],
    /// Where it walks by its own steps. A request lasts from tick to tick, until the last step has settled.
    pub locomotion: Requests<LocomotionGoal>,
    pub gaze: Requests<GazeRequest>,
    /// From 0 to 1: how far a layer needs the head exactly as it has posed it, whatever there is to look at.
    pub head_lock: f32,
    arms: [ArmClaim; 2],
    pub(crate) contacts: ContactRules,
    /// It lets a hugger move it, and hardly leans against them.
    pub yields_to_hug: bool,
    /// It is kept from falling when it stumbles: by a hand that it holds, or because only a player's head has pushed it.
    pub(crate) is_steadied: bool,
    /// Set while it leads someone by the hand: the speed at which they keep up, in m/s.
    pub(crate) leading_speed: Option<f32>,
    pub(crate) support: BalanceCommand,
    pub(crate) balance: BalanceStatus,
    pub(super) hand_over: Option<f32>,
    pub(crate) events: Vec<BodyEvent>,
}

#[derive(Clone, Copy, Debug)]
pub struct GazeRequest {
    pub point: Vec3,
    /// The share of a full look that the head makes.
    pub weight: f32,
}

#[derive(Clone, Copy, Default)]
struct ArmClaim {
    reserved_for: Option<Priority>,
    is_posed: bool,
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
    pub(super) fn new(pose: BodyPose) -> Self {
        Self {
            pose,
            base: pose.frames().map(|frame| pose.root().inverse() * frame),
            motors: Default::default(),
            locomotion: Requests::default(),
            gaze: Requests::default(),
            head_lock: 0.0,
            arms: Default::default(),
            contacts: ContactRules::default(),
            yields_to_hug: false,
            leading_speed: None,
            is_steadied: false,
            support: BalanceCommand::NONE,
            balance: BalanceStatus::default(),
            hand_over: None,
            events: Vec::new(),
        }
    }

    pub(super) fn reset(&mut self, clip: BodyPose, support: BalanceCommand) {
        (self.pose, self.support, self.is_steadied) = (clip, support, false);
        (self.motors, self.gaze, self.head_lock, self.arms, self.yields_to_hug, self.leading_speed) =
            Default::default();
    }

    /// The pose that the motors will aim for, as far as the earlier layers have made it.
    pub fn pose(&self) -> BodyPose {
        self.pose
    }

    /// That pose's root.
    pub fn root(&self) -> Pose {
        self.pose.root()
    }

    /// Takes the joints of `mask` toward `pose`, by a weight from 0 to 1.
    pub fn blend(&mut self, pose: &BodyPose, mask: PartSet, weight: f32) {
        self.pose.blend(pose, mask, weight);
    }

    /// A blend with every part in its mask, and the full weight.
    pub fn set_pose(&mut self, pose: BodyPose) {
        self.pose = pose;
    }

    /// Makes the present pose the one that postures and touches are planned from.
    pub(crate) fn keep_as_base(&mut self) {
        let to_root = self.pose.root().inverse();
        self.base = self.pose.frames().map(|frame| to_root * frame);
    }

    /// Eases from the pose that the body really has into the targets from this one on, over this many seconds.
    pub fn hand_over(&mut self, seconds: f32) {
        self.hand_over = Some(seconds);
    }

    pub fn is_walking(&self) -> bool {
        self.locomotion.winner().is_some()
    }

    /// Keeps an arm from the layers of lower priority.
    pub fn reserve_arm(&mut self, side: Side, priority: Priority) {
        let reserved_for = &mut self.arms[side as usize].reserved_for;
        *reserved_for = Some(priority).max(*reserved_for);
    }

    pub fn may_use_arm(&self, side: Side, priority: Priority) -> bool {
        Some(priority) >= self.arms[side as usize].reserved_for
    }

    /// Says that an arm has been posed, so that no walk swings it.
    /// Its motors then hold it up, and push with at most `max_force` at the hand.
    pub fn claim_arm(&mut self, side: Side, max_force: f32) {
        self.arms[side as usize].is_posed = true;
        side.arm().into_iter().for_each(|part| self.limit_force(part, max_force));
    }

    pub(crate) fn free_arms(&self) -> [bool; 2] {
        self.arms.map(|arm| !arm.is_posed)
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

    pub(crate) fn is_trunk_braced(&self) -> bool {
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
