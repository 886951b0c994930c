//! Reads a `Skeleton3D` and its skin, and writes poses back.

use super::surface::{Arrays, shape_offsets};
use crate::convert::{affine, quaternion, similarity, vec3, vector3};
use crate::nodes::simulated_vertices;
use embrace_sim::body::ragdoll::BoneEdit;
use embrace_sim::core::math::Similarity;
use embrace_sim::rig::{Bone, RigError, Skeleton, Skin, Surface, check_size};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MeshInstance3D, Skeleton3D};
use godot::prelude::*;

/// Marks the copies of an avatar's meshes that Embrace has made.
pub const COPY_META: &str = "_embrace_copy";

pub fn read_skeleton(skeleton: &Gd<Skeleton3D>) -> Result<Skeleton, RigError> {
    check_size(skeleton.get_bone_count() as usize, 0)?;
    let bone = |index: i32| {
        let name = skeleton.get_bone_name(index).to_string();
        let rest = similarity(skeleton.get_bone_rest(index))
            .ok_or_else(|| RigError::BadRest { bone: name.clone() })?;
        Ok(Bone { name, parent: usize::try_from(skeleton.get_bone_parent(index)).ok(), rest })
    };
    Skeleton::new((0..skeleton.get_bone_count()).map(bone).collect::<Result<_, _>>()?)
}

/// Copies the poses of `bones`, which are in order. One that is flattened or not finite keeps its last good pose, and is named
/// in the result. Games do scale a bone to nothing to hide it, so that is no fault.
pub fn read_pose(
    skeleton: &Gd<Skeleton3D>,
    rig: &Skeleton,
    local: &mut [Similarity],
    bones: impl Iterator<Item = usize>,
) -> Option<GString> {
    let (mut bad, count) = (None, local.len().min(skeleton.get_bone_count() as usize));
    rig.export_pose(local);
    for index in bones.take_while(|&bone| bone < count) {
        let (bone, index) = (&mut local[index], index as i32);
        let pose = skeleton.get_bone_pose(index);
        match similarity(pose) {
            Some(pose) => *bone = pose,
            None if pose.is_finite() && pose.basis.determinant().abs() < 1e-12 => {}
            None => bad = Some(index),
        }
    }
    rig.import_pose(local);
    bad.map(|index| skeleton.get_bone_name(index))
}

pub fn write_pose(skeleton: &mut Gd<Skeleton3D>, edits: &[BoneEdit]) {
    let count = if edits.is_empty() { 0 } else { skeleton.get_bone_count() as usize };
    for edit in edits.iter().filter(|edit| edit.bone < count) {
        skeleton.set_bone_pose_rotation(edit.bone as i32, quaternion(edit.rotation));
        if let Some(position) = edit.position {
            skeleton.set_bone_pose_position(edit.bone as i32, vector3(position));
        }
    }
}

/// The meshes that this skeleton moves, looked for among its own and its parent's descendants.
pub fn skinned_meshes(skeleton: &Gd<Skeleton3D>) -> Vec<Gd<MeshInstance3D>> {
    let own: Gd<Node> = skeleton.clone().upcast();
    let nodes = own
        .get_parent()
        .unwrap_or(own.clone())
        .find_children_ex("*")
        .type_("MeshInstance3D")
        .owned(false)
        .done();
    let meshes = nodes
        .iter_shared()
        .filter_map(|node| node.try_cast::<MeshInstance3D>().ok())
        .filter(|mesh| !mesh.has_meta(COPY_META));
    meshes
        .filter(|mesh| {
            !mesh.get_skeleton_path().is_empty()
                && mesh.get_node_or_null(&mesh.get_skeleton_path()).as_ref() == Some(&own)
        })
        .collect()
}

/// The blend shapes of the visible meshes, in the order in which a skin numbers them.
pub fn blend_shapes(meshes: &[Gd<MeshInstance3D>]) -> Vec<(Gd<MeshInstance3D>, i32)> {
    let visible = meshes.iter().filter(|instance| instance.is_instance_valid() && instance.is_visible());
    visible
        .flat_map(|instance| (0..instance.get_blend_shape_count()).map(|shape| (instance.clone(), shape)))
        .collect()
}

/// Zero once the mesh or the shape has gone.
pub fn shape_weight((instance, shape): &(Gd<MeshInstance3D>, i32)) -> f32 {
    if instance.is_instance_valid() && *shape < instance.get_blend_shape_count() {
        instance.get_blend_shape_value(*shape)
    } else {
        0.0
    }
}

/// Each visible mesh with its blend shapes, none of them applied, but for what cloth and ropes move.
pub fn read_skin(skeleton: &Gd<Skeleton3D>, meshes: &[Gd<MeshInstance3D>]) -> Result<Skin, RigError> {
    let visible = meshes.iter().filter(|instance| instance.is_instance_valid() && instance.is_visible());
    let imported = visible.clone().filter_map(|instance| instance.get_mesh()?.try_cast::<ArrayMesh>().ok());
    let lengths =
        imported.flat_map(|mesh| (0..mesh.get_surface_count()).map(move |at| mesh.surface_get_array_len(at)));
    check_size(skeleton.get_bone_count() as usize, lengths.map(|length| length.max(0) as usize).sum())?;
    let (mut skin, roped, mut first_shape) = (Skin::default(), simulated_vertices::rope_bones(skeleton), 0);
    for instance in visible {
        let Some(mesh) = instance.get_mesh() else { continue };
        let binds = read_binds(skeleton, instance).into_iter();
        let binds: Vec<_> = binds.map(|bind| bind.map(|(bone, pose)| (bone, affine(pose)))).collect();
        let mut draped = simulated_vertices::cloth_vertices(instance).into_iter();
        let is_roped = |bind: i32| {
            binds.get(bind as usize).copied().flatten().is_some_and(|bind| roped.contains(&(bind.0 as i32)))
        };
        for surface in 0..mesh.get_surface_count() {
            let arrays = mesh.surface_get_arrays(surface);
            let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
            let vertices: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
            let [bones, indices] = [ArrayType::BONES, ArrayType::INDEX]
                .map(|kind| array(kind).try_to::<PackedInt32Array>().unwrap_or_default());
            let mut weights: PackedFloat32Array = array(ArrayType::WEIGHTS).try_to().unwrap_or_default();
            let stride = (weights.len() / vertices.len().max(1)).max(1);
            let mut bonds = weights.as_mut_slice().chunks_mut(stride).zip(bones.as_slice().chunks(stride));
            for (is_draped, bonds) in (0..vertices.len()).map(|_| (draped.next() == Some(true), bonds.next()))
            {
                let Some((weights, bones)) = bonds else { continue };
                if is_draped
                    || weights.iter().zip(bones).any(|(weight, &bind)| *weight > 0.25 && is_roped(bind))
                {
                    weights.fill(0.0);
                }
            }
            let has_triangles = (mesh.clone().try_cast::<ArrayMesh>().ok())
                .is_none_or(|mesh| mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES);
            let arrays = Surface {
                binds: &binds,
                vertices: &vertices.as_slice().iter().copied().map(vec3).collect::<Vec<_>>(),
                bones: bones.as_slice(),
                weights: weights.as_slice(),
                // One index makes no triangle.
                indices: if has_triangles { indices.as_slice() } else { &[0] },
            };
            let kept = skin.add(&arrays, skeleton.get_bone_count() as usize);
            for (shape, offsets) in (first_shape..).zip(shape_offsets(&mesh, surface, &vertices)) {
                skin.add_offsets(shape, &kept, offsets.as_slice().iter().copied().map(vec3));
            }
        }
        first_shape += instance.get_blend_shape_count() as usize;
    }
    Ok(skin)
}

/// For each of the skin's binds, its bone and the transform from the mesh's space to that bone's.
pub fn read_binds(
    skeleton: &Gd<Skeleton3D>,
    instance: &Gd<MeshInstance3D>,
) -> Vec<Option<(usize, Transform3D)>> {
    let Some(skin) = instance.get_skin().or_else(|| skeleton.clone().create_skin_from_rest_transforms())
    else {
        return Vec::new();
    };
    let bind = |index: i32| {
        let name = skin.get_bind_name(index);
        let bone = if name.is_empty() {
            skin.get_bind_bone(index)
        } else {
            skeleton.find_bone(&GString::from(&name))
        };
        Some((usize::try_from(bone).ok()?, skin.get_bind_pose(index)))
    };
    (0..skin.get_bind_count()).map(bind).collect()
}

/// The bind that moves each of a surface's vertices most. `None` if the surface is not skinned.
pub fn read_surface(arrays: &Arrays) -> Option<Vec<usize>> {
    let vertices: PackedVector3Array = arrays.get(ArrayType::VERTEX);
    let (binds, weights): (PackedInt32Array, PackedFloat32Array) =
        (arrays.get(ArrayType::BONES), arrays.get(ArrayType::WEIGHTS));
    let stride = weights.len().checked_div(vertices.len()).filter(|stride| *stride > 0)?;
    let strongest =
        binds.as_slice().chunks(stride).zip(weights.as_slice().chunks(stride)).map(|(binds, weights)| {
            binds.iter().zip(weights).max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(bind, _)| *bind as usize)
        });
    Some(strongest.collect())
}
