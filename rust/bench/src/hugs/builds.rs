//! How characters of many builds hug, against scripted players who stand or sit.

use super::visit::{CHARACTER, PLAYER, Tracker, Visit};
use super::{REPORTED_SEEDS, play};
use crate::content::shipped_content;
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::player_script::{Kind, Stature};
use embrace_sim::body::ragdoll::{PartProfile, Profile, Reshaping};
use embrace_sim::content::Content;
use embrace_sim::core::math::{Vec3, flat};
use embrace_sim::{Part, Side};
use fastrand::Rng;
use std::path::Path;
use std::sync::Arc;

pub const FULL_HUMANOIDS: [&str; 5] = ["main", "female", "mannequiny", "ours", "readyplayerme"];

/// The grid: heights in metres, and the factors by which the trunk is widened and the head enlarged.
const HEIGHTS: [f32; 5] = [0.9, 1.2, 1.5, 1.8, 2.2];
const GIRTHS: [f32; 3] = [0.85, 1.3, 1.8];
const HEADS: [f32; 3] = [1.0, 1.7, 2.5];

/// A player of 1.75 m who stands, and one who sits.
pub const PLAYERS: [Stature; 2] =
    [Stature { height: 1.75, lowering: 0.0 }, Stature { height: 1.75, lowering: 0.42 }];

/// In seconds: how long the hug is held, and how long before its end the posture is measured.
const HOLD: f32 = 4.0;
const MEASURED: f32 = 1.0;

/// A hand within this many metres of the player's trunk is on it.
const ON_TRUNK: f32 = 0.03;

const LEAST_LEAN_DEGREES: f32 = 3.0;
const MOST_HEAD_AHEAD: f32 = 0.1;
const LEAST_EYE_ROOM: f32 = 0.07;
const LEAST_SHARE_HUGGED: f32 = 0.95;

/// The near plane's usual distance, in metres. A hull within it takes the camera in.
const NEAR_PLANE: f32 = 0.05;

#[derive(Debug)]
pub struct Embrace {
    pub is_hugged: bool,
    pub hugs_back: bool,
    pub has_fallen: bool,
    /// The least and the most while it is measured.
    pub lean_degrees: f32,
    pub head_ahead: f32,
    /// The least distance from the eyes to any hull, in metres, throughout.
    pub eye_room: (f32, Part),
}

pub fn visit(rig: &Rig, content: &Arc<Content>, player: Stature, seed: u64) -> Visit {
    Visit::by(Some(player), rig, content, (Kind::Full, HOLD), Tracker::Headset, Rng::with_seed(seed))
}

/// `watch` is called after each tick.
pub fn measure(visit: Visit, mut watch: impl FnMut(&mut Visit)) -> Embrace {
    let (mut lean_degrees, mut head_ahead, mut eye_room) = (f32::MAX, f32::MIN, (f32::MAX, Part::Head));
    let mut hugs_back = false;
    let outcome = play(visit, |visit| {
        watch(visit);
        let (eyes, facing) = (visit.script.at(visit.time).eyes, visit.script.facing);
        let [body, player] = [CHARACTER, PLAYER].map(|id| visit.scene.sim.snapshot(id).expect("a humanoid"));
        for part in Part::ALL {
            let local = body.frame(part).inverse_transform_point(eyes);
            let distance = body.surface.hull_proxy(part).shape.distance_to_local_point(local, true);
            eye_room = if distance < eye_room.0 { (distance, part) } else { eye_room };
        }
        if !(visit.script.opened_at - MEASURED..visit.script.opened_at).contains(&visit.time) {
            return;
        }
        let [hips, head] = [Part::Hips, Part::Head].map(|part| body.frame(part).translation);
        lean_degrees = lean_degrees.min((hips - head).dot(facing).atan2(head.y - hips.y).to_degrees());
        head_ahead = head_ahead.max((head - eyes).dot(facing));
        let is_on_player = |side: Side| {
            let (palm, hand) = (body.palm(side).point, body.surface.hull_proxy(side.hand()));
            let holds = |part: Part| {
                let local = player.frame(part).inverse_transform_point(palm);
                player.surface.hull_proxy(part).distance(local) < ON_TRUNK + hand.thickness()
            };
            let is_ahead = flat(palm - body.frame(Part::Chest).translation).dot(facing) < 0.0;
            is_ahead && Part::ALL.into_iter().filter(|part| part.is_torso() || part.is_leg()).any(holds)
        };
        hugs_back |= Side::BOTH.into_iter().any(is_on_player);
    });
    let is_hugged = (outcome.starts, outcome.ends) == (1, 1) && outcome.style.is_some();
    Embrace { is_hugged, hugs_back, has_fallen: outcome.has_fallen, lean_degrees, head_ahead, eye_room }
}

/// Each point of the grid, on one of the rigs in turn. The mass follows the build.
pub fn grid(rigs: &[Rig]) -> Result<Vec<Rig>> {
    let sizes = HEIGHTS.into_iter().flat_map(|height| GIRTHS.map(|girth| (height, girth)));
    let points = sizes.flat_map(|(height, girth)| HEADS.map(|head| (height, girth, head)));
    let build = |((height, girth, head), rig): ((f32, f32, f32), &Rig)| {
        let reshape = |part: Part| {
            let scale = if part == Part::Head {
                Vec3::splat(head)
            } else {
                Vec3::new(girth.midpoint(1.0), 1.0, girth)
            };
            // A larger head grows upward.
            let hull = rig.blueprint.surface.as_ref().expect("a humanoid").hull_proxy(part);
            let offset = Vec3::Y * hull.half_extents().y * (scale.y - 1.0) * 1.8 / rig.blueprint.height;
            let reshaping = Reshaping { scale, offset, ..Reshaping::default() };
            PartProfile { name: part.name().to_owned(), reshaping, ..PartProfile::default() }
        };
        let parts = Part::TORSO.into_iter().chain([Part::Head]).map(reshape).collect();
        let built =
            rig.refitted(height / rig.blueprint.height, None, &Profile { is_humanoid: true, parts })?;
        Ok(Rig { name: format!("{} of {height} m, girth {girth}, head {head}", rig.name), ..built })
    };
    points.zip(rigs.iter().cycle()).map(build).collect()
}

pub fn run(folder: &Path) -> Result<bool> {
    let content = shipped_content()?;
    let load = |names: &[&str]| names.iter().map(|name| Rig::load(folder, name)).collect::<Result<Vec<_>>>();
    let (rigs, seeds) = (load(&FULL_HUMANOIDS)?, Vec::from_iter(REPORTED_SEEDS..REPORTED_SEEDS + 10));
    let mut is_met = true;
    println!(
        "| With a player of its own height | Least lean | Head ahead, at most | Least room |\n|---|---|---|---|"
    );
    for rig in &rigs {
        let player = Stature { height: rig.blueprint.height, lowering: 0.0 };
        let hugs = in_parallel(&seeds, |&seed| measure(visit(rig, &content, player, seed), |_| {}));
        let least = |of: fn(&Embrace) -> f32| hugs.iter().map(of).fold(f32::MAX, f32::min);
        let (lean, ahead, room) =
            (least(|hug| hug.lean_degrees), -least(|hug| -hug.head_ahead), least(|hug| hug.eye_room.0));
        println!("| {} | {lean:.1}° | {ahead:.3} m | {room:.3} m |", rig.name);
        is_met &= lean >= LEAST_LEAN_DEGREES && ahead <= MOST_HEAD_AHEAD && room >= LEAST_EYE_ROOM;
    }
    println!(
        "\n| Builds | Player | Hugged | And hugs back | Falls | Takes the camera in |\n|---|---|---|---|---|---|"
    );
    for (title, builds, repeats) in
        [("The grid", grid(&rigs)?, 2), ("Knight and soldier", load(&["knight", "soldier"])?, 5)]
    {
        let cases: Vec<_> =
            builds.iter().cycle().zip(REPORTED_SEEDS..).take(repeats * builds.len()).collect();
        for (player, posture) in PLAYERS.into_iter().zip(["Standing", "Seated"]) {
            let hugs =
                in_parallel(&cases, |&(rig, seed)| measure(visit(rig, &content, player, seed), |_| {}));
            let count = |is: fn(&Embrace) -> bool| hugs.iter().filter(|hug| is(hug)).count();
            let [hugged, both] = [count(|hug| hug.is_hugged), count(|hug| hug.is_hugged && hug.hugs_back)];
            let [falls, inside] = [count(|hug| hug.has_fallen), count(|hug| hug.eye_room.0 < NEAR_PLANE)];
            println!("| {title} | {posture} | {hugged} of {} | {both} | {falls} | {inside} |", hugs.len());
            is_met &= both as f32 >= LEAST_SHARE_HUGGED * hugs.len() as f32 && falls + inside == 0;
        }
    }
    Ok(is_met)
}
