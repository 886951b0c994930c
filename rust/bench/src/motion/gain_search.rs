//! Searches for the gains of stepping, with a seeded evolution strategy over generated builds, pushes and walks.

use super::Ground;
use super::builds::generate;
use super::pushes::Push;
use super::walking::{self, Cycle, FIGURES};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::body::ragdoll::BalanceGains;
use fastrand::Rng;
use serde_json::{Map, Value};
use std::path::Path;

/// Each gain's range. The search starts in the middle, and the ends keep steps as slow as a person's.
const RANGES: [(&str, [f32; 2]); 20] = [
    ("place_lag", [0.5, 2.5]),
    ("velocity_lag", [0.3, 1.3]),
    ("settling_time", [0.25, 0.65]),
    ("steering_time", [0.15, 0.55]),
    ("planned_share", [0.4, 1.0]),
    ("plan_slack", [0.05, 0.25]),
    ("shift_tolerance", [0.02, 0.11]),
    ("heel_pressure", [-0.02, 0.08]),
    ("toe_pressure", [0.22, 0.34]),
    ("quick_time", [0.72, 0.86]),
    ("quick_pause", [0.1, 0.26]),
    ("catch_time", [0.65, 0.95]),
    ("catch_pause", [0.08, 0.26]),
    ("catch_lead", [0.1, 0.4]),
    ("catch_style", [0.2, 0.6]),
    ("near_foot_preference", [0.1, 0.7]),
    ("repeat_cost", [0.0, 0.2]),
    ("catch_assist", [0.3, 0.9]),
    ("standing_assist", [0.1, 0.7]),
    ("briskness", [0.9, 1.7]),
];

const GENERATIONS: u64 = 24;
const POPULATION: usize = 16;
const SELECTED: usize = 6;

/// The spread of a generation as a share of each range, at first and at last.
const SPREAD: [f32; 2] = [0.25, 0.12];

/// Harder than those that are reported, so that some fell it. Each generation has this many builds, which get one of each.
const PUSHES: [Push; 4] = [
    Push { ground: Ground::Level, newtons: 120.0, seconds: 1.5 },
    Push { ground: Ground::Level, newtons: 340.0, seconds: 0.5 },
    Push { ground: Ground::Stairs, newtons: 170.0, seconds: 1.0 },
    Push { ground: Ground::Slope, newtons: 170.0, seconds: 1.0 },
];
const BUILDS: u64 = 10;
const WALKERS: usize = 4;

/// What a fall costs, in seconds of staggering, and what a figure of a walk does that is twice its limit.
const FALL_COST: f32 = 8.0;
const MISS_COST: f32 = 30.0;

/// A figure begins to cost at this share of its limit.
const COMFORT: f32 = 0.75;

type Shares = [f32; RANGES.len()];

fn to_json(shares: &Shares) -> Value {
    let entry = |((name, [low, high]), share): (&(&str, [f32; 2]), &f32)| {
        ((*name).to_owned(), Value::from((f64::from(low + (high - low) * share) * 1e3).round() / 1e3))
    };
    RANGES.iter().zip(shares).map(entry).collect::<Map<_, _>>().into()
}

fn cost(gains: &'static BalanceGains, builds: &[Rig], people: &Cycle, seed: u64) -> f32 {
    let pushes = builds.iter().flat_map(|rig| PUSHES.map(|push| (rig, push))).zip(seed * 100..);
    let of_pushes: f32 =
        pushes.map(|((rig, push), seed)| push.try_on(rig, seed, gains, |_| {}).unwrap_or(FALL_COST)).sum();
    let of_walk = |rig: &Rig| {
        let figures = walking::measure(rig, gains, people, |_| {}).0.into_iter().zip(FIGURES);
        let errors = figures.filter(|(_, (_, target))| *target.start() == 0.0);
        errors
            .map(|(value, (_, target))| ((value / target.end()).min(2.0) - COMFORT).max(0.0) * MISS_COST)
            .sum::<f32>()
    };
    of_pushes + builds[..WALKERS].iter().map(of_walk).sum::<f32>()
}

/// Writes the gains to `file`.
pub fn run(file: &Path) -> Result {
    let (people, mut random, mut middle) =
        (walking::recorded_cycle(false)?, Rng::with_seed(1), [0.5; RANGES.len()]);
    for generation in 0..GENERATIONS {
        let builds =
            (generation * BUILDS..(generation + 1) * BUILDS).map(generate).collect::<Result<Vec<Rig>>>()?;
        let spread = SPREAD[0] + (SPREAD[1] - SPREAD[0]) * generation as f32 / GENERATIONS as f32;
        let mut candidates: Vec<(Shares, &'static BalanceGains)> = Vec::new();
        for _ in 0..POPULATION / 2 {
            let noise = RANGES.map(|_| (0..3).map(|_| 2.0 * random.f32() - 1.0).sum::<f32>() * spread);
            for sign in [1.0, -1.0] {
                let shares =
                    std::array::from_fn(|index| (middle[index] + sign * noise[index]).clamp(0.0, 1.0));
                candidates.push((shares, Box::leak(Box::new(serde_json::from_value(to_json(&shares))?))));
            }
        }
        let mut costs =
            in_parallel(&candidates, |(shares, gains)| (cost(gains, &builds, &people, generation), *shares));
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        middle = std::array::from_fn(|index| {
            costs[..SELECTED].iter().map(|cost| cost.1[index]).sum::<f32>() / SELECTED as f32
        });
        println!(
            "Generation {generation}: the median cost is {:.0}, and the least {:.0}",
            costs[POPULATION / 2].0,
            costs[0].0
        );
    }
    Ok(std::fs::write(file, format!("{:#}\n", to_json(&middle)))?)
}
