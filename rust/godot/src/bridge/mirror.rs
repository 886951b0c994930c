//! Keeps one of Godot's bodies up to date in the sim.

use super::shapes::{Shape, ShapeCache, ShapeKey};
use crate::convert::affine;
use embrace_sim::Simulation;
use embrace_sim::math::Pose;
use embrace_sim::world::{Geometry, Layers, SceneryId, SceneryShape};
use glam::{Affine3A, Mat3};
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{CollisionObject3D, CsgShape3D, PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;
use std::rc::Rc;

/// A body's shapes are checked for changes at about this many a tick.
const SHAPES_A_TICK: usize = 8;

type PlacedShape = (Pose, Rc<Shape>);

pub struct Mirror {
    pub node: Option<InstanceId>,
    body: Rid,
    /// `None` until the first update.
    shapes: Option<Vec<PlacedShape>>,
    ticks_to_check: usize,
}

pub fn scenery_id(body: Rid) -> SceneryId {
    SceneryId(body.to_u64())
}

impl Mirror {
    pub fn new(body: Rid, node: Option<InstanceId>) -> Self {
        Self { node, body, shapes: None, ticks_to_check: 0 }
    }

    pub fn node<T: GodotClass>(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.node?).ok()
    }

    /// `None` if the body cannot be mirrored as it is now.
    pub fn update(
        &mut self,
        state: &Gd<PhysicsDirectBodyState3D>,
        sim: &mut Simulation,
        cache: &mut ShapeCache,
        dt: f32,
    ) -> Option<()> {
        let (server, id) = (PhysicsServer3D::singleton(), scenery_id(self.body));
        // The server learns of a node's move only in the next step, and the node is what is drawn.
        let node = self
            .node::<CollisionObject3D>()
            .filter(|node| node.is_inside_tree() && node.get_rid() == self.body);
        let (pose, stretch) = Geometry::split(affine(
            node.as_ref().map_or_else(|| state.get_transform(), |node| node.get_global_transform()),
        ))?;
        if self.ticks_to_check == 0 {
            self.check_shapes(node, pose, stretch, sim, cache);
        } else {
            self.ticks_to_check -= 1;
        }
        let layers = Layers { layer: server.body_get_collision_layer(self.body), mask: 0 };
        // A negative friction marks Godot's "rough" materials.
        let friction =
            server.body_get_param(self.body, BodyParameter::FRICTION).try_to::<f32>().map_or(1.0, f32::abs);
        sim.scenery.set_surface(&mut sim.world, id, layers, friction);
        sim.scenery.move_to(&mut sim.world, id, pose, dt);
        Some(())
    }

    fn check_shapes(
        &mut self,
        node: Option<Gd<CollisionObject3D>>,
        pose: Pose,
        stretch: Mat3,
        sim: &mut Simulation,
        cache: &mut ShapeCache,
    ) {
        let server = PhysicsServer3D::singleton();
        let count = server.body_get_shape_count(self.body);
        let revision = self.node::<CsgShape3D>().and_then(|csg| csg.get_meshes().get(1)?.object_id());
        let read = |index: i32| {
            let owner = node.as_ref().map(|node| (node, node.shape_find_owner(index)));
            if owner.is_some_and(|(node, owner)| node.is_shape_owner_disabled(owner)) {
                return None;
            }
            let rid = server.body_get_shape(self.body, index);
            let (pose, stretch) = Geometry::split(
                Affine3A::from_mat3(stretch) * affine(server.body_get_shape_transform(self.body, index)),
            )?;
            let resource = || {
                let (node, owner) = owner?;
                let mut owned = (0..node.shape_owner_get_shape_count(owner))
                    .filter_map(|at| node.shape_owner_get_shape(owner, at));
                owned.find(|shape| shape.get_rid() == rid)
            };
            let key = ShapeKey::new(rid, revision, stretch);
            Some((pose, cache.get(key, stretch, resource)))
        };
        let shapes: Vec<_> = (0..count).filter_map(read).collect();
        self.ticks_to_check = count as usize / SHAPES_A_TICK;

        let same = |(a, b): (&PlacedShape, &PlacedShape)| {
            Rc::ptr_eq(&a.1, &b.1)
                && a.0.translation.abs_diff_eq(b.0.translation, 1e-4)
                && a.0.rotation.abs_diff_eq(b.0.rotation, 1e-4)
        };
        if self
            .shapes
            .as_ref()
            .is_some_and(|old| old.len() == shapes.len() && old.iter().zip(&shapes).all(same))
        {
            return;
        }
        let solid = shapes.iter().filter_map(|(pose, shape)| {
            Some(SceneryShape { geometry: shape.geometry.clone()?, pose: *pose })
        });
        sim.scenery.set_shapes(&mut sim.world, scenery_id(self.body), pose, &solid.collect::<Vec<_>>());
        self.shapes = Some(shapes);
    }
}
