//! Plans one step: which foot, where to, how fast, and where the capture point is to be as it lands.
//!
//! A walking step is planned backward from the next few footholds, so that the body has just the speed that those need.
//! Times are in toppling times, and lengths in leg lengths.

use super::footstep::{Foothold, Footsteps, LUNGING};
use super::pendulum::{Pendulum, PressurePath};
use super::step_choice::WALKING_TOLERANCE;
use super::stride::gait_for;
use crate::Side;
use crate::body::ragdoll::{Assist, FloorPose, LocomotionGoal};
use crate::control::balance::stance::foothold;
use crate::core::math::{Pose, Vec3, flat, wrap_angle};

/// The steps that are looked ahead. What lies beyond them moves the capture point by under a centimetre.
const PREVIEW: usize = 3;

/// A foot that has just moved goes again only if the other has less than this share as far to go.
const REPEAT_SHARE: f32 = 0.6;

/// A steep step takes this share longer than a full one on the level.
const STEEP_SLOWING: f32 = 0.15;

/// In radians between the feet.
const SHARP_OPENING: f32 = 1.2;

/// The most of the assist's cap that a plan counts on.
const PLANNED_ASSIST: f32 = 0.8;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub side: Side,
    /// Where the foot is to land if all goes well, and where the capture point is to be then.
    pub landing: FloorPose,
    pub capture: Vec3,
    /// How far ahead of the other foot that is.
    pub length: f32,
    /// The weight's way onto the other foot, and then along that one's sole.
    pub transfer: PressurePath,
    pub stance: PressurePath,
    pub is_urgent: bool,
}

impl Step {
    /// `None` once no foot has more than `tolerance` to go. `holds` are the left foot's and the right's, and `last` moved last.
    pub fn toward(
        steps: &Footsteps,
        holds: [Foothold; 2],
        goal: &LocomotionGoal,
        tolerance: f32,
        last: Option<Side>,
    ) -> Option<Self> {
        let options = Side::BOTH.map(|side| {
            let next = steps.next_foothold(goal, holds, side);
            (
                next,
                steps.distance(holds[side as usize].place, next.place)
                    * if last == Some(side) { REPEAT_SHARE } else { 1.0 },
            )
        });
        // A sharp turn begins with the foot that can open into it.
        let opening = |hold: Foothold| {
            wrap_angle(hold.place.yaw - holds[hold.side.other() as usize].place.yaw) * hold.side.sign()
        };
        let opener = options.into_iter().find(|option| last.is_none() && opening(option.0) > SHARP_OPENING);
        let (next, distance) = opener.unwrap_or(options[usize::from(options[1].1 >= options[0].1)]);
        (distance > tolerance).then(|| Self::onto(steps, holds, goal, next))
    }

    /// The same foot's step toward a goal that has changed, in the time that is left.
    pub fn redirected(&self, steps: &Footsteps, holds: [Foothold; 2], goal: &LocomotionGoal) -> Self {
        let step = Self::onto(steps, holds, goal, steps.next_foothold(goal, holds, self.side));
        Self { stance: PressurePath { time: self.stance.time, ..step.stance }, ..step }
    }

    fn onto(steps: &Footsteps, standing: [Foothold; 2], goal: &LocomotionGoal, next: Foothold) -> Self {
        let mut holds = [next; PREVIEW + 2];
        (holds[0], holds[1]) = (standing[next.side as usize], standing[next.side.other() as usize]);
        let mut count = 3;
        while count < holds.len() {
            holds[count] = steps.toward(goal, holds[count - 1], holds[count - 2].place, false);
            if steps.distance(holds[count - 2].place, holds[count].place) <= WALKING_TOLERANCE {
                break;
            }
            count += 1;
        }
        Self::first_of(steps, goal, &holds[..count], count < holds.len())
    }

    /// `holds` begins with the two on which the feet stand.
    fn first_of(steps: &Footsteps, goal: &LocomotionGoal, holds: &[Foothold], comes_to_rest: bool) -> Self {
        let paths = |index: usize| {
            let [trailing, leading, next] = [holds[index], holds[index + 1], holds[index + 2]];
            let [double, single] = steps.timing(goal, [trailing, leading, next]);
            let heel = steps.along_sole(leading, -leading.length);
            [
                PressurePath { from: steps.along_sole(trailing, leading.length), to: heel, time: double },
                PressurePath { from: heel, to: steps.along_sole(leading, next.length), time: single },
            ]
        };
        let (trailing, last) = (holds[holds.len() - 2], holds[holds.len() - 1]);
        let middle = trailing.place.centre.midpoint(last.place.centre);
        let settling =
            PressurePath { from: trailing.place.centre, to: middle, time: steps.context.gains.settling_time };
        let end = if comes_to_rest { settling.capture_before(middle) } else { last.place.centre };
        let later = (1..holds.len() - 2).flat_map(paths);
        let ([transfer, stance], next) = (paths(0), holds[2]);
        Self {
            side: next.side,
            landing: next.place,
            capture: later.rev().fold(end, |capture, path| path.capture_before(capture)),
            length: next.length,
            transfer,
            stance,
            is_urgent: false,
        }
    }

    /// The step that leaves the capture point best supported. `just_moved` is a foot that has only just landed.
    pub fn catch(
        steps: &Footsteps,
        soles: [FloorPose; 2],
        pendulum: &Pendulum,
        just_moved: Option<Side>,
    ) -> Self {
        let (gains, yaw) = (steps.context.gains, steps.stance.between(soles).yaw);
        let option = |side: Side| {
            let other = soles[side.other() as usize];
            let [own, others] = [side, side.other()].map(|side| steps.stance.walking[side as usize]);
            let landing =
                FloorPose { yaw, ..other }.then(FloorPose { centre: own.centre - others.centre, ..own });
            let on_other = |time: f32| PressurePath { from: other.centre, to: other.centre, time };
            let mut step = Self {
                side,
                landing,
                capture: landing.centre.lerp(other.centre, gains.catch_lead),
                length: 0.0,
                transfer: on_other(gains.catch_pause),
                stance: on_other(gains.catch_time),
                is_urgent: true,
            };
            let (_, landing, ends) = step.steer(steps, pendulum, other, 0.0);
            step.length = gains.catch_style * steps.length_ahead(side, landing, other);
            let left_over = steps.on_soles([other, landing], ends).0.distance(ends);
            let repeat = gains.repeat_cost * steps.context.leg_unit() * f32::from(just_moved == Some(side));
            (
                step,
                left_over + gains.near_foot_preference * pendulum.capture().distance(other.centre) + repeat,
            )
        };
        let [left, right] = Side::BOTH.map(option);
        if left.1 < right.1 { left.0 } else { right.0 }
    }

    /// With a share of the swing `done`: the point to press on, where to land, and where the capture point ends.
    pub fn steer(
        &self,
        steps: &Footsteps,
        pendulum: &Pendulum,
        carrier: FloorPose,
        done: f32,
    ) -> (Vec3, FloorPose, Vec3) {
        let (gains, path) = (steps.context.gains, self.stance.after(done));
        // A catch is the step's work. The assist only slows the fall meanwhile.
        let (wanted, share, slack) = if self.is_urgent {
            (pendulum.capture(), gains.catch_assist, 0.0)
        } else {
            (pendulum.pressure_for(path, self.capture, gains.steering_time), 1.0, gains.plan_slack)
        };
        let pressure = assisted(steps, steps.on_sole(self.side.other(), carrier, wanted), wanted, share);
        let ends = pendulum.capture_after(path, pressure);
        let miss = ends - self.capture;
        let change = miss - miss.clamp_length_max(slack * steps.context.leg_unit());
        let landing = FloorPose { centre: self.landing.centre + change, ..self.landing };
        (
            pressure,
            if change == Vec3::ZERO { landing } else { steps.within(LUNGING, self.side, landing, carrier) },
            ends,
        )
    }

    /// Where the capture point has to be as the foot leaves the ground.
    pub fn capture_at_lift(&self) -> Vec3 {
        self.stance.capture_before(self.capture)
    }

    pub fn shift(&mut self, by: Pose) {
        self.landing = self.landing.moved(by);
        let Self { capture, transfer, stance, .. } = self;
        for point in [capture, &mut transfer.from, &mut transfer.to, &mut stance.from, &mut stance.to] {
            *point = flat(by * *point);
        }
    }
}

impl Footsteps<'_> {
    fn next_foothold(&self, goal: &LocomotionGoal, holds: [Foothold; 2], side: Side) -> Foothold {
        let other = holds[side.other() as usize];
        let next = self.toward(goal, other, holds[side as usize].place, true);
        Foothold {
            place: foothold(self.context, side, next.place, other.height + self.context.ankle_height(side)),
            ..next
        }
    }

    /// The times of double and of single support, for a step from the first foothold past the second to the third.
    fn timing(&self, goal: &LocomotionGoal, [from, other, to]: [Foothold; 3]) -> [f32; 2] {
        let (length, travel) = (to.length, from.place.centre.distance(to.place.centre));
        let steepness = self.steepness(other, to).max(self.steepness(from, other));
        let (context, pace) = (self.context, self.pace(goal, length));
        let quick = [context.gains.quick_pause, context.gains.quick_time];
        let share =
            (length.abs().max(0.5 * travel / context.leg_length()) / pace.length).clamp(steepness, 1.0);
        [0, 1].map(|phase| {
            let full = pace.seconds[phase] * context.topple_rate() * (1.0 + STEEP_SLOWING * steepness);
            full + (quick[phase].min(full) - full) * (1.0 - share)
        })
    }

    /// Where a sole is pressed before a step of this `length`: on the toes for one ahead, and on the heel for one back.
    fn along_sole(&self, hold: Foothold, length: f32) -> Vec3 {
        let (bounds, gains) = (self.context.blueprint.part(hold.side.foot()).bounds, self.context.gains);
        let share = gait_for(self.context.gait, length).amplitude(length.abs());
        let from_ankle =
            if length > 0.0 { gains.toe_pressure } else { gains.heel_pressure } * self.context.leg_length();
        let ahead = from_ankle.clamp(bounds.mins.z, bounds.maxs.z) - bounds.center().z;
        hold.place.centre + hold.place.rotation() * Vec3::Z * ahead * share
    }
}

/// The assist acts as if the body could press outside its soles. This adds `share` of what is missing, within the cap.
pub(super) fn assisted(steps: &Footsteps, on_sole: Vec3, wanted: Vec3, share: f32) -> Vec3 {
    let context = steps.context;
    let assist = if context.settings.can_fall { Assist::Capped(PLANNED_ASSIST) } else { Assist::Unfailing };
    let budget = assist.budget(
        context.blueprint.total_mass,
        context.blueprint.height,
        context.settings.strength.min(1.0),
    );
    on_sole + ((wanted - on_sole) * share).clamp_length_max(context.lever_of(Vec3::X * budget.max_force).x)
}
