//! How long planning takes, for every touch in every case of the `touches` benchmark.

use crate::Result;
use crate::content::shipped_content;
use crate::landing::{PARTNER, TOUCHER};
use crate::touches::{cases, load_rigs};
use embrace_sim::interact::touch::Order;
use std::path::Path;
use std::time::Instant;

const LIMIT_MS: f32 = 2.0;

pub fn run(folder: &Path) -> Result<bool> {
    let (content, rigs) = (shipped_content()?, load_rigs(folder)?);
    let mut times = vec![Vec::new(); content.touches.iter().count()];
    for case in cases("", &rigs) {
        let mut scene = case.scene(&content);
        for ((name, _), times) in content.touches.iter().zip(&mut times) {
            // The least of three leaves out the times when the thread was not running.
            let tries = [(); 3].map(|()| {
                let start = Instant::now();
                std::hint::black_box(
                    scene.sim.check(TOUCHER, Order::Touch { name, in_place: false }, Some(PARTNER)).is_ok(),
                );
                start.elapsed().as_secs_f32() * 1e3
            });
            times.push(tries.into_iter().fold(f32::MAX, f32::min));
        }
    }
    println!("| Touch | Median, ms | Most | Over {LIMIT_MS} ms |\n|---|---|---|---|");
    for ((name, _), times) in content.touches.iter().zip(&mut times) {
        times.sort_by(f32::total_cmp);
        let late = times.iter().filter(|time| **time > LIMIT_MS).count();
        println!("| `{name}` | {:.2} | {:.2} | {late} |", times[times.len() / 2], times[times.len() - 1]);
    }
    Ok(times.iter().flatten().all(|time| *time <= LIMIT_MS))
}
