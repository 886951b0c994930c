//! Makes a running clip bearable for legs of human strength.
//!
//! A game's running clip is in the air for up to four fifths of its time, which no body could land from. So
//! the hips bounce less, the strides are shorter, and the feet keep nearer to the ground and reach for it.
//! The gains were found by a search over the main test rig's jog and sprint. Lengths are in leg lengths.

use super::BalanceContext;
use crate::animation::BodyPose;
use crate::body::ragdoll::{BalanceCommand, Sole};
use crate::core::math::{Vec3, flat, lag_step, smoothstep, turn_between};
use crate::{Part, Side};

/// The share of the bounce that is taken out, and how much lower the hips go.
const SMOOTHING: f32 = 0.93;
const CROUCH: f32 = 0.03;

/// The shares that are taken off the stride and off the height of the feet.
const SHORTENING: f32 = 0.26;
const FLATTENING: f32 = 0.64;

/// Within this height of the ground a foot presses down by this much.
const NEAR_GROUND: f32 = 0.15;
const THRUST: f32 = 0.01;

/// A foot reaches down by this share of the hips' sag, less this share near the ground, and by this many seconds of their fall.
const SAG_REACH: f32 = 0.93;
const SAG_GIVE: f32 = 1.69;
const FALL_REACH: f32 = 0.06;

/// It is placed toward the body's offset and away from its tilt by these shares, and slips toward the tilt at this rate.
const OFFSET_GAIN: f32 = 0.66;
const TILT_GAIN: f32 = 0.35;
const SLIP_RATE: f32 = 10.17;

/// What is added to the motors' tone and taken off the friction, and the share of the assist that acts on the chest.
const EXERTION: f32 = 0.70;
const SLIPPERINESS: f32 = 0.59;
const ON_CHEST: f32 = 0.63;

/// A runner whose hips tilt or sink by more than this, in radians and leg lengths, is about to fall.
const FAILING_TILT: f32 = 0.45;
const FAILING_SAG: f32 = 0.25;

#[derive(Default)]
pub(super) struct Run {
    /// The hips' mean height over the root.
    height: Option<f32>,
    /// Its legs have not been able to keep up with this clip.
    pub has_failed: bool,
}

impl Run {
    /// `offset` is the centre of mass less the clip's, and `clearances` are the soles' heights over the ground.
    pub fn adapt(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        support: &mut BalanceCommand,
        offset: Vec3,
        clearances: [f32; 2],
        weight: f32,
    ) {
        let (hips, actual, leg) = (target.part(Part::Hips), context.frame(Part::Hips), context.leg_length());
        let height = hips.translation.y - target.root().translation.y;
        let mean = self.height.get_or_insert(height);
        *mean += (height - *mean) * lag_step(0.4, context.dt);
        let lowered = (height - *mean) * SMOOTHING + CROUCH * leg;
        let sag = hips.translation.y - lowered - actual.translation.y;
        let tilt = turn_between(hips.rotation, actual.rotation).cross(Vec3::Y);
        self.has_failed |= tilt.length() > FAILING_TILT || sag > FAILING_SAG * leg;
        if self.has_failed {
            return;
        }
        let feet = Side::BOTH.map(|side| (target.part(side.foot()), target.pole(side.leg())));
        target.move_hips(Vec3::NEG_Y * lowered * weight);
        for (side, (foot, pole)) in Side::BOTH.into_iter().zip(feet) {
            let clearance = clearances[side as usize];
            let near = 1.0 - smoothstep(0.0, NEAR_GROUND * leg, clearance);
            let down = clearance * FLATTENING + near * THRUST * leg + sag * (SAG_REACH - near * SAG_GIVE)
                - context.velocity.y * FALL_REACH;
            let along = flat(offset) * OFFSET_GAIN
                - tilt * leg * TILT_GAIN
                - flat(foot.translation - hips.translation) * SHORTENING;
            target.plant(side, foot.append_translation((along - Vec3::Y * down) * weight), pole);
            // Soles that slip toward a tilt right it.
            if let Sole::Skates { velocity, .. } = &mut support.soles[side as usize] {
                *velocity += tilt * leg * SLIP_RATE * weight;
            }
        }
        support.tone += EXERTION * weight;
        support.traction -= SLIPPERINESS * weight;
        support.on_chest = ON_CHEST * weight;
    }
}
