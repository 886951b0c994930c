//! Fits the phases of getting up. No take has all of it, so the last phase comes from other takes than the first two.

use crate::{RATE, Take};
use embrace_sim::Part;
use embrace_sim::animation::Frames;
use embrace_sim::animation::motion::{Posture, Rising, RisingPhase, hips_heading, pelvis, time_unit};
use embrace_sim::core::math::Quat;

const FROM_THE_FLOOR: [&str; 1] = ["lie_to_crouch"];
const FROM_A_SQUAT: [&str; 4] = ["crouch", "crouch_to_walk", "pick_up", "06_bend_scoop"];

/// A part has begun to rise, and has risen, at these shares of its way.
const BEGUN: f32 = 0.08;
const RISEN: f32 = 0.96;

/// The squat follows the hips' highest point within this many seconds.
const TUCK_TIME: f32 = 0.7;

/// In a squat the pelvis is at least this many leg lengths below its highest.
const SQUAT_DEPTH: f32 = 0.45;

fn lowest(heights: &[f32]) -> usize {
    (0..heights.len()).min_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or_default()
}

fn highest(heights: &[f32]) -> usize {
    (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or_default()
}

/// The first frame that is a share of the way from the first height to the greatest.
fn passing(heights: &[f32], share: f32) -> usize {
    let level = heights[0] + share * (heights[highest(heights)] - heights[0]);
    heights.iter().position(|height| *height >= level).unwrap_or_default()
}

fn heights(take: &Take, of: fn(&Frames) -> f32) -> Vec<f32> {
    take.recording.frames.iter().map(|frames| of(frames) / take.recording.leg_length).collect()
}

/// The mean over stretches of takes, each with its mirror image.
fn pool(stretches: &[(&Take, [usize; 2])]) -> RisingPhase {
    let (mut phase, weight) = (RisingPhase::default(), 1.0 / stretches.len() as f32);
    let intervals = phase.postures.len() - 1;
    for (Take { recording, .. }, [first, last]) in stretches {
        phase.time += weight * (last - first) as f32 / RATE / time_unit(recording.leg_length);
        for (index, sum) in phase.postures.iter_mut().enumerate() {
            let frames = &recording.frames[first + (last - first) * index / intervals];
            let posture = Posture::read(frames, Quat::from_rotation_y(hips_heading(frames)));
            *sum = sum.plus(&posture, weight / 2.0).plus(&posture.mirrored(), weight / 2.0);
        }
    }
    phase
}

pub fn fit(takes: &[Take]) -> Rising {
    let of = |actions: &'static [&str]| takes.iter().filter(|take| actions.contains(&take.action.as_str()));
    let (mut push_ups, mut tucks, mut stand_ups) = (Vec::new(), Vec::new(), Vec::new());
    for take in of(&FROM_THE_FLOOR) {
        let hips = heights(take, |frames| pelvis(frames).y);
        let (start, top) = (
            passing(&heights(take, |frames| frames[Part::LeftUpperArm as usize].translation.y), BEGUN),
            highest(&hips),
        );
        push_ups.push((take, [start, top]));
        tucks.push((
            take,
            [top, top + lowest(&hips[top..(top + (TUCK_TIME * RATE) as usize).min(hips.len())])],
        ));
    }
    for take in of(&FROM_A_SQUAT) {
        let all = heights(take, |frames| pelvis(frames).y);
        let (bottom, hips) = (lowest(&all), &all[lowest(&all)..]);
        if hips[highest(hips)] - hips[0] > SQUAT_DEPTH {
            stand_ups.push((take, [BEGUN, RISEN].map(|share| bottom + passing(hips, share))));
        }
    }
    println!("{} takes of rising from the floor, and {} from a squat", push_ups.len(), stand_ups.len());
    Rising { push_up: pool(&push_ups), tuck: pool(&tucks), stand_up: pool(&stand_ups) }
}
