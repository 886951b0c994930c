//! Stateless solves. Each takes positions in one space and answers in that space.

mod arm;
mod leg;
mod two_bone;

pub(crate) use arm::ArmIk;
pub(crate) use leg::LegIk;
pub(crate) use two_bone::bend_direction;
pub use two_bone::{TwoBone, TwoBoneSolution, hinge};
