//! Keeps one of Godot's bodies up to date in the sim.

use super::attachments::{Attachments, add_exception, drives};
use super::rigid;
use super::shapes::{Shape, ShapeCache, ShapeKey};
use crate::convert::affine;
use embrace_sim::core::math::Pose;
use embrace_sim::physics::{BodyId, Bounds, Geometry, Layers, SceneryId, SceneryShape, World};
use glam::{Affine3A, Mat3};
use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, CollisionObject3D, CsgShape3D, PhysicsServer3D, RemoteTransform3D,
    RigidBody3D,
};
use godot::prelude::*;
use std::rc::Rc;

/// A body's shapes are checked for changes at about this many a tick.
const SHAPES_A_TICK: usize = 8;

type PlacedShape = (Pose, Rc<Shape>);

/// What a body did at its last update.
#[derive(Clone, Copy, PartialEq)]
enum ObservedMotion {
    /// It stood here, and is not dynamic.
    Standing(Transform3D),
    /// It is dynamic, and Godot had it asleep. It has a twin only while it is in play.
    Asleep,
    Moving,
}

/// What every mirror of a level is updated with.
#[derive(Clone, Copy)]
pub struct MirrorContext<'a> {
    pub space: Rid,
    pub attachments: &'a Attachments,
    /// Godot's physics stands still, while some of our bodies go on.
    pub is_paused: bool,
    pub dt: f32,
}

pub struct MirroredBody {
    pub node: Option<InstanceId>,
    pub mask: u32,
    /// The box round it, as of its last update.
    pub bounds: Bounds,
    /// The tick of that update.
    pub updated: usize,
    /// Spreads the updates of bodies at rest over the ticks.
    pub stagger: usize,
    body: Rid,
    /// Its node, as each of the kinds that matter here.
    object: Option<Gd<CollisionObject3D>>,
    csg: Option<Gd<CsgShape3D>>,
    motion: ObservedMotion,
    /// Whether it was somewhere else at the update before that.
    has_moved: bool,
    has_twin: bool,
    wearer: Option<BodyId>,
    capsule: Option<Gd<CharacterBody3D>>,
    remote: Option<Gd<RemoteTransform3D>>,
    /// Known while the body is held.
    is_jointed: Option<bool>,
    /// `None` until the first update.
    shapes: Option<Vec<PlacedShape>>,
    /// Scratch space.
    read_shapes: Vec<PlacedShape>,
    ticks_to_check: usize,
}

pub fn scenery_id(body: Rid) -> SceneryId {
    SceneryId(body.to_u64())
}

impl MirroredBody {
    pub fn new(body: Rid, node: Option<InstanceId>) -> Self {
        let mut mirror = Self {
            node,
            mask: 0,
            bounds: Bounds::new_invalid(),
            updated: 0,
            stagger: 0,
            body,
            object: None,
            csg: None,
            motion: ObservedMotion::Moving,
            has_moved: false,
            has_twin: false,
            wearer: None,
            capsule: None,
            remote: None,
            is_jointed: None,
            shapes: None,
            read_shapes: Vec::new(),
            ticks_to_check: 0,
        };
        mirror.object = mirror.node::<CollisionObject3D>().filter(|node| node.get_rid() == body);
        mirror.csg = mirror.node();
        mirror
    }

    pub fn node<T: GodotClass>(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.node?).ok()
    }

    fn object(&self) -> Option<&Gd<CollisionObject3D>> {
        self.object.as_ref().filter(|node| node.is_instance_valid() && node.is_inside_tree())
    }

    pub fn is_dynamic(&self) -> bool {
        !matches!(self.motion, ObservedMotion::Standing(_))
    }

    /// Where the host has it now. The server learns of a kinematic node's move only in its next step, and the node is what is drawn.
    pub fn place(&self) -> Option<Transform3D> {
        let state = || PhysicsServer3D::singleton().body_get_direct_state(self.body);
        self.object().map(|node| node.get_global_transform()).or_else(|| Some(state()?.get_transform()))
    }

    /// Has it updated in the next tick, whether or not it has moved by then.
    pub fn expect_motion(&mut self) {
        self.has_moved = true;
    }

    /// Whether both it and its twin were asleep when last seen, so that there is nothing to hand over either way.
    pub fn has_resting_twin(&self, world: &World) -> bool {
        self.has_twin && self.motion == ObservedMotion::Asleep && world.is_twin_asleep(scenery_id(self.body))
    }

    /// Whether it has been at rest since its last update. Far cheaper than another, but blind to its shapes and layers.
    pub fn rests(&self) -> bool {
        let state = || PhysicsServer3D::singleton().body_get_direct_state(self.body);
        match self.motion {
            ObservedMotion::Standing(place) => !self.has_moved && self.place() == Some(place),
            ObservedMotion::Asleep => state().is_some_and(|state| state.is_sleeping()),
            ObservedMotion::Moving => false,
        }
    }

    /// `None` if the body cannot be mirrored: it has been freed, has left `space` or has a bad transform.
    /// Unless it `is_in_play`, a dynamic body that sleeps gets no twin.
    pub fn update(
        &mut self,
        MirrorContext { space, attachments, is_paused, dt }: MirrorContext,
        world: &mut World,
        cache: &mut ShapeCache,
        is_in_play: bool,
    ) -> Option<()> {
        let (mut server, id) = (PhysicsServer3D::singleton(), scenery_id(self.body));
        // This is the one call that is silent about a body that is gone.
        let state =
            server.body_get_direct_state(self.body).filter(|_| server.body_get_space(self.body) == space)?;
        let is_dynamic = [BodyMode::RIGID, BodyMode::RIGID_LINEAR].contains(&server.body_get_mode(self.body));
        let node = self.object().cloned();
        let place = if is_dynamic { state.get_transform() } else { self.place()? };
        let (pose, stretch) = Geometry::split(affine(place))?;
        let is_new = self.shapes.is_none();
        let is_synced = |node: Gd<CollisionObject3D>| {
            node.try_cast::<AnimatableBody3D>().is_ok_and(|body| body.is_sync_to_physics_enabled())
        };
        let is_shown_late = is_dynamic || node.clone().is_some_and(is_synced);
        if self.ticks_to_check == 0 {
            self.check_shapes(node, pose, stretch, world, cache);
        } else {
            self.ticks_to_check -= 1;
        }
        self.mask = server.body_get_collision_mask(self.body);
        let layers = Layers {
            layer: server.body_get_collision_layer(self.body),
            mask: if is_dynamic { self.mask } else { 0 },
        };
        // A negative friction marks Godot's "rough" materials.
        let friction =
            server.body_get_param(self.body, BodyParameter::FRICTION).try_to::<f32>().map_or(1.0, f32::abs);
        world.set_scenery_surface(id, layers, friction);
        world.set_scenery_shown_late(id, is_shown_late);
        let had_moved =
            std::mem::replace(&mut self.has_moved, !is_new && self.motion != ObservedMotion::Standing(place));
        if is_new || self.has_moved || self.wearer.is_some() {
            let wearer =
                self.find_wearer(attachments, is_dynamic, !is_dynamic && (!had_moved || self.is_dynamic()));
            if std::mem::replace(&mut self.wearer, wearer) != wearer {
                self.spare_capsule(attachments);
            }
            world.set_scenery_wearer(id, wearer);
        }

        let is_jointed = || self.node().is_some_and(|node| rigid::is_jointed(&node));
        self.is_jointed =
            (is_dynamic && world.is_scenery_tied(id)).then(|| self.is_jointed.unwrap_or_else(is_jointed));
        let is_asleep = is_dynamic && self.is_jointed.is_none() && (is_paused || state.is_sleeping());
        self.has_twin = is_dynamic && (!is_asleep || (is_in_play && !is_paused));
        let state = || rigid::read(self.body, &state, pose, self.is_jointed == Some(true));
        if !(self.has_twin && world.set_scenery_state(id, &state(), dt)) {
            world.move_scenery(id, pose, dt);
        }
        self.motion = match (is_dynamic, is_asleep) {
            (false, _) => ObservedMotion::Standing(place),
            (true, true) => ObservedMotion::Asleep,
            (true, false) => ObservedMotion::Moving,
        };
        self.bounds = world.scenery_bounds(id)?;
        Some(())
    }

    /// Godot would push the wearer's capsule out of this body in each tick, and this body along with it.
    fn spare_capsule(&mut self, attachments: &Attachments) {
        let mut server = PhysicsServer3D::singleton();
        if let Some(earlier) = self.capsule.take().filter(Gd::is_instance_valid) {
            server.body_remove_collision_exception(earlier.get_rid(), self.body);
        }
        self.capsule = self.wearer.and_then(|wearer| attachments.capsule_of(wearer));
        self.capsule.iter().for_each(|capsule| add_exception(capsule, self.body));
    }

    /// A `RemoteTransform3D` is only looked for if it `may_have_remote`, which is when it begins to move.
    fn find_wearer(
        &mut self,
        attachments: &Attachments,
        is_dynamic: bool,
        may_have_remote: bool,
    ) -> Option<BodyId> {
        let node = self.node::<Node3D>().filter(|node| node.is_inside_tree())?;
        attachments.wearer_of(&node.clone().upcast(), is_dynamic).or_else(|| {
            let remote = self.remote.take().filter(|remote| drives(remote, &node.clone().upcast()));
            self.remote = remote.or_else(|| may_have_remote.then(|| attachments.remote_of(&node))?);
            attachments.wearer_of(&self.remote.clone()?.upcast(), false)
        })
    }

    /// Gives the body what our bodies gave its twin in the last step.
    pub fn react(&self, world: &World, is_paused: bool) {
        if self.has_twin
            && !self.has_resting_twin(world)
            && let Some(reaction) = world.scenery_reaction(scenery_id(self.body))
            && let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(self.body)
        {
            let react = if is_paused { rigid::follow } else { rigid::react };
            react(&mut state, self.node::<RigidBody3D>().map(Gd::upcast), &reaction);
        }
    }

    fn check_shapes(
        &mut self,
        node: Option<Gd<CollisionObject3D>>,
        pose: Pose,
        stretch: Mat3,
        world: &mut World,
        cache: &mut ShapeCache,
    ) {
        let server = PhysicsServer3D::singleton();
        let count = server.body_get_shape_count(self.body);
        let revision = self
            .csg
            .as_ref()
            .filter(|csg| csg.is_instance_valid())
            .and_then(|csg| csg.get_meshes().get(1)?.object_id());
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
        self.read_shapes.clear();
        self.read_shapes.extend((0..count).filter_map(read));
        let shapes = &self.read_shapes;
        self.ticks_to_check = count as usize / SHAPES_A_TICK;

        let same = |(a, b): (&PlacedShape, &PlacedShape)| {
            Rc::ptr_eq(&a.1, &b.1)
                && a.0.translation.abs_diff_eq(b.0.translation, 1e-4)
                && a.0.rotation.abs_diff_eq(b.0.rotation, 1e-4)
        };
        if self
            .shapes
            .as_ref()
            .is_some_and(|old| old.len() == shapes.len() && old.iter().zip(shapes).all(same))
        {
            return;
        }
        let solid = shapes.iter().filter_map(|(pose, shape)| {
            Some(SceneryShape { geometry: shape.geometry.clone()?, pose: *pose })
        });
        world.set_scenery_shapes(scenery_id(self.body), pose, &solid.collect::<Vec<_>>());
        self.shapes = Some(shapes.clone());
    }
}

impl Drop for MirroredBody {
    fn drop(&mut self) {
        self.wearer = None;
        if self.capsule.is_some() {
            self.spare_capsule(&Attachments::default());
        }
    }
}
