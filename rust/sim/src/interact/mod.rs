//! What a character does with others: its touches, its hugs and its reactions.

pub(crate) mod character;
mod character_senses;
pub(crate) mod event;
pub(crate) mod eye_clearance;
pub mod face;
pub(crate) mod feeling;
mod give_way;
pub mod hand_hold;
pub mod hug;
pub(crate) mod offered_hand;
mod personal_space;
pub(crate) mod reaction;
pub(crate) mod sharing;
pub mod touch;
