//! The public resources.

mod hug_temperament;
mod ragdoll_part;
mod ragdoll_profile;

pub use hug_temperament::HugTemperament;
pub use ragdoll_part::RagdollPart;
pub use ragdoll_profile::RagdollProfile;
