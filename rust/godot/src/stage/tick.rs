//! Runs the tick: gather from the nodes, step each stage, publish.
//!
//! It is a deferred handler of `SceneTree.physics_frame`. That puts it after every node's
//! `_physics_process` and before Godot's own physics step, with no node of ours on the call stack,
//! so a signal's handler is free to call, move or free any of them.

use super::monitors::{Phase, timed};
use super::{WorldSimulation, monitors, outbox, registry, signals, stages};
use crate::bridge::meshes;
use embrace_sim::Simulation;
use godot::classes::Engine;
use godot::prelude::*;
use std::time::Instant;

/// Ticks between surveys for the planner, where those cannot be made on demand.
const SURVEY_TICKS: u64 = 16;

pub(super) fn run() {
    monitors::begin_tick();
    registry::settle_departures();
    let entries = registry::entries();
    let (present, mut tick_length) = (|| entries.iter().filter(|entry| entry.is_present()), None);
    timed(Phase::Gather, || present().for_each(|entry| entry.gather(&mut tick_length)));
    // The end of something must come before its next start.
    outbox::flush();
    timed(Phase::Level, meshes::index_ahead);
    let mut emissions = Vec::new();
    for stage in stages() {
        step(&mut stage.borrow_mut(), &mut emissions);
    }
    timed(Phase::Publish, || present().for_each(|entry| entry.publish()));
    emissions.into_iter().for_each(signals::PendingSignal::emit);
    outbox::flush();
}

fn step(stage: &mut WorldSimulation, emissions: &mut Vec<signals::PendingSignal>) {
    let Some(dt) = stage.due.take().and_then(Simulation::step_length) else { return };
    let WorldSimulation { sim, level, regions, .. } = stage;
    timed(Phase::Level, || {
        regions.extend(sim.body_bounds(dt));
        for (region, attention) in regions.drain(..) {
            level.mirror(&mut sim.world, region, attention, dt);
        }
        if Engine::singleton().get_physics_frames().is_multiple_of(SURVEY_TICKS)
            && crate::settings::is_physics_threaded()
        {
            let surveyed: Vec<_> = sim.surveyed_bounds().collect();
            surveyed.into_iter().for_each(|region| level.survey(&mut sim.world, region, dt));
        }
    });
    let mut start = Instant::now();
    sim.step_observed(dt, |ended| {
        let before = std::mem::replace(&mut start, Instant::now());
        monitors::spend(
            [Phase::Drive, Phase::Solve, Phase::Sense, Phase::Soft][ended as usize],
            start - before,
        );
    });
    timed(Phase::Level, || level.publish(&mut sim.world));
    for (id, event) in sim.drain_events().collect::<Vec<_>>() {
        signals::translate(id, event, None, stage, emissions);
    }
}
