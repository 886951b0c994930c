//! The nodes that take part in the tick.

use super::{BodyHandle, monitors, outbox, tick};
use crate::bridge::{meshes, spare_capsule_from};
use embrace_sim::body::ragdoll::Activity;
use godot::classes::notify::Node3DNotification;
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, SceneTree};
use godot::obj::{AsDyn, WithBaseField};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The order in which members gather.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GatherOrder {
    /// Moves the nodes that bodies follow, or hands them their packets.
    Mover,
    Body,
    /// Works on a body, which has to exist first.
    Behaviour,
}

/// A node that takes part in the tick.
pub trait Member {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Body
    }

    /// Hands the node's settings and poses to its stage, and joins that first if need be.
    fn gather(&mut self, dt: f32);

    /// Called after the step, and before any signal.
    fn publish(&mut self) {}

    /// Whether `publish` has anything to do in this tick. Asked after `gather`.
    fn publishes(&self) -> bool {
        true
    }

    /// Takes the place of `gather` while the node is paused or disabled. By default a disabled node leaves the world, as
    /// Godot's own bodies do.
    fn suspend(&mut self, activity: Activity) {
        if activity == Activity::Disabled {
            self.leave();
        }
    }

    /// Something above the node has been given another parent, in the same world.
    fn rejoin(&mut self) {}

    fn leave(&mut self);

    /// The character that it is or works for. While that is at low LOD and the node stays put, it is left out of most ticks.
    fn handle(&self) -> Option<BodyHandle> {
        None
    }
}

pub(super) struct Entry {
    rank: GatherOrder,
    id: InstanceId,
    node: RefCell<DynGd<Node3D, dyn Member>>,
    /// Cleared when the node leaves its world, which user code may have it do in the middle of a tick.
    is_present: Cell<bool>,
    /// While its character is at low LOD: that character, and where the node was when it last gathered.
    idle_place: RefCell<Option<(BodyHandle, Transform3D)>>,
    has_gathered: Cell<bool>,
    publishes: Cell<bool>,
}

impl Entry {
    pub fn is_present(&self) -> bool {
        self.is_present.get()
    }

    pub fn gather(&self, tick_length: &mut Option<f32>) {
        let Ok(mut node) = self.node.try_borrow_mut() else { return };
        let skips_tick = self.idle_place.borrow().as_ref().is_some_and(|(handle, last)| {
            // Only a body is carried by its place, and only a body has any use for its settings at low LOD.
            match self.rank {
                GatherOrder::Body => {
                    handle.skips_tick() && node.can_process() && node.get_global_transform() == *last
                }
                _ => handle.is_low_lod(),
            }
        });
        self.has_gathered.set(!skips_tick);
        let mut dt = || *tick_length.get_or_insert_with(|| node.get_physics_process_delta_time() as f32);
        if skips_tick {
            return self
                .idle_place
                .borrow()
                .iter()
                .filter(|_| self.rank == GatherOrder::Body)
                .for_each(|idle_place| idle_place.0.request_step(dt()));
        }
        if !node.can_process() {
            let activity = if node.get_tree().is_paused() { Activity::Paused } else { Activity::Disabled };
            self.idle_place.take();
            return node.dyn_bind_mut().suspend(activity);
        }
        let dt = dt();
        let handle = {
            let mut member = node.dyn_bind_mut();
            member.gather(dt);
            self.publishes.set(member.publishes());
            member.handle().filter(|handle| handle.is_low_lod())
        };
        self.idle_place.replace(
            handle.filter(|_| self.is_present.get()).map(|handle| (handle, node.get_global_transform())),
        );
    }

    pub fn publish(&self) {
        let has_woken =
            || self.idle_place.borrow().as_ref().is_none_or(|idle_place| !idle_place.0.is_low_lod());
        if self.publishes.get()
            && (self.has_gathered.get() || has_woken())
            && let Ok(mut node) = self.node.try_borrow_mut()
        {
            node.dyn_bind_mut().publish();
        }
    }
}

/// What listens to the tree while there are members.
struct TreeConnection {
    tree: Gd<SceneTree>,
    on_tick: Callable,
    on_node_added: Callable,
}

impl TreeConnection {
    fn new(mut tree: Gd<SceneTree>) -> Self {
        let on_tick = Callable::from_fn("embrace_tick", |_| tick::run());
        let on_node_added = Callable::from_fn("embrace_node_added", |arguments| {
            for node in arguments.iter().filter_map(|node| node.try_to::<Gd<Node>>().ok()) {
                spare_capsule_from(&node);
                if node.is_class("CollisionShape3D") {
                    meshes::look_under(&node);
                }
            }
        });
        tree.connect_flags("physics_frame", &on_tick, ConnectFlags::DEFERRED);
        tree.connect("node_added", &on_node_added);
        tree.get_root().iter().for_each(|root| meshes::look_under(&root.clone().upcast()));
        monitors::add();
        Self { tree, on_tick, on_node_added }
    }
}

impl Drop for TreeConnection {
    fn drop(&mut self) {
        if self.tree.is_instance_valid() {
            self.tree.disconnect("physics_frame", &self.on_tick);
            self.tree.disconnect("node_added", &self.on_node_added);
            monitors::remove();
        }
        meshes::forget_all();
    }
}

#[derive(Default)]
struct Registry {
    /// A tick keeps the list that it began with.
    entries: Rc<Vec<Rc<Entry>>>,
    /// Counts every arrival and departure.
    revision: u64,
    connection: Option<TreeConnection>,
    /// Members that have left the tree in this frame, and the worlds that they were in. They keep their state until the
    /// frame's end, since they may only be on their way to another parent.
    departures: Vec<(DynGd<Node3D, dyn Member>, Option<InstanceId>)>,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// Changes whenever a member enters or leaves a world. Until then, members have the same parents and fellows.
pub fn registry_revision() -> u64 {
    REGISTRY.with_borrow(|registry| registry.revision)
}

/// Every member passes its notifications on to this. Scripts cannot override those, as they can
/// `_ready` and `_physics_process`.
pub fn on_notification<T>(member: &mut T, what: Node3DNotification)
where
    T: Member + WithBaseField + Inherits<Node3D> + Inherits<Node> + AsDyn<dyn Member>,
{
    match what {
        Node3DNotification::ENTER_WORLD if !Engine::singleton().is_editor_hint() => {
            let node: DynGd<Node3D, dyn Member> = member.to_gd().into_dyn().upcast();
            match take_departure(node.instance_id()) {
                Some(world) if world == world_of(&node) => member.rejoin(),
                Some(_) => member.leave(),
                None => {}
            }
            join(member.rank(), node);
        }
        Node3DNotification::EXIT_WORLD if Engine::singleton().is_editor_hint() => member.leave(),
        Node3DNotification::EXIT_WORLD => quit(member.to_gd().into_dyn().upcast()),
        Node3DNotification::UNPARENTED | Node3DNotification::PREDELETE => {
            take_departure(member.to_gd().instance_id_unchecked());
            member.leave();
        }
        Node3DNotification::ENTER_TREE => {
            member.to_gd().upcast::<Node>().update_configuration_warnings();
        }
        _ => {}
    }
}

fn join(rank: GatherOrder, node: DynGd<Node3D, dyn Member>) {
    REGISTRY.with_borrow_mut(|registry| {
        registry.connection.get_or_insert_with(|| TreeConnection::new(node.get_tree()));
        let (id, node, is_present) = (node.instance_id(), RefCell::new(node), Cell::new(true));
        let entry = Entry {
            rank,
            id,
            node,
            is_present,
            idle_place: RefCell::new(None),
            has_gathered: Cell::new(true),
            publishes: Cell::new(true),
        };
        let place = registry.entries.partition_point(|entry| entry.rank <= rank);
        Rc::make_mut(&mut registry.entries).insert(place, Rc::new(entry));
        registry.revision += 1;
    });
}

fn world_of(node: &Node3D) -> Option<InstanceId> {
    node.get_world_3d().map(|world| world.instance_id())
}

/// The world that a node has just left, if it has.
fn take_departure(id: InstanceId) -> Option<Option<InstanceId>> {
    REGISTRY.with_borrow_mut(|registry| {
        let place =
            registry.departures.iter().position(|departure| departure.0.instance_id_unchecked() == id)?;
        Some(registry.departures.remove(place).1)
    })
}

/// Has every member leave that has not come back.
pub(super) fn settle_departures() {
    for (mut node, _) in REGISTRY.with_borrow_mut(|registry| std::mem::take(&mut registry.departures)) {
        if node.is_instance_valid() && !node.is_inside_tree() {
            node.dyn_bind_mut().leave();
        }
    }
}

fn quit(node: DynGd<Node3D, dyn Member>) {
    let (id, world) = (node.instance_id(), world_of(&node));
    outbox::schedule();
    REGISTRY.with_borrow_mut(|registry| {
        registry.departures.push((node, world));
        for entry in Rc::make_mut(&mut registry.entries).extract_if(.., |entry| entry.id == id) {
            entry.is_present.set(false);
        }
        registry.revision += 1;
        registry.connection.take_if(|_| registry.entries.is_empty());
    });
}

/// In the order of their ranks.
pub(super) fn entries() -> Rc<Vec<Rc<Entry>>> {
    REGISTRY.with_borrow(|registry| registry.entries.clone())
}

/// Lets go of every member. There are only any if the library is reloaded in a running game.
pub(super) fn shut_down() {
    REGISTRY.take();
}
