//! The one place where solid contact is switched off or softened. Bodies ask, and the world settles their requests
//! before it steps: passing through wins over any penetration, and the deepest penetration over the others.

use super::{BodyId, Clasp, Owner, PartHandle, World};
use crate::PartSet;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

/// The requests for one step.
#[derive(Default)]
pub(crate) struct ContactRules(Vec<(PartHandle, Rule)>);

/// A cap on the summed forces between some parts of two bodies. Beyond it they sink into each other, as flesh does.
#[derive(Clone, Copy)]
pub(crate) struct ForceCap {
    pub bodies: [BodyId; 2],
    pub parts: [PartSet; 2],
    pub newtons: f32,
}

impl ForceCap {
    pub(super) fn covers(&self, owners: [Owner; 2]) -> bool {
        let covers = |[first, second]: [Owner; 2]| {
            let parts = first.part_of(self.bodies[0]).zip(second.part_of(self.bodies[1]));
            parts.is_some_and(|(own, other)| self.parts[0].contains(own) && self.parts[1].contains(other))
        };
        covers(owners) || covers([owners[1], owners[0]])
    }
}

enum Rule {
    PassThrough { body: RigidBodyHandle, margin: f32 },
    PassThroughOverlaps,
    PassThroughNewProps,
    Penetration { other: PartHandle, depth: f32 },
    Cap(ForceCap),
    Clasp(Clasp),
}

impl ContactRules {
    /// Lets a part through a body in the coming step, and after that until they are `margin` apart.
    pub fn pass_through(&mut self, part: PartHandle, body: RigidBodyHandle, margin: f32) {
        self.0.push((part, Rule::PassThrough { body, margin }));
    }

    /// Lets each of `parts` through each of `others`, until they have separated.
    pub fn pass_between(
        &mut self,
        parts: impl IntoIterator<Item = PartHandle>,
        others: impl IntoIterator<Item = PartHandle> + Clone,
    ) {
        for part in parts {
            others.clone().into_iter().for_each(|other| self.pass_through(part, other.body, 0.0));
        }
    }

    /// Lets a part through whatever it overlaps now, each thing until the two have separated.
    pub fn pass_through_overlaps(&mut self, part: PartHandle) {
        self.0.push((part, Rule::PassThroughOverlaps));
    }

    /// Likewise, but only for props that have just appeared: one that is spawned in a hand is not flung out.
    pub fn pass_through_new_props(&mut self, part: PartHandle) {
        self.0.push((part, Rule::PassThroughNewProps));
    }

    /// In the coming step, `part` may sink into `other` by `depth`.
    pub fn allow_penetration(&mut self, part: PartHandle, other: PartHandle, depth: f32) {
        self.0.push((part, Rule::Penetration { other, depth }));
    }

    /// `part` is any of the first body's.
    pub fn cap_force(&mut self, part: PartHandle, cap: ForceCap) {
        self.0.push((part, Rule::Cap(cap)));
    }

    /// The two parts pass through each other while they are clasped, since their hulls bridge the fingers.
    pub fn clasp(&mut self, clasp: Clasp) {
        self.pass_through(clasp.parts[0], clasp.parts[1].body, 0.0);
        self.0.push((clasp.parts[0], Rule::Clasp(clasp)));
    }

    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }
}

impl World {
    pub(super) fn apply_contact_rules(&mut self) {
        let Self { physics, filter, new_twins, contact_rules, clasps, .. } = self;
        for (part, rule) in contact_rules.0.drain(..) {
            let Some(own) = physics.colliders.get(part.collider) else { continue };
            let colliders_of =
                |body| physics.bodies.get(body).into_iter().flat_map(RigidBody::colliders).copied();
            match rule {
                Rule::PassThrough { body, margin } => {
                    colliders_of(body).for_each(|other| filter.pass([part.collider, other], margin))
                }
                Rule::PassThroughOverlaps => {
                    // The broad phase has not seen this tick's teleports and new scenery yet.
                    let others = physics.colliders.iter().filter(|(_, other)| {
                        other.is_enabled() && Owner::of(other).body() != Owner::of(own).body()
                    });
                    filter.pass_if_overlapping(physics, part.collider, others.map(|(handle, _)| handle));
                }
                Rule::PassThroughNewProps => filter.pass_if_overlapping(
                    physics,
                    part.collider,
                    new_twins.iter().copied().flat_map(colliders_of),
                ),
                Rule::Penetration { other, depth } => {
                    filter.penetrations.push(([part.collider, other.collider], depth));
                }
                Rule::Cap(cap) => filter.force_caps.push(cap),
                Rule::Clasp(clasp) => clasps.requested.push(clasp),
            }
        }
        self.tie_clasps();
    }
}
