use embrace_sim::authoring::Scene;
use embrace_sim::core::math::{Pose, Quat, Vec3};
use embrace_sim::physics::BodyId;
use embrace_sim::soft::Mount;
use embrace_sim::soft::rope::{RestShape, Rope};
use glam::Affine3A;

const ID: BodyId = BodyId(99);

fn hang(length: f32, links: usize, place: Affine3A) -> Scene {
    let (mut scene, mut rope) = (Scene::with_floor(), Rope::new(ID, RestShape::Straight { length }, links));
    rope.root = Mount::fixed(place);
    scene.sim.add_rope(rope);
    scene
}

fn rope(scene: &mut Scene) -> &mut Rope {
    scene.sim.rope_mut(ID).unwrap()
}

fn length(rope: &Rope) -> f32 {
    rope.positions().zip(rope.positions().skip(1)).map(|(a, b)| a.distance(b)).sum()
}

fn level(height: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2), Vec3::Y * height)
}

#[test]
fn stiffness_runs_from_a_chain_to_a_cane_with_any_number_of_links() {
    for links in [6, 20, 120] {
        let tips = [0.0, 0.5, 1.0].map(|stiffness| {
            let mut scene = hang(1.0, links, level(2.0));
            (rope(&mut scene).settings.stiffness, rope(&mut scene).settings.soft.damping) = (stiffness, 2.0);
            for _ in 0..900 {
                scene.tick();
                assert!(
                    (length(rope(&mut scene)) - 1.0).abs() < 0.02,
                    "{links} links at {stiffness}: {}",
                    length(rope(&mut scene))
                );
            }
            assert!(rope(&mut scene).is_sleeping(), "{links} links at {stiffness}");
            rope(&mut scene).positions().last().unwrap() - Vec3::Y * 2.0
        });
        assert!(
            tips[0].x.abs() < 0.01 && (0.15..0.7).contains(&tips[1].x) && tips[2].y > -0.02,
            "{links} links: {tips:?}"
        );
    }
}

#[test]
fn a_slack_rope_hangs_in_a_catenary_and_a_taut_one_lies_straight() {
    let mut scene = hang(2.0, 40, level(3.0));
    rope(&mut scene).settings.stiffness = 0.0;
    // A 2 m catenary over 1.5 m sags by 0.589 m.
    for (span, sag) in [(1.5, 0.589), (2.0, 0.0), (2.6, 0.0), (1.5, 0.589)] {
        rope(&mut scene).end = Some(Mount::fixed(Affine3A::from_translation(Vec3::new(span, 3.0, 0.0))));
        scene.run(12.0);
        let lowest = 3.0 - rope(&mut scene).positions().map(|point| point.y).fold(9.0, f32::min);
        assert!(
            (lowest - sag).abs() < 0.01 && rope(&mut scene).is_sleeping(),
            "over {span} m it sags by {lowest}"
        );
    }
}

#[test]
fn a_falling_rope_is_caught_by_a_rail_thinner_than_its_links() {
    for stiffness in [0.0, 0.2, 0.4] {
        let mut scene = hang(2.0, 20, level(2.0));
        scene.add_box(Vec3::new(0.03, 0.03, 2.0), Pose::from_translation(Vec3::new(0.85, 1.6, 0.0)));
        rope(&mut scene).settings.stiffness = stiffness;
        scene.run(16.0);
        let tip = rope(&mut scene).positions().last().unwrap();
        assert!(
            tip.x > 0.8 && (length(rope(&mut scene)) - 2.0).abs() < 0.04,
            "at {stiffness} it ends at {tip}"
        );
        assert!(rope(&mut scene).is_sleeping(), "at {stiffness}");
    }
}

#[test]
fn a_loose_rope_falls_and_rests_on_the_floor() {
    let mut scene =
        hang(1.5, 30, Affine3A::from_rotation_translation(Quat::from_rotation_x(0.1), Vec3::Y * 2.0));
    rope(&mut scene).is_rooted = false;
    scene.run(6.0);
    assert!(rope(&mut scene).positions().all(|point| (0.005..0.1).contains(&point.y)));
    assert!(rope(&mut scene).is_sleeping() && (length(rope(&mut scene)) - 1.5).abs() < 0.02);
}
