//! Moves an unwanted hand away: an arm that is touched draws back, and for a touch anywhere else the nearer hand sweeps it off.

use super::Sensation;
use crate::animation::BodyPose;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, Priority};
use crate::body::surface::SurfacePoint;
use crate::content::Elbow;
use crate::control::LayerContext;
use crate::control::posing::{ArmSolver, PalmGoal, PlanningBody};
use crate::core::math::{Vec3, flat, smoothstep};
use crate::{Part, PartSet, Side};

/// In seconds from its start: the hand has got to theirs, has swept it off, begins to come down, and is down.
const REACHED: f32 = 0.6;
const SWEPT: f32 = 1.1;
const LOWERING: f32 = 1.3;
pub(super) const WARDING_TIME: f32 = 1.9;

/// In metres at size 1: how far to the inside of their palm and off the skin it starts, and how far it sweeps outward and off.
const START: [f32; 2] = [0.09, 0.06];
const SWEEP: [f32; 2] = [0.26, 0.12];

/// An arm that is touched draws its wrist this many arm lengths toward the chest.
const WITHDRAWAL: f32 = 0.55;

/// What the arm pushes with, in newtons.
const EFFORT: f32 = 30.0;

pub(super) struct WardingArm {
    side: Side,
    is_touched: bool,
    /// Their palm, and the way out of the skin there, in the chest's space.
    hand: SurfacePoint,
}

impl WardingArm {
    pub fn new(own: &BodySnapshot, touch: &Sensation) -> Self {
        let hand =
            SurfacePoint { point: touch.palm, normal: -touch.normal }.moved(own.frame(Part::Chest).inverse());
        let nearer = if hand.point.x > 0.0 { Side::Left } else { Side::Right };
        let touched = touch.part.side().filter(|_| touch.part.is_arm());
        Self { side: touched.unwrap_or(nearer), is_touched: touched.is_some(), hand }
    }

    /// `time` is in seconds since it began.
    pub fn apply(&self, context: &LayerContext, own: &BodySnapshot, time: f32, control: &mut ControlTarget) {
        /// The effort is divided by no less than this number, which bounds the cap as the arm sets out.
        const MIN_EFFORT_DIVISOR: f32 = 0.05;
        if !control.may_use_arm(self.side, Priority::Reaction) {
            return;
        }
        let weight = smoothstep(0.0, REACHED, time) * smoothstep(WARDING_TIME, LOWERING, time);
        let mut pose = control.pose();
        let body =
            PlanningBody::new(&context.ragdoll.blueprint, context.ragdoll.animated, Some(context.content));
        let arm = ArmSolver::new(&body, &own.surface, &pose.frames(), self.side);
        if self.is_touched {
            self.withdraw(&arm, &mut pose);
        } else {
            self.sweep(&arm, own.size, smoothstep(REACHED, SWEPT, time), &mut pose);
        }
        control.blend(&pose, PartSet::of(self.side.arm()), weight);
        control.claim_arm(self.side, EFFORT / weight.max(MIN_EFFORT_DIVISOR));
        self.side.arm().into_iter().for_each(|part| control.brace(part, weight));
    }

    fn withdraw(&self, arm: &ArmSolver, pose: &mut BodyPose) {
        /// Before the breastbone, outward, up and forward, in arm lengths.
        const GUARD: Vec3 = Vec3::new(0.15, -0.15, 0.4);
        let guard = arm.chest * (GUARD * Vec3::new(self.side.sign(), 1.0, 1.0) * arm.length());
        let wrist = pose.position(self.side.hand()).move_towards(guard, WITHDRAWAL * arm.length());
        pose.reach(self.side, wrist, arm.chest.rotation * Vec3::new(0.0, -1.0, -1.0));
    }

    fn sweep(&self, arm: &ArmSolver, size: f32, swept: f32, pose: &mut BodyPose) {
        let hand = self.hand.moved(arm.chest);
        let off = flat(hand.normal).normalize_or(arm.chest.rotation * Vec3::Z);
        let outward =
            arm.outward().reject_from_normalized(off).normalize_or(arm.chest.rotation * Vec3::NEG_Z);
        let point = hand.point
            + (outward * (SWEEP[0] * swept - START[0]) + off * (START[1] + SWEEP[1] * swept)) * size;
        // The back of the hand leads.
        let goal =
            PalmGoal { on: SurfacePoint { point, normal: (outward + off).normalize_or(off) }, fingers: None };
        let frames = arm.solve(&goal, Elbow::Down, 0.0).frames;
        self.side
            .arm()
            .into_iter()
            .zip(frames)
            .for_each(|(part, frame)| pose.set_rotation(part, frame.rotation));
    }
}
