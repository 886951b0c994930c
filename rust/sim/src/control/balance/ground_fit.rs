//! Fits a clip that was made for a level floor to the ground that is there.

use super::BalanceContext;
use super::clip_motion::ClipMotion;
use super::stance::foothold;
use crate::animation::BodyPose;
use crate::core::math::{Pose, Quat, Vec3, arc, flat, lag_step};
use crate::{Part, Side};

/// How long the feet and the hips take to fit themselves to the ground, in seconds.
const GROUND_LAG: f32 = 0.05;

/// The hips sink by at most this many leg lengths to reach a foot that has been tilted or moved.
const MOST_SINKING: f32 = 0.05;

/// A swinging foot looks this many seconds ahead.
const LOOK_AHEAD: f32 = 0.12;

/// The share by which strides are shorter on stairs, and the seconds for which the last stair counts.
const STAIR_SHORTENING: f32 = 0.35;
const STAIR_MEMORY: f32 = 0.8;

#[derive(Default)]
pub(super) struct GroundFit {
    /// How far the ground under each foot is above the root's floor, and how it is tilted.
    ground: [(f32, Quat); 2],
    /// How far each foot was moved when the body appeared, to stand on one tread.
    footholds: [Vec3; 2],
    stairs_for: f32,
    /// From 0 to 1.
    climbing: f32,
}

impl GroundFit {
    pub fn turn(&mut self, by: Quat) {
        self.footholds = self.footholds.map(|shift| by * shift);
    }
    /// Whether the clip is walking up or down stairs.
    pub fn is_on_stairs(&self) -> bool {
        self.stairs_for > 0.0
    }

    /// Raises, lowers and tilts the clip's feet to the ground, and gives that ground's velocity. `None` in the air.
    pub fn apply(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        motion: &ClipMotion,
        is_walking: bool,
        is_jumping: bool,
    ) -> Option<Vec3> {
        let is_uneven = is_walking
            && self.ground.iter().all(|(_, tilt)| tilt.xyz().length() < 0.05)
            && (self.ground[0].0 - self.ground[1].0).abs() > 0.1 * context.leg_length();
        self.stairs_for = if is_uneven { STAIR_MEMORY } else { (self.stairs_for - context.dt).max(0.0) };
        self.climbing += (f32::from(self.is_on_stairs()) - self.climbing) * lag_step(0.2, context.dt);
        let hips = target.position(Part::Hips);
        let mut feet = Side::BOTH.map(|side| target.part(side.foot()));
        for (side, (foot, shift)) in Side::BOTH.into_iter().zip(feet.iter_mut().zip(&mut self.footholds)) {
            let place = context.sole_place(side, *foot);
            if context.is_settling {
                *shift = foothold(context, side, place, foot.translation.y).centre - place.centre;
            } else if is_walking {
                *shift *= 1.0 - lag_step(GROUND_LAG, context.dt);
            }
            foot.translation += *shift - flat(foot.translation - hips) * STAIR_SHORTENING * self.climbing;
        }
        let soles = Side::BOTH.map(|side| context.sole(side, feet[side as usize]));
        // The clip's floor is the root's, unless the rig's origin is somewhere else, such as at its hips.
        let (root, lowest) = (
            target.root().translation.y,
            soles.as_flattened().iter().map(|corner| corner.y).fold(f32::MAX, f32::min),
        );
        let floor = if root > lowest + 0.1 * context.blueprint.height { lowest } else { root };
        let found = [0, 1].map(|side| {
            let [a, b, c, d] = soles[side];
            // On a stair the foot rests on the higher of what is under its heel and under its toes.
            let ends = [a.midpoint(c), b.midpoint(d)];
            let middle = ends[0].midpoint(ends[1]);
            let level = |end: Vec3| {
                context.ground(end.with_y(floor)).map(|ground| (ground.height_at(middle) - floor, ground))
            };
            // A foot in its swing rises in time for the next stair.
            let ahead = flat(motion.skates[side].unwrap_or_default());
            let ahead = (ahead.dot(motion.velocity) > 0.0).then(|| {
                ends[1]
                    + (ahead * LOOK_AHEAD).clamp_length_max(0.35 * context.leg_length())
                    + ahead.normalize_or_zero() * 0.05
            });
            ends.into_iter().chain(ahead).filter_map(level).max_by(|a, b| a.0.total_cmp(&b.0))
        });
        let is_clear = |rise: f32, ground: Vec3| {
            is_jumping && ground.y.abs() < 0.01 && rise < -0.12 * context.leg_length()
        };
        let is_airborne = found.iter().flatten().all(|(rise, ground)| is_clear(*rise, ground.velocity));
        let follow = if context.is_settling { 1.0 } else { lag_step(GROUND_LAG, context.dt) };
        for (side, (rise, tilt)) in self.ground.iter_mut().enumerate() {
            let ground = found[side].or(found[1 - side]).filter(|_| !is_airborne);
            *rise += (ground.map_or(0.0, |found| found.0) - *rise) * follow;
            *tilt = tilt.slerp(ground.map_or(Quat::IDENTITY, |found| arc(Vec3::Y, found.1.normal)), follow);
        }
        if self.climbing > 1e-3
            || self.footholds != [Vec3::ZERO; 2]
            || self.ground.iter().any(|(rise, tilt)| rise.abs() > 1e-3 || tilt.xyz().length() > 1e-3)
        {
            let poles = Side::BOTH.map(|side| target.pole(side.leg()));
            let placed = Side::BOTH.map(|side| {
                let ((rise, tilt), foot) = (self.ground[side as usize], feet[side as usize]);
                let pivot = context.sole_centre(side, foot);
                Pose::from_parts(
                    pivot + Vec3::Y * rise + tilt * (foot.translation - pivot),
                    tilt * foot.rotation,
                )
            });
            // The hips go with the lower foot, and no leg ends straighter than it is.
            let rise = |side: Side| {
                let (hip, ankle) = (target.position(side.leg()[0]), placed[side as usize].translation);
                let span = hip.distance_squared(target.position(side.foot()));
                let highest = ankle.y + (span - flat(hip - ankle).length_squared()).max(0.0).sqrt() - hip.y;
                self.ground[side as usize]
                    .0
                    .min(highest.max(self.ground[side as usize].0 - MOST_SINKING * context.leg_length()))
            };
            target.move_hips(Vec3::Y * rise(Side::Left).min(rise(Side::Right)));
            for side in Side::BOTH {
                target.plant(side, placed[side as usize], poles[side as usize]);
            }
        }
        found.into_iter().flatten().next().filter(|_| !is_airborne).map(|(_, ground)| ground.velocity)
    }
}
