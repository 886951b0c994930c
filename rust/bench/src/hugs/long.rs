//! Hugs that are held for a minute: how far the bodies sink into each other, and how much they tremble.

use super::visit::{CHARACTER, PLAYER, Tracker, Visit};
use super::{REPORTED_SEEDS, begin, load_rigs, play, spread};
use crate::content::shipped_content;
use crate::{Result, in_parallel};
use embrace_sim::Part;
use embrace_sim::authoring::player_script::{HUGS, Kind};
use embrace_sim::core::math::Vec3;
use std::path::Path;

const CASES: u64 = 6;

/// In seconds: how long it is held, and how long after closing the measuring begins.
const HOLD: f32 = 60.0;
const SETTLING: f32 = 2.0;

const MAX_SINKING: f32 = 0.02;
const MAX_TREMBLE: f32 = 0.001;

#[derive(Debug)]
pub struct Steadiness {
    /// The character's part and the player's, and the metres.
    pub sinking: ([Part; 2], f32),
    /// The largest move in one tick that the next takes back and the one after makes again.
    pub tremble: (Part, f32),
    pub is_whole: bool,
}

/// Nothing, unless the three steps between the positions go to and fro.
fn zigzag([a, b, c, d]: [Vec3; 4]) -> f32 {
    let steps = [b - a, c - b, d - c];
    let reverses = steps[0].dot(steps[1]) < 0.0 && steps[1].dot(steps[2]) < 0.0;
    steps.map(Vec3::length).into_iter().fold(f32::MAX, f32::min) * f32::from(reverses)
}

pub fn measure(mut visit: Visit) -> Steadiness {
    visit.make_exact();
    let (mut sinking, mut tremble) = (([Part::Chest; 2], 0.0), (Part::Chest, 0.0));
    let mut paths = [[Vec3::ZERO; 4]; 2 * Part::COUNT];
    let outcome = play(visit, |visit| {
        let is_held = (visit.script.closed_at + SETTLING..visit.script.opened_at).contains(&visit.time);
        let bodies = [CHARACTER, PLAYER].map(|id| visit.scene.sim.snapshot(id).expect("a humanoid"));
        let parts = bodies.iter().flat_map(|body| Part::ALL.map(|part| (part, body.frame(part).translation)));
        for (path, (part, position)) in paths.iter_mut().zip(parts) {
            *path = [path[1], path[2], path[3], position];
            if is_held && zigzag(*path) > tremble.1 {
                tremble = (part, zigzag(*path));
            }
        }
        for overlap in visit.scene.sim.overlaps([CHARACTER, PLAYER]) {
            if is_held && overlap.1 > sinking.1 {
                sinking = overlap;
            }
        }
    });
    Steadiness { sinking, tremble, is_whole: (outcome.starts, outcome.ends) == (1, 1) && !outcome.has_fallen }
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, content) = (load_rigs(folder)?, shipped_content()?);
    let cases: Vec<(Kind, u64)> =
        HUGS.into_iter().flat_map(|kind| (0..CASES).map(move |seed| (kind, REPORTED_SEEDS + seed))).collect();
    let calms = in_parallel(&cases, |&(kind, seed)| {
        measure(begin(&rigs, &content, (kind, HOLD), Tracker::Headset, seed))
    });
    let count = |is: fn(&Steadiness) -> bool| calms.iter().filter(|calm| is(calm)).count();
    let misses = [
        count(|calm| !calm.is_whole),
        count(|calm| calm.sinking.1 > MAX_SINKING),
        count(|calm| calm.tremble.1 > MAX_TREMBLE),
    ];
    println!(
        "Of {} hugs, {} break off or fall, {} sink too far and {} tremble.",
        calms.len(),
        misses[0],
        misses[1],
        misses[2]
    );
    println!("The median, 95th percentile and most of");
    println!("  the deepest overlap in mm: {}", spread(calms.iter().map(|calm| calm.sinking.1 * 1e3)));
    println!("  the largest tremble in mm: {}", spread(calms.iter().map(|calm| calm.tremble.1 * 1e3)));
    Ok(misses == [0; 3])
}
