//! Asks Godot's physics for bodies that are not known yet.
//!
//! Known bodies are excluded from the query, so it costs a broad-phase walk however dense they are.

use crate::convert::vector3;
use embrace_sim::core::math::Vec3;
use embrace_sim::physics::Bounds;
use godot::classes::{BoxShape3D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use std::collections::BTreeSet;

/// Jolt ignores the triangles whose backs face the query's centre, so it misses a closed mesh that
/// has the centre inside it. The centre is therefore moved to another of these places in each tick.
const CENTRES: [Vec3; 4] = [
    Vec3::new(0.0, 0.5, 0.0),
    Vec3::new(0.5, -0.2, 0.3),
    Vec3::new(-0.5, -0.2, 0.3),
    Vec3::new(0.0, -0.2, -0.6),
];

/// The box's size is rounded up to this, in metres, so that few boxes are needed.
const SIZE_STEP: f32 = 0.5;

/// Godot rebuilds a box whose size changes, so up to this many are kept.
const KEPT_BOXES: usize = 32;

const RESULTS: usize = 32;

pub struct ColliderSearch {
    query: Gd<PhysicsShapeQueryParameters3D>,
    boxes: Vec<(Vector3, Gd<BoxShape3D>)>,
    size: Vector3,
    known: BTreeSet<Rid>,
    /// The query's own list is behind, and the tick in which that was last mended. With a crowd's proxies it is long.
    is_stale: bool,
    mended: Option<usize>,
}

impl ColliderSearch {
    pub fn new() -> Self {
        Self {
            query: PhysicsShapeQueryParameters3D::new_gd(),
            boxes: Vec::new(),
            size: Vector3::ZERO,
            known: BTreeSet::new(),
            is_stale: false,
            mended: None,
        }
    }

    /// Keeps a body from being found. False if it was known already.
    pub fn exclude(&mut self, body: Rid) -> bool {
        let is_new = self.known.insert(body);
        self.is_stale |= is_new;
        is_new
    }

    /// Lets a body be found again.
    pub fn forget(&mut self, body: Rid) {
        self.known.remove(&body);
        (self.is_stale, self.mended) = (true, None);
    }

    fn box_of(&mut self, size: Vector3) -> Gd<BoxShape3D> {
        if let Some((_, known)) = self.boxes.iter().find(|known| known.0 == size) {
            return known.clone();
        }
        let mut shape = BoxShape3D::new_gd();
        shape.set_size(size);
        self.boxes.truncate(KEPT_BOXES - 1);
        self.boxes.insert(0, (size, shape.clone()));
        shape
    }

    /// Every new body that may touch `bounds`, with its node.
    pub fn run(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        bounds: Bounds,
        tick: usize,
    ) -> Vec<(Rid, Option<InstanceId>)> {
        let mut found = Vec::new();
        let offset = CENTRES[tick % CENTRES.len()];
        let size = vector3(((bounds.extents() + 1.2) / SIZE_STEP).ceil() * SIZE_STEP);
        if std::mem::replace(&mut self.size, size) != size {
            let shape = self.box_of(size);
            self.query.set_shape(&shape);
        }
        self.query.set_transform(Transform3D::new(Basis::IDENTITY, vector3(bounds.center() + offset)));
        // One body can fill all the results, so ask until there is room in them.
        loop {
            if self.is_stale && self.mended != Some(tick) {
                self.query.set_exclude(&self.known.iter().copied().collect());
                (self.is_stale, self.mended) = (false, Some(tick));
            }
            let hits = space.intersect_shape_ex(&self.query).max_results(RESULTS as i32).done();
            for hit in hits.iter_shared() {
                let Some(body) = hit.get("rid").and_then(|rid| rid.try_to::<Rid>().ok()) else { continue };
                if self.exclude(body) {
                    found.push((
                        body,
                        hit.get("collider_id").and_then(|id| InstanceId::try_from_i64(id.try_to().ok()?)),
                    ));
                }
            }
            if hits.len() < RESULTS || !self.is_stale {
                return found;
            }
            self.mended = None;
        }
    }
}
