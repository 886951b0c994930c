//! Tells the bodies that are only Godot's stand-ins for someone whose parts are simulated: a walking capsule,
//! a physical bone or a hand's collider. One of those would keep everyone from touching the parts.

use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Where in the tree the simulation's members are. Each entry counts the members that it holds for.
#[derive(Default)]
pub struct MemberIndex {
    /// Each member's parent, and so on up. A member that is moved leaves and joins again.
    lineages: BTreeMap<InstanceId, Vec<InstanceId>>,
    ancestors: BTreeMap<InstanceId, usize>,
    parents: BTreeMap<InstanceId, usize>,
    met: BTreeSet<InstanceId>,
}

fn above(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |above| above.get_parent())
}

impl MemberIndex {
    pub fn add_member(&mut self, member: &Gd<Node>) {
        self.remove_member(member.instance_id());
        let lineage: Vec<InstanceId> = above(member).map(|node| node.instance_id()).collect();
        lineage.iter().for_each(|&id| *self.ancestors.entry(id).or_default() += 1);
        lineage.iter().take(1).for_each(|&id| *self.parents.entry(id).or_default() += 1);
        self.lineages.insert(member.instance_id(), lineage);
    }

    pub fn remove_member(&mut self, member: InstanceId) {
        let lineage = self.lineages.remove(&member).unwrap_or_default();
        for (counts, most) in [(&mut self.ancestors, usize::MAX), (&mut self.parents, 1)] {
            for id in lineage.iter().take(most) {
                let others = counts.remove(id).filter(|count| *count > 1);
                counts.extend(others.map(|count| (*id, count - 1)));
            }
        }
    }

    /// Notes that a node has turned out to be one.
    pub fn meet(&mut self, node: Option<InstanceId>) {
        if node.is_some_and(|node| self.met.insert(node)) {
            self.met.retain(|node| node.lookup_validity());
        }
    }

    pub fn met(&self) -> impl Iterator<Item = Gd<PhysicsBody3D>> {
        self.met.iter().filter_map(|&node| Gd::try_from_instance_id(node).ok())
    }

    pub fn include(&self, body: &Gd<Node>) -> bool {
        let is_walker = || body.is_class("CharacterBody3D");
        let is_tracked = |above: Gd<Node>| above.is_class("XRNode3D") || above.is_class("XRCamera3D");
        let is_worn = || body.is_class("PhysicalBone3D") || above(body).any(is_tracked);
        let is_beside = || above(body).any(|above| self.parents.contains_key(&above.instance_id()));
        (self.ancestors.contains_key(&body.instance_id()) && is_walker())
            || (is_beside() && (is_walker() || is_worn()))
            || body.is_class("EmbracePart")
    }
}
