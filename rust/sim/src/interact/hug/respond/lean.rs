//! Answers an embrace: brings the chest toward the partner, and the head aside, with the feet left where they are.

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

/// The pressure, in newtons, that a held character leaves on the hands behind it.
const KEPT_PRESSURE: f32 = 15.0;

/// It holds back fully once it has been drawn this far out of those hands, in metres.
const DRIFT: f32 = 0.05;

/// The least time in which it leans all the way, in seconds, and the share of that speed that is left once the chests have met.
const LEAN_TIME: f32 = 0.7;
const CREEP: f32 = 0.12;

pub(crate) struct Lean {
    /// Where the partner's chest is, smoothed.
    partner: Vec3,
    /// The side to which the head goes: the one that the partner's head leaves free.
    aside: Side,
    /// The share of the full lean that is in use. It is negative while it holds back against its own arms' pull.
    amount: f32,
    /// Where its own chest was as the embrace began.
    start: Vec3,
    has_met: bool,
    /// Whether it has to turn its trunk to the partner too.
    turns: bool,
}

fn middle(body: &BodySnapshot) -> Vec3 {
    body.frame(Part::Chest) * body.surface.hull_proxy(Part::Chest).centre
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
            start: middle(own),
            has_met: false,
            turns,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        (self.partner, self.start) = (by * self.partner, by * self.start);
    }

    /// A character that is `held` with some pressure leans only while its arms are too short, and
    /// never out of the hands that hold it.
    /// Any other leans until the bodies meet.
    pub fn aim(
        &mut self,
        context: &TouchContext,
        partner: &BodySnapshot,
        held: Option<f32>,
        arms_are_short: bool,
    ) {
        /// A body that leans back returns at no more than this share of the full rate.
        const RETURN_RATE: f32 = 0.3;
        let dt = context.dt;
        let is_trunk = |part: Option<Part>| part.is_some_and(|part| part.is_torso() || part == Part::Head);
        let contacts = context.world.contacts_of(context.own.id);
        let meetings = contacts
            .filter(|(part, contact)| is_trunk(Some(*part)) && is_trunk(contact.by.part_of(partner.id)));
        let (rate, least) = match held {
            Some(pressure) if partner.is_player => {
                let toward = flat(self.partner - self.start).normalize_or_zero();
                let drift = ((middle(context.own) - self.start).dot(toward) / DRIFT).clamp(-1.0, 1.0);
                let most = if self.amount < 0.0 { RETURN_RATE } else { f32::from(arms_are_short) };
                let rate = (pressure / KEPT_PRESSURE - 1.0).min(most);
                (if self.amount <= 0.0 { rate.max(-drift) } else { rate }, -1.0)
            }
            _ => {
                let meeting: f32 = meetings.map(|(_, contact)| contact.normal_force).sum();
                // Two stiff chests would bounce, so from their first touch it only creeps.
                self.has_met |= meeting > 0.0;
                ((1.0 - meeting / KEPT_PRESSURE).max(-2.0) * if self.has_met { CREEP } else { 1.0 }, 0.0)
            }
        };
        let most =
            if self.amount < 0.0 || (least < 0.0 && !arms_are_short) { self.amount.max(0.0) } else { 1.0 };
        self.amount = (self.amount + rate * dt / LEAN_TIME).clamp(least, most);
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
            let room = if self.amount < 0.0 { f32::MAX } else { (offset.length() - close).max(0.0) };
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
