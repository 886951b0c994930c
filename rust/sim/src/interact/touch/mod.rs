//! Plans and plays touches. A touch works through the control target, so the motors make it, with real force.
//!
//! ```text
//! order --plan--> place, posture, hands --playing--> walk, reach, hold, release --perform--> control target
//!                                            `--request--> the other's reaction, or its answer
//! ```

mod carry;
mod collision_exclusions;
mod context;
mod debug_switches;
mod guidance;
mod hand;
mod handling;
mod interlacing;
pub(crate) mod motion;
mod mouth;
mod obstruction;
mod orders;
pub(crate) mod penetration;
mod plan;
mod plan_summary;
mod playback;
mod pose_output;
mod prop;
mod reach;
mod refusal;
mod request;
mod riding;

use crate::body::ragdoll::{ControlTarget, Priority, RagdollView};
use crate::body::{BodySnapshot, Grasp};
pub use crate::control::navigation::SURVEYED;
use crate::control::{Layer, LayerContext};
use crate::core::math::{Pose, Vec3, smoothstep};
use crate::interact::hand_hold::JoinedHands;
use crate::interact::hug::HugRequest;
use crate::interact::reaction::ReactionRequest;
use crate::physics::{BodyId, Owner};
use crate::{Event, Part, PartSet, Side};
use carry::CarriedProp;
pub(crate) use context::TouchContext;
pub use debug_switches::{DebugSwitches, HandLimitation};
pub use guidance::Guidance;
pub use obstruction::{Obstacle, Obstruction};
pub use orders::{Order, PROP_RANGE};
pub use plan_summary::PlanSummary;
use playback::{TouchPhase, TouchPlayback};
pub use prop::Prop;
pub use refusal::Refusal;
use request::Task;

/// How a touch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Outcome {
    Completed,
    Stopped,
    TargetLost,
    /// Something kept it from its place or its hand from its goal, or brushed the hand away.
    Blocked,
    /// The player has withdrawn their consent.
    NotAllowed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Stopped => "stopped",
            Self::TargetLost => "target_lost",
            Self::Blocked => "blocked",
            Self::NotAllowed => "not_allowed",
        }
    }
}

#[derive(Default)]
pub struct Toucher {
    pub debug: DebugSwitches,
    pub guidance: Guidance,
    /// Set while the character has a node that takes orders. Only then does it feel zones.
    pub is_attended: bool,
    /// It shakes a hand that is held out to it, and slaps one that is raised.
    pub answers_offers: bool,
    /// Set while it is being hugged.
    pub(crate) hug: Option<HugRequest>,
    /// The detector still reports a hug, as an order is given.
    pub(crate) is_hugged: bool,
    playback: Option<TouchPlayback>,
    /// Starts once the one that is playing has let go.
    next: Option<TouchPlayback>,
    carry: Option<CarriedProp>,
    penetrations: penetration::Penetrations,
    /// Where it has put the last prop back, unless it dropped that.
    returned_to: Option<Pose>,
    has_eyes_closed: bool,
    /// Touches that were stopped before their first tick.
    cancelled: Vec<String>,
    /// The corrections of one tick, and the kinds that have been reported for this touch.
    log: Vec<HandLimitation>,
    logged: Vec<HandLimitation>,
    /// What has happened in this tick.
    pub(crate) events: Vec<Event>,
}

impl Toucher {
    /// The touch that is playing and has not begun to let go, with its partner.
    pub fn current(&self) -> Option<(&str, Option<BodyId>)> {
        let playback = self.next.as_ref().or(self.playback.as_ref())?;
        playback.outcome.is_none().then_some((&playback.request.name, playback.request.partner))
    }

    pub fn is_busy(&self) -> bool {
        self.playback.is_some() || self.next.is_some()
    }

    /// Stops, and reports at once the end of all that it has begun. The body goes on letting go.
    pub fn close_events(&mut self, events: &mut Vec<Event>) {
        self.stop();
        if std::mem::take(&mut self.has_eyes_closed) {
            events.push(Event::Eyes { are_closed: false });
        }
        for playback in self.playback.iter_mut().filter(|playback| !playback.is_reported) {
            playback.is_reported = true;
            events.push(playback.finished());
        }
        events.extend(
            self.cancelled.drain(..).map(|touch| Event::TouchFinished { touch, outcome: Outcome::Stopped }),
        );
    }

    pub fn has_eyes_closed(&self) -> bool {
        self.has_eyes_closed
    }

    pub(crate) fn is_hugging_back(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| matches!(playback.request.task, Task::HugBack))
    }

    /// Whether it has begun an embrace of its own with that partner.
    pub(crate) fn embraces(&self, partner: BodyId) -> bool {
        let playback =
            self.next.as_ref().or(self.playback.as_ref()).filter(|playback| playback.outcome.is_none());
        playback.is_some_and(|playback| {
            playback.request.def.close.is_some() && playback.request.partner == Some(partner)
        })
    }

    /// Whom its arms are round, or on their way to or from.
    pub(crate) fn embrace_partner(&self) -> Option<BodyId> {
        self.playback.as_ref().filter(|playback| playback.request.def.close.is_some())?.request.partner
    }

    /// The player to whom it brings its body, in an embrace of its own.
    pub(crate) fn embraced_player(&self) -> Option<BodyId> {
        let is_holding = |playback: &&TouchPlayback| {
            playback.is_posed_by_hug()
                && matches!(
                    (&playback.request.task, playback.phase),
                    (Task::Touch, TouchPhase::Reach | TouchPhase::Hold)
                )
        };
        self.playback.as_ref().filter(is_holding)?.request.partner
    }

    /// Whether a touch has a hand on its way or on its goal.
    pub(crate) fn has_hands_out(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| !playback.hands.is_empty())
    }

    /// Whether a touch has need of that hand.
    pub(crate) fn uses(&self, side: Side) -> bool {
        let playback = self.playback.iter().filter(|playback| playback.outcome.is_none());
        self.holds_with(side) || playback.flat_map(|playback| &playback.hands).any(|hand| hand.side == side)
    }

    /// Whether it has a walk to make that is to no touch.
    pub(crate) fn is_walking_on_its_own(&self) -> bool {
        let latest = self.next.as_ref().or(self.playback.as_ref());
        latest.is_some_and(|playback| {
            playback.outcome.is_none() && matches!(playback.request.task, Task::MoveTo)
        })
    }

    /// A touch that rests on a player's hand goes on hand in hand if it was meant to, or if either of them sets off.
    pub(crate) fn pass_hand_on(&mut self, tick: &LayerContext) -> Option<JoinedHands> {
        /// The player has set off once they have gone this many metres since the touch was planned.
        const SETTING_OFF: f32 = 0.25;
        let leads = self.is_walking_on_its_own();
        let playback = self
            .playback
            .as_mut()
            .filter(|playback| playback.phase == TouchPhase::Hold && playback.holds_a_player)?;
        let ([hand], player) = (&playback.hands[..], tick.body(playback.request.partner?)?) else {
            return None;
        };
        let theirs = Side::BOTH.into_iter().find(|side| hand.part() == Some(side.hand()))?;
        let has_set_off = playback.has_partner_moved(player, SETTING_OFF)
            || player.grasps[theirs as usize].held.is_some_and(|held| held.body() == Some(tick.ragdoll.id));
        let joined = JoinedHands { partner: player.id, own: hand.side, theirs };
        let goes_on = leads || (playback.outcome.is_none() && (playback.request.keeps_hand || has_set_off));
        goes_on.then(|| playback.end_in_place()).map(|()| joined)
    }

    pub(crate) fn grasp(&self, side: Side) -> Grasp {
        let hand = self.playback.iter().flat_map(|playback| &playback.hands).find(|hand| hand.side == side);
        let partner = self.playback.as_ref().and_then(|playback| playback.request.partner);
        let clasped =
            hand.and_then(|hand| hand.greeting.met.filter(|_| hand.greeting.is_clasped)).zip(partner);
        Grasp {
            curl: hand.map_or(0.0, |hand| hand.squeeze()),
            held: clasped.map(|(theirs, partner)| Owner::Part(partner, theirs.hand())),
            ..Grasp::default()
        }
    }

    /// From 0 to 1: how nearly a hand lies on the partner's head.
    pub(crate) fn on_head(&self, side: Side) -> f32 {
        /// As a share of its way there.
        const ARRIVING: f32 = 0.85;
        let is_for_head = |playback: &&TouchPlayback| {
            playback.hands.iter().any(|hand| hand.side == side && hand.part() == Some(Part::Head))
        };
        self.playback
            .as_ref()
            .filter(is_for_head)
            .map_or(0.0, |playback| smoothstep(ARRIVING, 1.0, playback.hand_progress()))
    }

    pub(crate) fn is_kissing(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| playback.plan.mouth.is_some())
    }

    /// Whom it hugs from behind, since someone else has their front.
    pub(crate) fn joins(&self) -> Option<BodyId> {
        self.playback.as_ref().filter(|playback| playback.request.turn != 0.0)?.request.partner
    }

    /// Where it is going to stand for a touch.
    pub(crate) fn destination(&self) -> Option<Vec3> {
        self.next
            .as_ref()
            .or(self.playback.as_ref())
            .filter(|playback| playback.outcome.is_none())
            .map(|playback| playback.plan.place.centre)
    }

    pub fn stop(&mut self) {
        self.cancelled.extend(self.next.take().map(|next| next.request.name.to_string()));
        self.playback.iter_mut().for_each(|playback| playback.end(Outcome::Stopped));
    }

    fn queue(&mut self, playback: TouchPlayback) {
        self.stop();
        self.next = Some(playback);
    }

    /// The bodies that it has to see in the coming tick, if it is doing anything.
    pub(crate) fn snapshots(&self, own: BodyId) -> impl Iterator<Item = BodyId> {
        let partners = self.playback.iter().chain(&self.next).filter_map(|playback| playback.request.partner);
        (self.is_busy() || self.carry.is_some()).then_some(own).into_iter().chain(partners)
    }

    pub(crate) fn reaction_request(&self, own: &BodySnapshot) -> Option<ReactionRequest> {
        self.playback.as_ref()?.reaction_request(own)
    }

    /// Gives a mutual touch back for as long as the other makes it.
    pub(crate) fn answer(
        &mut self,
        request: Option<&ReactionRequest>,
        context: &TouchContext,
        ragdoll: &RagdollView,
    ) {
        let request = request.filter(|request| {
            request.is_reaching && (request.def.mutual || request.meetings.iter().any(Option::is_some))
        });
        let is_free = !self.is_busy();
        let latest =
            self.next.as_mut().or(self.playback.as_mut()).filter(|playback| playback.outcome.is_none());
        match (request, latest) {
            (None, Some(playback)) if matches!(playback.request.task, Task::Answer) => {
                playback.end(Outcome::Completed)
            }
            (Some(request), Some(playback)) if matches!(playback.request.task, Task::Answer) => {
                playback.held_for = request.held_for
            }
            // A character that is busy, or has been told to stop, or has its hands full, does not.
            (Some(request), None) if !request.has_landed && is_free => {
                drop(self.give_back(request, context, ragdoll))
            }
            _ => {}
        }
    }

    fn report(&mut self, mut log: Vec<HandLimitation>) {
        /// The eyes close beyond this progress of the reach, from 0 to 1.
        const EYES_CLOSE_PROGRESS: f32 = 0.7;
        let events = &mut self.events;
        let closes = self.playback.as_ref().is_some_and(|playback| {
            playback.request.def.closes_eyes
                && playback.progress > EYES_CLOSE_PROGRESS
                && !playback.is_reported
        });
        if std::mem::replace(&mut self.has_eyes_closed, closes) != closes {
            events.push(Event::Eyes { are_closed: closes });
        }
        for correction in log.drain(..).filter(|_| self.debug.logs_corrections) {
            if !self.logged.contains(&correction.kind()) {
                self.logged.push(correction.kind());
                events.push(Event::TouchCorrected(correction));
            }
        }
        self.log = log;
        let is_over =
            |playback: &mut TouchPlayback| playback.phase == TouchPhase::Over && playback.presence == 0.0;
        self.playback.take_if(is_over).into_iter().for_each(|playback| self.close(playback));
    }

    fn close(&mut self, playback: TouchPlayback) {
        self.logged.clear();
        self.penetrations.clear();
        self.events.extend((!playback.is_reported).then(|| playback.finished()));
    }
}

impl Layer for Toucher {
    fn is_idle(&self) -> bool {
        !self.is_busy() && self.carry.is_none() && self.cancelled.is_empty()
    }

    /// Arms that hug back are the hug's.
    fn reserve(&self, control: &mut ControlTarget) {
        let is_touching = self.playback.is_some() && !self.is_hugging_back();
        for side in Side::BOTH.into_iter().filter(|&side| is_touching || self.holds_with(side)) {
            control.reserve_arm(side, Priority::Touch);
        }
    }

    fn shift(&mut self, by: Pose) {
        self.rebase(by);
    }

    fn apply(&mut self, tick: &LayerContext, control: &mut ControlTarget) {
        self.events.extend(
            self.cancelled.drain(..).map(|touch| Event::TouchFinished { touch, outcome: Outcome::Stopped }),
        );
        let LayerContext { ragdoll, world, dt, .. } = *tick;
        let Some(alone) = TouchContext::new(tick, None) else { return };
        let is_free = self.playback.as_ref().is_none_or(|playback| playback.phase >= TouchPhase::Retreat);
        if let Some(mut next) = self.next.take_if(|_| is_free) {
            if let Some(last) = self.playback.take() {
                control.locomotion.cancel_up_to(Priority::Touch);
                next.presence = last.presence;
                self.close(last);
            }
            self.events.push(Event::TouchStarted { touch: next.request.name.to_string() });
            self.playback = Some(next);
        }
        self.next.iter_mut().for_each(|next| next.delay(dt));
        let (partner, entered) = self.playback.as_ref().map_or(Default::default(), |playback| {
            (playback.request.partner.and_then(|id| tick.snapshot(id)), playback.request.entered)
        });
        let guidance = std::mem::take(&mut self.guidance);
        let (context, mut log) = (
            TouchContext { partner, entered, debug: self.debug, guidance: &guidance, ..alone },
            std::mem::take(&mut self.log),
        );
        if let Some(playback) = &mut self.playback {
            let phase = playback.phase;
            playback.advance(&context, ragdoll, control, self.next.is_none());
            self.events.extend(playback.event.take());
            if (phase, playback.phase) == (TouchPhase::Reach, TouchPhase::Hold) {
                self.events.push(Event::TouchContactMade { touch: playback.request.name.to_string() });
            }
        }
        self.handle_prop(&context, ragdoll);
        let lying = self.perform(&context, ragdoll, control, &mut log);
        let is_hugging_back = self.is_hugging_back();
        let passed = if self.debug.ignores_hull { PartSet::ALL } else { entered };
        for (part, (pose, partner)) in
            Part::ALL.into_iter().zip(lying).filter_map(|(part, pose)| Some((part, pose.zip(partner)?)))
        {
            self.penetrations.allow(
                world,
                &mut control.contacts,
                partner,
                ragdoll.handle(part),
                penetration::PenetrationRule {
                    pose,
                    passed,
                    is_fleshy: part.next().is_some(),
                    is_hugging: self.hug.is_some() && !partner.is_player,
                    is_hugging_back,
                },
                &mut log,
            );
        }
        self.exclude_collisions(ragdoll, &context, control);
        self.report(log);
        self.guidance = Guidance { has_arrived: false, ..guidance };
    }
}
