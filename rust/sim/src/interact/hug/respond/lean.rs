//! Answers another character's embrace: brings the chest toward the partner, and the head aside, with the feet left where they are.

use crate::animation::BodyPose;
use crate::body::BodySnapshot;
use crate::content::TouchDef;
use crate::core::math::{Pose, Quat, Vec3, flat, lag_step};
use crate::interact::touch::TouchContext;
use crate::{Part, Side};

/// The most that the chest moves toward the partner, as a share of its height above the ankles.
const MAX_REACH: f32 = 0.15;

/// The share of that move which comes from the hips sliding forward. The back's bend gives the rest.
const HIP_SHARE: f32 = 0.5;

/// The most that the trunk turns to face the partner, in radians.
const MAX_TURN: f32 = 0.6;

/// How long the lean takes to follow the partner, in seconds.
const LAG: f32 = 0.15;

/// The pressure, in newtons, with which the chests meet.
const KEPT_PRESSURE: f32 = 15.0;

/// The least time in which it leans all the way, in seconds, and the share of that speed that is left once the chests have met.
const LEAN_TIME: f32 = 0.7;
const CREEP: f32 = 0.12;

pub(crate) struct Lean {
    /// Where the partner's chest is, smoothed.
    partner: Vec3,
    /// The side to which the head goes: the one that the partner's head leaves free.
    aside: Side,
    /// The share of the full lean that is in use.
    amount: f32,
    has_met: bool,
    /// Whether it has to turn its trunk to the partner too.
    turns: bool,
}

impl Lean {
    pub fn new(own: &BodySnapshot, partner: &BodySnapshot, turns: bool) -> Self {
        /// With the partner's head this near the middle, in metres, the head goes left, as most do.
        const MIDDLE: f32 = 0.02;
        let head = own.frame(Part::Hips).rotation.inverse()
            * (partner.frame(Part::Head).translation - own.frame(Part::Head).translation);
        Self {
            partner: partner.frame(Part::Chest).translation,
            aside: if head.x > MIDDLE { Side::Right } else { Side::Left },
            amount: 0.0,
            has_met: false,
            turns,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.partner = by * self.partner;
    }

    /// It leans until the bodies meet.
    pub fn aim(&mut self, context: &TouchContext, partner: &BodySnapshot) {
        let dt = context.dt;
        let is_trunk = |part: Option<Part>| part.is_some_and(|part| part.is_torso() || part == Part::Head);
        let contacts = context.world.contacts_of(context.own.id);
        let meetings = contacts
            .filter(|(part, contact)| is_trunk(Some(*part)) && is_trunk(contact.by.part_of(partner.id)));
        let meeting: f32 = meetings.map(|(_, contact)| contact.normal_force).sum();
        // Two stiff chests would bounce, so from their first touch it only creeps.
        self.has_met |= meeting > 0.0;
        let rate = (1.0 - meeting / KEPT_PRESSURE).max(-2.0) * if self.has_met { CREEP } else { 1.0 };
        self.amount = (self.amount + rate * dt / LEAN_TIME).clamp(0.0, 1.0);
        self.partner = self.partner.lerp(partner.frame(Part::Chest).translation, lag_step(LAG, dt));
    }

    pub fn apply(&self, target: &mut BodyPose, def: &TouchDef, weight: f32) {
        /// The spine, the chest and the head roll by these shares of the touch's tilt.
        const SPINE_ROLL: f32 = 0.3;
        const CHEST_ROLL: f32 = 0.4;
        const HEAD_ROLL: f32 = 0.7;
        /// The head turns aside by this multiple of the touch's tilt.
        const HEAD_YAW: f32 = 1.5;
        let chest = target.part(Part::Chest);
        let offset = flat(self.partner - chest.translation);
        let toward = offset.normalize_or_zero();
        if let Some(close) = def.close {
            let ankles = Side::BOTH.map(|side| target.position(side.foot()).y);
            let stature = chest.translation.y - ankles[0].min(ankles[1]);
            let room = (offset.length() - close).max(0.0);
            let reach = room.min(MAX_REACH * stature) * weight * self.amount;
            let facing = flat(chest.rotation * Vec3::Z);
            let turn = facing.cross(toward).y.atan2(facing.dot(toward)).clamp(-MAX_TURN, MAX_TURN)
                * weight
                * f32::from(self.turns);
            let back = target.position(Part::Head).distance(target.position(Part::Hips));
            let bend = Vec3::Y.cross(toward) * (1.0 - HIP_SHARE) * reach / back;
            // The hips swing about the ankles, so they sink a little as they go.
            let slide = HIP_SHARE * reach;
            target.with_planted_feet(|target| {
                target.move_hips(toward * slide - Vec3::Y * slide * slide / stature.max(back));
                Part::TORSO.into_iter().for_each(|part| target.turn(part, bend / 2.0 + Vec3::Y * turn / 3.0));
            });
        }
        let tilt = def.tilt * weight * self.aside.sign();
        let roll = Vec3::Y.cross(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) * toward);
        target.turn(Part::Spine, roll * tilt * SPINE_ROLL);
        target.turn(Part::Chest, roll * tilt * CHEST_ROLL);
        target.turn(Part::Head, roll * tilt * HEAD_ROLL + Vec3::Y * tilt * HEAD_YAW);
    }
}
