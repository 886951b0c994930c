//! What the host says of a character's walks.

use crate::core::math::Vec3;

#[derive(Clone, Default)]
pub struct Guidance {
    /// In m/s. Without one it goes at its gait's usual speed.
    pub speed: Option<f32>,
    /// Where the node is that it walks to or follows, and the navigation mesh's way there.
    pub target: Option<Vec3>,
    pub path: Vec<Vec3>,
    /// The game makes any walk that an order needs.
    pub is_approach_external: bool,
    /// The game has brought it as near as it can. This lasts for one tick.
    pub has_arrived: bool,
}
