//! Moving floors, and the bodies that ride them.
//!
//! When a tick begins, the host has already moved its floors, and Rapier has yet to. A rider decides everything against
//! the floor as Rapier still has it, in velocities that are relative to it, and so just as it would at rest. The floor's
//! [`FrameMotion`] is added to its drives for the step, and to all that it remembers of the world after that.

use super::carrier::{MAX_CARRYING_SPEED, motion_between};
use super::{Bounds, FrameMotion, Layers, SceneryId, World};
use crate::core::math::{Pose, Vec3};
use crate::physics::{BoundingVolume, BoundsExt};

/// A rigid body of this many kilograms carries its riders. A lighter one is something that they balance on.
const CARRYING_MASS: f32 = 200.0;

/// What is within this many metres of a rider may be on its floor too.
const FELLOW_RANGE: f32 = 5.0;

/// Names a moving floor on all peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct FloorName([u8; 4]);

/// A floor that something has ridden in this tick or the last.
pub(super) struct RiddenFloor {
    pub id: SceneryId,
    /// Round its riders.
    bounds: Bounds,
    tick: u64,
}

/// Keeps track of the floor under one body.
#[derive(Clone, Copy)]
pub(crate) struct Rider {
    floor: Option<SceneryId>,
    /// How that floor moves in this tick.
    pub carry: FrameMotion,
}

impl Default for Rider {
    fn default() -> Self {
        Self { floor: None, carry: FrameMotion::NONE }
    }
}

impl Rider {
    pub fn floor(&self) -> Option<SceneryId> {
        self.floor
    }

    /// How its last floor moves in this tick, as seen at `point`.
    pub fn expected(&self, world: &World, point: Vec3) -> FrameMotion {
        self.floor.map_or(FrameMotion::NONE, |floor| world.scenery_carry(floor).upright_at(point))
    }

    /// Takes `found` as the floor under `point`. If that is another one, gives how the earlier one moved in the last
    /// tick. The change of floor does not change the rider's velocity.
    pub fn board(&mut self, world: &mut World, found: Option<SceneryId>, point: Vec3) -> Option<FrameMotion> {
        let (earlier, has_changed) = (self.carry, std::mem::replace(&mut self.floor, found) != found);
        let carry = self.expected(world, point);
        self.carry = if has_changed { carry.after(&carry) } else { carry.after(&earlier) };
        found.into_iter().for_each(|floor| world.note_rider(floor, point));
        (has_changed && !(earlier.is_none() && carry.is_none())).then_some(earlier)
    }

    /// Leaves a floor that has been teleported away from under it.
    pub fn leave_if_teleported(&mut self, world: &World, point: Vec3, dt: f32) {
        if (self.expected(world, point).whole() * point).distance(point) > MAX_CARRYING_SPEED * dt {
            self.floor = None;
        }
    }

    /// The floor within `depth` below a point. A prop that lies on a floor does not take its place.
    pub fn floor_under(
        &self,
        world: &mut World,
        layers: Layers,
        point: Vec3,
        depth: f32,
    ) -> Option<SceneryId> {
        if self.expected(world, point).jump.is_some() {
            return self.floor;
        }
        let piece = world.ground_in(layers.groups(), point, depth)?.piece;
        if world.can_carry(piece) { Some(piece) } else { self.floor }
    }
}

impl World {
    /// How a piece moves in this tick.
    pub(crate) fn scenery_carry(&self, id: SceneryId) -> FrameMotion {
        let moved = self.scenery.get(&id).and_then(|piece| piece.moved.as_ref());
        moved.filter(|moved| moved.tick == self.tick).map_or(FrameMotion::NONE, |moved| moved.carry)
    }

    /// Likewise, or in the last tick if the host has not moved it in this one yet.
    fn latest_carry(&self, id: SceneryId) -> FrameMotion {
        let moved = self.scenery.get(&id).and_then(|piece| piece.moved.as_ref());
        moved.filter(|moved| moved.tick + 1 >= self.tick).map_or(FrameMotion::NONE, |moved| moved.carry)
    }

    /// A piece's velocity at a point, in the coming step.
    pub(crate) fn scenery_velocity(&self, id: SceneryId, point: Vec3) -> Vec3 {
        let twin = self.scenery.get(&id).filter(|piece| piece.twin.is_some());
        twin.map_or_else(
            || self.latest_carry(id).velocity_at(point),
            |piece| self.physics.bodies[piece.body].velocity_at_point(point),
        )
    }

    pub(crate) fn can_carry(&self, id: SceneryId) -> bool {
        let piece = self.scenery.get(&id);
        piece.is_some_and(|piece| {
            piece.twin.is_none() || self.physics.bodies[piece.body].mass() >= CARRYING_MASS
        })
    }

    fn note_rider(&mut self, id: SceneryId, point: Vec3) {
        let (bounds, tick) = (Bounds::around(point, FELLOW_RANGE), self.tick);
        if self.scenery.get(&id).is_none_or(|piece| self.physics.bodies[piece.body].is_fixed()) {
            return;
        }
        match self.ridden.iter_mut().find(|floor| floor.id == id) {
            Some(floor) if floor.tick == tick => floor.bounds = floor.bounds.merged(&bounds),
            Some(floor) => (floor.bounds, floor.tick) = (bounds, tick),
            None => self.ridden.push(RiddenFloor { id, bounds, tick }),
        }
    }

    /// The pieces that have begun to move, and have yet to be named.
    pub fn unnamed_floors(&self) -> Vec<SceneryId> {
        let unnamed = self.scenery.iter().filter(|(_, piece)| piece.moved.is_some() && piece.name.is_none());
        unnamed.map(|(id, _)| *id).collect()
    }

    pub fn name_floor(&mut self, id: SceneryId, name: &str) {
        let name = FloorName(crc32fast::hash(name.as_bytes()).to_le_bytes());
        self.scenery.entry(id).and_modify(|piece| piece.name = Some(name));
    }

    /// A floor's name, and where it is as the tick begins.
    pub(crate) fn named_floor(&self, id: SceneryId) -> Option<(FloorName, Pose)> {
        let piece = self.scenery.get(&id)?;
        let moved = piece.moved.as_ref().filter(|moved| moved.tick == self.tick);
        let pose =
            moved.map_or(*self.physics.bodies[piece.body].position(), |moved| moved.carriers[0].frame());
        Some((piece.name?, pose))
    }

    /// The floor of that name, and where it is as the tick begins.
    pub(crate) fn find_floor(&self, name: FloorName) -> Option<(SceneryId, Pose)> {
        let (&id, _) = self.scenery.iter().find(|(_, piece)| piece.name == Some(name))?;
        Some((id, self.named_floor(id)?.1))
    }

    pub fn is_ridden(&self, id: SceneryId) -> bool {
        self.ridden.iter().any(|floor| floor.id == id)
    }

    /// Ends the tick. Whatever the host moves after this belongs to the next.
    pub(crate) fn finish_tick(&mut self) {
        self.ridden.retain(|floor| floor.tick == self.tick);
        self.tick += 1;
    }

    /// A moving floor that something near `bounds` rides.
    pub fn floor_near(&self, bounds: Bounds) -> Option<SceneryId> {
        let mut near = self.ridden.iter().filter(|floor| floor.bounds.intersects(&bounds));
        near.find(|floor| !self.latest_carry(floor.id).is_none()).map(|floor| floor.id)
    }

    /// How that floor moves in a tick.
    pub fn floor_motion_near(&self, bounds: Bounds) -> Pose {
        self.floor_near(bounds).map_or(Pose::IDENTITY, |floor| self.latest_carry(floor).motion)
    }

    /// What takes a point of a floor from where the host has it, at `host_pose`, to where Rapier still has it.
    pub fn floor_lag(&self, id: SceneryId, host_pose: Pose) -> Pose {
        self.scenery_body(id)
            .map_or(Pose::IDENTITY, |body| motion_between(host_pose, *self.physics.bodies[body].position()))
    }

    /// How far a rigid body with this velocity is ahead of the floor that it lies on. The host shows some floors only
    /// after its own step, and then the rigid bodies on those have had that step too.
    pub(super) fn lead_over_floor(&self, point: Vec3, velocity: Vec3, dt: f32) -> Vec3 {
        let is_late = |id: &SceneryId| self.scenery.get(id).is_some_and(|piece| piece.is_shown_late);
        let floor = self.floor_near(Bounds::around(point, 0.0)).filter(is_late);
        let carried = floor.map_or(Vec3::ZERO, |floor| self.latest_carry(floor).velocity_at(point));
        if velocity.distance(carried) < velocity.length() { carried * dt } else { Vec3::ZERO }
    }
}
