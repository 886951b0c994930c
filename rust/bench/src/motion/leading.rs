//! A scripted player leads a character by the hand along a seeded route, with smooth corners and snap turns.

use super::{Ground, WALKER, load_rigs, split_off_knights};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::Side;
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::player::{HandInput, Trackers};
use embrace_sim::body::ragdoll::{BalanceGains, State};
use embrace_sim::core::math::{Pose, Quat, Vec3, between, flat, move_toward};
use embrace_sim::physics::BodyId;
use fastrand::Rng;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::path::Path;

const PLAYER: BodyId = BodyId(100);
const SPEEDS: [f32; 4] = [0.4, 0.8, 1.1, 1.4];
const CASES: u64 = 60;

/// In m/s².
const ACCELERATION: f32 = 2.0;

/// A route has this many stretches of this many seconds. Each but the first begins with a turn, and a smooth one takes a second.
const STRETCHES: usize = 4;
const STRETCH_TIME: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Led,
    LetGo,
    Fell,
}

/// They stand side by side, and the player takes the nearer hand.
pub fn lead(
    rig: &Rig,
    speed: f32,
    seed: u64,
    gains: &'static BalanceGains,
    mut watch: impl FnMut(&mut Scene),
) -> Outcome {
    let (mut random, mut scene) = (Rng::with_seed(seed), Ground::Level.stage(rig, 0.0));
    scene.ragdoll_mut(WALKER).settings.gains = gains;
    let side = if random.bool() { Side::Left } else { Side::Right };
    let palm = scene.part(WALKER, side.hand()) * (side.hand().axis() * 0.05) + Vec3::X * side.sign() * 0.05;
    let mut origin = Pose::from_parts(flat(palm) + Vec3::X * side.sign() * 0.27, Quat::from_rotation_y(PI));
    let hands = Side::BOTH.map(|own| Pose::from_translation(Vec3::new(-0.27 * own.sign(), palm.y, 0.0)));
    let trackers = |origin: Pose| Trackers {
        origin,
        head: Some(Pose::from_translation(Vec3::Y * 1.65)),
        hands: hands.map(|hand| Some(HandInput::from_controller(hand, 0.0, 0.0))),
        ..Trackers::default()
    };
    scene.sim.add_player(PLAYER, trackers(origin));
    scene.run(0.1);
    scene.sim.act(PLAYER, |player, world| player.grab(world, side.other()));
    let mut now = 0.0;
    for stretch in 0..=STRETCHES {
        let (is_snap, way) = (
            random.bool(),
            if random.bool() { 1.0 } else { -1.0 } * f32::from((1..STRETCHES).contains(&stretch)),
        );
        let (turn, ticks) = if is_snap {
            (FRAC_PI_4, 1)
        } else {
            (between(&mut random, FRAC_PI_4..FRAC_PI_2), (1.0 / DT) as usize)
        };
        for tick in 0..(STRETCH_TIME / DT) as usize {
            now = move_toward(now, speed * f32::from(stretch < STRETCHES), ACCELERATION * DT);
            origin.rotation *= Quat::from_rotation_y(way * turn / ticks as f32 * f32::from(tick < ticks));
            origin.translation += origin.rotation * Vec3::NEG_Z * now * DT;
            let Some(player) = scene.sim.player_mut(PLAYER) else { return Outcome::LetGo };
            player.trackers = trackers(origin);
            if player.held(side.other()).is_none() && (stretch, tick) > (0, 9) {
                return Outcome::LetGo;
            }
            scene.tick();
            watch(&mut scene);
            if scene.ragdoll(WALKER).state() == State::Fallen {
                return Outcome::Fell;
            }
        }
    }
    Outcome::Led
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, seeds, mut is_met) = (load_rigs(folder)?, (0..CASES).collect::<Vec<_>>(), true);
    let people = split_off_knights(&rigs).0;
    println!("| Speed, m/s | Led to the end, of {CASES} | Grip lost | Fell |\n|---|---|---|---|");
    for speed in SPEEDS {
        let outcomes = in_parallel(&seeds, |&seed| {
            lead(&people[seed as usize % people.len()], speed, seed, BalanceGains::fitted(), |_| {})
        });
        let [led, let_go, fell] = [Outcome::Led, Outcome::LetGo, Outcome::Fell]
            .map(|kind| outcomes.iter().filter(|own| **own == kind).count());
        println!("| {speed} | {led} | {let_go} | {fell} |");
        is_met &= led == seeds.len();
    }
    Ok(is_met)
}
