//! Two first-order lags in a row. Unlike one, they start gently.

use super::math::lag_step;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Default)]
pub(crate) struct DoubleLag<T> {
    /// After the first lag, and so ahead of `value`.
    pub leading: T,
    pub value: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> DoubleLag<T> {
    /// `lag` is each stage's, in seconds.
    pub fn follow(&mut self, wanted: T, lag: f32, dt: f32) {
        let share = lag_step(lag, dt);
        self.leading = self.leading + (wanted - self.leading) * share;
        self.value = self.value + (self.leading - self.value) * share;
    }
}
