//! Plans a walk up to someone.

use super::plan::{Move, Plan};
use super::request::Request;
use super::{Refusal, TouchContext};
use crate::body::ragdoll::{Place, RagdollView};
use crate::core::math::{Quat, Vec3, flat, yaw_of};

/// The plan for walking up to a point, and facing it from where most touches can be made.
pub(super) fn up_to(
    request: &Request,
    context: &TouchContext,
    ragdoll: &RagdollView,
    point: Vec3,
) -> Result<Plan, Refusal> {
    /// In metres.
    const DISTANCE: f32 = 0.7;
    let (here, floor_plan) = (ragdoll.place.centre, request.floor_plan(context, ragdoll));
    let away = flat(here - point).clamp_length_max(DISTANCE);
    let plan = |turn: f32| {
        let centre = Some(flat(point) + Quat::from_rotation_y(turn) * away)
            .filter(|&centre| floor_plan.can_stand(centre))?;
        let route =
            floor_plan.route(here, centre, context.partner.map(|partner| (partner, &partner.frames)))?;
        let (place, (trunk, mouth, hands, bow)) =
            (Place { centre, yaw: yaw_of(point - centre) }, Default::default());
        Some(Plan {
            place,
            movement: Move::Walk,
            route: Some(route),
            trunk,
            mouth,
            hands,
            bow,
            relaxes: false,
        })
    };
    [0.0, 0.8, -0.8, 1.6, -1.6, 3.1].into_iter().find_map(plan).ok_or(Refusal::NoRoom { by_m: None })
}
