//! What each contact of a touch aims at, before it is known where the body will stand.

use super::super::Refusal;
use super::super::prop::PropAim;
use crate::animation::Frames;
use crate::body::BodySnapshot;
use crate::body::surface::{SkinAnchor, SurfacePoint, ZoneRay};
use crate::content::{ContactDef, Content, SideChoice, TouchDef};
use crate::control::posing::{ArmSolver, PalmGoal};
use crate::core::math::{Quat, Vec3, flat, smoothstep};
use crate::interact::offered_hand::is_held_out;
use crate::{Part, Side};

/// A hand that goes round a body may settle for a place this many radians short of its zone.
pub(in crate::interact::touch) const WRAP_STEP: f32 = 0.3;

/// The hands of one who embraces from behind are turned this many radians toward the flanks.
const FLANKING: f32 = 0.6;

#[derive(Clone, Copy)]
pub(in crate::interact::touch) struct ZoneAim {
    pub ray: ZoneRay,
    pub spot: SkinAnchor,
    pub side: Side,
    /// In the part's space: the zone, and a step short of it.
    local: [SurfacePoint; 2],
    short: SkinAnchor,
    /// Which way a hand that falls short slides: 1 toward the zone's own side, and -1 back across the body.
    wrap: f32,
    /// Whether a hand has to go round the body to get there.
    pub wraps: bool,
}

#[derive(Clone)]
pub(in crate::interact::touch) enum Aim {
    /// Two, if the side depends on where the body stands.
    Zone(Vec<ZoneAim>),
    /// Where a player holds their hand out, or else halfway to the other's hand.
    Meet(Option<Vec3>),
    /// A palm's place that is settled already, for each side.
    Fixed([Option<PalmGoal>; 2]),
    Prop(PropAim),
}

#[derive(Clone)]
pub(in crate::interact::touch) struct ContactGoal {
    pub def: ContactDef,
    pub aim: Aim,
}

pub(in crate::interact::touch) fn pick(pick: SideChoice, distance: impl Fn(Side) -> f32) -> Side {
    let near = || if distance(Side::Left) < distance(Side::Right) - 1e-3 { Side::Left } else { Side::Right };
    match pick {
        SideChoice::Near => near(),
        SideChoice::Far => near().other(),
        SideChoice::Left => Side::Left,
        SideChoice::Right => Side::Right,
    }
}

impl ZoneAim {
    /// Finds a zone on `body`. `wrap` is the way that a hand slides if it falls short, or 0 if it does not.
    /// `turn` is in radians about the body.
    pub fn find(
        name: &str,
        side: Side,
        wrap: f32,
        turn: f32,
        content: &Content,
        body: &BodySnapshot,
    ) -> Result<Self, Refusal> {
        /// A zone is on the back if the cosine between its direction and the body's forward is below this.
        const BACK_COSINE: f32 = -0.3;
        let ray = body.surface.ray(body.zone_named(name, content)?, side);
        let ray =
            body.surface.clear_of_trunk(ray.ok_or_else(|| Refusal::MissingZone { name: name.to_owned() })?);
        let hips = body.surface.frame(Part::Hips).rotation;
        let wraps = wrap != 0.0 && ray.part.is_torso() && ray.direction.dot(hips * Vec3::Z) < BACK_COSINE;
        // The front is taken, so the hands of one who comes from behind stay on the flanks.
        let turn = if turn == 0.0 { 0.0 } else { turn - FLANKING * wrap * side.sign() };
        let ray = if wraps { ray.turned(Quat::from_axis_angle(hips * Vec3::Y, turn)) } else { ray };
        Ok(Self::along(ray, side, if wraps { wrap } else { 0.0 }, body))
    }

    fn along(ray: ZoneRay, side: Side, wrap: f32, body: &BodySnapshot) -> Self {
        let (spot, wraps) = (body.surface.spot(ray), wrap != 0.0);
        let mut aim =
            Self { ray, spot, short: spot, wrap, wraps, side, local: [body.surface_point(&spot); 2] };
        if wraps {
            aim.short = body.surface.spot(aim.wrapped(body, WRAP_STEP));
        }
        aim.refresh(body);
        aim
    }

    /// The place on the far side of the partner's torso for the arm on `side`, as near to `height` as there is one.
    pub fn round(side: Side, height: f32, own: &BodySnapshot, partner: &BodySnapshot) -> Self {
        /// The hand lies between these shares of the way from the waist to the shoulders.
        const LOWEST_SHARE: f32 = 0.25;
        const HIGHEST_SHARE: f32 = 0.75;
        /// Each hand lies this many radians from straight behind, so that the two hands do not meet.
        const APART: f32 = 0.4;
        /// An arm that comes from well above their shoulders would cross their head, so its hand stays this many radians nearer the flank.
        const FLANKING_FROM_ABOVE: f32 = 0.8;
        const ABOVE: [f32; 2] = [0.22, 0.45];
        /// A hand goes at most this many arm lengths above its shoulder.
        const MAX_RISE: f32 = 0.35;
        let [low, high] = [[Part::Hips, Part::Spine], [Part::LeftUpperArm, Part::RightUpperArm]]
            .map(|parts| partner.frame(parts[0]).translation.midpoint(partner.frame(parts[1]).translation));
        // A short body reaches up to the waist, and one that cannot does with the hips or a thigh.
        let [shoulder, elbow, wrist] = side.arm().map(|part| own.frame(part).translation);
        let highest = shoulder.y + MAX_RISE * (shoulder.distance(elbow) + elbow.distance(wrist));
        let share = |height: f32| (height - low.y) / (high.y - low.y).max(1e-3);
        let share = share(height).clamp(LOWEST_SHARE, HIGHEST_SHARE).min(share(highest));
        let left = Vec3::Y.cross(own.toward(partner)) * side.sign();
        let thighs = Side::BOTH.map(|side| side.leg().map(|part| partner.frame(part).translation));
        let thigh = if (thighs[0][0] - thighs[1][0]).dot(left) > 0.0 { Side::Left } else { Side::Right };
        let (part, origin) = match low.lerp(high, share) {
            origin if origin.y > partner.frame(Part::Chest).translation.y => (Part::Chest, origin),
            origin if share > 0.0 => (Part::Spine, origin),
            origin if origin.y > thighs[0][0].y => (Part::Hips, origin),
            origin => {
                let [hip, knee, _] = thighs[thigh as usize];
                (thigh.leg()[0], hip.lerp(knee, ((hip.y - origin.y) / hip.distance(knee)).clamp(0.0, 1.0)))
            }
        };
        let away = flat(partner.frame(Part::Chest).translation - own.frame(Part::Chest).translation)
            .normalize_or(Vec3::Z);
        let apart = APART + FLANKING_FROM_ABOVE * smoothstep(ABOVE[0], ABOVE[1], shoulder.y - high.y);
        let to_standing = partner.surface.frame(part) * partner.frame(part).inverse();
        let direction = flat(to_standing.rotation * Quat::from_rotation_y(apart * side.sign()) * away)
            .normalize_or(Vec3::Z);
        Self::along(ZoneRay { part, origin: to_standing * origin, direction }, side.other(), 1.0, partner)
    }

    fn refresh(&mut self, body: &BodySnapshot) {
        self.local = [self.spot, self.short]
            .map(|spot| body.surface_point(&spot).moved(body.frame(self.ray.part).inverse()));
    }

    /// The ray, turned round the body toward the arm that reaches for it.
    pub fn wrapped(&self, body: &BodySnapshot, radians: f32) -> ZoneRay {
        let up = body.surface.frame(Part::Hips).rotation * Vec3::Y;
        self.ray.turned(Quat::from_axis_angle(up, -radians * self.wrap * self.side.sign()))
    }

    pub fn surface_point(&self, frames: &Frames, falls_short: bool) -> SurfacePoint {
        self.local[usize::from(falls_short)].moved(frames[self.ray.part as usize])
    }
}

impl ContactGoal {
    pub fn of(
        touch: &TouchDef,
        def: &ContactDef,
        content: &Content,
        own: &BodySnapshot,
        partner: &BodySnapshot,
        turn: f32,
    ) -> Result<Self, Refusal> {
        if def.meets && !def.is_mouth {
            return Ok(Self::meet(def, own, partner));
        }
        let name = if def.meets { "lips" } else { &def.zone };
        let wrap = touch.close.map_or(0.0, |_| if def.side == SideChoice::Far { -1.0 } else { 1.0 });
        let find = |side| ZoneAim::find(name, side, wrap, turn, content, partner);
        let mut sides = match def.side {
            _ if partner.zone_named(name, content).is_ok_and(|zone| !zone.is_paired()) => {
                vec![find(Side::Left)?]
            }
            SideChoice::Left => vec![find(Side::Left)?],
            SideChoice::Right => vec![find(Side::Right)?],
            SideChoice::Near | SideChoice::Far => vec![find(Side::Left)?, find(Side::Right)?],
        };
        if sides.len() == 2 && touch.contacts.len() == 1 {
            let distance = |side: Side| {
                flat(sides[side as usize].surface_point(&partner.frames, false).point - own.place.centre)
                    .length()
            };
            sides = vec![sides[pick(def.side, distance) as usize]];
        }
        Ok(Self { def: def.clone(), aim: Aim::Zone(sides) })
    }

    /// A left hand that is offered alone is shaken with the left.
    fn meet(def: &ContactDef, own: &BodySnapshot, partner: &BodySnapshot) -> Self {
        let usual = def.hand.side().unwrap_or(Side::Right);
        let offered = [usual, usual.other()].into_iter().find(|&side| is_held_out(own, partner, side));
        let hand = offered.filter(|_| def.hand.side().is_some()).map_or(def.hand, SideChoice::from);
        Self {
            def: ContactDef { hand, ..def.clone() },
            aim: Aim::Meet(offered.map(|side| partner.real_palm(side).point)),
        }
    }

    /// Takes note of how the skin lies now, and of where an offered hand is.
    pub fn refresh(&mut self, own: &BodySnapshot, partner: &BodySnapshot) {
        match &mut self.aim {
            Aim::Zone(sides) => sides.iter_mut().for_each(|zone| zone.refresh(partner)),
            Aim::Meet(_) => *self = Self::meet(&self.def, own, partner),
            Aim::Fixed(_) | Aim::Prop(_) => {}
        }
    }

    /// The zone for a hand whose shoulder is at `from`.
    pub fn zone(&self, from: Vec3, partner: &Frames) -> Option<&ZoneAim> {
        let Aim::Zone(sides) = &self.aim else { return None };
        let [left, right] = &sides[..] else { return sides.first() };
        let distance = |side: Side| side.pick(left, right).surface_point(partner, false).point.distance(from);
        Some(pick(self.def.side, distance).pick(left, right))
    }

    /// The other's hand that meets this one.
    pub fn met_by(&self, side: Side) -> Side {
        if matches!(self.def.hand, SideChoice::Left | SideChoice::Right) || !self.def.meets_high() {
            side
        } else {
            side.other()
        }
    }

    /// Roughly where it is, whichever hand goes there. `from` is the toucher's chest.
    pub fn about(&self, from: Vec3, partner: &Frames) -> SurfacePoint {
        /// Hands meet roughly this many metres in front of the partner's chest.
        const MEETING_DISTANCE: f32 = 0.33;
        let chest = partner[Part::Chest as usize];
        match &self.aim {
            Aim::Zone(_) => self.zone(from, partner).map(|zone| zone.surface_point(partner, false)),
            Aim::Meet(Some(point)) => Some(SurfacePoint { point: *point, normal: chest.rotation * Vec3::Z }),
            Aim::Meet(None) => {
                Some(SurfacePoint { point: Vec3::Z * MEETING_DISTANCE, normal: Vec3::Z }.moved(chest))
            }
            Aim::Fixed(goals) => {
                goals.iter().flatten().next().map(|goal| SurfacePoint { normal: Vec3::Y, ..goal.on })
            }
            Aim::Prop(prop) => Some(SurfacePoint { point: prop.centre(), normal: Vec3::Y }),
        }
        .unwrap_or(SurfacePoint { point: chest.translation, normal: Vec3::Y })
    }

    /// Where this arm's palm is to go.
    pub fn goal(&self, arm: &ArmSolver, partner: &Frames, falls_short: bool) -> Option<PalmGoal> {
        let mut goal = match &self.aim {
            Aim::Zone(_) => PalmGoal {
                on: self.zone(arm.shoulder, partner)?.surface_point(partner, falls_short),
                fingers: None,
            },
            Aim::Meet(_) => {
                PalmGoal { on: self.meeting(arm.side, arm.shoulder, arm.length(), partner), fingers: None }
            }
            Aim::Fixed(goals) => goals[arm.side as usize]?,
            Aim::Prop(prop) => prop.goal(arm)?,
        };
        goal.on.point += goal.on.normal * self.def.gap;
        Some(goal)
    }

    /// Where the hand of an arm with this shoulder and length meets the other's.
    pub fn meeting(&self, side: Side, from: Vec3, length: f32, partner: &Frames) -> SurfacePoint {
        /// A high meeting is preferably, and at most, these many arm lengths above the shoulders.
        const HIGH_RISE: f32 = 0.3;
        const MAX_HIGH_RISE: f32 = 0.5;
        /// A low meeting is preferably, and at most, these many arm lengths below the shoulders.
        const LOW_DROP: f32 = 0.58;
        const MAX_LOW_DROP: f32 = 0.75;
        /// The palms' slope is this multiple of the shoulders' difference in height over both arms' lengths,
        /// up to a cap.
        const SLOPE_GAIN: f32 = 1.3;
        const MAX_SLOPE: f32 = 0.6;
        /// A palm is taken to reach this multiple of the arm's length.
        const PALM_REACH: f32 = 1.05;
        let [shoulder, elbow, wrist] = self.met_by(side).arm().map(|part| partner[part as usize].translation);
        let lengths = [length, shoulder.distance(elbow) + elbow.distance(wrist)];
        let toward = flat(shoulder - from).normalize_or(Vec3::Z);
        let heights = |share: f32| [from.y + share * lengths[0], shoulder.y + share * lengths[1]];
        let (height, normal) = if self.def.meets_high() {
            let ([own, other], [own_most, other_most]) = (heights(HIGH_RISE), heights(MAX_HIGH_RISE));
            // The taller one's palm faces down a little, which spares both wrists.
            let slope =
                (SLOPE_GAIN * (shoulder.y - from.y) / (lengths[0] + lengths[1])).clamp(-MAX_SLOPE, MAX_SLOPE);
            (own.midpoint(other).min(own_most).min(other_most), -(toward + Vec3::Y * slope).normalize())
        } else {
            let ([own, other], [own_least, other_least]) = (heights(-LOW_DROP), heights(-MAX_LOW_DROP));
            (own.midpoint(other).max(own_least).max(other_least), Vec3::Y.cross(toward) * side.sign())
        };
        if let Aim::Meet(Some(point)) = self.aim {
            let toward = flat(point - from).normalize_or(toward).midpoint(toward).normalize_or(toward);
            let normal = if self.def.meets_high() { -toward } else { Vec3::Y.cross(toward) * side.sign() };
            return SurfacePoint { point, normal };
        }
        // Each comes as far as it can at that height.
        let [own, other] = [0, 1].map(|index| {
            ((PALM_REACH * lengths[index]).powi(2) - (height - heights(0.0)[index]).powi(2)).max(1e-3).sqrt()
        });
        SurfacePoint { point: from.lerp(shoulder, own / (own + other)).with_y(height), normal }
    }
}
