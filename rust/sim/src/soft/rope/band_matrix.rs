//! Solves a symmetric, positive definite system in which each row reaches two rows either way.
//!
//! Solving a chain all at once, and not link by link, is what lets it be as stiff as a cane.

use std::ops::{Mul, SubAssign};

#[derive(Default)]
pub(super) struct BandMatrix {
    /// Each row's diagonal, and the entries one and two to its left.
    pub rows: Vec<[f64; 3]>,
}

impl BandMatrix {
    pub fn clear(&mut self, size: usize) {
        self.rows.clear();
        self.rows.resize(size, [0.0; 3]);
    }

    /// Replaces `values` with the answer, and the rows with their LDLᵀ factors.
    pub fn solve<T: Copy + SubAssign + Mul<f64, Output = T>>(&mut self, values: &mut [T]) {
        let (mut last, mut earlier) = ([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
        for (index, row) in self.rows.iter_mut().enumerate() {
            let far = row[2] / earlier[0];
            let near = (row[1] - row[2] * last[1]) / last[0];
            *row = [(row[0] - near * near * last[0] - far * row[2]).max(1e-12), near, far];
            (earlier, last) = (last, *row);
            for back in (1..=2).filter(|back| *back <= index) {
                let known = values[index - back];
                values[index] -= known * row[back];
            }
        }
        for index in (0..self.rows.len()).rev() {
            values[index] = values[index] * self.rows[index][0].recip();
            for ahead in (1..=2).filter(|ahead| index + ahead < self.rows.len()) {
                let known = values[index + ahead];
                values[index] -= known * self.rows[index + ahead][ahead];
            }
        }
    }
}
