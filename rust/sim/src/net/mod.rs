//! Bodies that are shared between peers. No force is sent: each peer simulates every near body itself.
//!
//! ```text
//! owner:  body --sender--> packets ~~ any transport ~~> rate limit --> decoder --> jitter buffer --> copy
//! ```
//!
//! Whatever arrives is untrusted. It is checked here, and then only ever becomes the target of a capped drive.
//! `docs/multiplayer.md` has the formats.

mod character_events;
mod character_link;
mod character_packet;
mod fault;
mod foothold;
mod jitter_buffer;
mod message;
mod player_link;
mod player_packet;
mod quantise;
mod rate_limit;
mod timestamp;

pub use character_link::{CharacterReceiver, CharacterSender};
pub use fault::Fault;
pub use message::{
    Address, CharacterStatus, Envelope, HeldProp, Message, PlayerStatus, PropPath, Status, StatusOrder,
};
pub use player_link::{PlayerReceiver, PlayerSender};
pub use rate_limit::RateLimit;
pub use timestamp::SendClock;

use foothold::Foothold;

/// The version of every wire format. A pose on a moving floor has the second, and begins with its foothold.
const VERSION: u8 = 1;
const RIDING_VERSION: u8 = 2;

/// A peer that has sent nothing for this many seconds is silent.
const SILENCE: f64 = 0.5;

/// Reads a value that takes up all of `bytes`.
fn decode<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Fault> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok(_) => Err(Fault::Oversized),
        Err(postcard::Error::DeserializeUnexpectedEnd) => Err(Fault::Short),
        Err(_) => Err(Fault::Malformed),
    }
}

/// Likewise for a pose's packet, which begins with its version.
fn decode_pose<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<(Option<Foothold>, T), Fault> {
    match bytes.split_first() {
        Some((&VERSION, rest)) => Ok((None, decode(rest)?)),
        Some((&RIDING_VERSION, rest)) => {
            let (foothold, pose): (Foothold, T) = decode(rest)?;
            Ok((Some(foothold.checked()?), pose))
        }
        Some((&version, _)) => Err(Fault::Version(version)),
        None => Err(Fault::Short),
    }
}

fn encode_pose(foothold: Option<Foothold>, pose: &impl serde::Serialize) -> Vec<u8> {
    match foothold {
        Some(foothold) => postcard::to_extend(&(foothold, pose), vec![RIDING_VERSION]),
        None => postcard::to_extend(pose, vec![VERSION]),
    }
    .unwrap_or_default()
}
