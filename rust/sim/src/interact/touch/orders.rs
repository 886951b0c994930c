//! What a character can be asked to do with its hands.

use super::carry::CarriedProp;
use super::plan::{Aim, AllowedMovement, ContactGoal, Plan, ZoneAim};
use super::playback::{TouchPhase, TouchPlayback};
use super::request::{MAX_DISTANCE, Request, Task, is_brought};
use super::{Outcome, Prop, Refusal, TouchContext, Toucher};
use crate::Side;
use crate::body::ragdoll::{RagdollView, State};
use crate::content::{ContactDef, Elbow, Look, SideChoice, TouchDef};
use crate::core::math::{Pose, Quat, Vec3, flat};
use crate::interact::hug::{ArmPlacement, HugRequest};
use crate::interact::offered_hand::is_held_out;
use crate::interact::reaction::ReactionRequest;
use std::f32::consts::PI;
use std::sync::Arc;

/// A prop is fetched from up to this far, in metres.
pub const PROP_RANGE: f32 = 3.0;

/// The touch with which a character takes a hand.
const HAND_TOUCH: &str = "hold_hand";

pub enum Order<'a> {
    Touch {
        name: &'a str,
        in_place: bool,
    },
    /// To the partner, or else to this point.
    MoveTo(Vec3),
    /// The partner, or else the guidance's target, which is now at this point.
    Follow(Vec3),
    /// Both take the prop from the partner's hand, if there is one, and differ only in name.
    PickUp(Prop),
    Take(Prop),
    /// At this pose, or else where it stood.
    PutDown(Option<Pose>),
    Give,
    /// Takes a player's hand, and keeps it.
    TakeHand,
}

impl Toucher {
    /// Tries the whole of an order. Nothing moves.
    pub(super) fn consider(
        &self,
        order: Order,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) -> Result<(Request, Plan), Refusal> {
        /// Handling a prop takes these many seconds to reach, to hold and to release.
        const HANDLING_REACH: f32 = 0.8;
        const HANDLING_HOLD: f32 = 0.15;
        const HANDLING_RELEASE: f32 = 0.8;
        let allowed_movement = match order {
            Order::Touch { in_place: true, .. } => AllowedMovement::InPlace,
            _ if !ragdoll.is_clip_upright() || ragdoll.hangs_by.is_some() => AllowedMovement::InPlace,
            _ if ragdoll.is_on_its_feet => AllowedMovement::Walks,
            _ => AllowedMovement::Planted,
        };
        let handling = TouchDef {
            reach: HANDLING_REACH,
            hold: Some(HANDLING_HOLD),
            release: HANDLING_RELEASE,
            ..TouchDef::default()
        };
        let full_hands = Side::BOTH.map(|side| self.holds_with(side));
        let carried = self.carry.as_ref().map_or(Vec::new(), |carry| carry.prop.pieces.clone());
        let fetching = if matches!(order, Order::Take(_)) { "take" } else { "pick_up" };
        let request = match order {
            Order::Touch { name, .. } => {
                Request { full_hands, carried, ..touch(name, context, ragdoll, allowed_movement)? }
            }
            Order::TakeHand if context.partner.is_none_or(|partner| !partner.is_player) => {
                return Err(Refusal::BadTarget);
            }
            Order::TakeHand => {
                let near = Request {
                    full_hands,
                    carried,
                    keeps_hand: true,
                    ..touch(HAND_TOUCH, context, ragdoll, allowed_movement)?
                };
                // Either of their hands will do.
                let mut far = near.clone();
                Arc::make_mut(&mut far.def)
                    .contacts
                    .iter_mut()
                    .for_each(|contact| contact.side = SideChoice::Far);
                far.aim_at(context.content, context.own, context.partner.ok_or(Refusal::BadTarget)?)?;
                let lands = |request: &Request| request.plan(context, ragdoll, allowed_movement).is_ok();
                if !lands(&near) && lands(&far) { far } else { near }
            }
            Order::Give => {
                self.held_pose().ok_or(Refusal::NothingHeld)?;
                let partner = context
                    .partner
                    .filter(|partner| partner.id != context.own.id)
                    .ok_or(Refusal::BadTarget)?;
                let def = TouchDef { look: Look::Face, hold: None, ..handling };
                let request = Request {
                    partner: Some(partner.id),
                    full_hands,
                    carried,
                    ..Request::plain("give", def, Task::Give, allowed_movement)
                };
                let plan = request.plan_giving(context, ragdoll, partner)?;
                return Ok((request, plan));
            }
            Order::MoveTo(_) | Order::Follow(_) if allowed_movement != AllowedMovement::Walks => {
                return Err(Refusal::NotStanding);
            }
            Order::MoveTo(point) | Order::Follow(point) => {
                let (name, task) = if matches!(order, Order::Follow(_)) {
                    ("follow", Task::Follow)
                } else {
                    ("move_to", Task::MoveTo)
                };
                let walk =
                    Request::plain(name, TouchDef { look: Look::Face, ..handling }, task, allowed_movement);
                let request = Request {
                    partner: context.partner.map(|partner| partner.id),
                    full_hands,
                    carried,
                    ..walk
                };
                let plan = request.plan_walk(
                    context,
                    ragdoll,
                    context.partner.map_or(point, |partner| partner.place.centre),
                )?;
                return Ok((request, plan));
            }
            Order::PickUp(_) | Order::Take(_) if self.held_pose().is_some() => {
                return Err(Refusal::HandsFull);
            }
            Order::PickUp(prop) | Order::Take(prop) => {
                let by_m = flat(prop.pose.translation - context.own.node_position).length() - PROP_RANGE;
                if by_m > 0.0 {
                    return Err(Refusal::TooFar { by_m });
                }
                let (contact_goals, curls) = prop
                    .contact_goals(context.content, context.own, ragdoll.blueprint.total_mass)?
                    .into_iter()
                    .unzip();
                Request {
                    contact_goals,
                    partner: context.partner.map(|holder| holder.id),
                    ..Request::plain(fetching, handling, Task::PickUp(prop, curls), allowed_movement)
                }
            }
            Order::PutDown(pose) => {
                let carry =
                    self.carry.as_ref().filter(|carry| !carry.is_dropped).ok_or(Refusal::NothingHeld)?;
                let prop = Prop { pose: pose.unwrap_or(carry.prop.pose), ..carry.prop.clone() };
                let by_m = flat(prop.pose.translation - context.own.node_position).length() - PROP_RANGE;
                if by_m > 0.0 && pose.is_some() {
                    return Err(Refusal::TooFar { by_m });
                }
                Request {
                    contact_goals: carry.contact_goals(prop.pose),
                    ..Request::plain("put_down", handling, Task::PutDown(prop), allowed_movement)
                }
            }
        };
        if matches!(ragdoll.state, State::Fallen | State::GettingUp)
            || (request.contact_goals.is_empty() && allowed_movement >= AllowedMovement::InPlace)
        {
            return Err(Refusal::NotStanding);
        }
        if self.follows_an_embrace(&request) {
            request.check_consent(context.content, context.partner)?;
            return Ok((Request { separates_first: true, ..request }, Plan::walk(ragdoll.place, None)));
        }
        let plan = request.plan(context, ragdoll, allowed_movement).or_else(|refusal| match &self.carry {
            Some(carry) if request.prop().is_some_and(|prop| prop.pose == carry.prop.pose) => {
                carry.way_back(&request, context, ragdoll).ok_or(refusal)
            }
            _ => Err(refusal),
        })?;
        Ok((request, plan))
    }

    /// Whether a touch with the hands follows on an embrace of the same partner. Two who are still entwined leave no room for a plan.
    fn follows_an_embrace(&self, next: &Request) -> bool {
        let is_embrace =
            |request: &Request| matches!(request.task, Task::HugBack) || request.def.close.is_some();
        let is_by_hand = matches!(next.task, Task::Touch)
            && !is_embrace(next)
            && next.contact_goals.iter().all(|goal| !goal.def.is_mouth);
        let is_letting_go = self.playback.as_ref().is_some_and(|playback| {
            is_embrace(&playback.request)
                && playback.request.partner == next.partner
                && matches!(playback.phase, TouchPhase::Reach | TouchPhase::Hold | TouchPhase::Release)
        });
        is_by_hand && is_letting_go && !self.is_hugged
    }

    pub(crate) fn check(
        &self,
        order: Order,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) -> Result<(), Refusal> {
        self.consider(order, context, ragdoll).map(drop)
    }

    /// Begins in the next tick, or once any other touch has let go.
    pub(crate) fn start(
        &mut self,
        order: Order,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) -> Result<(), Refusal> {
        let (request, plan) = self.consider(order, context, ragdoll)?;
        self.queue(TouchPlayback::new(request, plan, ragdoll.place, context.partner));
        Ok(())
    }

    /// Has a prop in its hands from the next tick on.
    pub(crate) fn hold(
        &mut self,
        prop: Prop,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) -> Result<(), Refusal> {
        if self.held_pose().is_some() {
            return Err(Refusal::HandsFull);
        }
        if !ragdoll.is_upright() {
            return Err(Refusal::NotStanding);
        }
        let mut carry = CarriedProp::placed(prop, context, ragdoll)?;
        carry.aim(context.own, ragdoll.place, ragdoll.blueprint.lowest(&ragdoll.animated), None);
        if self.is_fetching() || carry.hands.iter().any(|hand| self.uses(hand.side)) {
            self.stop();
        }
        (self.carry, self.returned_to) = (Some(carry), None);
        Ok(())
    }

    /// Answers a hug from where it stands, as well as its arms allow. The touch `name` gives the manner, and the partner's body the places.
    pub(crate) fn hug_back(
        &mut self,
        name: &str,
        hug: &HugRequest,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) -> Result<(), Refusal> {
        /// The right hand lies lower than the left by this share of the body's height.
        const HAND_STAGGER: f32 = 0.04;
        /// In seconds.
        const REACH_TIME: f32 = 0.74;
        const RELEASE_TIME: f32 = 0.35;
        /// How far below its own shoulder a hand lands that goes over or under, as a share of its height.
        const DROP_OVER: f32 = 0.06;
        const DROP_UNDER: f32 = 0.17;
        let mut request = Request::named(name, context.content, Task::HugBack, AllowedMovement::Unchecked)?;
        let (own, partner, def) =
            (context.own, context.partner.ok_or(Refusal::BadTarget)?, Arc::make_mut(&mut request.def));
        (def.reach, def.release) = (REACH_TIME, RELEASE_TIME);
        let grip = def.contacts.first().map_or(0.0, |contact| contact.grip);
        let contact_goal = |side: Side| {
            let is_under = hug.arms[side as usize]
                .filter(|way| !matches!(way, ArmPlacement::OnHand(_)) && !self.holds_with(side))?
                == ArmPlacement::Under;
            // Two hands at one height would land on each other.
            let stagger = if side == Side::Right && hug.arms[0] == hug.arms[1] { HAND_STAGGER } else { 0.0 };
            let height = own.frame(side.arm()[0]).translation.y
                - ((if is_under { DROP_UNDER } else { DROP_OVER }) + stagger) * own.surface.height;
            let def = ContactDef { hand: side.into(), elbow: Elbow::Down, grip, ..ContactDef::default() };
            Some(ContactGoal { def, aim: Aim::Zone(vec![ZoneAim::round(side, height, own, partner)]) })
        };
        (request.contact_goals, request.partner) =
            (Side::BOTH.into_iter().filter_map(contact_goal).collect(), Some(partner.id));
        request.full_hands = Side::BOTH.map(|side| self.holds_with(side));
        if !request.contact_goals.is_empty() {
            let plan = request.plan(context, ragdoll, AllowedMovement::Unchecked)?;
            self.queue(TouchPlayback::new(request, plan, ragdoll.place, context.partner));
        }
        Ok(())
    }

    /// A hug that it began itself ends too once a player lets go, since the player can always leave.
    pub(crate) fn stop_hugging_back(&mut self) {
        let is_over = |playback: &TouchPlayback| {
            matches!(playback.request.task, Task::HugBack)
                || (playback.request.def.close.is_some() && playback.holds_a_player)
        };
        if self.hug.is_some() {
            return;
        }
        // An order that the game has given as the hug ended stands.
        self.cancelled
            .extend(self.next.take_if(|next| is_over(next)).map(|next| next.request.name.to_string()));
        self.playback
            .iter_mut()
            .filter(|playback| is_over(playback))
            .for_each(|playback| playback.end(Outcome::Stopped));
    }

    pub(super) fn give_back(
        &mut self,
        reaction_request: &ReactionRequest,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) -> Result<(), Refusal> {
        let mut request = Request::plain(
            &reaction_request.name,
            TouchDef::clone(&reaction_request.def),
            Task::Answer,
            AllowedMovement::Unchecked,
        );
        request.aim_at(context.content, context.own, context.partner.ok_or(Refusal::BadTarget)?)?;
        request.full_hands = Side::BOTH.map(|side| self.holds_with(side));
        // The other's lips come all the way, and it has settled where hands are to meet.
        let mut meetings =
            Side::BOTH.into_iter().filter_map(|side| Some((side, reaction_request.meetings[side as usize]?)));
        request.contact_goals.retain_mut(|contact_goal| match contact_goal.aim {
            Aim::Meet(_) => meetings
                .next()
                .map(|(side, goal)| {
                    (contact_goal.def.hand, contact_goal.aim) = (side.into(), Aim::Fixed([Some(goal); 2]))
                })
                .is_some(),
            _ => !contact_goal.def.is_mouth && reaction_request.def.mutual && reaction_request.is_in_front,
        });
        let tried = request
            .def
            .close
            .is_none()
            .then(|| request.plan(context, ragdoll, AllowedMovement::Planted).ok())
            .flatten();
        let plan = tried.map_or_else(|| request.plan(context, ragdoll, AllowedMovement::Unchecked), Ok)?;
        self.queue(TouchPlayback::new(request, plan, ragdoll.place, context.partner));
        Ok(())
    }
}

fn touch(
    name: &str,
    context: &TouchContext,
    ragdoll: &RagdollView,
    allowed_movement: AllowedMovement,
) -> Result<Request, Refusal> {
    /// The partner's front is tested this many metres beyond the embrace's distance.
    const FRONT_MARGIN: f32 = 0.1;
    /// In metres.
    const OFFER_MARGIN: f32 = 0.5;
    let mut request = Request::named(name, context.content, Task::Touch, allowed_movement)?;
    let partner = context.partner.filter(|partner| partner.id != context.own.id).ok_or(Refusal::BadTarget)?;
    // It steps up to a hand that is held out to it.
    let is_offered = request.def.contacts.iter().any(|contact| contact.meets && !contact.is_mouth)
        && Side::BOTH.into_iter().any(|side| is_held_out(context.own, partner, side));
    let by_m = partner.node_position.distance(context.own.node_position)
        - MAX_DISTANCE
        - OFFER_MARGIN * f32::from(is_offered);
    if by_m > 1e-3 && !is_brought(context, allowed_movement) {
        return Err(Refusal::TooFar { by_m });
    }
    // If someone else has the front, an embrace comes from behind.
    if let Some(close) = request.def.close.filter(|_| request.def.contacts.len() > 1) {
        let front = partner.place.centre
            + Quat::from_rotation_y(partner.place.yaw) * Vec3::Z * (close + FRONT_MARGIN);
        request.turn = if context.floor_plan(ragdoll, &[]).is_taken(front) { PI } else { 0.0 };
    }
    request.aim_at(context.content, context.own, partner)?;
    Ok(request)
}
