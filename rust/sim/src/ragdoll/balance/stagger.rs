//! Steps to catch the body, and then steps back into the clip's stance.
//!
//! The root follows the hips. Planted legs hold the hips up and level, and press them toward balance.
//! The swinging leg is solved from where the hips really are, so that its foot lands where it is aimed.

use super::senses::{legs, pelvis};
use super::{Assist, Next, Senses, Sole, Support};
use crate::math::{Pose, Quat, Vec3, arc, flat, lag_step, smoothstep, wrap_angle, yaw_of};
use crate::rig::Posture;
use crate::{Part, Side};
use std::f32::consts::PI;

// Times are in units of the body's toppling time, about 0.32 s for an adult, and lengths in leg lengths.
const CATCH_TIME: f32 = 0.78;
const TIDY_TIME: f32 = 1.1;
const WEIGHT_SHIFT_TIME: f32 = 1.2;
const LANDING_TIME: f32 = 0.17;
const STEP_HEIGHT: f32 = 0.08;
const MAX_STRIDE: f32 = 0.74;
/// How far a foot lands to its own side of the capture point, and the least from the other foot.
const STEP_WIDTH: f32 = 0.03;
const MIN_WIDTH: f32 = 0.21;
/// How far the hips' target is ahead of the hips at most. It sets how hard the ankles press.
const MAX_LEAD: f32 = 0.09;
/// The feet are in the clip's stance when they are within this distance of it, and this many radians.
const IN_PLACE: f32 = 0.08;
const IN_LINE: f32 = 0.45;
/// No step catches a body whose capture point is this far from it.
const HOPELESS: f32 = 1.25;

/// The capture point counts as caught this far outside the support, and the hips dip by this much.
const SLACK: f32 = 0.02;
const DIP: f32 = 0.02;

/// The most of a push's lever that a step allows for. Several short steps are steadier than one long one.
const PLANNED_LEVER: f32 = 0.12;

/// It walks along with a push whose lever is longer than this, by steps of this length with this pause between them.
const YIELDING_LEVER: f32 = 0.13;
const YIELDING_PAUSE: f32 = 0.4;
const YIELDING_STEP: f32 = 0.28;

/// How much it prefers to keep standing on the foot that is nearer to the capture point.
const STANCE_PREFERENCE: f32 = 0.4;

/// The share of the weight under which a foot is firmly planted.
const PLANTED_LOAD: f32 = 0.25;

/// How long that firmness and the hips' height take to follow, in seconds.
const FOOTING_LAG: f32 = 0.06;
const HEIGHT_LAG: f32 = 0.15;

#[derive(Clone, Copy)]
struct Swing {
    side: Side,
    from: Pose,
    /// Below zero while the weight shifts off the foot, and 1 when it lands.
    done: f32,
    aim: Aim,
}

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// Under the falling body, at once.
    Catch,
    /// Along with a steady push, by this much.
    Yield(Vec3),
    /// Back to the clip's stance.
    Tidy,
}

pub(super) struct Stagger {
    swing: Option<Swing>,
    /// Time since the last foot landed, and time for which the body has been calm.
    planted_for: f32,
    calm_for: f32,
    tidy_steps: u32,
    /// It has been calm, and is only putting its feet in order.
    pub is_tidying: bool,
    /// The hips' target, less where the hips are, and the target's height.
    lead: Vec3,
    /// How firmly each foot is planted, from 0 to 1. Only a planted leg can right the hips.
    footing: [f32; 2],
    height: f32,
}

/// The clip's stance, across the floor and relative to its centre of mass.
struct Stance {
    feet: [Pose; 2],
    /// The pelvis's height above the lower ankle.
    height: f32,
    left: Vec3,
}

impl Stagger {
    pub fn new(senses: &Senses) -> Self {
        Self {
            swing: None,
            planted_for: YIELDING_PAUSE,
            calm_for: 0.0,
            tidy_steps: 0,
            is_tidying: false,
            lead: Vec3::ZERO,
            footing: [1.0; 2],
            height: pelvis(&senses.frames).y,
        }
    }

    pub fn intend(&mut self, senses: &Senses, target: &mut Posture, push: Vec3) -> (Support, Option<Next>) {
        let (leg, time) = (senses.leg_unit(), senses.dt * senses.topple_rate());
        let stance = Stance::of(senses, target);
        let feet = Side::BOTH.map(|side| senses.frame(side.foot()));
        let ground = feet.iter().find_map(|foot| senses.ground(foot.translation));
        let ground_velocity = ground.map_or(Vec3::ZERO, |ground| ground.velocity);
        let momentum = flat(senses.velocity - ground_velocity) / senses.topple_rate();
        let capture = flat(senses.centre)
            + momentum
            + (senses.lever_of(push) * 0.5).clamp_length_max(PLANNED_LEVER * leg);
        let is_caught = senses.outside_support(capture) <= SLACK * leg;
        let is_unpushed = senses.lever_of(push).length() < 0.07 * leg;
        let is_calm = is_caught && is_unpushed && self.swing.is_none() && momentum.length() < 0.07 * leg;
        self.calm_for = if is_calm { self.calm_for + time } else { 0.0 };
        self.planted_for += time;

        let mut next = None;
        if self.swing.is_some_and(|swing| swing.done < 0.0) && senses.outside_support(capture) > 0.05 * leg {
            self.swing = None;
        }
        let yields =
            senses.lever_of(push).length() > YIELDING_LEVER * leg && self.planted_for >= YIELDING_PAUSE;
        let must_catch = !is_caught && self.planted_for >= LANDING_TIME;
        if self.swing.is_none() && (must_catch || yields) {
            self.swing = Some(if must_catch {
                catch_step(senses, &stance, capture, leg)
            } else {
                yield_step(senses, &stance, push.normalize(), leg)
            });
            if !is_unpushed {
                (self.tidy_steps, self.is_tidying) = (0, false);
            }
        } else if self.calm_for > 0.5 || (self.swing.is_none() && self.planted_for > 6.0 && is_unpushed) {
            self.is_tidying = true;
            self.swing = self.tidy_step(senses, &stance, leg);
            next = self.swing.is_none().then_some(Next::Stand);
        }

        // Where the centre of mass belongs: as in the clip, or over the foot that is to carry it.
        let mut balanced = (flat(feet[0].translation - stance.feet[0].translation)
            + flat(feet[1].translation - stance.feet[1].translation))
            / 2.0;
        let mut placed = Side::BOTH.map(|side| on_ground(senses, side, feet[side as usize]));
        if let Some(swing) = &mut self.swing {
            let (index, other) = (swing.side as usize, swing.side.other());
            swing.done += time
                / if swing.done < 0.0 {
                    WEIGHT_SHIFT_TIME
                } else if swing.aim == Aim::Catch {
                    CATCH_TIME
                } else {
                    TIDY_TIME
                };

            let goal = match swing.aim {
                Aim::Catch => stance.catching(senses, swing, capture, leg),
                Aim::Yield(step) => {
                    Pose::from_parts(swing.from.translation + step, stance.feet[index].rotation)
                }
                Aim::Tidy => stance.home(swing.side, feet[other as usize]),
            };
            let goal = on_ground(senses, swing.side, goal);
            if swing.done < 0.0 {
                swing.from = placed[index];
            }
            let lift = STEP_HEIGHT * leg + (goal.translation.y - swing.from.translation.y).abs() / 2.0;
            placed[index] = swing
                .from
                .lerp(&goal, smoothstep(0.0, 0.95, swing.done))
                .append_translation(Vec3::Y * lift * (PI * swing.done.clamp(0.0, 1.0)).sin());
            let [carrier, landing] = [(other, feet[other as usize]), (swing.side, goal)]
                .map(|(side, foot)| flat(senses.sole_centre(side, foot)));
            balanced = carrier.lerp(
                landing,
                if swing.aim == Aim::Catch { 0.5 } else { 0.22 + 0.35 * smoothstep(0.2, 1.0, swing.done) },
            );
        }
        let airborne = self.swing.filter(|swing| swing.done >= 0.0).map(|swing| swing.side);
        if self
            .swing
            .take_if(|swing| {
                swing.done >= 1.0 || (swing.done > 0.7 && senses.loads[swing.side as usize] > 0.3)
            })
            .is_some()
        {
            self.planted_for = 0.0;
        }

        self.lead =
            self.lead.lerp((balanced - capture).clamp_length_max(MAX_LEAD * leg), lag_step(0.03, senses.dt));
        self.height += ground_velocity.y * senses.dt;
        self.pose(senses, target, &stance, placed, airborne);
        if ground.is_none()
            || !senses.holds_up(target)
            || (momentum + senses.lever_of(push)).length() > HOPELESS * leg
        {
            next = Some(Next::Fall);
        }
        let soles = Side::BOTH.map(|side| if airborne == Some(side) { Sole::Glides } else { Sole::Grips });
        (
            Support {
                assist: Assist::Capped(1.0),
                soles,
                legs_carry_it: true,
                settles_to: Some(ground_velocity),
                poses: legs(),
                ..Support::NONE
            },
            next,
        )
    }

    /// A step toward the clip's stance, or `None` if the feet are there.
    fn tidy_step(&mut self, senses: &Senses, stance: &Stance, leg: f32) -> Option<Swing> {
        /// Some ground does not allow the stance, so it only tries this often.
        const MOST_STEPS: u32 = 3;
        let foot = |side: Side| senses.frame(side.foot());
        let twist = |side: Side| {
            wrap_angle(heading(foot(side).rotation) - heading(stance.feet[side as usize].rotation)).abs()
        };
        let misplacement =
            flat(stance.home(Side::Left, foot(Side::Right)).translation - foot(Side::Left).translation)
                .length();
        let shift = |side: Side| {
            flat(
                senses.centre - foot(side.other()).translation
                    + stance.feet[side.other() as usize].translation,
            )
            .length()
        };
        let side = match Side::BOTH.into_iter().find(|&side| twist(side) > IN_LINE) {
            Some(twisted) => twisted,
            None if misplacement < IN_PLACE * leg => return None,
            None if shift(Side::Left) < shift(Side::Right) => Side::Left,
            None => Side::Right,
        };
        self.tidy_steps += 1;
        (self.tidy_steps <= MOST_STEPS).then(|| Swing { side, from: foot(side), done: -1.0, aim: Aim::Tidy })
    }

    fn pose(
        &mut self,
        senses: &Senses,
        target: &mut Posture,
        stance: &Stance,
        feet: [Pose; 2],
        airborne: Option<Side>,
    ) {
        let (actual, reach) = (pelvis(&senses.frames), 0.985 * senses.leg_length());
        let highest = |side: Side| {
            let (hip, foot) = (senses.frame(side.leg()[0]).translation, feet[side as usize].translation);
            foot.y + (reach * reach - flat(hip - foot).length_squared()).max(0.6 * reach * reach).sqrt()
        };
        let floor =
            Side::BOTH.map(|side| feet[side as usize].translation.y).into_iter().fold(f32::MAX, f32::min);
        let height = (floor + stance.height - DIP * reach).min(highest(Side::Left)).min(highest(Side::Right));
        self.height += (height - self.height) * lag_step(HEIGHT_LAG, senses.dt);

        let clip = senses.blueprint.frames(target.pose);
        let clip_floor =
            clip[Part::LeftFoot as usize].translation.y.min(clip[Part::RightFoot as usize].translation.y);
        // The root only changes level for a real step or slope, and not for the give of a sole.
        let climb = Some(floor - clip_floor)
            .filter(|climb| climb.abs() > 0.05 * senses.blueprint.height)
            .unwrap_or(0.0);
        target.move_root(Pose::from_translation(flat(actual + self.lead - pelvis(&clip)).with_y(climb)));
        target.set_position(
            Part::Hips,
            target.position(Part::Hips) + Vec3::Y * (self.height - pelvis(&clip).y - climb),
        );
        let from_actual = target.part(Part::Hips) * senses.frame(Part::Hips).inverse();
        for side in Side::BOTH {
            let (index, footing) = (side as usize, &mut self.footing[side as usize]);
            let planted =
                if airborne == Some(side) { 0.0 } else { smoothstep(0.0, PLANTED_LOAD, senses.loads[index]) };
            *footing += (planted - *footing) * lag_step(FOOTING_LAG, senses.dt);
            let foot = (from_actual * feet[index]).lerp(&feet[index], *footing);
            target.plant(side, foot, foot.rotation * Vec3::Z + stance.left.cross(Vec3::Y));
        }
    }
}

/// The step that leaves the capture point best supported.
fn catch_step(senses: &Senses, stance: &Stance, capture: Vec3, leg: f32) -> Swing {
    let [left, right] =
        Side::BOTH.map(|side| Swing { side, from: senses.frame(side.foot()), done: 0.0, aim: Aim::Catch });
    let cost = |step: &Swing| {
        let other = flat(senses.sole_centre(step.side.other(), senses.frame(step.side.other().foot())));
        let to = flat(senses.sole_centre(step.side, stance.catching(senses, step, capture, leg)));
        let along =
            ((capture - other).dot(to - other) / (to - other).length_squared().max(1e-9)).clamp(0.0, 1.0);
        capture.distance(other.lerp(to, along)) + STANCE_PREFERENCE * capture.distance(other)
    };
    if cost(&left) < cost(&right) { left } else { right }
}

/// A step along the unit `onward`, by the foot that leaves the stance more compact without crossing the other.
fn yield_step(senses: &Senses, stance: &Stance, onward: Vec3, leg: f32) -> Swing {
    let step = onward * YIELDING_STEP * leg;
    let cost = |side: Side| {
        let apart = flat(
            senses.frame(side.foot()).translation + step - senses.frame(side.other().foot()).translation,
        );
        apart.length() + if apart.dot(stance.left) * side.sign() < MIN_WIDTH * leg { leg } else { 0.0 }
    };
    let side = if cost(Side::Left) < cost(Side::Right) { Side::Left } else { Side::Right };
    Swing { side, from: senses.frame(side.foot()), done: -0.7, aim: Aim::Yield(step) }
}

impl Stance {
    fn of(senses: &Senses, target: &Posture) -> Self {
        let frames = senses.blueprint.frames(target.pose);
        let centre = flat(senses.blueprint.centre_of_mass(&frames));
        let left = flat(frames[Part::Hips as usize].rotation * Vec3::X).normalize_or(Vec3::X);
        let [a, b] = Side::BOTH.map(|side| frames[side.foot() as usize]);
        // A clip that is in mid-stride, or seated, has no stance to go back to.
        let middle = flat(senses.sole_centre(Side::Left, a).midpoint(senses.sole_centre(Side::Right, b)));
        let is_usable = (a.translation.y - b.translation.y).abs() < 0.03 * senses.leg_length()
            && middle.distance(centre) < 0.15 * senses.leg_length();
        let foot = |side: Side, clip: Pose| match is_usable {
            true => Pose::from_parts(
                flat(clip.translation) - centre,
                Quat::from_rotation_y(heading(clip.rotation)),
            ),
            false => {
                let hip = flat(frames[side.leg()[0] as usize].translation - pelvis(&frames)) * 1.3;
                Pose::from_parts(
                    hip - left.cross(Vec3::Y) * 0.05 * senses.leg_length(),
                    Quat::from_rotation_y(yaw_of(left.cross(Vec3::Y))),
                )
            }
        };
        let height =
            (pelvis(&frames).y - a.translation.y.min(b.translation.y)).max(0.7 * senses.leg_length());
        Self { feet: [foot(Side::Left, a), foot(Side::Right, b)], height, left }
    }

    /// Where a foot belongs, given where the other is.
    fn home(&self, side: Side, other: Pose) -> Pose {
        self.feet[side as usize]
            .append_translation(other.translation - self.feet[side.other() as usize].translation)
    }

    /// Where a swinging foot has to land to catch the body.
    fn catching(&self, senses: &Senses, swing: &Swing, capture: Vec3, leg: f32) -> Pose {
        /// The planted ankle and the assist slow the fall to about this share of a free one's rate.
        const BRAKED: f32 = 0.43;
        let (side, remaining) = (swing.side, 1.0 - swing.done);
        let other = senses.frame(side.other().foot());
        let (pivot, outward) = (flat(senses.sole_centre(side.other(), other)), self.left * side.sign());
        let mut stride =
            (capture - pivot) * (BRAKED * CATCH_TIME * remaining.max(0.0)).exp() + outward * STEP_WIDTH * leg;
        stride += outward * (MIN_WIDTH * leg - stride.dot(outward)).max(0.0);
        Pose::from_parts(
            other.translation + stride.clamp_length_max(MAX_STRIDE * leg),
            self.feet[side as usize].rotation,
        )
    }
}

/// The direction in which a foot points across the floor, even on its toes.
fn heading(foot: Quat) -> f32 {
    yaw_of((foot * Vec3::X).cross(Vec3::Y))
}

/// The pose of a foot that lies flat on the ground under it.
fn on_ground(senses: &Senses, side: Side, foot: Pose) -> Pose {
    let level = Pose::from_parts(foot.translation, Quat::from_rotation_y(heading(foot.rotation)));
    let Some(ground) = senses.ground(senses.sole_centre(side, level)) else { return level };
    let height = ground.height_at(foot.translation) + senses.ankle_height(side) / ground.normal.y;
    Pose::from_parts(foot.translation.with_y(height), arc(Vec3::Y, ground.normal) * level.rotation)
}
