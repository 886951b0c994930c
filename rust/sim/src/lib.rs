//! All of Embrace's behaviour, free of Godot.
//!
//! A host makes one [`Simulation`] for each 3D world, feeds it tracker poses, animated poses and
//! nearby colliders, and steps it once a physics tick. Everything here is in SI units and, unless
//! its name says otherwise, in world space. `docs/architecture.md` has the overview.

pub mod anatomy;
pub mod cloth;
pub mod content;
pub mod drive;
pub mod fracture;
pub mod hug;
pub mod ik;
pub mod math;
pub mod player;
pub mod ragdoll;
pub mod rig;
pub mod rope;
pub mod sketch;
pub mod soft;
pub mod touch;
pub mod walker;
pub mod workshop;
pub mod world;

mod character;
mod event;
mod pacing;
mod part;
mod saved_state;
mod simulation;
mod weld;

pub use character::Character;
pub use event::Event;
pub use part::{Part, PartSet, Side};
pub use saved_state::{SavedCharacter, SavedPose};
pub use simulation::{Attention, Census, Shown, Simulation, Stage};
