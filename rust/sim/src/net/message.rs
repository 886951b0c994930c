//! What `EmbraceSync` sends: poses, which may be lost, and each body's status, which may not.

use super::character_events::SharedEvent;
use super::timestamp::Timestamp;
use super::{Fault, SendClock, VERSION, decode};
use crate::SavedPose;
use crate::body::Consent;
use crate::body::saved_state::SavedCarry;
use serde::{Deserialize, Serialize};

/// Every message begins with this byte, and then the version.
const MAGIC: u8 = 0xEB;

const MAX_BYTES: usize = 2048;

/// Names a body on all peers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address([u8; 4]);

impl Address {
    pub fn named(name: &str) -> Self {
        Self(crc32fast::hash(name.as_bytes()).to_le_bytes())
    }
}

/// The path of a prop's node, from the root that the peers share.
pub type PropPath = String;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    Pose(Vec<u8>),
    /// A copy asks for the status, as one does that has just appeared.
    Request,
    Status(Serial, Status),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Status {
    Player(PlayerStatus),
    Character(CharacterStatus),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub consent: Option<Consent>,
    pub props: [Option<HeldProp>; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldProp {
    pub path: PropPath,
    pub in_palm: SavedPose,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CharacterStatus {
    /// What has happened since the last status, and then the starts of all that is under way.
    pub(super) events: Vec<SharedEvent>,
    pub(super) ongoing: Vec<SharedEvent>,
    pub(super) style: Option<crate::interact::hug::Style>,
    pub(super) prop: Option<(PropPath, SavedCarry)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Serial(Timestamp);

/// Tells a new status from a replayed one.
#[derive(Default)]
pub struct StatusOrder(Option<Timestamp>);

impl StatusOrder {
    pub fn is_started(&self) -> bool {
        self.0.is_some()
    }

    pub fn admits(&mut self, Serial(stamp): Serial) -> bool {
        let is_new = self.0.is_none_or(|last| last.stream != stamp.stream || stamp.seconds_since(last) > 0.0);
        self.0 = if is_new { Some(stamp) } else { self.0 };
        is_new
    }
}

impl Message {
    pub fn status(clock: &SendClock, status: Status) -> Self {
        Self::Status(Serial(clock.now()), status)
    }

    pub fn encode(&self, Address(address): Address) -> Vec<u8> {
        postcard::to_extend(self, [&[MAGIC, VERSION], &address[..]].concat()).unwrap_or_default()
    }
}

/// A message that has not been read yet.
pub struct Envelope<'a> {
    pub address: Address,
    version: u8,
    content: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// `None` for bytes that are no message of Embrace's.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (&[MAGIC, version], rest) = bytes.split_first_chunk()? else { return None };
        let (address, content) = rest.split_first_chunk()?;
        Some(Self { address: Address(*address), version, content })
    }

    /// Any peer may send one of those.
    pub fn is_request(&self) -> bool {
        self.version == VERSION
            && self.content.len() == 1
            && matches!(decode(self.content), Ok(Message::Request))
    }

    pub fn open(&self) -> Result<Message, Fault> {
        if self.version != VERSION {
            return Err(Fault::Version(self.version));
        }
        if self.content.len() > MAX_BYTES {
            return Err(Fault::Oversized);
        }
        let message = decode(self.content)?;
        let is_sound = match &message {
            Message::Pose(_) | Message::Request => true,
            Message::Status(_, Status::Player(status)) => {
                status.consent.iter().all(Consent::is_sound)
                    && status
                        .props
                        .iter()
                        .flatten()
                        .all(|prop| is_plain(&prop.path) && prop.in_palm.is_within(MAX_PROP_OFFSET))
            }
            Message::Status(_, Status::Character(status)) => {
                status.prop.iter().all(|(path, carry)| is_plain(path) && carry.is_in_hand(MAX_PROP_OFFSET))
            }
        };
        is_sound.then_some(message).ok_or(Fault::OutOfRange)
    }
}

/// A prop's origin is at most this many metres from its holder.
const MAX_PROP_OFFSET: f32 = 5.0;

/// Whether a path only leads down the tree, and names no property.
fn is_plain(path: &str) -> bool {
    let is_special = |letter: char| matches!(letter, '.' | ':' | '%') || letter.is_control();
    path.split('/').all(|name| !name.is_empty() && !name.contains(is_special))
}
