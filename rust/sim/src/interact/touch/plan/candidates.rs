//! Puts places and postures together into the options for hands, or for a posture alone.

use super::options::{self, cost_of_move, cost_of_trunk};
use super::trial::{Cause, Miss};
use super::{Aim, AllowedMovement, Candidate, MovementTier, PlanSearch, PosedPosture};
use crate::animation::Frames;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::SurfacePoint;
use crate::content::{PostureKind, SideChoice};
use crate::control::posing::{ArmSolver, PlanningBody, Trunk, tilt_head};
use crate::core::math::{Pose, Vec3, flat, wrap_angle, yaw_of};
use crate::{Part, Side};
use std::f32::consts::PI;

/// In radians off the way that the other faces.
const MEETING_ANGLE: f32 = 0.55;

impl PlanSearch<'_> {
    /// Those that are plainly out of reach are left out.
    pub(super) fn candidates(
        &self,
        squared: &PlanningBody,
        note: &mut impl FnMut(Miss),
    ) -> (Vec<PosedPosture>, Vec<Candidate>) {
        let (from, leg) = (self.body.place, self.body.blueprint.leg_length());
        let (places, trunks) = self.options();
        let arm = ArmSolver::new(&self.body, &self.own.surface, &self.body.base, Side::Left);
        let span = arm.span();
        let meeting = self.contact_goals.iter().find(|contact_goal| matches!(contact_goal.aim, Aim::Meet));
        let walks = self.allowed_movement == AllowedMovement::Walks;
        // Each trunk on the feet as they stand, and then each on squared feet.
        let bodies = [&self.body].into_iter().chain(walks.then_some(squared));
        let poses: Vec<PosedPosture> = bodies
            .flat_map(|body| {
                trunks.iter().map(move |&trunk| PosedPosture {
                    trunk,
                    frames: self.pose(body, &trunk),
                    head: None,
                })
            })
            .collect();
        let topples = |PosedPosture { trunk, frames, .. }: &PosedPosture| {
            let knees = frames[Part::LeftLowerLeg as usize]
                .translation
                .midpoint(frames[Part::RightLowerLeg as usize].translation);
            trunk.kneel > 0.0
                && (self.body.blueprint.centre_of_mass(frames) - knees).dot(from.rotation() * Vec3::Z)
                    > -0.05 * leg
                && self.def.posture.is_none()
        };
        let topples: Vec<bool> = poses.iter().map(topples).collect();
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
            for (index, trunk) in trunks.iter().enumerate() {
                let stays =
                    !walks || (movement == MovementTier::Stay && (is_square || !self.needs_square(trunk)));
                let pose = if stays { index } else { index + trunks.len() };
                let frames = &poses[pose].frames;
                if topples[pose] {
                    continue;
                }
                if (trunk.kneel > 0.0 || trunk.drop > 0.0)
                    && self.def.close.is_none()
                    && self.runs_into_partner(frames, shift)
                {
                    note(Miss(0.1, Cause::Body));
                    continue;
                }
                let shoulders = Side::BOTH.map(|side| frames[side.arm()[0] as usize].translation);
                let distance = |target: &SurfacePoint| {
                    shoulders[0].distance(target.point).min(shoulders[1].distance(target.point))
                };
                let (farthest, mut cost) =
                    (targets.iter().map(distance).fold(0.0, f32::max), cost + cost_of_trunk(trunk, leg));
                if let Some(close) = self.def.close {
                    let apart = flat(
                        shift * frames[Part::Chest as usize].translation
                            - self.others[Part::Chest as usize].translation,
                    );
                    cost = 0.3 * cost + 25.0 * (apart.length() - close).abs();
                } else if let Some(contact_goal) = meeting.filter(|_| walks) {
                    let side = contact_goal.def.hand.side().unwrap_or(Side::Right);
                    let shoulder = shift * shoulders[side as usize];
                    let point = contact_goal.meeting(side, shoulder, arm.length(), &self.others).point;
                    let stretch = shoulder.distance(point)
                        / (arm.length()
                            + arm.palm.length() * if contact_goal.meets_high() { 0.5 } else { 1.0 });
                    if stretch > 1.0 {
                        note(Miss((stretch - 0.95) * span, Cause::Reach));
                        continue;
                    }
                    cost += 6.0 * (stretch - 0.85).max(0.0);
                } else if farthest > (if walks && !stays { 0.9 } else { 0.94 }) * span
                    && self.allowed_movement != AllowedMovement::Unchecked
                {
                    note(Miss(farthest - 0.88 * span, Cause::Reach));
                    continue;
                } else if self.allowed_movement == AllowedMovement::Walks
                    && targets.iter().any(|target| {
                        flat(target.normal).dot(shoulders[0].midpoint(shoulders[1]) - target.point)
                            < -0.45 * distance(target)
                    })
                {
                    continue;
                }
                options.push(Candidate { place, pose, cost });
            }
        }
        (poses, options)
    }

    /// A rough and quick test of whether the knees or the head, moved by `shift`, are where the other stands.
    fn runs_into_partner(&self, frames: &Frames, shift: Pose) -> bool {
        let Some(partner) = self.partner.filter(|_| !self.ignores_hull) else { return false };
        let room = 0.045 * (self.own.surface.height + partner.surface.height);
        let is_near = |own: Part, other: Part| {
            let [own, other] =
                [shift * frames[own as usize].translation, self.others[other as usize].translation];
            flat(own - other).length_squared() < room * room && own.y < other.y + 4.0 * room
        };
        let knees = [Part::LeftLowerLeg, Part::RightLowerLeg];
        is_near(Part::Head, Part::Hips)
            || knees.into_iter().any(|own| knees.into_iter().any(|other| is_near(own, other)))
    }

    fn pose(&self, body: &PlanningBody, trunk: &Trunk) -> Frames {
        let mut frames = body.pose(trunk);
        tilt_head(body, &mut frames, self.def.tilt, self.def.close.is_some());
        frames
    }

    fn options(&self) -> (Vec<(FloorPose, f32)>, Vec<Trunk>) {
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
            return (options::places(from, target, self.own.surface.height / 1.8, may_step), trunks);
        };
        let zone = contact_goal.zone(chest, &self.others);
        let beside = zone
            .filter(|_| self.contact_goals.len() == 1 && contact_goal.def.side == SideChoice::Far)
            .map(|zone| -zone.side.sign());
        let wraps = zone.is_some_and(|zone| zone.wraps);
        let bearing = if wraps { other.yaw + self.turn } else { yaw_of(from.centre - other.centre) };
        let mut places = options::close_places(from, (other, &self.others), close, bearing, beside);
        let is_placed = wrap_angle(places[1].0.yaw - from.yaw).abs() < 0.4;
        places.retain(|(place, _)| if *place == from { is_placed || !may_step } else { may_step });
        let rise = self.others[Part::LeftUpperArm as usize].translation.y - arm.shoulder.y;
        let aside = if beside.is_some() { -beside.unwrap_or(0.0) * 0.08 } else { 0.7 * self.def.tilt };
        let trunks = given.map_or_else(|| options::close_trunks(&self.body, rise), |given| vec![given]);
        (places, trunks.into_iter().map(|trunk| Trunk { sway: aside, ..trunk }).collect())
    }

    /// It faces the other, or for a bend faces away, and backs off if it would touch.
    fn places_for_posture(&self, other: FloorPose) -> Vec<(FloorPose, f32)> {
        let (from, is_bend) = (self.body.place, matches!(self.def.posture, Some((PostureKind::Bend, _))));
        let Some(toward) = (other.centre - from.centre)
            .try_normalize()
            .filter(|_| self.allowed_movement == AllowedMovement::Walks)
        else {
            return vec![(from, 0.0)];
        };
        let yaw = yaw_of(toward) + if is_bend { PI } else { 0.0 };
        [0.0, 0.15, 0.3, 0.5, 0.7]
            .map(|back| (FloorPose { centre: from.centre - toward * back, yaw }, 0.0))
            .into()
    }
}
