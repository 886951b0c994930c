//! Edits poses, with no physics.

mod body_pose;
mod gait;
pub mod ik;
mod inertializer;
pub mod motion;
mod retarget;

pub(crate) use body_pose::turn_subtree;
pub use body_pose::{BodyPose, Frames};
pub(crate) use gait::swing_foot;
pub(crate) use inertializer::Inertializer;
