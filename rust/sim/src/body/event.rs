//! What happens to a body itself, apart from any touch or hug.

use crate::core::math::Vec3;
use crate::physics::Owner;
use crate::{Part, Side};

#[derive(Clone, Debug, PartialEq)]
pub enum BodyEvent {
    ContactStarted {
        part: Part,
        other: Owner,
    },
    ContactEnded {
        part: Part,
        other: Owner,
    },
    /// `normal` points out of `other`, and `speed` is along that.
    Impacted {
        part: Part,
        other: Owner,
        position: Vec3,
        normal: Vec3,
        speed: f32,
    },
    Grabbed {
        part: Part,
        other: Owner,
    },
    Released {
        part: Part,
        other: Owner,
    },
    Tugged {
        by: Owner,
        force: Vec3,
    },
    Detached {
        by: Owner,
    },
    Staggered {
        direction: Vec3,
    },
    Fell {
        direction: Vec3,
    },
    GotUp,
    /// A foot has landed at `position`, while the body moves at `speed` over its floor.
    Stepped {
        side: Side,
        position: Vec3,
        speed: f32,
    },
    /// The host has to play its clip for getting up.
    GetUpClipWanted {
        from_back: bool,
    },
    /// The body went non-finite, and was put back at its target pose.
    Recovered,
}
