//! Reads Godot's world for the sim: colliders, skeletons and trackers.

mod level;
mod mirror;
mod search;
mod shapes;
pub mod skeleton;
pub mod trackers;

pub use level::Level;
