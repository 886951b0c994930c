//! Makes the bodies of an `EmbraceBreakable`'s debris.

use super::EmbraceBreakable;
use super::breaking::Remains;
use super::piece::{Motion, Piece};
use crate::bridge::INTANGIBLE_META;
use crate::convert::{vec3, vector3};
use crate::stage::existing_stage;
use embrace_sim::fracture::Group;
use godot::classes::node::InternalMode;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Debris passes through the stand-ins of those who are within this many metres when it is made.
const DEBRIS_RANGE: f32 = 10.0;

/// What all of a break's debris has in common.
pub(super) struct Mould {
    parent: Gd<RigidBody3D>,
    layers: [u32; 2],
    is_tangible: bool,
    stand_ins: Vec<Rid>,
}

impl Mould {
    pub fn new(node: &EmbraceBreakable) -> Self {
        let parent: Gd<RigidBody3D> = node.to_gd().upcast();
        let (stage, at) = (
            parent.get_world_3d().and_then(|world| existing_stage(&world)),
            vec3(parent.get_global_position()),
        );
        let stand_ins =
            stage.map(|stage| stage.borrow().level.stand_ins_near(at, DEBRIS_RANGE)).unwrap_or_default();
        let layers = [node.debris_layer, node.debris_mask].map(|layers| layers as u32);
        Self { parent, layers, is_tangible: node.debris_touchable, stand_ins }
    }

    pub fn cast(&self, remains: &mut Remains, group: Group, density: f32, motion: Motion) -> Piece {
        let mut piece = Piece::new(RigidBody3D::new_alloc(), group);
        let (body, parent) = (&mut piece.body, &self.parent);
        body.set_as_top_level(true);
        body.set_transform(motion.place);
        body.set_collision_layer(self.layers[0]);
        body.set_collision_mask(self.layers[1]);
        body.set_physics_material_override(parent.get_physics_material_override().as_ref());
        body.set_gravity_scale(parent.get_gravity_scale());
        body.set_linear_damp_mode(parent.get_linear_damp_mode());
        body.set_linear_damp(parent.get_linear_damp());
        body.set_angular_damp_mode(parent.get_angular_damp_mode());
        body.set_angular_damp(parent.get_angular_damp());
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
        piece.fit_shapes(&remains.kit);
        piece.listen();
        remains.wardrobe.show(&mut piece, 1.0);
        parent.clone().add_child_ex(&piece.body).internal(InternalMode::BACK).done();
        piece
    }
}
