//! The places and the postures that bring the lips to a zone. Each is built back from where the lips have to be.

use super::options::{cost_of_move, cost_of_trunk};
use super::trial::{Cause, Miss};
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
        let mut poses = Vec::new();
        let (from, leg, mut found) = (body.place, body.blueprint.leg_length(), Vec::new());
        let pitch = target.normal.y.asin().clamp(-0.35, 0.45);
        let bends: &[f32] = if self.allowed_movement >= AllowedMovement::InPlace {
            &[0.0]
        } else {
            &[0.0, 0.12, 0.25, 0.4, 0.55, 0.7]
        };
        let inward = yaw_of(target.normal) + PI;
        let turns = if self.allowed_movement == AllowedMovement::Walks {
            vec![0.0, 0.45, -0.45]
        } else {
            vec![wrap_angle(inward - from.yaw).clamp(-0.7, 0.7)]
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
                trunk.drop = (posed(&trunk).1.y - target.point.y)
                    .clamp(-body.tiptoe_height() * if self.needs_comfort { 0.4 } else { 1.0 }, 0.45 * leg);
            }
            let (frames, at) = posed(&trunk);
            let (short, cost) = (
                (at.y - target.point.y).abs() - 0.02,
                cost_of_trunk(&Trunk { drop: 0.0, ..trunk }, leg) + 6.0 * trunk.drop.abs(),
            );
            let pose = poses.len();
            poses.push(PosedPosture { trunk, frames, head: Some(head) });
            let mut add =
                |place: FloorPose, extra: f32| found.push(Candidate { place, pose, cost: cost + extra });
            let sway = flat(target.point - at).length();
            let allowed = if self.allowed_movement >= AllowedMovement::InPlace { 0.03 } else { MAX_SWAY };
            if short > 0.0 || (self.allowed_movement != AllowedMovement::Walks && sway > allowed) {
                miss(Miss(short.max(sway - allowed), Cause::Reach));
            } else if self.allowed_movement != AllowedMovement::Walks {
                add(from, 20.0 * sway);
            } else {
                for off in [0.0, 0.3, -0.3] {
                    let yaw = inward + off - turn;
                    let place = FloorPose {
                        centre: flat(
                            target.point - Quat::from_rotation_y(yaw - from.yaw) * (at - from.centre),
                        ),
                        yaw,
                    };
                    // It leaves a little to lean, and comes at a face from the front where it can.
                    let place = place.then(FloorPose { centre: Vec3::NEG_Z * 0.02, yaw: 0.0 });
                    let from_front =
                        self.partner.map_or(0.0, |partner| wrap_angle(yaw + PI - partner.place.yaw).abs());
                    add(
                        place,
                        0.1 * cost_of_move(from, place)
                            + 0.8 * from_front
                            + f32::abs(off)
                            + turn.abs()
                            + (bend - 0.2).abs() * 4.0,
                    );
                }
            }
        }
        (poses, found)
    }
}
