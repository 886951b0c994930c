//! Tests of the sim through its public interface. They are one program, so that it links once.

mod content;
mod ik;
mod player;
mod ragdoll;
mod rig;
mod support;
mod workshop;
