//! Fits a gait to the steady, straight steps of many takes.

use crate::Take;
use embrace_sim::Side;
use embrace_sim::animation::motion::{Gait, RecordedStep, StepCurves};
use embrace_sim::core::math::wrap_angle;

/// A step is straight if it goes within this many radians of the way that is fitted, and turns by less than the second.
const MOST_DRIFT: f32 = 0.35;
const MOST_TURN: f32 = 0.45;

/// It is steady if its speed is within this share of the last step's.
const MOST_SPEED_CHANGE: f32 = 0.15;

/// The curves are kept at this many standard deviations below and above the mean speed.
const SPEED_RANGE: [f32; 2] = [-1.4, 2.0];

/// `direction` is in radians from where the hips face.
pub fn steady_steps(take: &Take, direction: f32) -> Vec<RecordedStep> {
    let mut last = None;
    let is_steady = |step: &RecordedStep| {
        let before = last.replace((step.events[2], step.speed())).filter(|last| last.0 == step.events[0]);
        before.is_some_and(|(_, speed)| (speed / step.speed() - 1.0).abs() < MOST_SPEED_CHANGE)
            && wrap_angle(step.drift - direction).abs() < MOST_DRIFT
            && step.turn.abs() < MOST_TURN
    };
    take.recording.steps().into_iter().filter(is_steady).collect()
}

/// A least-squares line in the speed for every figure. Each side of each person has the same weight.
pub fn fit(takes: &[Take], direction: f32) -> Gait {
    let walks = takes.iter().filter(|take| !take.is_held_out() && !take.action.contains("crouch"));
    let steps: Vec<(&str, RecordedStep)> = walks
        .flat_map(|take| steady_steps(take, direction).into_iter().map(|step| (take.person.as_str(), step)))
        .collect();
    let weight = |own: &(&str, RecordedStep)| {
        1.0 / steps.iter().filter(|other| (other.0, other.1.leading) == (own.0, own.1.leading)).count() as f32
    };
    let total: f32 = steps.iter().map(weight).sum();
    let samples: Vec<(&RecordedStep, f32)> = steps.iter().map(|own| (&own.1, weight(own) / total)).collect();
    let usual_speed: f32 = samples.iter().map(|(step, weight)| step.speed() * weight).sum();
    let variance: f32 =
        samples.iter().map(|(step, weight)| (step.speed() - usual_speed).powi(2) * weight).sum();
    let speeds = SPEED_RANGE.map(|deviations| usual_speed + deviations * variance.sqrt());
    let at = |speed: f32| {
        samples.iter().fold(StepCurves::default(), |sum, (step, weight)| {
            let curves =
                if step.leading == Side::Left { step.curves.clone() } else { step.curves.mirrored() };
            sum.plus(
                &curves,
                weight * (1.0 + (step.speed() - usual_speed) * (speed - usual_speed) / variance),
            )
        })
    };
    println!(
        "{} steps of {:.0} people, at a mean Froude number of {usual_speed:.2}",
        steps.len(),
        total / 2.0
    );
    Gait { usual_speed, speeds, steps: speeds.map(at).map(close_loop), right_steps: None }
}

/// Makes a step end as its mirror image begins.
fn close_loop(mut step: StepCurves) -> StepCurves {
    let [first, .., last] = &mut step.keys;
    first.posture = first.posture.lerp(&last.posture.mirrored(), 0.5);
    first.leading_pitch = first.leading_pitch.midpoint(last.trailing_pitch);
    first.trailing_pitch = first.trailing_pitch.midpoint(last.leading_pitch);
    (last.posture, last.leading_pitch, last.trailing_pitch) =
        (first.posture.mirrored(), first.trailing_pitch, first.leading_pitch);
    step
}
