//! What a character does when it is touched: it stoops for a short toucher, looks, flinches or draws its head back.

use crate::animation::Frames;
use crate::body::ragdoll::{ControlTarget, GazeRequest, LocomotionGoal, Priority};
use crate::content::{Reaction, TouchDef};
use crate::control::posing::{PalmGoal, PlanningBody, Trunk, startle, turn_arm};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Pose, Quat, Vec3, flat, move_toward, smoothstep};
use crate::physics::BodyId;
use crate::{Part, Side};
use std::sync::Arc;

/// How long a bow takes, and how long the other reactions take to come and go, in seconds.
pub(crate) const BOW_TIME: f32 = 1.1;
pub(crate) const RELAXING_TIME: f32 = 0.7;
const REACTION_TIME: f32 = 0.6;

/// Radians that the trunk recoils, and that the head goes back.
const RECOIL: f32 = 0.2;
const HEAD_BACK: f32 = 0.4;

/// The share of a look that the trunk joins in with.
const TRUNK_SHARE: f32 = 0.11;

/// The share of a look that a head makes with a hand on it.
const HELD_HEAD_SHARE: f32 = 0.25;

/// What a toucher asks of the one that it touches, in one tick.
#[derive(Clone)]
pub(crate) struct ReactionRequest {
    pub from: BodyId,
    pub to: BodyId,
    pub(crate) name: Arc<str>,
    pub(crate) def: Arc<TouchDef>,
    pub(crate) bow: Trunk,
    /// It has to bring down arms that its rest pose holds out.
    pub(crate) relaxes: bool,
    /// It has to put its feet side by side.
    pub(crate) squares: bool,
    /// Set once the toucher reaches out, and once it has landed.
    pub(crate) is_reaching: bool,
    pub(crate) has_landed: bool,
    pub(crate) held_for: f32,
    pub(crate) face: Vec3,
    /// A head that turned far would leave the hand on it.
    pub(crate) is_on_head: bool,
    /// Nobody gives a touch back to someone who is behind them.
    pub(crate) is_in_front: bool,
    /// Where which of its hands is to meet the toucher's.
    pub(crate) meetings: [Option<PalmGoal>; 2],
}

/// For a kiss the head stays up.
pub(crate) fn bowed(body: &PlanningBody, bow: &Trunk, def: &TouchDef) -> Frames {
    /// For a kiss and for any other touch, the head is turned back to level by these shares.
    const KISS_HEAD_LEVELLING: f32 = 0.75;
    const HEAD_LEVELLING: f32 = 0.15;
    let mut frames = body.pose(bow);
    let level = frames[Part::Head as usize].rotation.slerp(
        body.base[Part::Head as usize].rotation,
        if def.contacts.iter().any(|contact| contact.is_mouth) {
            KISS_HEAD_LEVELLING
        } else {
            HEAD_LEVELLING
        },
    );
    body.turn_head(&mut frames, level);
    Side::BOTH.into_iter().for_each(|side| turn_arm(&mut frames, side, body.hanging(bow)));
    frames
}

#[derive(Default)]
pub(crate) struct ReactionLayer {
    /// What is asked of it in this tick, and the last that was.
    pub asked: Option<ReactionRequest>,
    request: Option<ReactionRequest>,
    /// From 0 to 1.
    bowing: f32,
    relaxing: f32,
    reacting: f32,
    since_contact: f32,
}

impl ReactionLayer {
    /// Whether it is reacting to a touch of that character's.
    pub fn answers(&self, toucher: BodyId) -> bool {
        self.request.as_ref().is_some_and(|request| request.from == toucher)
    }
}

impl Layer for ReactionLayer {
    fn shift(&mut self, by: Pose) {
        self.request.iter_mut().for_each(|request| request.face = by * request.face);
    }

    fn is_idle(&self) -> bool {
        self.request.is_none()
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        /// This share of the startle remains for as long as the reaction lasts.
        const SUSTAINED_STARTLE: f32 = 0.35;
        /// When the head goes back, the trunk recoils by this share of a flinch.
        const HEAD_BACK_RECOIL_SHARE: f32 = 0.5;
        /// The trunk's twist blends in over this first share of the reaction.
        const TWIST_RAMP: f32 = 0.5;
        /// The weight of the bow's knee direction grows by this much per metre of drop.
        const WEIGHT_PER_DROP: f32 = 10.0;
        /// A flinch raises the shoulders by this share of the body's height.
        const SHRUG: f32 = 0.015;
        let LayerContext { ragdoll, content, dt, .. } = *context;
        let asked = self.asked.take();
        let request = asked.as_ref();
        if let Some(request) = request {
            let is_new = self.request.as_ref().is_none_or(|last| !Arc::ptr_eq(&last.def, &request.def));
            let bow =
                self.request.as_ref().filter(|_| self.bowing > 0.0).map_or(request.bow, |last| last.bow);

            if is_new
                && request.squares
                && ragdoll.is_on_its_feet
                && !control.is_walking()
                && !PlanningBody::new(&ragdoll.blueprint, ragdoll.animated, None).is_square()
            {
                control.locomotion.set(
                    Priority::Reaction,
                    LocomotionGoal { squares: true, keeps_facing: true, ..LocomotionGoal::to(ragdoll.place) },
                );
            }
            self.request = Some(ReactionRequest { bow, ..request.clone() });
        }
        let Some(last) = &self.request else { return };
        let may_bow = ragdoll.is_on_its_feet
            && !control.is_walking()
            && request.is_some_and(|request| request.bow == last.bow && request.bow != Trunk::default());
        let has_landed = request.is_some_and(|request| request.has_landed);
        self.bowing = move_toward(self.bowing, f32::from(may_bow), dt / BOW_TIME);
        self.relaxing = move_toward(
            self.relaxing,
            f32::from(request.is_some_and(|request| request.relaxes)),
            dt / RELAXING_TIME,
        );
        self.reacting = move_toward(self.reacting, f32::from(has_landed), dt / REACTION_TIME);
        self.since_contact = if has_landed || self.reacting > 0.0 { self.since_contact + dt } else { 0.0 };
        let blueprint = &ragdoll.blueprint;
        let mut target = control.pose();
        let body = PlanningBody::new(blueprint, target.frames(), Some(content));

        let looks = last.def.reaction == Reaction::Look;
        let gaze =
            GazeRequest { point: last.face, weight: if last.is_on_head { HELD_HEAD_SHARE } else { 1.0 } };
        control.gaze.set(Priority::Reaction, (looks && has_landed).then_some(gaze));
        let startle =
            startle(self.since_contact).max(SUSTAINED_STARTLE * smoothstep(0.0, 1.0, self.reacting));
        let away = body.place.rotation().inverse() * flat(body.place.centre - last.face).normalize_or_zero();
        let (recoil, head_back) = match last.def.reaction {
            Reaction::Flinch => (RECOIL * startle, 0.0),
            Reaction::HeadBack => (HEAD_BACK_RECOIL_SHARE * RECOIL * startle, HEAD_BACK * startle.sqrt()),
            Reaction::Look | Reaction::None => (0.0, 0.0),
        };
        let bowing = smoothstep(0.0, 1.0, self.bowing);
        let bow = last.bow.scaled(bowing);
        let trunk = Trunk {
            bend: bow.bend + recoil * away.z,
            sway: recoil * away.x,
            twist: TRUNK_SHARE
                * context.gaze_yaw
                * f32::from(looks)
                * smoothstep(0.0, TWIST_RAMP, self.reacting),
            ..bow
        };
        let mut frames =
            if last.bow == Trunk::default() { body.pose(&trunk) } else { bowed(&body, &trunk, &last.def) };

        let head = frames[Part::Head as usize].rotation;
        body.turn_head(&mut frames, head * Quat::from_rotation_x(-head_back));
        body.write(&frames, &mut target, bowing * (bow.drop * WEIGHT_PER_DROP).min(1.0));
        Side::BOTH.into_iter().for_each(|side| {
            target.turn(side.arm()[0], body.lowering(side) * smoothstep(0.0, 1.0, self.relaxing))
        });
        Side::BOTH.into_iter().for_each(|side| target.turn(side.arm()[0], body.hanging(&bow)));
        if last.def.reaction == Reaction::Flinch {
            let shrug = Vec3::Y * SHRUG * blueprint.height * startle;
            Side::BOTH
                .into_iter()
                .for_each(|side| target.move_shoulder(side, target.position(side.arm()[0]) + shrug));
        }
        control.set_pose(target);
        if last.bow != Trunk::default() {
            [Part::Spine, Part::Chest, Part::Head].into_iter().for_each(|part| control.brace(part, bowing));
        }
        if request.is_none() && self.bowing == 0.0 && self.relaxing == 0.0 && self.reacting == 0.0 {
            *self = Self::default();
        }
    }
}
