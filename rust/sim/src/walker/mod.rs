//! A kinematic character controller for an XR origin or a character's root, which is called its *frame*.
//!
//! The walker's shape stands somewhere on the frame's floor. Stick input, gravity and platforms move the
//! shape and the frame together. Room-scale walking moves only the shape, as far after the head as
//! the level lets it, so the frame is never pushed back.

mod steering;
mod sweep;

use crate::core::math::{Pose, Quat, Vec3, flat, yaw_of};
use crate::physics::{
    BoundingVolume, Bounds, BoundsExt, Geometry, Layers, Owner, Rider, SceneryId, ShapeDef, World,
};
use glam::Mat3;
pub use steering::{Steering, Sticks, TurnMode};
use sweep::{GroundContact, Sweep};

/// The shape ends this far above a player's eyes, in metres.
const CROWN: f32 = 0.1;

/// The shape is rebuilt when its height is off by this much, in metres.
const HEIGHT_STEP: f32 = 0.02;

/// A shape that is left this far behind the head, in metres, goes there if it fits. The player has
/// walked through something.
const LEFT_BEHIND: f32 = 0.8;

/// A floor that is up to this many metres below the feet still carries them.
const FLOOR_DEPTH: f32 = 3.0;

/// In m/s, about a person's.
const TERMINAL_SPEED: f32 = 55.0;

#[derive(Clone, Debug, PartialEq)]
pub struct WalkerSettings {
    /// A convex shape. Its lowest point is put on the floor.
    pub shape: ShapeDef,
    pub step_height: f32,
    /// In radians.
    pub max_slope: f32,
    pub push_force: f32,
    /// The greatest height, while crouching.
    pub crouch_height: Option<f32>,
    pub mask: u32,
}

impl Default for WalkerSettings {
    fn default() -> Self {
        Self {
            shape: ShapeDef::Capsule { radius: 0.2, height: 1.75 },
            step_height: 0.25,
            max_slope: 45f32.to_radians(),
            push_force: 200.0,
            crouch_height: None,
            mask: 1,
        }
    }
}

/// What the walker is asked to do in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct WalkerInput {
    pub frame: Pose,
    /// World metres to one of the shape's.
    pub scale: f32,
    /// A player's eyes, in the frame's space.
    pub head: Option<Vec3>,
    /// Only its level part is used.
    pub velocity: Vec3,
    /// Radians to the left.
    pub turn: f32,
}

/// The shape as it is now, and what it was built from.
struct CachedShape {
    geometry: Geometry,
    height: f32,
    shape: ShapeDef,
    scale: f32,
    /// The size that it has when it is not stretched.
    full: Vec3,
}

#[derive(Default)]
pub struct Walker {
    pub settings: WalkerSettings,
    /// The colliders of whoever is walking, which are not in their own way.
    pub own_bodies: Vec<SceneryId>,
    /// Props that were brought inside the shape by hand. It ignores them until they are clear.
    props_inside: Vec<SceneryId>,
    built: Option<CachedShape>,
    /// Where the shape stands in the frame's space, and the frame as the last tick left it.
    standing: Option<(Vec3, Pose)>,
    footing: Option<GroundContact>,
    rider: Rider,
    /// The velocity of a fall or a jump over its floor, and the whole velocity of the last tick.
    air_velocity: Vec3,
    velocity: Vec3,
}

impl Walker {
    pub fn floor_normal(&self) -> Option<Vec3> {
        self.footing.map(|footing| footing.normal)
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    pub fn height(&self) -> f32 {
        self.built.as_ref().map_or(0.0, |built| built.height)
    }

    /// Leaves the ground at `speed`, if the walker is on it.
    pub fn jump(&mut self, speed: f32) -> bool {
        let can_jump = speed > 0.0 && self.footing.take().is_some();
        if can_jump {
            self.air_velocity.y += speed.min(TERMINAL_SPEED);
        }
        can_jump
    }

    /// What the coming tick may touch.
    pub fn bounds(&self, stride: &WalkerInput, dt: f32) -> Bounds {
        let reach = (stride.velocity.length() + self.air_velocity.length()) * dt + self.settings.step_height;
        let size = self.height().max(2.0 * stride.scale);
        let at = |spot: Vec3| stride.frame * spot.with_y(0.0);
        let spots = [self.standing.map(|standing| standing.0), Some(stride.head.unwrap_or_default())];
        spots.into_iter().flatten().map(at).fold(Bounds::new_invalid(), |all, feet| {
            all.merged(
                &Bounds {
                    mins: feet - flat(Vec3::splat(size / 4.0)),
                    maxs: feet + Vec3::new(0.25, 1.0, 0.25) * size,
                }
                .grown(reach),
            )
        })
    }

    /// Walks for one tick, before the world is stepped, and gives the frame's new pose.
    /// `None` if the shape has no volume.
    pub fn step(&mut self, world: &mut World, stride: &WalkerInput, dt: f32) -> Option<Pose> {
        world.refresh_queries();
        let frame = self.before_floor_moved(world, stride.frame, dt);
        let under_head = (frame * stride.head.unwrap_or_default()).with_y(frame.translation.y);
        let was_teleported = |last: Pose| last.translation.distance(frame.translation) > LEFT_BEHIND;
        let mut feet = match self.standing {
            Some((spot, last)) if !was_teleported(last) => frame * spot,
            _ => under_head,
        };
        let is_new = self.standing.is_none_or(|(_, last)| was_teleported(last));
        self.board_floor(world, feet, is_new, stride.scale);
        let (floor, facing) = (self.rider.carry, Quat::from_rotation_y(yaw_of(frame.rotation * Vec3::Z)));
        self.fit_height(world, stride, feet, facing);
        let (geometry, own_bodies) =
            (self.built.as_ref()?.geometry.clone(), [&self.own_bodies[..], &self.props_inside].concat());
        let sweep = Sweep::new(world, &geometry, facing, &self.settings, &own_bodies, stride.scale);
        self.props_inside = sweep
            .props_inside(feet)
            .filter(|prop| world.is_scenery_tied(*prop) || self.props_inside.contains(prop))
            .collect();

        // Room scale, and getting out of things, move the shape alone. The floor still follows its feet.
        let (freed, by_platform) = sweep.depenetrate(feet);
        let mut shift =
            if by_platform || stride.head.is_none() { freed - feet } else { Vec3::Y * (freed - feet).y };
        feet = freed;
        let before = feet;
        feet = sweep.walk(feet, flat(under_head + shift - feet), self.footing.is_some()).0;
        if flat(under_head - feet).length() > LEFT_BEHIND * stride.scale
            && sweep.fits(under_head.with_y(feet.y))
        {
            feet = under_head.with_y(feet.y);
        }
        shift.y += feet.y - before.y;

        let before = feet;
        let (walked, blocker) = sweep.walk(feet, flat(stride.velocity) * dt, self.footing.is_some());
        feet = self.fall(&sweep, walked, world.physics.gravity, dt);
        // Someone who has just been put here was put where the floor is shown, which is after its move.
        let (ride, platform_turn) =
            if is_new { (Vec3::ZERO, 0.0) } else { sweep.ride(feet, self.footing.as_ref(), &floor, dt) };
        if self.footing.is_some() {
            self.air_velocity = if is_new { Vec3::ZERO } else { ride / dt - floor.velocity_at(feet) };
        }
        feet += ride;
        shift += feet - before;
        self.velocity = shift / dt;
        if let Some((Owner::Scenery(prop), direction)) = blocker {
            world.shove_scenery(
                prop,
                direction,
                stride.velocity.dot(direction),
                self.settings.push_force * dt,
            );
        }

        // A player turns about their own head, and a platform turns everything about the feet.
        let about = |pivot: Vec3, angle: f32| {
            Pose::from_translation(pivot) * Pose::rotation(Vec3::Y * angle) * Pose::from_translation(-pivot)
        };
        let mut moved = frame.append_translation(shift);
        for (pivot, angle) in [(under_head + shift, stride.turn), (feet, platform_turn)] {
            if angle != 0.0 {
                moved = about(pivot, angle) * moved;
            }
        }
        self.standing = Some((moved.inverse_transform_point(feet), moved));
        Some(moved)
    }

    /// The frame as it stands on the floor before that floor's motion in this tick. A child of the floor has had that
    /// motion already, and any other frame has yet to have the floor's jump.
    fn before_floor_moved(&mut self, world: &World, frame: Pose, dt: f32) -> Pose {
        let Some((spot, last)) = &mut self.standing else { return frame };
        let (from, to) = (*last * *spot, frame * *spot);
        let is_with_floor =
            (self.rider.expected(world, from).whole() * from).distance(to) < from.distance(to);
        if !is_with_floor {
            self.rider.leave_if_teleported(world, from, dt);
        }
        let floor = self.rider.expected(world, from);
        *last = floor.jumped(*last);
        match is_with_floor {
            true => floor.motion.inverse() * frame,
            false if from.distance(to) > LEFT_BEHIND => frame,
            false => floor.jumped(frame),
        }
    }

    /// It keeps its floor through a jump, for as long as that is under it.
    fn board_floor(&mut self, world: &mut World, feet: Vec3, is_new: bool, scale: f32) {
        let standing_on =
            self.footing.map(|footing| footing.piece).filter(|&piece| !is_new && world.can_carry(piece));
        let layers = Layers { layer: 0, mask: self.settings.mask };
        let floor = standing_on.or_else(|| {
            self.rider.floor_under(world, layers, feet + Vec3::Y * CROWN * scale, FLOOR_DEPTH * scale)
        });
        if let Some(earlier) = self.rider.board(world, floor, feet).filter(|_| !is_new) {
            self.air_velocity += earlier.velocity_at(feet) - self.rider.carry.velocity_at(feet);
        }
    }

    /// Keeps a grounded walker on the ground, and lets any other fall or slide.
    fn fall(&mut self, sweep: &Sweep, feet: Vec3, gravity: Vec3, dt: f32) -> Vec3 {
        if self.footing.is_some()
            && let Some((landed, footing)) = sweep.settle(feet, sweep.step_height)
        {
            self.footing = Some(footing);
            return landed;
        }
        self.air_velocity += gravity * dt;
        self.air_velocity.y = self.air_velocity.y.clamp(-TERMINAL_SPEED, TERMINAL_SPEED);
        let landing = sweep.settle(feet, (-self.air_velocity.y * dt).max(0.0));
        self.footing = landing
            .filter(|(_, footing)| {
                self.air_velocity.y <= sweep.rise_of(footing, feet, dt) - self.rider.carry.velocity_at(feet).y
            })
            .map(|(_, footing)| footing);
        match landing.filter(|_| self.footing.is_some()) {
            Some((landed, _)) => landed,
            None => sweep.fly(feet, &mut self.air_velocity, dt),
        }
    }

    /// Resizes the shape to the player's head or the crouch. It only grows into free space.
    fn fit_height(&mut self, world: &World, stride: &WalkerInput, feet: Vec3, facing: Quat) {
        let (settings, scale) = (&self.settings, stride.scale);
        let build = |stretch: f32| {
            Geometry::new(&settings.shape, Mat3::from_diagonal(Vec3::new(1.0, stretch, 1.0) * scale))
                .filter(|geometry| geometry.shape.is_convex())
        };
        let is_new =
            self.built.as_ref().is_none_or(|built| (&built.shape, built.scale) != (&settings.shape, scale));
        if is_new {
            self.built = build(1.0).map(|geometry| {
                let full = geometry.shape.compute_local_aabb().extents();
                CachedShape { geometry, height: full.y, shape: settings.shape.clone(), scale, full }
            });
        }
        let Some(built) = &mut self.built else { return };
        let standing = stride.head.map_or(built.full.y, |head| head.y + CROWN * scale);
        let mut wanted = standing
            .min(settings.crouch_height.map_or(f32::MAX, |height| height * scale))
            .max(built.full.x.min(built.full.y));
        if wanted > built.height + HEIGHT_STEP && !is_new {
            wanted = built.height
                + Sweep::new(world, &built.geometry, facing, settings, &self.own_bodies, scale)
                    .headroom(feet, wanted - built.height);
        }
        if (wanted - built.height).abs() > HEIGHT_STEP
            && let Some(geometry) = build(wanted / built.full.y)
        {
            (built.geometry, built.height) = (geometry, wanted);
        }
    }
}
