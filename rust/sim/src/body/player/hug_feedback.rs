//! What a hug adds for the player: the partner's pressure and breath in the controllers, and arms that are drawn round them.

use super::Player;
use crate::body::BodySnapshot;
use crate::core::math::{Pose, Vec3, align, flat, lag_step, perpendicular, smoothstep};
use crate::physics::World;
use crate::{Part, Side};
use std::ops::Range;

/// Lighter forces, in newtons, are not felt.
const LEAST_FELT: f32 = 0.5;

/// The shares of the usual vibration that a steady hug has, and that a breath adds and takes.
const STEADY: f32 = 0.6;
const BREATH: f32 = 0.2;

/// A pat is the force on the torso above what it has been for this many seconds, and counts this many times over.
const PAT_LAG: f32 = 0.12;
const PAT_GAIN: f32 = 4.0;

/// How long a hug's effects take to come and go, in seconds.
const LAG: f32 = 0.12;

/// A palm is drawn on the body within the first of these distances, and where it is beyond the second, in metres.
const DRAWN_ON: Range<f32> = 0.035..0.08;

/// A character that the player hugs.
pub(crate) struct Hugged<'a> {
    pub body: &'a BodySnapshot,
    /// How far each of the player's arms goes round it, from 0 to 1.
    pub wraps: [f32; 2],
    /// From -1 to 1.
    pub breath: f32,
}

/// A clean pose for an arm in a hug.
#[derive(Clone, Copy, Default)]
pub(super) struct Wrap {
    pub weight: f32,
    /// The grip pose, and the way that the elbow points.
    pub palm: Pose,
    pub pole: Vec3,
}

#[derive(Default)]
pub(super) struct HugFeedback {
    pub wraps: [Wrap; 2],
    /// From 0 to 1 as a hug starts.
    weight: f32,
    breath: f32,
    /// With how many newtons others' arms press on the torso: now, and of late.
    held: [f32; 2],
    /// Likewise for remote players' hands, anywhere on the body and also outside a hug.
    patted: [f32; 2],
}

impl Player {
    pub(crate) fn feel_hugs<'a>(
        &mut self,
        world: &World,
        hugs: impl Iterator<Item = Hugged<'a>> + Clone,
        dt: f32,
    ) {
        let is_an_arm =
            |by: crate::physics::Owner| by.body().and_then(|body| by.part_of(body)).is_some_and(Part::is_arm);
        let on_torso = world
            .contacts_of(self.id)
            .filter(|(part, contact)| *part == Part::Chest && is_an_arm(contact.by));
        let held: f32 = on_torso.map(|(_, contact)| contact.normal_force).sum();
        let wraps = Side::BOTH.map(|side| {
            let hug = hugs.clone().max_by(|a, b| a.wraps[side as usize].total_cmp(&b.wraps[side as usize]));
            self.wrap(world, &hug.filter(|_| self.settings.eases_hug_arms)?, side)
        });
        let (hug_feedback, first) = (&mut self.hug_feedback, hugs.clone().next());
        hug_feedback.held =
            [held, hug_feedback.held[1] + (held - hug_feedback.held[1]) * lag_step(PAT_LAG, dt)];
        hug_feedback.weight += (f32::from(first.is_some()) - hug_feedback.weight) * lag_step(LAG, dt);
        hug_feedback.breath = first.map_or(0.0, |hug| hug.breath);
        for (wrap, wanted) in hug_feedback.wraps.iter_mut().zip(wraps) {
            let weight =
                wrap.weight + (wanted.map_or(0.0, |wanted| wanted.weight) - wrap.weight) * lag_step(LAG, dt);
            // A hull is faceted, and the palm should not click from one facet to the next.
            let step = if wrap.weight < 0.01 { 1.0 } else { lag_step(LAG / 3.0, dt) };
            let palm = wanted.map_or(wrap.palm, |wanted| wrap.palm.lerp(&wanted.palm, step));
            *wrap = Wrap { weight, palm, pole: wanted.map_or(wrap.pole, |wanted| wanted.pole) };
        }
    }

    pub(crate) fn feel_remote_hands(&mut self, force: f32, dt: f32) {
        let usual = self.hug_feedback.patted[1];
        self.hug_feedback.patted = [force, usual + (force - usual) * lag_step(PAT_LAG, dt)];
    }

    fn wrap(&self, world: &World, hug: &Hugged, side: Side) -> Option<Wrap> {
        let (palm, chest) =
            (world.pose(self.hands[side as usize].palm.handle).translation, world.pose(self.torso.handle));
        let axis = hug.body.axis_at(palm.y).with_y(palm.y);
        let outward = (palm - axis).try_normalize()?;
        let exits = hug.body.upper_body(world).filter_map(|solid| solid.exit(axis, outward));
        let (point, normal) = exits.max_by(|a, b| (a.0 - b.0).dot(outward).total_cmp(&0.0))?;
        let (normal, toward) =
            ((normal + outward).normalize_or(outward), flat(axis - chest.translation).normalize_or_zero());
        let aside = Vec3::Y.cross(toward) * side.sign();
        // The fingers go on round the body, and a little upward.
        let fingers =
            perpendicular(toward * aside.dot(normal) - aside * toward.dot(normal) + Vec3::Y * 0.25, normal);
        let hand = align([side.hand().axis(), Vec3::NEG_Y], [fingers, -normal]);
        let rotation = hand * self.proportions.hand_frame(Pose::IDENTITY, side).rotation.inverse();
        let position = point + normal * super::Proportions::PALM.x * self.proportions.size;
        let weight = smoothstep(0.3, 0.6, hug.wraps[side as usize])
            * smoothstep(DRAWN_ON.end, DRAWN_ON.start, position.distance(palm));
        Some(Wrap { weight, palm: Pose::from_parts(position, rotation), pole: aside - Vec3::Y * 0.35 })
    }

    /// How strongly a controller should vibrate, from 0 to 1. The root makes light touches noticeable.
    pub fn haptic_amplitude(&self, side: Side) -> f32 {
        let HugFeedback { weight, breath, held: [held, usual], patted, .. } = self.hug_feedback;
        let amplitude = |force: f32| {
            if force > LEAST_FELT { (force / self.settings.hand_max_force).min(1.0).sqrt() } else { 0.0 }
        };
        let steady = amplitude(self.hands[side as usize].felt_force + weight * usual / 2.0);
        let in_hug = (steady * (STEADY + BREATH * breath)).max(amplitude(PAT_GAIN * (held - usual)));
        let blow = self.hands[side as usize].blow.max(PAT_GAIN * (patted[0] - patted[1]));
        (steady + (in_hug - steady) * weight).max(amplitude(blow))
    }
}
