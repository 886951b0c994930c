//! A touch that has been asked for, and the search for a way to make it.

use super::plan::{Aim, AllowedMovement, ContactGoal, Plan, PlanSearch, ZoneAim};
use super::{Prop, Refusal, TouchContext, interlacing};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{FloorPose, RagdollView};
use crate::content::{Content, TouchDef};
use crate::control::navigation::{FloorPlan, remaining_path};
use crate::control::posing::PlanningBody;
use crate::core::math::{Vec3, flat, yaw_of};
use crate::physics::{BodyId, Owner, SceneryId};
use crate::rig::FingerCurls;
use crate::{Part, PartSet, Side};
use std::sync::Arc;

/// Bodies farther apart than this, in metres, cannot touch.
pub(super) const MAX_DISTANCE: f32 = 1.0;

/// From farther than this, in metres, a touch that the game brings the body for is only planned once it has.
const FAR: f32 = 1.25 * MAX_DISTANCE;

/// Whether the game makes the walk.
pub(super) fn is_brought(context: &TouchContext, allowed_movement: AllowedMovement) -> bool {
    context.guidance.is_approach_external && allowed_movement == AllowedMovement::Walks
}

#[derive(Clone)]
pub(super) enum Task {
    Touch,
    /// Gives a mutual touch back, for as long as that lasts.
    Answer,
    /// Answers a hug, for as long as the detector says.
    HugBack,
    MoveTo,
    Follow,
    PickUp(Prop, Vec<FingerCurls>),
    /// The prop's pose is where it is to stand.
    PutDown(Prop),
    /// Holds its prop out until the partner has that.
    Give,
}

#[derive(Clone)]
pub(super) struct Request {
    pub name: Arc<str>,
    pub def: Arc<TouchDef>,
    pub task: Task,
    pub partner: Option<BodyId>,
    pub allowed_movement: AllowedMovement,
    pub contact_goals: Vec<ContactGoal>,
    /// The hands that hold a prop.
    pub full_hands: [bool; 2],
    /// The colliders of the prop that it handles or holds, which are no obstacle.
    pub carried: Vec<SceneryId>,
    pub entered: PartSet,
    /// An embrace comes from this many radians round the partner from its front, and its zones turn with it.
    pub turn: f32,
    /// It goes on hand in hand, once it has the partner's.
    pub keeps_hand: bool,
    /// In metres between the two trunks, beyond the usual.
    pub extra_room: f32,
    /// It is ordered as an embrace ends, and is planned once the two have parted.
    pub separates_first: bool,
}

impl Request {
    pub fn plain(name: &str, def: TouchDef, task: Task, allowed_movement: AllowedMovement) -> Self {
        let carried = if let Task::PickUp(prop, _) | Task::PutDown(prop) = &task {
            prop.pieces.clone()
        } else {
            Vec::new()
        };
        let (contact_goals, full_hands, entered) = Default::default();
        Self {
            name: name.into(),
            def: Arc::new(def),
            task,
            partner: None,
            allowed_movement,
            contact_goals,
            full_hands,
            carried,
            entered,
            turn: 0.0,
            keeps_hand: false,
            extra_room: 0.0,
            separates_first: false,
        }
    }

    pub fn named(
        name: &str,
        content: &Content,
        task: Task,
        allowed_movement: AllowedMovement,
    ) -> Result<Self, Refusal> {
        let unknown =
            || Refusal::UnknownTouch { name: name.to_owned(), closest: content.touches.closest(name) };
        content
            .touches
            .find(name)
            .map(|(name, def)| Self::plain(name, def.clone(), task, allowed_movement))
            .ok_or_else(unknown)
    }

    /// Finds its zones on the partner.
    pub fn aim_at(
        &mut self,
        content: &Content,
        own: &BodySnapshot,
        partner: &BodySnapshot,
    ) -> Result<(), Refusal> {
        let contacts = interlacing::contacts(&self.def, own, partner);
        let contact_goals = contacts
            .iter()
            .map(|contact| ContactGoal::of(&self.def, contact, content, own, partner, self.turn));
        (self.contact_goals, self.partner) = (contact_goals.collect::<Result<_, _>>()?, Some(partner.id));
        self.entered =
            self.def.enter.iter().filter_map(|name| Some(partner.surface.locate(name)?.0)).collect();
        Ok(())
    }

    /// Refuses what the partner does not let be done to them.
    pub fn check_consent(&self, content: &Content, partner: Option<&BodySnapshot>) -> Result<(), Refusal> {
        let Some(partner) = partner.filter(|partner| partner.consent.is_some()) else { return Ok(()) };
        let allows = |goal: &ContactGoal| match &goal.aim {
            Aim::Zone(_) if self.def.close.is_some() && !partner.allows_embrace(content) => false,
            Aim::Zone(sides) => sides.iter().all(|zone| {
                let name = if goal.def.meets { "lips" } else { &goal.def.zone };
                partner.allows_zone(
                    name,
                    zone.ray.part,
                    zone.surface_point(&partner.frames, false).point,
                    content,
                )
            }),
            Aim::Meet(_) | Aim::Fixed(_) | Aim::Prop(_) => {
                partner.allows_hand_at(goal.about(partner.eyes, &partner.frames).point)
            }
        };
        if self.contact_goals.iter().all(allows) { Ok(()) } else { Err(Refusal::NotAllowed) }
    }

    pub fn prop(&self) -> Option<&Prop> {
        if let Task::PickUp(prop, _) | Task::PutDown(prop) = &self.task { Some(prop) } else { None }
    }

    pub fn floor_plan<'a>(&'a self, context: &TouchContext<'a>, ragdoll: &RagdollView) -> FloorPlan<'a> {
        context.floor_plan(ragdoll, &self.carried)
    }

    /// The plan for walking up to a point.
    pub fn plan_walk(
        &self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        point: Vec3,
    ) -> Result<Plan, Refusal> {
        let (floor_plan, here) = (self.floor_plan(context, ragdoll), ragdoll.place.centre);
        let facing = |centre: Vec3| FloorPose { centre, yaw: yaw_of(point - centre) };
        let distance = context.facing_distance();
        let on_mesh = remaining_path(&context.guidance.path, here.with_y(floor_plan.floor), point, distance)
            .and_then(|mut corners| Some((facing(corners.pop()?), corners)));
        // A game that makes the walk may know a way that Embrace does not.
        let straight = || {
            Some((facing(flat(point).move_towards(here, distance)), Vec::new()))
                .filter(|_| context.guidance.is_approach_external)
        };
        let found = on_mesh
            .or_else(|| floor_plan.route_up_to(here, point, distance, context.partner))
            .or_else(straight);
        let (place, route) = found.ok_or(Refusal::NoRoute)?;
        Ok(Plan::walk(place, Some(route)))
    }

    /// The plan for coming near enough to hold a prop out to the partner.
    pub fn plan_giving(
        &self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        partner: &BodySnapshot,
    ) -> Result<Plan, Refusal> {
        /// It stays where it is within this many metres beyond the usual distance, and this bearing in radians.
        const NEAR_ENOUGH: f32 = 0.2;
        const FACING: f32 = 0.6;
        let by_m =
            partner.place.centre.distance(ragdoll.place.centre) - context.facing_distance() - NEAR_ENOUGH;
        match self.allowed_movement {
            AllowedMovement::Walks if by_m > 0.0 || context.own.bearing_of(partner).abs() > FACING => {
                self.plan_walk(context, ragdoll, partner.place.centre)
            }
            _ if by_m > NEAR_ENOUGH => Err(Refusal::TooFar { by_m: by_m - NEAR_ENOUGH }),
            _ => Ok(Plan::walk(ragdoll.place, None)),
        }
    }

    pub fn plan(
        &self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        allowed_movement: AllowedMovement,
    ) -> Result<Plan, Refusal> {
        self.check_consent(context.content, context.partner)?;
        let is_far = |partner: &&BodySnapshot| partner.place.centre.distance(ragdoll.place.centre) > FAR;
        if let Some(partner) =
            context.partner.filter(|_| is_brought(context, allowed_movement)).filter(is_far)
        {
            return self.plan_walk(context, ragdoll, partner.place.centre);
        }
        let floor_plan = self.floor_plan(context, ragdoll);
        let busy = |side: Side| {
            let supports = allowed_movement == AllowedMovement::InPlace
                && bears_weight(context, ragdoll, side, floor_plan.floor);
            self.full_hands[side as usize]
                .then_some(Refusal::HandsFull)
                .or(supports.then_some(Refusal::HandBearsWeight(side)))
        };
        PlanSearch {
            needs_comfort: true,
            extra_room: self.extra_room,
            def: &self.def,
            contact_goals: &self.contact_goals,
            allowed_movement,
            content: context.content,
            own: context.own,
            body: PlanningBody::new(&ragdoll.blueprint, ragdoll.animated, context.limits()),
            partner: context.partner,
            others: context.partner.unwrap_or(context.own).frames,
            floor_plan,
            busy: Side::BOTH.map(busy),
            entered: self.entered,
            turn: self.turn,
            ignores_hull: context.debug.ignores_hull,
        }
        .run()
        .or_else(|refusal| self.plan_low_embrace(context, ragdoll, allowed_movement).ok_or(refusal))
    }

    /// Whether it embraces a player who is so low that its arms have to come from above.
    pub fn embraces_from_above(&self, own: &BodySnapshot, partner: &BodySnapshot) -> bool {
        /// In metres: the player's eyes are this far below where its head is when it stands.
        const LOW: f32 = 0.2;
        let is_ordered = matches!(self.task, Task::Touch) && self.allowed_movement == AllowedMovement::Walks;
        let eyes = own.frame(Part::LeftFoot).translation.y + own.surface.frame(Part::Head).translation.y
            - own.surface.frame(Part::LeftFoot).translation.y;
        is_ordered
            && self.def.interlaces()
            && self.turn == 0.0
            && partner.is_player
            && partner.eyes.y < eyes - LOW
    }

    /// Aims both hands high on the back, which is all that arms from above get to.
    pub fn aim_from_above(&mut self, own: &BodySnapshot, partner: &BodySnapshot) {
        /// In metres: one hand lies this far below the other.
        const STAGGER: f32 = 0.08;
        for (side, goal) in Side::BOTH.into_iter().zip(&mut self.contact_goals) {
            let height = partner.frame(Part::Chest).translation.y + STAGGER / 2.0 * side.sign();
            (goal.def.hand, goal.aim) =
                (side.into(), Aim::Zone(vec![ZoneAim::round(side, height, own, partner)]));
        }
    }

    /// Stands before such a player. The hug's posture then brings the body down, which the search knows nothing of.
    fn plan_low_embrace(
        &self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        allowed_movement: AllowedMovement,
    ) -> Option<Plan> {
        /// From the player's chest, in metres.
        const DISTANCES: [f32; 3] = [0.4, 0.5, 0.6];
        let partner = context.partner.filter(|partner| {
            allowed_movement < AllowedMovement::InPlace && self.embraces_from_above(context.own, partner)
        })?;
        let in_place = self.plan(context, ragdoll, AllowedMovement::Unchecked).ok()?;
        if allowed_movement == AllowedMovement::Planted {
            return Some(in_place);
        }
        let floor_plan = self.floor_plan(context, ragdoll);
        let centre = DISTANCES
            .into_iter()
            .map(|distance| partner.place.centre + partner.facing * distance)
            .find(|&centre| floor_plan.can_stand(centre))?;
        let route = floor_plan.route(ragdoll.place.centre, centre, None)?;
        Some(Plan {
            hands: in_place.hands,
            ..Plan::walk(FloorPose { centre, yaw: yaw_of(-partner.facing) }, Some(route))
        })
    }
}

/// Whether a hand or its forearm lies on the level, or on the floor that the clip has, or it hangs by that hand.
fn bears_weight(context: &TouchContext, ragdoll: &RagdollView, side: Side, floor: f32) -> bool {
    /// A contact supports the arm if the vertical part of its unit normal is above this.
    const MIN_SUPPORT_NORMAL_Y: f32 = 0.5;
    /// A palm within this share of the body's height of the floor bears weight.
    const FLOOR_DISTANCE: f32 = 0.04;
    let (limb, own) = (&side.arm()[1..], context.own);
    let rests = context.world.contacts_of(own.id).any(|(part, contact)| {
        limb.contains(&part)
            && matches!(contact.by, Owner::Scenery(_))
            && contact.normal.y > MIN_SUPPORT_NORMAL_Y
    });
    rests
        || own.palm(side).point.y - floor < FLOOR_DISTANCE * own.surface.height
        || ragdoll.hangs_by == Some(side.hand())
}
