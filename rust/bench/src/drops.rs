//! Seeded limp drops of every rig at 1.8 m, from up to 2 m, on a floor and on stairs.

use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::ragdoll::Mode;
use embrace_sim::core::math::{Pose, Quat, STANDARD_GRAVITY, Vec3, swing_twist};
use embrace_sim::physics::{BodyId, BoundingVolume, Bounds};
use embrace_sim::rig::Humanoid;
use embrace_sim::{Part, Side};
use std::path::Path;

const DOLL: BodyId = BodyId(0);

/// What is measured in each drop, and its limit.
const LIMITS: [(&str, f32); 10] = [
    ("Seconds to rest", 5.0),
    ("Past a range at rest, degrees", 5.0),
    ("Joint gap at rest, mm", 5.0),
    ("Knee or elbow bent back, degrees", 8.0),
    ("Hull pressed into the floor, mm", 10.0),
    ("Energy gained, as mm of height", 1.0),
    ("Thigh behind the torso's line, degrees", 35.0),
    ("Thigh in front, degrees", 135.0),
    ("Thigh outward, degrees", 60.0),
    ("Head turn, degrees", 90.0),
];

/// A body is at rest once no part moves faster than this, in m/s, over a quarter of a second.
const REST_SPEED: f32 = 0.05;

pub fn run(folder: &Path, count: usize) -> Result<bool> {
    let load = |name: &str| {
        let rig = Rig { clips: Vec::new(), ..Rig::load(folder, name)? };
        rig.scaled(1.8 / rig.blueprint.height)
    };
    let rigs: Vec<Rig> = crate::RIGS.into_iter().map(load).collect::<Result<_>>()?;
    let seeds: Vec<usize> = (0..count).collect();
    let drops = in_parallel(&seeds, |&seed| drop_once(&rigs[seed % rigs.len()], seed as u64));
    println!("| {count} drops | Limit | Worst | In drop | Drops over the limit |\n|---|---|---|---|---|");
    let mut is_met = true;
    for (index, (title, limit)) in LIMITS.into_iter().enumerate() {
        let values = || drops.iter().map(|figures| figures[index]);
        let (seed, worst) = values().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let misses = values().filter(|value| *value > limit).count();
        println!("| {title} | {limit} | {worst:.1} | {seed}, {} | {misses} |", rigs[seed % rigs.len()].name);
        is_met &= misses == 0;
    }
    Ok(is_met)
}

pub fn stage(rig: &Rig, seed: u64) -> Scene {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(seed), Scene::with_floor());
    for step in 0..if random.bool() { 5 } else { 0 } {
        let place = Vec3::new(0.0, 0.085, -1.0) + Vec3::new(0.0, 0.17, -0.28) * step as f32;
        scene.add_box(Vec3::new(6.0, 0.17, 3.0), Pose::from_translation(place));
    }
    let tumble = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
    // Its lowest point starts clear of the top step.
    let mut probe = Scene::default();
    rig.enter(&mut probe, Pose::from_rotation(tumble));
    let bounds = bounds(rig, &probe);
    let under = bounds.center().with_y(bounds.mins.y);
    rig.enter(&mut scene, Pose::from_parts(Vec3::Y * (0.9 + 1.1 * random.f32()) - under, tumble));
    scene.ragdoll_mut(DOLL).settings.mode = Mode::Limp;
    scene
}

fn bounds(rig: &Rig, scene: &Scene) -> Bounds {
    let hulls = rig.blueprint.parts().map(|part| scene.ragdoll(DOLL).hull(&scene.sim.world, part));
    hulls.fold(Bounds::new_invalid(), |all, (pose, hull)| all.merged(&hull.bounds(&pose)))
}

pub fn drop_once(rig: &Rig, seed: u64) -> [f32; LIMITS.len()] {
    let mut scene = stage(rig, seed);
    let parts: Vec<Part> = rig.blueprint.parts().collect();
    let poses = |scene: &Scene| parts.iter().map(|&part| scene.part(DOLL, part)).collect::<Vec<Pose>>();
    let head_of = |scene: &Scene| scene.ragdoll(DOLL).energy(&scene.sim.world) / (70.0 * STANDARD_GRAVITY);
    let (start, energy) = (poses(&scene), head_of(&scene));
    let (mut now, mut moved_until, mut gained) = (start.clone(), 0.0, 0f32);
    for sample in 1..=40 {
        for _ in 0..(0.25 / DT) as usize {
            scene.tick();
            gained = gained.max(head_of(&scene) - energy);
        }
        let (before, time) = (std::mem::replace(&mut now, poses(&scene)), 0.25 * sample as f32);
        if now.iter().zip(before).any(|(a, b)| a.translation.distance(b.translation) > REST_SPEED * 0.25) {
            moved_until = time;
        } else if time > moved_until + 0.6 {
            break;
        }
    }
    let (mut excess, mut gap) = (0f32, 0f32);
    for &part in &parts {
        let Some(parent) = rig.blueprint.parent(part) else { continue };
        let [first, last] = [&start, &now].map(|all| all[parent as usize].inverse() * all[part as usize]);
        gap = gap.max(first.translation.distance(last.translation));
        let range = rig.blueprint.range(part, &scene.sim.content);
        excess = excess.max(range.map_or(0.0, |range| range.excess(last.rotation)));
    }
    let depth = -bounds(rig, &scene).mins.y;
    let [bent, behind, front, out, turn] = rig
        .blueprint
        .humanoid
        .as_ref()
        .map_or([0.0; 5], |humanoid| surface(humanoid, &now).map(f32::to_degrees));
    [moved_until, excess.to_degrees(), gap * 1e3, bent, depth * 1e3, gained * 1e3, behind, front, out, turn]
}

/// From where the joints are: how far a hinge is bent back, a thigh behind, in front and out, and the head turned.
fn surface(humanoid: &Humanoid, poses: &[Pose]) -> [f32; 5] {
    let at = |part: Part| poses[part as usize].translation;
    let hips = [Part::LeftUpperLeg, Part::RightUpperLeg].map(at);
    let up = (at(Part::Head) - hips[0].midpoint(hips[1])).normalize();
    let left = (hips[0] - hips[1]).reject_from(up).normalize();
    let gaze = poses[Part::Hips as usize].rotation.inverse() * poses[Part::Head as usize].rotation;
    let mut worst = [0.0, 0.0, 0.0, 0.0, swing_twist(gaze, Vec3::Y).1.abs()];
    for side in Side::BOTH.into_iter().filter(|side| humanoid.is_real(side.leg()[1])) {
        let bent_back = |[upper, lower, end]: [Part; 3], hinge: Vec3| {
            let bones = [at(lower) - at(upper), at(end) - at(lower)];
            -bones[0]
                .cross(bones[1])
                .dot(poses[upper as usize].rotation * hinge)
                .atan2(bones[0].dot(bones[1]))
        };
        let bent = bent_back(side.leg(), Vec3::X).max(bent_back(side.arm(), Vec3::NEG_Y * side.sign()));
        let thigh = (at(side.leg()[1]) - at(side.leg()[0])).normalize();
        let swing = thigh.dot(left.cross(up)).atan2(-thigh.dot(up));
        let found = [bent, -swing, swing, thigh.dot(left).asin() * side.sign()];
        worst.iter_mut().zip(found).for_each(|(worst, found)| *worst = found.max(*worst));
    }
    worst
}
