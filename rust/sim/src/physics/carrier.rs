//! Carries bodies along with a frame that the game moves: an XR origin, or a character's root.
//!
//! Smooth motion is passed on as a change of velocity, so carried bodies still collide properly and
//! their drives only work against what is left. A jump is passed on as a teleport.

use super::World;
use crate::core::math::{Pose, Quat, Vec3, normalized, turn_between, yaw_of};
use rapier3d::prelude::*;

/// The change within one tick beyond which a move is a jump.
#[derive(Clone, Copy)]
pub(super) struct JumpLimits {
    /// In m/s and rad/s.
    pub speed: f32,
    pub spin: f32,
}

/// A stick that goes from rest to a sprint stays under this speed. A 15° snap turn at 60 Hz is 16 rad/s, and a fast
/// smooth turn is 4.
const BODY_LIMITS: JumpLimits = JumpLimits { speed: 6.5, spin: 9.0 };

/// Whatever moves faster than this, in m/s, is being teleported again and again.
pub(crate) const MAX_CARRYING_SPEED: f32 = 150.0;

/// The move in the world that takes `from` to `to`. Without a turn it is exact, however far out the two are.
pub(crate) fn motion_between(from: Pose, to: Pose) -> Pose {
    if from.rotation == to.rotation {
        Pose::from_translation(to.translation - from.translation)
    } else {
        normalized(to * from.inverse())
    }
}

/// How the frame moved in one tick.
#[derive(Clone, Copy, Debug)]
pub struct FrameMotion {
    /// The teleport, if there was one. It comes before the tick's smooth motion.
    pub jump: Option<Pose>,
    /// The smooth motion of this tick, and that of the one before.
    pub motion: Pose,
    previous: Pose,
    dt: f32,
    previous_dt: f32,
}

impl FrameMotion {
    /// Of a frame that is at rest.
    pub const NONE: Self =
        Self { jump: None, motion: Pose::IDENTITY, previous: Pose::IDENTITY, dt: 1.0, previous_dt: 1.0 };

    pub fn is_none(&self) -> bool {
        self.jump.is_none() && self.motion == Pose::IDENTITY && self.previous == Pose::IDENTITY
    }

    /// The jump and the smooth motion together.
    pub fn whole(&self) -> Pose {
        self.jump.map_or(self.motion, |jump| normalized(self.motion * jump))
    }

    /// With the smooth motion of the tick before taken from `earlier`.
    pub fn after(self, earlier: &Self) -> Self {
        let previous =
            self.jump.map_or(earlier.motion, |jump| normalized(jump * earlier.motion * jump.inverse()));
        Self { previous, previous_dt: earlier.dt, ..self }
    }

    /// The same for a point, but turning only about the vertical, as an upright rider does.
    pub fn upright_at(self, point: Vec3) -> Self {
        let upright = |motion: Pose, point: Vec3| {
            if motion.rotation.x == 0.0 && motion.rotation.z == 0.0 {
                return motion;
            }
            let turn = Quat::from_rotation_y(yaw_of(motion.rotation * Vec3::Z));
            Pose::from_parts(motion * point - turn * point, turn)
        };
        let jump = self.jump.map(|jump| upright(jump, point));
        let point = jump.map_or(point, |jump| jump * point);
        Self { jump, motion: upright(self.motion, point), previous: upright(self.previous, point), ..self }
    }

    /// Passes the frame's motion on to a body. One that is `blocked` may not have kept the speed
    /// that it was given, so it is only ever brought nearer to the frame's.
    pub(crate) fn apply(&self, world: &mut World, body: RigidBodyHandle, blocked: bool) {
        if self.is_none() {
            return;
        }
        let body = &mut world.physics.bodies[body];
        if let Some(jump) = self.jump {
            body.set_position(normalized(jump * *body.position()), true);
            body.set_linvel(jump.rotation * body.linvel(), true);
            body.set_angvel(jump.rotation * body.angvel(), true);
        }
        let centre = *body.position() * body.local_center_of_mass();
        let now = self.velocity_at(centre);
        let mut change = now + displacement(self.previous.inverse(), centre) / self.previous_dt;
        if blocked && change != Vec3::ZERO {
            change *= ((now - body.linvel()).dot(change) / change.length_squared()).clamp(0.0, 1.0);
        }
        let spin = |motion: Pose, dt: f32| crate::core::math::rotation_vector(motion.rotation) / dt;
        let spin_change = spin(self.motion, self.dt) - spin(self.previous, self.previous_dt);
        body.set_linvel(body.linvel() + change, true);
        body.set_angvel(body.angvel() + spin_change, true);
    }

    /// For a body that has not been carried until now.
    pub fn starting(self) -> Self {
        Self { previous: Pose::IDENTITY, ..self }
    }

    pub fn without_jump(self) -> Self {
        Self { jump: None, ..self }
    }

    /// For a body that only a teleport takes along.
    pub fn only_jump(self) -> Self {
        Self { motion: Pose::IDENTITY, previous: Pose::IDENTITY, ..self }
    }

    /// Adds a further teleport.
    pub fn then_jump(self, jump: Pose) -> Self {
        Self { jump: Some(normalized(jump * self.jump.unwrap_or(Pose::IDENTITY))), ..self }
    }

    /// Where something that was at `pose` before this tick is after the jump, if any.
    pub fn jumped(&self, pose: Pose) -> Pose {
        self.jump.map_or(pose, |jump| normalized(jump * pose))
    }

    /// The frame's velocity at `point`.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        displacement(self.motion, point) / self.dt
    }

    /// The frame's angular velocity.
    pub fn spin(&self) -> Vec3 {
        crate::core::math::rotation_vector(self.motion.rotation) / self.dt
    }
}

fn displacement(motion: Pose, point: Vec3) -> Vec3 {
    motion.rotation * point - point + motion.translation
}

#[derive(Clone, Copy)]
pub struct Carrier {
    frame: Pose,
    motion: Pose,
    /// The last tick's whole move, jump included.
    observed: Pose,
    dt: f32,
}

impl Carrier {
    pub fn new(frame: Pose) -> Self {
        Self { frame, motion: Pose::IDENTITY, observed: Pose::IDENTITY, dt: 1.0 }
    }

    pub fn frame(&self) -> Pose {
        self.frame
    }

    /// Where it was a tick earlier, but for a jump.
    pub fn frame_before(&self) -> Pose {
        self.motion.inverse() * self.frame
    }

    /// Its velocity at `point` in the last tick.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        displacement(self.motion, point) / self.dt
    }

    /// Whether the frame is at `frame`, and did not move in the last tick.
    pub fn rests_at(&self, frame: Pose) -> bool {
        self.frame == frame && self.observed == Pose::IDENTITY && self.motion == Pose::IDENTITY
    }

    /// Says that the body has moved the frame by itself, which does not carry it.
    pub fn displace(&mut self, by: Pose) {
        self.frame = normalized(by * self.frame);
    }

    /// Says that the frame is at `frame`, with no motion of its own.
    pub fn place(&mut self, frame: Pose) {
        self.frame = frame;
    }

    /// Says that its motion is measured against another floor from now on, which makes it greater by `change`.
    pub fn rebase(&mut self, change: Pose) {
        self.motion = normalized(change * self.motion);
    }

    /// Takes the frame's new pose. Its motion is judged at `probe`, a point on the carried body.
    pub fn advance(&mut self, frame: Pose, probe: Vec3, dt: f32) -> FrameMotion {
        self.advance_within(BODY_LIMITS, Pose::IDENTITY, frame, probe, dt)
    }

    /// Likewise. A move that is like `expected` is no jump.
    pub(super) fn advance_within(
        &mut self,
        limits: JumpLimits,
        expected: Pose,
        frame: Pose,
        probe: Vec3,
        dt: f32,
    ) -> FrameMotion {
        let observed = motion_between(self.frame, frame);
        let continues = |earlier: Pose| {
            (observed * probe).distance(earlier * probe) < limits.speed * dt
                && turn_between(earlier.rotation, observed.rotation).length() < limits.spin * dt
        };
        // Two like moves in a row are a speed, however suddenly it came.
        let smooth = [self.motion, self.observed, Pose::IDENTITY, expected].into_iter().any(continues)
            && displacement(observed, probe).length() < MAX_CARRYING_SPEED * dt;
        let (jump, previous) = if smooth {
            (None, self.motion)
        } else {
            // The earlier motion goes on, turned with the frame.
            let jump = normalized(observed * self.motion.inverse());
            (Some(jump), normalized(jump * self.motion * jump.inverse()))
        };
        let motion = if smooth { observed } else { previous };
        let carry = FrameMotion { jump, motion, previous, dt, previous_dt: self.dt };
        *self = Self { frame, motion, observed, dt };
        carry
    }
}
