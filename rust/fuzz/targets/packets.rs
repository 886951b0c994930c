//! Any bytes as a peer's messages, and as changes to a good packet. What is taken is simulated beside a local player.
#![no_main]

use embrace_sim::authoring::Scene;
use embrace_sim::body::player::Trackers;
use embrace_sim::body::ragdoll::Blueprint;
use embrace_sim::core::math::Similarity;
use embrace_sim::net::{CharacterReceiver, Envelope, Message, PlayerReceiver, PlayerSender, Status};
use embrace_sim::physics::BodyId;
use std::sync::{Arc, LazyLock};

const DT: f32 = 1.0 / 90.0;

static PERSON: LazyLock<Arc<Blueprint>> = LazyLock::new(embrace_fuzz::blueprint);

libfuzzer_sys::fuzz_target!(|packets: Vec<&[u8]>| {
    let (mut scene, local, remote) = (Scene::with_floor(), BodyId(100), BodyId(101));
    let copy = scene.add(&PERSON, PERSON.skeleton.rest_pose(Similarity::IDENTITY), None);
    scene.sim.set_replica(copy, true);
    [local, remote].into_iter().for_each(|id| scene.sim.add_player(id, Trackers::default()));
    let good = PlayerSender::default().packet(scene.sim.player(local).expect("a player"), &scene.sim.world);
    let (mut player, mut character) = (PlayerReceiver::default(), CharacterReceiver::default());
    for bytes in packets.into_iter().take(12) {
        let changed: Vec<u8> =
            good.iter().enumerate().map(|(at, byte)| byte ^ bytes.get(at).unwrap_or(&0)).collect();
        _ = player.push(bytes).or_else(|_| player.push(&changed));
        let own = scene.sim.character_mut(copy).expect("a character");
        _ = character.push_pose(bytes, own);
        if let Some(Ok(Message::Status(_, Status::Character(status)))) =
            Envelope::new(bytes).map(|own| own.open())
        {
            character.push_status(status, own, |_| local);
        }
        scene.sim.act_on_character(copy, |own, world| character.advance(own, world, DT));
        if let Some(pose) = player.advance(Some(&scene.sim.world), DT) {
            scene.sim.player_mut(remote).expect("a player").follow(2, pose, player.is_silent(), DT);
        }
        scene.tick();
    }
    let hulls = scene.sim.player(local).expect("a player").hulls(&scene.sim.world);
    assert!(
        hulls.into_iter().all(|(_, (pose, _))| pose.translation.length() < 5.0),
        "the local player is thrown"
    );
});
