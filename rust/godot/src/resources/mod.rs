//! The public resources.

mod ragdoll_part;
mod ragdoll_profile;

pub use ragdoll_profile::RagdollProfile;
