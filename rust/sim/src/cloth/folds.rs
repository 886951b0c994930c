//! Keeps a cloth from passing through itself. Each particle is a ball that is too wide for the holes between the
//! others, and none moves far enough in a substep to jump one.

use super::net::Net;
use crate::soft::Particles;
use glam::Vec3A;

/// A ball's diameter, in radii of the circle round a large triangle. Below the root of 2, two long edges can cross.
const HOLE_COVER: f32 = 1.45;

/// A particle moves by at most this share of a diameter in a substep, relative to the cloth as a whole.
const MOST_STEP: f32 = 0.2;

/// The pairs that there is room for from the start, for each particle.
const ROOM: usize = 24;

#[derive(Default)]
pub(super) struct Folds {
    diameter: f32,
    /// Each particle's extent along the cloth's longest axis, sorted.
    spans: Vec<(f32, f32, u16)>,
    /// Those that may meet in this tick, and how near they may come.
    pairs: Vec<([u16; 2], f32)>,
}

impl Folds {
    pub fn new(net: &Net) -> Self {
        let radius = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| net.points[corner as usize]);
            let sides = [a.distance(b), b.distance(c), c.distance(a)];
            let round = sides.iter().product::<f32>() / (2.0 * (b - a).cross(c - a).length());
            round.min(0.6 * sides.into_iter().fold(0.0, f32::max))
        };
        let mut radii: Vec<f32> = net.triangles.iter().map(radius).collect();
        radii.sort_by(f32::total_cmp);
        Self { diameter: HOLE_COVER * radii.get(radii.len() * 9 / 10).unwrap_or(&0.0), ..Self::default() }
    }

    /// Caps the speeds, and finds the pairs for a tick of `substeps` times `h`.
    pub fn prepare(
        &mut self,
        net: &Net,
        particles: &mut Particles,
        thickness: f32,
        (substeps, h): (usize, f32),
    ) {
        let (diameter, mean) = (self.diameter.max(2.0 * thickness), particles.mean_velocity());
        for velocity in &mut particles.velocities {
            *velocity = mean + (*velocity - mean).clamp_length_max(MOST_STEP * diameter / h);
        }
        let bounds = particles.bounds(0.0);
        let (axis, reach) = ((bounds.max - bounds.min).max_position(), 1.3 * diameter);
        let travel = |index: usize| (particles.velocities[index] - mean) * (substeps as f32 * h);
        self.spans.clear();
        self.spans.extend(particles.at.iter().enumerate().map(|(index, at)| {
            let (from, to) = (at[axis], at[axis] + travel(index)[axis]);
            (from.min(to), from.max(to) + reach, index as u16)
        }));
        self.spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.pairs.clear();
        self.pairs.reserve(ROOM * self.spans.len());
        for (place, &(_, end, first)) in self.spans.iter().enumerate() {
            let (at, moves) = (particles.at[first as usize], travel(first as usize));
            for &(.., second) in self.spans[place + 1..].iter().take_while(|span| span.0 < end) {
                let (gap, closing) = (particles.at[second as usize] - at, travel(second as usize) - moves);
                if (gap + 0.5 * closing).length_squared()
                    < (reach + 0.5 * closing.abs().element_sum()).powi(2)
                {
                    // Neighbours are nearer than a diameter to begin with, and have to be free to bend.
                    let least = diameter.min(0.85 * net.distance(first.into(), second.into()));
                    self.pairs.push(([first, second], least));
                }
            }
        }
    }

    pub fn separate(&self, particles: &mut Particles, pinned: usize, friction: f32) {
        let Particles { at, before, .. } = particles;
        for &(pair, least) in &self.pairs {
            let [a, b] = pair.map(usize::from);
            let gap: Vec3A = at[b] - at[a];
            if gap.length_squared() >= least * least {
                continue;
            }
            let (normal, depth) = (gap.normalize_or(Vec3A::Y), least - gap.length());
            let slip = gap - (before[b] - before[a]);
            let push = normal * depth - (slip - normal * slip.dot(normal)).clamp_length_max(friction * depth);
            let [first, second] = [a, b].map(|particle| if particle < pinned { 0.0 } else { 1.0 });
            let push = push / f32::max(first + second, 1.0);
            at[a] -= push * first;
            at[b] += push * second;
        }
    }
}
