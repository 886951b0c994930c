use crate::support::{add_box, person, rotation, run};
use embrace_sim::body::ragdoll::{Blueprint, Mode};
use embrace_sim::core::math::{Pose, Quat, Similarity, Vec3};
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Simulation};
use std::sync::Arc;

const DOLL: BodyId = BodyId(1);

fn on_a_floor(root: Similarity) -> Simulation {
    let mut sim = Simulation::default();
    add_box(&mut sim, 1, Vec3::new(9.0, 0.5, 9.0), Pose::from_translation(Vec3::NEG_Y * 0.5));
    let blueprint =
        Arc::new(Blueprint::new(person(), Arc::default(), 1.0, 70.0, &Default::default()).unwrap());
    sim.add_character(DOLL, blueprint.clone(), blueprint.skeleton.rest_pose(root));
    sim
}

#[test]
fn the_floor_carries_a_standing_body() {
    let mut sim = on_a_floor(Similarity::IDENTITY);
    sim.character_mut(DOLL).unwrap().ragdoll.settings.can_sleep = false;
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
        sim.character_mut(DOLL).unwrap().ragdoll.settings.mode = Mode::Limp;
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

#[test]
fn a_limit_holds_the_same_with_the_parent_turned_to_any_orientation() {
    let mut random = fastrand::Rng::with_seed(2);
    for (part, pull) in
        [(Part::LeftLowerArm, Vec3::NEG_Z), (Part::RightLowerLeg, Vec3::Z), (Part::Head, Vec3::X)]
    {
        let stopped_at = |turn| {
            let mut sim = on_a_floor(Similarity::new(Vec3::Y * 50.0, turn, 1.0));
            sim.world.set_gravity(Vec3::ZERO);
            let parent = part.parent().unwrap();
            let pose = |sim: &Simulation, part| {
                sim.character(DOLL).unwrap().ragdoll.part_pose(&sim.world, part).rotation
            };
            sim.character_mut(DOLL).unwrap().ragdoll.settings.mode = Mode::Limp;
            for _ in 0..90 {
                let force = pose(&sim, parent) * pull * 30.0;
                let ragdoll = &mut sim.character_mut(DOLL).unwrap().ragdoll;
                ragdoll.apply_force(part, force);
                ragdoll.apply_force(parent, -force);
                run(&mut sim, 0.011);
            }
            let (range, joint) =
                (sim.content.range(part).unwrap(), pose(&sim, parent).inverse() * pose(&sim, part));
            assert!(range.excess(joint).to_degrees() < 1.0);
            range.angles(joint)
        };
        let upright = stopped_at(Default::default());
        assert!(upright.length() > 0.03, "{part:?} did not reach its limit");
        for _ in 0..10 {
            let turned = stopped_at(rotation(&mut random));
            assert!(turned.distance(upright).to_degrees() < 1.0, "{part:?}: {turned} against {upright}");
        }
    }
}

#[test]
fn a_heap_sleeps_as_a_whole_and_a_push_on_one_wakes_those_that_it_lies_on() {
    let lying = |at: u64| {
        Similarity::new(Vec3::new(0.0, 0.3 + 0.4 * at as f32, -0.9), Quat::from_rotation_x(1.57), 1.0)
    };
    let mut sim = on_a_floor(lying(0));
    let blueprint = sim.character(DOLL).unwrap().ragdoll.blueprint().clone();
    let ids = [1, 2, 3, 4].map(BodyId);
    for id in ids {
        let turn = Similarity::new(Vec3::ZERO, Quat::from_rotation_y(id.0 as f32), 1.0);
        sim.add_character(id, blueprint.clone(), blueprint.skeleton.rest_pose(turn.then(&lying(id.0))));
        sim.character_mut(id).unwrap().ragdoll.settings.mode = Mode::Limp;
    }
    let asleep = |sim: &Simulation| ids.map(|id| sim.character(id).unwrap().ragdoll.is_sleeping());
    run(&mut sim, 10.0);
    assert_eq!(asleep(&sim), [true; 4]);
    let before = sim.character(ids[3]).unwrap().ragdoll.part_pose(&sim.world, Part::Chest).translation;
    sim.character_mut(ids[3]).unwrap().ragdoll.apply_impulse(Part::Chest, Vec3::new(60.0, 40.0, 0.0));
    // The chest may slide back into its hollow in the heap, so its farthest travel counts.
    let mut travel = 0.0_f32;
    for _ in 0..9 {
        run(&mut sim, 1.0 / 30.0);
        let chest = sim.character(ids[3]).unwrap().ragdoll.part_pose(&sim.world, Part::Chest).translation;
        travel = travel.max(chest.distance(before));
    }
    assert_eq!(asleep(&sim), [false; 4]);
    assert!(travel > 0.05, "the chest moved {travel} m");
}
