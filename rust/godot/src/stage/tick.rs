//! Runs the tick: gather from the nodes, step each stage, publish.
//!
//! It is a deferred handler of `SceneTree.physics_frame`. That puts it after every node's
//! `_physics_process` and before Godot's own physics step, with no node of ours on the call stack,
//! so a signal's handler is free to call, move or free any of them.

use super::monitors::{Phase, timed};
use super::{Stage, monitors, signals, stages};
use embrace_sim::Simulation;
use godot::classes::notify::Node3DNotification;
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, SceneTree};
use godot::obj::{AsDyn, WithBaseField};
use godot::prelude::*;
use std::cell::RefCell;

/// Ticks between surveys for the planner, where those cannot be made on demand.
const SURVEY_TICKS: u64 = 16;

/// The order in which members gather.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Moves the nodes that bodies follow.
    Mover,
    Body,
    /// Works on a body, which has to exist first.
    Behaviour,
}

/// A node that takes part in the tick.
pub trait Member {
    fn rank(&self) -> Rank {
        Rank::Body
    }

    /// Hands the node's settings and poses to its stage, and joins that first if need be.
    fn gather(&mut self, dt: f32);

    /// Called after the step, and before any signal.
    fn publish(&mut self) {}

    fn leave(&mut self);
}

#[derive(Default)]
struct Roster {
    members: Vec<(Rank, DynGd<Node, dyn Member>)>,
    connection: Option<(Gd<SceneTree>, Callable)>,
}

thread_local! {
    static ROSTER: RefCell<Roster> = RefCell::default();
}

/// Every member passes its notifications on to this. Scripts cannot override those, as they can
/// `_ready` and `_physics_process`.
pub fn on_notification<T>(member: &mut T, what: Node3DNotification)
where
    T: Member + WithBaseField + Inherits<Node> + AsDyn<dyn Member>,
{
    match what {
        Node3DNotification::ENTER_WORLD if !Engine::singleton().is_editor_hint() => {
            join(member.rank(), member.to_gd().into_dyn().upcast());
        }
        Node3DNotification::EXIT_WORLD => {
            quit(member.to_gd().instance_id_unchecked());
            member.leave();
        }
        Node3DNotification::ENTER_TREE => {
            member.to_gd().upcast::<Node>().update_configuration_warnings();
        }
        _ => {}
    }
}

fn join(rank: Rank, node: DynGd<Node, dyn Member>) {
    ROSTER.with_borrow_mut(|roster| {
        if roster.connection.is_none() {
            let (mut tree, handler) = (node.get_tree(), Callable::from_fn("embrace_tick", |_| tick()));
            tree.connect_flags("physics_frame", &handler, ConnectFlags::DEFERRED);
            roster.connection = Some((tree, handler));
            monitors::add();
        }
        let place = roster.members.partition_point(|member| member.0 <= rank);
        roster.members.insert(place, (rank, node));
    });
}

fn quit(id: InstanceId) {
    ROSTER.with_borrow_mut(|roster| {
        roster.members.retain(|member| member.1.instance_id_unchecked() != id);
        if let Some((mut tree, handler)) = roster.connection.take_if(|_| roster.members.is_empty()) {
            tree.disconnect("physics_frame", &handler);
            monitors::remove();
        }
    });
}

fn tick() {
    monitors::begin_tick();
    let mut members: Vec<_> =
        ROSTER.with_borrow(|roster| roster.members.iter().map(|member| member.1.clone()).collect());
    let is_present = |node: &&mut DynGd<Node, dyn Member>| node.is_instance_valid() && node.is_inside_tree();
    for node in members.iter_mut().filter(is_present) {
        if node.can_process() {
            let dt = node.get_physics_process_delta_time() as f32;
            timed(Phase::Gather, || node.dyn_bind_mut().gather(dt));
        } else if !node.get_tree().is_paused() {
            // A disabled node leaves the world, as Godot's own bodies do.
            node.dyn_bind_mut().leave();
        }
    }
    let mut emissions = Vec::new();
    for stage in stages() {
        step(&mut stage.borrow_mut(), &mut emissions);
    }
    for node in members.iter_mut().filter(is_present) {
        timed(Phase::Publish, || node.dyn_bind_mut().publish());
    }
    emissions.into_iter().for_each(signals::Emission::emit);
}

fn step(stage: &mut Stage, emissions: &mut Vec<signals::Emission>) {
    let Some(dt) = stage.due.take().and_then(Simulation::step_length) else { return };
    let Stage { sim, level, .. } = stage;
    for region in sim.body_bounds().collect::<Vec<_>>() {
        timed(Phase::Level, || level.mirror(&mut sim.world, region, dt));
    }
    if Engine::singleton().get_physics_frames().is_multiple_of(SURVEY_TICKS)
        && crate::settings::is_physics_threaded()
    {
        sim.surveyed_bounds()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|region| level.survey(&mut sim.world, region, dt));
    }
    sim.step(dt);
    [Phase::Drive, Phase::Solve, Phase::Sense]
        .into_iter()
        .zip(sim.timings)
        .for_each(|(phase, time)| monitors::spend(phase, time));
    timed(Phase::Level, || level.publish(&mut sim.world));
    for (id, event) in sim.drain_events().collect::<Vec<_>>() {
        signals::translate(id, event, stage, emissions);
    }
}
