//! The exceptions to solid contact that a body asks for in one tick.

use super::{PartHandle, World};
use rapier3d::prelude::RigidBodyHandle;

#[derive(Default)]
pub(crate) struct ContactRules(Vec<Rule>);

enum Rule {
    PassThrough { part: PartHandle, body: RigidBodyHandle, margin: f32 },
    Penetration { part: PartHandle, other: PartHandle, depth: f32 },
}

impl ContactRules {
    /// See [`World::pass_through`].
    pub fn pass_through(&mut self, part: PartHandle, body: RigidBodyHandle, margin: f32) {
        self.0.push(Rule::PassThrough { part, body, margin });
    }

    /// See [`World::allow_penetration`].
    pub fn allow_penetration(&mut self, part: PartHandle, other: PartHandle, depth: f32) {
        self.0.push(Rule::Penetration { part, other, depth });
    }

    /// Hands them to the coming step, and forgets them.
    pub fn apply(&mut self, world: &mut World) {
        for rule in self.0.drain(..) {
            match rule {
                Rule::PassThrough { part, body, margin } => world.pass_through(part, body, margin),
                Rule::Penetration { part, other, depth } => world.allow_penetration(part, other, depth),
            }
        }
    }
}
