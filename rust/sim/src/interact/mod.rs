//! What a character does with others: its touches, its hugs and its reactions.

pub(crate) mod character;
pub(crate) mod event;
mod eye_clearance;
pub mod hug;
pub(crate) mod reaction;
pub mod touch;
