//! Scripted encounters of a player with a character that stands at the origin and faces +Z. The editor previews them, and
//! the benchmarks vary them by their seeds.

use crate::body::BodySnapshot;
use crate::body::player::Proportions;
use crate::body::surface::HullProxy;
use crate::core::math::{Pose, Quat, Vec3, align, between, flat, smoothstep, yaw_of};
use crate::interact::hug::Style;
use crate::{Part, Side};
use fastrand::Rng;
use std::f32::consts::{FRAC_PI_2, PI};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Full,
    /// It leans in, with a gap at the chest.
    Loose,
    OneArm,
    /// One hand is over a shoulder or round the neck.
    Hook,
    /// It faces the character's flank, or stands shoulder to shoulder.
    Flank,
    Abreast,
    Behind,
    Push,
    Punch,
    Handshake,
    HandOver,
    Pat,
    Shoulders,
    BumpPast,
    ArmsDown,
}

use Kind::*;
pub const HUGS: [Kind; 7] = [Full, Loose, OneArm, Hook, Flank, Abreast, Behind];
pub const OTHERS: [Kind; 8] = [Push, Punch, Handshake, HandOver, Pat, Shoulders, BumpPast, ArmsDown];

impl Kind {
    pub fn style(self) -> Option<Style> {
        match self {
            Full | Loose | Hook => Some(Style::Front),
            OneArm => Some(Style::OneArm),
            Flank | Abreast => Some(Style::Side),
            Behind => Some(Style::Behind),
            _ => None,
        }
    }
}

/// The character's trunk, in the script's space.
pub struct Trunk<'a> {
    centre: Vec3,
    /// The heights of its hips and its shoulders.
    heights: [f32; 2],
    hulls: [(&'a HullProxy, Pose); 3],
}

impl<'a> Trunk<'a> {
    /// `origin` is where the script's space lies in the world.
    pub fn of(body: &'a BodySnapshot, origin: Pose) -> Self {
        let frame = |part: Part| origin.inverse() * body.frame(part);
        let hulls = Part::TORSO.map(|part| (body.surface.hull_proxy(part), frame(part)));
        let heights = [Part::Hips, Part::LeftUpperArm].map(|part| frame(part).translation.y);
        Self { centre: flat(hulls[2].1 * hulls[2].0.centre), heights, hulls }
    }

    /// How far its surface is from the middle, at a height and in a direction.
    fn radius(&self, y: f32, outward: Vec3) -> f32 {
        /// In metres: the step of the search, and the radius above the trunk, which is a neck's.
        const STEP: f32 = 0.005;
        const NECK: f32 = 0.07;
        let is_inside = |radius: &f32| {
            let point = (self.centre + outward * *radius).with_y(y);
            self.hulls.iter().any(|(hull, frame)| hull.distance(frame.inverse_transform_point(point)) < 0.0)
        };
        (0..100).rev().map(|step| STEP * step as f32).find(is_inside).unwrap_or(NECK)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub eyes: Vec3,
    pub hands: [Vec3; 2],
}

impl Key {
    /// The rotation of a controller whose palm faces the character, with the fingers pointing away from the player.
    pub fn grip_rotation(&self, side: Side) -> Quat {
        let at = self.hands[side as usize];
        let (fingers, palm) = (at - self.eyes + Vec3::Y * 0.3, -flat(at));
        let hand = align([Vec3::NEG_Y, side.hand().axis()], [palm, fingers]);
        hand * Proportions::default().hand_frame(Pose::IDENTITY, side).rotation.inverse()
    }
}

/// In metres: a player's height, and how far a seat lowers them.
#[derive(Clone, Copy)]
pub struct Stature {
    pub height: f32,
    pub lowering: f32,
}

pub struct Script {
    pub height: f32,
    pub facing: Vec3,
    /// Each with the time at which it is reached.
    pub keys: Vec<(f32, Key)>,
    /// When the hands are where they are going, when they begin to leave, and when the arms are open.
    pub closed_at: f32,
    pub opened_at: f32,
    pub open_at: f32,
}

impl Script {
    pub fn at(&self, time: f32) -> Key {
        let next = self.keys.partition_point(|key| key.0 < time).clamp(1, self.keys.len() - 1);
        let [(begins, from), (ends, to)] = [self.keys[next - 1], self.keys[next]];
        let share =
            smoothstep(begins, ends, time).midpoint(((time - begins) / (ends - begins)).clamp(0.0, 1.0));
        Key {
            eyes: from.eyes.lerp(to.eyes, share),
            hands: [0, 1].map(|side| from.hands[side].lerp(to.hands[side], share)),
        }
    }

    pub fn head_rotation(&self) -> Quat {
        Quat::from_rotation_y(yaw_of(-self.facing))
    }

    pub fn length(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.0)
    }

    /// The player stands in front of the character, with this many metres between their trunks.
    pub fn standing(Stature { height, lowering }: Stature, trunk: &Trunk, gap: f32) -> Self {
        let facing = Vec3::NEG_Z;
        let key = Staging { trunk, size: height / 1.75, lowering, toward: facing, facing }.stand(gap);
        Self {
            height,
            facing,
            keys: vec![(0.0, key), (1.0, key)],
            closed_at: 0.0,
            opened_at: 0.0,
            open_at: 0.0,
        }
    }

    /// `hold` is the seconds for which a hug is held. Without a `stature`, the player stands, and has a random height.
    pub fn new(kind: Kind, stature: Option<Stature>, trunk: &Trunk, hold: f32, random: &mut Rng) -> Self {
        let (height, sign, pace) =
            (between(random, 1.2..2.0), if random.bool() { 1.0 } else { -1.0 }, between(random, 0.6..1.5));
        let Stature { height, lowering } = stature.unwrap_or(Stature { height, lowering: 0.0 });
        // A player bends their knees until their hands get to the character's shoulders.
        let lowering = stature.map_or(0.0, |_| lowering.max(0.5 * height - trunk.heights[1]));
        let bearing = match kind {
            Full | Loose | OneArm | Hook | Shoulders | Handshake | HandOver => between(random, -0.6..0.6),
            Flank | Abreast => sign * between(random, 1.35..1.85),
            Behind => PI + between(random, -0.5..0.5),
            Push | Punch | Pat | BumpPast | ArmsDown => between(random, -PI..PI),
        };
        let toward = -(Quat::from_rotation_y(bearing) * Vec3::Z);
        let facing =
            if kind == Abreast { Quat::from_rotation_y(sign * (FRAC_PI_2 - 0.3)) * toward } else { toward };
        let stage = Staging { trunk, size: height / 1.75, lowering, toward, facing };
        let (keys, closed) = if kind.style().is_some() {
            stage.hug(kind, sign, hold / pace, random)
        } else {
            stage.other(kind, sign, random)
        };
        let times = keys.into_iter().scan(0.0, |time, (seconds, key)| {
            *time += seconds * pace;
            Some((*time, key))
        });
        let keys: Vec<(f32, Key)> = times.collect();
        Self {
            height,
            facing,
            closed_at: keys[closed].0,
            opened_at: keys[closed + 1].0,
            open_at: keys[(closed + 3).min(keys.len() - 1)].0,
            keys,
        }
    }
}

struct Staging<'a> {
    trunk: &'a Trunk<'a>,
    size: f32,
    lowering: f32,
    toward: Vec3,
    facing: Vec3,
}

/// Each key with the seconds that it takes, and the index of the one at which the hands have arrived.
type Keys = (Vec<(f32, Key)>, usize);

impl Staging<'_> {
    /// Standing with the arms down and this gap between the two trunks.
    fn stand(&self, gap: f32) -> Key {
        let own = self.size * (0.11 + 0.06 * self.facing.cross(self.toward).length());
        let reach = [0.3, 0.7].map(|share| self.trunk.radius(self.height(share), -self.toward));
        let chest = self.trunk.centre - self.toward * (reach[0].max(reach[1]) + gap + own);
        let eyes = (chest + self.facing * 0.085 * self.size).with_y(1.63 * self.size - self.lowering);
        Key { eyes, hands: Side::BOTH.map(|side| self.own(eyes, side, [0.23, -0.8, -0.04])) }
    }

    /// Outward, up and forward from the eyes, on a body of 1.75 m.
    fn own(&self, eyes: Vec3, side: Side, [outward, up, forward]: [f32; 3]) -> Vec3 {
        eyes + (Vec3::Y.cross(self.facing) * outward * side.sign() + Vec3::Y * up + self.facing * forward)
            * self.size
    }

    /// From the character's hips, 0, to its shoulders, 1.
    fn height(&self, share: f32) -> f32 {
        self.trunk.heights[0] + share * (self.trunk.heights[1] - self.trunk.heights[0])
    }

    /// The point `off` the trunk at `angle` round it, or as near as the arm gets.
    fn on(&self, eyes: Vec3, side: Side, [angle, y, off]: [f32; 3]) -> Vec3 {
        let outward = Quat::from_rotation_y(-angle * side.sign()) * -self.toward;
        let point = (self.trunk.centre + outward * (self.trunk.radius(y, outward) + off)).with_y(y);
        self.own(eyes, side, [0.17, -0.22, -0.07]).move_towards(point, 0.68 * self.size)
    }

    /// A height on the character that suits the player's shoulder.
    fn comfortable(&self, below_shoulder: f32) -> f32 {
        ((1.41 - below_shoulder) * self.size - self.lowering).clamp(self.height(0.15), self.height(0.85))
    }

    fn hug(&self, kind: Kind, sign: f32, hold: f32, random: &mut Rng) -> Keys {
        let gap = if kind == Loose {
            between(random, 0.07..0.16) * self.size
        } else {
            between(random, -0.04..0.04)
        };
        let (far, mut near, depth) = (self.stand(0.9), self.stand(gap), between(random, 0.0..0.1));
        near.eyes += Vec3::Y.cross(self.facing) * between(random, -0.07..0.07);
        let lead = if sign > 0.0 { Side::Left } else { Side::Right };
        let [mut open, mut round, mut closed] = [near; 3];
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| !matches!(kind, OneArm | Abreast) || (side == lead) != (kind == Abreast))
        {
            let hooks = kind == Hook && side == lead && 1.7 * self.size > self.height(1.0);
            let y = if hooks { self.height(1.05) } else { self.comfortable(between(random, 0.0..0.3)) };
            let angle = if kind == Loose { between(random, 1.8..2.5) } else { between(random, 2.0..2.8) };
            let at = side as usize;
            open.hands[at] = self.on(near.eyes, side, [1.2, y, 0.33]);
            round.hands[at] = self.on(near.eyes, side, [1.85, y, between(random, 0.04..0.18)]);
            closed.hands[at] =
                self.on(near.eyes, side, [angle, y, 0.016 - if hooks { 0.3 * depth } else { depth }]);
        }
        let coming = Key {
            eyes: near.eyes - self.toward * 0.3,
            hands: open.hands.map(|hand| hand - self.toward * 0.3),
        };
        let keys = [
            (0.0, far),
            (0.2, far),
            (0.8, coming),
            (0.4, open),
            (0.25, round),
            (0.3, closed),
            (hold, closed),
            (0.18, round),
            (0.2, open),
            (0.5, coming),
            (0.6, far),
        ];
        (keys.into(), 5)
    }

    fn other(&self, kind: Kind, sign: f32, random: &mut Rng) -> Keys {
        let lead = if sign > 0.0 { Side::Left } else { Side::Right };
        let gap = self.size
            * match kind {
                Push | Punch => between(random, 0.2..0.45),
                Handshake | HandOver => between(random, 0.35..0.7),
                Pat | Shoulders => between(random, 0.28..0.4),
                _ => between(random, -0.03..0.06),
            };
        let (far, near) = (self.stand(gap + 0.6), self.stand(gap));
        if kind == BumpPast {
            let beside = Vec3::Y.cross(self.toward) * sign * between(random, 0.28..0.42);
            let swing = |index: usize| {
                let (shift, swing) =
                    (beside + self.toward * 0.45 * index as f32, [0.15, -0.15][index % 2] * self.size);
                (
                    0.55,
                    Key {
                        eyes: far.eyes + shift,
                        hands: [0, 1].map(|at| far.hands[at] + shift + self.toward * swing * [1.0, -1.0][at]),
                    },
                )
            };
            return ((0..6).map(swing).collect(), 3);
        }
        let [mut ready, mut done] = [near; 2];
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| matches!(kind, Push | Shoulders) || (side == lead && kind != ArmsDown))
        {
            ready.hands[side as usize] = self.own(near.eyes, side, [0.18, -0.35, 0.12]);
            let shoulder = self.height(1.0).min(1.75 * self.size);
            done.hands[side as usize] = match kind {
                Push => {
                    self.on(near.eyes, side, [0.6, self.comfortable(0.1), 0.0])
                        + self.toward * between(random, 0.05..0.3)
                }
                Punch => {
                    self.on(near.eyes, side, [0.2, self.comfortable(0.0) + between(random, -0.1..0.3), 0.0])
                        + self.toward * between(random, 0.0..0.25)
                }
                Shoulders => self.on(
                    near.eyes,
                    side,
                    [between(random, 1.2..1.6), shoulder, between(random, 0.0..0.05)],
                ),
                Pat => self.on(
                    near.eyes,
                    side,
                    [between(random, 0.2..1.7), shoulder - between(random, 0.0..0.2), 0.0],
                ),
                _ => self.own(
                    near.eyes,
                    side,
                    [0.03, between(random, -0.55..-0.4), 0.5 * gap / self.size + between(random, 0.0..0.1)],
                ),
            };
        }
        done.eyes += self.toward
            * if matches!(kind, Push | Punch) {
                between(random, 0.0..(gap - 0.17 * self.size).min(0.2))
            } else {
                0.0
            };
        let (quick, stay) = match kind {
            Punch => (0.15, 0.15),
            Push => (0.35, between(random, 0.2..1.2)),
            _ => (0.5, 0.5),
        };
        let mut keys = vec![(0.0, far), (0.9, near), (0.4, ready), (quick, done), (stay, done)];
        let mut lifted = done;
        lifted.hands[lead as usize] += Vec3::Y * if matches!(kind, Pat | Handshake) { 0.07 } else { 0.0 };
        keys.extend([(0.22, lifted), (0.22, done)].repeat(if matches!(kind, Push | Punch) { 0 } else { 3 }));
        keys.extend([(0.4, ready), (0.5, far)]);
        (keys, 3)
    }
}
