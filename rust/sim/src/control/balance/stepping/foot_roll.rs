//! How a foot rolls onto its heel or its toes without slipping.

use crate::Side;
use crate::body::ragdoll::Blueprint;
use crate::core::math::{Pose, Quat, Vec3};

/// The table has a row for each of this many radians of pitch, with this many rows on the heel.
const PITCH_STEP: f32 = 0.1;
const HEEL_ROWS: usize = 7;
const ROWS: usize = 24;

/// A pitch is in radians, and positive with the heel up. Offsets are from the ankle of the flat foot, in its frame.
pub(super) struct FootRoll {
    ankles: [Vec3; ROWS],
    /// The point that touches the ground, from the ankle as it is then.
    contacts: [Vec3; ROWS],
}

fn pitch_of_row(row: f32) -> Quat {
    Quat::from_rotation_x((row - HEEL_ROWS as f32) * PITCH_STEP)
}

fn look_up(table: &[Vec3; ROWS], pitch: f32) -> Vec3 {
    let place = (pitch / PITCH_STEP + HEEL_ROWS as f32).clamp(0.0, ROWS as f32 - 1.001);
    table[place as usize].lerp(table[place as usize + 1], place.fract())
}

impl FootRoll {
    pub fn new(blueprint: &Blueprint, side: Side) -> Self {
        let hull = blueprint.part(side.foot()).draft.hull.as_support_map();
        let lowest = |pitch: Quat| {
            hull.map_or(Vec3::ZERO, |hull| {
                hull.local_support_point(pitch.inverse() * Vec3::NEG_Y).with_x(0.0)
            })
        };
        let mut roll = Self { ankles: [Vec3::ZERO; ROWS], contacts: [Vec3::ZERO; ROWS] };
        for row in 0..ROWS {
            let pitch = pitch_of_row(row as f32);
            roll.contacts[row] = pitch * lowest(pitch);
            if row > 0 {
                let pivot = lowest(pitch_of_row(row as f32 - 0.5));
                let travel = (pitch_of_row(row as f32 - 1.0) * pivot - pitch * pivot).z;
                roll.ankles[row].z = roll.ankles[row - 1].z + travel;
            }
            roll.ankles[row].y = -roll.contacts[row].y;
        }
        let flat = roll.ankles[HEEL_ROWS];
        roll.ankles.iter_mut().for_each(|ankle| *ankle -= flat);
        roll
    }

    /// How far the ankle rises.
    pub fn rise(&self, pitch: f32) -> f32 {
        look_up(&self.ankles, pitch).y
    }

    /// How far ahead of the ankle it touches the ground.
    pub fn lever(&self, pitch: f32) -> f32 {
        look_up(&self.contacts, pitch).z
    }

    pub fn rolled(&self, flat: Pose, pitch: f32) -> Pose {
        flat * Pose::from_parts(look_up(&self.ankles, pitch), Quat::from_rotation_x(pitch))
    }

    /// The flat foot from which `foot` has rolled, on ground with this `normal`, and the pitch.
    pub fn unrolled(&self, foot: Pose, normal: Vec3) -> (Pose, f32) {
        let up = foot.rotation.inverse() * normal;
        let pitch = (-up.z).atan2(up.y);
        (foot * self.rolled(Pose::IDENTITY, pitch).inverse(), pitch)
    }
}
