//! Stands in for large meshes while they are being built, with patches round the bodies.

use super::{BoundingVolume, Bounds, BoundsExt, LargeMesh, SceneryId, World};
use crate::core::math::Pose;
use rapier3d::prelude::ColliderHandle;
use std::sync::Arc;

/// A patch reaches this many metres beyond what is asked for, so that it serves for some ticks.
const PATCH_MARGIN: f32 = 0.4;

pub(super) struct PatchedMesh {
    pub piece: SceneryId,
    mesh: Arc<LargeMesh>,
    /// Relative to the piece.
    pose: Pose,
    /// What each covers in the mesh's space, and its collider unless that is empty.
    patches: Vec<(Bounds, Option<ColliderHandle>)>,
}

impl PatchedMesh {
    pub fn new(piece: SceneryId, mesh: Arc<LargeMesh>, pose: Pose) -> Self {
        Self { piece, mesh, pose, patches: Vec::new() }
    }
}

impl World {
    /// Makes sure that every large mesh can be collided with throughout `region`.
    pub fn cover_with_patches(&mut self, region: Bounds) {
        let mut meshes = std::mem::take(&mut self.patched_meshes);
        meshes.retain_mut(|patched| {
            let Some(body) = self.scenery_body(patched.piece) else { return false };
            if let Some(whole) = patched.mesh.whole() {
                for collider in patched.patches.iter().filter_map(|patch| patch.1) {
                    self.physics.remove_collider(collider);
                }
                whole.iter().for_each(|shape| {
                    _ = self.add_scenery_collider(patched.piece, shape.clone(), patched.pose)
                });
                return false;
            }
            let wanted =
                region.transform_by(&(*self.physics.bodies[body].position() * patched.pose).inverse());
            if wanted.extents().is_finite() && !patched.patches.iter().any(|patch| patch.0.contains(&wanted))
            {
                let covered = wanted.grown(PATCH_MARGIN);
                let collider = patched
                    .mesh
                    .patch(covered)
                    .and_then(|shape| self.add_scenery_collider(patched.piece, shape, patched.pose));
                patched.patches.push((covered, collider));
            }
            true
        });
        self.patched_meshes = meshes;
    }
}
