//! Finds a route across the floor, and walks it.

mod path;
mod route;
mod walk;

pub(crate) use path::remaining_path;
pub(crate) use route::FACING_DISTANCE;
pub(crate) use route::FloorPlan;
pub use route::SURVEYED;
pub(crate) use walk::Walk;
