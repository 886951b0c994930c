//! Between Godot's math types and the sim's.

use embrace_sim::core::math::{Pose, Quat, Similarity, Vec3};
use glam::Affine3A;
use godot::prelude::*;

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn quaternion(rotation: Quat) -> Quaternion {
    Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

fn columns(basis: Basis) -> [Vec3; 3] {
    [basis.col_a(), basis.col_b(), basis.col_c()].map(vec3)
}

/// `None` if the transform is non-finite, flattened or mirrored.
pub fn similarity(transform: Transform3D) -> Option<Similarity> {
    Similarity::from_columns(columns(transform.basis), vec3(transform.origin))
}

/// Likewise, without the scale.
pub fn pose(transform: Transform3D) -> Option<Pose> {
    similarity(transform).map(|similarity| similarity.pose)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = columns(transform.basis);
    Affine3A::from_cols(x.into(), y.into(), z.into(), vec3(transform.origin).into())
}

pub fn from_affine(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = [affine.x_axis, affine.y_axis, affine.z_axis, affine.translation]
        .map(|column| vector3(column.into()));
    Transform3D::from_cols(x, y, z, origin)
}

pub fn transform(pose: Pose) -> Transform3D {
    from_affine(Affine3A::from_rotation_translation(pose.rotation, pose.translation))
}

pub fn strings(list: &PackedStringArray) -> Vec<String> {
    list.as_slice().iter().map(GString::to_string).collect()
}
