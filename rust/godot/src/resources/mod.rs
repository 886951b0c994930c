//! The public resources.

mod fracture;
mod hug_temperament;
mod ragdoll_part;
mod ragdoll_profile;

pub use fracture::EmbraceFracture;
pub use hug_temperament::HugTemperament;
pub use ragdoll_part::RagdollPart;
pub use ragdoll_profile::{ProfileStamp, RagdollProfile};
mod watched;
