//! Behaviours that are added to a character as layers.

use crate::support::person;
use embrace_sim::authoring::Scene;
use embrace_sim::body::ragdoll::{Blueprint, ControlTarget, FloorPose, LocomotionGoal, Priority};
use embrace_sim::control::{Layer, LayerContext};
use embrace_sim::core::math::{Similarity, Vec3, flat, yaw_of};
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, PartSet};
use std::sync::Arc;

struct TurnHead(f32);

impl Layer for TurnHead {
    fn apply(&mut self, _: &LayerContext, control: &mut ControlTarget) {
        let mut pose = control.pose();
        pose.turn(Part::Head, Vec3::Y * self.0);
        control.blend(&pose, PartSet::of([Part::Head]), 1.0);
    }

    fn is_idle(&self) -> bool {
        false
    }
}

struct WalkTo(Option<Vec3>);

impl Layer for WalkTo {
    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        if let Some(centre) = self.0.take() {
            control
                .locomotion
                .set(Priority::Ambient, LocomotionGoal::to(FloorPose { centre, ..context.ragdoll.place }));
        }
    }

    fn is_idle(&self) -> bool {
        self.0.is_none()
    }
}

/// One that has stood for long enough to go to low LOD.
fn standing() -> (Scene, BodyId) {
    let mut scene = Scene::with_floor();
    let blueprint =
        Arc::new(Blueprint::new(person(), Arc::default(), 1.0, 70.0, &Default::default()).unwrap());
    let id = scene.add(&blueprint, blueprint.skeleton.rest_pose(Similarity::IDENTITY), None);
    scene.run(5.0);
    assert!(scene.ragdoll(id).is_sleeping());
    (scene, id)
}

#[test]
fn each_layer_adds_to_those_before_it() {
    let (mut scene, id) = standing();
    for (turn, total) in [(0.5, 0.5), (-0.8, -0.3)] {
        scene.sim.character_mut(id).unwrap().add_layer(TurnHead(turn));
        scene.run(2.0);
        let yaw = yaw_of(scene.part(id, Part::Head).rotation * Vec3::Z);
        assert!((yaw - total).abs() < 0.05, "the head is turned by {yaw}");
    }
}

#[test]
fn a_layer_sets_a_goal_and_the_character_walks_there() {
    let ((mut scene, id), goal) = (standing(), Vec3::new(0.3, 0.0, 1.0));
    scene.sim.character_mut(id).unwrap().add_layer(WalkTo(Some(goal)));
    scene.run(6.0);
    let hips = flat(scene.part(id, Part::Hips).translation);
    assert!(hips.distance(goal) < 0.1, "it stands at {hips}");
}
