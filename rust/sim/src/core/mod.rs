//! What every other module uses: the names of parts, geometry, and small tools.

mod disjoint_sets;
pub(crate) mod double_lag;
pub mod math;
pub(crate) mod part;
pub(crate) mod time_slicing;
pub(crate) mod weld;

pub(crate) use disjoint_sets::DisjointSets;
pub(crate) mod velocity_estimate;
