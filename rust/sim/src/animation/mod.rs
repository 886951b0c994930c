//! Edits poses, with no physics.

pub mod ik;
mod posture;

pub use posture::Posture;
pub(crate) use posture::hinge;
