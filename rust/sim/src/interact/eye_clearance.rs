//! Keeps a character out of a player's near plane, whatever has posed it: its arms go round the eyes, and the player's head pushes on what still comes too near.

use crate::body::BodySnapshot;
use crate::body::ragdoll::ControlTarget;
use crate::body::surface::BodySurface;
use crate::control::{Layer, LayerContext};
use crate::core::math::{Pose, Vec3};
use crate::{Part, Side};

/// An arm keeps this many metres from the eyes. A hand that lies on the face comes as near as the second.
const ARM_ROOM: f32 = 0.11;
pub(crate) const FACE_TOUCH_ROOM: f32 = 0.075;

/// The shoulder turns by at most this many radians in each of these passes.
const MAX_TURN: f32 = 0.5;
const PASSES: usize = 2;

/// By how many metres an arm with these `frames` is within `room` of the eyes, and the direction that takes it out.
pub(crate) fn intrusion(surface: &BodySurface, side: Side, frames: [Pose; 3], eyes: Vec3, room: f32) -> Vec3 {
    let ways_out = side.arm().into_iter().zip(frames).map(|(part, frame)| {
        let (hull, local) = (surface.hull_proxy(part), frame.inverse_transform_point(eyes));
        let depth = hull.overlap(local, room);
        if depth > 0.0 { frame.rotation * -hull.smooth_normal(local) * depth } else { Vec3::ZERO }
    });
    let (sum, deepest) =
        ways_out.fold((Vec3::ZERO, 0f32), |(sum, most), way| (sum + way, most.max(way.length())));
    sum.normalize_or_zero() * deepest
}

/// The force with which a player's head pushes on a `part` of a body of this `mass`. The head is no collider, since the camera cannot give way.
pub(crate) fn head_push(own: &BodySnapshot, part: Part, mass: f32, eyes: Vec3) -> Vec3 {
    /// In metres: how far it reaches for the trunk and the head, and for a limb. A large body is slower to move, and gets more.
    const ROOMS: [f32; 2] = [0.085, 0.07];
    /// In newtons for each kilogram: for a metre of depth, and at most.
    const STIFFNESS: f32 = 250.0;
    const MAX_FORCE: f32 = 7.0;
    /// A limb gets this share of that.
    const LIMB_SHARE: f32 = 0.1;
    let (hull, frame, is_limb) = (own.surface.hull_proxy(part), own.frame(part), part.side().is_some());
    let local = frame.inverse_transform_point(eyes);
    let depth = hull.overlap(local, ROOMS[usize::from(is_limb)] * own.size.max(1.0));
    let force = (STIFFNESS * depth).min(MAX_FORCE) * mass * if is_limb { LIMB_SHARE } else { 1.0 };
    if depth > 0.0 { frame.rotation * -hull.smooth_normal(local) * force } else { Vec3::ZERO }
}

#[derive(Default)]
pub(crate) struct ArmClearanceLayer {
    /// From 0 to 1: how nearly each hand lies on a player's head.
    pub on_face: [f32; 2],
}

impl Layer for ArmClearanceLayer {
    fn is_idle(&self) -> bool {
        true
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let is_near =
            |own: &BodySnapshot, player: &BodySnapshot| player.eyes.distance(own.trunk[1]) < own.size;
        for player in context.players() {
            let Some(own) = context.body(context.ragdoll.id).filter(|own| is_near(own, player)) else {
                continue;
            };
            let is_pushed = |part: Part| head_push(own, part, 1.0, player.eyes) != Vec3::ZERO;
            // The player feels nothing of that push, and so cannot mean it to topple anyone.
            control.is_steadied |= !control.balance.is_clip_stepping
                && Part::TORSO.into_iter().chain([Part::Head]).any(is_pushed);
            let mut pose = control.pose();
            // The arms hang from where the chest really is.
            let eyes = pose.part(Part::Chest) * own.frame(Part::Chest).inverse_transform_point(player.eyes);
            for side in Side::BOTH {
                let room = ARM_ROOM + (FACE_TOUCH_ROOM - ARM_ROOM) * self.on_face[side as usize];
                for _ in 0..PASSES {
                    let way_out =
                        intrusion(&own.surface, side, side.arm().map(|part| pose.part(part)), eyes, room);
                    let lever = eyes + way_out.normalize_or_zero() * room - pose.position(side.arm()[0]);
                    let turn = lever.cross(way_out) / lever.length_squared().max(room * room);
                    pose.turn(side.arm()[0], turn.clamp_length_max(MAX_TURN));
                }
            }
            control.set_pose(pose);
        }
    }
}
