//! Answers a hand with the body: it leans into it, looks round, flinches, steps back or moves it away.

use super::warding_arm::{WARDING_TIME, WardingArm};
use super::{Sensation, TouchSensor};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, FloorPose, GazeRequest, LocomotionGoal, Priority, RagdollView};
use crate::content::BodyResponse;
use crate::control::posing::startle;
use crate::control::{FULL_HEAD_TURN, Layer, LayerContext};
use crate::core::double_lag::DoubleLag;
use crate::core::math::{Quat, Vec3, flat, wrap_angle, yaw_of};
use crate::interact::touch::TouchContext;
use crate::physics::BodyId;
use crate::{Part, Side};

/// In seconds: how long it goes on leaning once the hand has left, how long it looks, and how long a flinch lasts and shuts the eyes.
const LEAN_TIME: f32 = 0.9;
const LOOK_TIME: f32 = 2.5;
const FLINCH_TIME: f32 = 1.2;
const EYES_SHUT_TIME: f32 = 0.25;

/// Each of the two lags through which a lean and a turn follow, in seconds.
const LAG: f32 = 0.2;

/// In radians: how far the spine and the neck lean into a hand, and how far the head tips besides.
const SPINE_LEAN: f32 = 0.06;
const NECK_LEAN: f32 = 0.16;
const HEAD_TIP: f32 = 0.1;

/// In radians: how far the trunk and the head recoil from a blow. The shoulders rise by this share of the height.
const TRUNK_RECOIL: f32 = 0.16;
const HEAD_RECOIL: f32 = 0.4;
const SHRUG: f32 = 0.018;

/// To look round, the trunk turns by what is beyond the first bearing, up to the second, and the head by up to the third, in radians.
const TWIST_FROM: f32 = 0.6;
const MAX_TWIST: f32 = 0.5;
const MAX_LOOK: f32 = 1.5;

/// As a share of its height.
const STEP_BACK: f32 = 0.25;

/// Less than this is not seen, in radians.
const AT_REST: f32 = 1e-3;

/// Directions are in the space of the character's root.
#[derive(Default)]
pub(crate) struct TouchResponseLayer {
    /// The hand that it leans into, the way to that, whether it is on the head, and the seconds left.
    leaning: Option<(Sensation, Vec3, f32)>,
    /// Toward where the trunk and the head lean, by a share from 0 to 1.
    leans: [DoubleLag<Vec3>; 2],
    /// At whom it looks, and the seconds left.
    looking: Option<(BodyId, f32)>,
    twist: DoubleLag<f32>,
    /// The way that the blow went, and the seconds since.
    flinch: Option<(Vec3, f32)>,
    backs_from: Option<BodyId>,
    warding: Option<(WardingArm, f32)>,
}

impl TouchResponseLayer {
    pub fn begin(&mut self, response: BodyResponse, own: &BodySnapshot, touch: &Sensation) {
        let to_root = own.root.rotation.inverse();
        match response {
            BodyResponse::LeanIn => {
                // Under a hand on its crown, it dips its head forward.
                let way = flat(-touch.normal) + own.facing * (-touch.normal.y).max(0.0);
                self.leaning = Some((*touch, to_root * way.normalize_or(own.facing), LEAN_TIME));
            }
            BodyResponse::Look => self.looking = Some((touch.by, LOOK_TIME)),
            BodyResponse::Flinch => {
                (self.flinch, self.leaning) =
                    (Some((to_root * flat(touch.normal).normalize_or(-own.facing), 0.0)), None);
            }
            BodyResponse::StepBack => self.backs_from = Some(touch.by),
            BodyResponse::MoveHandAway => {
                _ = self.warding.get_or_insert_with(|| (WardingArm::new(own, touch), 0.0))
            }
        }
    }

    /// It goes on leaning for as long as the hand stays.
    pub fn follow(&mut self, sensor: &TouchSensor) {
        for (_, _, left) in self.leaning.iter_mut().filter(|(touch, ..)| sensor.feels(touch.by, touch.hand)) {
            *left = LEAN_TIME;
        }
    }

    pub fn is_leaning_in(&self) -> bool {
        self.leaning.is_some()
    }

    pub fn shuts_eyes(&self) -> bool {
        self.flinch.is_some_and(|flinch| flinch.1 < EYES_SHUT_TIME)
    }

    /// Gives the radians by which the trunk is to turn left.
    fn look(&mut self, context: &LayerContext, own: &BodySnapshot, control: &mut ControlTarget) -> f32 {
        self.looking =
            self.looking.map(|(by, left)| (by, left - context.dt)).filter(|looking| looking.1 > 0.0);
        let Some(other) = self.looking.and_then(|looking| context.body(looking.0)) else { return 0.0 };
        let way = other.eyes - own.eyes;
        let bearing = wrap_angle(yaw_of(way) - yaw_of(own.facing));
        // With someone right behind it, it keeps to the shoulder that it has begun to look over.
        let is_behind =
            bearing.abs() > std::f32::consts::PI - TWIST_FROM && bearing * self.twist.value < -AT_REST;
        let seen = bearing.clamp(-MAX_LOOK, MAX_LOOK) * if is_behind { -1.0 } else { 1.0 };
        let point = control.root()
            * own.root.inverse_transform_point(own.eyes + Quat::from_rotation_y(seen - bearing) * way);
        control.gaze.set(Priority::Reaction, GazeRequest { point, weight: FULL_HEAD_TURN });
        (seen.abs() - TWIST_FROM).clamp(0.0, MAX_TWIST).copysign(seen)
    }

    fn step_back(&mut self, tick: &LayerContext, own: &BodySnapshot, control: &mut ControlTarget) {
        let (ragdoll, from) = (tick.ragdoll, self.backs_from.take().and_then(|by| tick.body(by)));
        let Some(other) = from.filter(|_| ragdoll.stands() && !control.is_walking()) else { return };
        let centre = ragdoll.place.centre - own.toward(other) * STEP_BACK * ragdoll.blueprint.height;
        if TouchContext::between(tick, own, from).floor_plan(ragdoll, &[]).can_stand(centre) {
            let goal = LocomotionGoal::to(FloorPose { centre, ..ragdoll.place });
            control.locomotion.set(Priority::Reaction, LocomotionGoal { keeps_facing: true, ..goal });
        }
    }

    fn pose_trunk(&self, ragdoll: &RagdollView, control: &mut ControlTarget) {
        let mut pose = control.pose();
        let tipping = |way: Vec3| Vec3::Y.cross(control.root().rotation * way);
        let [trunk, head] = self.leans.map(|lean| tipping(lean.value));
        let (blow, startle) =
            self.flinch.map_or((Vec3::ZERO, 0.0), |(way, time)| (tipping(way), startle(time)));
        for part in [Part::Spine, Part::Chest] {
            pose.turn(
                part,
                (trunk * SPINE_LEAN + blow * TRUNK_RECOIL * startle + Vec3::Y * self.twist.value) / 2.0,
            );
        }
        pose.swing_neck(head * NECK_LEAN + blow * HEAD_RECOIL * startle / 2.0);
        pose.turn(Part::Head, head * HEAD_TIP + blow * HEAD_RECOIL * startle / 2.0);
        for side in Side::BOTH.into_iter().filter(|_| startle > 0.0) {
            pose.move_shoulder(
                side,
                pose.position(side.arm()[0]) + Vec3::Y * SHRUG * ragdoll.blueprint.height * startle,
            );
        }
        control.set_pose(pose);
        // A head that turned to look would leave the hand.
        control.head_lock = control.head_lock.max(head.length().min(1.0) / 2.0);
    }
}

impl Layer for TouchResponseLayer {
    fn is_idle(&self) -> bool {
        let is_due = self.leaning.is_some()
            || self.looking.is_some()
            || self.flinch.is_some()
            || self.backs_from.is_some();
        !is_due && self.warding.is_none() && self.leans[0].value.length() + self.twist.value.abs() < AT_REST
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let own = (!self.is_idle() && context.ragdoll.is_upright()).then(|| context.body(context.ragdoll.id));
        let (Some(own), dt) = (own.flatten(), context.dt) else { return *self = Self::default() };
        self.leaning =
            self.leaning.map(|(touch, way, left)| (touch, way, left - dt)).filter(|leaning| leaning.2 > 0.0);
        let (way, is_on_head) =
            self.leaning.map_or((Vec3::ZERO, false), |(touch, way, _)| (way, touch.part == Part::Head));
        self.leans[0].follow(way, LAG, dt);
        self.leans[1].follow(way * f32::from(is_on_head), LAG, dt);
        self.flinch = self.flinch.map(|(way, time)| (way, time + dt)).filter(|flinch| flinch.1 < FLINCH_TIME);
        let twist = self.look(context, own, control);
        self.twist.follow(twist, LAG, dt);
        self.pose_trunk(context.ragdoll, control);
        self.step_back(context, own, control);
        if let Some((arm, time)) = &mut self.warding {
            *time += dt;
            arm.apply(context, own, *time, control);
        }
        self.warding.take_if(|warding| warding.1 > WARDING_TIME);
    }
}
