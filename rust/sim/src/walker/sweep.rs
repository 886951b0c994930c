//! Moves the walker's shape through the scenery. Positions are those of its feet.
//!
//! Rapier's controller does the sliding and the slopes. Steps are done here, since its own step needs
//! headroom for the highest one, and so do platforms, which it only follows in ticks with a collision.

use super::WalkerSettings;
use crate::core::math::{Pose, Quat, Vec3, flat, yaw_of};
use crate::physics::{FrameMotion, Geometry, Owner, SceneryId, World, motion_between};
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::{ShapeCastHit, ShapeCastOptions};
use rapier3d::prelude::*;

/// The gap that the shape keeps from everything, in metres.
const SKIN: f32 = 0.01;

/// A drop smaller than this, in metres, is within the casts' precision.
const NOISE: f32 = 4e-4;

/// What the walker stands on.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroundContact {
    pub normal: Vec3,
    /// The height of the point of contact.
    level: f32,
    pub piece: SceneryId,
    body: RigidBodyHandle,
}

pub(super) struct Sweep<'a> {
    world: &'a World,
    shape: &'a SharedShape,
    /// The shape's pose relative to the feet.
    offset: Pose,
    controller: KinematicCharacterController,
    mask: u32,
    own_bodies: &'a [SceneryId],
    pub step_height: f32,
}

impl<'a> Sweep<'a> {
    pub fn new(
        world: &'a World,
        geometry: &'a Geometry,
        facing: Quat,
        settings: &WalkerSettings,
        own_bodies: &'a [SceneryId],
        scale: f32,
    ) -> Self {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN),
            max_slope_climb_angle: settings.max_slope,
            min_slope_slide_angle: settings.max_slope,
            snap_to_ground: None,
            ..KinematicCharacterController::default()
        };
        let lift = SKIN - geometry.shape.compute_local_aabb().mins.y;
        let offset = Pose::from_parts(Vec3::Y * lift, facing);
        Self {
            world,
            shape: &geometry.shape,
            offset,
            controller,
            mask: settings.mask,
            own_bodies,
            step_height: settings.step_height * scale,
        }
    }

    /// Queries see scenery only: no body's parts, and nothing that is held or worn. They leave out what moves
    /// along with `except`, which is a velocity at a point.
    fn query<T>(&self, except: Option<(Vec3, Vec3)>, ask: impl FnOnce(&QueryPipeline) -> T) -> T {
        let is_own = |id| {
            self.own_bodies.contains(&id)
                || self.world.is_worn(id)
                || (self.world.is_loose(id) && self.world.is_scenery_tied(id))
        };
        let moves_along = |id| {
            except.is_some_and(|(velocity, point)| {
                self.world.scenery_velocity(id, point).distance(velocity) < 0.5 * velocity.length()
            })
        };
        let blocks = |_, collider: &Collider| {
            collider.collision_groups().memberships.bits() & self.mask != 0
                && matches!(Owner::of(collider), Owner::Scenery(id) if !is_own(id) && !moves_along(id))
        };
        // With no bodies to look at, the controller adds no platform motion of its own.
        let no_bodies = RigidBodySet::new();
        ask(&QueryPipeline {
            bodies: &no_bodies,
            ..self.world.physics.query_pipeline_with_filter(QueryFilter::new().predicate(&blocks))
        })
    }

    fn pose(&self, feet: Vec3) -> Pose {
        self.offset.append_translation(feet)
    }

    fn slide(
        &self,
        feet: Vec3,
        motion: Vec3,
        except: Option<(Vec3, Vec3)>,
        mut on_hit: impl FnMut(ColliderHandle, Vec3),
    ) -> Vec3 {
        let report = |collision: rapier3d::control::CharacterCollision| {
            on_hit(collision.handle, collision.hit.normal1)
        };
        feet + self
            .query(except, |queries| {
                self.controller.move_shape(0.0, queries, &**self.shape, &self.pose(feet), motion, report)
            })
            .translation
    }

    fn cast(&self, feet: Vec3, direction: Vec3, distance: f32) -> Option<(ColliderHandle, ShapeCastHit)> {
        let options = ShapeCastOptions {
            max_time_of_impact: distance,
            target_distance: SKIN,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        self.query(None, |queries| queries.cast_shape(&self.pose(feet), direction, &**self.shape, options))
    }

    pub fn fits(&self, feet: Vec3) -> bool {
        self.query(None, |queries| queries.intersect_shape(self.pose(feet), &**self.shape).next().is_none())
    }

    /// The loose props that the shape overlaps, held or not.
    pub fn props_inside(&self, feet: Vec3) -> impl Iterator<Item = SceneryId> {
        let overlaps =
            self.world.physics.intersect_shape(self.pose(feet), &**self.shape, QueryFilter::only_dynamic());
        overlaps.filter_map(|(_, collider)| match Owner::of(collider) {
            Owner::Scenery(id) if self.world.is_loose(id) => Some(id),
            _ => None,
        })
    }

    /// How far the shape could rise, up to `most`.
    pub fn headroom(&self, feet: Vec3, most: f32) -> f32 {
        // Without the skin, a wall that the shape leans on is not in the way.
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(most + SKIN)
        };
        let hit =
            self.query(None, |queries| queries.cast_shape(&self.pose(feet), Vec3::Y, &**self.shape, options));
        hit.map_or(most, |(_, hit)| (hit.time_of_impact - SKIN).max(0.0))
    }

    /// Gets the shape out of what it overlaps, and says whether that was something that moves by itself.
    pub fn depenetrate(&self, feet: Vec3) -> (Vec3, bool) {
        let bodies = &self.world.physics.bodies;
        let overlap = self.query(None, |queries| {
            let overlaps = queries
                .intersect_shape(self.pose(feet), &**self.shape)
                .filter_map(|(_, collider)| collider.parent());
            overlaps
                .filter(|&body| !bodies[body].is_dynamic())
                .map(|body| bodies[body].is_kinematic())
                .reduce(|a, b| a || b)
        });
        overlap
            .map_or((feet, false), |by_platform| (self.slide(feet, Vec3::ZERO, None, |_, _| {}), by_platform))
    }

    /// Moves level, up steps if `is_grounded`. Also gives a dynamic body in the way, and the way to push it.
    pub fn walk(&self, feet: Vec3, motion: Vec3, is_grounded: bool) -> (Vec3, Option<(Owner, Vec3)>) {
        let Some(direction) = motion.try_normalize().filter(|_| motion.length() > 2e-5) else {
            return (feet, None);
        };
        let mut blocker = None;
        let slid = self.slide(feet, motion, None, |collider, normal| {
            let collider = &self.world.physics.colliders[collider];
            if collider.parent().is_some_and(|body| self.world.physics.bodies[body].is_dynamic())
                && !self.is_walkable(normal)
            {
                blocker = flat(-normal).try_normalize().map(|push| (Owner::of(collider), push));
            }
        });
        let progress = |to: Vec3| (to - feet).dot(direction);
        if !is_grounded || blocker.is_some() || progress(slid) > 0.99 * motion.length() {
            return (slid, blocker);
        }
        // A full lift may hit the lintel of a doorway that a smaller one clears.
        let room = self.headroom(feet, self.step_height + SKIN);
        let stepped = [1.0, 0.5, 0.25, 0.1].into_iter().find_map(|share| {
            let over = self.slide(feet + Vec3::Y * room * share, motion, None, |_, _| {});
            let (landed, footing) = self.settle(over, room * share + SKIN)?;
            (footing.level - feet.y <= self.step_height + NOISE
                && progress(landed) > progress(slid) + 0.02 * motion.length())
            .then_some(landed)
        });
        (stepped.unwrap_or(slid), None)
    }

    fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.controller.max_slope_climb_angle.cos() - 1e-3
    }

    /// Lowers the shape onto ground that it can stand on, if there is any within `depth`.
    pub fn settle(&self, feet: Vec3, depth: f32) -> Option<(Vec3, GroundContact)> {
        // The cast starts a little high, so that a shape that has sunk into its skin is raised again.
        let start = feet + Vec3::Y * SKIN / 2.0;
        let (collider, hit) = self.cast(start, Vec3::NEG_Y, depth + SKIN / 2.0 + 2.0 * NOISE)?;
        // A round shape meets a step's edge at a slant, so the surface is probed just beyond the contact.
        let beyond = hit.witness1 - flat(hit.normal1).normalize_or_zero() * SKIN;
        let probe = Ray::new(beyond + Vec3::Y * 3.0 * SKIN, Vec3::NEG_Y);
        let surface = self
            .query(None, |queries| queries.cast_ray_and_get_normal(&probe, 6.0 * SKIN, true))
            .map(|(_, hit)| hit);
        let normal = surface
            .map(|hit| hit.normal)
            .into_iter()
            .chain([hit.normal1])
            .find(|normal| self.is_walkable(*normal))?;
        // On level ground the ray is exact, where the cast loses millimetres against a large floor.
        let cast = start.y - hit.time_of_impact;
        let level = surface
            .filter(|_| normal.y > 0.9999 && hit.normal1.y > 0.995)
            .map(|hit| probe.point_at(hit.time_of_impact).y);
        let height = level.filter(|level| (level - cast).abs() < 2.0 * SKIN).unwrap_or(cast);
        let landed = if (height - feet.y).abs() > NOISE { feet.with_y(height) } else { feet };
        let collider = &self.world.physics.colliders[collider];
        let Owner::Scenery(piece) = Owner::of(collider) else { return None };
        Some((landed, GroundContact { normal, level: hit.witness1.y, piece, body: collider.parent()? }))
    }

    /// Moves through the air, and takes out of `velocity` whatever runs into something.
    pub fn fly(&self, feet: Vec3, velocity: &mut Vec3, dt: f32) -> Vec3 {
        self.slide(feet, *velocity * dt, None, |_, normal| {
            *velocity -= normal * velocity.dot(normal).min(0.0)
        })
    }

    /// How the footing's body will move in the coming step.
    fn motion_of(&self, footing: &GroundContact, dt: f32) -> Pose {
        let Some(body) = self.world.physics.bodies.get(footing.body) else { return Pose::IDENTITY };
        let next =
            if body.is_dynamic() { body.predict_position_using_velocity(dt) } else { *body.next_position() };
        if body.is_fixed() || next == *body.position() {
            Pose::IDENTITY
        } else {
            motion_between(*body.position(), next)
        }
    }

    /// How fast the footing is rising at `feet`.
    pub fn rise_of(&self, footing: &GroundContact, feet: Vec3, dt: f32) -> f32 {
        (self.motion_of(footing, dt) * feet - feet).y / dt
    }

    /// How far the footing, or in the air the `floor`, carries and turns the shape in the coming step. Walls still stop it.
    pub fn ride(
        &self,
        feet: Vec3,
        footing: Option<&GroundContact>,
        floor: &FrameMotion,
        dt: f32,
    ) -> (Vec3, f32) {
        let motion = footing.map_or(floor.motion, |footing| self.motion_of(footing, dt));
        let wanted = motion * feet - feet;
        let carried = if wanted.length() > 2e-5 {
            self.slide(feet, wanted, Some((wanted / dt, feet)), |_, _| {}) - feet
        } else {
            wanted
        };
        (carried, yaw_of(motion.rotation * Vec3::Z))
    }
}
