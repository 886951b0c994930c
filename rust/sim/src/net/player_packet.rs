//! A player's pose packet: the head, the hands, the fingers, the size and what is tracked, in world space.

use super::quantise::{self, Length, Offset, Rotation, Share};
use super::timestamp::Timestamp;
use super::{Fault, Foothold, decode_pose, encode_pose};
use crate::body::player::{Footing, HandInput, HeldKind, PlayerPose, Posture, Proportions};
use crate::core::math::Pose;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The sizes that a peer may have, where 1 is 1.75 m, and the unit in which they are sent.
const SIZES: RangeInclusive<f32> = 0.1..=6.0;
const SIZE_UNIT: f32 = 2.0;

/// The arms' size is within these multiples of the body's.
const ARM_SHARES: [f32; 2] = [0.3, 3.0];

/// A hand is at most this many metres from the head, at size 1.
const MAX_REACH: f32 = 1.6;

#[derive(Serialize, Deserialize)]
struct Packet {
    stamp: Timestamp,
    sizes: [Length; 2],
    head_position: [f32; 3],
    head_rotation: Rotation,
    /// From the head up to the floor, and to what the trunk rests on.
    heights: [Length; 2],
    posture: Posture,
    held: [HeldKind; 2],
    /// `None` while it is not tracked.
    hands: [Option<Hand>; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Hand {
    from_head: Offset,
    rotation: Rotation,
    curls: [Share; 5],
}

/// A pose, and where its head is over a moving floor.
pub(super) struct PlayerSample {
    pub pose: PlayerPose,
    pub foothold: Option<Foothold>,
}

pub(super) fn encode(stamp: Timestamp, PlayerSample { pose, foothold }: &PlayerSample) -> Vec<u8> {
    let (head, Proportions { size, arm_size }) = (pose.head.translation, pose.proportions);
    let size = size.clamp(*SIZES.start(), *SIZES.end());
    let sizes = [size, arm_size].map(|size| Length::new(size, SIZE_UNIT));
    let unit = sizes[0].metres(SIZE_UNIT);
    let hand = |hand: HandInput| Hand {
        from_head: Offset::new(hand.grip.translation - head, unit),
        rotation: hand.grip.rotation.into(),
        curls: hand.curls.map(Share::from),
    };
    encode_pose(
        *foothold,
        &Packet {
            stamp,
            sizes,
            head_position: head.into(),
            head_rotation: pose.head.rotation.into(),
            heights: [pose.footing.floor, pose.footing.support]
                .map(|height| Length::new(height - head.y, unit)),
            posture: pose.footing.posture,
            held: pose.held,
            hands: pose.hands.map(|input| input.map(hand)),
        },
    )
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Timestamp, PlayerSample), Fault> {
    let (foothold, packet): (_, Packet) = decode_pose(bytes)?;
    let (head, [size, arm_size]) =
        (quantise::position(packet.head_position)?, packet.sizes.map(|size| size.metres(SIZE_UNIT)));
    if !SIZES.contains(&size) {
        return Err(Fault::OutOfRange);
    }
    let hand = |hand: Hand| HandInput {
        grip: Pose::from_parts(
            head + hand.from_head.metres(size).clamp_length_max(MAX_REACH * size),
            hand.rotation.into(),
        ),
        curls: hand.curls.map(f32::from),
        squeeze: 0.0,
    };
    let [floor, support] = packet.heights.map(|height| head.y + height.metres(size));
    let pose = PlayerPose {
        head: Pose::from_parts(head, packet.head_rotation.into()),
        hands: packet.hands.map(|own| own.map(hand)),
        held: packet.held,
        proportions: Proportions {
            size,
            arm_size: arm_size.clamp(ARM_SHARES[0] * size, ARM_SHARES[1] * size),
        },
        footing: Footing { posture: packet.posture, floor, support },
        moving_floor: None,
    };
    Ok((packet.stamp, PlayerSample { pose, foothold }))
}
