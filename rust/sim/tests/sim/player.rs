use crate::support::{add_box, direction, run};
use embrace_sim::body::player::{HandInput, Trackers};
use embrace_sim::core::math::{Pose, Vec3, arc};
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Simulation};

const PLAYER: BodyId = BodyId(1);

fn hand_at(position: Vec3) -> Option<HandInput> {
    Some(HandInput::from_controller(Pose::from_translation(position), 0.0, 0.0))
}

#[test]
fn a_blocked_palm_pushes_with_its_budget_in_any_direction() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let (start, push) = (Vec3::new(0.0, 1.3, -1.0), direction(&mut random));
        let mut sim = Simulation::default();
        sim.add_player(PLAYER, Trackers { hands: [hand_at(start), None], ..Trackers::default() });
        sim.player_mut(PLAYER).unwrap().settings.physical_arms = false;
        add_box(
            &mut sim,
            1,
            Vec3::new(0.3, 0.3, 0.1),
            Pose::from_parts(start + push * 0.2, arc(Vec3::Z, push)),
        );
        run(&mut sim, 0.1);
        sim.player_mut(PLAYER).unwrap().trackers.hands[0] = hand_at(start + push * 0.25);
        run(&mut sim, 1.0);
        let force = -sim.world.contact_force(PLAYER, Part::LeftHand);
        assert!(force.length() <= 90.0 && force.dot(push) > 86.0, "{force} along {push}");
    }
}
