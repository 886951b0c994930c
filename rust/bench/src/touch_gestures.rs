//! Scripted touches of a player's hand outside a hug, and what the character takes each for.

use crate::content::shipped_content;
use crate::hugs::visit::{CHARACTER, PLAYER, jitter};
use crate::hugs::{REPORTED_SEEDS, load_rigs};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::player::{HandInput, Proportions, Trackers};
use embrace_sim::body::surface::SurfacePoint;
use embrace_sim::content::{Content, TouchGesture};
use embrace_sim::core::math::{Pose, Quat, Vec3, align, between, flat, smoothstep, yaw_of};
use embrace_sim::physics::Owner;
use embrace_sim::{Event, Side};
use fastrand::Rng;
use std::f32::consts::PI;
use std::path::Path;
use std::sync::Arc;

const CASES: u64 = 200;

/// A hand sets out from this many metres off the skin.
const HOVER: f32 = 0.2;

fn zones(gesture: TouchGesture) -> &'static [&'static str] {
    match gesture {
        TouchGesture::Rest | TouchGesture::Stroke | TouchGesture::Pat => {
            &["head_top", "cheek", "shoulder", "upper_arm", "upper_back", "lower_back", "chest"]
        }
        TouchGesture::Poke => &["forehead", "cheek", "shoulder", "upper_arm", "stomach", "upper_back"],
        TouchGesture::Squeeze => &["shoulder", "upper_arm", "forearm"],
        TouchGesture::Push => &["chest", "stomach", "upper_back", "upper_arm"],
        TouchGesture::Slap => &["cheek", "upper_arm", "upper_back", "chest"],
    }
}

/// A player with one hand out. Like a person, the script aims at the skin until it sees the hand land.
pub struct Toucher {
    pub scene: Scene,
    pub zone: &'static str,
    pub named: Vec<(TouchGesture, f32)>,
    random: Rng,
    /// Of the zone, and of the hand.
    sides: [Side; 2],
    head: Pose,
    hand: Pose,
    grip_button: f32,
    /// In metres, in each tick.
    noise: f32,
}

impl Toucher {
    pub fn new(rigs: &[Rig], content: &Arc<Content>, gesture: TouchGesture, seed: u64) -> Self {
        let (mut scene, mut random) = (Scene::with_floor(), Rng::with_seed(seed * 8 + gesture as u64));
        scene.sim.content = content.clone();
        rigs[random.usize(..rigs.len())].enter(&mut scene, Pose::IDENTITY);
        let character = scene.sim.character_mut(CHARACTER).expect("an actor");
        (character.hug, character.toucher.is_attended) = (Some(Default::default()), true);
        character.face_mut();
        scene.run(0.3);
        let mut toucher = Self {
            scene,
            zone: zones(gesture)[random.usize(..zones(gesture).len())],
            named: Vec::new(),
            sides: [(); 2].map(|()| Side::BOTH[random.usize(..2)]),
            head: Pose::IDENTITY,
            hand: Pose::IDENTITY,
            grip_button: f32::from(gesture == TouchGesture::Poke && random.bool()),
            noise: between(&mut random, 0.0..0.003),
            random,
        };
        toucher.take_position(gesture);
        toucher
    }

    fn between(&mut self, least: f32, most: f32) -> f32 {
        between(&mut self.random, least..most)
    }

    fn skin(&mut self) -> SurfacePoint {
        let (content, body) = (self.scene.sim.content.clone(), self.scene.sim.snapshot(CHARACTER));
        let zone = body.and_then(|body| body.zone(body.zone_named(self.zone, &content).ok()?, self.sides[0]));
        zone.expect("a shipped zone")
    }

    fn take_position(&mut self, gesture: TouchGesture) {
        let skin = self.skin();
        let outward =
            Quat::from_rotation_y(self.between(-0.6, 0.6)) * (flat(skin.normal) + Vec3::Z * 0.3).normalize();
        let eyes = (skin.point + outward * self.between(0.45, 0.6)).with_y(self.between(1.55, 1.8));
        self.head = Pose::from_parts(eyes, Quat::from_rotation_y(yaw_of(outward)));
        let inward = (jitter(&mut self.random) * 0.15 - skin.normal).normalize();
        let along = Vec3::Y * 0.7 - outward + jitter(&mut self.random) * 0.3;
        let [palm, fingers] = [Vec3::NEG_Y, self.sides[1].hand().axis()];
        let leading = if gesture == TouchGesture::Poke { [fingers, palm] } else { [palm, fingers] };
        let in_grip = Proportions::default().hand_frame(Pose::IDENTITY, self.sides[1]).rotation;
        self.hand = Pose::from_parts(
            skin.point + skin.normal * HOVER,
            align(leading, [inward, along]) * in_grip.inverse(),
        );
        let trackers = self.trackers();
        self.scene.sim.add_player(PLAYER, trackers);
        self.follow(1.0, |_| Vec3::ZERO);
    }

    fn trackers(&mut self) -> Trackers {
        let hanging =
            |side: Side| self.head * Pose::from_translation(Vec3::new(-0.22 * side.sign(), -0.8, 0.1));
        let mut hands = Side::BOTH.map(|side| Some(HandInput::from_controller(hanging(side), 0.0, 0.0)));
        let noisy = Pose::from_translation(jitter(&mut self.random) * self.noise) * self.hand;
        hands[self.sides[1] as usize] = Some(HandInput::from_controller(noisy, self.grip_button, 0.0));
        Trackers { head: Some(self.head), hands, ..Trackers::default() }
    }

    fn tick(&mut self) {
        self.scene.sim.player_mut(PLAYER).expect("the player").trackers = self.trackers();
        self.scene.tick();
        for (_, event) in &self.scene.events {
            if let Event::TouchFelt { gesture, force, .. } = event {
                self.named.push((*gesture, *force));
            }
        }
    }

    /// Into the body, where the hand touches it.
    fn contact_normal(&self) -> Option<Vec3> {
        let hand = Owner::Part(PLAYER, self.sides[1].hand());
        let mut contacts = self.scene.sim.world.contacts_of(CHARACTER).map(|(_, contact)| contact);
        contacts.find(|contact| contact.by == hand && contact.is_touching()).map(|contact| contact.normal)
    }

    /// Moves the hand at `speed` m/s until it lands, and gives the way that it was going.
    fn land(&mut self, speed: f32) -> Vec3 {
        let mut way = Vec3::ZERO;
        for _ in 0..(2.0 * HOVER / (speed * DT)) as usize + 2 {
            let to_skin = self.skin().point - self.hand.translation;
            way = if way == Vec3::ZERO || to_skin.length() > HOVER / 2.0 { to_skin.normalize() } else { way };
            self.hand.translation += way * speed * DT;
            self.tick();
            if self.contact_normal().is_some() {
                break;
            }
        }
        way
    }

    /// `offset` gives the hand's way from where it is now, by the share of the `seconds` that has passed.
    fn follow(&mut self, seconds: f32, offset: impl Fn(f32) -> Vec3) {
        let (from, ticks) = (self.hand.translation, (seconds / DT).ceil());
        for tick in 1..=ticks as usize {
            self.hand.translation = from + offset(tick as f32 / ticks);
            self.tick();
        }
    }

    /// Lands, and slows to a stop `depth` metres farther on.
    fn press(&mut self, speeds: [f32; 2], depths: [f32; 2]) -> Vec3 {
        let (speed, depth) = (self.between(speeds[0], speeds[1]), self.between(depths[0], depths[1]));
        let way = self.land(speed);
        self.follow(PI / 2.0 * depth / speed, |share| way * depth * (share * PI / 2.0).sin());
        way
    }

    fn lift(&mut self, way: Vec3, height: f32, seconds: f32) {
        self.follow(seconds, |share| -way * height * smoothstep(0.0, 1.0, share));
    }

    /// Slides to and fro along the skin, and keeps to it as that curves away.
    fn stroke(&mut self, mut inward: Vec3) {
        let (length, speed) = (self.between(0.07, 0.14), self.between(0.06, 0.3));
        let mut along = Vec3::NEG_Y + jitter(&mut self.random) * 0.3;
        for _ in 0..self.random.usize(1..4) {
            for _ in 0..(length / (speed * DT)) as usize {
                let normal = self.contact_normal();
                inward = inward.lerp(normal.unwrap_or(inward), 0.1).normalize();
                along = along.reject_from(inward).normalize();
                self.hand.translation += (along + inward * f32::from(normal.is_none())) * speed * DT;
                self.tick();
            }
            along = -along;
        }
    }

    pub fn play(&mut self, gesture: TouchGesture) {
        let way = match gesture {
            TouchGesture::Rest | TouchGesture::Stroke | TouchGesture::Squeeze => {
                self.press([0.1, 0.5], [0.005, 0.03])
            }
            TouchGesture::Pat => self.press([0.4, 1.2], [0.005, 0.03]),
            TouchGesture::Poke => self.press([0.3, 1.2], [0.015, 0.05]),
            TouchGesture::Push => self.press([0.4, 1.3], [0.14, 0.3]),
            TouchGesture::Slap => self.press([2.2, 6.0], [0.04, 0.15]),
        };
        match gesture {
            TouchGesture::Rest => self.follow(1.8, |_| Vec3::ZERO),
            TouchGesture::Stroke => self.stroke(way),
            TouchGesture::Squeeze => {
                for tick in 1..=(1.0 / DT) as usize {
                    self.grip_button = smoothstep(0.1, 0.35, tick as f32 * DT);
                    self.tick();
                }
                self.grip_button = 0.0;
            }
            TouchGesture::Pat => {
                for _ in 0..self.random.usize(..4) {
                    let (height, seconds) = (self.between(0.06, 0.12), self.between(0.15, 0.3));
                    self.lift(way, height, seconds);
                    self.press([0.4, 1.2], [0.005, 0.03]);
                }
            }
            TouchGesture::Poke | TouchGesture::Push | TouchGesture::Slap => {}
        }
        let seconds = self.between(0.4, 0.7);
        self.lift(way, 2.0 * HOVER, seconds);
        self.follow(0.8, |_| Vec3::ZERO);
    }

    /// It has been named, and nothing else has.
    pub fn is_taken_for(&self, gesture: TouchGesture) -> bool {
        !self.named.is_empty() && self.named.iter().all(|named| named.0 == gesture)
    }
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, content, mut is_met) = (load_rigs(folder)?, shipped_content()?, true);
    let seeds: Vec<u64> = (REPORTED_SEEDS..REPORTED_SEEDS + CASES).collect();
    println!("| Gesture | Named rightly, of {CASES} |\n|---|---|");
    for gesture in TouchGesture::ALL {
        let is_named = |&seed: &u64| {
            let mut toucher = Toucher::new(&rigs, &content, gesture, seed);
            toucher.play(gesture);
            toucher.is_taken_for(gesture)
        };
        let count = in_parallel(&seeds, is_named).into_iter().filter(|is_right| *is_right).count();
        println!("| `{}` | {count} |", gesture.name());
        is_met &= count as f32 >= 0.95 * CASES as f32;
    }
    Ok(is_met)
}
