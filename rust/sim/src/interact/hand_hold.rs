//! Hand in hand with a player, whoever has taken whose. Being led is the lead layer's.

use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, Leader};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Vec3, flat, move_toward, smoothstep};
use crate::physics::{BodyId, Clasp, Owner, World};
use crate::{Event, PartSet, Side};

/// A clasp pulls with at most this many newtons, which is well under what a player's hand has.
const CLASP_FORCE: f32 = 45.0;

/// In metres at size 1: it lets go of a hand that has been pulled the first distance from its own for this many seconds, or the second at all.
const STRAINED: f32 = 0.35;
const TORN_AWAY: f32 = 0.8;
const STRAIN_TIME: f32 = 1.0;

/// The fingers close this far, and the arm comes and goes in this many seconds.
const CURL: f32 = 0.55;
const BLEND_TIME: f32 = 0.35;

/// The arm reaches at most this share of its length, and swings by this share of the stride.
const MAX_EXTENSION: f32 = 0.97;
const SWING: f32 = 0.2;

/// While it leads, in arm lengths from its shoulder: it slows once their hand trails by the first, and waits at the second. Beyond the third it is led.
const TRAILING: [f32; 3] = [0.55, 1.1, 1.6];

/// Draws a character's palm and another body's together in the coming step.
pub(crate) fn clasp(
    world: &World,
    own: (&BodySnapshot, Side),
    other: (&BodySnapshot, Side),
    control: &mut ControlTarget,
) {
    let end = |(body, side): (&BodySnapshot, Side)| {
        let handle = body.handles[side.hand() as usize]?;
        let in_hand = Some(body.palm(side).point - body.palms[side as usize]).filter(|_| body.is_player);
        let pose = world.pose(handle);
        // A player's palm may have been carried on since the snapshot.
        Some((
            handle,
            in_hand.map_or(body.surface.hands[side as usize].palm, |offset| pose.rotation.inverse() * offset),
        ))
    };
    if let Some((own, other)) = end(own).zip(end(other)) {
        control.contacts.clasp(Clasp {
            parts: [own.0, other.0],
            anchors: [own.1, other.1],
            max_force: CLASP_FORCE,
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct JoinedHands {
    pub partner: BodyId,
    pub own: Side,
    pub theirs: Side,
}

#[derive(Default)]
pub struct HandHoldLayer {
    joined: Option<JoinedHands>,
    /// The player has closed their hand, so the hold lasts as long as that grip.
    is_gripped: bool,
    strained_for: f32,
    /// From 0 to 1 for each arm, and where its wrist last was to be, in the root's space.
    weights: [f32; 2],
    wrists: [Vec3; 2],
    /// The hands that are needed for something else.
    pub(super) busy: [bool; 2],
    /// It has a walk of its own to make.
    pub(super) leads: bool,
    pub(super) events: Vec<Event>,
}

impl HandHoldLayer {
    pub fn partner(&self) -> Option<BodyId> {
        self.joined.map(|joined| joined.partner)
    }

    pub(crate) fn joined(&self) -> Option<JoinedHands> {
        self.joined
    }

    /// Opens its own hand. A player's grip on that goes on.
    pub fn let_go(&mut self) {
        if !self.is_gripped {
            self.end();
        }
    }

    pub(super) fn end(&mut self) {
        self.events.extend(self.joined.take().map(|joined| Event::HandHoldEnded { partner: joined.partner }));
    }

    pub(super) fn begin(&mut self, joined: JoinedHands) {
        if self.joined.is_none() {
            (self.joined, self.is_gripped, self.strained_for) = (Some(joined), false, 0.0);
            self.events.push(Event::HandHoldStarted { partner: joined.partner });
        }
    }

    /// The arm by which a player whose hand it has taken leads it.
    pub(crate) fn leader(&self, bodies: &[BodySnapshot]) -> Option<(Side, Leader)> {
        let joined = self.joined.filter(|_| !self.is_gripped)?;
        let player = bodies.iter().find(|body| body.id == joined.partner)?;
        Some((joined.own, Leader { hand: player.palm_goals[joined.theirs as usize], eyes: player.eyes }))
    }

    fn follow(&mut self, tick: &LayerContext, own: &BodySnapshot) {
        let grips = |joined: &JoinedHands| {
            tick.body(joined.partner).is_some_and(|player| {
                player.grasps[joined.theirs as usize].held == Some(Owner::Part(own.id, joined.own.hand()))
            })
        };
        let pairs = tick.players().flat_map(|player| {
            Side::BOTH
                .into_iter()
                .flat_map(move |own| Side::BOTH.map(|theirs| JoinedHands { partner: player.id, own, theirs }))
        });
        if let Some(joined) =
            pairs.filter(grips).find(|joined| !self.busy[joined.own as usize] && tick.ragdoll.is_upright())
        {
            self.begin(joined);
        }
        let Some((joined, player)) =
            self.joined.and_then(|joined| Some((joined, tick.body(joined.partner)?)))
        else {
            return self.end();
        };
        let hand = player.palm_goals[joined.theirs as usize];
        let strain = hand.distance(own.palms[joined.own as usize]) / player.size;
        self.strained_for = if strain > STRAINED { self.strained_for + tick.dt } else { 0.0 };
        let was_gripped = std::mem::replace(&mut self.is_gripped, grips(&joined));
        let is_taken_back = was_gripped
            || strain > TORN_AWAY
            || self.strained_for > STRAIN_TIME
            || !player.allows_hand_at(hand)
            || player.grasps[joined.theirs as usize].held.is_some();
        if (!self.is_gripped && is_taken_back) || self.busy[joined.own as usize] || !tick.ragdoll.is_upright()
        {
            self.end();
        }
    }

    fn hold(&mut self, tick: &LayerContext, own: &BodySnapshot, control: &mut ControlTarget) -> Option<()> {
        let joined = self.joined?;
        let (player, side) = (tick.body(joined.partner)?, joined.own);
        if !self.is_gripped {
            clasp(tick.world, (own, side), (player, joined.theirs), control);
        }
        // Two arms that hang side by side would catch on each other, and on the other's hip.
        let theirs = joined.theirs.arm().into_iter().filter_map(|part| player.handles[part as usize]);
        control.contacts.pass_between(side.arm().map(|part| tick.ragdoll.handle(part)), theirs);
        let [shoulder, elbow, wrist] = side.arm().map(|part| own.frame(part).translation);
        let (length, hand) =
            (shoulder.distance(elbow) + elbow.distance(wrist), player.palm_goals[joined.theirs as usize]);
        let stride = (own.frame(side.other().foot()).translation - own.frame(side.foot()).translation)
            .project_onto_normalized(own.facing);
        let goal = hand + wrist - own.palms[side as usize] + stride * SWING * f32::from(own.is_stepping);
        self.wrists[side as usize] = own
            .root
            .inverse_transform_point(shoulder + (goal - shoulder).clamp_length_max(MAX_EXTENSION * length));
        let way = flat(hand - shoulder);
        let trailing =
            way.reject_from_normalized(own.facing).length().hypot(way.dot(own.facing).min(0.0)) / length;
        control.leading_pace =
            (self.leads && trailing < TRAILING[2]).then(|| smoothstep(TRAILING[1], TRAILING[0], trailing));
        Some(())
    }
}

impl Layer for HandHoldLayer {
    fn is_idle(&self) -> bool {
        self.joined.is_none() && self.weights == [0.0; 2] && self.events.is_empty()
    }

    fn apply(&mut self, tick: &LayerContext, control: &mut ControlTarget) {
        let Some(own) = tick.body(tick.ragdoll.id) else { return self.end() };
        self.follow(tick, own);
        self.hold(tick, own, control);
        for side in Side::BOTH {
            let is_held = self.joined.is_some_and(|joined| joined.own == side);
            let weight = &mut self.weights[side as usize];
            *weight = move_toward(*weight, f32::from(is_held), tick.dt / BLEND_TIME);
            if *weight > 0.0 {
                let mut pose = control.pose();
                let pole = pose.pole(side.arm()) - own.facing;
                pose.reach(side, control.root() * self.wrists[side as usize], pole);
                pose.curl_fingers(side, [CURL; 5], 1.0);
                control.blend(&pose, PartSet::of(side.arm()), smoothstep(0.0, 1.0, *weight));
            }
        }
    }
}
