//! Tests of the sim through its public interface. They are one program, so that it links once.

mod allocations;
mod authoring;
mod cloth;
mod content;
mod control_layers;
mod fracture;
mod ik;
mod layers;
mod meshes;
mod motion;
mod names;
mod net;
mod player;
mod ragdoll;
mod recording;
mod rig;
mod rope;
mod support;
