//! Why a packet is dropped.

use std::fmt;

/// Its `Display` text gives the cause and the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Short,
    Oversized,
    Malformed,
    Version(u8),
    OutOfRange,
    TooFrequent,
    /// It is from this peer, who is not the body's authority.
    NotAuthority(i32),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const WHOLE: &str = "Pass on each packet whole and unchanged";
        match self {
            Self::Short => write!(f, "it is too short. {WHOLE}"),
            Self::Oversized => write!(f, "it is too long. {WHOLE}"),
            Self::Malformed => write!(f, "it is not a packet for this kind of body. {WHOLE}"),
            Self::Version(version) => write!(
                f,
                "it has version {version}, which this Embrace cannot read. Give all peers the same addon"
            ),
            Self::OutOfRange => write!(f, "a number in it is not finite, or out of range. {WHOLE}"),
            Self::TooFrequent => write!(f, "packets come too often. Send about 30 a second"),
            Self::NotAuthority(peer) => write!(
                f,
                "it is from peer {peer}, who is not the authority. Set the same multiplayer authority on all peers"
            ),
        }
    }
}
