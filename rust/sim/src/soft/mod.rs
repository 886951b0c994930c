//! What cloth and rope share. Both are particles that are moved after Rapier's step, round the bodies as it left them.
//!
//! The particles weigh nothing to those bodies. Where cloth or rope is drawn taut between two of them, the load goes
//! through a [`Ties`] spring inside Rapier's step, so no mass ratio can stretch it.

pub mod cloth;
mod context;
mod holds;
mod obstacles;
mod particles;
mod riding;
pub mod rope;
mod ties;

use crate::core::math::{Pose, Similarity, Vec3};
use crate::physics::{BodyId, Layers, Owner, SceneryId};
pub(crate) use context::{RagdollStore, SoftContext};
use glam::{Affine3A, Vec3A};
pub(crate) use holds::{ParticleGrab, ParticleGrabs};
pub(crate) use obstacles::{ContactPlane, ObstacleKind, Obstacles};
pub(crate) use particles::{Particles, SleepTracker};
pub(crate) use riding::SoftRider;
pub(crate) use ties::{End, Ties};

/// For this long after it appears, in seconds, a thing is put in place and not simulated, since the first pose
/// that it sees is often the rest pose.
pub(crate) const PLACING_TIME: f32 = 0.08;

/// The settings that cloth and rope both have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoftSettings {
    /// The rate at which motion relative to its mount dies down, per second.
    pub damping: f32,
    pub gravity_scale: f32,
    pub wind: Vec3,
    /// The share of the wind that comes and goes.
    pub gusts: f32,
    pub air_drag: f32,
    pub friction: f32,
    /// The layers that it collides with.
    pub mask: u32,
    pub is_grabbable: bool,
    /// It keeps its shape on its mount, and costs nothing.
    pub is_frozen: bool,
}

impl Default for SoftSettings {
    fn default() -> Self {
        Self {
            damping: 1.0,
            gravity_scale: 1.0,
            wind: Vec3::ZERO,
            gusts: 0.5,
            air_drag: 1.0,
            friction: 0.4,
            mask: 1,
            is_grabbable: true,
            is_frozen: false,
        }
    }
}

impl SoftSettings {
    pub(crate) fn layers(&self) -> Layers {
        Layers { layer: 0, mask: self.mask }
    }

    /// Gusts are three waves of unrelated lengths that travel with the wind, and veer it as they pass.
    pub(crate) fn wind_at(&self, point: Vec3A, time: f32) -> Vec3A {
        if self.wind == Vec3::ZERO || self.gusts == 0.0 {
            return self.wind.into();
        }
        let (wind, speed) = (Vec3A::from(self.wind), self.wind.length());
        let along = point.dot(wind) / speed.max(1e-3) - time * speed + 0.4 * point.y;
        let turns = Vec3A::new(0.11, 0.47, 0.83) * along + Vec3A::new(0.13, 0.21, 0.34) * time;
        let sawtooth = (turns - turns.floor()) * 2.0 - 1.0;
        let waves = 4.0 * sawtooth * (1.0 - sawtooth.abs());
        let across = wind.cross(Vec3A::Y);
        wind + (wind * waves.x + across * (0.5 * waves.y + 0.3 * waves.z)) * self.gusts
    }
}

/// A frame that rides on a part or a prop, and so is where the step has left that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mount {
    /// With `None`, `local` is in the world.
    pub on: Option<Owner>,
    /// Relative to a character's bone, a player's part or a piece of scenery, none of which has a scale.
    pub local: Affine3A,
}

impl Mount {
    pub fn fixed(place: Affine3A) -> Self {
        Self { on: None, local: place }
    }

    pub(crate) fn body(&self) -> Option<BodyId> {
        self.on.and_then(Owner::body)
    }
}

/// Marks scenery that goes by a [`BodyId`]. The host's own colliders do not have this bit.
const HANDLE: u64 = 1 << 63;

/// The name under which cloth, a rope or a plain node is held, or holds.
pub fn handle_of(id: BodyId) -> SceneryId {
    SceneryId(HANDLE | id.0)
}

/// The reverse of [`handle_of`].
pub fn handled(handle: SceneryId) -> Option<BodyId> {
    (handle.0 & HANDLE != 0).then_some(BodyId(handle.0 & !HANDLE))
}

pub(crate) fn affine(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.translation)
}

/// Without its scale, and unmirrored.
pub(crate) fn rigid(frame: &Affine3A) -> Pose {
    let axes = [frame.x_axis, frame.y_axis, frame.x_axis.cross(frame.y_axis)].map(Vec3::from);
    let origin = frame.translation.into();
    Similarity::from_columns(axes, origin).map_or(Pose::from_translation(origin), |found| found.pose)
}

/// `point`, brought to within `reach` of `centre`.
#[inline]
pub(crate) fn within(point: Vec3A, centre: Vec3A, reach: f32) -> Vec3A {
    let (offset, squared) = (point - centre, point.distance_squared(centre));
    if squared > reach * reach { centre + offset * (reach / squared.sqrt()) } else { point }
}
