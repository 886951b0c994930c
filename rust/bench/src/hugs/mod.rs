//! Seeded, scripted encounters: which of them are found to be hugs, and which gestures are named within hugs.

pub mod builds;
pub mod gestures;
pub mod long;
pub mod pairs;
pub mod visit;

use crate::content::shipped_content;
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::player_script::{HUGS, Kind, OTHERS};
use embrace_sim::body::ragdoll::State;
use embrace_sim::content::Content;
use embrace_sim::core::math::Vec3;
use embrace_sim::interact::hug::{HugSettings, Style};
use embrace_sim::{Event, Part, Side};
use fastrand::Rng;
use std::path::Path;
use std::sync::Arc;
use visit::{CHARACTER, PLAYER, Tracker, Visit};

/// Seeds below this are for tuning. The figures are from those at and above it.
pub const REPORTED_SEEDS: u64 = 1_000_000;

/// Cases of each kind.
const CASES: u64 = 72;

/// In seconds: how long a hug is held, and how late after `hold_time` it may be found.
const HOLD: f32 = 2.0;
const LATENESS: f32 = 0.2;

#[derive(Debug, Default)]
pub struct Outcome {
    pub starts: usize,
    pub ends: usize,
    pub is_in_time: bool,
    pub style: Option<Style>,
    /// Seconds from the start until a hand of the character's is on the far half of the player, and from the player's arms
    /// being open until neither hand is on them.
    pub reached_after: Option<f32>,
    pub released_after: f32,
    /// The most that the character's arms press on the player's torso in any tick, in newtons.
    pub most_squeeze: f32,
    pub most_score: f32,
    pub has_fallen: bool,
}

impl Outcome {
    pub fn is_found(&self) -> bool {
        self.is_in_time && (self.starts, self.ends) == (1, 1)
    }
}

pub fn load_rigs(folder: &Path) -> Result<Vec<Rig>> {
    crate::RIGS[..4].iter().map(|name| Rig::load(folder, name)).collect()
}

pub fn begin(rigs: &[Rig], content: &Arc<Content>, kind: (Kind, f32), tracker: Tracker, seed: u64) -> Visit {
    let mut random = Rng::with_seed(seed * 16 + kind.0 as u64);
    Visit::new(&rigs[random.usize(..rigs.len())], content, kind, tracker, random)
}

/// `watch` is called after each tick.
pub fn play(mut visit: Visit, mut watch: impl FnMut(&mut Visit)) -> Outcome {
    let (mut outcome, mut started_at) = (Outcome::default(), None);
    while visit.tick([Vec3::ZERO; 2]) {
        watch(&mut visit);
        let (scene, time) = (&visit.scene, visit.time);
        for (_, event) in &scene.events {
            outcome.ends += usize::from(matches!(event, Event::HugEnded { .. }));
            if matches!(event, Event::HugStarted { .. }) {
                outcome.starts += 1;
                outcome.is_in_time |=
                    time <= visit.script.closed_at + HugSettings::default().hold_time + LATENESS;
                started_at.get_or_insert(time);
            }
        }
        if time < visit.script.opened_at {
            outcome.style = visit.detector().style();
        }
        outcome.most_score = outcome.most_score.max(visit.detector().score());
        outcome.has_fallen |= scene.ragdoll(CHARACTER).state() == State::Fallen;
        let on_torso = || {
            let contacts = scene.sim.world.contacts_of(PLAYER).filter(|(part, _)| *part == Part::Chest);
            contacts.filter_map(|(_, contact)| {
                Some((contact.by.part_of(CHARACTER).filter(|by| by.is_arm())?, contact))
            })
        };
        let Some(started_at) = started_at else { continue };
        let back = scene.part(CHARACTER, Part::Chest).translation - visit.script.at(time).eyes;
        let is_round = |side: Side| {
            on_torso().any(|(by, contact)| {
                by == side.hand() && contact.distance < 0.02 && contact.normal.dot(back) > 0.0
            })
        };
        if Side::BOTH.into_iter().any(is_round) {
            outcome.reached_after.get_or_insert(time - started_at);
            outcome.released_after = time - visit.script.open_at;
        }
        let pressing: f32 = on_torso().map(|(_, contact)| contact.normal_force).sum();
        outcome.most_squeeze = outcome.most_squeeze.max(pressing * f32::from(time < visit.script.opened_at));
    }
    outcome
}

/// The median, the 95th percentile and the most.
fn spread(values: impl Iterator<Item = f32>) -> String {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    let at =
        |share: f32| values.get((share * (values.len() as f32 - 1.0)) as usize).copied().unwrap_or(f32::NAN);
    format!("{:.2}, {:.2}, {:.2}", at(0.5), at(0.95), at(1.0))
}

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Full => "A full hug",
        Kind::Loose => "A loose hug",
        Kind::OneArm => "A hug with one arm",
        Kind::Hook => "A hug with one arm over a shoulder",
        Kind::Flank => "A hug from the side",
        Kind::Abreast => "A hug shoulder to shoulder",
        Kind::Behind => "A hug from behind",
        Kind::Push => "No hug: a push",
        Kind::Punch => "No hug: a punch",
        Kind::Handshake => "No hug: a handshake",
        Kind::HandOver => "No hug: handing something over",
        Kind::Pat => "No hug: a pat",
        Kind::Shoulders => "No hug: hands on the shoulders",
        Kind::BumpPast => "No hug: bumping past",
        Kind::ArmsDown => "No hug: standing close with the arms down",
    }
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, content) = (load_rigs(folder)?, shipped_content()?);
    let mut is_met = true;
    for (tracker, name, [least, most]) in
        [(Tracker::Headset, "Headset", [0.98, 0.01]), (Tracker::DepthCamera, "Depth camera", [0.8, 0.02])]
    {
        println!("| {name} | Found, or fired | Style named |\n|---|---|---|");
        let seeds: Vec<u64> = (REPORTED_SEEDS..REPORTED_SEEDS + CASES).collect();
        let mut all = Vec::new();
        for kind in HUGS.into_iter().chain(OTHERS) {
            let outcomes = in_parallel(&seeds, |&seed| {
                play(begin(&rigs, &content, (kind, HOLD), tracker, seed), |_| {})
            });
            let counts = |outcome: &Outcome| {
                if kind.style().is_some() && tracker == Tracker::Headset {
                    outcome.is_found()
                } else {
                    outcome.starts > 0
                }
            };
            let named = outcomes
                .iter()
                .filter(|outcome| outcome.style.is_some() && outcome.style == kind.style())
                .count();
            println!(
                "| {} | {} of {CASES} | {named} |",
                label(kind),
                outcomes.iter().filter(|outcome| counts(outcome)).count()
            );
            all.extend(outcomes.into_iter().map(|outcome| (kind, counts(&outcome), outcome)));
        }
        let share = |is_hug: bool| {
            let cases = all.iter().filter(|case| case.0.style().is_some() == is_hug);
            cases.clone().filter(|case| case.1).count() as f32 / cases.count() as f32
        };
        println!(
            "\nFound {:.1}% of the hugs, and fired on {:.1}% of the rest.",
            100.0 * share(true),
            100.0 * share(false)
        );
        is_met &= share(true) >= least && share(false) <= most;
        print_response(
            &all.iter()
                .filter(|case| {
                    matches!(case.0, Kind::Full | Kind::Loose | Kind::Hook | Kind::OneArm) && case.1
                })
                .map(|case| &case.2)
                .collect::<Vec<_>>(),
        );
        println!(
            "Falls in hugs: {}.\n",
            all.iter().filter(|case| case.0.style().is_some() && case.2.has_fallen).count()
        );
    }
    Ok(is_met)
}

pub fn print_response(outcomes: &[&Outcome]) {
    let reached = || outcomes.iter().filter(|outcome| outcome.reached_after.is_some());
    println!(
        "From the front, a hand gets round the player in {} of {}. The median, 95th percentile and most of",
        reached().count(),
        outcomes.len()
    );
    println!("  the seconds to that: {}", spread(reached().filter_map(|outcome| outcome.reached_after)));
    println!("  the seconds to let go: {}", spread(reached().map(|outcome| outcome.released_after)));
    println!("  the peak squeeze in newtons: {}", spread(reached().map(|outcome| outcome.most_squeeze)));
}
