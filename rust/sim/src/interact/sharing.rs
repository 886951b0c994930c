//! What a character that is shared between peers keeps, as their authority or as a copy.

use super::face::Mood;
use super::hug::{Gesture, Style};
use super::touch::Outcome;
use crate::body::ragdoll::SharedPose;
use crate::physics::BodyId;
use crate::{Character, Event};

#[derive(Default)]
pub(crate) struct Sharing {
    /// On the authority: the events that have yet to be sent.
    pub outbox: Option<Vec<Event>>,
    pub replica: Option<Replica>,
}

/// A copy decides nothing, and is told all this.
#[derive(Default)]
pub(crate) struct Replica {
    /// `None` until the authority has been heard.
    pub pose: Option<SharedPose>,
    /// The moving floor that `pose` is on.
    pub floor: Option<crate::physics::SceneryId>,
    pub mood: Mood,
    /// The authority has fallen silent, so its arms hold nobody.
    pub is_lost: bool,
    pub ongoing: Ongoing,
    /// The authority's, for the coming tick to report.
    pub events: Vec<Event>,
}

/// What a character has begun and not yet ended. It keeps each start paired with one end, whatever is missed or repeated.
#[derive(Default)]
pub(crate) struct Ongoing {
    /// With whether it has made contact.
    pub touch: Option<(String, bool)>,
    /// With the seconds that it has lasted.
    pub hug: Option<(BodyId, f32)>,
    pub style: Option<Style>,
    pub gesture: Option<Gesture>,
    pub hand_partner: Option<BodyId>,
    pub are_eyes_closed: bool,
}

impl Ongoing {
    /// Takes note of an event. False for a start of what is under way, or an end of what is not.
    pub fn admit(&mut self, event: &Event) -> bool {
        fn begin<T>(slot: &mut Option<T>, value: T) -> bool {
            slot.is_none() && slot.replace(value).is_none()
        }
        match event {
            Event::TouchStarted { touch } => begin(&mut self.touch, (touch.clone(), false)),
            Event::TouchContactMade { .. } => {
                self.touch.as_mut().is_some_and(|touch| !std::mem::replace(&mut touch.1, true))
            }
            Event::TouchFinished { touch, .. } => self.touch.take_if(|own| own.0 == *touch).is_some(),
            Event::HugStarted { partner } => begin(&mut self.hug, (*partner, 0.0)),
            Event::HugEnded { .. } => {
                self.gesture = None;
                self.hug.take().is_some()
            }
            Event::GestureDetected { gesture, .. } => {
                self.gesture = self.hug.map(|_| *gesture);
                true
            }
            Event::HandHoldStarted { partner } => begin(&mut self.hand_partner, *partner),
            Event::HandHoldEnded { .. } => self.hand_partner.take().is_some(),
            Event::Eyes { are_closed } => {
                std::mem::replace(&mut self.are_eyes_closed, *are_closed) != *are_closed
            }
            _ => true,
        }
    }

    /// The events that would bring a newcomer up to date.
    pub fn starts(&self) -> Vec<Event> {
        let touch = |event: fn(String) -> Event, needs_contact: bool| {
            self.touch.clone().filter(|touch| touch.1 || !needs_contact).map(|touch| event(touch.0))
        };
        let starts = [
            touch(|touch| Event::TouchStarted { touch }, false),
            touch(|touch| Event::TouchContactMade { touch }, true),
            self.hug.map(|(partner, _)| Event::HugStarted { partner }),
            self.hand_partner.map(|partner| Event::HandHoldStarted { partner }),
            self.are_eyes_closed.then_some(Event::Eyes { are_closed: true }),
        ];
        starts.into_iter().flatten().collect()
    }

    /// Ends all that is not among `starts`, and begins the rest of those.
    pub fn adopt(&mut self, starts: impl IntoIterator<Item = Event>, events: &mut Vec<Event>) {
        let starts: Vec<Event> = starts.into_iter().collect();
        let end = |start: Event| match start {
            Event::TouchStarted { touch } => Some(Event::TouchFinished { touch, outcome: Outcome::Stopped }),
            Event::HugStarted { partner } => Some(Event::HugEnded { partner, duration: self.hug?.1 }),
            Event::HandHoldStarted { partner } => Some(Event::HandHoldEnded { partner }),
            Event::Eyes { .. } => Some(Event::Eyes { are_closed: false }),
            _ => None,
        };
        let ends: Vec<Event> =
            self.starts().into_iter().filter(|own| !starts.contains(own)).filter_map(end).collect();
        events.extend(ends.into_iter().chain(starts).filter(|event| self.admit(event)));
    }

    /// Catches up with what the character itself has under way, which may have begun or ended between two ticks.
    pub fn match_with(&mut self, character: &Character, events: &mut Vec<Event>) {
        let actual = Self {
            touch: self.touch.clone().filter(|_| character.toucher.is_busy()),
            hug: character.hug.as_ref().and_then(|hug| Some((hug.detector.partner()?, 0.0))),
            hand_partner: character.hand_hold.partner(),
            are_eyes_closed: character.toucher.has_eyes_closed(),
            ..Self::default()
        };
        self.adopt(actual.starts(), events);
    }
}

impl Character {
    pub fn is_replica(&self) -> bool {
        self.sharing.replica.is_some()
    }

    /// Makes it a copy, if it is none yet.
    pub(crate) fn replica(&mut self) -> &mut Replica {
        self.sharing.replica.get_or_insert_default()
    }

    fn told(&self) -> Option<&Ongoing> {
        self.sharing.replica.as_ref().map(|replica| &replica.ongoing)
    }

    /// The touch that is under way, here or on its authority.
    pub fn current_touch(&self) -> Option<&str> {
        match self.told() {
            Some(ongoing) => ongoing.touch.as_ref().map(|touch| touch.0.as_str()),
            None => self.toucher.current().map(|current| current.0),
        }
    }

    /// Likewise the player with whom it is hand in hand.
    pub fn hand_partner(&self) -> Option<BodyId> {
        self.told().map_or(self.hand_hold.partner(), |ongoing| ongoing.hand_partner)
    }

    pub fn has_eyes_closed(&self) -> bool {
        self.told().map_or(self.toucher.has_eyes_closed(), |ongoing| ongoing.are_eyes_closed)
    }
}
