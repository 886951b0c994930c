//! What a character does with others: its touches, its hugs and its reactions.

pub(crate) mod character;
pub mod control;
pub(crate) mod event;
pub mod hug;
mod navigation;
mod posing;
pub mod touch;
