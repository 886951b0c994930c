//! A ragdoll together with what it does: its touches and its hugs.

use crate::Event;
use crate::body::ragdoll::{Ragdoll, RagdollView, State};
use crate::core::math::Pose;
use crate::interact::control::{
    HugPhase, HugPosture, Layer, LayerContext, ReactionLayer, ReactionRequest, TickContext,
};
use crate::interact::hug::{HUG_TOUCH, HugDetector};
use crate::interact::touch::{TouchContext, TouchSensor, Toucher};
use crate::physics::{BodyId, Bounds, BoundsExt, World};

pub struct Character {
    pub ragdoll: Ragdoll,
    pub toucher: Toucher,
    /// The host adds and removes this.
    pub hug: Option<HugDetector>,
    pub(crate) feel: TouchSensor,
    reaction: ReactionLayer,
    hug_posture: HugPosture,
    added_layers: Vec<Box<dyn Layer>>,
    /// The partner whose hug has been answered, or has had its answer refused.
    answered: Option<BodyId>,
}

impl Character {
    pub(crate) fn new(ragdoll: Ragdoll) -> Self {
        let (toucher, feel, reaction, hug_posture) = Default::default();
        Self {
            ragdoll,
            toucher,
            hug: None,
            feel,
            reaction,
            hug_posture,
            added_layers: Vec::new(),
            answered: None,
        }
    }

    /// The layers, in the order in which they add to the control target.
    fn layers(&mut self) -> (&mut Ragdoll, impl Iterator<Item = &mut dyn Layer>) {
        let built_in: [&mut dyn Layer; _] = [&mut self.reaction, &mut self.hug_posture, &mut self.toucher];
        let added = self.added_layers.iter_mut().map(|layer| &mut **layer as &mut dyn Layer);
        (&mut self.ragdoll, built_in.into_iter().chain(added))
    }

    /// Adds a behaviour, which has its say after those that are there.
    pub fn add_layer(&mut self, layer: impl Layer + 'static) {
        self.added_layers.push(Box::new(layer));
    }

    /// Whether it is solved in this tick.
    pub(crate) fn is_awake(&self) -> bool {
        !self.ragdoll.is_low_lod() && !self.ragdoll.is_suspended()
    }

    /// Takes what its behaviours remember of the world along with its floor.
    pub(crate) fn shift(&mut self, by: Pose) {
        if by != Pose::IDENTITY {
            self.layers().1.for_each(|layer| layer.shift(by));
        }
    }

    /// Ends its hug, its touch and its contacts, and reports that. It does the same for a fall if it `is_leaving`.
    pub fn close_events(&mut self, is_leaving: bool, events: &mut Vec<Event>) {
        self.hug.iter_mut().for_each(|hug| hug.close_events(events));
        self.toucher.close_events(events);
        let mut of_body = Vec::new();
        self.ragdoll.close_events(is_leaving, &mut of_body);
        events.extend(of_body.into_iter().map(Event::Body));
    }

    /// The bodies that it has to see in the coming tick.
    pub(crate) fn snapshots(&self) -> impl Iterator<Item = BodyId> {
        let (own, embrace) = (self.ragdoll.id(), self.hug.as_ref().and_then(HugDetector::embrace));
        let in_hug_posture = (embrace.is_some() || !self.hug_posture.is_idle()).then_some(own);
        self.toucher.snapshots(own).chain(in_hug_posture).chain(embrace.map(|embrace| embrace.partner))
    }

    /// Whether no layer has work, and it has nothing to do with a hug.
    pub(crate) fn is_idle(&mut self) -> bool {
        self.layers().1.all(|layer| layer.is_idle())
            && self.hug.as_ref().is_none_or(|hug| hug.reach().is_none())
    }

    /// Where it keeps others awake.
    pub(crate) fn wake_region(&self, world: &World) -> Option<Bounds> {
        let reach = self.hug.as_ref().and_then(HugDetector::reach);
        reach.map(|reach| self.ragdoll.bounds(world).grown(reach)).or_else(|| self.ragdoll.wake_region(world))
    }

    /// Decides what to answer, and has each layer add to the control target. `reaction` is what someone who touches it asks.
    pub(crate) fn control(
        &mut self,
        world: &World,
        TickContext { content, snapshots, bystanders, dt }: TickContext,
        reaction: Option<&ReactionRequest>,
        events: &mut Vec<Event>,
    ) {
        let Some(view) = self.ragdoll.view() else { return };
        let is_down = matches!(view.state, State::Fallen | State::GettingUp);
        if is_down {
            self.toucher.stop();
            self.toucher.drop_prop();
        }
        let mut context = LayerContext {
            ragdoll: &view,
            content,
            dt,
            world,
            snapshots,
            bystanders,
            reaction: reaction.filter(|_| !is_down),
            hug: self.hug.as_ref().and_then(HugDetector::embrace).copied().filter(|_| !is_down),
            free_arms: [true; 2],
            debug: self.toucher.debug,
        };
        self.answer(&context, events);
        context.free_arms = self.toucher.free_arms();
        let (ragdoll, layers) = self.layers();
        ragdoll.control(|control| layers.for_each(|layer| layer.apply(&context, control)));
        events.append(&mut self.toucher.events);
    }

    /// Gives a mutual touch or a hug back.
    fn answer(&mut self, context: &LayerContext, events: &mut Vec<Event>) {
        self.toucher.embrace = context.hug.filter(|hug| hug.greeting == HugPhase::Closed);
        let Some(touched) = context.touch_context(context.reaction.map(|reaction| reaction.from)) else {
            return self.answered = None;
        };
        self.toucher.answer(context.reaction, &touched, context.ragdoll);
        let partner = context.hug.and_then(|hug| context.snapshot(hug.partner));
        self.answer_hug(&TouchContext { partner, ..touched }, context.ragdoll, events);
    }

    fn answer_hug(&mut self, context: &TouchContext, ragdoll: &RagdollView, events: &mut Vec<Event>) {
        let embrace = self.toucher.embrace.filter(|_| context.partner.is_some());
        let partner = embrace.map(|embrace| embrace.partner);
        if std::mem::replace(&mut self.answered, partner) == partner {
            return;
        }
        self.toucher.stop_hugging_back();
        if let Some(embrace) = embrace
            && self.toucher.current() != Some((HUG_TOUCH, partner))
            && let Err(refusal) = self.toucher.hug_back(HUG_TOUCH, &embrace, context, ragdoll)
        {
            events.push(Event::TouchRefused { touch: HUG_TOUCH.to_owned(), refusal });
        }
    }
}
