//! How two bodies stand to each other.

use crate::Part;
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat};
use crate::physics::{Bounds, BoundsExt, PosedShape, World};

impl BodySnapshot {
    /// The middle of the trunk, as near to the height `y` as it gets.
    pub(crate) fn axis_at(&self, y: f32) -> Vec3 {
        let [hips, chest] = self.trunk;
        hips.lerp(chest, ((y - hips.y) / (chest.y - hips.y).max(1e-3)).clamp(0.0, 1.3))
    }

    /// The level direction from this chest to another body's.
    pub(crate) fn toward(&self, other: &BodySnapshot) -> Vec3 {
        flat(other.trunk[1] - self.trunk[1]).normalize_or(self.facing)
    }

    /// The radians to its left at which this body has another.
    pub(crate) fn bearing_of(&self, other: &BodySnapshot) -> f32 {
        let toward = self.toward(other);
        self.facing.cross(toward).y.atan2(self.facing.dot(toward))
    }

    /// The torso, and a character's neck and head.
    pub(crate) fn upper_body<'a>(&self, world: &'a World) -> impl Iterator<Item = PosedShape<'a>> + Clone {
        let parts = [Part::Chest, Part::Spine, Part::Hips, Part::Head];
        let handles = parts.into_iter().take(if self.is_player { 1 } else { 4 });
        handles.filter_map(|part| self.handles[part as usize]).map(|handle| world.solid(handle))
    }

    /// From the upper body. Zero for a point inside.
    pub(crate) fn distance_to(&self, world: &World, point: Vec3) -> f32 {
        self.least(world, Bounds::around(point, 0.0), f32::MAX, |solid| solid.distance_to(point))
    }

    /// The distance between this upper body's surface and the other's chest, up to `most`.
    pub(crate) fn gap(&self, world: &World, other: &BodySnapshot, most: f32) -> f32 {
        let chest = other.upper_body(world).next();
        chest.map_or(most, |chest| self.least(world, chest.rough_bounds(), most, |solid| solid.gap(&chest)))
    }

    /// The least distance from the upper body to something within `bounds`, up to `most`.
    fn least(&self, world: &World, bounds: Bounds, most: f32, measure: impl Fn(&PosedShape) -> f32) -> f32 {
        self.upper_body(world).fold(most, |least, solid| {
            let may_be_nearer = bounds.gap(&solid.rough_bounds()) < least;
            if may_be_nearer { least.min(measure(&solid)) } else { least }
        })
    }
}
