//! Finds the hits of kinematic and frozen bodies on a frozen thing. Godot's engines make no contacts between such bodies.

use crate::convert::{vec3, vector3};
use crate::stage::existing_stage;
use embrace_sim::core::math::Vec3;
use embrace_sim::fracture::{Hit, HostContact, Structure};
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    Area3D, BoxShape3D, CollisionObject3D, PhysicsServer3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, RigidBody3D,
};
use godot::prelude::*;

/// Bodies are watched within this many metres of the thing: two ticks at 20 m/s and 90 Hz.
const RANGE: f32 = 0.45;

/// The most contacts that one test gives.
const CONTACTS: i32 = 6;

/// An area round the thing, which knows what is near. It is freed with this.
pub(super) struct KinematicSensor(Gd<Area3D>);

impl KinematicSensor {
    pub fn new(body: &mut Gd<RigidBody3D>, structure: &Structure) -> Self {
        let corners = structure.chunks().iter().flat_map(|chunk| &chunk.hull);
        let [least, most] =
            corners.fold([Vec3::MAX, Vec3::MIN], |[least, most], at| [least.min(*at), most.max(*at)]);
        let (mut area, mut shape) = (Area3D::new_alloc(), BoxShape3D::new_gd());
        shape.set_size(vector3(most - least + 2.0 * RANGE));
        let owner = area.clone().create_shape_owner(&area);
        area.shape_owner_add_shape(owner, &shape);
        area.set_position(vector3(least.midpoint(most)));
        area.set_collision_layer(0);
        area.set_collision_mask(body.get_collision_mask());
        area.set_monitorable(false);
        area.set_ray_pickable(false);
        body.add_child_ex(&area).internal(InternalMode::BACK).done();
        Self(area)
    }

    /// The hardest hit of the coming step of `dt`. It is as hard as if the thing were free.
    pub fn sense(&mut self, body: &Gd<RigidBody3D>, dt: f32) -> Option<Hit> {
        let area = Some(&mut self.0).filter(|area| area.is_instance_valid())?;
        if area.get_collision_mask() != body.get_collision_mask() {
            area.set_collision_mask(body.get_collision_mask());
        }
        let near = area.has_overlapping_bodies().then(|| area.get_overlapping_bodies())?;
        let near: Vec<Gd<CollisionObject3D>> =
            near.iter_shared().filter_map(|other| other.try_cast().ok()).collect();
        let strikers =
            near.iter().filter_map(|other| Some((other.get_rid(), closing_velocity(body, other)?)));
        Hit::from_contacts(strikers.flat_map(|(striker, velocity)| {
            let others = near.iter().map(|other| other.get_rid()).filter(|other| *other != striker);
            sweep(body, striker, others.collect(), -velocity * dt)
        }))
    }
}

impl Drop for KinematicSensor {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.queue_free();
        }
    }
}

/// The velocity of a kinematic body's origin against the thing. `None` for any other body, and for one that keeps still.
fn closing_velocity(body: &Gd<RigidBody3D>, other: &Gd<CollisionObject3D>) -> Option<Vector3> {
    let mut server = PhysicsServer3D::singleton();
    let is_kinematic =
        other.get_rid() != body.get_rid() && server.body_get_mode(other.get_rid()) == BodyMode::KINEMATIC;
    let state = is_kinematic.then(|| server.body_get_direct_state(other.get_rid()))??;
    let velocity =
        state.get_linear_velocity() - server.body_get_direct_state(body.get_rid())?.get_linear_velocity();
    // A floor that carries the thing does not strike it, and an Embrace body strikes with its parts, not its capsule.
    let is_striker = || {
        let stage = body.get_world_3d().and_then(|world| existing_stage(&world));
        !other.is_ancestor_of(body)
            && stage.is_none_or(|stage| !stage.borrow().level.is_stand_in(&other.clone().upcast()))
    };
    ((!velocity.is_zero_approx() || !state.get_angular_velocity().is_zero_approx()) && is_striker())
        .then_some(velocity)
}

/// The contacts with `striker` that the thing has, or would have if it moved by `motion`.
fn sweep(body: &Gd<RigidBody3D>, striker: Rid, others: Array<Rid>, motion: Vector3) -> Vec<HostContact> {
    let (mut test, result) = (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
    test.set_from(body.get_global_transform());
    test.set_motion(motion);
    test.set_exclude_bodies(&others);
    test.set_max_collisions(CONTACTS);
    test.set_recovery_as_collision_enabled(true);
    let mut server = PhysicsServer3D::singleton();
    server.body_test_motion_ex(body.get_rid(), &test).result(&result).done();
    let own = server.body_get_direct_state(body.get_rid());
    let contact = |index: i32| {
        let point = result.get_collision_point_ex().collision_index(index).done() - result.get_travel();
        let own =
            own.as_ref().map(|own| own.get_velocity_at_local_position(point - body.get_global_position()));
        HostContact {
            point: vec3(point),
            normal: vec3(result.get_collision_normal_ex().collision_index(index).done()),
            velocity: vec3(
                result.get_collider_velocity_ex().collision_index(index).done() - own.unwrap_or_default(),
            ),
            inverse_mass: body.get_mass().recip(),
        }
    };
    let is_the_strikers =
        |index: &i32| result.get_collider_rid_ex().collision_index(*index).done() == striker;
    (0..result.get_collision_count()).filter(is_the_strikers).map(contact).collect()
}
