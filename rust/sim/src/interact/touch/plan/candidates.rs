//! Puts places and postures together into the options for hands, or for a posture alone.

use super::super::Obstacle;
use super::miss::{Cause, Miss, OBSTRUCTED_MISS};
use super::options::{self, cost_of_move, cost_of_trunk};
use super::{Aim, AllowedMovement, Candidate, MovementTier, PlanSearch, PosedPosture, shoulders};
use crate::animation::Frames;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::SurfacePoint;
use crate::content::{PostureKind, SideChoice};
use crate::control::posing::{ArmSolver, PlanningBody, Trunk, tilt_head};
use crate::core::math::{Vec3, flat, wrap_angle, yaw_of};
use crate::{Part, Side};
use std::f32::consts::PI;

/// For hands to meet, the character stands within this many radians of the way that the other faces.
const MEETING_ANGLE: f32 = 0.55;

/// From the nearer shoulder.
fn distance(shoulders: [Vec3; 2], target: &SurfacePoint) -> f32 {
    shoulders[0].distance(target.point).min(shoulders[1].distance(target.point))
}

fn farthest(shoulders: [Vec3; 2], targets: &[SurfacePoint]) -> f32 {
    targets.iter().map(|target| distance(shoulders, target)).fold(0.0, f32::max)
}

impl PlanSearch<'_> {
    /// Lists the postures and the candidates, leaving out those that are plainly out of reach.
    pub(super) fn candidates(
        &self,
        squared: &PlanningBody,
        note: &mut impl FnMut(Miss),
    ) -> (Vec<PosedPosture>, Vec<Candidate>) {
        /// In an embrace the usual cost is scaled by the first factor, and each metre off the wanted distance
        /// between the chests costs the second.
        const EMBRACE_COST_SCALE: f32 = 0.3;
        const CHEST_DISTANCE_COST: f32 = 25.0;
        /// A meeting that is out of reach is reported as missed from this share of the reach.
        const REPORTED_MEETING_STRETCH: f32 = 0.95;
        /// A meeting costs this much per unit of stretch beyond this comfortable share of the reach.
        const STRETCH_COST: f32 = 6.0;
        const COMFORTABLE_STRETCH: f32 = 0.85;
        /// A target has to lie within these shares of the arm's span, after a move and without one.
        const MAX_SPAN_AFTER_MOVE: f32 = 0.9;
        const MAX_SPAN: f32 = 0.94;
        /// Squaring the feet moves a shoulder by less than this share of the arm's span.
        const STANCE_SPAN: f32 = 0.15;
        /// A target that is out of reach is reported as missed from this share of the arm's span.
        const REPORTED_SPAN: f32 = 0.88;
        /// A surface may face away from the shoulders by at most this sine.
        const MAX_FACING_AWAY: f32 = 0.45;
        let (from, leg) = (self.body.place, self.body.blueprint.leg_length());
        let (places, trunks) = self.options();
        let arm = ArmSolver::new(&self.body, &self.own.surface, &self.body.base, Side::Left);
        let span = arm.span();
        let meeting = self.contact_goals.iter().find(|contact_goal| matches!(contact_goal.aim, Aim::Meet(_)));
        let walks = self.allowed_movement == AllowedMovement::Walks;
        let posed = |body: &PlanningBody, trunk: Trunk| PosedPosture {
            trunk,
            frames: self.pose(body, &trunk),
            head: None,
        };
        // Each trunk on the feet as they are after a move. One on the feet as they stand is added where it may serve.
        let mut poses: Vec<PosedPosture> = trunks.iter().map(|&trunk| posed(squared, trunk)).collect();
        let mut standing: Vec<Option<usize>> = vec![None; trunks.len()];
        let topples: Vec<bool> = poses.iter().map(|pose| self.topples(&pose.trunk, &pose.frames)).collect();
        let trunk_costs: Vec<f32> = trunks.iter().map(|trunk| cost_of_trunk(trunk, leg)).collect();
        let (mut options, is_square) = (Vec::new(), self.body.is_square());
        for (place, extra) in places {
            let (shift, movement, cost) =
                (from.move_to(place), MovementTier::between(from, place), cost_of_move(from, place) + extra);
            // The other has to have a meeting in front of it.
            if let Some(partner) = self.partner.filter(|_| meeting.is_some() && walks) {
                let aside = wrap_angle(yaw_of(place.centre - partner.place.centre) - partner.place.yaw).abs();
                if aside > MEETING_ANGLE {
                    continue;
                }
            }
            let targets: Vec<SurfacePoint> = self
                .contact_goals
                .iter()
                .map(|contact_goal| contact_goal.about(place.centre, &self.others).moved(shift.inverse()))
                .collect();
            let partner_parts = [Part::Hips, Part::LeftLowerLeg, Part::RightLowerLeg]
                .map(|part| (part, shift.inverse_transform_point(self.others[part as usize].translation)));
            for (index, trunk) in trunks.iter().enumerate() {
                let stays =
                    !walks || (movement == MovementTier::Stay && (is_square || !self.needs_square(trunk)));
                let may_serve = || {
                    self.def.close.is_some()
                        || meeting.is_some()
                        || farthest(shoulders(&poses[index].frames), &targets)
                            < (MAX_SPAN + STANCE_SPAN) * span
                };
                let pose = if walks && stays && may_serve() {
                    *standing[index].get_or_insert_with(|| {
                        poses.push(posed(&self.body, *trunk));
                        poses.len() - 1
                    })
                } else {
                    index
                };
                let frames = &poses[pose].frames;
                if topples.get(pose).copied().unwrap_or_else(|| self.topples(trunk, frames)) {
                    continue;
                }
                if (trunk.kneel > 0.0 || trunk.drop > 0.0)
                    && self.def.close.is_none()
                    && let Some([own, other]) = self.runs_into_partner(frames, &partner_parts)
                {
                    let cause = Cause::obstructed(own, shift * frames[own as usize], Obstacle::Target(other));
                    note(Miss(OBSTRUCTED_MISS, cause).at(place));
                    continue;
                }
                let (shoulders, mut cost) = (shoulders(frames), cost + trunk_costs[index]);
                let farthest = farthest(shoulders, &targets);
                if let Some(close) = self.def.close {
                    let apart = flat(
                        shift * frames[Part::Chest as usize].translation
                            - self.others[Part::Chest as usize].translation,
                    );
                    cost = EMBRACE_COST_SCALE * cost + CHEST_DISTANCE_COST * (apart.length() - close).abs();
                } else if let Some(contact_goal) = meeting.filter(|_| walks) {
                    let side = contact_goal.def.hand.side().unwrap_or(Side::Right);
                    let shoulder = shift * shoulders[side as usize];
                    let point = contact_goal.meeting(side, shoulder, arm.length(), &self.others).point;
                    let stretch = shoulder.distance(point)
                        / (arm.length()
                            + arm.palm.length() * if contact_goal.def.meets_high() { 0.5 } else { 1.0 });
                    if stretch > 1.0 {
                        note(Miss((stretch - REPORTED_MEETING_STRETCH) * span, Cause::Reach));
                        continue;
                    }
                    cost += STRETCH_COST * (stretch - COMFORTABLE_STRETCH).max(0.0);
                } else if farthest > (if walks && !stays { MAX_SPAN_AFTER_MOVE } else { MAX_SPAN }) * span
                    && self.allowed_movement != AllowedMovement::Unchecked
                {
                    note(Miss(farthest - REPORTED_SPAN * span, Cause::Reach));
                    continue;
                } else if self.allowed_movement == AllowedMovement::Walks
                    && targets.iter().any(|target| {
                        flat(target.normal).dot(shoulders[0].midpoint(shoulders[1]) - target.point)
                            < -MAX_FACING_AWAY * distance(shoulders, target)
                    })
                {
                    continue;
                }
                options.push(Candidate { place, pose, cost });
            }
        }
        (poses, options)
    }

    fn topples(&self, trunk: &Trunk, frames: &Frames) -> bool {
        /// A kneeling body keeps its centre of mass this share of the leg's length behind its knees.
        const KNEELING_MARGIN: f32 = 0.12;
        if trunk.kneel == 0.0 || self.def.posture.is_some() {
            return false;
        }
        let (blueprint, forward) = (self.body.blueprint, self.body.place.rotation() * Vec3::Z);
        let [left, right] = Side::BOTH.map(|side| frames[side.leg()[1] as usize].translation);
        (blueprint.centre_of_mass(frames) - left.midpoint(right)).dot(forward)
            > -KNEELING_MARGIN * blueprint.leg_length()
    }

    /// A rough and quick test of whether the knees or the head are where the other stands. `others` are the other's hips
    /// and knees, in the space of `frames`. It gives the two parts.
    fn runs_into_partner(&self, frames: &Frames, others: &[(Part, Vec3); 3]) -> Option<[Part; 2]> {
        /// Two parts are near within this share of the two bodies' summed heights, measured horizontally.
        const ROOM: f32 = 0.045;
        /// A part that is higher than the other by this multiple of the room passes over it.
        const OVERHEAD_FACTOR: f32 = 4.0;
        let partner = self.partner.filter(|_| !self.ignores_hull)?;
        let room = ROOM * (self.own.surface.height + partner.surface.height);
        let meets = |own: Part, &(other, at): &(Part, Vec3)| {
            let apart = frames[own as usize].translation - at;
            (flat(apart).length_squared() < room * room && apart.y < OVERHEAD_FACTOR * room)
                .then_some([own, other])
        };
        let [hips, knees @ ..] = others;
        let knee_meets = |own: Part| knees.iter().find_map(|knee| meets(own, knee));
        meets(Part::Head, hips)
            .or_else(|| knee_meets(Part::LeftLowerLeg))
            .or_else(|| knee_meets(Part::RightLowerLeg))
    }

    fn pose(&self, body: &PlanningBody, trunk: &Trunk) -> Frames {
        let mut frames = body.pose(trunk);
        tilt_head(body, &mut frames, self.def.tilt, self.def.close.is_some());
        frames
    }

    fn options(&self) -> (Vec<(FloorPose, f32)>, Vec<Trunk>) {
        /// The lengths in `options` are for a body of this height, in metres.
        const REFERENCE_HEIGHT: f32 = 1.8;
        /// A body that faces within this many radians of the right way may embrace from where it stands.
        const HEADING_TOLERANCE: f32 = 0.4;
        /// A body that stands beside the other sways toward it by this many radians.
        const BESIDE_SWAY: f32 = 0.08;
        /// Otherwise the trunk sways by this share of the touch's tilt.
        const TILT_SWAY_SHARE: f32 = 0.7;
        let (from, base, may_step) =
            (self.body.place, &self.body.base, self.allowed_movement == AllowedMovement::Walks);
        if self.allowed_movement >= AllowedMovement::InPlace {
            return (vec![(from, 0.0)], vec![Trunk::default()]);
        }
        let given = self
            .def
            .posture
            .map(|(kind, depth)| options::posture(kind, depth, self.body.blueprint.leg_length()));
        let (chest, other) =
            (base[Part::Chest as usize].translation, self.partner.map_or(from, |partner| partner.place));
        let Some(contact_goal) = self.contact_goals.first() else {
            return (self.places_for_posture(other), vec![given.unwrap_or_default()]);
        };
        let (target, arm) = (
            contact_goal.about(chest, &self.others),
            ArmSolver::new(&self.body, &self.own.surface, base, Side::Left),
        );
        let Some(close) = self.def.close else {
            let trunks = options::trunks(&self.body, target.point.y - arm.shoulder.y, arm.length(), given);
            return (
                options::places(from, target, self.own.surface.height / REFERENCE_HEIGHT, may_step),
                trunks,
            );
        };
        let zone = contact_goal.zone(chest, &self.others);
        let beside = zone
            .filter(|_| self.contact_goals.len() == 1 && contact_goal.def.side == SideChoice::Far)
            .map(|zone| -zone.side.sign());
        let wraps = zone.is_some_and(|zone| zone.wraps);
        let bearing = if wraps { other.yaw + self.turn } else { yaw_of(from.centre - other.centre) };
        let mut places = options::close_places(from, (other, &self.others), close, bearing, beside);
        let is_placed = wrap_angle(places[1].0.yaw - from.yaw).abs() < HEADING_TOLERANCE;
        places.retain(|(place, _)| if *place == from { is_placed || !may_step } else { may_step });
        let rise = self.others[Part::LeftUpperArm as usize].translation.y - arm.shoulder.y;
        let aside = if beside.is_some() {
            -beside.unwrap_or(0.0) * BESIDE_SWAY
        } else {
            TILT_SWAY_SHARE * self.def.tilt
        };
        let trunks = given.map_or_else(|| options::close_trunks(&self.body, rise), |given| vec![given]);
        (places, trunks.into_iter().map(|trunk| Trunk { sway: aside, ..trunk }).collect())
    }

    /// The character faces the other, or for a bend faces away, and backs off if it would touch.
    fn places_for_posture(&self, other: FloorPose) -> Vec<(FloorPose, f32)> {
        /// These distances of backing off are tried, in metres.
        const BACK_OFF_DISTANCES: [f32; 5] = [0.0, 0.15, 0.3, 0.5, 0.7];
        let (from, is_bend) = (self.body.place, matches!(self.def.posture, Some((PostureKind::Bend, _))));
        let Some(toward) = (other.centre - from.centre)
            .try_normalize()
            .filter(|_| self.allowed_movement == AllowedMovement::Walks)
        else {
            return vec![(from, 0.0)];
        };
        let yaw = yaw_of(toward) + if is_bend { PI } else { 0.0 };
        BACK_OFF_DISTANCES.map(|back| (FloorPose { centre: from.centre - toward * back, yaw }, 0.0)).into()
    }
}
