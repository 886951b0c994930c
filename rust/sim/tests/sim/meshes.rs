//! Bodies on triangle meshes, which have no thickness and may be too large to build in a tick.

use crate::support::{person, rotation};
use embrace_sim::Part;
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::ragdoll::{Blueprint, Mode};
use embrace_sim::core::math::{Pose, Quat, Similarity, Vec3};
use embrace_sim::physics::{BodyId, BoundsExt, MeshDef, SceneryGeometry, SceneryId, SceneryShape, ShapeDef};
use glam::Mat3;
use std::sync::Arc;

fn on_mesh(mesh: MeshDef, stretch: Mat3, pose: Pose, root: Similarity) -> (Scene, BodyId, SceneryGeometry) {
    let (mut scene, geometry) =
        (Scene::default(), SceneryGeometry::new(&ShapeDef::Mesh(Arc::new(mesh)), stretch).unwrap());
    scene.sim.world.set_scenery_shapes(
        SceneryId(1),
        pose,
        &[SceneryShape { geometry: geometry.clone(), pose: Pose::IDENTITY }],
    );
    let blueprint =
        Arc::new(Blueprint::new(person(), Arc::default(), 1.0, 70.0, &Default::default()).unwrap());
    let id = scene.add(&blueprint, blueprint.skeleton.rest_pose(root), None);
    (scene, id, geometry)
}

fn lowest(scene: &Scene, id: BodyId) -> f32 {
    let hulls = Part::ALL.map(|part| scene.ragdoll(id).hull(&scene.sim.world, part));
    hulls.iter().map(|(pose, hull)| hull.bounds(pose).mins.y).fold(f32::MAX, f32::min)
}

#[test]
fn no_limb_ends_under_a_mesh_or_flies_back_up_from_however_high_it_falls() {
    let mut random = fastrand::Rng::with_seed(1);
    for drop in 0..24 {
        let (height, turn) = (
            [3.0, 15.0, 60.0][drop % 3] + random.f32(),
            if drop < 12 { Quat::IDENTITY } else { rotation(&mut random) },
        );
        let flat = MeshDef::from_heights(2, Arc::new([0.0; 4]));
        let (mut scene, id, _) = on_mesh(
            flat,
            Mat3::IDENTITY * 60.0,
            Pose::IDENTITY,
            Similarity::new(Vec3::new(2.0, height, 5.0), turn, 1.0),
        );
        scene.ragdoll_mut(id).settings.mode = Mode::Limp;
        scene.run((2.0 * height / 9.81).sqrt() + 0.3);
        let heights =
            (0..(3.0 / DT) as usize).map(|_| (scene.tick(), scene.part(id, Part::Hips).translation.y).1);
        let rebound = heights.fold(0.0, f32::max);
        assert!(rebound < 1.0 + 0.1 * height, "from {height} m it bounces to {rebound}");
        assert!(lowest(&scene, id) > -0.025, "from {height} m it reaches down to {}", lowest(&scene, id));
    }
}

#[test]
fn a_body_stands_on_a_large_mesh_before_that_is_built_and_through_the_change() {
    let stretch = Mat3::from_diagonal(Vec3::new(0.5, 2.0, 0.25));
    let pose = Pose::from_parts(Vec3::new(7.0, -2.0, 3.0), Quat::from_rotation_y(0.7));
    let mesh = MeshDef::from_heights(200, Arc::new(vec![1.0; 200 * 200]));
    let (mut scene, id, geometry) = on_mesh(mesh, stretch, pose, Similarity::IDENTITY);
    let SceneryGeometry::Large(mesh) = geometry else { panic!("it was built at once") };
    scene.ragdoll_mut(id).settings.can_sleep = false;
    for tick in 0..360 {
        if tick == 180 {
            mesh.build();
        }
        scene.sim.world.cover_with_patches(scene.ragdoll(id).bounds(&scene.sim.world).grown(0.3));
        scene.tick();
        assert!(
            tick < 20 || lowest(&scene, id).abs() < 0.003,
            "in tick {tick} its soles are at {}",
            lowest(&scene, id)
        );
    }
    assert!(scene.part(id, Part::Head).translation.y > 1.4);
}
