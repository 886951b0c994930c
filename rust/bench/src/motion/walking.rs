//! A steady `move_to` and a half turn, on every rig, against recorded walks that were left out of the fit.

use super::{Ground, WALKER, frames, load_rigs};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_mocap::{gait, load_takes, mean};
use embrace_sim::animation::Frames;
use embrace_sim::animation::motion::{RecordedStep, Recording, pelvis};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::ragdoll::BalanceGains;
use embrace_sim::core::math::{Pose, STANDARD_GRAVITY, Vec3, flat, rotation_vector, wrap_angle};
use embrace_sim::interact::touch::Order;
use embrace_sim::physics::Owner;
use embrace_sim::{Event, Part, Side};
use std::f32::consts::PI;
use std::ops::RangeInclusive;
use std::path::Path;

/// What is measured, and its target. Lengths are in legs.
pub const FIGURES: [(&str, RangeInclusive<f32>); 12] = [
    ("Hips, mean", 0.94..=1.0),
    ("Hips, least", 0.9..=1.0),
    ("Speed, a second", 1.1..=3.0),
    ("Off that, %", 0.0..=20.0),
    ("Wrist swing", 0.25..=1.0),
    ("Against the foot, r", -1.0..=-0.7),
    ("Slip, mm", 0.0..=10.0),
    ("Hip, °", 0.0..=8.0),
    ("Knee, °", 0.0..=8.0),
    ("Ankle, °", 0.0..=8.0),
    ("Assist, %", 0.0..=10.0),
    ("Half turn, s", 0.0..=2.0),
];

/// The walk is this many legs long, and steady over this part of them.
const DISTANCE: f32 = 12.0;
const STEADY: RangeInclusive<f32> = 2.5..=9.0;

/// A turn is made once the body faces within this many radians of its goal.
const FACING: f32 = 0.17;

/// The bends of the hip, the knee and the ankle, at even shares of the gait cycle.
pub type Cycle = [Vec3; 50];

/// The mean over each pair of steps that follow each other.
fn mean_cycle(frames: &[Frames], steps: &[RecordedStep]) -> Cycle {
    let pairs = || steps.windows(2).filter(|pair| pair[0].events[2] == pair[1].events[0]);
    std::array::from_fn(|index| {
        let bends = |pair: &[RecordedStep]| {
            let (first, last) = (pair[0].events[0], pair[1].events[2]);
            let frames = &frames[first + (last - first) * index / 50];
            let bend = |part: Part| {
                let parent = frames[part.parent().unwrap_or(part) as usize];
                rotation_vector(parent.rotation.inverse() * frames[part as usize].rotation).x.to_degrees()
            };
            Vec3::from_array(pair[0].leading.leg().map(bend))
        };
        pairs().map(bends).sum::<Vec3>() / pairs().count() as f32
    })
}

/// The mean of the recorded walks that are held out of the fit, or of those that are in it.
pub fn recorded_cycle(is_held_out: bool) -> Result<Cycle> {
    let takes = load_takes(&crate::test_data()?.join("motion"))?;
    let cycles: Vec<Cycle> = (takes.iter().filter(|take| {
        take.is_held_out() == is_held_out && take.action.ends_with("walk") && !take.action.contains("crouch")
    }))
    .map(|take| mean_cycle(&take.recording.frames, &gait::steady_steps(take, 0.0)))
    .filter(|cycle| cycle[0].is_finite())
    .collect();
    Ok(std::array::from_fn(|index| {
        cycles.iter().map(|cycle| cycle[index]).sum::<Vec3>() / cycles.len() as f32
    }))
}

/// Calls `watch` after each tick of a `move_to`. Gives whether it ended within `seconds`.
pub fn move_to(scene: &mut Scene, point: Vec3, seconds: f32, mut watch: impl FnMut(&mut Scene)) -> bool {
    scene.sim.start(WALKER, Order::MoveTo(point), None).is_ok()
        && (0..(seconds / DT) as usize).any(|_| {
            scene.tick();
            watch(scene);
            scene.events.iter().any(|(_, event)| matches!(event, Event::TouchFinished { .. }))
        })
}

/// Adds up how far the part of a sole that bears weight moves, over each stance.
#[derive(Default)]
struct Slip {
    last: Option<Pose>,
    sum: Vec3,
    most: f32,
}

impl Slip {
    fn watch(&mut self, scene: &Scene, side: Side, weight: f32) {
        let (foot, last) =
            (scene.part(WALKER, side.foot()), self.last.replace(scene.part(WALKER, side.foot())));
        let mut contacts = scene.sim.world.contacts_of(WALKER);
        let bearing = contacts.find(|(part, contact)| {
            *part == side.foot()
                && matches!(contact.by, Owner::Scenery(_))
                && contact.normal_force > 0.05 * weight
        });
        let Some(((_, contact), last)) = bearing.zip(last) else { return self.sum = Vec3::ZERO };
        self.sum += flat(foot * last.inverse_transform_point(contact.point) - contact.point);
        self.most = self.most.max(self.sum.length());
    }
}

pub fn half_turn(rig: &Rig, gains: &'static BalanceGains, watch: &mut impl FnMut(&mut Scene)) -> f32 {
    let (mut scene, mut seconds, mut away_until) = (Ground::Level.stage(rig, 0.0), 0.0, 0.0);
    scene.ragdoll_mut(WALKER).settings.gains = gains;
    let start = scene.ragdoll(WALKER).place();
    let has_ended = move_to(&mut scene, start.centre - start.rotation() * Vec3::Z * 0.7, 8.0, |scene| {
        seconds += DT;
        watch(scene);
        if wrap_angle(scene.ragdoll(WALKER).place().yaw - start.yaw - PI).abs() > FACING {
            away_until = seconds;
        }
    });
    if has_ended { away_until } else { f32::INFINITY }
}

/// Gives the figures, and the walk's own mean cycle.
pub fn measure(
    rig: &Rig,
    gains: &'static BalanceGains,
    people: &Cycle,
    mut watch: impl FnMut(&mut Scene),
) -> ([f32; FIGURES.len()], Cycle) {
    let (mut scene, leg, weight) = (
        Ground::Level.stage(rig, 0.0),
        rig.blueprint.leg_length(),
        rig.blueprint.total_mass * STANDARD_GRAVITY,
    );
    scene.ragdoll_mut(WALKER).settings.gains = gains;
    let ankle = Side::BOTH
        .map(|side| scene.part(WALKER, side.foot()).translation.y)
        .into_iter()
        .fold(f32::MAX, f32::min);
    let (mut walk, mut assists, mut slips) = (Vec::new(), Vec::new(), [(); 2].map(|()| Slip::default()));
    move_to(&mut scene, Vec3::Z * (DISTANCE * leg + 0.7), 20.0, |scene| {
        watch(scene);
        if STEADY.contains(&(pelvis(&frames(scene)).z / leg)) {
            walk.push(frames(scene));
            assists.push(scene.ragdoll(WALKER).assist_force(&scene.sim.world).length() / weight);
            Side::BOTH.into_iter().for_each(|side| slips[side as usize].watch(scene, side, weight));
        }
    });
    let heights = || walk.iter().map(|frames| (pelvis(frames).y - ankle) / leg);
    let speeds = || walk.windows(7).map(|ticks| (pelvis(&ticks[6]) - pelvis(&ticks[0])).z / (6.0 * DT * leg));
    let ahead = |part: Part| {
        let offsets =
            || walk.iter().map(|frames| (frames[part as usize].translation - pelvis(frames)).z / leg);
        let middle = mean(offsets());
        offsets().map(|offset| offset - middle).collect::<Vec<f32>>()
    };
    let range = |values: Vec<f32>| {
        values.iter().copied().fold(0.0, f32::max) - values.into_iter().fold(0.0, f32::min)
    };
    let product = |a: Part, b: Part| mean(ahead(a).into_iter().zip(ahead(b)).map(|(a, b)| a * b));
    let correlation = |side: Side| {
        product(side.hand(), side.foot())
            / (product(side.hand(), side.hand()) * product(side.foot(), side.foot())).sqrt()
    };
    let cycle =
        mean_cycle(&walk, &Recording { frames: walk.clone(), rate: 1.0 / DT, leg_length: leg }.steps());
    let error = |joint: usize| {
        mean(cycle.iter().zip(people).map(|(own, other)| (own[joint] - other[joint]).powi(2))).sqrt()
    };
    let speed = mean(speeds());
    let figures = [
        mean(heights()),
        heights().fold(f32::MAX, f32::min),
        speed,
        100.0 * speeds().map(|now| (now / speed - 1.0).abs()).fold(0.0, f32::max),
        range(ahead(Part::LeftHand)).min(range(ahead(Part::RightHand))),
        correlation(Side::Left).max(correlation(Side::Right)),
        1e3 * slips[0].most.max(slips[1].most),
        error(0),
        error(1),
        error(2),
        100.0 * mean(assists),
        half_turn(rig, gains, &mut watch),
    ];
    (figures, cycle)
}

pub fn run(folder: &Path) -> Result<bool> {
    let (rigs, people, mut is_met) = (load_rigs(folder)?, recorded_cycle(true)?, true);
    println!(
        "| Rig | {} |\n{}|",
        FIGURES.map(|figure| figure.0).join(" | "),
        "|---".repeat(FIGURES.len() + 1)
    );
    for (rig, figures) in
        rigs.iter().zip(in_parallel(&rigs, |rig| measure(rig, BalanceGains::fitted(), &people, |_| {}).0))
    {
        let cell = |(value, (_, target)): (f32, (&str, RangeInclusive<f32>))| {
            let text = if *target.end() > 3.0 { format!("{value:.1}") } else { format!("{value:.2}") };
            is_met &= target.contains(&value);
            if target.contains(&value) { text } else { format!("**{text}**") }
        };
        println!(
            "| {} | {} |",
            rig.name,
            figures.into_iter().zip(FIGURES).map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
    Ok(is_met)
}
