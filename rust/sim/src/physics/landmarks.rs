//! What one body knows about another, whether that is a player or a character.

use super::{BodyId, Bounds, PartHandle, Solid, World};
use crate::Part;
use crate::core::math::{Pose, Vec3, flat};
use crate::physics::BoundsExt;

#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyLandmarks {
    pub id: BodyId,
    /// Each part's anatomical frame, whether or not the part is simulated.
    pub frames: [Pose; Part::COUNT],
    /// A player's one torso stands for the hips and the spine too.
    pub handles: [Option<PartHandle>; Part::COUNT],
    /// The middles of the hips and of the chest, and where the chest's wants to be.
    pub trunk: [Vec3; 2],
    pub chest_goal: Vec3,
    /// The middle of each palm, and where it wants to be: a player's controller, while that is tracked.
    pub palms: [Vec3; 2],
    pub palm_goals: [Vec3; 2],
    /// The frame that the game moves: a player's origin, or a character's root.
    pub root: Pose,
    /// The level direction that the body faces, leaving aside any turn toward a partner.
    pub facing: Vec3,
    /// 1 for a body of 1.75 m.
    pub size: f32,
    pub is_player: bool,
    /// Whether each palm's goal is where the real hand is now.
    pub is_tracked: [bool; 2],
    /// Its arms are round someone only because that one hugs it.
    pub is_hugging_back: bool,
}

impl BodyLandmarks {
    pub fn frame(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    /// The middle of the trunk, as near to the height `y` as it gets.
    pub fn axis_at(&self, y: f32) -> Vec3 {
        let [hips, chest] = self.trunk;
        hips.lerp(chest, ((y - hips.y) / (chest.y - hips.y).max(1e-3)).clamp(0.0, 1.3))
    }

    /// The level direction from this chest to another body's.
    pub fn toward(&self, other: &BodyLandmarks) -> Vec3 {
        flat(other.trunk[1] - self.trunk[1]).normalize_or(self.facing)
    }

    /// The radians to its left at which this body has another.
    pub fn bearing_of(&self, other: &BodyLandmarks) -> f32 {
        let toward = self.toward(other);
        self.facing.cross(toward).y.atan2(self.facing.dot(toward))
    }

    /// The torso, and a character's neck and head.
    pub fn upper_body<'a>(&self, world: &'a World) -> impl Iterator<Item = Solid<'a>> + Clone {
        let parts = [Part::Chest, Part::Spine, Part::Hips, Part::Head];
        let handles = parts.into_iter().take(if self.is_player { 1 } else { 4 });
        handles.filter_map(|part| self.handles[part as usize]).map(|handle| world.solid(handle))
    }

    /// From the upper body. Zero for a point inside.
    pub fn distance_to(&self, world: &World, point: Vec3) -> f32 {
        self.least(world, Bounds::around(point, 0.0), f32::MAX, |solid| solid.distance_to(point))
    }

    /// The distance between this upper body's surface and the other's chest, up to `most`.
    pub fn gap(&self, world: &World, other: &BodyLandmarks, most: f32) -> f32 {
        let chest = other.upper_body(world).next();
        chest.map_or(most, |chest| {
            self.least(world, chest.rough_bounds().into(), most, |solid| solid.gap(&chest))
        })
    }

    /// The least distance from the upper body to something within `bounds`, up to `most`.
    fn least(&self, world: &World, bounds: Bounds, most: f32, measure: impl Fn(&Solid) -> f32) -> f32 {
        self.upper_body(world).fold(most, |least, solid| {
            let may_be_nearer = bounds.gap(&solid.rough_bounds().into()) < least;
            if may_be_nearer { least.min(measure(&solid)) } else { least }
        })
    }
}
