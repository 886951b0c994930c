//! Reads Godot's collision shapes, and keeps them for as long as they are unchanged.

use super::background::{self, Queue};
use super::meshes;
use crate::convert::vec3;
use embrace_sim::physics::{SceneryGeometry, ShapeDef};
use glam::Mat3;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{PhysicsServer3D, Shape3D};
use godot::prelude::*;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A shape that nothing has used for this many sweeps is dropped.
const KEPT_SWEEPS: u32 = 10;

pub struct Shape {
    /// `None` for a shape that nothing can collide with.
    pub geometry: Option<SceneryGeometry>,
    watch: Option<ShapeWatcher>,
}

impl Shape {
    pub fn is_stale(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.changed.load(Ordering::Relaxed))
    }
}

impl Drop for Shape {
    /// Freeing a large mesh takes longer than a tick too.
    fn drop(&mut self) {
        if let Some(SceneryGeometry::Large(mesh)) = self.geometry.take() {
            background::spawn(Queue::Long, move || drop(mesh));
        }
    }
}

/// Notices an edit to a shape's resource.
pub(super) struct ShapeWatcher {
    resource: InstanceId,
    handler: Callable,
    changed: Arc<AtomicBool>,
}

impl ShapeWatcher {
    /// Whether the resource still exists, and is as it was.
    pub fn is_current(&self) -> bool {
        !self.changed.load(Ordering::Relaxed) && self.resource.lookup_validity()
    }

    pub fn new(mut resource: Gd<Shape3D>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        let handler =
            Callable::from_sync_fn("embrace_shape_changed", move |_| flag.store(true, Ordering::Relaxed));
        resource.connect("changed", &handler);
        Self { resource: resource.instance_id(), handler, changed }
    }
}

impl Drop for ShapeWatcher {
    fn drop(&mut self) {
        if let Ok(mut resource) = Gd::<Shape3D>::try_from_instance_id(self.resource) {
            resource.disconnect("changed", &self.handler);
        }
    }
}

/// What tells one built shape from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeKey {
    shape: Rid,
    /// Changes when a CSG shape is rebuilt, since that has no resource to watch.
    revision: Option<InstanceId>,
    stretch: [i32; 9],
}

impl ShapeKey {
    pub fn new(shape: Rid, revision: Option<InstanceId>, stretch: Mat3) -> Self {
        Self { shape, revision, stretch: stretch.to_cols_array().map(|entry| (entry * 1e4).round() as i32) }
    }
}

#[derive(Default)]
pub struct ShapeCache {
    /// Each shape, and the sweeps for which it has been unused.
    shapes: HashMap<ShapeKey, (Rc<Shape>, u32)>,
}

impl ShapeCache {
    pub fn get(
        &mut self,
        key: ShapeKey,
        stretch: Mat3,
        resource: impl FnOnce() -> Option<Gd<Shape3D>>,
    ) -> Rc<Shape> {
        if let Some((shape, _)) = self.shapes.get(&key).filter(|(shape, _)| !shape.is_stale()) {
            return shape.clone();
        }
        let resource = resource();
        let def =
            resource.as_ref().and_then(meshes::read).map(ShapeDef::Mesh).or_else(|| read_shape(key.shape));
        let geometry = def.and_then(|def| SceneryGeometry::new(&def, stretch));
        if let Some(SceneryGeometry::Large(mesh)) = &geometry {
            let mesh = Arc::downgrade(mesh);
            background::spawn(Queue::Long, move || mesh.upgrade().iter().for_each(|mesh| mesh.build()));
        }
        let shape = Rc::new(Shape { geometry, watch: resource.map(ShapeWatcher::new) });
        self.shapes.insert(key, (shape.clone(), 0));
        shape
    }

    pub fn sweep(&mut self) {
        self.shapes.retain(|_, (shape, unused)| {
            *unused = if Rc::strong_count(shape) > 1 { 0 } else { *unused + 1 };
            *unused < KEPT_SWEEPS
        });
    }
}

pub fn read_shape(shape: Rid) -> Option<ShapeDef> {
    let server = PhysicsServer3D::singleton();
    let data = server.shape_get_data(shape);
    let entry = |key: &str| data.try_to::<VarDictionary>().ok()?.get(key);
    let number = |key: &str| entry(key)?.try_to::<f32>().ok();
    let points = |list: &Variant| {
        Some(list.try_to::<PackedVector3Array>().ok()?.as_slice().iter().copied().map(vec3).collect())
    };
    Some(match server.shape_get_type(shape) {
        ShapeType::SPHERE => ShapeDef::Sphere { radius: data.try_to().ok()? },
        ShapeType::BOX => ShapeDef::Box { half_extents: vec3(data.try_to().ok()?) },
        ShapeType::CAPSULE => ShapeDef::Capsule { radius: number("radius")?, height: number("height")? },
        ShapeType::CYLINDER => ShapeDef::Cylinder { radius: number("radius")?, height: number("height")? },
        ShapeType::CONVEX_POLYGON => ShapeDef::Convex { points: points(&data)? },
        ShapeType::CONCAVE_POLYGON => ShapeDef::Mesh(meshes::from_faces(entry("faces")?.try_to().ok()?)),
        ShapeType::HEIGHTMAP => ShapeDef::Mesh(meshes::from_heights(
            entry("width")?.try_to::<u32>().ok()? as usize,
            entry("heights")?.try_to_relaxed().ok()?,
        )),
        ShapeType::WORLD_BOUNDARY => {
            let plane: Plane = data.try_to().ok()?;
            ShapeDef::HalfSpace { normal: vec3(plane.normal), distance: plane.d }
        }
        _ => return None,
    })
}
