//! Turns the sim's events into signals, which are emitted once nothing is borrowed.

use super::{body_node, owner_node};
use crate::bridge::Level;
use crate::convert::vector3;
use crate::nodes::{HugDetector, TouchInteraction, child_of_type};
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

pub(super) fn translate(id: BodyId, event: Event, level: &Level, emissions: &mut Vec<Emission>) {
    let Some(body) = body_node(id) else { return };
    let own = Some(body.instance_id());
    let toucher = || child_of_type::<TouchInteraction>(&body).map(|node| node.instance_id());
    let detector = || child_of_type::<HugDetector>(&body).map(|node| node.instance_id());
    let node = |owner| Argument::Node(owner_node(owner, level));
    let part_name = |owner| name(if let Owner::Part(_, part) = owner { part.name() } else { "" });
    let partner = |id| node(Owner::Part(id, Part::Chest));
    let contact = |part: Part, other: Owner| vec![name(part.name()), node(other), part_name(other)];
    let (emitter, signal, arguments) = match event {
        Event::ContactStarted { part, other } => (own, "contact_started", contact(part, other)),
        Event::ContactEnded { part, other } => (own, "contact_ended", contact(part, other)),
        Event::Grabbed { part, other } => (own, "grabbed", contact(part, other)),
        Event::Released { part, other } => (own, "released", contact(part, other)),
        Event::Tugged { by, force } => {
            (own, "tugged", vec![node(by), part_name(by), Argument::Value(vector3(force).to_variant())])
        }
        Event::Detached { by } => (own, "detached", vec![node(by), part_name(by)]),
        Event::TouchStarted { touch } => (toucher(), "started", vec![name(&touch)]),
        Event::TouchContactMade { touch } => (toucher(), "contact_made", vec![name(&touch)]),
        Event::TouchFinished { touch, outcome } => {
            (toucher(), "finished", vec![name(&touch), name(outcome.name())])
        }
        Event::TouchRefused { touch, refusal } => {
            return emissions.extend(toucher().map(|emitter| Emission::refused(emitter, &touch, &refusal)));
        }
        Event::HugStarted { partner: id } => (detector(), "hug_started", vec![partner(id)]),
        Event::HugEnded { partner: id, duration } => {
            (detector(), "hug_ended", vec![partner(id), Argument::Value(duration.to_variant())])
        }
        Event::Recovered => {
            let message = "its simulation went non-finite and was reset. Check for extreme masses, scales or forces near it.";
            return report::error(&body.upcast(), message);
        }
    };
    emissions.extend(emitter.map(|emitter| Emission { emitter, signal, arguments }));
}
