//! Any bytes as a recording, and as the lines after a good heading. What loads is played.
#![no_main]

use embrace_sim::authoring::Scene;
use embrace_sim::body::player::Recording;
use embrace_sim::physics::BodyId;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let headed = [Recording::heading(90).as_bytes(), bytes].concat();
    let Ok(recording) = Recording::read(bytes).or(Recording::read(&headed)) else { return };
    let (mut scene, id) = (Scene::with_floor(), BodyId(1));
    scene.sim.add_player(id, recording.samples[0].trackers);
    for sample in recording.samples.iter().take(8) {
        let player = scene.sim.player_mut(id).expect("a player");
        (player.trackers, player.settings.proportions) = (sample.trackers, sample.proportions);
        scene.tick();
    }
});
