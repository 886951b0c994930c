//! Things that break. The host's engine moves the pieces, and this decides what they are.
//!
//! ```text
//! closed mesh --shatter--> shards --+
//! an artist's meshes ---------------+--> chunks --bonded--> Structure --> DamageState --hit--> fragments
//! ```

mod clip;
mod damage;
mod debris;
mod impact;
mod solid;
mod structure;
mod triangulate;
mod vertex_attributes;
mod voronoi;

pub use damage::{DamageState, Group, Hit, Toughness};
pub use debris::{Breakup, Fragment, Fragments, PieceMotion};
pub use impact::{BlowSensor, HostContact};
pub use solid::{Flaw, MAX_CHUNKS, MAX_TRIANGLES, TriangleSource};
pub use structure::{Bond, Chunk, Structure};
pub use vertex_attributes::{blend_of, cut_texture, imprint};
pub use voronoi::{Recipe, Shard, shatter};

/// Disjoint sets of numbers.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// False if they were one already.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|member| self.root(member));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}
