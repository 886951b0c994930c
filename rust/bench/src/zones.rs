//! How far from the click a placed zone lands, for seeded clicks all over each rig's skin in its idle.

use crate::Result;
use crate::rig::Rig;
use embrace_sim::authoring::Ray;
use embrace_sim::body::BodySnapshot;
use embrace_sim::core::math::Vec3;
use embrace_sim::{Part, Side};
use std::path::Path;

const CLICKS: usize = 1000;
const LIMIT: f32 = 0.01;

pub fn run(folder: &Path) -> Result<bool> {
    println!("| Rig | Within 1 cm, % | 99th percentile, mm | Worst, mm |\n|---|---|---|---|");
    let mut is_met = true;
    for name in &crate::RIGS[..6] {
        let mut misses = misses(&Rig::load(folder, name)?).ok_or("the rig is not humanoid")?;
        misses.sort_by(f32::total_cmp);
        let (count, within) = (misses.len(), misses.partition_point(|miss| *miss < LIMIT));
        let [high, worst] = [misses[count * 99 / 100], misses[count - 1]].map(|miss| miss * 1e3);
        println!("| {name} | {:.1} | {high:.1} | {worst:.1} |", 100.0 * within as f32 / count as f32);
        is_met &= within == count;
    }
    Ok(is_met)
}

fn misses(rig: &Rig) -> Option<Vec<f32>> {
    let (blueprint, mut pose) = (&rig.blueprint, rig.blueprint.skeleton.rest_pose(rig.root));
    if let Some((_, clip)) = rig.clips.first() {
        pose.local[..clip[0].len()].copy_from_slice(&clip[0]);
        pose.refresh(&blueprint.skeleton);
    }
    let (body, mut random) =
        (BodySnapshot::posed(blueprint, &pose, Default::default())?, fastrand::Rng::with_seed(1));
    let mut scatter = || Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
    // Aimed at the joints, where the creases are.
    let ray = |part: Part| {
        let way = scatter().normalize_or(Vec3::Z);
        Ray::new(body.frame(part).translation + scatter() * 0.06 * blueprint.height - way * 3.0, way)
    };
    let rays: Vec<Ray> = Part::ALL.into_iter().cycle().take(CLICKS).map(ray).collect();
    let miss = |ray: &Ray| {
        let zone = body.zone(&body.zone_under(ray)?.def()?, Side::Left)?;
        Some((zone.point - ray.origin).reject_from(ray.dir).length())
    };
    Some(crate::in_parallel(&rays, miss).into_iter().flatten().collect())
}
