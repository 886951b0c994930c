//! All of Embrace's behaviour, free of Godot.
//!
//! A host makes one [`Simulation`] for each 3D world, feeds it tracker poses, animated poses and
//! nearby colliders, and steps it once a physics tick. Everything here is in SI units and, unless
//! its name says otherwise, in world space. `docs/architecture.md` has the overview.

pub mod animation;
pub mod authoring;
pub mod body;
pub mod content;
pub mod control;
pub mod core;
pub mod debug_draw;
pub mod fracture;
pub mod interact;
pub mod net;
pub mod physics;
pub mod rig;
mod simulation;
pub mod soft;
pub mod walker;

pub use body::saved_state::{SavedCharacter, SavedPose};
pub use core::part::{Part, PartSet, Side};
pub use interact::character::Character;
pub use interact::event::Event;
pub use simulation::{BodyCounts, DebugSelection, Simulation, TickPhase};
