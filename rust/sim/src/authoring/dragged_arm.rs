//! Poses an arm that is dragged in a preview, so that it follows the mouse while the body stays where it is.

use crate::body::ragdoll::ControlTarget;
use crate::control::{Layer, LayerContext};
use crate::core::math::{STANDARD_GRAVITY, Vec3, lag_step, move_toward};
use crate::{Part, Side};
use std::sync::{Arc, Mutex};

/// In seconds: how long the arm takes to catch up with the mouse, and to go back once it is let go.
const LAG: f32 = 0.15;
const RETURN_TIME: f32 = 0.6;

/// The wrist stays between these shares of the arm's length from the shoulder.
const STRETCH: [f32; 2] = [0.35, 0.99];

/// The arm pushes with at most this share of the body's weight.
const EFFORT: f32 = 0.05;

/// Where the elbow points, in the chest's space.
const ELBOW: Vec3 = Vec3::new(0.0, -1.0, -0.6);

#[derive(Clone, Copy)]
pub(super) struct ArmDrag {
    pub side: Side,
    /// From the point that was taken to the mouse.
    pub way: Vec3,
}

/// The character has one copy as a layer, and the preview another.
#[derive(Clone, Default)]
pub(super) struct DraggedArm {
    drag: Arc<Mutex<Option<ArmDrag>>>,
    /// The arm, the way from its shoulder to its wrist, and the weight of that pose.
    pose: Option<(Side, Vec3, f32)>,
}

impl DraggedArm {
    pub fn set(&self, drag: Option<ArmDrag>) {
        self.drag.lock().into_iter().for_each(|mut own| *own = drag);
    }

    fn get(&self) -> Option<ArmDrag> {
        *self.drag.lock().ok()?
    }
}

impl Layer for DraggedArm {
    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let (mut pose, dt) = (control.pose(), context.dt);
        self.pose = match self.get() {
            Some(ArmDrag { side, way }) => {
                let [shoulder, elbow, wrist] = side.arm().map(|part| pose.position(part));
                let length = shoulder.distance(elbow) + elbow.distance(wrist);
                let reach = self.pose.filter(|own| own.0 == side).map_or(wrist - shoulder, |own| own.1)
                    + way * lag_step(LAG, dt);
                Some((side, reach.clamp_length(STRETCH[0] * length, STRETCH[1] * length), 1.0))
            }
            None => self
                .pose
                .map(|(side, reach, weight)| (side, reach, move_toward(weight, 0.0, dt / RETURN_TIME)))
                .filter(|own| own.2 > 0.0),
        };
        let Some((side, reach, weight)) = self.pose else { return };
        pose.reach(side, pose.position(side.arm()[0]) + reach, pose.part(Part::Chest).rotation * ELBOW);
        control.blend(&pose, side.arm().into_iter().collect(), weight);
        control.claim_arm(side, EFFORT * context.ragdoll.blueprint.total_mass * STANDARD_GRAVITY);
    }

    fn is_idle(&self) -> bool {
        self.pose.is_none() && self.get().is_none()
    }
}
