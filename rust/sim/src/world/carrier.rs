//! Carries bodies along with a frame that the game moves: an XR origin, or a character's root.
//!
//! Smooth motion is passed on as a change of velocity, so carried bodies still collide properly and
//! their drives only work against what is left. A jump is passed on as a teleport.

use super::World;
use crate::math::{Pose, Vec3, normalized, turn_between};
use rapier3d::prelude::*;

/// A change of speed in one tick, in m/s, beyond which a move is a jump. A stick that goes from
/// rest to a sprint stays under it.
const JUMP_SPEED: f32 = 6.5;

/// Likewise in rad/s. A 15° snap turn at 60 Hz is 16, and a fast smooth turn is 4.
const JUMP_SPIN: f32 = 9.0;

/// How the frame moved in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Carry {
    /// The teleport, if there was one. It comes before the tick's smooth motion.
    pub jump: Option<Pose>,
    /// The smooth motion of this tick, and that of the one before.
    pub motion: Pose,
    previous: Pose,
    dt: f32,
    previous_dt: f32,
}

impl Carry {
    /// Passes the frame's motion on to a body. One that is `blocked` may not have kept the speed
    /// that it was given, so it is only ever brought nearer to the frame's.
    pub(crate) fn apply(&self, world: &mut World, body: RigidBodyHandle, blocked: bool) {
        if self.jump.is_none() && self.motion == Pose::IDENTITY && self.previous == Pose::IDENTITY {
            return;
        }
        let body = &mut world.physics.bodies[body];
        if let Some(jump) = self.jump {
            body.set_position(normalized(jump * *body.position()), true);
            body.set_linvel(jump.rotation * body.linvel(), true);
            body.set_angvel(jump.rotation * body.angvel(), true);
        }
        let centre = *body.position() * body.local_center_of_mass();
        let now = (self.motion * centre - centre) / self.dt;
        let mut change = now - (centre - self.previous.inverse() * centre) / self.previous_dt;
        if blocked && change != Vec3::ZERO {
            change *= ((now - body.linvel()).dot(change) / change.length_squared()).clamp(0.0, 1.0);
        }
        let spin = |motion: Pose, dt: f32| crate::math::rotation_vector(motion.rotation) / dt;
        let spin_change = spin(self.motion, self.dt) - spin(self.previous, self.previous_dt);
        body.set_linvel(body.linvel() + change, true);
        body.set_angvel(body.angvel() + spin_change, true);
    }

    /// For a body that has not been carried until now.
    pub fn starting(self) -> Self {
        Self { previous: Pose::IDENTITY, ..self }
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
        (self.motion * point - point) / self.dt
    }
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

    /// Whether the frame is at `frame`, and did not move in the last tick.
    pub fn rests_at(&self, frame: Pose) -> bool {
        self.frame == frame && self.observed == Pose::IDENTITY && self.motion == Pose::IDENTITY
    }

    /// Says that the body has moved the frame by itself, which does not carry it.
    pub fn displace(&mut self, by: Pose) {
        self.frame = normalized(by * self.frame);
    }

    /// Takes the frame's new pose. Its motion is judged at `probe`, a point on the carried body.
    pub fn advance(&mut self, frame: Pose, probe: Vec3, dt: f32) -> Carry {
        let observed =
            if frame == self.frame { Pose::IDENTITY } else { normalized(frame * self.frame.inverse()) };
        let continues = |earlier: Pose| {
            (observed * probe).distance(earlier * probe) < JUMP_SPEED * dt
                && turn_between(earlier.rotation, observed.rotation).length() < JUMP_SPIN * dt
        };
        // Two like moves in a row are a speed, however suddenly it came.
        let smooth = continues(self.motion) || continues(self.observed) || continues(Pose::IDENTITY);
        let (jump, previous) = if smooth {
            (None, self.motion)
        } else {
            // The earlier motion goes on, turned with the frame.
            let jump = normalized(observed * self.motion.inverse());
            (Some(jump), normalized(jump * self.motion * jump.inverse()))
        };
        let motion = if smooth { observed } else { previous };
        let carry = Carry { jump, motion, previous, dt, previous_dt: self.dt };
        *self = Self { frame, motion, observed, dt };
        carry
    }
}
