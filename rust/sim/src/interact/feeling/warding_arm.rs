//! Moves an unwanted hand away: an arm that is touched draws back, and for a touch anywhere else the nearer hand takes it by the wrist and lifts it off.

use super::Sensation;
use crate::animation::BodyPose;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, Priority};
use crate::body::surface::SurfacePoint;
use crate::content::Elbow;
use crate::control::LayerContext;
use crate::control::posing::{ArmSolver, PalmGoal, PlanningBody};
use crate::core::math::{Vec3, flat, smoothstep};
use crate::physics::{BodyId, Clasp};
use crate::{Part, PartSet, Side};

/// In seconds from its start: the hand has got to theirs, has moved it off, lets go, and is down.
const REACHED: f32 = 0.6;
const MOVED: f32 = 1.2;
const LOWERING: f32 = 1.5;
pub(super) const WARDING_TIME: f32 = 2.1;

/// In metres at size 1: the palm lies this far from the middle of their wrist, and moves that this far outward, down and off the skin.
const WRIST_RADIUS: f32 = 0.03;
const MOVE: Vec3 = Vec3::new(0.12, -0.06, 0.2);

/// It takes hold from within this many metres, and its fingers close this far.
const GRASP_RANGE: f32 = 0.12;
const GRASP_CURL: f32 = 0.6;

/// An arm that is touched draws its wrist this many arm lengths toward the chest.
const WITHDRAWAL: f32 = 0.55;

/// What the arm pushes with, in newtons.
const EFFORT: f32 = 45.0;

pub(super) struct WardingArm {
    side: Side,
    is_touched: bool,
    by: BodyId,
    hand: Side,
    /// Their wrist until it is taken, and the way out of the skin, in the chest's space.
    wrist: SurfacePoint,
}

impl WardingArm {
    pub fn new(own: &BodySnapshot, touch: &Sensation) -> Self {
        let wrist =
            SurfacePoint { point: touch.palm, normal: -touch.normal }.moved(own.frame(Part::Chest).inverse());
        let nearer = if wrist.point.x > 0.0 { Side::Left } else { Side::Right };
        let touched = touch.part.side().filter(|_| touch.part.is_arm());
        Self {
            side: touched.unwrap_or(nearer),
            is_touched: touched.is_some(),
            by: touch.by,
            hand: touch.hand,
            wrist,
        }
    }

    /// `time` is in seconds since it began.
    pub fn apply(
        &mut self,
        context: &LayerContext,
        own: &BodySnapshot,
        time: f32,
        control: &mut ControlTarget,
    ) {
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
            let is_holding = self.hold_wrist(context, own, time, control);
            self.lift_off(&arm, own.size, smoothstep(REACHED, MOVED, time), &mut pose);
            pose.curl_fingers(
                self.side,
                [GRASP_CURL; 5],
                f32::from(is_holding)
                    * smoothstep(REACHED, MOVED, time).sqrt()
                    * smoothstep(LOWERING, MOVED, time).sqrt(),
            );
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

    /// Follows their wrist until it is taken, and gives whether it is held.
    fn hold_wrist(
        &mut self,
        context: &LayerContext,
        own: &BodySnapshot,
        time: f32,
        control: &mut ControlTarget,
    ) -> bool {
        let Some((other, held)) =
            context.body(self.by).and_then(|other| Some((other, other.handles[self.hand.hand() as usize]?)))
        else {
            return false;
        };
        let (wrist, palm) = (other.frame(self.hand.hand()).translation, own.palm(self.side));
        let local = own.frame(Part::Chest).inverse_transform_point(wrist);
        if time < REACHED && local.distance(self.wrist.point) < GRASP_RANGE {
            self.wrist.point = local;
        }
        let is_holding = (REACHED..LOWERING).contains(&time)
            && other.allows_hand_at(wrist)
            && palm.point.distance(wrist) < GRASP_RANGE;
        if is_holding {
            let parts = [context.ragdoll.handle(self.side.hand()), held];
            let points = [palm.point + palm.normal * WRIST_RADIUS * own.size, wrist];
            let anchors =
                [0, 1].map(|end| context.world.pose(parts[end]).inverse_transform_point(points[end]));
            control.contacts.clasp(Clasp { parts, anchors, max_force: EFFORT });
        }
        is_holding
    }

    fn lift_off(&self, arm: &ArmSolver, size: f32, moved: f32, pose: &mut BodyPose) {
        let wrist = self.wrist.moved(arm.chest);
        let off = flat(wrist.normal).normalize_or(arm.chest.rotation * Vec3::Z);
        let outward =
            arm.outward().reject_from_normalized(off).normalize_or(arm.chest.rotation * Vec3::NEG_Z);
        let way = outward * MOVE.x + Vec3::Y * MOVE.y + off * MOVE.z;
        // The palm comes from the outside and from above.
        let outward = (outward + Vec3::Y).normalize();
        let point = wrist.point + (outward * WRIST_RADIUS + way * moved) * size;
        let goal = PalmGoal { on: SurfacePoint { point, normal: outward }, fingers: None };
        let frames = arm.solve(&goal, Elbow::Out, 0.0).frames;
        self.side
            .arm()
            .into_iter()
            .zip(frames)
            .for_each(|(part, frame)| pose.set_rotation(part, frame.rotation));
    }
}
