//! What a hug's response asks of the body in one tick.

use crate::Side;
use crate::content::Motion;
use crate::core::math::smoothstep;
use crate::interact::touch::motion::{HandMotion, cycle};
use crate::physics::BodyId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HugPhase {
    /// The arms are open.
    Offered,
    Closed,
    Declined,
}

/// How an arm gets past the partner's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArmPlacement {
    Over,
    Under,
    /// It rests on this hand of a partner who is behind.
    OnHand(Side),
}

/// A few cycles of a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GesturePlayback {
    pub motion: Motion,
    pub period: f32,
    pub cycles: f32,
    /// The hand that makes it, if there is a choice. Both squeeze.
    pub side: Side,
    pub seconds: f32,
}

impl GesturePlayback {
    pub fn is_over(&self) -> bool {
        self.seconds >= self.period * self.cycles
    }

    /// Makes this cycle the last.
    pub fn finish(&mut self) {
        self.cycles = (self.seconds / self.period).ceil();
    }

    pub(crate) fn gesture(&self, side: Side, is_only_hand: bool) -> HandMotion {
        /// A gesture's travel fades out over this share of its last cycle.
        const FADE_OUT: f32 = 0.15;
        /// A pat on a back lifts by this share of a free one's height.
        const LIFT: f32 = 0.7;
        if side != self.side && !is_only_hand && self.motion != Motion::Squeeze {
            return HandMotion::default();
        }
        let gesture = cycle(self.motion, 0.0, self.seconds / self.period);
        let fade = smoothstep(0.0, FADE_OUT, self.cycles - self.seconds / self.period);
        HandMotion { lift: gesture.lift * LIFT, travel: gesture.travel * fade, ..gesture }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HugRequest {
    pub partner: BodyId,
    pub phase: HugPhase,
    /// `None` leaves an arm to the clip.
    pub arms: [Option<ArmPlacement>; 2],
    /// It may step round to face the partner.
    pub may_turn: bool,
    /// The partner's arms are round it, and the hug has yet to start.
    pub is_closing: bool,
    /// In newtons: with how much its two arms together press back, and the most that they may.
    pub squeeze: f32,
    pub most_squeeze: f32,
    pub gesture: Option<GesturePlayback>,
    /// From -1 to 1.
    pub breath: f32,
    pub sway: f32,
}

impl HugRequest {
    /// With the arms left to the clip.
    pub fn new(partner: BodyId, phase: HugPhase) -> Self {
        Self {
            partner,
            phase,
            arms: [None; 2],
            may_turn: false,
            is_closing: false,
            squeeze: 0.0,
            most_squeeze: 0.0,
            gesture: None,
            breath: 0.0,
            sway: 0.0,
        }
    }
}
