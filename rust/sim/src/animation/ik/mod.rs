//! Stateless solves. Each takes positions in one space and answers in that space.

mod two_bone;

pub use two_bone::{TwoBone, TwoBoneSolution};
