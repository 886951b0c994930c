//! The vertices of a character's meshes that cloth or a rope moves. They are no part of the body that those lie on.

use super::{EmbraceCloth, EmbraceRope, child_of_type};
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::hash::{Hash, Hasher};

fn cloth_of(mesh: &Gd<MeshInstance3D>) -> Option<Gd<EmbraceCloth>> {
    (mesh.get_child_count() > 0).then(|| child_of_type(&mesh.clone().upcast()))?
}

/// Whether cloth moves each of a mesh's vertices, surface after surface. Empty without any.
pub fn cloth_vertices(mesh: &Gd<MeshInstance3D>) -> Vec<bool> {
    cloth_of(mesh).map(|cloth| cloth.bind().loose_vertices()).unwrap_or_default()
}

/// The bones that ropes move.
pub fn rope_bones(skeleton: &Gd<Skeleton3D>) -> Vec<i32> {
    let children = skeleton.get_children();
    let ropes = children.iter_shared().filter_map(|child| child.try_cast::<EmbraceRope>().ok());
    ropes.filter_map(|rope| rope.bind().chain().ok()).flat_map(|chain| chain.bones).collect()
}

/// Changes whenever either of those may.
pub fn hash(skeleton: &Gd<Skeleton3D>, meshes: &[Gd<MeshInstance3D>], hasher: &mut impl Hasher) {
    rope_bones(skeleton).hash(hasher);
    let cloths = meshes.iter().filter(|mesh| mesh.is_instance_valid()).filter_map(cloth_of);
    cloths.for_each(|cloth| cloth.bind().key().hash_pins(hasher));
}
