//! Reads concave shapes and height maps without copying them, and indexes the largest before anybody comes near.

use super::background::{self, Queue};
use super::shapes::ShapeWatcher;
use embrace_sim::core::math::Vec3;
use embrace_sim::physics::MeshDef;
use godot::classes::{CollisionShape3D, ConcavePolygonShape3D, HeightMapShape3D, Shape3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A mesh with more triangles than this is indexed ahead. A smaller one takes under 0.3 ms.
const INDEXED_TRIANGLES: usize = 50_000;

/// About twice the nodes that are looked at in one tick.
const NODES_A_TICK: i32 = 2000;

/// A packed array that nobody writes to. Godot copies one before a write, for as long as it has another owner.
struct Frozen<T>(T);

// SAFETY: it is only read, and Godot counts a packed array's owners atomically.
unsafe impl<T: godot::meta::PackedElement> Send for Frozen<PackedArray<T>> {}
// SAFETY: as above.
unsafe impl<T: godot::meta::PackedElement> Sync for Frozen<PackedArray<T>> {}

impl AsRef<[f32]> for Frozen<PackedFloat32Array> {
    fn as_ref(&self) -> &[f32] {
        self.0.as_slice()
    }
}

impl AsRef<[Vec3]> for Frozen<PackedVector3Array> {
    fn as_ref(&self) -> &[Vec3] {
        const { assert!(size_of::<Vector3>() == size_of::<Vec3>() && align_of::<Vector3>() == align_of::<Vec3>()) };
        let corners = self.0.as_slice();
        // SAFETY: both types are three `f32`s in C's layout.
        unsafe { std::slice::from_raw_parts(corners.as_ptr().cast(), corners.len()) }
    }
}

pub fn from_faces(faces: PackedVector3Array) -> Arc<MeshDef> {
    Arc::new(MeshDef::from_corners(Arc::new(Frozen(faces))))
}

pub fn from_heights(width: usize, heights: PackedFloat32Array) -> Arc<MeshDef> {
    Arc::new(MeshDef::from_heights(width, Arc::new(Frozen(heights))))
}

#[derive(Default)]
struct IndexedMeshes {
    meshes: BTreeMap<InstanceId, (Arc<MeshDef>, ShapeWatcher)>,
    /// Nodes to look at, each with the next of its children that is to be looked at too.
    unseen: Vec<(Gd<Node>, i32)>,
}

thread_local! {
    static INDEXED: RefCell<IndexedMeshes> = RefCell::default();
}

/// `None` unless the resource is a mesh. Its own array is shared, where the physics server may have to make one.
pub fn read(resource: &Gd<Shape3D>) -> Option<Arc<MeshDef>> {
    INDEXED.with_borrow_mut(|indexed| {
        let id = resource.instance_id();
        if let Some((mesh, _)) = indexed.meshes.get(&id).filter(|(_, watcher)| watcher.is_current()) {
            return Some(mesh.clone());
        }
        let mesh = match resource.clone().try_cast::<HeightMapShape3D>() {
            Ok(map) => from_heights(map.get_map_width().max(0) as usize, map.get_map_data()),
            Err(other) => from_faces(other.try_cast::<ConcavePolygonShape3D>().ok()?.get_faces()),
        };
        if mesh.triangle_count() > INDEXED_TRIANGLES {
            let shared = mesh.clone();
            background::spawn(Queue::Short, move || _ = shared.index());
            indexed.meshes.insert(id, (mesh.clone(), ShapeWatcher::new(resource.clone())));
        }
        Some(mesh)
    })
}

/// Has a node's shape looked at in a coming tick, and those of all under it.
pub fn look_under(node: &Gd<Node>) {
    INDEXED.with_borrow_mut(|indexed| indexed.unseen.push((node.clone(), 0)));
}

/// Does a tick's share of that, and lets go of meshes that have been freed or changed.
pub fn index_ahead() {
    let mut unseen = INDEXED.with_borrow_mut(|indexed| {
        indexed.meshes.retain(|_, (_, watcher)| watcher.is_current());
        std::mem::take(&mut indexed.unseen)
    });
    let mut budget = NODES_A_TICK;
    while budget > 0
        && let Some((node, first)) = unseen.pop()
    {
        let count = if node.is_instance_valid() { node.get_child_count() } else { -1 };
        let end = count.min(first + budget);
        budget -= (end - first).max(0) + 1;
        if end < count {
            unseen.push((node.clone(), end));
        }
        unseen.extend((first..end).filter_map(|child| Some((node.get_child(child)?, 0))));
        if count >= 0
            && first == 0
            && let Ok(node) = node.try_cast::<CollisionShape3D>()
        {
            node.get_shape().iter().for_each(|shape| _ = read(shape));
        }
    }
    INDEXED.with_borrow_mut(|indexed| indexed.unseen = unseen);
}

pub fn forget_all() {
    INDEXED.take();
}
