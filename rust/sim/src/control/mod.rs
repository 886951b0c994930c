//! The layers that every character has, and what all layers are made with.
//!
//! A layer is one behaviour. It reads a context, and adds its share to the character's control target.

mod balance;
mod gaze;
mod idle;
mod layer;
mod lead;
pub(crate) mod navigation;
pub(crate) mod posing;

pub(crate) use balance::{BalanceLayer, SupportView};
pub(crate) use gaze::{FULL_HEAD_TURN, GazeLayer};
pub(crate) use idle::IdleLayer;
pub(crate) use layer::TickContext;
pub use layer::{Layer, LayerContext};
pub(crate) use lead::LeadLayer;
