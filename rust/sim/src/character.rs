//! A ragdoll together with what it does: its touches and its hugs.

use crate::Event;
use crate::hug::{HUG_TOUCH, HugDetector};
use crate::math::Pose;
use crate::ragdoll::{Ragdoll, State};
use crate::touch::{Company, Cue, Feel, Greeting, Reactor, Setting, Toucher, Welcome};
use crate::world::{BodyId, Bounds, World};

pub struct Character {
    pub ragdoll: Ragdoll,
    pub toucher: Toucher,
    /// The host adds and removes this.
    pub hug: Option<HugDetector>,
    pub(crate) feel: Feel,
    reactor: Reactor,
    welcome: Welcome,
    /// The partner whose hug has been answered, or has had its answer refused.
    answered: Option<BodyId>,
}

impl Character {
    pub(crate) fn new(ragdoll: Ragdoll) -> Self {
        let (toucher, feel, reactor, welcome) = Default::default();
        Self { ragdoll, toucher, hug: None, feel, reactor, welcome, answered: None }
    }

    /// Whether it is solved in this tick.
    pub(crate) fn is_awake(&self) -> bool {
        !self.ragdoll.is_dozing() && !self.ragdoll.is_suspended()
    }

    /// Takes what its behaviours remember of the world along with its floor.
    pub(crate) fn shift(&mut self, by: Pose) {
        if by != Pose::IDENTITY {
            self.toucher.shift(by);
            self.reactor.shift(by);
        }
    }

    /// Ends its hug, its touch and its contacts, and reports that. It does the same for a fall if it `is_leaving`.
    pub fn close_events(&mut self, is_leaving: bool, events: &mut Vec<Event>) {
        self.hug.iter_mut().for_each(|hug| hug.close_events(events));
        self.toucher.close_events(events);
        self.ragdoll.close_events(is_leaving, events);
    }

    /// The bodies that it has to see in the coming tick.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = BodyId> {
        let (own, embrace) = (self.ragdoll.id(), self.hug.as_ref().and_then(HugDetector::embrace));
        let welcoming = (embrace.is_some() || !self.welcome.is_at_rest()).then_some(own);
        self.toucher.subjects(own).chain(welcoming).chain(embrace.map(|embrace| embrace.partner))
    }

    /// Whether it neither touches, nor reacts, nor has anything to do with a hug.
    pub(crate) fn is_idle(&self) -> bool {
        self.toucher.is_idle()
            && self.reactor.is_idle()
            && self.welcome.is_at_rest()
            && self.hug.as_ref().is_none_or(|hug| hug.reach().is_none())
    }

    /// Where it keeps others awake.
    pub(crate) fn stir(&self, world: &World) -> Option<Bounds> {
        let reach = self.hug.as_ref().and_then(HugDetector::reach);
        reach.map(|reach| self.ragdoll.bounds(world).grown(reach)).or_else(|| self.ragdoll.stir(world))
    }

    /// Edits the target pose. `cue` is what someone who touches it asks.
    pub(crate) fn intend(
        &mut self,
        world: &mut World,
        company: Company,
        cue: Option<&Cue>,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let Company { content, subjects, bystanders } = company;
        let is_down = matches!(self.ragdoll.state(), State::Fallen | State::GettingUp);
        if is_down {
            self.toucher.stop();
            self.toucher.drop_prop();
        }
        let (cue, find) =
            (cue.filter(|_| !is_down), |id: BodyId| subjects.iter().find(|subject| subject.id == id));
        self.reactor.intend(&mut self.ragdoll, cue, content, dt);
        let embrace = self.hug.as_ref().and_then(HugDetector::embrace).copied().filter(|_| !is_down);
        self.toucher.embrace = embrace.filter(|embrace| embrace.greeting == Greeting::Closed);
        if let Some(own) = find(self.ragdoll.id()) {
            let setting = Setting {
                world,
                content,
                own,
                partner: None,
                bystanders,
                debug: self.toucher.debug,
                entered: Default::default(),
                dt,
            };
            self.toucher.answer(
                cue,
                &Setting { partner: cue.and_then(|cue| find(cue.from)), ..setting },
                &self.ragdoll,
            );
            let setting = Setting { partner: embrace.and_then(|embrace| find(embrace.partner)), ..setting };
            self.answer_hug(&setting, events);
            self.welcome.intend(&mut self.ragdoll, embrace.as_ref(), &setting, self.toucher.free_arms());
        } else {
            self.answered = None;
        }
        if let Some(partner) = embrace.and_then(|embrace| find(embrace.partner)) {
            self.welcome.soften_legs(&self.ragdoll, partner, world);
        }
        self.toucher.intend(&mut self.ragdoll, world, company, dt, events);
    }

    fn answer_hug(&mut self, setting: &Setting, events: &mut Vec<Event>) {
        let embrace = self.toucher.embrace.filter(|_| setting.partner.is_some());
        let partner = embrace.map(|embrace| embrace.partner);
        if std::mem::replace(&mut self.answered, partner) == partner {
            return;
        }
        self.toucher.stop_hugging_back();
        if let Some(embrace) = embrace
            && self.toucher.current() != Some((HUG_TOUCH, partner))
            && let Err(refusal) = self.toucher.hug_back(HUG_TOUCH, &embrace, setting, &self.ragdoll)
        {
            events.push(Event::TouchRefused { touch: HUG_TOUCH.to_owned(), refusal });
        }
    }
}
