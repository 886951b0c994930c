//! Scripted gestures within a hug, and how soon each is named.

use super::visit::{Tracker, Visit};
use super::{REPORTED_SEEDS, begin, load_rigs};
use crate::content::shipped_content;
use crate::{Result, in_parallel};
use embrace_sim::authoring::player_script::Kind;
use embrace_sim::core::math::{Vec3, between, smoothstep};
use embrace_sim::interact::hug::Gesture;
use embrace_sim::{Event, Side};
use std::f32::consts::{PI, TAU};
use std::path::Path;

pub const GESTURES: [Gesture; 4] = [Gesture::Hold, Gesture::Rub, Gesture::Pat, Gesture::Squeeze];
const CASES: u64 = 100;

/// A gesture has to be named within this many seconds, and no other may be for this long.
const DEADLINE: f32 = 1.5;
const LENGTH: f32 = 2.5;

/// The gestures that are named from when one begins, each with its delay.
pub fn play(mut visit: Visit, gesture: Gesture, mut watch: impl FnMut(&mut Visit)) -> Vec<(Gesture, f32)> {
    let random = &mut visit.random;
    let (delay, size, period) =
        (between(random, 0.7..2.5), between(random, 0.0..1.0), between(random, 0.0..1.0));
    let (hands, slant, roundness) =
        (random.usize(1..4), between(random, -0.8..0.8), between(random, -0.6..1.0).max(0.0));
    let mut outwards = [Vec3::ZERO; 2];
    let (mut begins, mut named) =
        ((gesture != Gesture::Hold).then_some(visit.script.closed_at + delay), Vec::new());
    while visit.time < begins.unwrap_or(visit.script.closed_at) + LENGTH {
        let time = begins.map_or(0.0, |begins| (visit.time - begins).max(0.0));
        // The hands move to and from the trunk where the palms lie on it as they begin.
        outwards = if time > 0.0 { outwards } else { Side::BOTH.map(|side| visit.outward(side)) };
        let offset = |side: usize| {
            let (outward, is_used) = (outwards[side], f32::from(hands >> side & 1 == 1));
            let (along, across) = (
                Vec3::Y * slant.cos() + Vec3::Y.cross(outward) * slant.sin(),
                Vec3::Y.cross(outward) * slant.cos() - Vec3::Y * slant.sin(),
            );
            let angle = TAU * time / (0.5 + 0.8 * period);
            match gesture {
                Gesture::Hold => Vec3::ZERO,
                Gesture::Rub => {
                    (along * angle.sin() + across * roundness * 0.5 * (1.0 - angle.cos()))
                        * (0.03 + 0.05 * size)
                        * is_used
                }
                Gesture::Pat => {
                    outward
                        * (0.05 + 0.08 * size)
                        * (PI * time / (0.3 + 0.35 * period)).sin().powi(2)
                        * is_used
                }
                Gesture::Squeeze => {
                    -outward * (0.05 + 0.06 * size) * smoothstep(0.0, 0.25 + 0.5 * period, time)
                }
            }
        };
        visit.tick([0, 1].map(offset));
        watch(&mut visit);
        for (_, event) in &visit.scene.events {
            match event {
                Event::HugStarted { .. } => drop(begins.get_or_insert(visit.time)),
                Event::GestureDetected { gesture, .. } if time > 0.0 => named.push((*gesture, time)),
                _ => {}
            }
        }
    }
    named
}

/// A plain hold may still be named just after another gesture has begun.
pub fn is_right(named: &[(Gesture, f32)], gesture: Gesture) -> bool {
    let early =
        usize::from(gesture != Gesture::Hold && named.first().is_some_and(|first| first.0 == Gesture::Hold));
    matches!(named[early..], [(only, delay)] if only == gesture && delay <= DEADLINE)
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, content, mut is_met) = (load_rigs(folder)?, shipped_content()?, true);
    let seeds: Vec<u64> = (REPORTED_SEEDS..REPORTED_SEEDS + CASES).collect();
    println!("| Gesture | Named rightly, of {CASES} |\n|---|---|");
    for gesture in GESTURES {
        let is_named = |&seed: &u64| {
            is_right(
                &play(begin(&rigs, &content, (Kind::Full, 9.0), Tracker::Headset, seed), gesture, |_| {}),
                gesture,
            )
        };
        let count = in_parallel(&seeds, is_named).into_iter().filter(|is_right| *is_right).count();
        println!("| `{}` | {count} |", gesture.name());
        is_met &= count as f32 >= 0.95 * CASES as f32;
    }
    Ok(is_met)
}
