//! Follows each hand that is on a character, from its landing to its leaving.

use super::classifier::{GestureClassifier, HandSample, Pressing};
use crate::body::BodySnapshot;
use crate::content::TouchGesture;
use crate::core::math::{Vec3, flat, lag_step};
use crate::physics::{BodyId, Owner, World};
use crate::{Part, Side};

/// A hand that has been off for this long, in seconds, lands anew. Each pat counts, and no bounce does.
const OFF_TIME: f32 = 0.12;

/// A hand is followed within this many metres of the chest, at size 1, so that its speed is known as it lands.
const RANGE: f32 = 1.6;

/// A palm within this many metres of a player's hulls is on them.
const ON_SKIN: f32 = 0.025;

/// Smooths a hand's velocity, in seconds.
const VELOCITY_LAG: f32 = 0.025;

/// Two hands that each press with this many newtons, against each other to within this cosine, squeeze.
const PINCHING_FORCE: f32 = 12.0;
const OPPOSED: f32 = -0.5;

/// A hand has landed, or with a `gesture` has begun that.
#[derive(Clone, Copy)]
pub(crate) struct Sensation {
    pub by: BodyId,
    pub hand: Side,
    /// Where it is or last was: on which part, and the palm's middle in the world.
    pub part: Part,
    pub palm: Vec3,
    /// Into the body.
    pub normal: Vec3,
    /// With its force in newtons.
    pub gesture: Option<(TouchGesture, f32)>,
}

struct TrackedHand {
    last: Sensation,
    /// Where the real hand is, and its velocity, in the space of the character's root.
    position: Vec3,
    velocity: Vec3,
    /// Seconds since it last touched.
    off_for: f32,
    pressing: Option<Pressing>,
    classifier: GestureClassifier,
}

#[derive(Default)]
pub(crate) struct TouchSensor {
    hands: Vec<TrackedHand>,
}

impl TouchSensor {
    /// Whether that hand is on the body.
    pub fn feels(&self, by: BodyId, side: Side) -> bool {
        self.hands.iter().any(|hand| (hand.last.by, hand.last.hand) == (by, side) && hand.off_for < OFF_TIME)
    }

    /// Likewise in this very tick.
    pub fn is_on_skin(&self, by: BodyId, side: Side) -> bool {
        self.hands.iter().any(|hand| (hand.last.by, hand.last.hand) == (by, side) && hand.pressing.is_some())
    }

    /// A hand that has been on the body for less than `seconds`.
    pub fn new_hand(&self, seconds: f32) -> Option<Vec3> {
        let is_new = |hand: &&TrackedHand| hand.off_for < OFF_TIME && hand.classifier.age() < seconds;
        self.hands.iter().find(is_new).map(|hand| hand.last.palm)
    }

    pub fn sense(
        &mut self,
        world: &World,
        own: &BodySnapshot,
        bodies: &[BodySnapshot],
        dt: f32,
        felt: &mut Vec<Sensation>,
    ) {
        let is_near = |other: &&BodySnapshot| {
            other.id != own.id && other.trunk[1].distance(own.trunk[1]) < RANGE * own.size.max(other.size)
        };
        // Another character's hands are only followed once they touch, since a crowd has many.
        let touches = |other: &BodySnapshot| {
            world.contacts_of(own.id).any(|(_, contact)| contact.by.body() == Some(other.id))
        };
        let is_followed = |other: &&BodySnapshot| other.is_player || own.is_player || touches(other);
        self.hands.retain(|hand| {
            let other = bodies.iter().filter(is_near).find(|other| other.id == hand.last.by);
            other.is_some_and(|other| {
                other.is_player || own.is_player || hand.off_for < GestureClassifier::MEMORY
            })
        });
        for other in bodies.iter().filter(is_near).filter(is_followed) {
            for side in Side::BOTH {
                if self.hands.iter().all(|hand| (hand.last.by, hand.last.hand) != (other.id, side)) {
                    self.hands.push(TrackedHand::new(own, other, side));
                }
            }
        }
        for hand in &mut self.hands {
            let Some(other) = bodies.iter().find(|other| other.id == hand.last.by) else { continue };
            felt.extend(hand.follow(world, own, other, dt));
        }
        for index in 0..self.hands.len() {
            let is_opposed = self.hands.iter().any(|other| self.hands[index].pinches_with(other));
            let hand = &mut self.hands[index];
            let sample = HandSample {
                position: hand.position,
                velocity: hand.velocity,
                pressing: hand.pressing,
                off_for: hand.off_for,
                is_opposed,
            };
            felt.extend(
                hand.classifier
                    .advance(&sample, dt)
                    .map(|found| Sensation { gesture: Some(found), ..hand.last }),
            );
        }
    }
}

/// Whether a hand is beyond the middle of a body whose chest is close to its owner's, or both hands are beside that.
fn is_round(own: &BodySnapshot, other: &BodySnapshot, side: Side) -> bool {
    /// In metres at size 1.
    const CLOSE: f32 = 0.5;
    const BEYOND: f32 = 0.04;
    const BESIDE: f32 = -0.08;
    let (toward, distance) = flat(own.trunk[1] - other.trunk[1]).normalize_and_length();
    let beyond = other.palm_goals.map(|palm| (palm - own.trunk[1]).dot(toward) / own.size);
    distance < CLOSE * own.size.max(other.size)
        && (beyond[side as usize] > BEYOND || beyond[0].min(beyond[1]) > BESIDE)
}

impl TrackedHand {
    fn new(own: &BodySnapshot, other: &BodySnapshot, side: Side) -> Self {
        let palm = other.palm(side).point;
        Self {
            last: Sensation {
                by: other.id,
                hand: side,
                part: Part::Chest,
                palm,
                normal: Vec3::ZERO,
                gesture: None,
            },
            position: own.root.inverse_transform_point(other.palm_goals[side as usize]),
            velocity: Vec3::ZERO,
            off_for: OFF_TIME,
            pressing: None,
            classifier: GestureClassifier::default(),
        }
    }

    fn pinches_with(&self, other: &Self) -> bool {
        self.pressing.zip(other.pressing).is_some_and(|(own, theirs)| {
            self.last.by == other.last.by
                && own.force.min(theirs.force) > PINCHING_FORCE
                && own.normal.dot(theirs.normal) < OPPOSED
        })
    }

    /// Gives its landing.
    fn follow(
        &mut self,
        world: &World,
        own: &BodySnapshot,
        other: &BodySnapshot,
        dt: f32,
    ) -> Option<Sensation> {
        let (side, to_root) = (self.last.hand, own.root.inverse());
        let position = to_root * other.palm_goals[side as usize];
        // A hand that comes back from a loss of tracking has not struck.
        let step = (position - self.position) * f32::from(other.is_tracked[side as usize]);
        (self.position, self.velocity) =
            (position, self.velocity.lerp(step / dt, lag_step(VELOCITY_LAG, dt)));
        let contacts = || {
            let by = Owner::Part(other.id, side.hand());
            world.contacts_of(own.id).filter(move |(_, contact)| contact.by == by && contact.is_touching())
        };
        let (palm, grasp) = (other.palm(side), other.grasps[side as usize]);
        let held = grasp.held.and_then(|held| held.part_of(own.id));
        let strongest = contacts().max_by(|a, b| a.1.normal_force.total_cmp(&b.1.normal_force));
        // A player's head and legs are no colliders, and their shoulders are drawn outside theirs.
        let is_on = |part: &Part| {
            own.surface
                .hull_proxy(*part)
                .overlap(own.frame(*part).inverse_transform_point(palm.point), ON_SKIN)
                > 0.0
        };
        let held = held.or_else(|| Part::ALL.into_iter().filter(|_| own.is_player).find(is_on));
        let touched =
            strongest.map(|(part, contact)| (part, contact.normal)).or(held.map(|part| (part, palm.normal)));
        self.pressing = touched.map(|(part, normal)| Pressing {
            force: contacts()
                .map(|(_, contact)| contact.normal_force)
                .sum::<f32>()
                .max(grasp.force * f32::from(held.is_some())),
            normal: to_root.rotation * normal,
            is_on_head: part == Part::Head,
            is_wrapped: is_round(own, other, side),
            fingers_lead: (other.frame(side.hand()).rotation * side.hand().axis()).dot(normal),
            palm_faces: palm.normal.dot(normal).abs(),
            grasp,
            is_holding: held.is_some(),
        });
        let Some((part, normal)) = touched else {
            self.off_for += dt;
            return None;
        };
        self.last = Sensation { part, palm: palm.point, normal, ..self.last };
        (std::mem::take(&mut self.off_for) >= OFF_TIME && (strongest.is_some() || own.is_player))
            .then_some(self.last)
    }
}
