//! Tells a hand that a player holds out to a character.

use crate::Side;
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat};
use crate::core::velocity_estimate::VelocityEstimate;
use crate::physics::BodyId;

/// In metres at size 1: a hand is held out from this far before the chest, and within this far to the side and below the eyes.
const HELD_OUT: f32 = 0.22;
const MAX_ASIDE: f32 = 0.55;
const MAX_DROP: f32 = 0.78;

/// Below this many metres under the eyes, at size 1, it is not raised for a high five.
const RAISED: f32 = 0.3;

/// An offer that is noticed unasked is plainer. In metres at size 1: how far out the hand is, and how much farther than the other.
const PLAINLY_OUT: f32 = 0.36;
const ALONE: f32 = 0.15;

/// It comes from within the first of these distances, and keeps the second from the character's middle, in metres.
const NOTICING_RANGE: f32 = 1.5;
const CLEARANCE: f32 = 0.25;

/// Each of the two has the other within this bearing, in radians, and the palm faces its way to within this cosine.
const MAX_BEARING: f32 = 1.1;
const PALM_ALIGNMENT: f32 = 0.5;

/// The hand is slower than this, in m/s, for this many seconds.
const STILL_SPEED: f32 = 0.25;
const STILL_TIME: f32 = 0.4;

/// How far a hand is before its owner's chest, toward `own`, in metres at size 1.
fn extension(own: &BodySnapshot, player: &BodySnapshot, side: Side) -> f32 {
    (player.palm_goals[side as usize] - player.chest_goal).dot(player.toward(own)) / player.size
}

/// Whether a player's hand is held out toward `own`, however it is turned.
pub(crate) fn is_held_out(own: &BodySnapshot, player: &BodySnapshot, side: Side) -> bool {
    let offset = (player.palm_goals[side as usize] - player.eyes) / player.size;
    player.is_player
        && player.is_tracked[side as usize]
        && player.grasps[side as usize].held.is_none_or(|held| held.body() == Some(own.id))
        && extension(own, player, side) > HELD_OUT
        && flat(offset).cross(player.toward(own)).length() < MAX_ASIDE
        && offset.y > -MAX_DROP
}

/// The name of the touch that a hand plainly asks for.
fn greeting(own: &BodySnapshot, player: &BodySnapshot, side: Side) -> Option<&'static str> {
    let (palm, toward) = (player.real_palm(side), player.toward(own));
    let is_raised = (player.eyes.y - palm.point.y) / player.size < RAISED;
    let (touch, facing) =
        if is_raised { ("high_five", toward) } else { ("handshake", toward.cross(Vec3::Y) * side.sign()) };
    let out = extension(own, player, side);
    let is_plain = is_held_out(own, player, side)
        && out > if is_raised { HELD_OUT } else { PLAINLY_OUT }
        && (is_raised || out - extension(own, player, side.other()) > ALONE)
        && !(is_raised && is_held_out(own, player, side.other()))
        && palm.normal.dot(facing) > PALM_ALIGNMENT
        && flat(palm.point - own.trunk[1]).length() > CLEARANCE * own.size
        && player.grasps[side as usize].held.is_none();
    is_plain.then_some(touch)
}

#[derive(Default)]
pub(crate) struct OfferWatch {
    velocity: VelocityEstimate<(BodyId, Side)>,
    still_for: f32,
    /// The hand has to come down before it is noticed again.
    is_noticed: bool,
}

impl OfferWatch {
    /// Gives an offer once, as it is noticed: the touch, the hand and its owner. A character that `is_busy` with its hands takes the hand for an answer.
    pub fn notice(
        &mut self,
        own: &BodySnapshot,
        bodies: &[BodySnapshot],
        is_busy: bool,
        dt: f32,
    ) -> Option<(&'static str, Side, BodyId)> {
        let is_facing = |player: &&BodySnapshot| {
            flat(player.eyes - own.eyes).length() < NOTICING_RANGE
                && own.bearing_of(player).abs().max(player.bearing_of(own).abs()) < MAX_BEARING
        };
        let players = || {
            bodies
                .iter()
                .filter(|body| body.is_player)
                .filter(is_facing)
                .flat_map(|player| Side::BOTH.map(|side| (player, side)))
        };
        let is_out = players().any(|(player, side)| {
            extension(own, player, side) > HELD_OUT.max(extension(own, player, side.other()) + ALONE / 2.0)
        });
        self.is_noticed = is_out && (self.is_noticed || is_busy);
        let offer = players().find_map(|(player, side)| Some((greeting(own, player, side)?, side, player)));
        let place = offer.map(|(_, side, player)| {
            ((player.id, side), own.root.inverse_transform_point(player.palm_goals[side as usize]))
        });
        let is_still = self.velocity.follow(place, dt).length() < STILL_SPEED && offer.is_some();
        self.still_for = if is_still { self.still_for + dt } else { 0.0 };
        let (touch, side, player) = offer.filter(|_| self.still_for > STILL_TIME && !self.is_noticed)?;
        self.is_noticed = true;
        Some((touch, side, player.id))
    }
}
