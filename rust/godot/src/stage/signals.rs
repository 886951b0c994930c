//! Turns the sim's events into signals, which are emitted once nothing is borrowed.

use super::{Link, Stage, body_node, owner_node};
use crate::convert::vector3;
use crate::nodes::{ActiveRagdoll, HugDetector, TouchInteraction, child_of_type};
use crate::report;
use embrace_sim::touch::Refusal;
use embrace_sim::world::{BodyId, Owner};
use embrace_sim::{Event, Part};
use godot::prelude::*;

/// A node is held by its id, since an earlier signal's handler may free it.
enum Argument {
    Value(Variant),
    Node(Option<InstanceId>),
}

pub struct Emission {
    emitter: InstanceId,
    signal: &'static str,
    arguments: Vec<Argument>,
}

impl Emission {
    pub fn refused(emitter: InstanceId, touch: &str, refusal: &Refusal) -> Self {
        let message = Argument::Value(refusal.to_string().to_variant());
        Self { emitter, signal: "refused", arguments: vec![name(touch), name(refusal.code()), message] }
    }

    pub fn emit(self) {
        let Ok(mut emitter) = Gd::<Object>::try_from_instance_id(self.emitter) else { return };
        let value = |argument: Argument| match argument {
            Argument::Value(value) => value,
            Argument::Node(id) => id.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok()).to_variant(),
        };
        emitter.emit_signal(self.signal, &self.arguments.into_iter().map(value).collect::<Vec<Variant>>());
    }
}

fn name(text: &str) -> Argument {
    Argument::Value(StringName::from(text).to_variant())
}

/// Signals an event of a body that is leaving its stage, once it has left.
pub fn farewell(link: &Link, event: Event) {
    let mut emissions = Vec::new();
    translate(link.id, event, &link.stage(), &mut emissions);
    for emission in emissions {
        let mut emission = Some(emission);
        Callable::from_fn("embrace_farewell", move |_| emission.take().into_iter().for_each(Emission::emit))
            .call_deferred(&[]);
    }
}

pub(super) fn translate(id: BodyId, event: Event, stage: &Stage, emissions: &mut Vec<Emission>) {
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
        Event::ContactStarted { part, other } => (own, "contact_started", contact(part, other)),
        Event::ContactEnded { part, other } => (own, "contact_ended", contact(part, other)),
        Event::Grabbed { part, other } => (own, "grabbed", contact(part, other)),
        Event::Released { part, other } => (own, "released", contact(part, other)),
        Event::Tugged { by, force } => (own, "tugged", vec![node(by), part_name(by), vector(force)]),
        Event::Detached { by } => (own, "detached", vec![node(by), part_name(by)]),
        Event::Staggered { direction } => (own, "staggered", vec![vector(direction)]),
        Event::Fell { direction } => (own, "fell", vec![vector(direction)]),
        Event::GotUp => (own, "got_up", Vec::new()),
        Event::GetUpClipWanted { from_back } => {
            let clip = body
                .try_cast::<ActiveRagdoll>()
                .ok()
                .and_then(|mut ragdoll| ragdoll.bind_mut().begin_get_up_clip(from_back));
            return clip.into_iter().for_each(|(mut player, clip)| {
                drop(player.call_deferred("play", &[clip.to_variant(), 0.0.to_variant()]))
            });
        }
        Event::TouchStarted { touch } => (toucher(), "started", vec![name(&touch)]),
        Event::TouchContactMade { touch } => (toucher(), "contact_made", vec![name(&touch)]),
        Event::TouchFinished { touch, outcome } => {
            (toucher(), "finished", vec![name(&touch), name(outcome.name())])
        }
        Event::TouchRefused { touch, refusal } => {
            return emissions.extend(toucher().map(|emitter| Emission::refused(emitter, &touch, &refusal)));
        }
        Event::Touched { zone, side, by } => (
            toucher(),
            "touched",
            vec![name(&zone), name(side.map_or("", |side| side.pick("left", "right"))), partner(by)],
        ),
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
        Event::Recovered => {
            let message = "its simulation went non-finite and was reset. Check for extreme masses, scales or forces near it.";
            return report::error(&body.upcast(), message);
        }
    };
    emissions.extend(emitter.map(|emitter| Emission { emitter, signal, arguments }));
}
