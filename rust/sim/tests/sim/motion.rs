//! The fitted figures, and the cutting of a clip into a gait.

use crate::support::person;
use embrace_sim::animation::motion::{MotionModel, Recording, StepPhase};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::ragdoll::{BalanceGains, Blueprint};
use embrace_sim::core::math::{Similarity, Vec3};
use embrace_sim::interact::touch::Order;
use embrace_sim::{Part, Side};
use std::sync::Arc;

#[test]
fn a_fitted_step_ends_as_the_next_begins() {
    let model = MotionModel::fitted();
    for (gait, length) in [&model.forward, &model.backward]
        .into_iter()
        .flat_map(|gait| [(gait, 0.5), (gait, 0.75), (gait, 2.0)])
    {
        let end = gait.key(length, Side::Left, StepPhase::SingleSupport(1.0));
        let start = gait.key(length, Side::Right, StepPhase::DoubleSupport(0.0));
        assert!((end.trailing_pitch - start.leading_pitch).abs() < 0.01);
        for part in Part::ALL {
            assert!(end.posture.turn(part).distance(start.posture.turn(part)) < 0.01, "{part:?} at {length}");
        }
    }
    assert!(BalanceGains::fitted().catch_time > 0.0);
}

#[test]
fn a_simulated_walk_is_cut_into_steps_of_the_speed_that_was_asked() {
    const SPEED: f32 = 0.9;
    let blueprint =
        Arc::new(Blueprint::new(person(), Arc::default(), 1.0, 70.0, &Default::default()).unwrap());
    let mut scene = Scene::with_floor();
    let id = scene.add(&blueprint, blueprint.skeleton.rest_pose(Similarity::IDENTITY), None);
    scene.run(0.5);
    scene.sim.character_mut(id).unwrap().toucher.guidance.speed = Some(SPEED);
    scene.sim.start(id, Order::MoveTo(Vec3::Z * 12.0), None).unwrap();
    scene.run(2.5);
    let mut frame = || {
        scene.tick();
        Part::ALL.map(|part| scene.part(id, part))
    };
    let recording = Recording {
        frames: (0..400).map(|_| frame()).collect(),
        rate: 1.0 / DT,
        leg_length: blueprint.leg_length(),
    };
    let steps = recording.steps();
    assert!(steps.len() >= 5);
    for step in steps {
        let speed =
            step.curves.length * recording.leg_length / ((step.events[2] - step.events[0]) as f32 * DT);
        assert!((speed / SPEED - 1.0).abs() < 0.1, "{speed} m/s");
    }
}

#[test]
fn a_clip_that_stands_or_is_too_short_is_no_gait() {
    let blueprint = Blueprint::new(person(), Arc::default(), 1.0, 70.0, &Default::default()).unwrap();
    let rest = blueprint.skeleton.rest_pose(Similarity::IDENTITY).local;
    for count in [0, 1, 2, 3, 60] {
        assert!(blueprint.gait_of(vec![rest.clone(); count], 60.0).is_none());
    }
}
