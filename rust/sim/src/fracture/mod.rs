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
