//! Finds a route across the floor, and walks it.

pub mod route;
pub mod walk;
