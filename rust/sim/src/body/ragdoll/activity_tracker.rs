//! How long a body has kept still, who looks at it, and in which ticks it is looked at while it is at low LOD.

use crate::Part;
use crate::animation::Frames;
use crate::core::math::{Pose, Vec3};

/// A low-LOD body that hardly moves is looked at once in about this many seconds.
const LOOK_TIME: f32 = 0.09;

/// It is still once no part has strayed by more than this share of its height for this many seconds.
const STILL: f32 = 0.035;
const STILL_TIME: f32 = 1.0;

/// One look by the game or by a touch counts for this many seconds.
const WATCHING_TIME: f32 = 1.0;

#[derive(Default)]
pub(super) struct ActivityTracker {
    /// Seconds for which nothing has come near it or had a use for it.
    pub alone_for: f32,
    /// Of the hips.
    pub velocity: Vec3,
    /// The parts' places when it last strayed, and the seconds since then.
    anchor: [Vec3; Part::COUNT],
    still_for: f32,
    /// Seconds for which the game still reads its parts, and a touch its skin.
    watched_for: f32,
    studied_for: f32,
    /// Likewise for cloth that it wears.
    followed_for: f32,
    /// Counts up from a different number for each body, so that their looks fall on different ticks.
    ticks: u32,
    ticks_a_look: u32,
}

impl ActivityTracker {
    pub fn starting_at(ticks: u32) -> Self {
        Self { ticks, ticks_a_look: 1, studied_for: WATCHING_TIME, ..Self::default() }
    }

    pub fn advance(&mut self, dt: f32) {
        self.ticks = self.ticks.wrapping_add(1);
        self.ticks_a_look = ((LOOK_TIME / dt).round() as u32).clamp(1, 16);
        self.watched_for -= dt;
        self.studied_for -= dt;
        self.followed_for -= dt;
    }

    pub fn track(&mut self, frames: &Frames, height: f32, dt: f32) {
        let has_strayed =
            |(now, then): (&Pose, &Vec3)| now.translation.distance_squared(*then) > (STILL * height).powi(2);
        self.still_for += dt;
        if frames.iter().zip(&self.anchor).any(has_strayed) {
            self.anchor_at(frames);
            self.restart();
        }
    }

    pub fn anchor_at(&mut self, frames: &Frames) {
        self.anchor = frames.map(|frame| frame.translation);
    }

    /// Says that it is not still.
    pub fn restart(&mut self) {
        self.still_for = 0.0;
    }

    pub fn is_still(&self) -> bool {
        self.still_for >= STILL_TIME
    }

    pub fn watch(&mut self) {
        self.watched_for = WATCHING_TIME;
    }

    pub fn is_watched(&self) -> bool {
        self.watched_for > 0.0
    }

    pub fn follow(&mut self) {
        self.followed_for = WATCHING_TIME;
    }

    /// Whether anything needs its parts in every tick.
    pub fn is_followed(&self) -> bool {
        self.followed_for > 0.0 || self.is_watched()
    }

    pub fn study(&mut self) {
        self.studied_for = WATCHING_TIME;
    }

    pub fn is_studied(&self) -> bool {
        self.studied_for > 0.0
    }

    /// Whether a look falls on the tick that is this many ahead.
    pub fn is_due(&self, in_ticks: u32) -> bool {
        self.ticks.wrapping_add(in_ticks).is_multiple_of(self.ticks_a_look)
    }

    /// Whether the next tick has the one look in four that takes in every bone.
    pub fn is_close_look_next(&self) -> bool {
        self.ticks.wrapping_add(1).is_multiple_of(4 * self.ticks_a_look)
    }
}
