//! Seeded falls: whether it gets up at the first try, how soon, and whether an arm goes into the body meanwhile.

use super::builds::{REPORTED_SEEDS, generate};
use super::{Ground, WALKER, load_rigs, split_off_knights};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::Part;
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::ragdoll::State;
use embrace_sim::core::math::{Quat, Vec3};
use fastrand::Rng;
use std::f32::consts::TAU;
use std::path::Path;

const FALLS: u64 = 300;

/// It has to stand within this many seconds of the push, in this share of the falls.
const TIME_LIMIT: f32 = 8.0;
const LEAST_SHARE: f32 = 0.98;

/// In metres.
const MOST_ARM_DEPTH: f32 = 0.02;

#[derive(Debug, Default)]
pub struct Outcome {
    pub tries: u32,
    pub seconds: f32,
    /// How far a forearm or a hand has been inside the trunk, in metres.
    pub arm_depth: f32,
}

impl Outcome {
    pub fn is_in_time(&self) -> bool {
        self.tries == 1 && self.seconds <= TIME_LIMIT
    }
}

/// The chest is pushed with 0.9 to 1.2 times the body's weight, for half a second or until it falls.
pub fn fall(rig: &Rig, seed: u64, mut watch: impl FnMut(&mut Scene)) -> Outcome {
    let mut random = Rng::with_seed(seed);
    let (mut scene, mut outcome, mut state) =
        (Ground::Level.stage(rig, 0.0), Outcome::default(), State::Standing);
    let force = Quat::from_rotation_y(TAU * random.f32())
        * Vec3::Z
        * (9.0 + 3.0 * random.f32())
        * rig.blueprint.total_mass;
    let mut has_fallen = false;
    while outcome.seconds < 30.0 && (!has_fallen || state != State::Standing) {
        scene
            .ragdoll_mut(WALKER)
            .apply_force(Part::Chest, force * f32::from(outcome.seconds < 0.5 || !has_fallen));
        scene.tick();
        watch(&mut scene);
        let before = std::mem::replace(&mut state, scene.ragdoll(WALKER).state());
        has_fallen |= state == State::Fallen;
        outcome.tries += u32::from(state == State::GettingUp && before != state);
        outcome.seconds += DT;
        if state == State::GettingUp && ((outcome.seconds / DT) as u32).is_multiple_of(9) {
            let is_arm_in_trunk = |[arm, trunk]: [Part; 2]| {
                arm.is_arm() && trunk.is_torso() && rig.blueprint.collides(arm, trunk)
            };
            let depths =
                scene.sim.overlaps([WALKER; 2]).into_iter().filter(|overlap| is_arm_in_trunk(overlap.0));
            outcome.arm_depth = depths.map(|overlap| overlap.1).fold(outcome.arm_depth, f32::max);
        }
    }
    outcome
}

pub fn run(folder: &Path) -> Result<bool> {
    let builds = (REPORTED_SEEDS..REPORTED_SEEDS + 100).map(generate).collect::<Result<Vec<Rig>>>()?;
    let (rigs, mut is_met) = (load_rigs(folder)?, true);
    let (people, knights) = split_off_knights(&rigs);
    println!(
        "| Bodies | Falls | Up at the first try | And within 8 s | Median seconds | With an arm 2 cm in the trunk |\n|---|---|---|---|---|---|"
    );
    for (name, rigs, count) in [
        ("Test rigs", people, FALLS),
        ("The knight", knights, FALLS / 5),
        ("Generated builds", &builds, FALLS),
    ] {
        let seeds: Vec<u64> = (0..count).collect();
        let mut outcomes = in_parallel(&seeds, |seed| {
            fall(&rigs[*seed as usize % rigs.len()], REPORTED_SEEDS + seed, |_| {})
        });
        outcomes.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let those = |is: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| is(outcome)).count();
        let (first, in_time, entered) = (
            those(|outcome| outcome.tries == 1),
            those(Outcome::is_in_time),
            those(|outcome| outcome.arm_depth > MOST_ARM_DEPTH),
        );
        println!(
            "| {name} | {count} | {first} | {in_time} | {:.1} | {entered} |",
            outcomes[outcomes.len() / 2].seconds
        );
        is_met &= in_time as f32 >= LEAST_SHARE * count as f32 && entered == 0;
    }
    Ok(is_met)
}
