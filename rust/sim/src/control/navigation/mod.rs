//! Finds a route across the floor, and walks it.

mod route;
mod walk;

pub(crate) use route::FloorPlan;
pub use route::SURVEYED;
pub(crate) use walk::Walk;
