//! Tries a whole touch before anything moves, and takes the cheapest place and posture from which it lands.

mod aim;
mod candidate_search;
mod candidates;
mod lips;
mod miss;
mod options;
mod trial;

use super::Refusal;
use crate::animation::Frames;
use crate::body::BodySnapshot;
use crate::body::ragdoll::FloorPose;
use crate::content::{Content, SideChoice, TouchDef};
use crate::control::navigation::FloorPlan;
use crate::control::posing::{ArmSolver, PlanningBody, Trunk};
use crate::core::math::{Quat, Vec3};
use crate::interact::reaction::bowed;
use crate::{Part, PartSet, Side};
pub(super) use aim::{Aim, ContactGoal, WRAP_STEP, ZoneAim};
use candidate_search::CandidateSearch;
pub(super) use lips::MAX_SWAY;
use miss::{Cause, Miss};
pub use options::MovementTier;
pub(super) use trial::Landing;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum AllowedMovement {
    Walks,
    /// Its feet stay, and its posture may change.
    Planted,
    /// Only the arms and the head leave the clip.
    InPlace,
    /// Likewise, and it reaches as far as it can even if that is not far enough.
    Unchecked,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub place: FloorPose,
    pub movement: MovementTier,
    /// The corners of the way there. `None` if no foot moves.
    pub route: Option<Vec<Vec3>>,
    pub trunk: Trunk,
    /// The head's rotation in the place's space, and the lips' zone, for a mouth's contact.
    pub mouth: Option<(Quat, ZoneAim, ZoneAim)>,
    pub hands: Vec<Landing>,
    /// How the other has to stoop.
    pub bow: Trunk,
    /// It has to wait for arms to come down, its own or the other's.
    pub relaxes: bool,
}

impl Plan {
    /// For an order with no contact.
    pub fn walk(place: FloorPose, route: Option<Vec<Vec3>>) -> Self {
        let (trunk, mouth, hands, bow) = Default::default();
        let movement = if route.is_some() { MovementTier::Walk } else { MovementTier::Stay };
        Self { place, movement, route, trunk, mouth, hands, bow, relaxes: false }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    place: FloorPose,
    /// Which of the poses it has there.
    pose: usize,
    cost: f32,
}

/// A posture, as it would be where the body stands now.
struct PosedPosture {
    trunk: Trunk,
    frames: Frames,
    head: Option<Quat>,
}

fn shoulders(frames: &Frames) -> [Vec3; 2] {
    Side::BOTH.map(|side| frames[side.arm()[0] as usize].translation)
}

pub(super) struct PlanSearch<'a> {
    pub def: &'a TouchDef,
    pub contact_goals: &'a [ContactGoal],
    pub allowed_movement: AllowedMovement,
    pub content: &'a Content,
    pub own: &'a BodySnapshot,
    pub body: PlanningBody<'a>,
    pub partner: Option<&'a BodySnapshot>,
    /// The partner's parts as they will be.
    pub others: Frames,
    pub floor_plan: FloorPlan<'a>,
    /// Why a hand is not free.
    pub busy: [Option<Refusal>; 2],
    pub entered: PartSet,
    pub turn: f32,
    pub ignores_hull: bool,
    pub extra_room: f32,
    /// It only takes a pose that is comfortable, and not just possible.
    pub needs_comfort: bool,
}

impl PlanSearch<'_> {
    pub fn run(mut self) -> Result<Plan, Refusal> {
        /// A refusal reports a miss of at most this many metres.
        const MAX_REPORTED_MISS: f32 = 9.0;
        self.check_hands()?;
        let mouth = self.contact_goals.iter().find(|contact_goal| contact_goal.def.is_mouth);
        let lips =
            mouth.map(|_| ZoneAim::find("lips", Side::Left, 0.0, 0.0, self.content, self.own)).transpose()?;
        let other = self
            .partner
            .and_then(|partner| Some(PlanningBody::new(partner.blueprint.as_ref()?, self.others, None)));
        let holds_out =
            |body: &PlanningBody| Side::BOTH.into_iter().any(|side| body.lowering(side) != Vec3::ZERO);
        let relaxes = self.allowed_movement == AllowedMovement::Walks
            && other.iter().chain([&self.body]).any(holds_out);
        self.others = other.filter(|_| relaxes).map_or(self.others, |other| other.relaxed().base);
        let (bow, unbowed) = if self.allowed_movement == AllowedMovement::Walks {
            self.prepare_partner(lips.as_ref())
        } else {
            (Trunk::default(), self.others)
        };
        let (from, chest) = (self.body.place, self.body.base[Part::Chest as usize].translation);
        let zone = mouth.and_then(|contact_goal| contact_goal.zone(chest, &self.others)).copied();

        let mut nearest = Miss(f32::MAX, Cause::Reach);
        let mut note = |miss: Miss| {
            if miss.rank() < nearest.rank() {
                nearest = miss;
            }
        };
        let squared = if self.allowed_movement == AllowedMovement::Walks {
            self.body.squared()
        } else {
            self.body.clone()
        };
        let (poses, mut candidates) = match (lips, zone) {
            (Some(lips), Some(zone)) => {
                let at =
                    self.own.frame(Part::Head).inverse() * lips.surface_point(&self.own.frames, false).point;
                self.lip_candidates(&squared, at, zone.surface_point(&self.others, false), &mut note)
            }
            _ => self.candidates(&squared, &mut note),
        };
        candidates.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut search = CandidateSearch::new(&poses, squared.base, bow != Trunk::default(), unbowed, &self);
        let mut found = search.first_that_lands(&self, &candidates, &mut note);
        if found.is_none() {
            self.needs_comfort = false;
            let near_misses = search.take_near_misses();
            found = search.first_that_lands(&self, &near_misses, &mut note);
        }
        let Some((Candidate { place, pose, .. }, hands, route)) = found else {
            let what = self
                .contact_goals
                .first()
                .map(|contact_goal| contact_goal.def.zone.replace('_', " "))
                .filter(|name| !name.is_empty());
            return Err(Miss(nearest.0.min(MAX_REPORTED_MISS), nearest.1)
                .refusal(what.as_deref().unwrap_or("meeting point")));
        };
        let mouth = poses[pose].head.zip(lips).zip(zone).map(|((head, lips), zone)| (head, lips, zone));
        Ok(Plan {
            place,
            movement: MovementTier::between(from, place),
            route,
            trunk: poses[pose].trunk,
            mouth,
            hands,
            bow,
            relaxes,
        })
    }

    fn check_hands(&self) -> Result<(), Refusal> {
        let hands: Vec<SideChoice> = self
            .contact_goals
            .iter()
            .filter(|contact_goal| !contact_goal.def.is_mouth)
            .map(|contact_goal| contact_goal.def.hand)
            .collect();
        let needs = |side: Side| {
            hands.len() == 2
                || hands.iter().any(|hand| {
                    hand.side().map_or(self.busy[side.other() as usize].is_some(), |named| named == side)
                })
        };
        let lacks = [Part::LeftLowerArm, Part::RightLowerArm]
            .into_iter()
            .find(|&part| !self.own.surface.humanoid.is_real(part));
        let lacks = lacks
            .filter(|_| !hands.is_empty() && self.allowed_movement != AllowedMovement::Unchecked)
            .map(Refusal::MissingPart);
        lacks
            .or(Side::BOTH
                .into_iter()
                .filter(|&side| needs(side))
                .find_map(|side| self.busy[side as usize].clone()))
            .map_or(Ok(()), Err)
    }

    fn needs_square(&self, trunk: &Trunk) -> bool {
        trunk.kneel > 0.0
            || trunk.drop > 0.0
            || trunk.hinges
            || self.def.close.is_some()
            || self.contact_goals.iter().any(|contact_goal| contact_goal.def.is_mouth)
    }

    /// Has the other square up for an embrace, and stoop until its zones are low enough. Gives the bow, and the pose before it.
    fn prepare_partner(&mut self, lips: Option<&ZoneAim>) -> (Trunk, Frames) {
        /// The partner bows until a zone for the lips is this share of the character's height below its lips.
        const LIP_HEIGHT_MARGIN: f32 = 0.022;
        /// A hand reaches this many arm lengths above the shoulder, less the second share on a surface that
        /// faces up.
        const MAX_HAND_RISE: f32 = 0.68;
        const UPWARD_SURFACE_REDUCTION: f32 = 0.45;
        /// A full bow bends the trunk by this many radians.
        const BOW_BEND: f32 = 0.8;
        /// A full bow lowers the hips by this share of the leg's length.
        const BOW_DROP: f32 = 0.42;
        /// For lips that meet, the partner bows by at least this share of a full bow.
        const MIN_KISS_BOW: f32 = 0.03;
        /// The bisection finds the bow to within this share of a full bow.
        const BOW_TOLERANCE: f32 = 0.02;
        let Some(blueprint) = self.partner.and_then(|partner| partner.blueprint.as_ref()) else {
            return (Trunk::default(), self.others);
        };
        let (arm, chest) = (
            ArmSolver::new(&self.body, &self.own.surface, &self.body.base, Side::Left),
            self.body.base[Part::Chest as usize],
        );
        let excess = |frames: &Frames| {
            let over = |contact_goal: &ContactGoal| {
                let surface_point = contact_goal.about(chest.translation, frames);
                surface_point.point.y
                    - match lips {
                        Some(lips) if contact_goal.def.is_mouth => {
                            lips.surface_point(&self.own.frames, false).point.y
                                - LIP_HEIGHT_MARGIN * self.own.surface.height
                        }
                        _ => {
                            arm.shoulder.y
                                + arm.length()
                                    * (MAX_HAND_RISE
                                        - UPWARD_SURFACE_REDUCTION * surface_point.normal.y.max(0.0))
                        }
                    }
            };
            self.contact_goals.iter().map(over).fold(0.0, f32::max)
        };
        let mut other = PlanningBody::new(blueprint, self.others, Some(self.content));
        if self.def.close.is_some() || lips.is_some() || excess(&self.others) > 0.0 {
            other = other.squared();
            self.others = other.base;
        }
        let bow = |depth: f32| Trunk {
            bend: BOW_BEND * depth.sqrt(),
            drop: BOW_DROP * depth * depth * blueprint.leg_length(),
            ..Trunk::default()
        };
        // Lips meet halfway.
        let least = if self
            .contact_goals
            .iter()
            .any(|contact_goal| contact_goal.def.is_mouth && contact_goal.def.meets)
        {
            MIN_KISS_BOW
        } else {
            0.0
        };
        let mut depths: [f32; 2] = [least, if excess(&self.others) > 0.0 { 1.0 } else { least }];
        while depths[1] - depths[0] > BOW_TOLERANCE {
            let middle = depths[0].midpoint(depths[1]);
            depths[usize::from(excess(&bowed(&other, &bow(middle), self.def)) <= 0.0)] = middle;
        }
        self.others = bowed(&other, &bow(depths[1]), self.def);
        (bow(depths[1]), other.base)
    }
}
