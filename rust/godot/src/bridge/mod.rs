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
pub mod surface;
mod tap;
pub mod trackers;

pub use head_mask::HeadMask;
pub use level::Level;
pub use mirror::scenery_id;
pub use shapes::read_shape;
pub use tap::Tap;

/// Marks a prop that a character holds.
pub const HELD_META: &str = "_embrace_held";

/// Marks debris that no body of ours is to meet.
pub const INTANGIBLE_META: &str = "_embrace_intangible";
