//! Reads Godot's world for the sim: colliders, skeletons and trackers.

pub mod clip;
mod head_mask;
mod level;
mod mirror;
pub mod prop;
mod proxies;
mod rigid;
mod search;
mod shapes;
pub mod skeleton;
pub mod sketch;
mod stand_ins;
pub mod trackers;

pub use head_mask::HeadMask;
pub use level::Level;
pub use shapes::read_shape;

/// Marks a prop that a character holds.
pub const HELD_META: &str = "_embrace_held";
