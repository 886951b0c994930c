//! The places and the postures that bring the lips to a zone. Each is built back from where the lips have to be.

use super::miss::{Cause, Miss};
use super::options::{cost_of_move, cost_of_trunk};
use super::{AllowedMovement, Candidate, PlanSearch, PosedPosture};
use crate::Part;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::SurfacePoint;
use crate::control::posing::{PlanningBody, Trunk};
use crate::core::math::{Quat, Vec3, flat, wrap_angle, yaw_of};
use std::f32::consts::PI;

/// A body that stands where it is sways this far to close the rest, in metres.
pub(in crate::interact::touch) const MAX_SWAY: f32 = 0.11;

impl PlanSearch<'_> {
    /// `lips` is in the head's space.
    pub(super) fn lip_candidates(
        &self,
        body: &PlanningBody,
        lips: Vec3,
        target: SurfacePoint,
        miss: &mut impl FnMut(Miss),
    ) -> (Vec<PosedPosture>, Vec<Candidate>) {
        /// The head pitches up and down to face the surface by at most these angles, in radians.
        const MAX_PITCH_UP: f32 = 0.35;
        const MAX_PITCH_DOWN: f32 = 0.45;
        /// These bends of the trunk are tried, in radians.
        const BENDS: [f32; 6] = [0.0, 0.12, 0.25, 0.4, 0.55, 0.7];
        /// A body that may walk tries these turns of the head, in radians.
        const HEAD_TURNS: [f32; 3] = [0.0, 0.45, -0.45];
        /// A body that stays in its place turns its head by at most this many radians.
        const MAX_HEAD_TURN: f32 = 0.7;
        /// A comfortable plan rises by at most this share of the tiptoe height.
        const COMFORTABLE_TIPTOE: f32 = 0.4;
        /// The hips drop by at most this share of the leg's length.
        const MAX_DROP: f32 = 0.45;
        /// The lips may miss the target's height by this many metres.
        const HEIGHT_TOLERANCE: f32 = 0.02;
        /// A body that may not move its trunk reaches a target within this many metres horizontally.
        const IN_PLACE_TOLERANCE: f32 = 0.03;
        /// These directions of approach are tried, in radians off the surface's normal.
        const APPROACH_ANGLES: [f32; 3] = [0.0, 0.3, -0.3];
        /// The body stands this many metres short of the target, which leaves a little to lean.
        const LEAN_ROOM: f32 = 0.02;
        /// A metre of drop and a metre of sway add these costs to a candidate.
        const DROP_COST: f32 = 6.0;
        const SWAY_COST: f32 = 20.0;
        /// The cost of the move is scaled by this factor.
        const MOVE_COST_SCALE: f32 = 0.1;
        /// A radian off the partner's front, and a radian off the preferred bend, add these costs.
        const OFF_FRONT_COST: f32 = 0.8;
        const BEND_COST: f32 = 4.0;
        /// The trunk's preferred bend is this many radians.
        const PREFERRED_BEND: f32 = 0.2;
        let mut poses = Vec::new();
        let (from, leg, mut found) = (body.place, body.blueprint.leg_length(), Vec::new());
        let pitch = target.normal.y.asin().clamp(-MAX_PITCH_UP, MAX_PITCH_DOWN);
        let bends: &[f32] = if self.allowed_movement >= AllowedMovement::InPlace { &[0.0] } else { &BENDS };
        let inward = yaw_of(target.normal) + PI;
        let turns = if self.allowed_movement == AllowedMovement::Walks {
            HEAD_TURNS.to_vec()
        } else {
            vec![wrap_angle(inward - from.yaw).clamp(-MAX_HEAD_TURN, MAX_HEAD_TURN)]
        };
        for (&bend, &turn) in bends.iter().flat_map(|bend| turns.iter().map(move |turn| (bend, turn))) {
            let head = Quat::from_rotation_y(turn)
                * Quat::from_rotation_x(pitch)
                * Quat::from_rotation_z(self.def.tilt);
            let mut trunk = Trunk { bend, ..Trunk::default() };
            let posed = |trunk: &Trunk| {
                let mut frames = body.pose(trunk);
                body.turn_head(&mut frames, from.rotation() * head);
                (frames, frames[Part::Head as usize] * lips)
            };
            if self.allowed_movement < AllowedMovement::InPlace {
                trunk.drop = (posed(&trunk).1.y - target.point.y).clamp(
                    -body.tiptoe_height() * if self.needs_comfort { COMFORTABLE_TIPTOE } else { 1.0 },
                    MAX_DROP * leg,
                );
            }
            let (frames, at) = posed(&trunk);
            let (short, cost) = (
                (at.y - target.point.y).abs() - HEIGHT_TOLERANCE,
                cost_of_trunk(&Trunk { drop: 0.0, ..trunk }, leg) + DROP_COST * trunk.drop.abs(),
            );
            let pose = poses.len();
            poses.push(PosedPosture { trunk, frames, head: Some(head) });
            let mut add =
                |place: FloorPose, extra: f32| found.push(Candidate { place, pose, cost: cost + extra });
            let sway = flat(target.point - at).length();
            let allowed =
                if self.allowed_movement >= AllowedMovement::InPlace { IN_PLACE_TOLERANCE } else { MAX_SWAY };
            if short > 0.0 || (self.allowed_movement != AllowedMovement::Walks && sway > allowed) {
                miss(Miss(short.max(sway - allowed), Cause::Reach));
            } else if self.allowed_movement != AllowedMovement::Walks {
                add(from, SWAY_COST * sway);
            } else {
                for off in APPROACH_ANGLES {
                    let yaw = inward + off - turn;
                    let place = FloorPose {
                        centre: flat(
                            target.point - Quat::from_rotation_y(yaw - from.yaw) * (at - from.centre),
                        ),
                        yaw,
                    };
                    // It leaves a little to lean, and comes at a face from the front where it can.
                    let place = place.then(FloorPose { centre: Vec3::NEG_Z * LEAN_ROOM, yaw: 0.0 });
                    let from_front =
                        self.partner.map_or(0.0, |partner| wrap_angle(yaw + PI - partner.place.yaw).abs());
                    add(
                        place,
                        MOVE_COST_SCALE * cost_of_move(from, place)
                            + OFF_FRONT_COST * from_front
                            + f32::abs(off)
                            + turn.abs()
                            + (bend - PREFERRED_BEND).abs() * BEND_COST,
                    );
                }
            }
        }
        (poses, found)
    }
}
