//! Tells a hand that goes round a body from one that goes at it.
//!
//! ```text
//!                  180°                  A hand's angle is measured about the held trunk, from the
//!                 .----.                 holder's side. A push or a poke stays near 0°, a hand on
//!            90° ( held ) 90°            the flank or the shoulder is near 90°, and one on the
//!                 `----'                 back is beyond that.
//!                   0°
//!                 holder
//! ```

use super::hold_score::Holder;
use crate::Side;
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat, lag_step, smoothstep};
use std::ops::Range;

/// A hand counts from the first of these angles, and fully from the second, in radians.
const ROUND: Range<f32> = 0.7..2.1;

/// A hand is on its way past the body once it is within this distance of the middle, in metres.
const PASSING: f32 = 0.22;

/// A hand that passes this far to the side begins to go round rather than through, and goes clear round. In metres at size 1.
const WIDE: Range<f32> = 0.18..0.26;

/// One that has come back in by this much from its widest has begun to close, and has closed.
const CLOSING: Range<f32> = 0.02..0.07;

/// Beyond this gap between the chests, in metres, only a hand that has gone round counts.
const ONLY_ROUND_GAP: f32 = 0.22;
/// Within this one a tracker may well show it going through.
const ALSO_THROUGH_GAP: f32 = 0.08;

/// Within that gap, an angle counts for this much more: a short arm does not get far round a large body.
const EASED: f32 = 0.3;

/// Keeps a tracker's noise from counting as width, in seconds.
const ASIDE_LAG: f32 = 0.06;

/// A palm begins to shove once its controller has gone on by the first of these, and does so fully by the second, in metres.
const SHOVING: Range<f32> = 0.02..0.06;

/// A shove by a hand that is within the first of these distances of the middle is remembered, and none by one beyond the second.
/// That takes a gap between the chests, from the first to the second. All in metres.
const SQUARE: Range<f32> = 0.15..0.2;
const SHOVING_GAP: Range<f32> = 0.06..0.11;

/// A controller pokes once it is within the first of these distances of the middle, and not beyond the second, in metres at size 1.
const POKING: Range<f32> = 0.07..0.1;

/// A shove is forgotten in this many seconds.
const FORGETTING: f32 = 3.0;

/// How far to the side of a body a hand is, and the farthest that it has been on its way past. In metres at size 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HandClearance {
    aside: f32,
    widest: f32,
    /// From 0 to 1: how squarely it has shoved the near side. It may have slipped round since.
    shoved: f32,
    /// How far round it has been since it went into the body.
    wrapped: f32,
}

impl HandClearance {
    /// What is left of a `wrap` for a hand that is at some `distance` from the upper body, in metres at size 1, and whether it is on that.
    pub fn hold(&mut self, wrap: f32, distance: impl FnOnce() -> f32) -> (f32, bool) {
        /// A hand counts fully within the first distance, and not beyond the second. A tracker may misplace one that is out of its sight.
        const NEAR: Range<f32> = 0.25..0.45;
        /// A controller within this distance is in the body, and has gone round that from this wrap on.
        const INSIDE: f32 = 0.03;
        const GONE_ROUND: f32 = 0.8;
        /// One within this distance is as good as on it.
        const ON_BODY: f32 = 0.17;
        let wrap = wrap.max(self.wrapped);
        if wrap == 0.0 {
            return (0.0, false);
        }
        let distance = distance();
        // A controller that has gone round may sink on through a slim body.
        self.wrapped = if distance < INSIDE && wrap > GONE_ROUND { wrap } else { 0.0 };
        (wrap * smoothstep(NEAR.end, NEAR.start, distance), distance < ON_BODY)
    }
}

/// Each from 0 to 1.
pub(super) struct Approach {
    pub wrap: f32,
    pub shove: f32,
    /// The hand presses into the near side, and its controller is near the middle but short of it.
    pub poke: f32,
}

impl Approach {
    /// `gap` is the one between the chests.
    pub fn new(
        held: &BodySnapshot,
        holder: &Holder,
        side: Side,
        gap: f32,
        clearance: &mut HandClearance,
        dt: f32,
    ) -> Self {
        /// Hands that go wide score the first share, and the second as well once they close.
        const WIDE_SHARE: f32 = 0.55;
        const CLOSING_SHARE: f32 = 0.45;
        /// A hand is fully trusted once its goal is this many metres past the held body's axis.
        const TRUSTED_DISTANCE: f32 = 0.06;
        /// A shove counts fully while the palm's wrap is below the first share, and not at all above the
        /// second.
        const NO_SHOVE_WRAP: f32 = 0.6;
        const FULL_SHOVE_WRAP: f32 = 0.3;
        let (palm, goal, toward) = (holder.palm(side), holder.palm_goal(side), holder.toward);
        let offset = |point: Vec3| flat(point - held.axis_at(point.y));
        let has_followed = smoothstep(ONLY_ROUND_GAP, ALSO_THROUGH_GAP, gap);
        let round = |point: Vec3| {
            let angle = offset(point).cross(toward).length().atan2(-offset(point).dot(toward));
            ((angle * (1.0 + EASED * has_followed) - ROUND.start) / (ROUND.end - ROUND.start)).clamp(0.0, 1.0)
        };
        // A hand is not wide merely because the body has moved from in front of it.
        let spread = flat(goal - holder.offset - holder.body.chest_goal).cross(holder.body.facing).length();
        let (aside, beyond) =
            (offset(goal).cross(toward).length().min(spread) / held.size, offset(goal).dot(toward));
        clearance.aside += (aside - clearance.aside) * lag_step(ASIDE_LAG, dt);
        clearance.widest = clearance.widest.max(clearance.aside);
        if beyond < -PASSING {
            (clearance.widest, clearance.shoved) = (0.0, 0.0);
        }
        // A push goes straight on, through the body or past it. A hug goes wide and then closes, or else brings the chest along.
        let went_wide = smoothstep(WIDE.start, WIDE.end, clearance.widest);
        let went_round = went_wide
            * (WIDE_SHARE
                + CLOSING_SHARE * smoothstep(CLOSING.start, CLOSING.end, clearance.widest - clearance.aside));
        // A palm may be caught in front while its controller is behind.
        let is_past = smoothstep(0.0, TRUSTED_DISTANCE, beyond);
        let trust = went_wide.max(is_past);
        let shove = smoothstep(SHOVING.start, SHOVING.end, (goal - palm).dot(toward))
            * smoothstep(NO_SHOVE_WRAP, FULL_SHOVE_WRAP, round(palm));
        let is_square = smoothstep(SQUARE.end, SQUARE.start, clearance.widest);
        clearance.shoved = (clearance.shoved - dt / FORGETTING)
            .max(shove * smoothstep(SHOVING_GAP.start, SHOVING_GAP.end, gap));
        Self {
            poke: shove
                * (1.0 - is_past)
                * smoothstep(POKING.end, POKING.start, offset(goal).length() / held.size),
            wrap: round(palm).max(round(goal) * trust) * went_round.max(has_followed),
            shove: (shove * (1.0 - went_wide.max(has_followed)))
                .max(clearance.shoved * is_square * smoothstep(SHOVING_GAP.start, SHOVING_GAP.end, gap)),
        }
    }
}
