//! The two kinds of simulated body, and how one sees another.

mod consent;
mod contact_log;
mod event;
pub mod player;
pub mod ragdoll;
pub(crate) mod saved_state;
mod snapshot;
pub mod surface;

pub use consent::Consent;
use contact_log::ContactLog;
pub use event::BodyEvent;
pub use snapshot::{BodySnapshot, UnknownZone};
pub(crate) use snapshot::{Grasp, USUAL_HEIGHT};
