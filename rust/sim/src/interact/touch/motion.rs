//! What a hand does while it holds: the six motions.

use crate::content::{ContactDef, Motion};
use crate::core::math::smoothstep;
use std::f32::consts::{PI, TAU};

/// How high a pat lifts, and the least that a strike draws back, in metres.
const PAT_HEIGHT: f32 = 0.06;

/// The share of each beat for which the hand lies on the surface.
const DWELL: f32 = 0.3;

/// No cycle is quicker than this, in seconds. An arm could not follow it.
const MIN_PERIOD: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub(crate) struct HandMotion {
    /// Off the surface, in metres.
    pub lift: f32,
    /// Along the stroke's path, from -1 to 1.
    pub travel: f32,
    /// From 0 to 1.
    pub squeeze: f32,
}

/// `seconds` after the hand has landed.
pub(crate) fn gesture(def: &ContactDef, seconds: f32) -> HandMotion {
    cycle(def.motion, def.strike, seconds / def.period.max(MIN_PERIOD))
}

/// `strike` is how far a strike draws back.
pub(crate) fn cycle(motion: Motion, strike: f32, cycles: f32) -> HandMotion {
    /// A rub or a stroke fades in over this share of its first cycle.
    const FADE_IN: f32 = 0.15;
    /// A stroke's phase is modulated by this many radians, which makes one direction quicker than the other.
    const STROKE_ASYMMETRY: f32 = 0.45;
    let (phase, start) = (cycles.fract(), smoothstep(0.0, FADE_IN, cycles));
    let beat = (PI * ((phase - 0.5 * DWELL) / (1.0 - DWELL)).clamp(0.0, 1.0)).sin().powi(2);
    match motion {
        Motion::Rest => HandMotion::default(),
        Motion::Pat => HandMotion { lift: PAT_HEIGHT * beat, ..HandMotion::default() },
        Motion::Strike => HandMotion { lift: strike.max(PAT_HEIGHT) * beat, ..HandMotion::default() },
        Motion::Rub => HandMotion { travel: (TAU * phase).sin() * start, ..HandMotion::default() },
        // A stroke goes down slowly, and comes back quickly.
        Motion::Stroke => HandMotion {
            travel: -(TAU * phase + STROKE_ASYMMETRY * (TAU * phase).sin()).sin() * start,
            ..HandMotion::default()
        },
        Motion::Squeeze => HandMotion { squeeze: beat, ..HandMotion::default() },
    }
}
