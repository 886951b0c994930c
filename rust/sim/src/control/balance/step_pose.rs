//! Poses a stepping body: the root over the pendulum, the hips as high as the legs allow, and the feet.

use super::BalanceContext;
use super::context::pelvis;
use super::stance::{Stance, on_ground};
use crate::animation::{BodyPose, swing_foot};
use crate::body::ragdoll::FloorPose;
use crate::core::math::{Pose, Quat, Vec3, flat, lag_step, smoothstep, wrap_angle};
use crate::{Part, Side};
use std::f32::consts::PI;

/// How far the hips dip, in leg lengths.
const DIP: f32 = 0.012;

/// How high the hips are in a walk at least, in leg lengths, however low the clip stands.
const UPRIGHT: f32 = 0.98;

/// A leg is never stretched beyond this share of its length, where its knee would snap.
const MAX_STRETCH: f32 = 0.992;

/// The share of the weight under which a foot is firmly planted.
const PLANTED_LOAD: f32 = 0.25;

/// How long that firmness, the hips' height, the facing and the arms take to follow, in seconds.
const FOOTING_LAG: f32 = 0.06;
const HEIGHT_LAG: f32 = 0.1;
const TURN_LAG: f32 = 0.1;
const ARM_LAG: f32 = 0.12;

/// Radians that the arms swing for a stride of a leg's length.
const ARM_SWING: f32 = 0.55;

#[derive(Clone, Copy)]
pub(super) struct Swing {
    pub side: Side,
    pub from: Pose,
    pub to: FloorPose,
    /// From 0 to 1.
    pub done: f32,
}

/// How the body stands in one tick.
pub(super) struct FootSupport {
    pub soles: [FloorPose; 2],
    /// Where the soles are to press, and the share of the weight on each.
    pub pressure: Vec3,
    pub shares: [f32; 2],
    /// It has some way to go.
    pub is_striding: bool,
    /// How far the ground moves in this tick.
    pub drift: Vec3,
}

pub(super) struct StepPose {
    /// How firmly each foot is planted, from 0 to 1. Only a planted leg can right the hips.
    firmness: [f32; 2],
    height: f32,
    /// From 0, in the clip's stance, to 1, in a walk.
    striding: f32,
    yaw: Option<f32>,
    /// Radians that the left arm is swung back.
    arm_swing: f32,
}

impl StepPose {
    pub fn new(context: &BalanceContext) -> Self {
        Self {
            firmness: [1.0; 2],
            height: pelvis(&context.frames).y,
            striding: 0.0,
            yaw: None,
            arm_swing: 0.0,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.height += by.translation.y;
        self.yaw = self.yaw.map(|yaw| FloorPose { yaw, ..FloorPose::default() }.moved(by).yaw);
    }

    pub fn pose(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        stance: &Stance,
        centre: Vec3,
        footing: &FootSupport,
        swing: Option<Swing>,
    ) {
        let mut soles = footing.soles;
        let mut feet = Side::BOTH.map(|side| {
            on_ground(context, side, soles[side as usize], context.frame(side.foot()).translation.y)
                .append_translation(footing.drift)
        });
        let floor = feet[swing.map_or(0, |swing| swing.side.other() as usize)].translation.y;
        if let Some(swing) = swing {
            feet[swing.side as usize] = swing.foot(context, floor);
            // It swings round the standing foot.
            let outward =
                Quat::from_rotation_y(self.yaw.unwrap_or(stance.place.yaw)) * Vec3::X * swing.side.sign();
            let apart = (feet[swing.side as usize].translation
                - feet[swing.side.other() as usize].translation)
                .dot(outward);
            feet[swing.side as usize].translation += outward
                * (context.blueprint.least_width() - apart).max(0.0)
                * (PI * swing.done.min(1.0)).sin();
            soles[swing.side as usize] = context.sole_place(swing.side, feet[swing.side as usize]);
        }
        let yaw = self.yaw.get_or_insert(stance.place.yaw);
        *yaw += wrap_angle(stance.between(soles).yaw - *yaw) * lag_step(TURN_LAG, context.dt);
        let place = FloorPose { centre, yaw: *yaw };
        self.height += footing.drift.y;
        self.striding +=
            (f32::from(footing.is_striding) - self.striding) * lag_step(2.0 * HEIGHT_LAG, context.dt);
        self.carry_hips(context, target, stance, place, feet);
        self.swing_arms(context, target, stance, place, soles);

        // A leg that is off the ground is solved from where the hips really are, so that it lands as aimed.
        let from_actual =
            target.part(Part::Hips) * context.frame(Part::Hips).append_translation(footing.drift).inverse();
        for side in Side::BOTH {
            let index = side as usize;
            let is_airborne = swing.is_some_and(|swing| swing.side == side);
            let planted = if is_airborne { 0.0 } else { smoothstep(0.0, PLANTED_LOAD, context.loads[index]) };
            self.firmness[index] += (planted - self.firmness[index]) * lag_step(FOOTING_LAG, context.dt);
            let mut foot = (from_actual * feet[index]).lerp(&feet[index], self.firmness[index]);
            // The ankle's spring is wound up by the torque that puts the pressure where it is wanted.
            let middle = footing.soles[0].centre.lerp(footing.soles[1].centre, footing.shares[1]);
            let lever =
                footing.pressure - middle + footing.soles[index].centre - flat(feet[index].translation);
            let torque = Vec3::Y.cross(lever)
                * footing.shares[index]
                * context.blueprint.total_mass
                * context.gravity();
            let wound = torque / context.blueprint.part(side.foot()).spring.stiffness.max(1e-3);
            foot.rotation = Quat::from_scaled_axis(wound.clamp_length_max(0.15)) * foot.rotation;
            target.plant(side, foot, foot.rotation * Vec3::Z + place.rotation() * Vec3::Z);
        }
    }

    fn carry_hips(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        stance: &Stance,
        place: FloorPose,
        feet: [Pose; 2],
    ) {
        let (clip, shift) = (target.frames(), stance.place.move_to(place));
        let reach = MAX_STRETCH * context.leg_length();
        let highest = |side: Side| {
            let (hip, foot) =
                (shift * clip[side.leg()[0] as usize].translation, feet[side as usize].translation);
            foot.y + (reach * reach - flat(hip - foot).length_squared()).max(0.6 * reach * reach).sqrt()
        };
        let floor = feet[0].translation.y.min(feet[1].translation.y);
        let height = (floor + stance.height + (UPRIGHT * reach - stance.height).max(0.0) * self.striding
            - DIP * reach)
            .min(highest(Side::Left))
            .min(highest(Side::Right));
        self.height += (height - self.height) * lag_step(HEIGHT_LAG, context.dt);

        let clip_floor = Side::BOTH.map(|side| clip[side.foot() as usize].translation.y);
        // The root only changes level for a real step or slope, and not for the give of a sole.
        let climb = Some(floor - clip_floor[0].min(clip_floor[1]))
            .filter(|climb| climb.abs() > 0.05 * context.blueprint.height)
            .unwrap_or(0.0);
        target.move_root(shift.append_translation(Vec3::Y * climb));
        let lift = self.height - pelvis(&clip).y - climb;
        target.move_hips(Vec3::Y * lift);
    }

    fn swing_arms(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        stance: &Stance,
        place: FloorPose,
        soles: [FloorPose; 2],
    ) {
        let ahead = (place.rotation().inverse() * (soles[0].centre - soles[1].centre)).z;
        let at_rest = (stance.soles[0].centre - stance.soles[1].centre).z;
        let swing = ARM_SWING * (ahead - at_rest / 2.0) / context.leg_length();
        self.arm_swing += (swing - self.arm_swing) * lag_step(ARM_LAG, context.dt);
        for side in Side::BOTH.into_iter().filter(|&side| context.free_arms[side as usize]) {
            target.turn(side.arm()[0], place.rotation() * Vec3::X * self.arm_swing * side.sign());
        }
    }
}

impl Swing {
    /// The foot's pose now. The other ankle is at the height `floor`.
    fn foot(&self, context: &BalanceContext, floor: f32) -> Pose {
        swing_foot(self.from, on_ground(context, self.side, self.to, floor), self.done, context.leg_length())
    }
}
