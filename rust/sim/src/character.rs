//! A ragdoll together with what it does: its touches and its hugs.

use crate::Event;
use crate::content::Content;
use crate::hug::{HUG_TOUCH, HugDetector};
use crate::ragdoll::{Ragdoll, State};
use crate::touch::Toucher;
use crate::world::{BodyId, Figure, World};

pub struct Character {
    pub ragdoll: Ragdoll,
    pub toucher: Toucher,
    /// The host adds and removes this.
    pub hug: Option<HugDetector>,
    /// The partner whose hug has been answered, or has had its answer refused.
    answered: Option<BodyId>,
}

impl Character {
    pub(crate) fn new(ragdoll: Ragdoll) -> Self {
        Self { ragdoll, toucher: Toucher::default(), hug: None, answered: None }
    }

    /// Edits the target pose.
    pub(crate) fn intend(
        &mut self,
        world: &World,
        content: &Content,
        figures: &[Figure],
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        if matches!(self.ragdoll.state(), State::Fallen | State::GettingUp) {
            self.toucher.stop();
        }
        self.answer_hug(world, content, figures, events);
        self.toucher.intend(&mut self.ragdoll, content, world, figures, dt, events);
    }

    fn answer_hug(&mut self, world: &World, content: &Content, figures: &[Figure], events: &mut Vec<Event>) {
        let response = self.hug.as_ref().and_then(HugDetector::response);
        let partner = response.map(|(partner, _)| partner);
        self.toucher.embrace = response.map(|(_, embrace)| embrace);
        let is_hugging = |toucher: &Toucher, partner| toucher.current() == Some((HUG_TOUCH, partner));
        let before = std::mem::replace(&mut self.answered, partner);
        if before == partner {
            return;
        }
        if before.is_some_and(|before| is_hugging(&self.toucher, before)) {
            self.toucher.stop();
        }
        if let Some(partner) = figures.iter().find(|figure| Some(figure.id) == partner)
            && !is_hugging(&self.toucher, partner.id)
            && let Some(own) = self.ragdoll.figure(world)
            && let Err(refusal) = self.toucher.start(HUG_TOUCH, content, world, [&own, partner])
        {
            events.push(Event::TouchRefused { touch: HUG_TOUCH.to_owned(), refusal });
        }
    }
}
