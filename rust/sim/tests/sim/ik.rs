use crate::support::direction;
use embrace_sim::animation::ik::TwoBone;
use embrace_sim::core::math::Vec3;

fn arm(target: Vec3, pole: Vec3) -> TwoBone {
    TwoBone { root: Vec3::ZERO, target, pole, upper_length: 0.3, lower_length: 0.25 }
}

#[test]
fn the_solved_rotations_put_the_end_on_the_target() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let job = arm(direction(&mut random) * (0.06 + 0.48 * random.f32()), direction(&mut random));
        let solution = job.solve();
        let [upper, lower] = solution.rotations(Vec3::X, Vec3::NEG_Y);
        assert!((upper * Vec3::X * 0.3 + lower * Vec3::X * 0.25).distance(job.target) < 1e-4);
        assert!((upper.inverse() * lower * Vec3::X).z >= 0.0, "the elbow bends backward");
        assert!(solution.middle.reject_from(job.target).dot(job.pole) >= 0.0);
    }
}

#[test]
fn a_far_target_says_how_much_is_missing() {
    assert!((arm(Vec3::Z, Vec3::Y).solve().short_by - 0.45).abs() < 1e-6);
}

#[test]
fn a_target_on_the_root_or_a_useless_pole_keeps_the_bones_whole() {
    for job in [arm(Vec3::ZERO, Vec3::Y), arm(Vec3::Z * 0.4, Vec3::Z), arm(Vec3::Z * 0.4, Vec3::ZERO)] {
        let solution = job.solve();
        assert!((solution.middle.length() - 0.3).abs() < 1e-4);
        assert!((solution.middle.distance(solution.end) - 0.25).abs() < 1e-4);
    }
}
