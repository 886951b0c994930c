//! The two ends of a player's stream of poses.

use super::jitter_buffer::{JitterBuffer, Sample};
use super::{Fault, RateLimit, SendClock, player_packet};
use crate::body::player::{Footing, HandInput, Player, PlayerPose, Proportions};

/// A head that moves or turns faster than this, in m/s and rad/s, has been teleported or snapped round.
const JUMP_SPEED: f32 = 12.0;
const JUMP_SPIN: f32 = 14.0;

/// A new size takes a new fit, so it is followed only at this interval, in seconds.
const RESIZING_INTERVAL: f32 = 1.0;

impl Sample for PlayerPose {
    fn has_jumped(&self, later: &Self, seconds: f32) -> bool {
        self.head.translation.distance(later.head.translation)
            > JUMP_SPEED * self.proportions.size.max(1.0) * seconds
            || self.head.rotation.angle_between(later.head.rotation) > JUMP_SPIN * seconds
    }
}

#[derive(Default)]
pub struct PlayerSender {
    pub clock: SendClock,
}

impl PlayerSender {
    pub fn packet(&self, player: &Player) -> Vec<u8> {
        player_packet::encode(self.clock.now(), &player.shared_pose())
    }
}

#[derive(Default)]
pub struct PlayerReceiver {
    buffer: JitterBuffer<PlayerPose>,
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

    /// The pose for the coming tick. `None` until a packet has come.
    pub fn advance(&mut self, dt: f32) -> Option<PlayerPose> {
        self.rate_limit.advance(dt);
        let span = self.buffer.advance(dt)?;
        let nearest = span.nearest();
        let hand = |side: usize| {
            let own = nearest.hands[side]?;
            let of = |pose: &PlayerPose| pose.hands[side].unwrap_or(own);
            let blended = || HandInput {
                grip: span.pose(|pose| of(pose).grip),
                curls: std::array::from_fn(|finger| span.number(|pose| of(pose).curls[finger])),
                ..own
            };
            Some(if span.all(|pose| pose.hands[side].is_some()) { blended() } else { own })
        };
        let (proportions, wait) = self.proportions.get_or_insert((nearest.proportions, 0.0));
        *wait -= dt;
        if *wait <= 0.0 && *proportions != nearest.proportions {
            (*proportions, *wait) = (nearest.proportions, RESIZING_INTERVAL);
        }
        Some(PlayerPose {
            head: span.pose(|pose| pose.head),
            hands: [0, 1].map(hand),
            held: nearest.held,
            proportions: *proportions,
            footing: Footing {
                floor: span.number(|pose| pose.footing.floor),
                support: span.number(|pose| pose.footing.support),
                ..nearest.footing
            },
        })
    }
}
