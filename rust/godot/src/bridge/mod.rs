//! Reads Godot's world for the sim: colliders, skeletons and trackers.

mod appearance;
mod attachments;
pub mod background;
mod body_tracker;
pub mod clip;
pub mod debug_renderer;
pub mod face_shapes;
mod hand_devices;
mod head_mask;
mod head_stripped_mesh;
mod level_streamer;
mod member_index;
pub mod meshes;
mod mirror;
pub mod overrides;
mod pose_hook;
pub mod prop;
mod proxies;
mod proxy_shapes;
mod rigid;
mod search;
mod shapes;
pub mod skeleton;
pub mod surface;
pub mod trackers;

pub use appearance::Appearance;
pub use attachments::{OwnerKind, spare_capsule_from};
pub use head_mask::HeadMask;
pub use level_streamer::LevelStreamer;
pub use mirror::scenery_id;
pub use pose_hook::PoseHook;
pub use shapes::read_shape;

/// Marks debris that no body of ours is to meet.
pub const INTANGIBLE_META: &str = "_embrace_intangible";
