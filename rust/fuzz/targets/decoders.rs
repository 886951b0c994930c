//! Any bytes as a peer's messages. Nothing is simulated, so it tries far more of them than `packets` does.
#![no_main]

use embrace_sim::authoring::Scene;
use embrace_sim::core::math::Similarity;
use embrace_sim::net::{CharacterReceiver, Envelope, Message, PlayerReceiver, Status};
use embrace_sim::physics::BodyId;
use std::cell::RefCell;

const DT: f32 = 1.0 / 90.0;

thread_local! {
    static SCENE: RefCell<(Scene, BodyId)> = {
        let (mut scene, person) = (Scene::with_floor(), embrace_fuzz::blueprint());
        let id = scene.add(&person, person.skeleton.rest_pose(Similarity::IDENTITY), None);
        RefCell::new((scene, id))
    };
}

libfuzzer_sys::fuzz_target!(|packets: Vec<&[u8]>| {
    SCENE.with_borrow_mut(|(scene, id)| {
        scene.sim.set_replica(*id, false);
        scene.sim.set_replica(*id, true);
        let own = scene.sim.character_mut(*id).expect("a character");
        let world = embrace_sim::physics::World::default();
        let (mut player, mut character) = (PlayerReceiver::default(), CharacterReceiver::default());
        for bytes in packets {
            _ = (player.push(bytes), character.push_pose(bytes, own));
            if let Some(Ok(Message::Status(_, Status::Character(status)))) =
                Envelope::new(bytes).map(|own| own.open())
            {
                character.push_status(status, own, |_| BodyId(0));
            }
            character.advance(own, &world, DT);
            let head = player.advance(Some(&world), DT).and_then(|pose| pose.trackers().head);
            assert!(head.is_none_or(|head| head.is_finite()), "a head is at no finite place");
        }
    });
});
