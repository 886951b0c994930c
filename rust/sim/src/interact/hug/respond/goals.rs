//! What the upper body has to do beside a player, as goals for its inverse kinematics: keep clear of their eyes, and in a hug come in.

use super::player_shape::PlayerShape;
use crate::body::USUAL_HEIGHT;
use crate::body::surface::BodySurface;
use crate::control::posing::UpperBodyIk;
use crate::core::math::{Vec3, flat, lag_step, smoothstep};
use crate::interact::touch::penetration::HUG_PENETRATION;
use crate::{Part, Side};

pub(super) const UPPER_BODY: [Part; 4] = [Part::Hips, Part::Spine, Part::Chest, Part::Head];

/// The hulls keep this far from the eyes, in metres: past the corners of a near plane at 5 cm.
pub(super) const EYE_ROOM: f32 = 0.095;

/// They make room this many seconds before the eyes get there, for speeds up to this many m/s.
const FORESIGHT: f32 = 0.3;
const MAX_SPEED: f32 = 1.5;

/// They make at most this many metres of room ahead of time, or it would flee from someone who is about to stop.
const MAX_FORESEEN: f32 = 0.16;

/// The middle of the head goes at most this many metres to the side of the eyes.
const MAX_ASIDE: f32 = 0.29;

/// The goals' weights. A miss of one metre at a weight of 1 is the unit of strain.
pub(super) const EYE_WEIGHT: f32 = 8.0;
const SOLID_WEIGHT: f32 = 3.0;
const ASIDE_WEIGHT: f32 = 2.0;

/// The side to which a head goes that is `offset` metres to the left of the partner's eyes.
pub(crate) fn head_side(offset: f32) -> Side {
    /// With the eyes this near to straight ahead, in metres, the head goes left, as most do.
    const LEFT_BIAS: f32 = 0.035;
    if offset > -LEFT_BIAS { Side::Left } else { Side::Right }
}

/// How a part of the upper body really stands to the eyes.
#[derive(Clone, Copy, Default)]
pub(super) struct PartClearance {
    /// In metres: its distance in the last tick, and how much nearer it is than its target.
    distance: Option<f32>,
    error: f32,
    /// How fast it comes nearer, in m/s.
    closing: f32,
}

pub(super) struct Goals<'a, 'b> {
    pub ik: &'a mut UpperBodyIk<'b>,
    pub surface: &'a BodySurface,
    pub player: &'a PlayerShape,
    /// The level direction from the character to the player.
    pub toward: Vec3,
}

impl Goals<'_, '_> {
    fn middle(&self, part: Part) -> Vec3 {
        self.ik.frame(part) * self.surface.hull_proxy(part).centre
    }

    /// The distance from a part's hull to a point, and the direction in which the part leaves that.
    fn distance(&self, part: Part, point: Vec3) -> (f32, Vec3) {
        let (frame, hull) = (self.ik.frame(part), self.surface.hull_proxy(part));
        let local = frame.inverse_transform_point(point);
        (hull.distance(local), frame.rotation * -hull.smooth_normal(local))
    }

    fn keep_off(&mut self, part: Part, point: Vec3, room: f32, weight: f32) {
        let (distance, away) = self.distance(part, point);
        self.ik.require(distance - room, self.ik.gradient(part, point, away), weight);
    }

    fn move_along(&mut self, part: Part, point: Vec3, direction: Vec3, surplus: f32, weight: f32) {
        self.ik.require(surplus, self.ik.gradient(part, point, direction), weight);
    }

    /// `actual` are the distances from the real hulls to the eyes. The head keeps `head_room` metres away.
    /// A player who `is_expected` is coming for a hug.
    pub fn clear_eyes(
        &mut self,
        actual: [f32; 4],
        clearances: &mut [PartClearance; 4],
        head_room: f32,
        is_expected: bool,
        dt: f32,
    ) {
        /// In seconds.
        const ERROR_LAG: f32 = 0.15;
        const CLOSING_LAG: f32 = 0.05;
        const BRAKING_TIME: f32 = 0.22;
        const ARRIVAL_TIME: f32 = 0.7;
        /// In metres.
        const ARRIVAL_ROOM: f32 = 0.06;
        const MIN_BRAKING: f32 = 0.05;
        /// A large body follows its target less closely. It keeps this much more room for each metre of height beyond the usual.
        const ROOM_PER_HEIGHT: f32 = 0.07;
        /// A direction counts as level while its vertical part is below this.
        const LEVEL: f32 = 0.6;
        let PlayerShape { eyes, velocity, skull, size, .. } = *self.player;
        let extra_room = ROOM_PER_HEIGHT * (self.surface.height - USUAL_HEIGHT).max(0.0);
        // Someone who comes for a hug goes on until the trunks meet, and no farther.
        let way_left = if is_expected { self.trunk_gap().max(0.0) } else { f32::MAX };
        let coming = |away: Vec3| (velocity.dot(away) * FORESIGHT).clamp(0.0, MAX_FORESEEN.min(way_left));
        let most_braking = MAX_FORESEEN.min(way_left + MIN_BRAKING);
        for ((part, actual), own) in UPPER_BODY.into_iter().zip(actual).zip(clearances) {
            let (distance, away) = self.distance(part, eyes);
            let closing = (own.distance.replace(actual).unwrap_or(actual) - actual) / dt;
            own.error += ((distance - actual).max(0.0) - own.error) * lag_step(ERROR_LAG, dt);
            own.closing += (closing.clamp(-MAX_SPEED, MAX_SPEED) - own.closing) * lag_step(CLOSING_LAG, dt);
            let room = if part == Part::Head { head_room } else { EYE_ROOM } + extra_room;
            // It does not duck under eyes that come at it.
            let away = away.with_y(away.y * smoothstep(LEVEL, 1.0, away.y.abs())).normalize_or(away);
            self.move_along(
                part,
                eyes,
                away,
                distance
                    - own.error
                    - coming(away).max((own.closing * BRAKING_TIME).min(most_braking))
                    - room,
                EYE_WEIGHT,
            );
        }
        for upper_arm in Side::BOTH.map(|side| side.arm()[0]) {
            let shoulder = self.ik.frame(upper_arm).translation;
            let (away, distance) = (shoulder - eyes).normalize_and_length();
            let room = EYE_ROOM + self.surface.hull_proxy(upper_arm).thickness() + coming(away);
            self.move_along(Part::Chest, shoulder, away, distance - room, EYE_WEIGHT);
        }
        // A large head starts on its way early.
        let arrival = (-velocity.dot(self.toward) * ARRIVAL_TIME).min(way_left);
        if is_expected && arrival > 0.0 {
            self.keep_off(Part::Head, eyes - self.toward * arrival, ARRIVAL_ROOM, EYE_WEIGHT);
        }
        self.keep_off(Part::Head, skull, PlayerShape::SKULL_RADIUS * size, SOLID_WEIGHT);
    }

    /// From its trunk, as the clip has that, to the player's.
    fn trunk_gap(&self) -> f32 {
        let gap = |part: Part| {
            let (middle, radius) = (self.middle(part), PlayerShape::TORSO_RADIUS * self.player.size);
            let posed = self.ik.posed_change(&self.ik.gradient(part, middle, self.toward));
            self.distance(part, self.player.core_near(middle)).0 - radius + posed
        };
        gap(Part::Spine).min(gap(Part::Chest))
    }

    /// The metres by which the middle of the head is to the left of the eyes.
    fn head_offset(&self) -> f32 {
        (self.middle(Part::Head) - self.player.eyes).dot(Vec3::Y.cross(self.toward))
    }

    /// The side that the eyes leave free of its spine, or that it has already taken its head to.
    pub fn head_side(&self) -> Side {
        let left = Vec3::Y.cross(self.toward);
        let moved = |part: Part| self.ik.posed_change(&self.ik.gradient(part, self.middle(part), left));
        head_side(
            (self.middle(Part::Spine) - self.player.eyes).dot(left) - moved(Part::Spine) + moved(Part::Head),
        )
    }

    /// From 0 to 1: how soon the head would come within its room of the eyes, if it went no way aside.
    pub fn crowding(&self) -> f32 {
        /// In metres.
        const RAMP: f32 = 0.1;
        let depth = self.surface.hull_proxy(Part::Head).half_extents().z;
        let head = self.middle(Part::Head);
        let posed = self.ik.posed_change(&self.ik.gradient(Part::Head, head, self.toward));
        let coming = (-self.player.velocity.dot(self.toward)).max(0.0) * 2.0 * FORESIGHT;
        smoothstep(
            EYE_ROOM + RAMP,
            EYE_ROOM,
            (self.player.eyes - head).dot(self.toward) + posed - depth - coming,
        )
    }

    /// Takes the head to one `side` of the eyes, by `share` of the way that it needs to pass them. One that is well above or
    /// below them needs less.
    pub fn pass_head(&mut self, side: Side, share: f32) {
        /// Beyond its room, in metres, which leaves some for swaying.
        const MARGIN: f32 = 0.02;
        /// As a share of the way.
        const LEAST: f32 = 0.4;
        let (head, outward) = (self.middle(Part::Head), Vec3::Y.cross(self.toward) * side.sign());
        let clear = self.surface.hull_proxy(Part::Head).half_extents() + EYE_ROOM + MARGIN;
        let below = ((self.player.eyes.y - head.y) / clear.y).max(0.0);
        let wanted = clear.x.min(MAX_ASIDE) * (1.0 - below.powi(2)).max(LEAST.powi(2)).sqrt();
        let gradient = self.ik.gradient(Part::Head, head, outward);
        let (offset, posed) = (self.head_offset() * side.sign(), self.ik.posed_change(&gradient));
        let wanted = wanted + (offset - posed - wanted).min(0.0) * (1.0 - share);
        self.ik.require(offset - wanted, gradient, ASIDE_WEIGHT * f32::from(share > 0.0));
    }

    /// Keeps the head from going toward the player, by the `weight`, on its way aside.
    pub fn hold_head_back(&mut self, weight: f32) {
        let gradient = self.ik.gradient(Part::Head, self.middle(Part::Head), -self.toward);
        self.ik.require(self.ik.posed_change(&gradient), gradient, weight);
    }

    /// Brings the chest to the player's by the `weight`, from 0 to 1, and no part through it.
    pub fn meet_chests(&mut self, weight: f32) {
        /// The chest aims this many metres into the player's, which presses with about 15 N.
        const PRESS: f32 = 0.02;
        const CHEST_WEIGHT: f32 = 0.7;
        let radius = PlayerShape::TORSO_RADIUS * self.player.size;
        for part in UPPER_BODY {
            let core = self.player.core_near(self.middle(part));
            let press = if part == Part::Head { PRESS + HUG_PENETRATION } else { PRESS };
            self.keep_off(part, core, radius - press, SOLID_WEIGHT * weight);
        }
        let core = self.player.core_near(self.middle(Part::Chest));
        let gap = self.distance(Part::Chest, core).0 - radius;
        self.move_along(
            Part::Chest,
            self.middle(Part::Chest),
            self.toward,
            -PRESS - gap,
            CHEST_WEIGHT * weight,
        );
    }

    /// An arm that is caught between the two trunks has sunk `depth` metres too far into the player's, at `point`. The chest makes room.
    pub fn free_arm(&mut self, point: Vec3, outward: Vec3, depth: f32) {
        /// The arm is squeezed from both sides, and both trunks give, so the chest has to go this many times as far.
        const EXAGGERATION: f32 = 5.0;
        self.move_along(Part::Chest, point, outward, -depth * EXAGGERATION, SOLID_WEIGHT);
    }

    /// Leans in from the hips, and brings the head level with the player's.
    pub fn lean_in(&mut self, weight: f32) {
        /// The median lean in 21 hugs of the SBU Kinect Interaction set, in radians.
        const LEAN: f32 = 0.105;
        /// In those hugs the head's joint is about this many metres ahead of the partner's eyes.
        const HEAD_AHEAD: f32 = 0.03;
        /// Beyond this lean it brings its hips along, unless it bends down to them.
        const MAX_LEAN: f32 = 0.18;
        const UPRIGHT_WEIGHT: f32 = 0.7;
        const LEAN_WEIGHT: f32 = 2.0;
        const HEAD_WEIGHT: f32 = 2.8;
        /// One who has to bend down gives up this share of that, or its hips would leave the player's hands.
        const BENT_RELIEF: f32 = 0.55;
        let [hips, head] = [Part::Hips, Part::Head].map(|part| self.ik.frame(part).translation);
        let gradient =
            self.ik.gradient(Part::Head, head, self.toward) - self.ik.gradient(Part::Hips, hips, self.toward);
        self.ik.require(
            (head - hips).dot(self.toward) - LEAN * head.distance(hips),
            gradient,
            LEAN_WEIGHT * weight,
        );
        let excess = (head - hips).dot(self.toward) - MAX_LEAN * head.distance(hips);
        self.ik.require(-excess, -gradient, UPRIGHT_WEIGHT * weight * (1.0 - self.head_above()));
        // A head that does not get over their shoulder goes onto their chest, and one that is too large to pass stays in front.
        let width = self.surface.hull_proxy(Part::Head).half_extents().x + EYE_ROOM;
        let passes = (1.0 - self.head_on_chest()) * smoothstep(MAX_ASIDE, 0.85 * MAX_ASIDE, width);
        self.move_along(
            Part::Head,
            head,
            self.toward,
            HEAD_AHEAD - (self.player.eyes - head).dot(self.toward),
            HEAD_WEIGHT * weight * passes * (1.0 - BENT_RELIEF * self.head_above()),
        );
    }

    /// From 0 to 1: whether the head is too low to pass over the player's shoulder.
    pub fn head_on_chest(&self) -> f32 {
        /// The head's joint is these many metres above the middle of the player's chest, at size 1.
        const ON_CHEST: f32 = 0.06;
        const OVER_SHOULDER: f32 = 0.15;
        let above = self.ik.frame(Part::Head).translation.y - self.player.torso.translation.y;
        smoothstep(OVER_SHOULDER, ON_CHEST, above / self.player.size)
    }

    /// From 0 to 1: whether it is so much taller that it has to bend.
    pub fn head_above(&self) -> f32 {
        let head = self.ik.frame(Part::Head).translation;
        let standing = head.y - self.ik.posed_change(&self.ik.gradient(Part::Head, head, Vec3::Y));
        smoothstep(0.05, 0.25, standing - self.player.eyes.y)
    }

    /// Brings the shoulders toward the height of the player's, and keeps the armpits above the hands that hold it.
    pub fn match_height(&mut self, weight: f32) {
        /// In metres at size 1: the player's shoulders above their chest's middle, and the difference that needs nothing done.
        const SHOULDERS: f32 = 0.125;
        const TOLERANCE: f32 = 0.11;
        /// As a share of the character's height.
        const ARMPIT: f32 = 0.07;
        const HEIGHT_WEIGHT: f32 = 0.8;
        /// The hips go back by at most this many metres, or they would leave the hands.
        const HIPS_BACK: f32 = 0.03;
        const HIPS_WEIGHT: f32 = 1.0;
        let [left, right] = Side::BOTH.map(|side| self.ik.frame(side.arm()[0]).translation);
        let (shoulders, player) = (left.midpoint(right), self.player);
        let theirs = player.torso.translation.y + SHOULDERS * player.size;
        let armpits = player.palms[0].y.max(player.palms[1].y).min(theirs) + ARMPIT * self.surface.height;
        let above = shoulders.y - armpits.max(theirs + TOLERANCE);
        self.move_along(Part::Chest, shoulders, Vec3::NEG_Y, -above, HEIGHT_WEIGHT * weight);
        let forward = self.ik.gradient(Part::Hips, self.middle(Part::Hips), self.toward);
        self.ik.require(self.ik.posed_change(&forward) + HIPS_BACK, forward, HIPS_WEIGHT * weight);
        let rise = self.ik.gradient(Part::Hips, flat(self.ik.frame(Part::Hips).translation), Vec3::Y);
        self.ik.require(shoulders.y - theirs + TOLERANCE, rise, HEIGHT_WEIGHT * weight);
    }

    /// It does not step out of the player's arms to one side.
    pub fn stay_in_front(&mut self, weight: f32) {
        /// The middles of the two trunks are at most this many metres to the side of each other, at size 1.
        const MAX_OFFSET: f32 = 0.11;
        const CENTRING_WEIGHT: f32 = 3.0;
        let (middle, left) = (self.middle(Part::Spine), Vec3::Y.cross(self.toward));
        let (offset, most) =
            ((middle - self.player.torso.translation).dot(left), MAX_OFFSET * self.player.size);
        for sign in [-1.0, 1.0] {
            self.move_along(Part::Spine, middle, left * sign, most + offset * sign, CENTRING_WEIGHT * weight);
        }
    }

    /// It does not lean out of the hands on its back. `nearest` is the least that each has been from the trunk in this hug.
    pub fn stay_in_hands(&mut self, nearest: &mut [Option<f32>; 2], weight: f32) {
        /// A controller presses lightly once it is this many metres inside the hull.
        const DEPTH: f32 = 0.02;
        const HANDS_WEIGHT: f32 = 3.5;
        for (palm, nearest) in self.player.palms.into_iter().zip(nearest) {
            let distances = Part::TORSO.map(|part| (part, self.distance(part, palm).0));
            let Some((part, distance)) = distances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)) else {
                continue;
            };
            let nearest = *nearest.insert(nearest.map_or(distance, |nearest| nearest.min(distance)));
            let gradient = self.ik.gradient(part, palm, -self.toward);
            let allowed = (distance + self.ik.posed_change(&gradient)).max(nearest).max(-DEPTH);
            let is_behind = smoothstep(0.0, 0.05, (self.middle(part) - palm).dot(self.toward));
            self.ik.require(allowed - distance, gradient, HANDS_WEIGHT * is_behind * weight);
        }
    }
}
