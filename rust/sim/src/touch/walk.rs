//! Walks a route.

use super::plan::{Move, Plan};
use super::request::Request;
use super::{Refusal, Setting};
use crate::math::{Pose, Quat, Vec3, flat, yaw_of};
use crate::ragdoll::{Errand, Place, Ragdoll};

/// It heads for the next corner once it is this near to one, as a share of its height.
const CORNER: f32 = 0.1;

/// It gives up after this many seconds, and this many more for each leg length of the way.
const PATIENCE: [f32; 2] = [7.0, 4.0];

pub(super) struct Walk {
    pub last: Errand,
    /// In reverse order.
    corners: Vec<Vec3>,
    /// Where the stretch that it is on begins.
    from: Vec3,
    has_set_out: bool,
    time_left: f32,
}

impl Walk {
    pub fn new(ragdoll: &Ragdoll, mut corners: Vec<Vec3>, last: Errand) -> Self {
        let stops = || corners.iter().copied().chain([last.goal.centre]);
        let length: f32 = std::iter::once(ragdoll.place().centre)
            .chain(stops())
            .zip(stops())
            .map(|(from, to)| from.distance(to))
            .sum();
        corners.reverse();
        Self {
            last,
            corners,
            from: ragdoll.place().centre,
            has_set_out: false,
            time_left: PATIENCE[0] + PATIENCE[1] * length / ragdoll.blueprint().leg_length(),
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.last.goal = self.last.goal.moved(by);
        self.corners.iter_mut().chain([&mut self.from]).for_each(|corner| *corner = flat(by * *corner));
    }

    pub fn is_stuck(&self) -> bool {
        self.time_left < 0.0
    }

    /// True once the last step has settled.
    pub fn advance(&mut self, ragdoll: &mut Ragdoll, dt: f32) -> bool {
        self.time_left -= dt;
        let (here, near) = (ragdoll.place().centre, CORNER * ragdoll.blueprint().height);
        let after = self.corners.iter().rev().nth(1).copied().unwrap_or(self.last.goal.centre);
        let passed = self.corners.pop_if(|corner| {
            corner.distance(here) < near || here.distance(after) < corner.distance(after) - near
        });
        self.from = passed.unwrap_or(self.from);
        if let Some(&corner) = self.corners.last() {
            // It steers back onto the line, since that is what was found clear.
            let along = self.from.distance(corner) - here.distance(corner) + 2.0 * near;
            let ahead = self.from.move_towards(corner, along.max(2.0 * near));
            let corner = here + (ahead - here).normalize_or_zero() * here.distance(corner);
            ragdoll.walk(Some(Errand {
                goal: Place { centre: corner, ..self.last.goal },
                stops: false,
                ..self.last
            }));
        } else if !std::mem::replace(&mut self.has_set_out, true) {
            ragdoll.walk(Some(self.last));
        }
        !ragdoll.is_walking()
    }
}

/// The plan for walking up to a point, and facing it from where most touches can be made.
pub(super) fn up_to(
    request: &Request,
    setting: &Setting,
    ragdoll: &Ragdoll,
    point: Vec3,
) -> Result<Plan, Refusal> {
    /// In metres.
    const DISTANCE: f32 = 0.7;
    let (here, floor_plan) = (ragdoll.place().centre, request.floor_plan(setting, ragdoll));
    let away = flat(here - point).clamp_length_max(DISTANCE);
    let plan = |turn: f32| {
        let centre = Some(flat(point) + Quat::from_rotation_y(turn) * away)
            .filter(|&centre| floor_plan.can_stand(centre))?;
        let route =
            floor_plan.route(here, centre, setting.partner.map(|partner| (partner, &partner.frames)))?;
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
