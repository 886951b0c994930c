//! Plays a script on a player, in front of a character that has a hug detector.

use crate::rig::Rig;
use embrace_sim::authoring::player_script::{Key, Kind, Script, Stature, Trunk};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::player::{HandInput, Proportions, Trackers};
use embrace_sim::content::Content;
use embrace_sim::core::math::{Pose, Vec3, between, flat};
use embrace_sim::interact::hug::HugDetector;
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Side};
use fastrand::Rng;
use std::sync::Arc;

pub const CHARACTER: BodyId = BodyId(0);
pub const PLAYER: BodyId = BodyId(100);

#[derive(Clone, Copy, PartialEq)]
pub enum Tracker {
    /// Up to 3 mm of noise in each tick. One time in four, a hand is lost for a moment.
    Headset,
    /// Positions alone, 15 times a second, with 2 to 4 cm of noise and each point up to 8 cm off throughout.
    DepthCamera,
}

pub struct Visit {
    pub scene: Scene,
    pub script: Script,
    pub time: f32,
    pub random: Rng,
    tracker: Tracker,
    noise: f32,
    /// For the head and each hand: the constant error, and the last two samples' own.
    errors: [[Vec3; 3]; 3],
    ticks: usize,
    loss: Option<(usize, f32)>,
}

/// About normal, with a deviation of 1 along each axis.
pub fn jitter(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (0..3).map(|_| between(random, -1.0..1.0)).sum()))
}

impl Visit {
    pub fn new(rig: &Rig, content: &Arc<Content>, kind: (Kind, f32), tracker: Tracker, random: Rng) -> Self {
        Self::by(None, rig, content, kind, tracker, random)
    }

    /// Without a `stature`, the player stands, and has a random height.
    pub fn by(
        stature: Option<Stature>,
        rig: &Rig,
        content: &Arc<Content>,
        (kind, hold): (Kind, f32),
        tracker: Tracker,
        mut random: Rng,
    ) -> Self {
        let mut scene = Scene::with_floor();
        scene.sim.content = content.clone();
        rig.enter(&mut scene, Pose::IDENTITY);
        scene.sim.character_mut(CHARACTER).expect("an actor").hug = Some(Default::default());
        scene.run(0.3);
        let body = scene.sim.snapshot(CHARACTER).expect("a humanoid");
        let script = Script::new(kind, stature, &Trunk::of(&body, Pose::IDENTITY), hold, &mut random);
        let is_camera = tracker == Tracker::DepthCamera;
        let noise =
            if is_camera { between(&mut random, 0.02..0.04) } else { between(&mut random, 0.0..0.003) };
        let errors = [(); 3].map(|()| {
            [
                (jitter(&mut random) * 0.04).clamp_length_max(0.08) * f32::from(is_camera),
                Vec3::ZERO,
                Vec3::ZERO,
            ]
        });
        let loss = (!is_camera && random.u8(..4) == 0)
            .then(|| (random.usize(..2), script.closed_at + between(&mut random, 0.1..1.0)));
        // Half of the players have not calibrated.
        let size = if random.bool() && !is_camera { script.height / 1.75 } else { 1.0 };
        let mut visit = Self { scene, script, time: 0.0, random, tracker, noise, errors, ticks: 0, loss };
        let trackers = visit.track(visit.script.at(0.0));
        visit.scene.sim.add_player(PLAYER, trackers);
        visit.scene.sim.player_mut(PLAYER).expect("the player").settings.proportions =
            Proportions::default().scaled(size);
        visit
    }

    pub fn detector(&self) -> &HugDetector {
        self.scene
            .sim
            .character(CHARACTER)
            .and_then(|character| Some(&character.hug.as_ref()?.detector))
            .expect("a detector")
    }

    /// The level direction from the character's trunk to one of the player's palms.
    pub fn outward(&mut self, side: Side) -> Vec3 {
        let [body, player] = [CHARACTER, PLAYER].map(|id| self.scene.sim.snapshot(id).expect("a humanoid"));
        let palm = player.palm(side).point;
        let offsets = Part::TORSO.map(|part| palm - body.frame(part) * body.surface.hull_proxy(part).centre);
        let nearest = offsets.into_iter().min_by(|a, b| a.y.abs().total_cmp(&b.y.abs()));
        flat(nearest.unwrap_or_default()).normalize_or_zero()
    }

    /// Neither noise nor a loss of tracking.
    pub fn make_exact(&mut self) {
        (self.noise, self.loss) = (0.0, None);
    }

    /// Moves on by a tick, with the hands at `offsets` from the script. False once that is over.
    pub fn tick(&mut self, offsets: [Vec3; 2]) -> bool {
        self.time += DT;
        let key = self.script.at(self.time);
        let trackers = self.track(Key { hands: [0, 1].map(|side| key.hands[side] + offsets[side]), ..key });
        self.scene.sim.player_mut(PLAYER).expect("the player").trackers = trackers;
        self.scene.tick();
        self.time < self.script.length()
    }

    fn track(&mut self, key: Key) -> Trackers {
        let interval = if self.tracker == Tracker::DepthCamera { 6 } else { 1 };
        if self.ticks.is_multiple_of(interval) {
            self.errors = self
                .errors
                .map(|[constant, _, last]| [constant, last, jitter(&mut self.random) * self.noise]);
        }
        let share = (self.ticks % interval + 1) as f32 / interval as f32;
        let errors = self.errors.map(|[constant, before, last]| constant + before.lerp(last, share));
        self.ticks += 1;
        let turn = self.script.head_rotation();
        let hand = |side: Side| {
            let (at, grip) = (key.hands[side as usize], key.grip_rotation(side));
            let pose = Pose::from_parts(
                at + errors[1 + side as usize],
                if self.tracker == Tracker::Headset { grip } else { turn },
            );
            let is_lost = self
                .loss
                .is_some_and(|(lost, from)| lost == side as usize && (from..from + 0.4).contains(&self.time));
            (!is_lost).then(|| HandInput::from_controller(pose, 0.0, 0.0))
        };
        Trackers {
            head: Some(Pose::from_parts(key.eyes + errors[0], turn)),
            hands: Side::BOTH.map(hand),
            ..Trackers::default()
        }
    }
}
