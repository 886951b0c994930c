//! A ragdoll together with what it does: its touches and its hugs.

use crate::body::ragdoll::{Ragdoll, RagdollView};
use crate::content::BodyResponse;
use crate::control::{BalanceLayer, GazeLayer, IdleLayer, Layer, LayerContext, LeadLayer, TickContext};
use crate::core::math::Pose;
use crate::interact::eye_clearance::ArmClearanceLayer;
use crate::interact::face::Face;
use crate::interact::feeling::{TouchResponseLayer, TouchSensor};
use crate::interact::give_way::GiveWayLayer;
use crate::interact::hand_hold::HandHoldLayer;
use crate::interact::hug::{HUG_TOUCH, HugParticipant, HugPhase, HugPostureLayer};
use crate::interact::offered_hand::OfferWatch;
use crate::interact::personal_space::PersonalSpaceLayer;
use crate::interact::reaction::{ReactionLayer, ReactionRequest};
use crate::interact::sharing::Sharing;
use crate::interact::touch::{TouchContext, Toucher};
use crate::physics::{BodyId, Bounds, BoundsExt, World};
use crate::{Event, Part, Side};

pub struct Character {
    pub ragdoll: Ragdoll,
    pub toucher: Toucher,
    /// The host adds and removes this.
    pub hug: Option<HugParticipant>,
    /// Likewise.
    pub face: Option<Face>,
    /// Whether it may answer a hand with each of [`BodyResponse::ALL`].
    pub responses: [bool; BodyResponse::ALL.len()],
    pub hand_hold: HandHoldLayer,
    pub(crate) sharing: Sharing,
    pub(crate) offer_watch: OfferWatch,
    personal_space: PersonalSpaceLayer,
    pub(super) touch_sensor: TouchSensor,
    pub(super) touch_response: TouchResponseLayer,
    idle: IdleLayer,
    give_way: GiveWayLayer,
    pub(super) reaction: ReactionLayer,
    pub(super) hug_posture: HugPostureLayer,
    arm_clearance: ArmClearanceLayer,
    gaze: GazeLayer,
    lead: LeadLayer,
    balance: BalanceLayer,
    added_layers: Vec<Box<dyn Layer>>,
    /// The partner whose hug has been answered, or has had its answer refused.
    answered: Option<BodyId>,
}

impl Character {
    pub(crate) fn new(ragdoll: Ragdoll) -> Self {
        let (toucher, touch_sensor, idle, reaction, hug_posture, arm_clearance, gaze, lead, balance) =
            Default::default();
        Self {
            ragdoll,
            toucher,
            hug: None,
            face: None,
            responses: [true; _],
            hand_hold: HandHoldLayer::default(),
            sharing: Sharing::default(),
            offer_watch: OfferWatch::default(),
            personal_space: PersonalSpaceLayer,
            touch_sensor,
            touch_response: TouchResponseLayer::default(),
            idle,
            give_way: GiveWayLayer::default(),
            reaction,
            hug_posture,
            arm_clearance,
            gaze,
            lead,
            balance,
            added_layers: Vec::new(),
            answered: None,
        }
    }

    /// The layers, in the order in which they add to the control target.
    fn layers(&mut self) -> (&mut Ragdoll, impl Iterator<Item = &mut dyn Layer>) {
        let posing: [&mut dyn Layer; _] = [
            &mut self.idle,
            &mut self.give_way,
            &mut self.reaction,
            &mut self.touch_response,
            &mut self.hug_posture,
            &mut self.hand_hold,
            &mut self.toucher,
            &mut self.personal_space,
        ];
        let face = self.face.iter_mut().map(|face| face as &mut dyn Layer);
        let added = self.added_layers.iter_mut().map(|layer| &mut **layer as &mut dyn Layer);
        // These settle what the others have asked for.
        let owners: [&mut dyn Layer; _] =
            [&mut self.arm_clearance, &mut self.gaze, &mut self.lead, &mut self.balance];
        (&mut self.ragdoll, posing.into_iter().chain(face).chain(added).chain(owners))
    }

    /// Forgets all that its behaviours had under way, as it becomes a copy or stops being one.
    pub(crate) fn restart_behaviours(&mut self) {
        self.toucher.forget_orders();
        (
            self.hand_hold,
            self.touch_response,
            self.give_way,
            self.reaction,
            self.hug_posture,
            self.gaze,
            self.answered,
        ) = Default::default();
    }

    /// Adds a behaviour, which has its say after the touch, and before the gaze and balance.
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
        self.close_hug(events);
        self.sharing.replica.iter_mut().for_each(|replica| {
            events.append(&mut replica.events);
            replica.ongoing.adopt([], events);
        });
        self.toucher.close_events(events);
        self.release_hand(events);
        let mut of_body = Vec::new();
        self.ragdoll.close_events(is_leaving, &mut of_body);
        events.extend(of_body.into_iter().map(Event::Body));
    }

    /// Ends its hug at once, and reports that. A copy's own detector has reported no start.
    pub fn close_hug(&mut self, events: &mut Vec<Event>) {
        let mut unreported = Vec::new();
        let ended = if self.is_replica() { &mut unreported } else { events };
        self.hug.iter_mut().for_each(|hug| hug.detector.close_events(ended));
    }

    /// Stops its order, or with none lets go of a hand.
    pub fn stop(&mut self) {
        if self.toucher.current().is_none() {
            self.hand_hold.let_go();
        }
        self.toucher.stop();
    }

    /// Ends any holding of hands, and reports that.
    pub fn release_hand(&mut self, events: &mut Vec<Event>) {
        self.hand_hold.end();
        events.append(&mut self.hand_hold.events);
    }

    /// The bodies that it has to see in the coming tick.
    pub(crate) fn snapshots(&self) -> impl Iterator<Item = BodyId> {
        let (own, hug) = (self.ragdoll.id(), self.hug.as_ref().and_then(HugParticipant::request));
        let hugged = hug.filter(|hug| hug.phase == HugPhase::Closed).map(|hug| [own, hug.partner]);
        self.toucher.snapshots(own).chain(hugged.into_iter().flatten())
    }

    /// Whether no layer has work, and it has nothing to do with a hug.
    pub(crate) fn is_idle(&mut self) -> bool {
        self.layers().1.all(|layer| layer.is_idle())
            && self.hug.as_ref().is_none_or(|hug| hug.reach().is_none())
    }

    /// Where it keeps others awake.
    pub(crate) fn wake_region(&self, world: &World) -> Option<Bounds> {
        let reach = self.hug.as_ref().and_then(HugParticipant::reach);
        reach.map(|reach| self.ragdoll.bounds(world).grown(reach)).or_else(|| self.ragdoll.wake_region(world))
    }

    /// Decides what to answer, and has each layer add to the control target. `reaction` is what someone who touches it asks.
    pub(crate) fn control(
        &mut self,
        TickContext { world, content, snapshots, bodies, bystanders, dt }: TickContext,
        reaction: Option<&ReactionRequest>,
        events: &mut Vec<Event>,
    ) {
        let Some(view) = self.ragdoll.view() else { return };
        if self.is_replica() {
            // It still carries its own prop, which then goes where its hands are told to.
            let context = LayerContext {
                ragdoll: &view,
                content,
                dt,
                gaze_yaw: 0.0,
                world,
                snapshots,
                bodies,
                bystanders,
            };
            self.idle.apply(&context, self.ragdoll.target_mut());
            self.toucher.apply(&context, self.ragdoll.target_mut());
            return self.toucher.events.clear();
        }
        let is_down = !view.is_upright();
        if is_down {
            self.toucher.stop();
            self.toucher.drop_prop();
        }
        let reaction = reaction.filter(|_| !is_down);
        self.reaction.asked = reaction.cloned();
        self.hug_posture.request =
            self.hug.as_ref().and_then(HugParticipant::request).copied().filter(|_| !is_down);
        (self.hug_posture.embraced, self.hug_posture.is_kissing) =
            (self.toucher.embraced_player(), self.toucher.is_kissing());
        self.hug_posture.is_held = self.hug.as_ref().is_some_and(HugParticipant::is_held);
        self.give_way.expects_hug = self.hug_posture.is_held
            || self.hug_posture.request.is_some_and(|hug| hug.phase != HugPhase::Declined);
        self.give_way.destination = self.toucher.destination();
        self.hug_posture.is_giving_way = self.give_way.is_passing();
        self.arm_clearance.on_face = Side::BOTH.map(|side| self.toucher.on_head(side));
        let context = LayerContext {
            ragdoll: &view,
            content,
            dt,
            gaze_yaw: self.gaze.yaw(),
            world,
            snapshots,
            bodies,
            bystanders,
        };
        self.answer(&context, reaction, events);
        self.toucher.pass_hand_on(&context).into_iter().for_each(|joined| self.hand_hold.begin(joined));
        (self.hand_hold.busy, self.hand_hold.leads) =
            (Side::BOTH.map(|side| self.toucher.uses(side)), self.toucher.is_walking_on_its_own());
        let (ragdoll, layers) = self.layers();
        layers.for_each(|layer| layer.reserve(ragdoll.target_mut()));
        let (ragdoll, layers) = self.layers();
        let root = ragdoll.target_mut().root();
        layers.for_each(|layer| layer.apply(&context, ragdoll.target_mut()));
        let step = ragdoll.target_mut().root().translation - root.translation;
        if let Some(hug) = &mut self.hug {
            let given_ground = &mut hug.detector.given_ground;
            (given_ground.step, given_ground.is_yielding) = (step, self.hug_posture.is_leaning());
            let requested = hug.request().map(|request| request.partner);
            if let Some(partner) =
                self.toucher.embrace_partner().or(requested).or(self.hug_posture.last_held())
            {
                let cap = hug.squeeze_cap(view.id, partner);
                self.ragdoll.target_mut().contacts.cap_force(view.handle(Part::Chest), cap);
            }
        }
        events.append(&mut self.hand_hold.events);
        events.append(&mut self.toucher.events);
    }

    /// Gives a mutual touch or a hug back.
    fn answer(
        &mut self,
        context: &LayerContext,
        reaction: Option<&ReactionRequest>,
        events: &mut Vec<Event>,
    ) {
        self.toucher.hug = self.hug_posture.request.filter(|hug| hug.phase == HugPhase::Closed);
        let Some(touched) = TouchContext::new(context, reaction.map(|reaction| reaction.from)) else {
            return self.answered = None;
        };
        let touched = TouchContext { debug: self.toucher.debug, ..touched };
        self.toucher.answer(reaction, &touched, context.ragdoll);
        let partner = self.hug_posture.request.and_then(|hug| context.snapshot(hug.partner));
        self.answer_hug(&TouchContext { partner, ..touched }, context.ragdoll, events);
    }

    fn answer_hug(&mut self, context: &TouchContext, ragdoll: &RagdollView, events: &mut Vec<Event>) {
        let hug = self.toucher.hug.filter(|_| context.partner.is_some());
        let partner = hug.map(|hug| hug.partner);
        if std::mem::replace(&mut self.answered, partner) == partner {
            return;
        }
        self.toucher.stop_hugging_back();
        if let Some(hug) = hug
            && !self.toucher.embraces(hug.partner)
            && let Err(refusal) = self.toucher.hug_back(HUG_TOUCH, &hug, context, ragdoll)
        {
            events.push(Event::TouchRefused { touch: HUG_TOUCH.to_owned(), refusal });
        }
    }
}
