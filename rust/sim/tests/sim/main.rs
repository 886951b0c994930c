//! Tests of the sim through its public interface. They are one program, so that it links once.

mod allocations;
mod cloth;
mod content;
mod fracture;
mod ik;
mod player;
mod ragdoll;
mod recording;
mod rig;
mod rope;
mod support;
mod workshop;
