//! What a character can be asked to do with its hands.

use super::plan::{Aim, Freedom, Plan, Wish, ZoneAim};
use super::playing::Playing;
use super::reaction::Cue;
use super::request::{MAX_DISTANCE, Request, Task};
use super::{ArmWay, Embrace, Prop, Refusal, Setting, Toucher};
use crate::Side;
use crate::content::{ContactDef, Elbow, Look, TouchDef};
use crate::math::{Quat, Vec3, flat};
use crate::ragdoll::{Ragdoll, State};
use std::f32::consts::PI;
use std::sync::Arc;

/// A prop is fetched from up to this far, in metres.
pub const PROP_RANGE: f32 = 3.0;

pub enum Order<'a> {
    Touch {
        name: &'a str,
        in_place: bool,
    },
    /// To the partner, or else to this point.
    MoveTo(Vec3),
    PickUp(Prop),
    PutDown,
}

impl Toucher {
    /// Tries the whole of an order. Nothing moves.
    pub(super) fn consider(
        &self,
        order: Order,
        setting: &Setting,
        ragdoll: &Ragdoll,
    ) -> Result<(Request, Plan), Refusal> {
        let freedom = match order {
            Order::Touch { in_place: true, .. } => Freedom::InPlace,
            _ if !ragdoll.is_clip_upright() || ragdoll.hangs_by().is_some() => Freedom::InPlace,
            _ if ragdoll.is_on_its_feet() => Freedom::Walks,
            _ => Freedom::Planted,
        };
        let handling = TouchDef { reach: 0.8, hold: Some(0.15), release: 0.8, ..TouchDef::default() };
        let full_hands = Side::BOTH.map(|side| self.holds_with(side));
        let carried = self.carry.as_ref().map_or(Vec::new(), |carry| carry.prop.pieces.clone());
        let request = match order {
            Order::Touch { name, .. } => {
                Request { full_hands, carried, ..touch(name, setting, ragdoll, freedom)? }
            }
            Order::MoveTo(_) if freedom != Freedom::Walks => return Err(Refusal::NotStanding),
            Order::MoveTo(point) => {
                let walk = Request::plain(
                    "move_to",
                    TouchDef { look: Look::Face, ..handling },
                    Task::MoveTo,
                    freedom,
                );
                let request = Request {
                    partner: setting.partner.map(|partner| partner.id),
                    full_hands,
                    carried,
                    ..walk
                };
                let plan = super::walk::up_to(
                    &request,
                    setting,
                    ragdoll,
                    setting.partner.map_or(point, |partner| partner.place.centre),
                )?;
                return Ok((request, plan));
            }
            Order::PickUp(_) if self.carry.is_some() => return Err(Refusal::HandsFull),
            Order::PickUp(prop) => {
                let by_m = flat(prop.pose.translation - setting.own.root).length() - PROP_RANGE;
                if by_m > 0.0 {
                    return Err(Refusal::TooFar { by_m });
                }
                let (wishes, curls) = prop
                    .wishes(setting.content, setting.own, ragdoll.blueprint().total_mass)?
                    .into_iter()
                    .unzip();
                Request { wishes, ..Request::plain("pick_up", handling, Task::PickUp(prop, curls), freedom) }
            }
            Order::PutDown => {
                let carry = self.carry.as_ref().ok_or(Refusal::NothingHeld)?;
                Request {
                    wishes: carry.wishes(),
                    ..Request::plain("put_down", handling, Task::PutDown(carry.prop.clone()), freedom)
                }
            }
        };
        if matches!(ragdoll.state(), State::Fallen | State::GettingUp)
            || (request.wishes.is_empty() && freedom >= Freedom::InPlace)
        {
            return Err(Refusal::NotStanding);
        }
        let plan = request.plan(setting, ragdoll, freedom).or_else(|refusal| match &self.carry {
            Some(carry) if matches!(request.task, Task::PutDown(_)) => {
                carry.way_back(&request, setting, ragdoll).ok_or(refusal)
            }
            _ => Err(refusal),
        })?;
        Ok((request, plan))
    }

    pub(crate) fn check(&self, order: Order, setting: &Setting, ragdoll: &Ragdoll) -> Result<(), Refusal> {
        self.consider(order, setting, ragdoll).map(drop)
    }

    /// Begins in the next tick, or once any other touch has let go.
    pub(crate) fn start(
        &mut self,
        order: Order,
        setting: &Setting,
        ragdoll: &Ragdoll,
    ) -> Result<(), Refusal> {
        let (request, plan) = self.consider(order, setting, ragdoll)?;
        self.queue(Playing::new(request, plan, ragdoll.place(), setting.partner));
        Ok(())
    }

    /// Answers a hug from where it stands, as well as its arms allow. The touch `name` gives the manner, and the partner's body the places.
    pub(crate) fn hug_back(
        &mut self,
        name: &str,
        embrace: &Embrace,
        setting: &Setting,
        ragdoll: &Ragdoll,
    ) -> Result<(), Refusal> {
        /// How long its reach and its release take, in seconds.
        const TIMES: [f32; 2] = [0.74, 0.35];
        /// How far below its own shoulder a hand lands that goes over, and under, as shares of its height.
        const DROPS: [f32; 2] = [0.04, 0.17];
        let mut request = Request::named(name, setting.content, Task::HugBack, Freedom::Unchecked)?;
        let (own, partner, def) =
            (setting.own, setting.partner.ok_or(Refusal::BadTarget)?, Arc::make_mut(&mut request.def));
        (def.reach, def.release) = (TIMES[0], TIMES[1]);
        // The welcome takes the head past a player's.
        def.tilt *= f32::from(!partner.is_player);
        let grip = def.contacts.first().map_or(0.0, |contact| contact.grip);
        let wish = |side: Side| {
            let is_under = embrace.arms[side as usize]
                .filter(|way| !matches!(way, ArmWay::OnHand(_)) && !self.holds_with(side))?
                == ArmWay::Under;
            // Two hands at one height would land on each other.
            let stagger = if side == Side::Right && embrace.arms[0] == embrace.arms[1] { 0.04 } else { 0.0 };
            let height = own.frame(side.arm()[0]).translation.y
                - (DROPS[usize::from(is_under)] + stagger) * own.anatomy.height;
            let elbow = if is_under { Elbow::Down } else { Elbow::Out };
            let def = ContactDef { hand: side.into(), elbow, grip, ..ContactDef::default() };
            Some(Wish { def, aim: Aim::Zone(vec![ZoneAim::round(side, height, [own, partner])]) })
        };
        (request.wishes, request.partner) =
            (Side::BOTH.into_iter().filter_map(wish).collect(), Some(partner.id));
        request.full_hands = Side::BOTH.map(|side| self.holds_with(side));
        if !request.wishes.is_empty() {
            let plan = request.plan(setting, ragdoll, Freedom::Unchecked)?;
            self.queue(Playing::new(request, plan, ragdoll.place(), setting.partner));
        }
        Ok(())
    }

    /// A hug that it began itself ends too once a player lets go, since the player can always leave.
    pub(crate) fn stop_hugging_back(&mut self) {
        let is_over = |playing: &Playing| {
            matches!(playing.request.task, Task::HugBack)
                || (playing.request.def.close.is_some() && playing.holds_a_player)
        };
        if self.embrace.is_none() && self.next.iter().chain(&self.playing).any(is_over) {
            self.stop();
        }
    }

    pub(super) fn give_back(
        &mut self,
        cue: &Cue,
        setting: &Setting,
        ragdoll: &Ragdoll,
    ) -> Result<(), Refusal> {
        let mut request =
            Request::plain(&cue.name, TouchDef::clone(&cue.def), Task::Answer, Freedom::Unchecked);
        request.aim_at(setting.content, [setting.own, setting.partner.ok_or(Refusal::BadTarget)?])?;
        request.full_hands = Side::BOTH.map(|side| self.holds_with(side));
        // The other's lips come all the way, and it has settled where hands are to meet.
        let mut meetings =
            Side::BOTH.into_iter().filter_map(|side| Some((side, cue.meetings[side as usize]?)));
        request.wishes.retain_mut(|wish| match wish.aim {
            Aim::Meet => meetings
                .next()
                .map(|(side, goal)| (wish.def.hand, wish.aim) = (side.into(), Aim::Fixed([Some(goal); 2])))
                .is_some(),
            _ => !wish.def.is_mouth && cue.def.mutual && cue.is_in_front,
        });
        let tried = request
            .def
            .close
            .is_none()
            .then(|| request.plan(setting, ragdoll, Freedom::Planted).ok())
            .flatten();
        let plan = tried.map_or_else(|| request.plan(setting, ragdoll, Freedom::Unchecked), Ok)?;
        self.queue(Playing::new(request, plan, ragdoll.place(), setting.partner));
        Ok(())
    }
}

fn touch(name: &str, setting: &Setting, ragdoll: &Ragdoll, freedom: Freedom) -> Result<Request, Refusal> {
    let mut request = Request::named(name, setting.content, Task::Touch, freedom)?;
    let partner = setting.partner.filter(|partner| partner.id != setting.own.id).ok_or(Refusal::BadTarget)?;
    let by_m = partner.root.distance(setting.own.root) - MAX_DISTANCE;
    if by_m > 1e-3 {
        return Err(Refusal::TooFar { by_m });
    }
    // If someone else has the front, an embrace comes from behind.
    if let Some(close) = request.def.close.filter(|_| request.def.contacts.len() > 1) {
        let front = partner.place.centre + Quat::from_rotation_y(partner.place.yaw) * Vec3::Z * (close + 0.1);
        request.turn = if setting.floor_plan(ragdoll, &[]).is_taken(front) { PI } else { 0.0 };
    }
    request.aim_at(setting.content, [setting.own, partner])?;
    Ok(request)
}
