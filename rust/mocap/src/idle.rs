//! Fits the standing posture, its shifts of weight and its sway.

use crate::{RATE, Take, mean};
use embrace_sim::animation::Frames;
use embrace_sim::animation::motion::{IdleModel, Posture, hips_heading, pelvis, time_unit};
use embrace_sim::core::math::{Quat, Vec3, flat};
use embrace_sim::{Part, Side};

const QUIET: [&str; 2] = ["stand", "look_around"];
const SHIFTING: [&str; 4] = ["sway", "wait", "conversation", "urban"];

/// A person stands while both ankles are slower than this, in m/s, over this many frames.
const STANDING_SPEED: f32 = 0.05;
const WINDOW: usize = 30;

/// An arm hangs while its wrist is this many leg lengths below its shoulder.
const HANGING: f32 = 0.45;

/// A shift or a sway has crossed the middle once it is this many standard deviations past it.
const HYSTERESIS: f32 = 0.5;

struct Sample {
    posture: Posture,
    /// From between the ankles to the pelvis.
    offset: Vec3,
    stance_width: f32,
    are_arms_down: bool,
}

fn samples(take: &Take) -> Vec<Sample> {
    let (all, leg) = (&take.recording.frames, take.recording.leg_length);
    let ankles = |frames: &Frames| Side::BOTH.map(|side| frames[side.foot() as usize].translation);
    let stands = |(now, later): &(&Frames, &Frames)| {
        (0..2).all(|side| {
            ankles(now)[side].distance(ankles(later)[side]) < STANDING_SPEED * WINDOW as f32 / RATE
        })
    };
    let sample = |(frames, _): (&Frames, &Frames)| {
        let (heading, [left, right]) = (Quat::from_rotation_y(hips_heading(frames)), ankles(frames));
        let height = |part: Part| frames[part as usize].translation.y / leg;
        Sample {
            posture: Posture::read(frames, heading),
            offset: heading.inverse() * flat(pelvis(frames) - left.midpoint(right)) / leg,
            stance_width: left.distance(right) / leg,
            are_arms_down: Side::BOTH
                .into_iter()
                .all(|side| height(side.arm()[0]) - height(side.hand()) > HANGING),
        }
    };
    all.iter().zip(all.iter().skip(WINDOW)).filter(stands).map(sample).collect()
}

/// The standard deviation of a coordinate of the pelvis, and the mean time between its crossings of the middle.
fn oscillation(takes: &[(&Take, Vec<Sample>)], axis: usize) -> (f32, f32) {
    let (mut variances, mut crossings, mut time) = (Vec::new(), 0, 0.0);
    for (take, samples) in takes {
        let middle = mean(samples.iter().map(|sample| sample.offset[axis]));
        let offsets = || samples.iter().map(|sample| sample.offset[axis] - middle);
        let variance = mean(offsets().map(|offset| offset * offset));
        let far = offsets().filter(|offset| offset.abs() > HYSTERESIS * variance.sqrt());
        crossings += far.collect::<Vec<_>>().chunk_by(|a, b| a.signum() == b.signum()).count();
        time += samples.len() as f32 / RATE / time_unit(take.recording.leg_length);
        variances.push(variance);
    }
    (mean(variances).sqrt(), time / crossings as f32)
}

pub fn fit(takes: &[Take]) -> IdleModel {
    let of = |actions: &[&str]| {
        let chosen = takes.iter().filter(|take| actions.contains(&take.action.as_str()));
        chosen.map(|take| (take, samples(take))).collect::<Vec<_>>()
    };
    let (quiet, shifting) = (of(&QUIET), of(&SHIFTING));
    let mut posture = Posture::default();
    let standing = of(&QUIET[..1]);
    for (_, samples) in &standing {
        let weight = 1.0 / (standing.len() * samples.len()) as f32;
        posture = samples.iter().fold(posture, |sum, sample| sum.plus(&sample.posture, weight));
    }
    // Each sample counts with its mirror image too, which leaves only what changes sign with the shift.
    let relaxed = || shifting.iter().flat_map(|take| &take.1).filter(|sample| sample.are_arms_down);
    let squares: f32 = relaxed().map(|sample| 2.0 * sample.offset.x.powi(2)).sum();
    let per_shift = relaxed().fold(Posture::default(), |sum, Sample { posture, offset, .. }| {
        sum.plus(posture, offset.x / squares).plus(&posture.mirrored(), -offset.x / squares)
    });
    let ((shift, shift_interval), (sway, half_period)) = (oscillation(&shifting, 0), oscillation(&quiet, 2));
    IdleModel {
        posture: posture.lerp(&posture.mirrored(), 0.5),
        per_shift,
        shift,
        shift_interval,
        sway,
        sway_period: 2.0 * half_period,
        stance_width: mean(standing.iter().map(|take| mean(take.1.iter().map(|sample| sample.stance_width)))),
    }
}
