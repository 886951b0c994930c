//! Decides how the character meets a hug: for whom it opens its arms, which way they go, and how hard they hold.

mod footwork;
mod gesture_scheduler;
mod goals;
mod lean;
mod open_arms;
mod player_shape;
mod posture;
mod request;

pub(crate) use goals::head_side;

use super::detect::{DetectionContext, Encounter, EncounterPhase, HugDetector, raised};
use crate::body::BodySnapshot;
use crate::content::Content;
use crate::core::math::{Vec3, flat, lag_step};
use crate::interact::hug::{HugSettings, Style};
use crate::physics::BodyId;
use crate::{Event, Part, Side};
use fastrand::Rng;
use gesture_scheduler::GestureScheduler;
pub(crate) use lean::Lean;
pub(crate) use posture::HugPostureLayer;
pub(crate) use request::{ArmPlacement, GesturePlayback, HugPhase, HugRequest};
use std::f32::consts::TAU;
use std::ops::Range;

/// A player is coming for a hug within this distance, with the hands this far apart, in metres at size 1.
const COMING_DISTANCE: f32 = 1.3;
const SPREAD: f32 = 0.62;

/// It begins to come in toward open arms once they score this share of the threshold.
const TENTATIVE: f32 = 0.4;

/// It sees someone come within the first bearing, and steps to face them within the second, in radians.
const SIGHT: f32 = 1.9;
const TURNS_WITHIN: f32 = 0.9;

/// Beyond this bearing, in radians, only the nearer arm gets round the partner.
const BOTH_ARMS: f32 = 1.1;

/// In seconds: how long the least eager hesitate, and how long the arms stay open for someone who has stopped coming,
/// who never comes, who is invited, and who has just let go.
const HESITATION: f32 = 0.7;
const LINGERING: f32 = 0.5;
const PATIENCE: f32 = 5.0;
const INVITATION: f32 = 8.0;
const PARTING: f32 = 0.45;

/// An invitation goes to a body within this distance, in metres.
pub(super) const INVITING_RANGE: f32 = 4.0;

/// The least with which the softest and the firmest hug, in newtons, and the shares of the partner's pressure that they match.
const LEAST_SQUEEZE: Range<f32> = 14.0..26.0;
const MATCHED: Range<f32> = 0.6..1.4;

/// It aims at no more than this share of its cap, which leaves room for the partner to move.
const HEADROOM: f32 = 0.75;

/// How long the squeeze takes to follow, and the periods of a breath and a sway, in seconds.
const SQUEEZE_LAG: f32 = 0.4;
const BREATH: f32 = 4.2;
const SWAY: f32 = 5.5;

#[derive(Default)]
pub(super) struct HugResponse {
    pub request: Option<HugRequest>,
    pub is_invitation_due: bool,
    random: Option<(u64, Rng)>,
    gestures: Option<GestureScheduler>,
    /// In seconds: how long someone has been coming, and how much longer the arms stay open.
    coming_for: f32,
    open_for: f32,
    is_inviting: bool,
    has_declined: bool,
}

fn is_coming(own: &BodySnapshot, other: &BodySnapshot) -> bool {
    /// A player who comes for a hug faces the character to within this many radians.
    const MAX_FACING_ERROR: f32 = 0.8;
    /// Both of that player's arms are raised by more than this share.
    const MIN_OFFERED_RAISE: f32 = 0.9;
    let [left, right] = other.palm_goals;
    other.is_player
        && flat(other.trunk[1] - own.trunk[1]).length() < COMING_DISTANCE
        && own.bearing_of(other).abs() < SIGHT
        && other.bearing_of(own).abs() < MAX_FACING_ERROR
        && flat(left - right).length() > SPREAD * other.size
        && Side::BOTH.into_iter().all(|side| raised(other, side) > MIN_OFFERED_RAISE)
}

/// Each arm goes over the partner's on that side, unless that one is high. Between two of a height, that makes one over and one under.
fn ways(
    own: &BodySnapshot,
    partner: &BodySnapshot,
    style: Option<Style>,
    before: [Option<ArmPlacement>; 2],
) -> [Option<ArmPlacement>; 2] {
    /// A partner's arm is held only if it is raised by more than this share.
    const MIN_HELD_RAISE: f32 = 0.5;
    /// A partner's arm is high within these many metres below the shoulder, scaled by the body's size: on the side to which the
    /// head goes, where the shoulder dips, and on the other.
    const HIGH_MARGIN_BY_HEAD: f32 = 0.24;
    const HIGH_MARGIN: f32 = 0.0;
    /// The margin is this much wider for an arm that is already under, so that the choice does not flicker.
    const HYSTERESIS: f32 = 0.05;
    let (bearing, left) = (own.bearing_of(partner), Vec3::Y.cross(own.toward(partner)));
    let head = own.frame(Part::Head) * own.surface.hull_proxy(Part::Head).centre;
    let head_side = goals::head_side((head - partner.eyes).dot(Vec3::Y.cross(-partner.facing)));
    let [left_shoulder, right_shoulder] = Side::BOTH.map(|side| own.frame(side.arm()[0]).translation.y);
    let shoulders = left_shoulder.midpoint(right_shoulder);
    Side::BOTH.map(|side| {
        let outward = if style == Some(Style::Behind) { -left } else { left } * side.sign();
        let aside = |of: Side| (partner.frame(of.arm()[1]).translation - partner.trunk[1]).dot(outward);
        let facing = if aside(Side::Left) > aside(Side::Right) { Side::Left } else { Side::Right };
        if style == Some(Style::Behind) {
            return (raised(partner, facing) > MIN_HELD_RAISE).then_some(ArmPlacement::OnHand(facing));
        }
        let height =
            partner.frame(facing.arm()[1]).translation.y.midpoint(partner.palm_goals[facing as usize].y);
        let margin = if side == head_side { HIGH_MARGIN_BY_HEAD } else { HIGH_MARGIN }
            + HYSTERESIS * f32::from(before[side as usize] == Some(ArmPlacement::Under));
        let is_high = height > shoulders - margin * own.size;
        let is_far = style.is_some() && bearing * side.sign() < -BOTH_ARMS;
        if is_far {
            // It holds the arm that lies across its front.
            return (raised(partner, facing) > MIN_HELD_RAISE).then_some(ArmPlacement::OnHand(facing));
        }
        Some(if is_high || bearing.abs() > BOTH_ARMS { ArmPlacement::Under } else { ArmPlacement::Over })
    })
}

/// Whom an invitation goes to: the nearest player in range, or else the nearest character. None is made to a player who allows no hug.
pub(crate) fn guest<'a>(
    own: &BodySnapshot,
    bodies: impl Iterator<Item = &'a BodySnapshot>,
    content: &Content,
) -> Option<&'a BodySnapshot> {
    let distance = |other: &BodySnapshot| other.trunk[1].distance(own.trunk[1]);
    let near = bodies.filter(|other| other.id != own.id && distance(other) < INVITING_RANGE);
    near.min_by(|a, b| b.is_player.cmp(&a.is_player).then(distance(a).total_cmp(&distance(b))))
        .filter(|guest| guest.allows_embrace(content))
}

impl HugResponse {
    pub fn advance(
        &mut self,
        detector: &HugDetector,
        context: &DetectionContext,
        content: &Content,
        events: &mut Vec<Event>,
    ) {
        let DetectionContext { own, bodies, settings, dt, .. } = *context;
        let find = |id: BodyId| bodies.iter().find(|body| body.id == id);
        // Two who answered each other's answers would never part.
        let is_tentative = detector.score() > TENTATIVE * settings.threshold;
        let encounter = (detector.encounter.as_ref())
            .filter(|encounter| !find(encounter.partner).is_some_and(|partner| partner.is_hugging_back));
        let hug = encounter.filter(|encounter| encounter.phase == EncounterPhase::Hugging);
        let before = self.request.take();
        let coming = bodies.iter().find(|other| is_coming(own, other));
        let coming = encounter.and_then(|encounter| find(encounter.partner)).or(coming);
        self.coming_for = if coming.is_some() { self.coming_for + dt } else { 0.0 };
        self.open_for -= dt;
        let mut partner = before.and_then(|before| find(before.partner));
        if before.is_some_and(|before| before.phase == HugPhase::Closed) && hug.is_none() {
            // It opens its arms again only for someone who comes anew.
            (self.open_for, self.coming_for, self.is_inviting) = (PARTING, PATIENCE, false);
        } else if std::mem::take(&mut self.is_invitation_due) && hug.is_none() {
            partner = guest(own, bodies.iter(), content);
            (self.open_for, self.is_inviting) = (INVITATION, true);
        }
        let hesitation = HESITATION
            * (1.0 - settings.temperament.eagerness).powi(2)
            * f32::from(!settings.temperament.declines);
        if hug.is_some() || (self.coming_for > hesitation && self.coming_for < PATIENCE) {
            (partner, self.open_for) = (coming, self.open_for.max(LINGERING));
        }
        let Some(partner) = partner
            .filter(|partner| self.open_for > 0.0 && settings.respond && partner.allows_embrace(content))
        else {
            let invited = before.filter(|before| self.is_inviting && before.phase == HugPhase::Offered);
            events.extend(invited.map(|before| Event::InvitationLapsed { partner: before.partner }));
            (self.gestures, self.is_inviting, self.has_declined) = (None, false, false);
            return;
        };
        let phase = match hug {
            _ if settings.temperament.declines && !self.is_inviting => HugPhase::Declined,
            Some(_) => HugPhase::Closed,
            None => HugPhase::Offered,
        };
        if phase == HugPhase::Declined && !std::mem::replace(&mut self.has_declined, true) {
            events.push(Event::HugDeclined { partner: partner.id });
        }
        let arms = before.map_or([None; 2], |before| before.arms);
        let is_kept = before.is_some_and(|before| before.phase == HugPhase::Closed)
            || self.coming_for >= PATIENCE && !self.is_inviting;
        let sees = encounter.is_none_or(|encounter| encounter.style != Style::Behind) || hug.is_some();
        let mut request = HugRequest {
            arms: match phase {
                HugPhase::Declined => [None; 2],
                _ if is_kept && before.is_some() && (hug.is_none() || self.gestures.is_some()) => arms,
                _ if !sees => [None; 2],
                _ => ways(own, partner, encounter.map(|encounter| encounter.style), arms),
            },
            may_turn: encounter.is_none()
                && (self.is_inviting || (own.bearing_of(partner).abs() < TURNS_WITHIN && !is_kept)),
            is_closing: encounter
                .map_or(is_tentative, |encounter| encounter.phase == EncounterPhase::Closing),
            ..HugRequest::new(partner.id, phase)
        };
        match hug.filter(|_| phase == HugPhase::Closed) {
            Some(hug) => self.hold(
                &mut request,
                hug,
                before.map_or(0.0, |before| before.squeeze),
                settings,
                dt,
                events,
            ),
            None => self.gestures = None,
        }
        self.request = Some(request);
    }

    /// Withdraws an invitation.
    pub fn close_arms(&mut self) {
        (self.open_for, self.coming_for, self.is_inviting) = (0.0, PATIENCE, false);
    }

    fn hold(
        &mut self,
        request: &mut HugRequest,
        hug: &Encounter,
        squeeze: f32,
        settings: &HugSettings,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let temperament = &settings.temperament;
        self.random.take_if(|random| random.0 != settings.seed);
        let (_, random) = self.random.get_or_insert_with(|| (settings.seed, Rng::with_seed(settings.seed)));
        let gestures = self.gestures.get_or_insert_with(|| GestureScheduler::new(random, temperament));
        if hug.style != Style::Behind {
            let made = gestures.advance(hug.gestures.current, random, temperament, dt);
            events.extend(made.map(|gesture| Event::GestureMade { gesture, partner: hug.partner }));
        }
        let by_firmness = |range: Range<f32>| range.start + (range.end - range.start) * temperament.firmness;
        let wanted = (hug.pressure * by_firmness(MATCHED)).max(by_firmness(LEAST_SQUEEZE));
        let squeeze = (squeeze + (wanted - squeeze) * lag_step(SQUEEZE_LAG, dt)).max(LEAST_SQUEEZE.start);
        request.most_squeeze = HEADROOM * settings.max_squeeze_force;
        request.squeeze = squeeze.min(request.most_squeeze);
        request.gesture = gestures.current;
        [request.breath, request.sway] = [BREATH, SWAY].map(|period| (TAU * hug.time / period).sin());
    }
}
