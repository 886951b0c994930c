//! Walks a route.

use crate::body::ragdoll::{ControlTarget, FloorPose, LocomotionGoal, Priority, RagdollView};
use crate::core::math::{Pose, Vec3, flat};

/// It heads for the next corner once it is this near to one, as a share of its height.
const CORNER: f32 = 0.22;

/// A walk is given up after this many seconds,
const BASE_TIME_LIMIT: f32 = 7.0;
/// and this many more for each leg length of the way.
const TIME_PER_LEG_LENGTH: f32 = 4.0;

pub(crate) struct Walk {
    pub last: LocomotionGoal,
    /// In reverse order.
    corners: Vec<Vec3>,
    /// Where the stretch that it is on begins.
    from: Vec3,
    has_set_out: bool,
    time_left: f32,
}

impl Walk {
    pub fn new(ragdoll: &RagdollView, mut corners: Vec<Vec3>, last: LocomotionGoal) -> Self {
        let stops = || corners.iter().copied().chain([last.goal.centre]);
        let length: f32 = std::iter::once(ragdoll.place.centre)
            .chain(stops())
            .zip(stops())
            .map(|(from, to)| from.distance(to))
            .sum();
        corners.reverse();
        Self {
            last,
            corners,
            from: ragdoll.place.centre,
            has_set_out: false,
            time_left: BASE_TIME_LIMIT + TIME_PER_LEG_LENGTH * length / ragdoll.blueprint.leg_length(),
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.last.goal = self.last.goal.moved(by);
        self.corners.iter_mut().chain([&mut self.from]).for_each(|corner| *corner = flat(by * *corner));
    }

    pub fn is_stuck(&self) -> bool {
        self.time_left < 0.0
    }

    /// True once the last step has settled. `speed` is in m/s.
    pub fn advance(
        &mut self,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        speed: Option<f32>,
        dt: f32,
    ) -> bool {
        /// It waits for someone whom it leads once they keep up with less than this, in m/s.
        const WAITING_SPEED: f32 = 0.15;
        if control.leading_speed.is_some_and(|most| most < WAITING_SPEED) {
            control.locomotion.set(Priority::Touch, None);
            self.has_set_out = false;
            return false;
        }
        let speed =
            control.leading_speed.map(|most| most.min(speed.unwrap_or(ragdoll.usual_speed()))).or(speed);
        self.time_left -= dt * speed.map_or(1.0, |speed| (speed / ragdoll.usual_speed()).min(1.0));
        self.last.speed = speed;
        let (here, near) = (ragdoll.place.centre, CORNER * ragdoll.blueprint.height);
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
            control.locomotion.set(
                Priority::Touch,
                LocomotionGoal {
                    goal: FloorPose { centre: corner, ..self.last.goal },
                    stops: false,
                    ..self.last
                },
            );
        } else if !std::mem::replace(&mut self.has_set_out, true) || control.locomotion.has(Priority::Touch) {
            control.locomotion.set(Priority::Touch, self.last);
        }
        !control.locomotion.has(Priority::Touch)
    }
}
