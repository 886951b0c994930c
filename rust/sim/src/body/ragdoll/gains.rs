//! The feedback gains of stepping. `cargo xtask fit gains` searches for them, and writes `gains.json`.

use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};

/// Times are in units of the body's toppling time, about 0.32 s for an adult, and lengths in leg lengths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BalanceGains {
    /// How long the pendulum's place and velocity take to follow the real ones.
    pub place_lag: f32,
    pub velocity_lag: f32,
    /// The pressure is chosen to settle the capture point in this long on two feet, and in no less than the second on one.
    pub settling_time: f32,
    pub steering_time: f32,
    /// The share of a push's lever that steps allow for.
    pub planned_share: f32,
    /// A walking foot keeps to its plan while the capture point misses its own by less than this.
    pub plan_slack: f32,
    /// A foot is lifted once the capture point is this near to where that needs it.
    pub shift_tolerance: f32,
    /// How far ahead of the ankle the pressure begins and ends in a stride.
    pub heel_pressure: f32,
    pub toe_pressure: f32,
    /// How long a foot is in the air in a very short step and in a catch, and how long both stand before each.
    pub quick_time: f32,
    pub quick_pause: f32,
    pub catch_time: f32,
    pub catch_pause: f32,
    /// As a catching foot lands, the capture point is this share of the way to the other.
    pub catch_lead: f32,
    /// The share of the gait's roll and swing that a catch has.
    pub catch_style: f32,
    /// How much a catch prefers to stand on the foot nearer the capture point, and not to move the same foot twice.
    pub near_foot_preference: f32,
    pub repeat_cost: f32,
    /// The share of what the soles cannot do that is left to the assist, in a catch and on two feet.
    pub catch_assist: f32,
    pub standing_assist: f32,
    /// Scales the frequencies of the assist's springs.
    pub briskness: f32,
}

impl BalanceGains {
    pub fn fitted() -> &'static Self {
        static FITTED: Lazy<BalanceGains> =
            Lazy::new(|| serde_json::from_str(include_str!("gains.json")).expect("a test reads this file"));
        &FITTED
    }
}
