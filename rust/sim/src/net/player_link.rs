//! The two ends of a player's stream of poses.

use super::foothold::FloorTransfer;
use super::jitter_buffer::{JitterBuffer, Sample};
use super::player_packet::{self, PlayerSample};
use super::{Fault, Foothold, RateLimit, SendClock};
use crate::body::player::{Footing, HandInput, Player, PlayerPose, Proportions};
use crate::physics::World;

/// A head that moves or turns faster than this, in m/s and rad/s, has been teleported or snapped round.
const JUMP_SPEED: f32 = 12.0;
const JUMP_SPIN: f32 = 14.0;

/// A new size takes a new fit, so it is followed only at this interval, in seconds.
const RESIZING_INTERVAL: f32 = 1.0;

impl Sample for PlayerSample {
    fn has_jumped(&self, later: &Self, seconds: f32) -> bool {
        let (from, to) = (self.pose.head, later.pose.head);
        Foothold::travel(self.foothold, later.foothold).unwrap_or(from.translation.distance(to.translation))
            > JUMP_SPEED * self.pose.proportions.size.max(1.0) * seconds
            || from.rotation.angle_between(to.rotation) > JUMP_SPIN * seconds
    }
}

#[derive(Default)]
pub struct PlayerSender {
    pub clock: SendClock,
}

impl PlayerSender {
    pub fn packet(&self, player: &Player, world: &World) -> Vec<u8> {
        let pose = player.shared_pose();
        let foothold = Foothold::new(world, pose.moving_floor, pose.head.translation);
        player_packet::encode(self.clock.now(), &PlayerSample { pose, foothold })
    }
}

#[derive(Default)]
pub struct PlayerReceiver {
    buffer: JitterBuffer<PlayerSample>,
    transfer: FloorTransfer,
    rate_limit: RateLimit,
    /// With the seconds until they may change.
    proportions: Option<(Proportions, f32)>,
}

impl PlayerReceiver {
    /// Networks repeat and delay packets by themselves, so one that is stale is dropped and is no fault.
    pub fn push(&mut self, packet: &[u8]) -> Result<(), Fault> {
        self.rate_limit.admit()?;
        let (stamp, pose) = player_packet::decode(packet)?;
        self.buffer.push(stamp, pose);
        Ok(())
    }

    pub fn is_silent(&self) -> bool {
        self.buffer.is_silent()
    }

    /// The pose for the coming tick. `None` until a packet has come. `world` is the copy's, once it is in one.
    pub fn advance(&mut self, world: Option<&World>, dt: f32) -> Option<PlayerPose> {
        self.rate_limit.advance(dt);
        let span = self.buffer.advance(dt)?;
        let nearest = &span.nearest().pose;
        let hand = |side: usize| {
            let own = nearest.hands[side]?;
            let of = |sample: &PlayerSample| sample.pose.hands[side].unwrap_or(own);
            let blended = || HandInput {
                grip: span.pose(|sample| of(sample).grip),
                curls: std::array::from_fn(|finger| span.number(|sample| of(sample).curls[finger])),
                ..own
            };
            Some(if span.all(|sample| sample.pose.hands[side].is_some()) { blended() } else { own })
        };
        let (proportions, wait) = self.proportions.get_or_insert((nearest.proportions, 0.0));
        *wait -= dt;
        if *wait <= 0.0 && *proportions != nearest.proportions {
            (*proportions, *wait) = (nearest.proportions, RESIZING_INTERVAL);
        }
        let head = span.pose(|sample| sample.pose.head);
        let to_floor = self.transfer.advance(world, &span, |sample| sample.foothold, head.translation, dt);
        let pose = PlayerPose {
            head,
            moving_floor: self.transfer.floor,
            hands: [0, 1].map(hand),
            held: nearest.held,
            proportions: *proportions,
            footing: Footing {
                floor: span.number(|sample| sample.pose.footing.floor),
                support: span.number(|sample| sample.pose.footing.support),
                ..nearest.footing
            },
        };
        Some(pose.moved(to_floor))
    }
}
