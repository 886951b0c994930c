//! Sets each joint's motor and limits for a tick.

use super::{Blueprint, Mode, Ragdoll};
use crate::Part;
use crate::body::ragdoll::BalanceCommand;
use crate::content::Content;
use crate::core::math::{
    Pose, Quat, STANDARD_GRAVITY, Vec3, lag_step, move_toward, swing_twist, turn_between,
};
use crate::physics::World;
use crate::physics::drive::{Joint, JointRange, Motor, Spring};

/// Smooths the target's velocity, in seconds. Animation and physics may run at different rates.
const SPIN_LAG: f32 = 0.015;

/// How long a motor takes to come on fully, and to get over a hit, in seconds.
const WAKE_TIME: f32 = 0.3;
const RECOVERY_TIME: f32 = 0.6;

/// A limp joint's damping, per second, for the inertia that it carries.
const LIMP_DAMPING: f32 = 6.0;

/// A slack joint is sprained this many radians past its range. It then springs back with its full torque for
/// the inverse of this many radians.
const SPRAIN: f32 = 0.02;
const SPRAIN_STIFFNESS: f32 = 8.0;

/// The share of a motor's torque that it has however weak it is, and the share that may go to holding a weight.
const LEAST_TORQUE: f32 = 0.3;
const MOST_BRACING: f32 = 0.8;

/// An impulse of this size for each kilogram of the body, in m/s, stuns a part as much as any can.
const STUNNING_KICK: f32 = 0.3;
const MOST_STUN: f32 = 0.85;

pub(super) struct MotorState {
    joint: Option<Joint>,
    pub strength: f32,
    /// What the game applies to the part in the coming tick.
    pub force: Vec3,
    pub impulse: Vec3,
    /// The target's smoothed angular velocity.
    pub spin: Vec3,
    /// The velocity that the target last asked of a kinematic part.
    pub kinematic_velocity: Vec3,
    /// The share of its strength that it has now, and the share that a hit has taken.
    tone: f32,
    stun: f32,
}

impl MotorState {
    pub fn new(joint: Option<Joint>) -> Self {
        Self {
            joint,
            strength: 1.0,
            force: Vec3::ZERO,
            impulse: Vec3::ZERO,
            spin: Vec3::ZERO,
            kinematic_velocity: Vec3::ZERO,
            tone: 1.0,
            stun: 0.0,
        }
    }

    /// Whether it has yet to get its full strength back.
    pub fn is_recovering(&self) -> bool {
        self.joint.is_some() && (self.stun > 0.0 || self.tone < 1.0)
    }
}

impl Ragdoll {
    pub(super) fn drive_joints(
        &mut self,
        world: &mut World,
        content: &Content,
        targets: &[Pose; Part::COUNT],
        support: &BalanceCommand,
        dt: f32,
    ) {
        let clip = self.clip.frames();
        let tone = if self.mode == Mode::Limp { 0.0 } else { support.tone };
        self.settle(world, tone == 0.0, dt);
        if self.is_sleeping() {
            return;
        }

        let head_turn = self.blueprint.humanoid.as_ref().ok().filter(|_| tone < 1.0).map_or(0.0, |_| {
            let [hips, head] = [Part::Hips, Part::Head].map(|part| self.part_pose(world, part).rotation);
            swing_twist(hips.inverse() * head, Vec3::Y).1
        });
        for (part, motor_state) in self.blueprint.parts().zip(&mut self.motor_states) {
            let plan = self.blueprint.part(part);
            let (Some(parent), Some(joint)) = (plan.draft.parent, &motor_state.joint) else { continue };
            let relative =
                |poses: &[Pose; Part::COUNT]| poses[parent as usize].inverse() * poses[part as usize];
            let (target, last) = (relative(targets), relative(&self.last_targets));
            motor_state.spin = motor_state
                .spin
                .lerp(turn_between(last.rotation, target.rotation) / dt, lag_step(SPIN_LAG, dt));
            motor_state.tone = move_toward(motor_state.tone, tone, dt / WAKE_TIME).min(tone);
            motor_state.stun = move_toward(motor_state.stun, 0.0, dt / RECOVERY_TIME);

            let locked = plan.draft.is_locked.then(|| JointRange::locked(target.rotation));
            let Some(range) = locked.or(self.blueprint.range(part, content)) else {
                continue;
            };
            let narrowed = (part == Part::Head && tone < 1.0)
                .then(|| neck_range(&range, joint.rotation(world), head_turn));
            let range = &narrowed.unwrap_or(range);
            // The range gives way to the clip, and to what balance asks for. It never does to a touch.
            let request = self.target.motors[part as usize];
            let allowed = if request.is_unlimited || support.poses.contains(part) {
                target.rotation
            } else {
                relative(&clip).rotation
            };
            joint.set_anchor(world, target.translation, self.settings.softness);
            joint.limit(world, range, Some(allowed).filter(|_| tone >= 1.0));

            let own = motor_state.strength * plan.draft.overrides.strength.unwrap_or(1.0);
            let strength = self.settings.strength * own * motor_state.tone * (1.0 - motor_state.stun);
            let spring = plan.spring.scaled(strength);
            let limp_damping = LIMP_DAMPING * plan.load.inertia;
            // Damping alone needs some torque too.
            let max_torque = plan.max_torque * strength.max(LEAST_TORQUE);
            let bracing = if self.mode == Mode::Active { request.bracing * strength.min(1.0) } else { 0.0 };
            let feed_forward = if bracing > 0.0 {
                let weight = weight_moment(&self.blueprint, targets, part).cross(world.physics.gravity);
                (targets[parent as usize].rotation.inverse() * -weight * bracing)
                    .clamp_length_max(MOST_BRACING * max_torque)
            } else {
                Vec3::ZERO
            };
            // The force that is asked for comes on top of the weight, so the limb gives way to a push from below as to any other.
            let effort = plan.load.moment * STANDARD_GRAVITY * (1.0 - bracing)
                + plan.load.reach * request.max_force.unwrap_or(f32::INFINITY);
            let rotation = joint.rotation(world);
            let motor = Motor {
                target: range.waypoint(rotation, target.rotation),
                spin: motor_state.spin
                    * (spring.damping / (spring.damping + limp_damping * (1.0 - strength).max(0.0))),
                spring: Spring {
                    damping: spring.damping + limp_damping * (1.0 - strength).max(0.0),
                    ..spring
                },
                feed_forward,
                max_torque: (max_torque - feed_forward.length()).min(effort),
            };
            // A limit stops a joint from going farther, but cannot bring it back against friction. A spring can.
            let is_sprained = tone < 1.0 && range.excess(rotation) > SPRAIN;
            let spring = Spring { stiffness: SPRAIN_STIFFNESS * plan.max_torque, ..motor.spring };
            let back = || Motor {
                target: range.clamp(rotation),
                spin: Vec3::ZERO,
                spring,
                feed_forward: Vec3::ZERO,
                max_torque: plan.max_torque,
            };
            joint.drive(world, &if is_sprained { back() } else { motor });
        }
    }

    /// Weakens a part that is struck, and its neighbours by half as much.
    pub(super) fn stun(&mut self, struck: Part, impulse: f32) {
        if impulse <= 0.0 {
            return;
        }
        let stun = MOST_STUN * (impulse / (STUNNING_KICK * self.blueprint.total_mass)).min(1.0);
        let parent = |part: Part| self.blueprint.part(part).draft.parent;
        for (part, motor_state) in self.blueprint.parts().zip(&mut self.motor_states) {
            let is_neighbour = parent(part) == Some(struck) || parent(struck) == Some(part);
            motor_state.stun = motor_state.stun.max(if part == struck {
                stun
            } else if is_neighbour {
                stun / 2.0
            } else {
                0.0
            });
        }
    }
}

/// Bends about two axes add up to a turn. This takes from the neck's twist what would turn the head too far from the hips.
fn neck_range(range: &JointRange, rotation: Quat, head_turn: f32) -> JointRange {
    const MAX_HEAD_TURN: f32 = 1.45;
    let from_the_rest = head_turn - range.angles(rotation).x;
    let [min, max] =
        [-1.0, 1.0].map(|sign| (sign * MAX_HEAD_TURN - from_the_rest).max(range.min.x).min(range.max.x));
    range.between(range.min.with_x(min), range.max.with_x(max))
}

/// The sum of each mass that hangs from a humanoid's `part`, times its offset from the joint.
fn weight_moment(blueprint: &Blueprint, frames: &[Pose; Part::COUNT], part: Part) -> Vec3 {
    let moment = |other: Part| {
        let mass = &blueprint.part(other).mass;
        (frames[other as usize] * mass.local_com - frames[part as usize].translation) * mass.mass()
    };
    Part::ALL.into_iter().filter(|other| other.hangs_from(part)).map(moment).sum()
}
