//! Turns the sim's events into signals, which are emitted once nothing is borrowed.

use super::{WorldSimulation, body_node, outbox, owner_node};
use crate::convert::{transform, vector3};
use crate::nodes::{ActiveRagdoll, HugDetector, TouchInteraction, child_of_type};
use crate::report;
use embrace_sim::body::BodyEvent;
use embrace_sim::interact::touch::Refusal;
use embrace_sim::physics::{BodyId, Owner};
use embrace_sim::{Event, Part, Side};
use godot::prelude::*;

/// A node is held by its id, since an earlier signal's handler may free it.
enum Argument {
    Value(Variant),
    Node(Option<InstanceId>),
}

pub struct PendingSignal {
    emitter: InstanceId,
    signal: &'static str,
    arguments: Vec<Argument>,
    /// Those who are called directly if the emitter has been freed.
    listeners: Vec<Callable>,
}

impl PendingSignal {
    pub fn refused(emitter: InstanceId, touch: &str, refusal: &Refusal) -> Self {
        let message = Argument::Value(refusal.to_string().to_variant());
        Self::new(emitter, "refused", vec![name(touch), name(refusal.code()), message])
    }

    fn new(emitter: InstanceId, signal: &'static str, arguments: Vec<Argument>) -> Self {
        Self { emitter, signal, arguments, listeners: Vec::new() }
    }

    pub fn with_values(emitter: InstanceId, signal: &'static str, values: &[Variant]) -> Self {
        Self::new(emitter, signal, values.iter().cloned().map(Argument::Value).collect())
    }

    /// One whose first argument is a node.
    pub fn about(
        emitter: InstanceId,
        signal: &'static str,
        node: Option<InstanceId>,
        values: &[Variant],
    ) -> Self {
        let values = values.iter().cloned().map(Argument::Value);
        Self::new(emitter, signal, [Argument::Node(node)].into_iter().chain(values).collect())
    }

    pub(super) fn with_listeners(mut self) -> Self {
        if let Ok(emitter) = Gd::<Object>::try_from_instance_id(self.emitter) {
            let connections = emitter.get_signal_connection_list(self.signal);
            self.listeners.extend(
                connections.iter_shared().filter_map(|connection| connection.get("callable")?.try_to().ok()),
            );
        }
        self
    }

    pub fn emit(self) {
        let value = |argument: &Argument| match argument {
            Argument::Value(value) => value.clone(),
            Argument::Node(id) => id.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok()).to_variant(),
        };
        let arguments = || self.arguments.iter().map(value).collect::<Vec<Variant>>();
        match Gd::<Object>::try_from_instance_id(self.emitter) {
            Ok(mut emitter) => _ = emitter.emit_signal(self.signal, &arguments()),
            Err(_) => self
                .listeners
                .iter()
                .filter(|listener| listener.is_valid())
                .for_each(|listener| drop(listener.call(&arguments()))),
        }
    }
}

fn name(text: &str) -> Argument {
    Argument::Value(StringName::from(text).to_variant())
}

/// Empty for the middle.
fn side_name(side: Option<Side>) -> Argument {
    name(side.map_or("", |side| side.pick("left", "right")))
}

/// Signals events that have come about between ticks. With an `emitter`, they are all that node's.
pub(super) fn post_events(
    id: BodyId,
    events: Vec<Event>,
    emitter: Option<InstanceId>,
    stage: &WorldSimulation,
) {
    let mut emissions = Vec::new();
    events.into_iter().for_each(|event| translate(id, event, emitter, stage, &mut emissions));
    emissions.into_iter().for_each(outbox::post);
}

pub(super) fn translate(
    id: BodyId,
    event: Event,
    given: Option<InstanceId>,
    stage: &WorldSimulation,
    emissions: &mut Vec<PendingSignal>,
) {
    let Some(body) = body_node(id) else { return };
    let own = Some(body.instance_id());
    let toucher = || child_of_type::<TouchInteraction>(&body).map(|node| node.instance_id());
    let detector = || child_of_type::<HugDetector>(&body).map(|node| node.instance_id());
    let node = |owner| Argument::Node(owner_node(owner, &stage.level));
    let part_name = |owner| match owner {
        Owner::Part(id, part) => name(
            stage.sim.character(id).map_or(part.name(), |character| character.ragdoll.blueprint().name(part)),
        ),
        Owner::Scenery(_) => name(""),
    };
    let partner = |id| node(Owner::Part(id, Part::Chest));
    let contact =
        |part: Part, other: Owner| vec![part_name(Owner::Part(id, part)), node(other), part_name(other)];
    let vector = |vector| Argument::Value(vector3(vector).to_variant());
    let (emitter, signal, arguments) = match event {
        Event::Body(BodyEvent::ContactStarted { part, other }) => {
            (own, "contact_started", contact(part, other))
        }
        Event::Body(BodyEvent::ContactEnded { part, other }) => (own, "contact_ended", contact(part, other)),
        Event::Body(BodyEvent::Impacted { part, other, position, normal, speed }) => (
            own,
            "impacted",
            vec![
                part_name(Owner::Part(id, part)),
                node(other),
                vector(position),
                vector(normal),
                Argument::Value(speed.to_variant()),
            ],
        ),
        Event::Body(BodyEvent::Grabbed { part, other }) => (own, "grabbed", contact(part, other)),
        Event::Body(BodyEvent::Released { part, other }) => (own, "released", contact(part, other)),
        Event::Body(BodyEvent::Tugged { by, force }) => {
            (own, "tugged", vec![node(by), part_name(by), vector(force)])
        }
        Event::Body(BodyEvent::Detached { by }) => (own, "detached", vec![node(by), part_name(by)]),
        Event::Body(BodyEvent::Staggered { direction }) => (own, "staggered", vec![vector(direction)]),
        Event::Body(BodyEvent::Fell { direction }) => (own, "fell", vec![vector(direction)]),
        Event::Body(BodyEvent::Stepped { side, position, speed }) => (
            own,
            "stepped",
            vec![name(side.foot().name()), vector(position), Argument::Value(speed.to_variant())],
        ),
        Event::Body(BodyEvent::GotUp) => (own, "got_up", Vec::new()),
        Event::Body(BodyEvent::GetUpClipWanted { from_back }) => {
            let clip = body
                .try_cast::<ActiveRagdoll>()
                .ok()
                .and_then(|mut ragdoll| ragdoll.bind_mut().begin_get_up_clip(from_back));
            return clip.into_iter().for_each(|(mut player, clip)| {
                drop(player.call_deferred("play", &[clip.to_variant(), 0.0.to_variant()]))
            });
        }
        Event::TouchStarted { touch } => (toucher(), "started", vec![name(&touch)]),
        Event::ApproachWanted { touch, motion } => {
            let character = body
                .clone()
                .try_cast::<ActiveRagdoll>()
                .ok()
                .and_then(|ragdoll| ragdoll.bind().character_node());
            let destination = character.map(|character| transform(motion) * character.get_global_transform());
            (
                toucher(),
                "approach_requested",
                vec![name(&touch), Argument::Value(destination.unwrap_or_default().to_variant())],
            )
        }
        Event::TouchContactMade { touch } => (toucher(), "contact_made", vec![name(&touch)]),
        Event::TouchFinished { touch, outcome } => {
            (toucher(), "finished", vec![name(&touch), name(outcome.name())])
        }
        Event::TouchRefused { touch, refusal } => {
            return emissions
                .extend(toucher().map(|emitter| PendingSignal::refused(emitter, &touch, &refusal)));
        }
        Event::Touched { zone, side, by } => (
            if stage.sim.player(id).is_some() { own } else { toucher() },
            "touched",
            vec![name(&zone), side_name(side), partner(by)],
        ),
        Event::TouchFelt { zone, side, by, gesture, force } => (
            toucher(),
            "touch_felt",
            vec![
                name(&zone),
                side_name(side),
                partner(by),
                name(gesture.name()),
                Argument::Value(force.to_variant()),
            ],
        ),
        Event::HandOffered { touch, side, by } => {
            (toucher(), "hand_offered", vec![name(touch), side_name(Some(side)), partner(by)])
        }
        Event::HandHoldStarted { partner: id } => (toucher(), "hand_hold_started", vec![partner(id)]),
        Event::HandHoldEnded { partner: id } => (toucher(), "hand_hold_ended", vec![partner(id)]),
        Event::InvitationLapsed { partner: id } => (detector(), "invitation_lapsed", vec![partner(id)]),
        Event::Eyes { are_closed } => {
            (toucher(), "eyes_changed", vec![Argument::Value(are_closed.to_variant())])
        }
        Event::TouchCorrected(correction) => {
            return godot_print!("TouchInteraction of \"{}\": {correction}.", body.get_path());
        }
        Event::HugStarted { partner: id } => (detector(), "hug_started", vec![partner(id)]),
        Event::HugEnded { partner: id, duration } => {
            (detector(), "hug_ended", vec![partner(id), Argument::Value(duration.to_variant())])
        }
        Event::HugDeclined { partner: id } => (detector(), "hug_declined", vec![partner(id)]),
        Event::GestureDetected { gesture, partner: id } => {
            (detector(), "gesture_detected", vec![name(gesture.name()), partner(id)])
        }
        Event::GestureMade { gesture, partner: id } => {
            (detector(), "gesture_made", vec![name(gesture.name()), partner(id)])
        }
        Event::Body(BodyEvent::Recovered) => {
            let message = "its simulation went non-finite and was reset. Check for extreme masses, scales or forces near it.";
            return report::error(&body.upcast(), message);
        }
    };
    emissions.extend(given.or(emitter).map(|emitter| PendingSignal::new(emitter, signal, arguments)));
}
