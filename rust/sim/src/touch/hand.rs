//! Takes one hand round the other body to its zone, and presses it there.
//!
//! The hand travels in polar coordinates about the zone's part, on its own side of that part, so
//! that a reach for the back goes round the body and not through it.

use super::Refusal;
use super::zone::ZoneRay;
use crate::content::{ContactDef, Content, Elbow, Pick, ZoneDef};
use crate::math::{Pose, Quat, Vec3, align, perpendicular, smoothstep};
use crate::ragdoll::Blueprint;
use crate::rig::Posture;
use crate::world::{Figure, World};
use crate::{Part, Side};
use std::f32::consts::{FRAC_PI_2, PI};

/// How far the hand swings wide on its way, as a share of the arm's length.
const SWING_OUT: f32 = 0.22;

/// How far the shoulder goes with the hand, as a share of the arm's length.
const SHOULDER_TRAVEL: f32 = 0.1;

/// The share of its length that an arm spans at most when it has to bend round something.
const WRAPPED_SPAN: f32 = 0.95;

/// The sine of the steepest angle at which a forearm may come up to the surface from beneath its plane.
const MAX_DIP: f32 = 0.7;

/// How fast the hand's goal sinks under the surface for each newton that is missing, in m/s.
const PRESS_RATE: f32 = 0.01;

/// The range of that depth, in metres.
const PRESS_RANGE: [f32; 2] = [-0.06, 0.06];

/// Where the palm should lie, in the world.
#[derive(Clone, Copy)]
struct Goal {
    point: Vec3,
    normal: Vec3,
    /// The line that the hand goes round.
    centre: Vec3,
    axis: Vec3,
}

pub(super) struct Hand {
    pub side: Side,
    def: ContactDef,
    zone: ZoneDef,
    zone_side: Side,
    goal: Option<Goal>,
    /// How far the goal has been turned back round the part, toward the toucher, to be in reach.
    fallback: f32,
    /// By how many metres the arm was too short in the last tick. Negative with length to spare.
    shortfall: f32,
    press: f32,
}

impl Hand {
    /// Picks the hand and the zone's side. `taken` is a hand that another contact has.
    pub fn choose(
        def: &ContactDef,
        zone: &ZoneDef,
        taken: Option<Side>,
        world: &World,
        [own, partner]: [&Figure; 2],
    ) -> Result<Self, Refusal> {
        let point = |side| ZoneRay::new(zone, side, world, partner).map(|ray| ray.surface(0.0).0);
        let [Some(left), Some(right)] = Side::BOTH.map(point) else {
            return Err(Refusal::MissingZone { name: def.zone.clone() });
        };
        let span =
            |hand: Side, zone: Side| own.frame(hand.arm()[0]).translation.distance(zone.pick(left, right));
        let side = taken.map_or_else(
            || pick(def.hand, |hand| span(hand, pick(def.side, |zone| span(hand, zone)))),
            Side::other,
        );
        let zone_side = pick(def.side, |zone| span(side, zone));
        Ok(Self {
            side,
            def: def.clone(),
            zone: zone.clone(),
            zone_side,
            goal: None,
            fallback: 0.0,
            shortfall: 0.0,
            press: 0.0,
        })
    }

    /// Follows the zone, and works toward pressing on it with `force`.
    pub fn aim(&mut self, world: &World, [own, partner]: [&Figure; 2], force: Option<f32>, dt: f32) {
        /// Radians a second for each metre that the arm is short.
        const FALLBACK_RATE: f32 = 40.0;
        let Some(ray) = ZoneRay::new(&self.zone, self.zone_side, world, partner) else { return };
        let shoulder = own.frame(self.side.arm()[0]).translation - ray.origin;
        let round = angle_about(ray.axis, ray.direction, shoulder);
        self.fallback = (self.fallback + self.shortfall * FALLBACK_RATE * dt).min(round.abs() - 1.0).max(0.0);
        let (point, normal) = ray.surface(self.fallback * round.signum());
        self.goal = Some(Goal { point, normal, centre: ray.origin, axis: ray.axis });

        let pressing: f32 = self.contacts(world, own, partner).map(|(_, force)| force).sum();
        if let Some(force) = force.filter(|_| self.def.gap == 0.0) {
            self.press =
                (self.press + (force - pressing) * PRESS_RATE * dt).clamp(PRESS_RANGE[0], PRESS_RANGE[1]);
        }
    }

    /// The parts of this arm that touch the partner, other than on the arms unless the zone is there.
    fn contacts(&self, world: &World, own: &Figure, partner: &Figure) -> impl Iterator<Item = (Part, f32)> {
        let (arm, zone_is_on_arm) = (self.side.arm(), self.zone.part[0].is_arm());
        world.contacts_of(own.id).filter_map(move |(part, contact)| {
            let touched = contact.by.part_of(partner.id)?;
            (arm.contains(&part) && contact.is_touching() && touched.is_arm() == zone_is_on_arm)
                .then_some((part, contact.normal_force))
        })
    }

    /// Whether the hand has had to settle for a place well short of its zone.
    pub fn falls_short(&self) -> bool {
        /// In radians round the part.
        const WELL_SHORT: f32 = 0.15;
        self.fallback > WELL_SHORT
    }

    pub fn has_landed(&self, world: &World, [own, partner]: [&Figure; 2]) -> bool {
        /// A hand that a gap or its own forearm holds off has landed when it is this near, in metres.
        const NEAR: f32 = 0.04;
        let hand = self.side.hand();
        let hovers = |goal: Goal| {
            own.solid(world, hand).is_some_and(|solid| solid.distance_to(goal.point) < self.def.gap + NEAR)
        };
        self.contacts(world, own, partner).any(|(part, _)| part == hand) || self.goal.is_some_and(hovers)
    }

    pub fn apply(
        &mut self,
        posture: &mut Posture,
        blueprint: &Blueprint,
        content: &Content,
        own: &Figure,
        progress: f32,
    ) {
        let Some(goal) = self.goal else { return };
        let arm @ [upper, lower, hand] = self.side.arm();
        let clip = arm.map(|part| posture.joint_rotation(part));
        let length = (posture.humanoid.length(upper) + posture.humanoid.length(lower)) * blueprint.scale;
        // The chest may have been pushed off its target. The arm starts from where it really is.
        let chest = posture.part(Part::Chest);
        let goal = goal.moved(chest * own.frame(Part::Chest).inverse());
        let weight = smoothstep(0.0, 1.0, progress);

        let shoulder = posture.position(upper);
        posture.move_shoulder(
            self.side,
            shoulder + (goal.point - shoulder).normalize_or_zero() * SHOULDER_TRAVEL * length * weight,
        );
        let shoulder = posture.position(upper);
        let outward = chest.rotation * Vec3::X * self.side.sign();
        let pole = match self.def.elbow {
            Elbow::Out => outward + Vec3::NEG_Y * 0.6,
            Elbow::Down => outward * 0.3 + Vec3::NEG_Y,
        };
        // The fingers continue a forearm that comes from about here.
        let elbow = shoulder.midpoint(goal.point) + pole.normalize() * 0.3 * length;
        let rotation = align([Vec3::NEG_Y, hand.axis()], [-goal.normal, goal.point - elbow]);
        let landing =
            goal.point + goal.normal * (self.def.gap - self.press) - rotation * blueprint.palm(hand);

        let wrist = goal.path(posture.position(hand), landing, shoulder, weight, SWING_OUT * length);
        posture.reach(arm, wrist, posture.pole(arm).lerp(pole.normalize(), smoothstep(0.0, 0.6, progress)));
        // A forearm that comes from under the surface would have to pass through the body.
        let dip = (posture.position(hand) - posture.position(lower)).normalize_or_zero().dot(goal.normal);
        let too_steep = if progress >= 1.0 { (dip - MAX_DIP) * 0.2 * length } else { 0.0 };
        self.shortfall = (shoulder.distance(landing) - WRAPPED_SPAN * length).max(too_steep);
        let rotation =
            (posture.part(lower).rotation * clip[2]).slerp(rotation, smoothstep(0.3, 1.0, progress));
        posture.roll_forearm(self.side, rotation);
        for (part, clip) in arm.into_iter().zip(clip) {
            if part == hand {
                posture.set_rotation(hand, rotation);
            }
            let solved = posture.joint_rotation(part);
            let allowed = content.range(part).map_or(solved, |range| range.clamp(solved));
            posture.set_joint_rotation(part, clip.slerp(allowed, smoothstep(0.0, 0.3, progress)));
        }
        posture.curl_fingers(self.side, [self.def.grip; 5], smoothstep(0.0, 0.6, progress));
    }
}

impl Goal {
    fn moved(self, by: Pose) -> Self {
        Self {
            point: by * self.point,
            normal: by.rotation * self.normal,
            centre: by * self.centre,
            axis: by.rotation * self.axis,
        }
    }

    /// The point `weight` of the way from `from` to `to`, round the axis on the side of `shoulder`.
    fn path(&self, from: Vec3, to: Vec3, shoulder: Vec3, weight: f32, swing_out: f32) -> Vec3 {
        let near = perpendicular(shoulder - self.centre, self.axis);
        let polar = |point: Vec3| {
            let offset = point - self.centre;
            let height = offset.dot(self.axis);
            Vec3::new(angle_about(self.axis, near, offset), (offset - self.axis * height).length(), height)
        };
        let (from, to) = (polar(from), polar(to));
        let [angle, radius, height] = from.lerp(to, weight).to_array();
        let wide = swing_out * (PI * weight).sin() * ((to.x - from.x).abs() / FRAC_PI_2).min(1.0);
        self.centre + Quat::from_axis_angle(self.axis, angle) * near * (radius + wide) + self.axis * height
    }
}

/// The signed angle from `from` to `to` about the unit `axis`.
fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    let (from, to) = (perpendicular(from, axis), perpendicular(to, axis));
    from.cross(to).dot(axis).atan2(from.dot(to))
}

fn pick(pick: Pick, distance: impl Fn(Side) -> f32) -> Side {
    let near = if distance(Side::Left) < distance(Side::Right) { Side::Left } else { Side::Right };
    match pick {
        Pick::Near => near,
        Pick::Far => near.other(),
        Pick::Left => Side::Left,
        Pick::Right => Side::Right,
    }
}
