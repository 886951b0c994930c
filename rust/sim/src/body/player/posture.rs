//! Tells whether the player stands, sits, kneels or lies, from the height of their neck over what is under them.

use super::tracking::Tracking;
use super::{Footing, Proportions};
use crate::core::math::{Pose, Quat, Vec3, flat, lag_step};
use crate::physics::{PartHandle, World};
use crate::{Part, Side};
use std::ops::Range;

/// Lengths in this file are in metres at size 1. The hips' joint stays this far above what they rest on.
const HIP_CLEARANCE: f32 = 0.12;

/// Below these heights of the neck, the player kneels, sits on the ground, and lies.
const KNEELING: f32 = 1.18;
const SITTING: f32 = 0.8;
const LYING: f32 = 0.45;

/// A seat is this high, and the neck of one who sits on it is no higher above it than the second.
const SEAT_HEIGHTS: Range<f32> = 0.25..0.72;
const SEATED: f32 = 0.95;

/// The floor is looked for this far before and behind the hips.
const LEG_ROOM: f32 = 0.55;

/// Ground within this distance of the origin's floor is taken for that, as a stair is.
const SAME_FLOOR: f32 = 0.25;

/// With their eyes higher above it than this share of their standing height, the player is in the air. Above the second, they stand.
const AIRBORNE: f32 = 1.12;
const UPRIGHT: f32 = 0.88;

/// A crouch becomes kneeling once it has been slower than this, in m/s, for this many seconds.
const STILL_SPEED: f32 = 0.4;
const KNEELING_DELAY: f32 = 0.8;

/// Someone who is low and looks down by this many radians leans on their front.
const LOOKING_DOWN: f32 = 0.45;

/// In seconds.
const LAG: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Posture {
    #[default]
    Standing,
    Seated,
    Kneeling,
    /// Sitting with the legs out, or lying on the back.
    Reclining,
    Prone,
}

#[derive(Default)]
pub(super) struct PostureEstimate {
    pub posture: Posture,
    /// Above the origin, in world metres: the floor, and what the trunk would rest on, which may be a seat or a bed.
    pub floor: f32,
    pub support: f32,
    crouched_for: f32,
    head: Option<Vec3>,
}

impl PostureEstimate {
    /// For a copy, whose owner has worked it out.
    pub fn adopt(&mut self, Footing { posture, floor, support }: Footing) {
        (self.posture, self.floor, self.support) = (posture, floor, support);
    }

    /// `chest` is the torso's target, and `origin_height` is where the level has the origin in this tick.
    pub fn advance(
        &mut self,
        world: &World,
        torso: PartHandle,
        tracking: &Tracking,
        (chest, origin_height): (Pose, f32),
        proportions: &Proportions,
        dt: f32,
    ) {
        let (size, eyes) = (proportions.size, tracking.local_head.translation);
        let (hips, facing) = (
            chest * proportions.joint(Part::Hips),
            flat((chest.rotation * Vec3::X).cross(Vec3::Y)).normalize_or_zero(),
        );
        let ground = |at: Vec3| {
            let start = eyes.y.min(SEAT_HEIGHTS.end * size);
            let hit = world.ground_under(
                torso,
                at.with_y(origin_height + start),
                start - eyes.y + AIRBORNE * proportions.eye_height(),
            )?;
            let is_furniture = hit.point.y > origin_height && eyes.y > UPRIGHT * proportions.eye_height();
            Some(hit.point.y - origin_height)
                .filter(|height| height.abs() > SAME_FLOOR * size && !is_furniture)
        };
        let neck = (tracking.local_head * proportions.head_pivot()).y;
        let support = ground(hips).unwrap_or(0.0);
        let around = [1.0, -1.0].into_iter().filter(|_| neck - support < SEATED * size);
        let lowest = around
            .map(|way| ground(hips + facing * way * LEG_ROOM * size).unwrap_or(0.0))
            .fold(support, f32::min);
        let is_on_seat = SEAT_HEIGHTS.contains(&((support - lowest) / size));
        let last = self.head.replace(tracking.head().translation);
        let step = if last.is_some() { lag_step(LAG, dt) } else { 1.0 };
        self.floor += (if is_on_seat { lowest } else { support } - self.floor) * step;
        self.support += (support - self.support) * step;

        let height = (neck - self.support) / size;
        let is_still =
            last.is_none_or(|last| flat(tracking.head().translation - last).length() < STILL_SPEED * dt);
        self.crouched_for = if height < KNEELING {
            (self.crouched_for + if is_still { dt } else { -dt }).clamp(0.0, 2.0 * KNEELING_DELAY)
        } else {
            0.0
        };
        let looking_down = (tracking.local_head.rotation * Vec3::Z).y.clamp(-1.0, 1.0).asin();
        self.posture = match self.posture {
            Posture::Reclining if height < LYING && looking_down < LOOKING_DOWN / 2.0 => Posture::Reclining,
            Posture::Prone if height < LYING && looking_down > -LOOKING_DOWN => Posture::Prone,
            _ if height < LYING && looking_down > 0.0 => Posture::Prone,
            _ if height < LYING => Posture::Reclining,
            _ if is_on_seat => Posture::Seated,
            Posture::Reclining if height < SITTING && looking_down < 2.0 * LOOKING_DOWN => Posture::Reclining,
            _ if height < SITTING && looking_down < LOOKING_DOWN => Posture::Reclining,
            _ if height < SITTING || self.crouched_for > KNEELING_DELAY => Posture::Kneeling,
            _ => Posture::Standing,
        };
    }

    /// The radians by which a trunk has to lean, with its neck at this height in the origin's space, to stay above its support.
    pub fn least_lean(&self, neck: f32, proportions: &Proportions) -> f32 {
        let trunk = proportions.joint(Part::Head).distance(proportions.joint(Part::Hips));
        ((neck - self.support - HIP_CLEARANCE * proportions.size) / trunk).clamp(0.0, 1.0).acos()
    }

    /// The least height of a knee above the origin.
    pub fn lowest_knee(&self, proportions: &Proportions) -> f32 {
        const KNEE_RADIUS: f32 = 0.05;
        match self.posture {
            Posture::Standing | Posture::Seated => self.floor - SAME_FLOOR * proportions.size,
            _ => self.support + KNEE_RADIUS * proportions.size,
        }
    }

    /// The ankles' anatomical frames, for a torso at `chest` that faces this way across the floor. `None` while it stands.
    pub fn feet(
        &self,
        chest: Pose,
        facing: Quat,
        origin_height: f32,
        proportions: &Proportions,
    ) -> Option<[Pose; 2]> {
        /// In radians: the toes point down behind one who kneels or lies prone, and up before one who reclines.
        const TOES_BACK: f32 = 2.2;
        const TOES_UP: f32 = -1.2;
        /// As shares of the leg's length. A prone leg is straight on any avatar, since its knee has no room.
        const RECLINING_EXTENSION: f32 = 0.95;
        const PRONE_EXTENSION: f32 = 1.05;
        /// A knee or a heel that is on the ground has its joint this far above that.
        const JOINT_CLEARANCE: f32 = 0.08;
        let (bone, lying) =
            (proportions.shin_length(), origin_height + self.support + JOINT_CLEARANCE * proportions.size);
        let hips = Side::BOTH.map(|side| chest * proportions.joint(side.leg()[0]));
        let span = |length: f32| (length.powi(2) - (hips[0].y - lying).powi(2)).max(0.0).sqrt();
        let (ahead, height, pitch) = match self.posture {
            Posture::Standing => return None,
            Posture::Seated => (1.1 * bone, origin_height + self.floor + proportions.ankle_height(), 0.0),
            Posture::Kneeling => (span(bone) - bone, lying, TOES_BACK),
            Posture::Reclining => (span(2.0 * RECLINING_EXTENSION * bone), lying, TOES_UP),
            Posture::Prone => (-span(2.0 * PRONE_EXTENSION * bone), lying, TOES_BACK),
        };
        Some(hips.map(|hip| {
            Pose::from_parts(
                (hip + facing * Vec3::Z * ahead).with_y(height),
                facing * Quat::from_rotation_x(pitch),
            )
        }))
    }
}
