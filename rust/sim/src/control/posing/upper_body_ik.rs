//! Finds the posture of the trunk and the neck that best meets a set of goals: weighted least squares, linearised about the present posture.
//!
//! A goal is a distance in metres, such as that from the head's hull to a player's eyes, with the direction in which a point of
//! the body has to move to increase it. Each degree of freedom also costs something to use, so the body bends where that is easiest.

use super::body::{BEND_SHARES, CURL_SHARES, SWAY_SHARES};
use super::{PlanningBody, Trunk};
use crate::animation::{BodyPose, Frames};
use crate::body::USUAL_HEIGHT;
use crate::core::math::{Pose, Quat, Vec3, flat, smoothstep};
use crate::{Part, Side};
use rapier3d::na::{SMatrix, SVector};

/// In metres and radians, in the space of the body's place: to the left and forward. The shifts move the weight over the feet,
/// and the steps move the feet.
#[derive(Clone, Copy)]
pub(crate) enum Dof {
    ShiftLeft,
    ShiftForward,
    Drop,
    Bend,
    Curl,
    Sway,
    NeckBend,
    NeckSway,
    StepLeft,
    StepForward,
}

const DOFS: usize = Dof::StepForward as usize + 1;

/// A value for each [`Dof`].
pub(crate) type UpperBodyPosture = SVector<f32, DOFS>;

/// The least and the most of each.
type Ranges = [[f32; 2]; DOFS];

/// For a body of 1.75 m: the miss, in metres, that is as bad as a unit of each degree of freedom.
const COSTS: [f32; DOFS] = [0.7, 0.45, 0.4, 0.36, 0.2, 0.22, 0.045, 0.07, 0.35, 0.25];

/// The head turns by this share of its neck's swing, which keeps it more nearly level.
const HEAD_SHARE: f32 = 0.5;

/// A radian at the hips, the spine and the chest moves the centre of mass by these shares of the height. The hips go the other way.
const WEIGHT_LEVERS: [f32; 3] = [0.13, 0.08, 0.035];

/// Each pass solves with the goals that the last one has left unmet.
const PASSES: usize = 4;
const CONVERGED: f32 = 0.005;

/// A pass goes the first of these shares of its way that lessens the strain.
const STEP_SHARES: [f32; 5] = [1.0, 0.4, 0.12, 0.03, 0.005];

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// By how many metres the goal is surpassed now. Negative while it is missed.
    surplus: f32,
    gradient: UpperBodyPosture,
    weight: f32,
}

/// How freely the lower body may join in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Support {
    Seated,
    /// Its steps place its weight.
    Stepping,
    Standing,
}

pub(crate) struct UpperBodyIk<'a> {
    body: &'a PlanningBody<'a>,
    support: Support,
    /// 1 for a body of 1.75 m.
    size: f32,
    posture: UpperBodyPosture,
    /// The parts in that posture.
    pub frames: Frames,
    /// From 0 to 1: how far it may crouch and bend over.
    pub stooping: f32,
    neck: Vec3,
    goals: &'a mut Vec<Goal>,
}

impl<'a> UpperBodyIk<'a> {
    /// Gives `pose`, which `body` was made from, the `posture`. The trunk also turns left by `twist`, and the head by the rotation
    /// vector `head_turn` in the place's space. `goals` is only for its memory.
    pub fn pose(
        body: &'a PlanningBody<'a>,
        pose: &mut BodyPose,
        support: Support,
        posture: UpperBodyPosture,
        twist: f32,
        head_turn: Vec3,
        goals: &'a mut Vec<Goal>,
    ) -> Self {
        /// The knees turn fully to their own way, and then part by this many radians, after these many metres of drop.
        const SPLAY: f32 = 0.75;
        const KNEE_RAMP: f32 = 0.12;
        let (value, facing) = (|dof: Dof| posture[dof as usize], body.place.rotation());
        let trunk = Trunk {
            drop: value(Dof::Drop),
            bend: value(Dof::Bend),
            curl: value(Dof::Curl),
            sway: value(Dof::Sway),
            twist,
            shift: Vec3::new(value(Dof::ShiftLeft), 0.0, value(Dof::ShiftForward)),
            ..Trunk::default()
        };
        let frames = if support == Support::Seated { body.turn_trunk(&trunk) } else { body.pose(&trunk) };
        let knees = (trunk.drop / KNEE_RAMP).clamp(0.0, 1.0);
        body.write(&frames, pose, knees);
        // The knees go to either side of whoever is in front.
        for side in Side::BOTH.into_iter().filter(|_| knees > 0.0) {
            let splay = Quat::from_rotation_y(side.sign() * SPLAY * knees);
            pose.plant(side, pose.part(side.foot()), splay * pose.pole(side.leg()));
        }
        let swing = facing * Vec3::new(value(Dof::NeckBend), 0.0, -value(Dof::NeckSway));
        let head =
            Quat::from_scaled_axis(swing * HEAD_SHARE + facing * head_turn) * pose.part(Part::Head).rotation;
        pose.swing_neck(swing);
        pose.set_rotation(Part::Head, body.allow(Part::Head, pose.part(Part::Chest).rotation, head).0);
        goals.clear();
        let size = body.blueprint.height / USUAL_HEIGHT;
        Self {
            body,
            support,
            size,
            posture,
            frames: pose.frames(),
            stooping: 0.0,
            neck: pose.neck_base(),
            goals,
        }
    }

    pub fn frame(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    /// How far a `point` of the hips, the spine, the chest or the head moves along `direction`, for a unit of each degree of freedom.
    pub fn gradient(&self, part: Part, point: Vec3, direction: Vec3) -> UpperBodyPosture {
        let (to_place, is_standing) = (self.body.place.rotation().inverse(), self.support != Support::Seated);
        let along = to_place * direction;
        let moment = |pivot: Vec3| to_place * (point - pivot).cross(direction);
        let moments = [0, 1, 2].map(|index| {
            let joint = Part::TORSO[index];
            let own = if joint as usize <= part as usize {
                moment(self.frame(joint).translation)
            } else {
                Vec3::ZERO
            };
            let lever = WEIGHT_LEVERS[index] * self.body.blueprint.height * f32::from(is_standing);
            own - Vec3::Y.cross(along) * lever
        });
        let shared = |shares: [f32; 3]| (0..3).map(|index| moments[index] * shares[index]).sum::<Vec3>();
        let head = self.frame(Part::Head).translation;
        let neck = (moment(self.neck) - moment(head) * (1.0 - HEAD_SHARE)) * f32::from(part == Part::Head);
        let [bend, curl, sway] = [shared(BEND_SHARES).x, shared(CURL_SHARES).x, -shared(SWAY_SHARES).z];
        [along.x, along.z, -along.y, bend, curl, sway, neck.x, -neck.z, along.x, along.z].into()
    }

    /// By how much a distance with this `gradient` differs from what it is in the clip's own posture.
    pub fn posed_change(&self, gradient: &UpperBodyPosture) -> f32 {
        gradient.dot(&self.posture)
    }

    /// Likewise from the present posture to another.
    pub fn change_to(&self, posture: &UpperBodyPosture, gradient: &UpperBodyPosture) -> f32 {
        gradient.dot(&(posture - self.posture))
    }

    /// Asks that a distance, which now has `surplus` metres to spare, has none or more.
    pub fn require(&mut self, surplus: f32, gradient: UpperBodyPosture, weight: f32) {
        self.goals.extend((weight > 0.0).then_some(Goal { surplus, gradient, weight }));
    }

    fn ranges(&self, may_step: bool) -> Ranges {
        /// The share of its full tiptoe that it can hold, and of its legs' length that it crouches and steps by.
        const TIPTOE: f32 = 0.6;
        const CROUCH: f32 = 0.4;
        const STEPPING_CROUCH: f32 = 0.12;
        const MAX_STEP: f32 = 0.35;
        /// A large body is weaker for its weight, and would sink in a deep crouch. Between these sizes it gives up this share.
        const LARGE: [f32; 2] = [1.0, 1.25];
        const LARGE_LOSS: f32 = 0.35;
        let crouch = match self.support {
            Support::Stepping => STEPPING_CROUCH,
            _ => CROUCH * (1.0 - LARGE_LOSS * smoothstep(LARGE[0], LARGE[1], self.size)),
        };
        let legs = f32::from(self.support != Support::Seated);
        let stoop = legs * self.stooping;
        let shift = self.size * f32::from(self.support == Support::Standing);
        let step = MAX_STEP * self.body.blueprint.leg_length() * f32::from(may_step);
        [
            [-0.035 * shift, 0.035 * shift],
            [-0.04 * shift, 0.07 * shift],
            [-TIPTOE * self.body.tiptoe_height() * shift, crouch * self.body.blueprint.leg_length() * stoop],
            [-0.25, 0.25 + 0.6 * stoop],
            [-0.15, 0.4],
            [-0.35, 0.35],
            [-0.35, 0.6],
            [-0.4, 0.4],
            [-step, step],
            [-step, step],
        ]
    }

    /// The posture that best meets the goals and is nearest to `preferred`. The search starts from `guess`.
    pub fn solve(
        &self,
        preferred: &UpperBodyPosture,
        guess: UpperBodyPosture,
        may_step: bool,
    ) -> UpperBodyPosture {
        let ranges = self.ranges(may_step);
        let limited = |posture: UpperBodyPosture| {
            UpperBodyPosture::from_fn(|index, _| posture[index].clamp(ranges[index][0], ranges[index][1]))
        };
        let mut solution = limited(guess);
        for _ in 0..PASSES {
            let Some(step) = self.newton_step(preferred, &solution, &ranges) else { break };
            // A full step may run far into a goal that was met.
            let strain = self.strain(preferred, &solution);
            let mut trials = STEP_SHARES.into_iter().map(|share| limited(solution + step * share));
            let Some(next) = trials.find(|trial| self.strain(preferred, trial) < strain) else { break };
            solution = next;
            if step.norm() < CONVERGED {
                break;
            }
        }
        solution
    }

    /// A degree of freedom that is at an end of its range, and would go beyond that, stays there.
    fn newton_step(
        &self,
        preferred: &UpperBodyPosture,
        from: &UpperBodyPosture,
        ranges: &Ranges,
    ) -> Option<UpperBodyPosture> {
        /// In metres and radians.
        const AT_END: f32 = 0.002;
        let costs = UpperBodyPosture::from_fn(|index, _| self.cost(index).powi(2));
        let (mut normal, mut descent) =
            (SMatrix::from_diagonal(&costs), costs.component_mul(&(preferred - from)));
        for (goal, surplus) in
            self.goals.iter().map(|goal| (goal, self.surplus(goal, from))).filter(|goal| goal.1 < 0.0)
        {
            let weighted = goal.gradient * goal.weight.powi(2);
            normal.syger(1.0, &weighted, &goal.gradient, 1.0);
            descent -= weighted * surplus;
        }
        let mut step = descent;
        // The first solve shows which others would go beyond their ends.
        for _ in 0..2 {
            for (index, [least, most]) in ranges.iter().enumerate() {
                let end = if step[index] < 0.0 { from[index] - least } else { most - from[index] };
                if end < AT_END {
                    normal.fill_row(index, 0.0);
                    normal.fill_column(index, 0.0);
                    (normal[(index, index)], descent[index]) = (1.0, 0.0);
                }
            }
            step = normal.cholesky()?.solve(&descent);
        }
        Some(step)
    }

    /// The root of the summed squares of all that a posture costs and misses by, in metres.
    pub fn strain(&self, preferred: &UpperBodyPosture, posture: &UpperBodyPosture) -> f32 {
        let misses = self.goals.iter().map(|goal| self.surplus(goal, posture).min(0.0) * goal.weight);
        let costs = (0..DOFS).map(|index| (posture[index] - preferred[index]) * self.cost(index));
        misses.chain(costs).map(|term| term * term).sum::<f32>().sqrt()
    }

    /// Whether a posture misses any goal of this weight or more, by more than `metres`.
    pub fn misses(&self, posture: &UpperBodyPosture, weight: f32, metres: f32) -> bool {
        self.goals.iter().any(|goal| goal.weight >= weight && self.surplus(goal, posture) < -metres)
    }

    /// The move of the feet that a solution has, in the world.
    pub fn step(&self, solution: &UpperBodyPosture) -> Vec3 {
        let local = Vec3::new(solution[Dof::StepLeft as usize], 0.0, solution[Dof::StepForward as usize]);
        flat(self.body.place.rotation() * local)
    }

    fn cost(&self, index: usize) -> f32 {
        let is_angle = (Dof::Bend as usize..=Dof::NeckSway as usize).contains(&index);
        COSTS[index] * if is_angle { self.size } else { 1.0 }
    }

    fn surplus(&self, goal: &Goal, posture: &UpperBodyPosture) -> f32 {
        goal.surplus + self.change_to(posture, &goal.gradient)
    }
}
