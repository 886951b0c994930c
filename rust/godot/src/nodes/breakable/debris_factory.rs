//! Makes the bodies of an `EmbraceBreakable`'s debris.

use super::EmbraceBreakable;
use super::breaking::BreakState;
use super::chunk_assets::ChunkAssets;
use super::chunk_meshes::ChunkMeshes;
use super::piece::Piece;
use crate::bridge::INTANGIBLE_META;
use crate::convert::{from_affine, vec3, vector3};
use crate::stage::existing_stage;
use embrace_sim::fracture::{DamageState, Group, PieceMotion};
use godot::classes::node::InternalMode;
use godot::classes::rigid_body_3d::DampMode;
use godot::classes::{PhysicsMaterial, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Debris passes through the stand-ins of those who are within this many metres when it is made.
const DEBRIS_RANGE: f32 = 10.0;

/// A body for each chunk by itself. They are made ahead, which takes that work out of the break.
pub(super) struct DebrisPool(Vec<Option<Piece>>);

impl DebrisPool {
    pub fn new(assets: &ChunkAssets, damage: &DamageState, chunk_meshes: &mut ChunkMeshes) -> Self {
        Self(
            (0..assets.looks.len())
                .map(|chunk| Some(shaped(assets, chunk_meshes, damage.group(vec![chunk]))))
                .collect(),
        )
    }
}

impl Drop for DebrisPool {
    fn drop(&mut self) {
        self.0
            .drain(..)
            .flatten()
            .filter(|piece| piece.body.is_instance_valid())
            .for_each(|piece| piece.body.free());
    }
}

fn shaped(assets: &ChunkAssets, chunk_meshes: &mut ChunkMeshes, group: Group) -> Piece {
    let mut piece = Piece::new(RigidBody3D::new_alloc(), group);
    piece.body.set_as_top_level(true);
    piece.centre_mass();
    piece.fit_shapes(assets);
    piece.listen();
    chunk_meshes.show(&mut piece, 1.0);
    piece
}

/// What all of a break's debris has in common.
pub(super) struct DebrisFactory {
    parent: Gd<RigidBody3D>,
    layers: [u32; 2],
    material: Option<Gd<PhysicsMaterial>>,
    gravity_scale: f32,
    /// Linear and angular.
    damping: [(DampMode, f32); 2],
    is_tangible: bool,
    stand_ins: Vec<Rid>,
}

impl DebrisFactory {
    pub fn new(node: &EmbraceBreakable) -> Self {
        let parent: Gd<RigidBody3D> = node.to_gd().upcast();
        let (stage, at) = (
            parent.get_world_3d().and_then(|world| existing_stage(&world)),
            vec3(parent.get_global_position()),
        );
        let stand_ins =
            stage.map(|stage| stage.borrow().level.stand_ins_near(at, DEBRIS_RANGE)).unwrap_or_default();
        let layers = [node.debris_layer, node.debris_mask].map(|layers| layers as u32);
        Self {
            material: parent.get_physics_material_override(),
            gravity_scale: parent.get_gravity_scale(),
            damping: [
                (parent.get_linear_damp_mode(), parent.get_linear_damp()),
                (parent.get_angular_damp_mode(), parent.get_angular_damp()),
            ],
            parent,
            layers,
            is_tangible: node.debris_touchable,
            stand_ins,
        }
    }

    pub fn cast(&self, state: &mut BreakState, group: Group, density: f32, motion: PieceMotion) -> Piece {
        let spare = (group.chunks.len() == 1).then(|| state.spares.0[group.chunks[0]].take()).flatten();
        let mut piece = spare.unwrap_or_else(|| shaped(&state.assets, &mut state.chunk_meshes, group));
        let body = &mut piece.body;
        body.set_transform(from_affine(motion.place));
        body.set_collision_layer(self.layers[0]);
        body.set_collision_mask(self.layers[1]);
        body.set_gravity_scale(self.gravity_scale);
        if let Some(material) = &self.material {
            body.set_physics_material_override(material);
        }
        if self.damping != [(DampMode::COMBINE, 0.0); 2] {
            let [linear, angular] = self.damping;
            body.set_linear_damp_mode(linear.0);
            body.set_linear_damp(linear.1);
            body.set_angular_damp_mode(angular.0);
            body.set_angular_damp(angular.1);
        }
        body.set_linear_velocity(vector3(motion.velocity));
        body.set_angular_velocity(vector3(motion.spin));
        if !self.is_tangible {
            body.set_meta(INTANGIBLE_META, &true.to_variant());
        }
        let rid = body.get_rid();
        self.stand_ins
            .iter()
            .for_each(|&other| PhysicsServer3D::singleton().body_add_collision_exception(rid, other));
        piece.weigh(density);
        state.chunk_meshes.show(&mut piece, 1.0);
        self.parent.clone().add_child_ex(&piece.body).internal(InternalMode::BACK).done();
        piece
    }
}
