//! Keeps a cloth from passing through itself. Each particle is a ball that is too wide for the holes between the
//! others, and none moves far enough in a substep to jump one.

use super::sim_mesh::SimMesh;
use crate::soft::Particles;
use glam::Vec3A;

/// A ball's diameter, in radii of the circle round a large triangle. Below the root of 2, two long edges can cross.
/// The rest is a margin, since the weight of a heap presses the balls into each other.
const HOLE_COVER: f32 = 1.8;

/// A particle moves by at most this share of a diameter in a substep, relative to the cloth as a whole.
const MOST_STEP: f32 = 0.2;

/// Pairs are listed while they are this share of a diameter from touching.
const SKIN: f32 = 0.5;

/// The pairs that there is room for from the start, for each particle.
const ROOM: usize = 32;

#[derive(Default)]
pub(super) struct SelfCollision {
    /// The least diameter that covers the holes, and the one in use.
    cover: f32,
    diameter: f32,
    /// Each particle's place along the cloth's longest axis, sorted.
    order: Vec<(f32, u16)>,
    /// Those that may meet, and how near they may come.
    pairs: Vec<([u16; 2], f32)>,
    /// Where the particles were when those were listed.
    listed_at: Vec<Vec3A>,
}

impl SelfCollision {
    pub fn new(net: &SimMesh) -> Self {
        let radius = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| net.points[corner as usize]);
            let sides = [a.distance(b), b.distance(c), c.distance(a)];
            let round = sides.iter().product::<f32>() / (2.0 * (b - a).cross(c - a).length());
            round.min(0.6 * sides.into_iter().fold(0.0, f32::max))
        };
        let mut radii: Vec<f32> = net.triangles.iter().map(radius).collect();
        radii.sort_by(f32::total_cmp);
        Self { cover: HOLE_COVER * radii.get(radii.len() * 9 / 10).unwrap_or(&0.0), ..Self::default() }
    }

    /// Caps the speeds for substeps of `h`.
    pub fn prepare(&mut self, particles: &mut Particles, thickness: f32, h: f32) {
        let (diameter, mean) = (self.cover.max(2.0 * thickness), particles.mean_velocity());
        if std::mem::replace(&mut self.diameter, diameter) != diameter {
            self.listed_at.clear();
        }
        for velocity in &mut particles.velocities {
            *velocity = mean + (*velocity - mean).clamp_length_max(MOST_STEP * diameter / h);
        }
    }

    /// Whether two that are not listed may have met.
    fn is_stale(&self, at: &[Vec3A]) -> bool {
        let moves = || at.iter().zip(&self.listed_at).map(|(now, then)| now - then);
        let (mean, most) = (moves().sum::<Vec3A>() / at.len() as f32, 0.5 * SKIN * self.diameter);
        self.listed_at.is_empty() || moves().any(|own| own.distance_squared(mean) > most * most)
    }

    fn list(&mut self, net: &SimMesh, particles: &Particles) {
        let (bounds, at) = (particles.bounds(0.0), &particles.at);
        let (axis, reach) = (bounds.extents().max_position(), (1.0 + SKIN) * self.diameter);
        self.listed_at.clone_from(at);
        self.order.clear();
        self.order.extend(at.iter().zip(0..).map(|(at, index)| (at[axis], index)));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.pairs.clear();
        self.pairs.reserve(ROOM * at.len());
        for (place, &(start, first)) in self.order.iter().enumerate() {
            for &(_, second) in self.order[place + 1..].iter().take_while(|next| next.0 < start + reach) {
                if at[first as usize].distance_squared(at[second as usize]) < reach * reach {
                    // Neighbours are nearer than a diameter to begin with, and have to be free to bend.
                    let least = self.diameter.min(0.85 * net.distance(first.into(), second.into()));
                    self.pairs.push(([first, second], least));
                }
            }
        }
    }

    pub fn separate(&mut self, net: &SimMesh, particles: &mut Particles, pinned: usize, friction: f32) {
        if self.is_stale(&particles.at) {
            self.list(net, particles);
        }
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
