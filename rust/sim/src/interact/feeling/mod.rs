//! A character feels the hands on it, and answers them.
//!
//! ```text
//! contacts --> sensor: which hand is where --> classifier: what it does --> a rule of the content --> response layer, and the face
//! ```

mod classifier;
mod response;
mod sensor;
mod warding_arm;
mod zone;

pub(crate) use response::TouchResponseLayer;
pub(crate) use sensor::{Sensation, TouchSensor};
pub(crate) use zone::zone_under;
