//! Tries one place and posture: whether the body fits there, and whether each hand lands.

use super::super::Obstacle;
use super::super::penetration::{FLESH, MAX_PENETRATION};
use super::aim::{Aim, ContactGoal, ZoneAim, pick};
use super::miss::{Cause, METRES_A_RADIAN, Miss, NEAR_MISS, OBSTRUCTED_MISS, clear_of, within};
use super::{AllowedMovement, PlanSearch, shoulders};
use crate::animation::Frames;
use crate::body::surface::PosedHulls;
use crate::content::Motion;
use crate::control::posing::{ArmPose, ArmSolver, PalmGoal};
use crate::core::math::{Pose, Vec3, flat};
use crate::{Part, PartSet, Side};

/// The elbow's swivels that are tried, in radians.
const SWIVELS: [f32; 6] = [0.0, 0.35, -0.35, 0.7, 1.1, -0.7];

/// How far a planned arm stays from its limits.
struct ArmMargin {
    /// The arm is stretched to at most this share of its length.
    max_stretch: f32,
    /// Each joint keeps this many radians to spare.
    min_spare: f32,
}

/// A body that is already in its place keeps this margin.
const TIGHT_MARGIN: ArmMargin = ArmMargin { max_stretch: 0.97, min_spare: 0.02 };

/// A body that has yet to walk keeps a wider margin, since it will not arrive exactly.
const WIDE_MARGIN: ArmMargin = ArmMargin { max_stretch: 0.92, min_spare: 0.06 };

/// If nothing else lands, a palm may slant by this many radians to spare the wrist.
const MAX_SLANT: f32 = 0.15;

/// An arm that is folded to less than this share of its length is cramped.
const MIN_STRETCH: f32 = 0.55;

/// A comfortable arm keeps this much clearer, in metres, and its surface faces away by no more than this sine.
const COMFORT: f32 = 0.028;
const MAX_BEHIND: f32 = 0.2;

/// How far an arm, and a body that comes close, may press into another, in metres. Others keep this clear.
const ARM_GIVE: f32 = 0.025;
const WRAP_GIVE: f32 = 0.08;
const BODY_GIVE: f32 = 0.012;
const BODY_CLEARANCE: f32 = 0.025;

/// If nothing else lands, the trunk and the head keep only this many metres clear.
const MIN_BODY_CLEARANCE: f32 = 0.005;

#[derive(Clone, Copy)]
pub(in crate::interact::touch) struct Landing {
    pub contact_goal: usize,
    pub side: Side,
    pub goal: PalmGoal,
    pub zone: Option<ZoneAim>,
    pub swivel: f32,
}

impl PlanSearch<'_> {
    fn hand_goals(&self) -> impl Iterator<Item = (usize, &ContactGoal)> {
        self.contact_goals.iter().enumerate().filter(|(_, contact_goal)| !contact_goal.def.is_mouth)
    }

    /// The hand for each contact goal, in a body that has the `shoulders`.
    pub(super) fn sides(&self, shoulders: [Vec3; 2]) -> impl Iterator<Item = (usize, &ContactGoal, Side)> {
        /// The nearer hand is judged from a point this share of the body's height off the surface.
        const SIDE_PROBE_OFFSET: f32 = 0.15;
        let (mut taken, middle) = (None, shoulders[0].midpoint(shoulders[1]));
        let named = self.hand_goals().nth(1).and_then(|(_, contact_goal)| contact_goal.def.hand.side());
        self.hand_goals().map(move |(index, contact_goal)| {
            // The nearer hand is the one on the side that the surface faces.
            let on = contact_goal.about(middle, &self.others);
            let target = on.point + on.normal * SIDE_PROBE_OFFSET * self.own.surface.height;
            let own = pick(contact_goal.def.hand, |side| shoulders[side as usize].distance(target));
            let own = if self.busy[own as usize].is_some() { own.other() } else { own };
            let side = taken.or(named).map_or(own, Side::other);
            taken = Some(side);
            (index, contact_goal, side)
        })
    }

    pub(super) fn land_hands(&self, frames: &Frames, walks: bool) -> Result<Vec<Landing>, Miss> {
        let shoulders = shoulders(frames);
        let land = |(index, contact_goal, side): (usize, &ContactGoal, Side)| {
            let arm = ArmSolver::new(&self.body, &self.own.surface, frames, side);
            let zone = contact_goal.zone(arm.shoulder, &self.others).copied();
            let attempt = |falls_short: bool| {
                let goal =
                    contact_goal.goal(&arm, &self.others, falls_short).ok_or(Miss(1.0, Cause::Reach))?;
                Ok(Landing {
                    contact_goal: index,
                    side,
                    goal,
                    zone,
                    swivel: self.swivel(contact_goal, &arm, &goal, frames, walks)?,
                })
            };
            attempt(false).or_else(|miss| if self.def.close.is_some() { attempt(true) } else { Err(miss) })
        };
        self.sides(shoulders).map(land).collect()
    }

    /// Whether the other can bring its hand to each meeting. It is quick, and comes before any arm is solved.
    pub(super) fn can_be_met(&self, frames: &Frames) -> Result<(), Miss> {
        /// A high and a low meeting need these shares of the other's height as room for the fingers.
        const HIGH_MEETING_ROOM: f32 = 0.05;
        const LOW_MEETING_ROOM: f32 = 0.08;
        let shoulders = shoulders(frames);
        let Some(partner) = self.partner.filter(|_| self.allowed_movement != AllowedMovement::Unchecked)
        else {
            return Ok(());
        };
        for (_, contact_goal, side) in
            self.sides(shoulders).filter(|(_, contact_goal, _)| matches!(contact_goal.aim, Aim::Meet(None)))
        {
            let arm = ArmSolver::new(&self.body, &self.own.surface, frames, side);
            let point = contact_goal.meeting(side, arm.shoulder, arm.length(), &self.others).point;
            let [shoulder, elbow, wrist] =
                contact_goal.met_by(side).arm().map(|part| self.others[part as usize].translation);
            let reach = (shoulder.distance(elbow) + elbow.distance(wrist))
                * (if self.needs_comfort { WIDE_MARGIN } else { TIGHT_MARGIN }).max_stretch
                + partner.surface.hands[0].palm.length() / 2.0;
            within(shoulder.distance(point) - reach, Cause::Reach)?;
            if self.allowed_movement != AllowedMovement::Walks {
                continue;
            }
            // Each needs room for the other's fingers.
            for (surface, frames, other, whose) in [
                (&self.own.surface, frames, &partner.surface, Obstacle::Own as fn(Part) -> Obstacle),
                (&partner.surface, &self.others, &self.own.surface, Obstacle::Target),
            ] {
                let room = if contact_goal.def.meets_high() { HIGH_MEETING_ROOM } else { LOW_MEETING_ROOM }
                    * other.height;
                let deepest = PosedHulls::new(surface, frames).deepest(
                    PartSet::ALL.without(PartSet::ARMS),
                    point,
                    room,
                );
                clear_of(deepest, whose, side.hand(), Pose::from_translation(point))?;
            }
        }
        Ok(())
    }

    fn swivel(
        &self,
        contact_goal: &ContactGoal,
        arm: &ArmSolver,
        goal: &PalmGoal,
        frames: &Frames,
        walks: bool,
    ) -> Result<f32, Miss> {
        /// For a stroke, each joint keeps this many radians to spare.
        const STROKE_SPARE: f32 = 0.2;
        /// An embrace that need not be comfortable stretches an arm to this share of its length.
        const MAX_EMBRACE_STRETCH: f32 = 0.99;
        /// No other swivel is tried for an arm that is overstretched by more than this share of its length.
        const HOPELESS_STRETCH: f32 = 0.04;
        if self.allowed_movement == AllowedMovement::Unchecked {
            return Ok(0.0);
        }
        // In an embrace a hand that falls short slides round the body.
        let ArmMargin { max_stretch: most, min_spare: least } =
            if walks && self.def.close.is_none() { WIDE_MARGIN } else { TIGHT_MARGIN };
        // The wrist needs room for a stroke.
        let least = if self.needs_comfort && matches!(contact_goal.def.motion, Motion::Stroke | Motion::Rub) {
            STROKE_SPARE
        } else {
            least
        };
        let most = if self.def.close.is_some() && !self.needs_comfort { MAX_EMBRACE_STRETCH } else { most };
        within(arm.shoulder.distance(goal.on.point) - arm.span(), Cause::Reach)?;
        let target = contact_goal.zone(arm.shoulder, &self.others).map_or(Part::Chest, |zone| zone.ray.part);
        let awkward = Cause::obstructed(
            arm.side.hand(),
            Pose::from_translation(goal.on.point),
            Obstacle::Target(target),
        );
        if self.needs_comfort && self.def.close.is_none() && matches!(contact_goal.aim, Aim::Zone(_)) {
            // It does not grope round the back of something while it could walk there.
            let behind = flat(goal.on.normal).dot((goal.on.point - arm.shoulder).normalize_or_zero());
            within((behind - MAX_BEHIND) * arm.length(), awkward)?;
        }
        let (arm, mut nearest) = (arm.shrugged(goal.on.point, 1.0), Miss(f32::MAX, Cause::Reach));
        let slant = |pose: &ArmPose| {
            if pose.tightest == arm.side.hand() && !self.needs_comfort { MAX_SLANT } else { 0.0 }
        };
        for swivel in SWIVELS {
            let pose = arm.solve(goal, contact_goal.def.elbow, swivel);
            within((pose.stretch - most - HOPELESS_STRETCH) * arm.length(), Cause::Reach)?;
            within(
                if self.needs_comfort && self.def.close.is_none() {
                    (MIN_STRETCH - pose.stretch) * arm.length()
                } else {
                    0.0
                },
                awkward,
            )?;
            let tried = within((pose.stretch - most) * arm.length(), Cause::Reach)
                .and_then(|()| {
                    within((least - slant(&pose) - pose.spare) * METRES_A_RADIAN, Cause::Joint(pose.tightest))
                })
                .and_then(|()| self.clears(contact_goal, &arm, &pose, frames));
            match tried {
                Ok(()) => return Ok(swivel),
                Err(miss) if miss.0 < nearest.0 => nearest = miss,
                Err(_) => {}
            }
        }
        Err(nearest)
    }

    /// Whether the arm is clear of both bodies and of the level.
    fn clears(
        &self,
        contact_goal: &ContactGoal,
        arm: &ArmSolver,
        pose: &ArmPose,
        frames: &Frames,
    ) -> Result<(), Miss> {
        /// A hand may lie this many metres deeper in a hull than the hull gives way.
        const HAND_DEPTH_TOLERANCE: f32 = 0.004;
        /// The elbow's radius against its own body, and the arm's against the level, are these shares of the
        /// arm's length.
        const ELBOW_RADIUS: f32 = 0.085;
        const ARM_RADIUS: f32 = 0.025;
        /// The fingertips are taken to lie this many times as far from the wrist as the hand's centre.
        const FINGERTIP_FACTOR: f32 = 1.7;
        if self.ignores_hull {
            return Ok(());
        }
        let (parts, surface) = (arm.side.arm(), &self.own.surface);
        let flesh = if self.needs_comfort { 0.0 } else { FLESH };
        let balls = |bone: usize| {
            surface
                .hull_proxy(parts[bone])
                .balls
                .iter()
                .map(move |(centre, radius)| (pose.frames[bone] * *centre, *radius))
        };
        let deepest = |volume: &PosedHulls, of: PartSet, bone: usize, give: f32| {
            let hull_proxy = surface.hull_proxy(parts[bone]);
            let of = volume.near(of, pose.frames[bone] * hull_proxy.centre, hull_proxy.radius - give);
            balls(bone)
                .filter_map(|(centre, radius)| volume.deepest(of, centre, radius - give))
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        if let Some(partner) = self.partner {
            let moves_its_arms = self.def.close.is_some() || matches!(contact_goal.aim, Aim::Meet(_));
            let solid = PartSet::ALL.without(self.entered).without(if moves_its_arms {
                PartSet::ARMS
            } else {
                PartSet::default()
            });
            let (volume, give) = (
                PosedHulls::new(&partner.surface, &self.others),
                if self.def.close.is_some() { WRAP_GIVE } else { ARM_GIVE }
                    - if self.needs_comfort { COMFORT } else { 0.0 },
            );
            for (bone, give) in
                [(1, give), (2, MAX_PENETRATION + HAND_DEPTH_TOLERANCE + flesh / 2.0), (0, give)]
            {
                clear_of(
                    deepest(&volume, solid, bone, give),
                    Obstacle::Target,
                    parts[bone],
                    pose.frames[bone],
                )?;
            }
        }
        let own = PosedHulls::new(surface, frames);
        (1..3).try_for_each(|bone| {
            clear_of(
                deepest(&own, PartSet::ALL.without(PartSet::ARMS), bone, flesh),
                Obstacle::Own,
                parts[bone],
                pose.frames[bone],
            )
        })?;
        let at_elbow = own.deepest(
            PartSet::ALL.without(PartSet::ARMS),
            pose.frames[1].translation,
            ELBOW_RADIUS * arm.length(),
        );
        clear_of(
            at_elbow.map(|(depth, part)| (depth - ARM_GIVE - flesh, part)),
            Obstacle::Own,
            parts[1],
            pose.frames[1],
        )?;
        let [shoulder, elbow, wrist] = pose.frames.map(|frame| frame.translation);
        let lines = [
            [shoulder, elbow],
            [elbow, wrist],
            [wrist, pose.frames[2] * (surface.hull_proxy(parts[2]).centre * FINGERTIP_FACTOR)],
        ];
        (0..3).try_for_each(|bone| {
            self.clears_level(parts[bone], pose.frames[bone], lines[bone], ARM_RADIUS * arm.length())
        })
    }

    /// Whether a capsule round `line`, which stands for `part` at `pose`, is clear of the level.
    fn clears_level(&self, part: Part, pose: Pose, line: [Vec3; 2], radius: f32) -> Result<(), Miss> {
        self.floor_plan.obstacle(line, radius).map_or(Ok(()), |piece| {
            Err(Miss(OBSTRUCTED_MISS, Cause::obstructed(part, pose, Obstacle::Level(Some(piece)))))
        })
    }

    /// Whether the body, moved by `shift`, is clear of the other's. `room` is a clearance in place of the usual one.
    pub(super) fn fits(
        &self,
        frames: &Frames,
        shift: Pose,
        other: Option<&PosedHulls>,
        room: Option<f32>,
    ) -> Result<(), Miss> {
        /// A head that comes close, and feet that stay where they stand, may overlap the other body by this
        /// many metres.
        const HEAD_AND_FOOT_GIVE: f32 = 2.5 * BODY_GIVE;
        /// For a touch with the lips, the torso keeps these many metres clear, in a comfortable plan and at
        /// the least.
        const KISS_CLEARANCE: f32 = 0.035;
        const MIN_KISS_CLEARANCE: f32 = 0.01;
        let Some(other) =
            other.filter(|_| !self.ignores_hull && self.allowed_movement < AllowedMovement::InPlace)
        else {
            return Ok(());
        };
        let has_mouth = self.contact_goals.iter().any(|contact_goal| contact_goal.def.is_mouth);
        let is_close = self.def.close.is_some() || has_mouth;
        let solid = PartSet::ALL.without(
            if self.def.close.is_some() && (self.def.mutual || self.contact_goals.len() > 1) && room.is_none()
            {
                PartSet::ARMS
            } else {
                PartSet::default()
            },
        );
        let mut deepest: Option<Miss> = None;
        for part in [
            Part::Chest,
            Part::Head,
            Part::LeftFoot,
            Part::RightFoot,
            Part::Hips,
            Part::Spine,
            Part::LeftLowerLeg,
            Part::RightLowerLeg,
            Part::LeftUpperLeg,
            Part::RightUpperLeg,
        ] {
            let clearance = match part {
                Part::Head if is_close => -HEAD_AND_FOOT_GIVE,
                // Feet that stand are where they are.
                Part::LeftFoot | Part::RightFoot if self.allowed_movement != AllowedMovement::Walks => {
                    -HEAD_AND_FOOT_GIVE
                }
                _ if has_mouth && !part.is_leg() => {
                    self.extra_room + if self.needs_comfort { KISS_CLEARANCE } else { MIN_KISS_CLEARANCE }
                }
                _ if is_close && !part.is_leg() => -BODY_GIVE,
                _ if is_close || self.allowed_movement != AllowedMovement::Walks => 0.0,
                _ if !self.needs_comfort && !part.is_leg() => MIN_BODY_CLEARANCE,
                _ => BODY_CLEARANCE,
            };
            let clearance = room.map_or(clearance, |room| if part.is_leg() && is_close { 0.0 } else { room });
            let (frame, hull_proxy) = (shift * frames[part as usize], self.own.surface.hull_proxy(part));
            let solid = other.near(solid, frame * hull_proxy.centre, hull_proxy.radius + clearance);
            for (centre, radius) in hull_proxy.balls.iter().filter(|_| solid != PartSet::default()) {
                let overlap = other.deepest(solid, frame * *centre, radius + clearance);
                match clear_of(overlap, Obstacle::Target, part, frame) {
                    // Only a near miss is worth measuring in full.
                    Err(miss) if miss.0 >= NEAR_MISS => return Err(miss),
                    Err(miss) if deepest.as_ref().is_none_or(|deepest| miss.0 > deepest.0) => {
                        deepest = Some(miss)
                    }
                    _ => {}
                }
            }
        }
        deepest.map_or(Ok(()), Err)
    }

    /// Whether the head, the chest and the knees are clear of the level.
    pub(super) fn has_room(&self, frames: &Frames) -> Result<(), Miss> {
        if self.allowed_movement >= AllowedMovement::InPlace {
            return Ok(());
        }
        [Part::Head, Part::Chest, Part::LeftUpperLeg, Part::RightUpperLeg].into_iter().try_for_each(|part| {
            let (hull_proxy, frame) = (self.own.surface.hull_proxy(part), frames[part as usize]);
            let radius = hull_proxy.balls.first().map_or(0.0, |ball| ball.1);
            self.clears_level(part, frame, [frame * hull_proxy.centre; 2], radius)
        })
    }
}
