//! A hand that meets a player's. It goes to where theirs really is, and then clasps and shakes it, or slaps it.

use super::ReachingHand;
use crate::Side;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, RagdollView};
use crate::body::surface::SurfacePoint;
use crate::content::Motion;
use crate::core::math::{Vec3, lag_step, smoothstep};
use crate::interact::hand_hold::clasp;
use crate::interact::offered_hand::is_held_out;
use crate::interact::touch::TouchContext;
use crate::interact::touch::motion::HandMotion;
use crate::physics::Owner;
use std::f32::consts::TAU;

/// The goal follows their hand with this time constant, and goes back to the agreed place with the second, in seconds.
const FOLLOWING_LAG: f32 = 0.035;
const RETURN_LAG: f32 = 0.2;

/// It follows a hand that is within this many metres of the agreed place.
const RANGE: f32 = 0.5;

/// The palm turns to face theirs by at most this many radians.
const MAX_TURN: f32 = 0.5;

/// A raised hand's fingers point up, and inward by this tangent.
const FINGER_SLANT: f32 = 0.4;

/// From this progress of the reach on, it clasps a hand that is within the first distance, and keeps it within the second. In metres.
const CLOSING: f32 = 0.85;
const CLASPING: f32 = 0.08;
const PULLED_AWAY: f32 = 0.25;

/// Two palms have met within this many metres.
const MET: f32 = 0.035;

/// A shake goes this many metres up and down, this many times a second, and builds up over this many seconds.
const SHAKE: f32 = 0.035;
const SHAKE_RATE: f32 = 2.4;
const SHAKE_RAMP: f32 = 0.2;

/// In seconds: a slap gets to their palm, and one that has missed draws back and begins again.
const SLAP_TIME: f32 = 0.13;
const SLAP_CYCLE: [f32; 2] = [0.3, 0.5];

/// In metres: it aims this far beyond their palm, and rebounds this far.
const FOLLOW_THROUGH: f32 = 0.05;
const REBOUND: f32 = 0.06;

#[derive(Default)]
pub(in crate::interact::touch) struct Greeting {
    /// The hand that it goes to.
    pub met: Option<Side>,
    pub is_clasped: bool,
    /// Seconds since the slap began.
    slapping_for: f32,
}

impl ReachingHand {
    pub(super) fn greet(
        &mut self,
        context: &TouchContext,
        player: &BodySnapshot,
        agreed: SurfacePoint,
        held_for: f32,
    ) {
        let (own, dt) = (context.own, context.dt);
        self.goal.fingers = self
            .def
            .meets_high()
            .then(|| Vec3::Y + Vec3::Y.cross(agreed.normal) * FINGER_SLANT * self.side.sign());
        let distance = |side: Side| player.real_palm(side).point.distance(agreed.point);
        let is_offered = |side: &Side| is_held_out(own, player, *side) && distance(*side) < RANGE;
        let kept = self.greeting.met.filter(|side| self.greeting.is_clasped || is_offered(side));
        let nearest =
            || Side::BOTH.into_iter().filter(is_offered).min_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        self.greeting.met = kept.or_else(nearest);
        let Some(palm) = self.greeting.met.map(|side| player.real_palm(side)) else {
            self.gesture.lift *= 1.0 - lag_step(RETURN_LAG, dt);
            return self.goal.on = self.goal.on.lerp(agreed, lag_step(RETURN_LAG, dt));
        };
        let turn =
            agreed.normal.angle_between(palm.normal) * smoothstep(-0.2, 0.3, agreed.normal.dot(palm.normal));
        let shake = SHAKE
            * (TAU * SHAKE_RATE * held_for).sin()
            * smoothstep(0.0, SHAKE_RAMP, held_for)
            * f32::from(self.shakes());
        let wanted = SurfacePoint {
            point: palm.point + Vec3::Y * shake,
            normal: agreed.normal.rotate_towards(palm.normal, turn.min(MAX_TURN)),
        };
        self.goal.on = self.goal.on.lerp(wanted, lag_step(FOLLOWING_LAG, dt));
        if self.def.motion == Motion::Strike {
            self.gesture = HandMotion { lift: self.slap(held_for, dt), ..HandMotion::default() };
        }
    }

    fn shakes(&self) -> bool {
        self.greeting.is_clasped && self.def.motion == Motion::Squeeze
    }

    /// How far the palm is off theirs.
    fn slap(&mut self, held_for: f32, dt: f32) -> f32 {
        if held_for > 0.0 {
            return REBOUND * smoothstep(0.0, SLAP_CYCLE[0], held_for);
        }
        let time = (self.greeting.slapping_for + dt * f32::from(self.progress > CLOSING)) % SLAP_CYCLE[1];
        self.greeting.slapping_for = time;
        let lift = (self.def.strike * (1.0 - (time / SLAP_TIME).powi(2))).max(-FOLLOW_THROUGH);
        lift + (self.def.strike - lift) * smoothstep(SLAP_CYCLE[0], SLAP_CYCLE[1], time)
    }

    /// Takes hold of a hand that it meets low, for as long as it `may`.
    pub fn clasp_greeted(
        &mut self,
        context: &TouchContext,
        ragdoll: &RagdollView,
        may: bool,
        control: &mut ControlTarget,
    ) {
        let Some((player, side)) = context.partner.zip(self.greeting.met) else { return };
        let (own, theirs) = (
            self.side.arm().map(|part| ragdoll.handle(part)),
            side.arm().map(|part| player.handles[part as usize]),
        );
        if self.def.meets_high() {
            // A hand that swings up from below would knock their arm aside, so only the slap makes contact.
            let passed = if self.progress > CLOSING { &theirs[..2] } else { &theirs[..] };
            control.contacts.pass_between(own[1..].iter().copied(), passed.iter().flatten().copied());
            return;
        }
        // The fingers of two hands that slide into each other would catch.
        control.contacts.pass_between(own[1..].iter().copied(), theirs[1..].iter().flatten().copied());
        let distance = context.own.palm(self.side).point.distance(player.real_palm(side).point);
        self.greeting.is_clasped = may
            && self.progress > CLOSING
            && distance < if self.greeting.is_clasped { PULLED_AWAY } else { CLASPING };
        if self.greeting.is_clasped {
            clasp(context.world, (context.own, self.side), (player, side), control);
        }
    }

    pub(super) fn has_met(&self, context: &TouchContext, player: &BodySnapshot) -> bool {
        let palm = context.own.palm(self.side).point;
        let is_near = |side: Side, by: f32| player.palm(side).point.distance(palm) < by + self.def.gap;
        let touches = |side: Side| {
            let mut contacts = context.world.contacts_of(context.own.id);
            contacts.any(|(part, contact)| {
                part == self.side.hand()
                    && contact.by == Owner::Part(player.id, side.hand())
                    && contact.is_touching()
            })
        };
        Side::BOTH.into_iter().any(|side| {
            is_near(side, MET) || (self.def.meets_high() && touches(side) && is_near(side, CLASPING))
        })
    }
}
