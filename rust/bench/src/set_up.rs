//! How long it takes to fit a ragdoll to each rig.

use crate::Result;
use crate::rig::Rig;
use std::path::Path;
use std::time::Instant;

const LIMIT_MS: f32 = 100.0;

pub fn run(folder: &Path) -> Result<bool> {
    println!("| Rig | Vertices | Set-up, ms |\n|---|---|---|");
    let mut is_met = true;
    for name in crate::RIGS {
        let (rig, start) = (Rig::load(folder, name)?, Instant::now());
        let vertices = rig.scaled(1.0)?.blueprint.skin.vertex_count();
        let milliseconds = start.elapsed().as_secs_f32() * 1e3;
        println!("| {name} | {vertices} | {milliseconds:.1} |");
        is_met &= milliseconds < LIMIT_MS;
    }
    Ok(is_met)
}
