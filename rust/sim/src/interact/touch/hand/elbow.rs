//! Moves the elbow round while a hand lies on its goal.

use super::{GoalSource, ReachingHand};
use crate::animation::Frames;
use crate::body::BodySnapshot;
use crate::body::surface::PosedHulls;
use crate::content::Elbow;
use crate::control::posing::{ArmPose, ArmSolver, PalmGoal};
use crate::core::math::{Pose, Vec3};
use crate::interact::touch::{TouchContext, interlacing};
use crate::{Part, PartSet};

impl ReachingHand {
    /// The elbow moves round to ease a joint that is near its end, and to keep the forearm off both bodies.
    pub(super) fn ease_elbow(
        &mut self,
        context: &TouchContext,
        arm: &ArmSolver,
        goal: &PalmGoal,
        frames: &Frames,
        to_target: Pose,
    ) -> ArmPose {
        /// The elbow swivels outward by at most this many radians.
        const MAX_SWIVEL: f32 = 1.4;
        /// An arm that wraps round a body keeps its elbow low.
        const MAX_WRAPPING_SWIVEL: f32 = 0.6;
        /// The forearm keeps this many metres clear of both bodies.
        const CLEARANCE: f32 = 0.01;
        /// A joint with fewer than this many radians to spare adds to a swivel's cost.
        const JOINT_MARGIN: f32 = 0.05;
        /// Each radian inside the joint margin costs as much as this many metres of overlap.
        const JOINT_COST: f32 = 0.5;
        /// A metre of overlap with another character's arm costs as much as this many of any other.
        const CROSSING_COST: f32 = 3.0;
        /// The elbow is lifted off the character's own torso only while the palm is within this many metres
        /// of its goal.
        const NEAR_GOAL: f32 = 0.1;
        /// A swivel has to lower the cost by this many metres per radian to be taken.
        const MIN_IMPROVEMENT: f32 = 0.01;
        /// The elbow swivels at this many radians a second.
        const SWIVEL_SPEED: f32 = 2.0;
        let (surface, to_world) = (&context.own.surface, to_target.inverse());
        let (own, other) = (
            PosedHulls::new(surface, frames),
            context.partner.filter(|_| !context.debug.ignores_hull).map(BodySnapshot::volume),
        );
        let solid =
            PartSet::ALL.without(context.entered).without(if matches!(self.source, GoalSource::Track(_)) {
                PartSet::default()
            } else {
                PartSet::ARMS
            });
        let wrapped = context.partner.filter(|_| matches!(self.source, GoalSource::Wrap(..)));
        let embraced = wrapped.filter(|partner| !partner.is_player);
        let attempt = |swivel: f32| {
            let pose = arm.solve(goal, self.def.elbow, swivel);
            let depth = |&(centre, radius): &(Vec3, f32)| {
                let centre = pose.frames[1] * centre;
                own.overlap(PartSet::ALL.without(PartSet::ARMS), centre, radius + CLEARANCE)
                    + other
                        .as_ref()
                        .map_or(0.0, |other| other.overlap(solid, to_world * centre, radius + CLEARANCE))
            };
            let brushing: f32 = surface.hull_proxy(self.side.arm()[1]).balls.iter().map(depth).sum();
            let crossing = embraced.map_or(0.0, |partner| {
                interlacing::crossing(
                    surface,
                    self.side,
                    [0, 1].map(|bone| to_world * pose.frames[bone]),
                    partner,
                )
            });
            (
                brushing + CROSSING_COST * crossing + JOINT_COST * (JOINT_MARGIN - pose.spare).max(0.0),
                swivel,
                pose,
            )
        };
        let (forearm, step) = (self.side.arm()[1], SWIVEL_SPEED * context.dt);
        let is_wrapping = wrapped.is_some_and(|partner| partner.is_player);
        let most = if is_wrapping { MAX_WRAPPING_SWIVEL.max(self.swivel) } else { MAX_SWIVEL };
        let is_on_itself = context.world.contacts_of(context.own.id).any(|(part, contact)| {
            part == forearm
                && contact.is_touching()
                && contact.by.part_of(context.own.id).is_some_and(Part::is_torso)
        });
        if is_on_itself && self.overreach < 0.0 && self.error(context.own).length() < NEAR_GOAL {
            self.swivel = (self.swivel + step).min(most);
            self.least_swivel = self.swivel;
        }
        if let Some(partner) = embraced.filter(|_| self.def.elbow == Elbow::Out) {
            self.least_swivel = interlacing::least_swivel(self.side, context.own, partner);
            self.swivel = self.swivel.max(self.least_swivel);
        }
        let now = attempt(self.swivel);
        let others = [-step, step]
            .into_iter()
            .map(|step| self.swivel + step)
            .filter(|swivel| now.0 > 0.0 && (self.least_swivel..most).contains(swivel));
        let best = others
            .map(attempt)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|best| best.0 < now.0 - MIN_IMPROVEMENT * step)
            .unwrap_or(now);
        self.swivel = best.1;
        best.2
    }
}
