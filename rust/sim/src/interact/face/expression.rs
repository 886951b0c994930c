//! How strongly a face shows each expression. An event excites one, which then fades, and a mood holds one up.

use super::Expression;
use crate::core::math::{lag_step, move_toward};

/// In seconds, for each of [`Expression::ALL`]: the time constant with which it shows, and the time in which it fades from full.
const ONSET: [f32; 3] = [0.25, 0.05, 0.2];
const FADING: [f32; 3] = [3.0, 0.9, 3.5];

/// The lids follow a mood with this time constant, in seconds.
const LID_LAG: f32 = 0.12;

/// What the character is in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Mood {
    #[default]
    Neutral,
    /// Its arms are open, or it has just let go.
    Welcoming,
    Hugging,
    Declining,
    /// It leans into a hand.
    Enjoying,
    /// A touch of its own, such as a kiss, closes its eyes.
    EyesClosed,
    Flinching,
    OffBalance,
}

impl Mood {
    /// The expression that it holds up, that expression's strength, and how far the lids come down.
    fn look(self) -> (Expression, f32, f32) {
        match self {
            Self::Neutral => (Expression::Pleased, 0.0, 0.0),
            Self::Welcoming => (Expression::Pleased, 0.7, 0.0),
            Self::Hugging => (Expression::Pleased, 0.85, 0.6),
            Self::Declining => (Expression::Displeased, 0.6, 0.0),
            Self::Enjoying => (Expression::Pleased, 0.0, 0.4),
            Self::EyesClosed => (Expression::Pleased, 0.3, 1.0),
            Self::Flinching => (Expression::Startled, 0.0, 1.0),
            Self::OffBalance => (Expression::Startled, 0.7, 0.0),
        }
    }
}

#[derive(Default)]
pub(super) struct Expressions {
    excitements: [f32; Expression::ALL.len()],
    shown: [f32; Expression::ALL.len()],
    /// From 0 to 1, leaving blinks aside.
    pub lids: f32,
}

impl Expressions {
    /// Pleasure and displeasure each put the other out.
    pub fn excite(&mut self, expression: Expression, strength: f32) {
        let strength = strength.clamp(0.0, 1.0);
        let opposite = match expression {
            Expression::Pleased => Expression::Displeased,
            Expression::Startled | Expression::Displeased => Expression::Pleased,
        };
        self.excitements[opposite as usize] = self.excitements[opposite as usize].min(1.0 - strength);
        self.excitements[expression as usize] = self.excitements[expression as usize].max(strength);
    }

    pub fn advance(&mut self, mood: Mood, dt: f32) -> [f32; Expression::ALL.len()] {
        /// Less than this is not seen, and is shown as nothing.
        const UNSEEN: f32 = 0.002;
        /// A flinch shuts the eyes this many times as fast as a mood does.
        const REFLEX: f32 = 5.0;
        let follow = |shown: f32, wanted: f32, lag: f32| {
            move_toward(
                shown + (wanted - shown) * lag_step(lag, dt),
                wanted,
                UNSEEN * f32::from((shown - wanted).abs() < UNSEEN),
            )
        };
        let (expression, strength, lids) = mood.look();
        self.excite(expression, strength);
        for index in 0..Expression::ALL.len() {
            self.shown[index] = follow(self.shown[index], self.excitements[index], ONSET[index]);
            self.excitements[index] = move_toward(self.excitements[index], 0.0, dt / FADING[index]);
        }
        self.lids = follow(self.lids, lids, if mood == Mood::Flinching { LID_LAG / REFLEX } else { LID_LAG });
        self.shown
    }
}
