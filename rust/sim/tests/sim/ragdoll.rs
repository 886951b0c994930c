use crate::support::{add_box, person, rotation, run};
use embrace_sim::math::{Pose, Similarity, Vec3};
use embrace_sim::ragdoll::Blueprint;
use embrace_sim::world::BodyId;
use embrace_sim::{Part, Simulation};
use std::sync::Arc;

const DOLL: BodyId = BodyId(1);

fn on_a_floor(root: Similarity) -> Simulation {
    let mut sim = Simulation::default();
    add_box(&mut sim, 1, Vec3::new(9.0, 0.5, 9.0), Pose::from_translation(Vec3::NEG_Y * 0.5));
    let blueprint = Arc::new(Blueprint::new(person(), &[], 1.0, 70.0));
    sim.add_character(DOLL, blueprint.clone(), blueprint.humanoid.skeleton().rest_pose(root));
    sim
}

#[test]
fn the_floor_carries_a_standing_body() {
    let mut sim = on_a_floor(Similarity::IDENTITY);
    run(&mut sim, 3.0);
    let carried =
        sim.world.contact_force(DOLL, Part::LeftFoot) + sim.world.contact_force(DOLL, Part::RightFoot);
    let assist = sim.character(DOLL).unwrap().ragdoll.assist_force(&sim.world);
    assert!((carried + assist).distance(Vec3::Y * 70.0 * 9.81) < 10.0, "{carried} and {assist}");
    assert!(assist.length() < 40.0, "{assist}");
}

#[test]
fn a_collapsed_body_stays_within_its_ranges_however_it_lands() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        let mut sim = on_a_floor(Similarity::new(Vec3::Y * 2.0, rotation(&mut random), 1.0));
        sim.character_mut(DOLL).unwrap().ragdoll.settings.strength = 0.0;
        run(&mut sim, 4.0);
        let pose = |part| sim.character(DOLL).unwrap().ragdoll.part_pose(&sim.world, part);
        assert!(pose(Part::Hips).translation.y < 0.6);
        for part in &Part::ALL[1..] {
            let joint = pose(part.parent().unwrap()).rotation.inverse() * pose(*part).rotation;
            let excess = sim.content.range(*part).unwrap().excess(joint).to_degrees();
            assert!(excess < 5.0, "{part:?} is {excess}° past its range");
        }
    }
}
