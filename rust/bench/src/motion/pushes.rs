//! Seeded pushes on the chest, on level ground, stairs and a slope.

use super::builds::{REPORTED_SEEDS, generate};
use super::{Ground, WALKER, load_rigs, split_off_knights};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::Part;
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::ragdoll::{BalanceGains, State};
use embrace_sim::core::math::{Quat, Vec3};
use fastrand::Rng;
use std::f32::consts::TAU;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Push {
    pub ground: Ground,
    /// On a body of 70 kg. It goes with the mass.
    pub newtons: f32,
    pub seconds: f32,
}

/// Each with the share of them that may fell a body.
pub const PUSHES: [(Push, f32); 5] = [
    (Push { ground: Ground::Level, newtons: 90.0, seconds: 2.0 }, 0.0),
    (Push { ground: Ground::Level, newtons: 200.0, seconds: 0.7 }, 0.02),
    (Push { ground: Ground::Stairs, newtons: 90.0, seconds: 2.0 }, 0.02),
    (Push { ground: Ground::Slope, newtons: 90.0, seconds: 2.0 }, 0.02),
    (Push { ground: Ground::Level, newtons: 300.0, seconds: 0.5 }, 1.0),
];

const CASES: u64 = 150;

/// Seconds within which it has to stand again, once the push has ended.
const RECOVERY_TIME: f32 = 5.0;

impl Push {
    /// The seconds from its end until the body stands. `None` for a fall.
    pub fn try_on(
        self,
        rig: &Rig,
        seed: u64,
        gains: &'static BalanceGains,
        mut watch: impl FnMut(&mut Scene),
    ) -> Option<f32> {
        let mut random = Rng::with_seed(seed);
        let mut scene = self.ground.stage(rig, TAU * random.f32());
        scene.ragdoll_mut(WALKER).settings.gains = gains;
        let force =
            Quat::from_rotation_y(TAU * random.f32()) * Vec3::Z * self.newtons * rig.blueprint.total_mass
                / 70.0;
        let mut upset_until = 0.0;
        for time in (0..).map(|tick| tick as f32 * DT - self.seconds).take_while(|time| *time < RECOVERY_TIME)
        {
            scene.ragdoll_mut(WALKER).apply_force(Part::Chest, force * f32::from(time < 0.0));
            scene.tick();
            watch(&mut scene);
            match scene.ragdoll(WALKER).state() {
                State::Standing if time > upset_until + 0.7 => break,
                State::Standing => {}
                State::Staggering => upset_until = time.max(0.0),
                State::Fallen | State::GettingUp => return None,
            }
        }
        Some(upset_until)
    }
}

pub fn run(folder: &Path) -> Result<bool> {
    let builds = (REPORTED_SEEDS..REPORTED_SEEDS + CASES).map(generate).collect::<Result<Vec<Rig>>>()?;
    let (rigs, seeds, mut is_met) = (load_rigs(folder)?, (0..CASES).collect::<Vec<_>>(), true);
    let (people, knights) = split_off_knights(&rigs);
    let sets = [people, knights, &builds];
    println!(
        "| Push | Ground | Falls of {CASES}: test rigs | The knight | Generated builds |\n|---|---|---|---|---|"
    );
    for (push, most) in PUSHES {
        let [rigs, knights, builds] = sets.map(|rigs| {
            let case = |seed: &u64| {
                push.try_on(
                    &rigs[*seed as usize % rigs.len()],
                    REPORTED_SEEDS + seed,
                    BalanceGains::fitted(),
                    |_| {},
                )
            };
            in_parallel(&seeds, case).into_iter().filter(Option::is_none).count()
        });
        println!(
            "| {} N for {} s | {:?} | {rigs} | {knights} | {builds} |",
            push.newtons, push.seconds, push.ground
        );
        is_met &= rigs.max(knights).max(builds) as f32 <= most * CASES as f32;
    }
    Ok(is_met)
}
