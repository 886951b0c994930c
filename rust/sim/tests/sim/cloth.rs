use embrace_sim::authoring::Scene;
use embrace_sim::core::math::{Pose, Quat, Vec3};
use embrace_sim::physics::BodyId;
use embrace_sim::soft::Mount;
use embrace_sim::soft::cloth::{Cloth, Pattern, Simplification, SourceMesh};
use glam::Affine3A;
use std::sync::Arc;

const ID: BodyId = BodyId(99);
pub const CUT: Simplification = Simplification { most_particles: 400, weld_distance: 0.002 };

/// A square metre of `side` by `side` vertices that hangs from its top edge, down from the origin.
pub fn sheet(side: u32) -> SourceMesh {
    let step = 1.0 / (side - 1) as f32;
    let firsts = (0..side * (side - 1)).filter(|first| first % side < side - 1);
    let mut fabric = SourceMesh {
        positions: (0..side * side)
            .map(|at| Vec3::new((at % side) as f32 * step - 0.5, -((at / side) as f32) * step, 0.0))
            .collect(),
        triangles: firsts.flat_map(|a| [[a, a + 1, a + side], [a + 1, a + side + 1, a + side]]).collect(),
        rest: vec![Affine3A::IDENTITY],
        ..SourceMesh::default()
    };
    fabric.freedoms = fabric.hung_by_its_top();
    fabric
}

fn hang(fabric: &SourceMesh, place: Affine3A) -> Scene {
    let (mut scene, mut cloth) =
        (Scene::with_floor(), Cloth::new(ID, Arc::new(Pattern::new(fabric, CUT).unwrap())));
    cloth.mount(0, Mount::fixed(place));
    scene.sim.add_cloth(cloth);
    scene
}

fn cloth(scene: &mut Scene) -> &mut Cloth {
    scene.sim.cloth_mut(ID).unwrap()
}

/// In double precision, since parry's ray hits triangles far off that lie in its plane.
fn crossings(fabric: &SourceMesh, points: &[Vec3]) -> usize {
    let edges = fabric.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let crosses = |edge: &[u32; 2], corners: &[u32; 3]| {
        let [from, to] = edge.map(|end| points[end as usize].as_dvec3());
        let [a, b, c] = corners.map(|corner| points[corner as usize].as_dvec3());
        let [start, end] = [from, to].map(|point| (point - a).dot((b - a).cross(c - a)));
        let sides = [[a, b], [b, c], [c, a]].map(|[p, q]| (to - from).dot((p - from).cross(q - from)) > 0.0);
        !edge.iter().any(|end| corners.contains(end)) && start * end < 0.0 && sides == [sides[0]; 3]
    };
    edges.filter(|edge| fabric.triangles.iter().any(|corners| crosses(edge, corners))).count()
}

#[test]
fn a_sheet_dropped_in_folds_ends_with_no_self_crossing() {
    let mut fabric = sheet(20);
    fabric.freedoms.fill(f32::INFINITY);
    let drop = |tilt: f32, roll: f32, self_collision: bool| {
        let turn = Quat::from_rotation_x(tilt) * Quat::from_rotation_z(roll);
        let mut scene = hang(&fabric, Affine3A::from_rotation_translation(turn, Vec3::Y * 1.6));
        (cloth(&mut scene).settings.self_collision, cloth(&mut scene).settings.soft.air_drag) =
            (self_collision, 0.0);
        scene.run(4.0);
        let (points, bounds) = (
            cloth(&mut scene).drawn().map(|vertex| vertex.0.into()).collect::<Vec<_>>(),
            cloth(&mut scene).bounds(),
        );
        let size = bounds.extents();
        assert!((0.08..0.3).contains(&size.y) || !self_collision, "it lies in {bounds:?}");
        crossings(&fabric, &points)
    };
    let drops: [_; 30] = std::array::from_fn(|at| (0.01 + 0.025 * (at % 6) as f32, 0.19 * (at / 6) as f32));
    assert_eq!(drops.map(|(tilt, roll)| drop(tilt, roll, true)), [0; 30]);
    assert!(drops.iter().step_by(5).map(|&(tilt, roll)| drop(tilt, roll, false)).sum::<usize>() > 20);
}

#[test]
fn a_fine_mesh_with_a_seam_follows_its_coarse_net_without_a_gap() {
    let mut fabric = sheet(61);
    // Each triangle of the right half gets corners of its own.
    for index in 0..fabric.triangles.len() {
        for corner in (0..3).filter(|_| index % 120 >= 60) {
            let old = std::mem::replace(&mut fabric.triangles[index][corner], fabric.positions.len() as u32)
                as usize;
            fabric.positions.push(fabric.positions[old]);
            fabric.freedoms.push(fabric.freedoms[old]);
        }
    }
    let (pattern, mut scene) =
        (Pattern::new(&fabric, CUT).unwrap(), hang(&fabric, Affine3A::from_translation(Vec3::Y * 2.0)));
    assert_eq!(pattern.particle_count(), 400);
    cloth(&mut scene).settings.soft.wind = Vec3::new(0.5, 0.0, 3.0);
    scene.run(3.0);
    let (mut points, mut normals) = (fabric.positions.clone(), vec![Vec3::Z; fabric.positions.len()]);
    for (vertex, (at, turn)) in pattern.loose_vertices().zip(cloth(&mut scene).drawn()) {
        (points[vertex as usize], normals[vertex as usize]) = (at.into(), (turn * Vec3::Z).normalize());
    }
    assert!(points.iter().any(|point| point.z > 0.4), "the wind lifts it");
    let (mut strains, mut errors) = (Vec::new(), Vec::new());
    for corners in &fabric.triangles {
        let [[a, b, c], [rest_a, rest_b, _]] =
            [&points, &fabric.positions].map(|all| corners.map(|corner| all[corner as usize]));
        strains.push(a.distance(b) / rest_a.distance(rest_b) - 1.0);
        errors.push((c - a).cross(b - a).angle_between(normals[corners[2] as usize]).to_degrees());
    }
    [&mut strains, &mut errors].into_iter().for_each(|all| all.sort_by(f32::total_cmp));
    let [strain, error] = [strains, errors].map(|all| all[all.len() * 95 / 100]);
    assert!(
        strain < 0.05 && error < 15.0,
        "drawn edges stretch by {strain}, and normals are off by {error}°"
    );
}

#[test]
fn no_vertex_strays_farther_than_it_may() {
    let mut fabric = sheet(12);
    fabric.freedoms.iter_mut().for_each(|freedom| *freedom = freedom.min(0.1));
    let mut scene = hang(&fabric, Affine3A::from_translation(Vec3::Y * 2.0));
    cloth(&mut scene).settings.soft.wind = Vec3::Z * 8.0;
    scene.run(2.0);
    let farthest = cloth(&mut scene).positions().map(|point| point.z).fold(0.0, f32::max);
    assert!((0.09..0.11).contains(&farthest), "{farthest}");
}

#[test]
fn stiffness_decides_how_far_it_stands_out_and_how_far_it_stretches() {
    let mut fabric = sheet(20);
    fabric.freedoms[..40].fill(0.0);
    let lowest = |turn: f32, bend: f32, stretch: f32| {
        let mut scene =
            hang(&fabric, Affine3A::from_rotation_translation(Quat::from_rotation_x(turn), Vec3::Y * 3.0));
        let settings = &mut cloth(&mut scene).settings;
        (settings.bend_stiffness, settings.stretch_stiffness, settings.soft.damping) = (bend, stretch, 5.0);
        scene.run(4.0);
        Vec3::new(0.0, cloth(&mut scene).bounds().mins.y - 3.0, cloth(&mut scene).bounds().maxs.z)
    };
    let outs = [0.0, 0.4, 1.0].map(|bend| lowest(-1.57, bend, 1.0).z);
    assert!(outs[0] < 0.07 && outs[1] > outs[0] + 0.01 && outs[2] > outs[1] + 0.02, "{outs:?}");
    let lengths = [1.0, 0.2].map(|stretch| -lowest(0.0, 0.1, stretch).y);
    assert!(lengths[0] < 1.01 && lengths[1] > 1.1, "{lengths:?}");
}

#[test]
fn friction_holds_it_on_a_slope_and_it_sleeps_until_that_moves() {
    let mut fabric = sheet(10);
    fabric.freedoms.fill(f32::INFINITY);
    let slope = Quat::from_rotation_x(0.3);
    let slide = |friction: f32| {
        let place = Affine3A::from_rotation_translation(slope * Quat::from_rotation_x(1.57), Vec3::Y * 3.08);
        let mut scene = hang(&fabric, place);
        scene.add_box(Vec3::new(9.0, 0.1, 9.0), Pose::from_parts(Vec3::Y * 3.0, slope));
        cloth(&mut scene).settings.soft.friction = friction;
        scene.run(2.0);
        (cloth(&mut scene).bounds().maxs.z, scene)
    };
    let ((held, mut scene), (slid, _)) = (slide(0.4), slide(0.2));
    assert!(held < 0.05 && slid > 1.0, "{held} and {slid}");
    assert!(cloth(&mut scene).is_sleeping());
    scene.sim.world.remove_scenery(embrace_sim::physics::SceneryId(2));
    scene.run(3.0);
    assert!(cloth(&mut scene).bounds().maxs.y < 0.2);
}
