//! What cloth and rope hang on: a bone of a ragdoll, a prop, or just a place.

use super::{ActiveRagdoll, child_of_type};
use crate::convert::{affine, pose, transform};
use crate::stage::{StageMembership, WorldSimulation, body_id};
use embrace_sim::Part;
use embrace_sim::physics::Owner;
use embrace_sim::soft::Mount;
use godot::classes::{BoneAttachment3D, RigidBody3D, Skeleton3D};
use godot::prelude::*;

/// A bone, and the part of its skeleton's ragdoll that it moves with.
#[derive(Clone, Copy)]
pub struct BoneMount {
    bone: i32,
    part: Option<(Owner, i32)>,
}

impl BoneMount {
    /// A negative `bone` stands for the skeleton itself.
    pub fn new(membership: &StageMembership, skeleton: &Gd<Skeleton3D>, bone: i32) -> Self {
        let (ragdoll, stage) =
            (child_of_type::<ActiveRagdoll>(&skeleton.clone().upcast()), membership.stage());
        let part = ragdoll.map(|ragdoll| body_id(ragdoll.instance_id())).and_then(|id| {
            let blueprint = stage.sim.character(id)?.ragdoll.blueprint();
            let is_real =
                |part: Part| blueprint.humanoid.as_ref().map_or(true, |humanoid| humanoid.is_real(part));
            let parts: Vec<_> = blueprint.named_parts().filter(|part| is_real(part.0)).collect();
            let above = std::iter::successors(Some(bone), |&bone| {
                (bone >= 0).then(|| skeleton.get_bone_parent(bone))
            });
            let (part, _, bone) =
                above.into_iter().find_map(|bone| parts.iter().find(|part| part.2 as i32 == bone))?;
            Some((Owner::Part(id, *part), *bone as i32))
        });
        Self { bone, part }
    }

    /// The bone's pose and its part's, in the skeleton's space.
    pub fn read(&self, skeleton: &Gd<Skeleton3D>) -> [Transform3D; 2] {
        let of = |bone: i32| match (0..skeleton.get_bone_count()).contains(&bone) {
            true => skeleton.get_bone_global_pose(bone),
            false => Transform3D::IDENTITY,
        };
        let own = of(self.bone);
        [own, self.part.filter(|part| part.1 != self.bone).map_or(own, |part| of(part.1))]
    }

    /// The mount of a frame that is at `place` while the part's bone is at `part_place`, both in the world.
    pub fn mount(&self, place: Transform3D, part_place: Transform3D) -> Mount {
        self.part
            .and_then(|(owner, _)| relative(owner, part_place, place))
            .unwrap_or(Mount::fixed(affine(place)))
    }
}

fn relative(owner: Owner, owners_place: Transform3D, place: Transform3D) -> Option<Mount> {
    Some(Mount { on: Some(owner), local: affine(transform(pose(owners_place)?.inverse()) * place) })
}

/// The nearest thing at or above a node that can be pulled.
pub enum MountParent {
    Nothing,
    Prop(Gd<Node3D>),
    Bone(Gd<BoneAttachment3D>, Gd<Skeleton3D>, BoneMount),
}

impl MountParent {
    pub fn of(membership: &StageMembership, node: &Gd<Node3D>) -> Self {
        let mount_parent = |node: Gd<Node3D>| match node.try_cast::<BoneAttachment3D>() {
            Ok(attachment) => {
                let skeleton = attachment.get_skeleton()?;
                let bone_mount = BoneMount::new(membership, &skeleton, attachment.get_bone_idx());
                Some(Self::Bone(attachment, skeleton, bone_mount))
            }
            Err(node) => node
                .try_cast::<RigidBody3D>()
                .ok()
                .filter(|body| !body.is_freeze_enabled())
                .map(|body| Self::Prop(body.upcast())),
        };
        std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d())
            .find_map(mount_parent)
            .unwrap_or(Self::Nothing)
    }

    /// The mount of a frame that is at `place` now.
    pub fn mount(&self, membership: &StageMembership, place: Transform3D, dt: f32) -> Mount {
        let is_there = |node: &Node3D| node.is_inside_tree();
        let borne = match self {
            Self::Prop(prop) if prop.is_instance_valid() && is_there(prop) => {
                let WorldSimulation { sim, level, .. } = &mut *membership.stage_mut();
                let piece = level
                    .include(prop, &mut sim.world, dt)
                    .filter(|&id| sim.world.scenery_bounds(id).is_some());
                piece.and_then(|id| relative(Owner::Scenery(id), prop.get_global_transform(), place))
            }
            Self::Bone(attachment, skeleton, bone_mount)
                if attachment.is_instance_valid() && skeleton.is_instance_valid() && is_there(attachment) =>
            {
                // The attachment has the drawn pose, which the skeleton itself has already forgotten.
                let [bone, part] = bone_mount.read(skeleton);
                let part = attachment.get_global_transform() * inverse(bone).unwrap_or_default() * part;
                Some(bone_mount.mount(place, part))
            }
            _ => None,
        };
        borne.unwrap_or(Mount::fixed(affine(place)))
    }
}

/// `None` for a transform that is flattened or not finite.
pub fn inverse(place: Transform3D) -> Option<Transform3D> {
    (place.is_finite() && place.basis.determinant().abs() > 1e-20).then(|| place.affine_inverse())
}

/// A node's global transform, if it has a usable one.
pub fn place_of(node: &Node3D) -> Result<Transform3D, String> {
    let place = if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
    let is_usable =
        inverse(place).is_some() && place.origin.length() < 1e5 && place.basis.determinant().abs() < 1e12;
    is_usable.then_some(place).ok_or_else(|| {
        format!(
            "the transform of \"{}\" is flattened, huge, far away or not finite. Give it an ordinary one.",
            node.get_name()
        )
    })
}
