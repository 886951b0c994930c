//! What the clip is doing with its feet: standing, stepping or running. Speeds are in leg lengths a second.

use super::BalanceContext;
use crate::body::ragdoll::Sole;
use crate::core::math::{Pose, Vec3, lag_step, move_toward, turn_between};
use crate::{Part, Side};

/// A clip whose feet move faster than this over the ground is stepping.
const STEPPING_SPEED: f32 = 0.12;

/// So is one that turns a foot faster than this many radians a second.
const PIVOTING_SPEED: f32 = 0.6;

/// One that turns both feet the same way this fast is whirling.
const WHIRLING_SPEED: f32 = 1.5;

/// So is one whose centre of mass moves faster than this, as a dancer's does on planted feet.
const SWAYING_SPEED: f32 = 0.2;

/// A clip is running if a foot passes its body this fast, while both are this many leg lengths off the ground.
const RUNNING_SPEED: f32 = 2.0;
const FLIGHT: f32 = 0.04;

/// A centre of mass that moves faster than this has been cut to another clip.
const CUT_SPEED: f32 = 3.0;

/// A sole that has been higher than the first of these leg lengths lands as it comes under the second.
const LIFTED: f32 = 0.035;
const LANDED: f32 = 0.015;

/// It counts as stepping or running for this many seconds more.
const MEMORY: f32 = 0.8;

#[derive(Default)]
pub(super) struct ClipMotion {
    /// The centre of mass and the feet in the last tick.
    last: Option<(Vec3, [Pose; 2])>,
    own_velocity: Option<Vec3>,
    stepping_for: f32,
    running_for: f32,
    whirling_for: f32,
    is_lifted: [bool; 2],
    pub landed: Option<Side>,
    /// Of the centre of mass, smoothed.
    pub velocity: Vec3,
    /// The velocity of each sole that moves over the ground.
    pub skates: [Option<Vec3>; 2],
    /// Of each foot, about the vertical.
    spins: [f32; 2],
}

impl ClipMotion {
    pub fn forget_place(&mut self) {
        self.last = None;
    }

    pub fn shift(&mut self, by: Pose) {
        self.last = self.last.map(|(centre, feet)| (by * centre, feet.map(|foot| by * foot)));
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping_for > 0.0
    }

    /// Whether it spins the whole body on its feet.
    pub fn is_whirling(&self) -> bool {
        self.whirling_for > 0.0 && self.running_for == 0.0
    }

    pub fn sole(&self, side: Side) -> Sole {
        // A runner's foot is hardly ever flat.
        let spin = self.spins[side as usize] * (1.0 - self.running());
        self.skates[side as usize].map_or(Sole::Grips, |velocity| Sole::Skates { velocity, spin })
    }

    /// From 0 to 1. It ebbs once the clip has stopped running.
    pub fn running(&self) -> f32 {
        (2.0 * self.running_for / MEMORY).min(1.0)
    }

    /// `clearances` are the soles' heights over the ground, `carried` the root's velocity and `ground` the ground's.
    pub fn watch(
        &mut self,
        context: &BalanceContext,
        frames: &[Pose; Part::COUNT],
        clearances: [f32; 2],
        carried: Vec3,
        ground: Vec3,
    ) {
        let (dt, leg) = (context.dt, context.leg_unit());
        let centre = context.blueprint.centre_of_mass(frames);
        let feet = Side::BOTH.map(|side| frames[side.foot() as usize]);
        let last = self.last.replace((centre, feet)).filter(|_| !context.is_settling);
        let own = last.map_or(context.velocity, |last| (centre - last.0) / dt) - carried;
        let own = if own.length() < CUT_SPEED * leg { own } else { self.own_velocity.unwrap_or_default() };
        let own = self.own_velocity.map_or(own, |smoothed| smoothed.lerp(own, lag_step(0.02, dt)));
        (self.own_velocity, self.velocity) = (Some(own), carried + own);

        let soles = [0, 1].map(|side| {
            last.map_or(carried, |last| sole_move(context, Side::BOTH[side], [last.1[side], feet[side]]) / dt)
        });
        self.spins = [0, 1].map(|side| {
            last.map_or(0.0, |last| turn_between(last.1[side].rotation, feet[side].rotation).y / dt)
        });
        self.skates = [0, 1].map(|side| {
            (soles[side].distance(ground) > STEPPING_SPEED * leg || self.spins[side].abs() > PIVOTING_SPEED)
                .then_some(soles[side])
        });
        let is_stepping = self.skates != [None; 2]
            || last.is_some_and(|(_, before)| {
                let ankle = |side: usize| (feet[side].translation - before[side].translation) / dt;
                [0, 1].into_iter().any(|side| ankle(side).distance(ground) > STEPPING_SPEED * leg)
                    || self.velocity.distance(ground) > SWAYING_SPEED * leg
            });
        let lands = |side: &Side| self.is_lifted[*side as usize] && clearances[*side as usize] < LANDED * leg;
        self.landed = Side::BOTH.into_iter().find(lands).filter(|_| last.is_some());
        for side in Side::BOTH {
            let is_lifted = &mut self.is_lifted[side as usize];
            *is_lifted = last.is_some()
                && self.landed != Some(side)
                && (*is_lifted || clearances[side as usize] > LIFTED * leg);
        }
        let is_whirling =
            self.spins[0] * self.spins[1] > 0.0 && self.spins.iter().all(|spin| spin.abs() > WHIRLING_SPEED);
        let is_running = clearances.iter().all(|height| *height > FLIGHT * context.leg_length())
            && soles.iter().any(|sole| sole.distance(self.velocity) > RUNNING_SPEED * context.leg_length());
        for (timer, is_so) in [
            (&mut self.stepping_for, is_stepping),
            (&mut self.running_for, is_running),
            (&mut self.whirling_for, is_whirling),
        ] {
            *timer = if is_so { MEMORY } else { move_toward(*timer, 0.0, dt) };
        }
    }
}

/// A foot that rolls onto its toes moves everywhere but there, so its lowest part is what counts.
fn sole_move(context: &BalanceContext, side: Side, poses: [Pose; 2]) -> Vec3 {
    let [before, now] = poses.map(|foot| context.sole(side, foot));
    let lowest = now.iter().map(|corner| corner.y).fold(f32::MAX, f32::min);
    let weights = now.map(|corner| (-(corner.y - lowest) / (0.01 * context.leg_unit())).exp());
    (0..4).map(|corner| (now[corner] - before[corner]) * weights[corner]).sum::<Vec3>()
        / weights.iter().sum::<f32>()
}
