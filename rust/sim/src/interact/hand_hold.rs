//! Hand in hand with a player, whoever has taken whose. Being led is the lead layer's.

use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, Leader};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Pose, Vec3, flat, move_toward, smoothstep};
use crate::core::velocity_estimate::VelocityEstimate;
use crate::physics::{BodyId, Clasp, Owner, World};
use crate::{Event, PartSet, Side};

/// A clasp pulls with at most this many newtons, which keeps the player's simulated hand in the character's.
const CLASP_FORCE: f32 = 100.0;

/// It lets go of a hand that is pulled from its own by the first of each, in metres at size 1, for the second, in seconds: while
/// the player stands, while they walk, and at once.
const STRAINS: [[f32; 2]; 3] = [[0.3, 1.0], [0.75, 2.0], [1.35, 0.0]];

/// In m/s: the player walks above the first, and snatches their hand away above the second, against their chest.
const WALKING: f32 = 0.2;
const SNATCHING: f32 = 1.6;

/// The fingers close this far, and the arm comes and goes in this many seconds.
const CURL: f32 = 0.55;
const BLEND_TIME: f32 = 0.35;

/// The arm reaches at most this share of its length, and swings by this share of the stride.
const MAX_EXTENSION: f32 = 0.97;
const SWING: f32 = 0.2;

/// While it leads, it goes at most this many m/s faster than the player.
const URGING: f32 = 0.55;

/// It slows once their hand trails its shoulder by the first of these arm lengths, and waits at the second.
const TRAILING: [f32; 2] = [0.45, 1.0];

/// Their hand may be this many arm lengths to the side for nothing.
const SIDEWAYS_PLAY: f32 = 0.6;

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
    strained_for: [f32; STRAINS.len()],
    /// Of the player's eyes in the world, and of their hand outward and up from those, which no turn of the body adds to.
    velocities: [VelocityEstimate<BodyId>; 2],
    player_speed: f32,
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
            (self.joined, self.is_gripped, self.strained_for) = (Some(joined), false, Default::default());
            self.velocities = Default::default();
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
        let points =
            [flat(player.eyes), Vec3::new(flat(hand - player.eyes).length(), hand.y - player.eyes.y, 0.0)];
        let [speed, hand_speed] =
            [0, 1].map(|at| self.velocities[at].follow(Some((player.id, points[at])), tick.dt).length());
        let counts = [speed < WALKING && !self.leads, true, true];
        self.strained_for = [0, 1, 2]
            .map(|at| (self.strained_for[at] + tick.dt) * f32::from(counts[at] && strain > STRAINS[at][0]));
        self.player_speed = speed;
        let was_gripped = std::mem::replace(&mut self.is_gripped, grips(&joined));
        let is_taken_back = was_gripped
            || hand_speed > SNATCHING
            || self.strained_for.iter().zip(STRAINS).any(|(seconds, strain)| *seconds > strain[1])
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
        // The two forearms lie along each other.
        let theirs = joined.theirs.arm().into_iter().skip(1).filter_map(|part| player.handles[part as usize]);
        control
            .contacts
            .pass_between(side.arm().into_iter().skip(1).map(|part| tick.ragdoll.handle(part)), theirs);
        let [shoulder, elbow, wrist] = side.arm().map(|part| own.frame(part).translation);
        let (length, hand) =
            (shoulder.distance(elbow) + elbow.distance(wrist), player.palm_goals[joined.theirs as usize]);
        let stride = (own.frame(side.other().foot()).translation - own.frame(side.foot()).translation)
            .project_onto_normalized(own.facing);
        let goal = hand + wrist - own.palms[side as usize] + stride * SWING * f32::from(own.is_stepping);
        self.wrists[side as usize] = own
            .root
            .inverse_transform_point(shoulder + (goal - shoulder).clamp_length_max(MAX_EXTENSION * length));
        control.is_steadied |= self.player_speed > WALKING;
        let way = flat(hand - shoulder);
        let aside = (way.reject_from_normalized(own.facing).length() / length - SIDEWAYS_PLAY).max(0.0);
        let trailing = aside.hypot(way.dot(own.facing).min(0.0) / length);
        control.leading_speed =
            self.leads.then(|| (self.player_speed + URGING) * smoothstep(TRAILING[1], TRAILING[0], trailing));
        Some(())
    }
}

impl Layer for HandHoldLayer {
    fn is_idle(&self) -> bool {
        self.joined.is_none() && self.weights == [0.0; 2] && self.events.is_empty()
    }

    fn shift(&mut self, by: Pose) {
        self.velocities[0].shift(by);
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
                // A grip draws the arm along by itself.
                if !self.is_gripped {
                    pose.reach(side, control.root() * self.wrists[side as usize], pole);
                }
                pose.curl_fingers(side, [CURL; 5], 1.0);
                control.blend(&pose, PartSet::of(side.arm()), smoothstep(0.0, 1.0, *weight));
            }
        }
    }
}
