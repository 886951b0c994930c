//! Finds room to get up in, clear of what is overhead and of anyone who stands there. Lengths are shares of the height.

use crate::control::balance::BalanceContext;
use crate::core::math::{Quat, Vec3};
use crate::physics::Owner;
use std::f32::consts::TAU;

/// A rising body passes through columns that are this far ahead of its centre of mass.
const COLUMNS: [f32; 3] = [-0.1, 0.1, 0.3];

/// The bottom, the top and the radius of a column, for the level and for people.
const HEADROOM: [f32; 3] = [0.35, 0.9, 0.11];
const PERSONAL_SPACE: [f32; 3] = [0.7, 0.9, 0.2];

/// A body that has to move goes on until it has this much to spare.
const MARGIN: f32 = 0.04;

/// Room is looked for in this many directions, on this many rings that are this far apart.
const DIRECTIONS: usize = 8;
const RINGS: usize = 8;
const RING_SPACING: f32 = 0.12;

/// It crawls through a gap of this radius, at this height.
const CRAWLING_RADIUS: f32 = 0.07;
const CRAWLING_HEIGHT: f32 = 0.12;

pub(super) struct Surroundings<'a> {
    pub context: &'a BalanceContext<'a>,
    pub heading: Quat,
    /// Under the centre of mass.
    pub spot: Vec3,
}

impl Surroundings<'_> {
    fn is_taken(
        &self,
        spot: Vec3,
        [bottom, top, radius]: [f32; 3],
        margin: f32,
        by: impl Fn(Owner) -> bool,
    ) -> bool {
        let (context, height) = (self.context, self.context.blueprint.height);
        COLUMNS.into_iter().any(|ahead| {
            let line =
                [bottom + margin, top].map(|up| spot + self.heading * Vec3::new(0.0, up, ahead) * height);
            context.world.occupant(context.probe, line, (radius + margin) * height, &by).is_some()
        })
    }

    fn has_headroom_at(&self, spot: Vec3, margin: f32) -> bool {
        !self.is_taken(
            spot,
            HEADROOM,
            margin,
            |owner| matches!(owner, Owner::Scenery(piece) if !self.context.world.is_loose(piece)),
        )
    }

    fn has_room_at(&self, spot: Vec3, margin: f32) -> bool {
        self.has_headroom_at(spot, margin)
            && !self.is_taken(spot, PERSONAL_SPACE, margin, |owner| {
                owner.body().is_some_and(|body| body != self.context.id)
            })
    }

    /// The way to the nearest spot with room. `None` if it has room, or if there is none near. One that `is_moving` wants more.
    pub fn way_out(&self, is_moving: bool) -> Option<Vec3> {
        let (context, height) = (self.context, self.context.blueprint.height);
        if self.has_room_at(self.spot, MARGIN * f32::from(is_moving)) {
            return None;
        }
        let is_open = |way: &Vec3| {
            // The head and the hips both have to get through.
            let is_blocked = |ahead: f32| {
                let from = self.spot + self.heading * Vec3::new(0.0, CRAWLING_HEIGHT, ahead) * height;
                context
                    .world
                    .obstacle(context.probe, [from, from + *way], CRAWLING_RADIUS * height, &[])
                    .is_some()
            };
            self.has_room_at(self.spot + *way, 1.5 * MARGIN)
                && context.ground(self.spot + *way).is_some()
                && !COLUMNS.into_iter().any(is_blocked)
        };
        let ways = (1..=RINGS).flat_map(|ring| {
            let turns =
                (0..DIRECTIONS).map(|index| Quat::from_rotation_y(TAU * index as f32 / DIRECTIONS as f32));
            turns.map(move |turn| self.heading * turn * Vec3::Z * RING_SPACING * ring as f32 * height)
        });
        ways.into_iter().find(is_open)
    }
}
