//! Chooses the next step: a catch, one toward the goal, one along with a push, or one back into the stance. Lengths are in legs.

use super::Stepping;
use super::footstep::Footsteps;
use super::step::Step;
use crate::Side;
use crate::body::ragdoll::{FloorPose, LocomotionGoal};
use crate::core::math::Vec3;

/// It walks along with a push whose lever is longer than this, by steps of this length.
const YIELDING_LEVER: f32 = 0.11;
const YIELDING_STEP: f32 = 0.3;

/// How far outside the support the capture point calls for a catch, when it stands and when it walks.
const STANDING_MARGIN: f32 = 0.03;
const WALKING_MARGIN: f32 = 0.3;

/// Some ground does not allow the stance, so it only tries this often to step into it.
const MOST_CORRECTIONS: u32 = 4;

/// A foot stays where it is if it has less than this to go: before the first step, after it, and into the clip's stance.
const STARTING_TOLERANCE: f32 = 0.02;
pub(super) const WALKING_TOLERANCE: f32 = 0.05;
const TIDYING_TOLERANCE: f32 = 0.09;

/// On stairs it stops this near to its goal, and with its feet this near to its stance.
const NEAR_ON_STAIRS: f32 = 0.3;
const TOLERANCE_ON_STAIRS: f32 = 0.2;

impl Stepping {
    pub(super) fn choose(
        &mut self,
        steps: &Footsteps,
        soles: [FloorPose; 2],
        lever: Vec3,
        goal: Option<LocomotionGoal>,
    ) -> Option<Step> {
        let (leg, capture) = (steps.context.leg_unit(), self.pendulum.capture());
        let is_pushed = lever.length() > YIELDING_LEVER * leg;
        if is_pushed {
            self.corrections = 0;
        }
        self.is_tidying |= !self.is_upset;
        let is_on_its_way = goal.is_some() || (self.last_side.is_some() && self.is_tidying);
        if steps.context.outside_support(capture) / leg
            > if is_on_its_way { WALKING_MARGIN } else { STANDING_MARGIN }
        {
            (self.is_upset, self.is_tidying) = (true, false);
            return Some(Step::catch(
                steps,
                soles,
                &self.pendulum,
                self.last_side.filter(|_| self.planted_for < 1.0),
            ));
        }
        let (goal, tolerance) = if let Some(goal) = goal {
            self.is_tidying = goal.stops;
            let last = self.last_side.map(|side| steps.stance.over(side, soles[side as usize]));
            match last {
                // The goal itself may be on the edge of a stair.
                Some(last)
                    if self.level_steps.is_some_and(|count| count < 3)
                        && goal.stops
                        && steps.distance(last, goal.goal) < NEAR_ON_STAIRS =>
                {
                    (LocomotionGoal { goal: last, ..goal }, TOLERANCE_ON_STAIRS)
                }
                Some(_) => (goal, WALKING_TOLERANCE),
                None => (goal, STARTING_TOLERANCE),
            }
        } else if is_pushed && self.is_upset && !steps.context.is_in_company {
            self.is_tidying = false;
            let here = steps.stance.between(soles);
            let goal = FloorPose { centre: here.centre + lever.normalize() * YIELDING_STEP * leg, ..here };
            (LocomotionGoal { keeps_facing: true, ..LocomotionGoal::to(goal) }, 0.0)
        } else {
            let is_steady = self.pendulum.velocity.length() < 0.12 * leg * steps.context.topple_rate();
            self.is_tidying |= is_steady && !is_pushed && self.planted_for > 0.5;
            // The foot that is nearer to its place under the body stays.
            let [left, right] = Side::BOTH.map(|side| steps.stance.over(side, soles[side as usize]));
            let is_left = self
                .last_side
                .map_or(left.centre.distance(capture) < right.centre.distance(capture), |side| {
                    side == Side::Left
                });
            (
                LocomotionGoal::to(self.is_tidying.then_some(if is_left { left } else { right })?),
                TIDYING_TOLERANCE,
            )
        };
        Step::toward(steps, self.footholds(steps, soles), &goal, tolerance, self.last_side)
            .filter(|_| self.corrections < MOST_CORRECTIONS)
    }
}
