//! Whether every limb returns to its clip after a seeded shove on any part, or after a player has walked through the body.

use super::{Ground, WALKER, frames, load_rigs};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::player::{HandInput, Trackers};
use embrace_sim::body::ragdoll::State;
use embrace_sim::core::math::{Pose, Quat, Vec3, between, flat};
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Side};
use fastrand::Rng;
use std::f32::consts::TAU;
use std::path::Path;

const CASES: u64 = 270;
const PLAYER: BodyId = BodyId(100);

/// In seconds.
const TIME_LIMIT: f32 = 3.0;

/// A hand or a foot is back once it is within this share of the height of where it is on a body that was left alone.
const BACK: f32 = 0.09;

/// Draws a part toward a point on the far side of the body, which wraps an arm round it.
fn shove(scene: &mut Scene, rig: &Rig, random: &mut Rng, watch: &mut impl FnMut(&mut Scene)) {
    let part = if random.bool() {
        [Part::LeftHand, Part::RightHand][random.usize(..2)]
    } else {
        Part::ALL[random.usize(..Part::COUNT)]
    };
    let goal = Quat::from_rotation_y(TAU * random.f32())
        * Vec3::new(0.0, between(random, -0.2..0.3), 0.15)
        * rig.blueprint.height;
    let newtons = between(random, 1.0..4.0) * rig.blueprint.total_mass;
    for _ in 0..(between(random, 0.2..0.8) / DT) as usize {
        let way = scene.part(WALKER, Part::Chest) * goal - scene.part(WALKER, part).translation;
        scene.ragdoll_mut(WALKER).apply_force(part, (way * 10.0).clamp_length_max(1.0) * newtons);
        scene.tick();
        watch(scene);
    }
}

fn walk_through(scene: &mut Scene, random: &mut Rng, watch: &mut impl FnMut(&mut Scene)) {
    let (heading, aside, speed) =
        (Quat::from_rotation_y(TAU * random.f32()), between(random, -0.35..0.35), between(random, 0.6..2.0));
    let (middle, hands) = (
        flat(scene.part(WALKER, Part::Hips).translation),
        Vec3::new(0.28, between(random, -0.8..-0.3), between(random, -0.35..0.0)),
    );
    let trackers = |travel: f32| {
        let head = Pose::from_parts(middle + heading * Vec3::new(aside, 1.65, 1.2 - travel), heading);
        let hand = |side: Side| head * Pose::from_translation(hands.with_x(-hands.x * side.sign()));
        let hands = Side::BOTH.map(|side| Some(HandInput::from_controller(hand(side), 0.0, 0.0)));
        Trackers { head: Some(head), hands, ..Trackers::default() }
    };
    scene.sim.add_player(PLAYER, trackers(0.0));
    for tick in 0..(4.0 / speed / DT) as usize {
        scene
            .sim
            .player_mut(PLAYER)
            .into_iter()
            .for_each(|player| player.trackers = trackers(tick as f32 * speed * DT));
        scene.tick();
        watch(scene);
    }
}

/// The limb's end that is farthest off, and by what share of the height. A body that has fallen gets its time from when it stands.
pub fn try_on(rig: &Rig, seed: u64, mut watch: impl FnMut(&mut Scene)) -> (Part, f32) {
    let (mut random, mut scene) = (Rng::with_seed(seed), Ground::Level.stage(rig, 0.0));
    let ends = [Part::LeftHand, Part::RightHand, Part::LeftFoot, Part::RightFoot];
    let places = |scene: &Scene| {
        let frames = frames(scene);
        ends.map(|end| {
            frames[if end.is_arm() { Part::Chest } else { Part::Hips } as usize]
                .inverse_transform_point(frames[end as usize].translation)
        })
    };
    let before = places(&scene);
    if seed.is_multiple_of(3) {
        walk_through(&mut scene, &mut random, &mut watch)
    } else {
        shove(&mut scene, rig, &mut random, &mut watch)
    }
    let mut seconds = 0.0;
    for _ in 0..(30.0 / DT) as usize {
        scene.tick();
        watch(&mut scene);
        seconds = if matches!(scene.ragdoll(WALKER).state(), State::Fallen | State::GettingUp) {
            0.0
        } else {
            seconds + DT
        };
        if seconds >= TIME_LIMIT {
            break;
        }
    }
    let errors =
        places(&scene).into_iter().zip(before).map(|(now, then)| now.distance(then) / rig.blueprint.height);
    ends.into_iter()
        .zip(errors)
        .fold((Part::Hips, 0.0), |worst, own| if own.1 > worst.1 { own } else { worst })
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, seeds) = (load_rigs(folder)?, (0..CASES).collect::<Vec<_>>());
    let rig_of = |seed: u64| &rigs[(seed / 3) as usize % rigs.len()];
    let outcomes = in_parallel(&seeds, |&seed| (seed, try_on(rig_of(seed), seed, |_| {})));
    let missed: Vec<_> = outcomes.into_iter().filter(|(_, (_, error))| *error > BACK).collect();
    for (seed, (part, error)) in &missed {
        println!("Seed {seed}, {}: {part:?} is off by {error:.2} of the height", rig_of(*seed).name);
    }
    println!("Every limb is back within {TIME_LIMIT} s in {} of {CASES}.", CASES as usize - missed.len());
    Ok(missed.is_empty())
}
