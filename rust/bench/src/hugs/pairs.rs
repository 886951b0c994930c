//! Real encounters of two people, recorded by a depth camera. One of them drives the player, and the character stands where
//! the other was at their closest.

use super::load_rigs;
use super::visit::{CHARACTER, PLAYER};
use crate::content::shipped_content;
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::player::{HandInput, Trackers};
use embrace_sim::content::Content;
use embrace_sim::core::math::{Pose, Quat, Vec3, flat, yaw_of};
use embrace_sim::{Event, Part, Side};
use std::path::Path;
use std::sync::Arc;

const FRAME_RATE: f32 = 15.0;
const JOINTS: usize = 15;
const HEAD: usize = 0;
const TORSO: usize = 2;
const SHOULDERS: [usize; 2] = [3, 6];
const HANDS: [usize; 2] = [5, 8];
const FEET: [usize; 2] = [11, 14];

/// The foot's joint is this many metres above the floor.
const FOOT_HEIGHT: f32 = 0.08;

/// Seconds for which the first frame and the closest one are held.
const LEAD_IN: f32 = 0.5;
const HOLD: f32 = 1.5;

const LEAST_FOUND: f32 = 0.82;
const MOST_FIRED: f32 = 0.01;

type Person = [Vec3; JOINTS];

pub struct Encounter {
    pub name: String,
    frames: Vec<[Person; 2]>,
}

/// A depth camera gives no headset pose, so there are several fair ways to make one.
#[derive(Clone, Copy, Debug)]
pub struct Headset {
    /// From the head's joint forward to the eyes, in metres.
    pub eye_offset: f32,
    /// It faces as the shoulders do. Otherwise it faces the character.
    pub follows_shoulders: bool,
}

pub const HEADSETS: [Headset; 3] = [
    Headset { eye_offset: 0.0, follows_shoulders: false },
    Headset { eye_offset: 0.08, follows_shoulders: false },
    Headset { eye_offset: 0.04, follows_shoulders: true },
];

impl Encounter {
    fn read(path: &Path) -> Result<Self> {
        let mut frames = Vec::new();
        for row in csv::Reader::from_path(path)?.deserialize() {
            let row: Vec<f32> = row?;
            let joint = |index: usize| Vec3::from_slice(&row[1 + 3 * index..]);
            frames.push([0, JOINTS].map(|first| std::array::from_fn(|index| joint(first + index))));
        }
        Ok(Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), frames })
    }

    pub fn is_hug(&self) -> bool {
        self.name.starts_with("hug")
    }

    fn closest(&self) -> usize {
        let gap =
            |frame: &usize| flat(self.frames[*frame][0][TORSO] - self.frames[*frame][1][TORSO]).length();
        (0..self.frames.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default()
    }

    fn floor(&self, role: usize) -> f32 {
        let lower_foot = |frame: &[Person; 2]| frame[role][FEET[0]].y.min(frame[role][FEET[1]].y);
        let mut heights: Vec<f32> = self.frames.iter().map(lower_foot).collect();
        heights.sort_by(f32::total_cmp);
        heights[heights.len() / 2] - FOOT_HEIGHT
    }

    /// Plays the person `role` up to the closest frame, and holds that. `watch` is called after each tick.
    pub fn starts_a_hug(
        &self,
        role: usize,
        headset: Headset,
        rig: &Rig,
        content: &Arc<Content>,
        mut watch: impl FnMut(&mut Scene),
    ) -> bool {
        let (closest, mut scene) = (self.closest(), Scene::with_floor());
        let origin = self.frames[closest][1 - role][TORSO].with_y(self.floor(role));
        let comes_from = flat(self.frames[0][role][TORSO] - self.frames[0][1 - role][TORSO]);
        scene.sim.content = content.clone();
        rig.enter(&mut scene, Pose::from_rotation(Quat::from_rotation_y(yaw_of(comes_from))));
        scene.sim.character_mut(CHARACTER).expect("an actor").hug = Some(Default::default());
        scene.run(0.3);
        let origin = origin - flat(scene.part(CHARACTER, Part::Spine).translation);
        let track = |time: f32| {
            let frame = ((time - LEAD_IN) * FRAME_RATE).clamp(0.0, closest as f32);
            let [from, to] = [frame.floor(), frame.ceil()].map(|index| &self.frames[index as usize][role]);
            let person = std::array::from_fn(|joint| from[joint].lerp(to[joint], frame.fract()) - origin);
            headset.trackers(&person, -comes_from.normalize())
        };
        scene.sim.add_player(PLAYER, track(0.0));
        let mut has_started = false;
        for tick in 0..((LEAD_IN + closest as f32 / FRAME_RATE + HOLD) / DT) as usize {
            scene.sim.player_mut(PLAYER).expect("the player").trackers = track(tick as f32 * DT);
            scene.tick();
            watch(&mut scene);
            has_started |= scene.events.iter().any(|(_, event)| matches!(event, Event::HugStarted { .. }));
        }
        has_started
    }
}

impl std::fmt::Display for Headset {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let facing = if self.follows_shoulders { "as the shoulders do" } else { "the character" };
        write!(f, "{:.0} cm ahead of the head's joint, facing {facing}", 100.0 * self.eye_offset)
    }
}

impl Headset {
    /// The recordings may have left and right swapped, so each hand goes by the side that its shoulder is on.
    fn trackers(self, person: &Person, forward: Vec3) -> Trackers {
        let across = flat(person[SHOULDERS[0]] - person[SHOULDERS[1]]);
        let is_swapped = across.dot(Vec3::Y.cross(forward)) < 0.0;
        let square = across.cross(Vec3::Y).normalize_or(forward) * if is_swapped { -1.0 } else { 1.0 };
        let facing = if self.follows_shoulders { square } else { forward };
        let pose = |at: Vec3| Pose::from_parts(at, Quat::from_rotation_y(yaw_of(-facing)));
        let hand = |side: Side| {
            let joint = HANDS[if is_swapped { side.other() } else { side } as usize];
            Some(HandInput::from_controller(pose(person[joint]), 0.0, 0.0))
        };
        Trackers {
            head: Some(pose(person[HEAD] + facing * self.eye_offset)),
            hands: Side::BOTH.map(hand),
            ..Trackers::default()
        }
    }
}

pub fn load_encounters() -> Result<Vec<Encounter>> {
    let folder = crate::test_data()?.join("pairs");
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))? {
        paths.push(entry?.path());
    }
    paths.sort();
    paths.iter().map(|path| Encounter::read(path)).collect()
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, content, encounters) = (load_rigs(folder)?, shipped_content()?, load_encounters()?);
    let (hugs, others): (Vec<_>, Vec<_>) = encounters.iter().partition(|encounter| encounter.is_hug());
    let mut is_met = true;
    println!("| Headset | Hugs found, in each role | In either role | Others that fire |\n|---|---|---|---|");
    for headset in HEADSETS {
        let play = |(encounter, rig): &(&Encounter, &Rig)| {
            [0, 1].map(|role| encounter.starts_a_hug(role, headset, rig, &content, |_| {}))
        };
        let on_every_rig: Vec<_> =
            hugs.iter().flat_map(|&hug| rigs.iter().map(move |rig| (hug, rig))).collect();
        let on_one_rig: Vec<_> = others.iter().copied().zip(rigs.iter().cycle()).collect();
        let [found, fired] = [on_every_rig, on_one_rig].map(|cases| in_parallel(&cases, play));
        let [hits, false_alarms] =
            [&found, &fired].map(|cases| cases.iter().flatten().filter(|&&has_started| has_started).count());
        let in_either = found.iter().filter(|roles| roles.contains(&true)).count();
        let (hug_runs, other_runs) = (2 * found.len(), 2 * fired.len());
        println!(
            "| {headset} | {hits} of {hug_runs} | {in_either} of {} | {false_alarms} of {other_runs} |",
            found.len()
        );
        is_met &= hits as f32 >= LEAST_FOUND * hug_runs as f32
            && false_alarms as f32 <= MOST_FIRED * other_runs as f32;
    }
    Ok(is_met)
}
