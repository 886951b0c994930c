//! What one body knows about another, whether that is a player or a character.

use super::{BodyId, PartHandle, Solid, World};
use crate::math::{Pose, Vec3};
use crate::{Part, Side};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub id: BodyId,
    /// Each part's anatomical frame, whether or not the part is simulated.
    pub frames: [Pose; Part::COUNT],
    /// A player's one torso stands for the hips and the spine too.
    pub handles: [Option<PartHandle>; Part::COUNT],
    /// Where each hand wants to be: a player's controller. `None` while that is not tracked.
    pub hand_goals: [Option<Vec3>; 2],
    pub is_player: bool,
}

impl Figure {
    pub fn frame(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    pub fn hand_goal(&self, side: Side) -> Option<Vec3> {
        self.hand_goals[side as usize]
    }

    pub fn solid<'a>(&self, world: &'a World, part: Part) -> Option<Solid<'a>> {
        self.handles[part as usize].map(|handle| world.solid(handle))
    }

    pub fn torso<'a>(&self, world: &'a World) -> impl Iterator<Item = Solid<'a>> {
        let parts = if self.is_player { &Part::TORSO[2..] } else { &Part::TORSO[..] };
        parts.iter().filter_map(|&part| self.solid(world, part))
    }

    /// Zero for a point inside.
    pub fn distance_to_torso(&self, world: &World, point: Vec3) -> f32 {
        self.torso(world).map(|solid| solid.distance_to(point)).fold(f32::MAX, f32::min)
    }

    /// The distance between the two upper bodies' surfaces.
    pub fn chest_gap(&self, world: &World, other: &Figure) -> f32 {
        let gap = |part: Part| Some(self.solid(world, part)?.gap(&other.solid(world, Part::Chest)?));
        [Part::Chest, Part::Spine].into_iter().filter_map(gap).fold(f32::MAX, f32::min)
    }
}
