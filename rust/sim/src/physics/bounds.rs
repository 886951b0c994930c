//! Parry's axis-aligned box, and the few things that it lacks.

use crate::core::math::Vec3;
pub use rapier3d::parry::bounding_volume::BoundingVolume;

/// Godot has an `Aabb` too.
pub type Bounds = rapier3d::parry::bounding_volume::Aabb;

pub trait BoundsExt {
    const ALL: Bounds = Bounds { mins: Vec3::MIN, maxs: Vec3::MAX };

    fn around(centre: Vec3, radius: f32) -> Bounds {
        Bounds::from_half_extents(centre, Vec3::splat(radius))
    }

    fn around_all(boxes: impl IntoIterator<Item = Bounds>) -> Bounds {
        boxes.into_iter().fold(Bounds::new_invalid(), |all, next| all.merged(&next))
    }

    /// Unlike `loosened`, it panics at no margin.
    fn grown(self, margin: f32) -> Bounds;

    /// All that it passes through on a move.
    fn swept(self, by: Vec3) -> Bounds;

    fn gap(&self, other: &Bounds) -> f32;
}

impl BoundsExt for Bounds {
    fn grown(self, margin: f32) -> Self {
        self.add_half_extents(Vec3::splat(margin))
    }

    fn swept(self, by: Vec3) -> Self {
        self.merged(&self.translated(by))
    }

    fn gap(&self, other: &Self) -> f32 {
        (self.mins - other.maxs).max(other.mins - self.maxs).max(Vec3::ZERO).length()
    }
}
