//! A ragdoll together with what it does: its touches and its hugs.

use crate::Event;
use crate::anatomy::Subject;
use crate::content::Content;
use crate::hug::{HUG_TOUCH, HugDetector};
use crate::ragdoll::{Ragdoll, State};
use crate::touch::{Cue, Feel, Reactor, Setting, Toucher};
use crate::world::{BodyId, World};

pub struct Character {
    pub ragdoll: Ragdoll,
    pub toucher: Toucher,
    /// The host adds and removes this.
    pub hug: Option<HugDetector>,
    pub(crate) feel: Feel,
    reactor: Reactor,
    /// The partner whose hug has been answered, or has had its answer refused.
    answered: Option<BodyId>,
}

impl Character {
    pub(crate) fn new(ragdoll: Ragdoll) -> Self {
        let (toucher, feel, reactor) = Default::default();
        Self { ragdoll, toucher, hug: None, feel, reactor, answered: None }
    }

    /// The bodies that it has to see in the coming tick.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = BodyId> {
        let (own, hugger) = (self.ragdoll.id(), self.hug.as_ref().and_then(HugDetector::response));
        self.toucher.subjects(own).chain(hugger.into_iter().flat_map(move |(partner, _)| [own, partner]))
    }

    /// Edits the target pose. `cue` is what someone who touches it asks.
    pub(crate) fn intend(
        &mut self,
        world: &mut World,
        (content, subjects): (&Content, &[Subject]),
        cue: Option<&Cue>,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let is_down = matches!(self.ragdoll.state(), State::Fallen | State::GettingUp);
        if is_down {
            self.toucher.stop();
            self.toucher.drop_prop();
        }
        let (cue, find) =
            (cue.filter(|_| !is_down), |id: BodyId| subjects.iter().find(|subject| subject.id == id));
        self.reactor.intend(&mut self.ragdoll, cue, content, dt);
        let response = self.hug.as_ref().and_then(HugDetector::response);
        self.toucher.embrace = response.map(|(_, embrace)| embrace);
        if let Some(own) = find(self.ragdoll.id()) {
            let setting = Setting {
                world,
                content,
                own,
                partner: None,
                debug: self.toucher.debug,
                entered: Default::default(),
                dt,
            };
            self.toucher.answer(
                cue,
                &Setting { partner: cue.and_then(|cue| find(cue.from)), ..setting },
                &self.ragdoll,
            );
            self.answer_hug(
                &Setting { partner: response.and_then(|response| find(response.0)), ..setting },
                events,
            );
        } else {
            self.answered = None;
        }
        self.toucher.intend(&mut self.ragdoll, world, (content, subjects), dt, events);
    }

    fn answer_hug(&mut self, setting: &Setting, events: &mut Vec<Event>) {
        let partner = setting.partner.map(|partner| partner.id);
        if std::mem::replace(&mut self.answered, partner) == partner {
            return;
        }
        self.toucher.stop_hugging_back();
        if partner.is_some()
            && self.toucher.current() != Some((HUG_TOUCH, partner))
            && let Err(refusal) = self.toucher.hug_back(HUG_TOUCH, setting, &self.ragdoll)
        {
            events.push(Event::TouchRefused { touch: HUG_TOUCH.to_owned(), refusal });
        }
    }
}
