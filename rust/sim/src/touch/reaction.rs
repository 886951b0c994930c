//! What a character does when it is touched: it stoops for a short toucher, looks, flinches or draws its head back.

use super::arm::PalmGoal;
use super::body::{Body, Trunk, turn_arm};
use super::gaze::Gaze;
use crate::anatomy::Frames;
use crate::content::{Content, Reaction, TouchDef};
use crate::math::{Pose, Quat, Vec3, flat, move_toward, smoothstep};
use crate::ragdoll::{Errand, Ragdoll};
use crate::world::BodyId;
use crate::{Part, Side};
use std::sync::Arc;

/// How long a bow takes, and how long the other reactions take to come and go, in seconds.
pub(super) const BOW_TIME: f32 = 1.1;
pub(super) const RELAXING_TIME: f32 = 0.7;
const REACTION_TIME: f32 = 0.6;

/// Seconds after the contact at which a start is strongest.
const STARTLE_PEAK: f32 = 0.2;

/// Radians that the trunk recoils, and that the head goes back.
const RECOIL: f32 = 0.2;
const HEAD_BACK: f32 = 0.4;

/// The share of a look that the trunk joins in with.
const TRUNK_SHARE: f32 = 0.11;

/// What a toucher asks of the one that it touches, in one tick.
#[derive(Clone)]
pub(crate) struct Cue {
    pub from: BodyId,
    pub to: BodyId,
    pub(super) name: Arc<str>,
    pub(super) def: Arc<TouchDef>,
    pub(super) bow: Trunk,
    /// It has to bring down arms that its rest pose holds out.
    pub(super) relaxes: bool,
    /// It has to put its feet side by side.
    pub(super) squares: bool,
    /// Set once the toucher reaches out, and once it has landed.
    pub(super) is_reaching: bool,
    pub(super) has_landed: bool,
    pub(super) held_for: f32,
    pub(super) face: Vec3,
    /// A head that turned far would leave the hand on it.
    pub(super) is_on_head: bool,
    /// Nobody gives a touch back to someone who is behind them.
    pub(super) is_in_front: bool,
    /// Where which of its hands is to meet the toucher's.
    pub(super) meetings: [Option<PalmGoal>; 2],
}

/// For a kiss the head stays up.
pub(super) fn bowed(body: &Body, bow: &Trunk, def: &TouchDef) -> Frames {
    let mut frames = body.pose(bow);
    let level = frames[Part::Head as usize].rotation.slerp(
        body.base[Part::Head as usize].rotation,
        if def.contacts.iter().any(|contact| contact.is_mouth) { 0.75 } else { 0.15 },
    );
    body.turn_head(&mut frames, level);
    Side::BOTH.into_iter().for_each(|side| turn_arm(&mut frames, side, body.hanging(bow)));
    frames
}

#[derive(Default)]
pub(crate) struct Reactor {
    cue: Option<Cue>,
    /// From 0 to 1.
    bowing: f32,
    relaxing: f32,
    reacting: f32,
    since_contact: f32,
    gaze: Gaze,
}

impl Reactor {
    pub fn shift(&mut self, by: Pose) {
        self.cue.iter_mut().for_each(|cue| cue.face = by * cue.face);
    }

    pub fn is_idle(&self) -> bool {
        self.cue.is_none()
    }

    pub fn intend(&mut self, ragdoll: &mut Ragdoll, cue: Option<&Cue>, content: &Content, dt: f32) {
        if let Some(cue) = cue {
            let is_new = self.cue.as_ref().is_none_or(|last| !Arc::ptr_eq(&last.def, &cue.def));
            let bow = self.cue.as_ref().filter(|_| self.bowing > 0.0).map_or(cue.bow, |last| last.bow);
            let blueprint = ragdoll.blueprint().clone();
            if is_new
                && cue.squares
                && ragdoll.is_on_its_feet()
                && !ragdoll.is_walking()
                && !Body::new(&blueprint, ragdoll.unedited(), None).is_square()
            {
                ragdoll.walk(Some(Errand {
                    squares: true,
                    keeps_facing: true,
                    ..Errand::to(ragdoll.place())
                }));
            }
            self.cue = Some(Cue { bow, ..cue.clone() });
        }
        let Some(last) = &self.cue else { return };
        let may_bow = ragdoll.is_on_its_feet()
            && !ragdoll.is_walking()
            && cue.is_some_and(|cue| cue.bow == last.bow && cue.bow != Trunk::default());
        let has_landed = cue.is_some_and(|cue| cue.has_landed);
        self.bowing = move_toward(self.bowing, f32::from(may_bow), dt / BOW_TIME);
        self.relaxing =
            move_toward(self.relaxing, f32::from(cue.is_some_and(|cue| cue.relaxes)), dt / RELAXING_TIME);
        self.reacting = move_toward(self.reacting, f32::from(has_landed), dt / REACTION_TIME);
        self.since_contact = if has_landed || self.reacting > 0.0 { self.since_contact + dt } else { 0.0 };
        let Some((mut posture, blueprint)) = ragdoll.target() else { return };
        let body = Body::new(blueprint, blueprint.frames(posture.pose), Some(content));

        let looks = has_landed && last.def.reaction == Reaction::Look;
        self.gaze.follow(
            &body.base,
            looks.then_some(last.face),
            if last.is_on_head { 0.25 } else { 1.0 },
            dt,
        );
        let time = self.since_contact / STARTLE_PEAK;
        let startle = (time * (1.0 - time).exp()).powi(2).max(0.35 * smoothstep(0.0, 1.0, self.reacting));
        let away = body.place.rotation().inverse() * flat(body.place.centre - last.face).normalize_or_zero();
        let (recoil, head_back) = match last.def.reaction {
            Reaction::Flinch => (RECOIL * startle, 0.0),
            Reaction::HeadBack => (0.5 * RECOIL * startle, HEAD_BACK * startle.sqrt()),
            Reaction::Look | Reaction::None => (0.0, 0.0),
        };
        let bowing = smoothstep(0.0, 1.0, self.bowing);
        let bow = last.bow.scaled(bowing);
        let trunk = Trunk {
            bend: bow.bend + recoil * away.z,
            sway: recoil * away.x,
            twist: TRUNK_SHARE * self.gaze.turn(),
            ..bow
        };
        let mut frames =
            if last.bow == Trunk::default() { body.pose(&trunk) } else { bowed(&body, &trunk, &last.def) };
        self.gaze.apply(&body, &mut frames);
        let head = frames[Part::Head as usize].rotation;
        body.turn_head(&mut frames, head * Quat::from_rotation_x(-head_back));
        body.write(&frames, &mut posture, bowing * (bow.drop * 10.0).min(1.0));
        Side::BOTH.into_iter().for_each(|side| {
            posture.turn(side.arm()[0], body.lowering(side) * smoothstep(0.0, 1.0, self.relaxing))
        });
        Side::BOTH.into_iter().for_each(|side| posture.turn(side.arm()[0], body.hanging(&bow)));
        if last.def.reaction == Reaction::Flinch {
            let shrug = Vec3::Y * 0.015 * blueprint.height * startle;
            Side::BOTH
                .into_iter()
                .for_each(|side| posture.move_shoulder(side, posture.position(side.arm()[0]) + shrug));
        }
        if last.bow != Trunk::default() {
            [Part::Spine, Part::Chest, Part::Head].into_iter().for_each(|part| ragdoll.brace(part, bowing));
        }
        if cue.is_none()
            && self.bowing == 0.0
            && self.relaxing == 0.0
            && self.reacting == 0.0
            && self.gaze.is_at_rest()
        {
            *self = Self::default();
        }
    }
}
