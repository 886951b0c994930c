//! Works out poses on a body's 16 parts: the trunk and the legs, an arm, and the head.

pub mod arm;
pub mod body;
pub mod gaze;
