//! What holds a rope's particles together: links that keep their length, and resist bending away from a shape.

use super::band_matrix::BandMatrix;
use crate::core::math::STANDARD_GRAVITY;
use glam::{DVec3, Vec3A};

/// A rope of stiffness 1 would stand out this many times its own length before it drooped.
const OVERHANG: f32 = 3.0;

/// A link's give, against a particle's weight of 1. Without any, a straight rope between two pins has no solution.
const GIVE: f64 = 2e-4;

/// What a pinned particle weighs.
const PINNED: f64 = 1e14;

#[derive(Default)]
pub(super) struct Links {
    pub lengths: Vec<f32>,
    /// The way that each link runs in the shape that it tends to. All zero for a rope that tends to be straight.
    pub shape: Vec<Vec3A>,
    /// The links that something holds to a direction.
    pub clamps: Vec<(usize, Vec3A)>,
    pub is_pinned: Vec<bool>,
    /// Whether each particle leans on something, so that the rope bends round it.
    pub is_borne: Vec<bool>,
    band: BandMatrix,
    shifts: Vec<DVec3>,
    pulls: Vec<f64>,
    ways: Vec<Vec3A>,
}

impl Links {
    pub fn new(count: usize) -> Self {
        let (lengths, shape) = (vec![0.0; count], vec![Vec3A::ZERO; count]);
        let [is_pinned, is_borne] = [(); 2].map(|()| vec![false; count + 1]);
        Self { lengths, shape, is_pinned, is_borne, ..Self::default() }
    }

    /// An implicit step of the bending energy, which is the squared change in direction from link to link.
    pub fn resist_bending(&mut self, at: &mut [Vec3A], stiffness: f32, h: f32) {
        let (total, count) = (self.lengths.iter().sum::<f32>(), self.lengths.len());
        let mean = (total / count as f32) as f64;
        let rigidity = (STANDARD_GRAVITY * (OVERHANG * total * stiffness.powi(3)).powi(3) * h * h) as f64
            / (mean * mean);
        if rigidity < 1e-12 {
            return;
        }
        self.band.clear(at.len());
        self.shifts.clear();
        self.shifts.resize(at.len(), DVec3::ZERO);
        for (index, row) in self.band.rows.iter_mut().enumerate() {
            row[0] = match (self.is_pinned[index], self.is_borne[index]) {
                (true, _) => PINNED,
                (_, true) => 1.0 + 4.0 * rigidity / (mean * mean),
                _ => 1.0,
            };
        }
        let way = |link: usize| (at[link + 1] - at[link]) / self.lengths[link];
        let mut add = |first: usize, slopes: &[f64], error: Vec3A| {
            for (own, slope) in slopes.iter().enumerate() {
                self.shifts[first + own] -= error.as_dvec3() * (rigidity * slope);
                for (other, others) in slopes[..=own].iter().enumerate() {
                    self.band.rows[first + own][own - other] += rigidity * slope * others;
                }
            }
        };
        for link in 1..count {
            let [before, after] = [link - 1, link].map(|link| self.lengths[link].recip() as f64);
            let error = (way(link) - self.shape[link]) - (way(link - 1) - self.shape[link - 1]);
            add(link - 1, &[before, -before - after, after], error);
        }
        for &(link, direction) in &self.clamps {
            let slope = self.lengths[link].recip() as f64;
            add(link, &[-slope, slope], way(link) - direction);
        }
        self.band.solve(&mut self.shifts);
        at.iter_mut().zip(&self.shifts).for_each(|(at, shift)| *at += shift.as_vec3a());
    }

    /// A Newton step on all the lengths at once.
    pub fn keep_lengths(&mut self, at: &mut [Vec3A]) {
        let freedom = |particle: usize| if self.is_pinned[particle] { 0.0 } else { 1.0 };
        self.ways.clear();
        self.ways.extend(at.windows(2).map(|pair| (pair[1] - pair[0]).normalize_or(Vec3A::NEG_Y)));
        self.pulls.clear();
        self.pulls.extend(
            at.windows(2)
                .zip(&self.lengths)
                .map(|(pair, length)| (pair[0].distance(pair[1]) - length) as f64),
        );
        self.band.clear(self.ways.len());
        for (link, row) in self.band.rows.iter_mut().enumerate() {
            let shared = link.checked_sub(1).map_or(0.0, |last| self.ways[last].dot(self.ways[link]) as f64);
            *row = [freedom(link) + freedom(link + 1) + GIVE, -freedom(link) * shared, 0.0];
        }
        // A link under a great pull also resists being turned, which this step knows nothing of. Such a link gives.
        let strained =
            self.pulls.iter().zip(&self.lengths).map(|(excess, length)| excess.abs() / *length as f64);
        self.band.rows.iter_mut().zip(strained).for_each(|(row, strain)| row[0] += strain.min(1.0));
        self.band.solve(&mut self.pulls);
        for (link, (way, pull)) in self.ways.iter().zip(&self.pulls).enumerate() {
            at[link] += *way * (pull * freedom(link)) as f32;
            at[link + 1] -= *way * (pull * freedom(link + 1)) as f32;
        }
    }
}
