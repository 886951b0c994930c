//! Writes the control target for the touch that is playing and the prop that is carried.

use super::hand::{PressForce, ReachingHand};
use super::motion::HandMotion;
use super::plan::AllowedMovement;
use super::playback::{TouchPhase, TouchPlayback};
use super::request::Task;
use super::{HandLimitation, TouchContext, Toucher};
use crate::animation::BodyPose;
use crate::body::ragdoll::{ControlTarget, GazeRequest, Priority, RagdollView};
use crate::content::Look;
use crate::control::posing::{PlanningBody, Trunk, tilt_head};
use crate::core::math::{Pose, STANDARD_GRAVITY, Vec3, smoothstep};
use crate::interact::hug::HugRequest;
use crate::{Part, PartSet};
use std::ops::Range;

/// The force of a resting hand, in newtons.
const LIGHT_TOUCH: f32 = 3.0;

/// What a touching arm may push with beyond the force that it wants, in newtons. It is little enough that the other can
/// brush it away.
const SPARE_EFFORT_AT_REST: f32 = 9.0;
const SPARE_EFFORT_MOVING: f32 = 22.0;

/// Hands that hug back are quick, so they stop this far off in metres, and settle between these seconds after the start.
const HOVER: f32 = 0.05;
const HOVER_SETTLING: Range<f32> = 0.35..0.68;

/// The trunk bends after a target that moves away by at most this many radians.
const MAX_EXTRA_BEND: f32 = 0.3;

/// The trunk bends at this many radians a second for each metre that the arm is short.
const BENDING_RATE: f32 = 12.0;

impl Toucher {
    /// Writes the touch to `control`, and returns the landed pose of each part that is to lie on the partner.
    pub(super) fn perform(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        log: &mut Vec<HandLimitation>,
    ) -> [Option<Pose>; Part::COUNT] {
        /// A hand's error is corrected once its reach has passed this progress, from 0 to 1.
        const CORRECTION_START: f32 = 0.97;
        /// The hands take on a prop's weight over this first share of the lift.
        const LOAD_RAMP: f32 = 0.3;
        /// A carrying arm may exert this multiple of the weight that it bears, besides its spare effort.
        const CARRY_EFFORT_FACTOR: f32 = 1.5;
        let mut lying = [None; Part::COUNT];
        if let Some(playback) = &mut self.playback {
            let hug = self.hug.filter(|hug| {
                playback.request.def.close.is_some() && playback.request.partner == Some(hug.partner)
            });
            let squeeze = hug.map(|hug| {
                let hands = playback.hands.len().max(1) as f32;
                PressForce { wanted: hug.squeeze / hands, max: hug.most_squeeze / hands }
            });
            let forces = squeeze.unwrap_or(PressForce { wanted: LIGHT_TOUCH, max: f32::INFINITY });
            playback.aim(context, hug.as_ref());
            playback.pose_trunk(context, ragdoll, control);
            let progress = playback.hand_progress();
            for hand in &mut playback.hands {
                hand.clasp_greeted(context, ragdoll, playback.outcome.is_none(), control);
                let force = match (playback.phase, squeeze) {
                    (TouchPhase::Reach | TouchPhase::Hold, _) if progress > CORRECTION_START => {
                        hand.correct(context, forces, squeeze.is_some())
                    }
                    _ => forces.wanted,
                };
                let is_brisk = (squeeze.is_none() && playback.phase != TouchPhase::Hold) || hand.is_moving();
                let effort = force + (if is_brisk { SPARE_EFFORT_MOVING } else { SPARE_EFFORT_AT_REST });
                let poses =
                    pose_hand(hand, context, ragdoll, control, progress, effort, log).into_iter().flatten();
                hand.side
                    .arm()
                    .into_iter()
                    .zip(poses)
                    .for_each(|(part, pose)| lying[part as usize] = Some(pose));
            }
            lying[Part::Head as usize] = playback.mouth.as_ref().map(|mouth| mouth.lying(context.own));
        }
        if let Some(carry) = &mut self.carry {
            let offer = self.playback.as_ref().filter(|playback| matches!(playback.request.task, Task::Give));
            let offer = offer.map(|playback| (context.partner, playback.progress));
            carry.aim(context.own, ragdoll.place, ragdoll.blueprint.lowest(&ragdoll.animated), offer);
            let weight = carry.prop.mass
                * STANDARD_GRAVITY
                * smoothstep(0.0, LOAD_RAMP, carry.lifted)
                * f32::from(!carry.is_dropped)
                / carry.hands.len() as f32;
            for hand in &mut carry.hands {
                hand.correct(context, PressForce { wanted: 0.0, max: 0.0 }, false);
                pose_hand(
                    hand,
                    context,
                    ragdoll,
                    control,
                    carry.grasp,
                    CARRY_EFFORT_FACTOR * weight + SPARE_EFFORT_MOVING,
                    log,
                );
                control.add_load(hand.side.hand(), Vec3::NEG_Y * weight);
            }
        }
        lying
    }
}

fn pose_hand(
    hand: &mut ReachingHand,
    context: &TouchContext,
    ragdoll: &RagdollView,
    control: &mut ControlTarget,
    progress: f32,
    effort: f32,
    log: &mut Vec<HandLimitation>,
) -> Option<[Pose; 3]> {
    /// The effort cap starts high and falls to its own value over this first share of the reach.
    const EFFORT_RAMP: f32 = 0.2;
    /// The effort is divided by no less than this number, which bounds the cap at the start of the reach.
    const MIN_EFFORT_DIVISOR: f32 = 0.05;
    /// The arm is braced over this first share of the reach.
    const BRACE_RAMP: f32 = 0.5;
    let (base, arm) = (ragdoll.animated, hand.side.arm());
    let blueprint = &ragdoll.blueprint;
    let mut target = (progress > 0.0).then(|| control.pose())?;
    let lying = hand.apply(
        context,
        &PlanningBody::new(blueprint, base, context.limits()),
        &mut target,
        progress,
        log,
    );
    control.blend(&target, PartSet::of(arm), 1.0);
    control.claim_arm(hand.side, effort / smoothstep(0.0, EFFORT_RAMP, progress).max(MIN_EFFORT_DIVISOR));
    for part in arm {
        control.brace(part, smoothstep(0.0, BRACE_RAMP, progress));
        if context.debug.ignores_limits {
            control.unlimit(part);
        }
    }
    Some(lying)
}

impl TouchPlayback {
    fn aim(&mut self, context: &TouchContext, hug: Option<&HugRequest>) {
        /// The trunk bends after its target once the reach has passed this progress, from 0 to 1.
        const EXTRA_BEND_START: f32 = 0.8;
        /// At most this many metres of spare reach count, which limits how fast the trunk straightens.
        const MAX_SPARE_REACH: f32 = 0.05;
        /// Kneeling takes away this share of the largest extra bend.
        const KNEELING_BEND_REDUCTION: f32 = 0.7;
        let partner = context.partner.filter(|_| self.outcome != Some(super::Outcome::TargetLost));
        let hovering =
            (matches!(self.request.task, Task::HugBack) && self.age < HOVER_SETTLING.end).then(|| {
                HandMotion {
                    lift: HOVER * smoothstep(HOVER_SETTLING.end, HOVER_SETTLING.start, self.age),
                    ..HandMotion::default()
                }
            });
        let (gesture, is_only) = (hug.and_then(|hug| hug.gesture), self.hands.len() == 1);
        for (hand, partner) in self.hands.iter_mut().zip(partner.into_iter().cycle()) {
            let gesture = gesture.map(|gesture| gesture.gesture(hand.side, is_only));
            hand.aim(context, partner, self.held_for, hovering.or(gesture));
        }
        if self.outcome.is_some() {
            return;
        }
        if let Some((lean, partner)) = self.lean.as_mut().zip(partner) {
            lean.aim(context, partner);
        } else if self.request.allowed_movement < AllowedMovement::InPlace
            && self.request.def.close.is_none()
            && self.mouth.is_none()
            && self.progress > EXTRA_BEND_START
        {
            let shortfall = self.hands.iter().map(|hand| hand.overreach).fold(-MAX_SPARE_REACH, f32::max);
            self.extra_bend = (self.extra_bend + shortfall * BENDING_RATE * context.dt)
                .clamp(0.0, MAX_EXTRA_BEND * (1.0 - KNEELING_BEND_REDUCTION * self.plan.trunk.kneel));
        }
    }

    fn pose_trunk(&mut self, context: &TouchContext, ragdoll: &RagdollView, control: &mut ControlTarget) {
        /// The lips count as having arrived beyond this progress, from 0 to 1.
        const MOUTH_ARRIVAL: f32 = 0.9;
        /// A trunk that takes longer than this many seconds to reach its posture counts as slow.
        const SLOW_TRUNK_TIME: f32 = 0.9;
        /// The hands' routes are chosen for these shares of the planned posture, with a slow and a quick
        /// trunk.
        const SLOW_TRUNK_SHARE: f32 = 0.95;
        const QUICK_TRUNK_SHARE: f32 = 0.6;
        /// The weight of the posture's knee direction grows by these amounts per metre of drop and per full
        /// kneel.
        const WEIGHT_PER_DROP: f32 = 10.0;
        const WEIGHT_PER_KNEEL: f32 = 4.0;
        let level = self.request.floor_plan(context, ragdoll);
        let blueprint = &ragdoll.blueprint;
        let mut target = control.pose();
        let (def, weight) = (self.request.def.clone(), smoothstep(0.0, 1.0, self.progress));
        self.lean.iter().for_each(|lean| lean.apply(&mut target, &def, weight));
        let body = PlanningBody::new(blueprint, target.frames(), context.limits());
        if let Some(mouth) = self.mouth.as_mut().filter(|_| self.outcome.is_none()) {
            let trunk =
                (self.request.allowed_movement < AllowedMovement::InPlace).then_some(&mut self.plan.trunk);
            mouth.aim(context, &body, trunk, self.held_for, self.progress > MOUTH_ARRIVAL);
        }
        if std::mem::take(&mut self.has_new_hands) {
            let frames = body.pose(&self.plan.trunk.scaled(if self.plan.trunk.time() > SLOW_TRUNK_TIME {
                SLOW_TRUNK_SHARE
            } else {
                QUICK_TRUNK_SHARE
            }));
            let times =
                self.hands.iter_mut().map(|hand| hand.find_way(context, &body, &target, &frames, level));
            let time = times.fold(0.0, f32::max);
            self.allow_hands(time);
        }
        let trunk = if self.is_posed_by_hug() { Trunk::default() } else { self.trunk() };
        let mut frames = body.pose(&trunk);
        control
            .gaze
            .set(Priority::Touch, self.interest(context).map(|point| GazeRequest { point, weight: 1.0 }));
        match &self.mouth {
            Some(mouth) => {
                mouth.turn_head(&body, &mut frames, weight);
                control.head_lock = weight;
            }
            None if self.lean.is_none() && !self.is_posed_by_hug() => {
                tilt_head(&body, &mut frames, def.tilt * weight * self.tilt_sign(), def.close.is_some())
            }
            None => {}
        }
        body.write(
            &frames,
            &mut target,
            (trunk.drop * WEIGHT_PER_DROP + trunk.kneel * WEIGHT_PER_KNEEL).clamp(0.0, 1.0),
        );
        if self.request.allowed_movement < AllowedMovement::InPlace {
            self.hang_arms(&mut target, &body, &trunk);
        }
        control.set_pose(target);
        let is_posed = self.plan.trunk != Trunk::default() || self.extra_bend > 0.0;
        [Part::Spine, Part::Chest, Part::Head]
            .into_iter()
            .filter(|_| is_posed)
            .for_each(|part| control.brace(part, weight));
    }

    /// Lips that meet tilt the same way as each other's, so that the noses pass.
    fn tilt_sign(&self) -> f32 {
        if self.request.def.contacts.iter().any(|contact| contact.is_mouth) { -1.0 } else { 1.0 }
    }

    /// The point that the character looks at.
    fn interest(&self, context: &TouchContext) -> Option<Vec3> {
        /// On release, the character looks away below this progress, from 0 to 1.
        const LOOK_AWAY_PROGRESS: f32 = 0.6;
        /// On reaching, the character looks from its hand to the face at this progress, from 0 to 1.
        const LOOK_AT_FACE_PROGRESS: f32 = 0.6;
        if self.phase > TouchPhase::Release
            || (self.phase == TouchPhase::Release && self.progress < LOOK_AWAY_PROGRESS)
        {
            return None;
        }
        let goal = self
            .hands
            .first()
            .map(|hand| hand.goal)
            .or(self.plan.hands.first().map(|landing| landing.goal))
            .map(|goal| goal.on.point);
        let face = context.partner.map(|partner| partner.eyes);
        match self.request.def.look {
            Look::Target => goal.or(face),
            // It watches its hand until that is nearly there.
            Look::Face => goal
                .filter(|_| self.phase == TouchPhase::Reach && self.progress < LOOK_AT_FACE_PROGRESS)
                .or(face),
            Look::None => None,
        }
    }

    /// Arms hang straight down from a trunk that bends, and come down from a rest pose that holds them out.
    fn hang_arms(&self, target: &mut BodyPose, body: &PlanningBody, trunk: &Trunk) {
        for side in self.idle_arms() {
            target.turn(side.arm()[0], body.lowering(side) * smoothstep(0.0, 1.0, self.presence));
            if !self.request.contact_goals.is_empty() {
                target.turn(side.arm()[0], body.hanging(trunk));
            }
        }
    }
}
