//! How long each touch takes to make contact, from 0.75 m in front.

use crate::content::shipped_content;
use crate::landing::{PARTNER, TOUCHER};
use crate::touches::{Case, cases, load_rigs};
use crate::{Result, in_parallel};
use embrace_sim::Event;
use embrace_sim::authoring::DT;
use embrace_sim::content::Content;
use embrace_sim::core::math::yaw_of;
use embrace_sim::interact::touch::Order;
use std::path::Path;
use std::sync::Arc;

/// It has walked round if it ends this many radians round its partner.
const ROUND: f32 = 1.0;

/// The medians' targets in seconds, without a walk round and with one.
const TARGETS: [f32; 2] = [1.5, 4.0];

/// The seconds until it has stopped walking and until contact, and whether it walked round.
fn time(case: &Case, content: &Arc<Content>) -> Option<([f32; 2], bool)> {
    let (mut scene, mut walked) = (case.scene(content), 0.0);
    scene.sim.start(TOUCHER, Order::Touch { name: case.touch, in_place: false }, Some(PARTNER)).ok()?;
    let seconds = (1..(15.0 / DT) as usize).map(|tick| tick as f32 * DT).find(|seconds| {
        scene.tick();
        if scene.ragdoll(TOUCHER).is_walking() {
            walked = *seconds;
        }
        scene
            .events
            .iter()
            .any(|(id, event)| *id == TOUCHER && matches!(event, Event::TouchContactMade { .. }))
    })?;
    let [own, other] = [TOUCHER, PARTNER].map(|id| scene.ragdoll(id).place().centre);
    Some(([walked, seconds], yaw_of(own - other).abs() > ROUND))
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f32::NAN)
}

pub fn run(folder: &Path) -> Result<bool> {
    let (content, rigs, mut all) = (shipped_content()?, load_rigs(folder)?, Vec::new());
    println!(
        "| Touch | Made | After a walk round | Median seconds of steps | To contact |\n|---|---|---|---|---|"
    );
    for (touch, _) in content.touches.iter().filter(|(_, def)| !def.contacts.is_empty()) {
        let chosen: Vec<Case> =
            cases(touch, &rigs).into_iter().filter(|case| case.bearing == 0 && case.scale == 1.0).collect();
        let times: Vec<_> = in_parallel(&chosen, |case| time(case, &content)).into_iter().flatten().collect();
        let [steps, contact] = [0, 1].map(|index| median(times.iter().map(|time| time.0[index])));
        let round = times.iter().filter(|time| time.1).count();
        println!("| `{touch}` | {} of {} | {round} | {steps:.1} | {contact:.1} |", times.len(), chosen.len());
        all.extend(times);
    }
    let medians = [false, true]
        .map(|is_round| median(all.iter().filter(|time| time.1 == is_round).map(|time| time.0[1])));
    println!("\nThe median is {:.2} s without a walk round, and {:.2} s with one.", medians[0], medians[1]);
    Ok(medians[0] <= TARGETS[0] && medians[1] <= TARGETS[1])
}
