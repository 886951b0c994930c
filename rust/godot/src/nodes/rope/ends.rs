//! What an `EmbraceRope`'s ends are tied to.

use super::EmbraceRope;
use crate::convert::{affine, transform};
use crate::nodes::mounting::{MountParent, place_of};
use crate::nodes::{ActiveRagdoll, PhysicsBody, if_alive};
use crate::stage::{StageMembership, body_id};
use embrace_sim::Part;
use embrace_sim::body::player::Player;
use embrace_sim::physics::Owner;
use embrace_sim::soft::Mount;
use godot::prelude::*;

/// An offset is at most this many metres.
const FARTHEST: f32 = 1000.0;

/// An end, as the properties give it.
#[derive(Clone, PartialEq)]
pub(super) struct End {
    node: Gd<Node3D>,
    part: StringName,
    offset: Transform3D,
}

/// What that comes to.
pub(super) enum ResolvedEnd {
    Part(Owner),
    Node(MountParent),
}

impl EmbraceRope {
    /// A tube always has a start, which is where it is laid out even if it is not tied.
    pub(super) fn ends(&self) -> [Option<End>; 2] {
        let end = |node: Gd<Node3D>, part: &StringName, offset: Vector3| {
            let offset = if offset.is_finite() { offset.limit_length(Some(FARTHEST)) } else { Vector3::ZERO };
            End { node, part: part.clone(), offset: Transform3D::new(Basis::IDENTITY, offset) }
        };
        let present = |node: &Option<Gd<Node3D>>| if_alive(node).filter(|node| node.is_inside_tree());
        let start = self
            .first_bone
            .is_empty()
            .then(|| present(&self.start_node).unwrap_or_else(|| self.to_gd().upcast()));
        [
            start.map(|node| end(node, &self.start_part, self.start_offset)),
            present(&self.end_node).map(|node| end(node, &self.end_part, self.end_offset)),
        ]
    }

    /// Whether a tube's start is tied. It comes loose when the node that it was tied to has gone.
    pub(super) fn is_rooted(&self) -> bool {
        let has_gone =
            self.start_node.is_some() && if_alive(&self.start_node).is_none_or(|node| !node.is_inside_tree());
        !self.first_bone.is_empty() || (self.start_tied && !has_gone)
    }
}

impl End {
    pub fn is_alive(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// `None` unless the node is a body that has parts. Without a `membership`, as in the editor, a ragdoll is fitted to find out.
    pub fn part(&self, membership: Option<&StageMembership>) -> Result<Option<Part>, String> {
        let parts: Vec<(Part, String)> = if let Ok(ragdoll) = self.node.clone().try_cast::<ActiveRagdoll>() {
            let blueprint = match membership {
                Some(membership) => membership
                    .stage()
                    .sim
                    .character(body_id(ragdoll.instance_id()))
                    .map(|own| own.ragdoll.blueprint().clone()),
                None => ragdoll.bind().trial_fit().ok(),
            };
            blueprint
                .iter()
                .flat_map(|blueprint| blueprint.named_parts())
                .map(|part| (part.0, part.1.to_owned()))
                .collect()
        } else if self.node.clone().try_cast::<PhysicsBody>().is_ok() {
            Player::parts().map(|part| (part, part.name().to_owned())).collect()
        } else {
            Vec::new()
        };
        let wanted = if self.part.is_empty() { Part::Chest.name().to_owned() } else { self.part.to_string() };
        let found = parts
            .iter()
            .find(|part| part.1.eq_ignore_ascii_case(&wanted))
            .or(parts.first().filter(|_| self.part.is_empty()));
        if found.is_none() && !parts.is_empty() {
            let names: Vec<&str> = parts.iter().map(|part| part.1.as_str()).collect();
            return Err(format!(
                "\"{wanted}\" is not a part of \"{}\". Use one of {}.",
                self.node.get_name(),
                names.join(", ")
            ));
        }
        Ok(found.map(|part| part.0))
    }

    pub fn knot(&self, membership: &StageMembership) -> Result<ResolvedEnd, String> {
        let on_part = self
            .part(Some(membership))?
            .map(|part| ResolvedEnd::Part(Owner::Part(body_id(self.node.instance_id()), part)));
        Ok(on_part.unwrap_or_else(|| ResolvedEnd::Node(MountParent::of(membership, &self.node))))
    }

    /// Where it is tied, if that is to a plain node.
    pub fn place(&self) -> Option<Transform3D> {
        Some(place_of(&self.node).ok()? * self.offset)
    }

    /// Where that is drawn in this frame.
    pub fn drawn_place(&self) -> Vector3 {
        self.node.clone().get_global_transform_interpolated() * self.offset.origin
    }

    /// Where it is tied in the editor, which simulates no parts.
    pub fn planned_place(&self) -> Option<Transform3D> {
        let on_part = || {
            let ragdoll = self.node.clone().try_cast::<ActiveRagdoll>().ok()?;
            let (skeleton, blueprint) = (ragdoll.bind().skeleton().ok()?, ragdoll.bind().trial_fit().ok()?);
            let part = self.part(None).ok()??;
            let bone = blueprint.named_parts().find(|own| own.0 == part)?.2;
            let place =
                crate::convert::pose(place_of(&skeleton).ok()? * skeleton.get_bone_global_pose(bone as i32))?;
            Some(transform(place) * self.offset)
        };
        on_part().or_else(|| self.place())
    }

    pub fn mount(&self, membership: &StageMembership, knot: &ResolvedEnd, dt: f32) -> Option<Mount> {
        match knot {
            ResolvedEnd::Part(owner) => Some(Mount { on: Some(*owner), local: affine(self.offset) }),
            ResolvedEnd::Node(mount_parent) => Some(mount_parent.mount(membership, self.place()?, dt)),
        }
    }
}
