//! Tells the sim where a walk's target is, and the way there on the navigation mesh.

use crate::convert::{vec3, vector3};
use embrace_sim::core::math::Vec3;
use embrace_sim::interact::touch::Guidance;
use godot::classes::Engine;
use godot::prelude::*;

/// A path is sought again once its target has moved by this many metres, but no sooner than after this many seconds.
const STALE_DISTANCE: f32 = 0.15;
const LEAST_INTERVAL: f32 = 0.25;

const SERVER: &str = "NavigationServer3D";

pub(super) struct WalkTarget {
    node: Gd<Node3D>,
    /// Where it was when the path was sought, and the seconds since then.
    sought: Option<(Vec3, f32)>,
}

impl WalkTarget {
    pub fn new(node: Gd<Node3D>) -> Self {
        Self { node, sought: None }
    }

    /// For when the sim has been given another's.
    pub fn without_path(self) -> Self {
        Self::new(self.node)
    }

    /// `None` once it is gone. A player is where their head is, and not at their origin.
    pub fn position(&self) -> Option<Vec3> {
        let node = Some(&self.node).filter(|node| node.is_instance_valid() && node.is_inside_tree())?;
        let player = node.clone().try_cast::<crate::nodes::PhysicsBody>().ok();
        let position = crate::convert::pose(node.get_global_transform())?.translation;
        Some(player.and_then(|player| player.bind().floor_position()).unwrap_or(position))
    }

    /// The path from `walker` to the target at `point`, if it is time for a new one. It is empty where there is no mesh.
    pub fn seek_path(&mut self, walker: &Gd<Node3D>, point: Vec3, layers: u32, dt: f32) -> Option<Vec<Vec3>> {
        if let Some((last, age)) = &mut self.sought {
            *age += dt;
            if *age < LEAST_INTERVAL || last.distance(point) < STALE_DISTANCE {
                return None;
            }
        }
        self.sought = Some((point, 0.0));
        // godot-rust leaves out the classes that Godot marks as experimental, and a custom build may lack this one.
        let engine = Engine::singleton();
        let mut server = engine.has_singleton(SERVER).then(|| engine.get_singleton(SERVER))??;
        let map = walker.get_world_3d()?.call("get_navigation_map", &[]);
        if layers == 0
            || !["map_get_iteration_id", "map_get_regions"]
                .into_iter()
                .all(|method| server.call(method, vslice![map]).booleanize())
        {
            return Some(Vec::new());
        }
        let path = server
            .call("map_get_path", vslice![map, walker.get_global_position(), vector3(point), true, layers]);
        Some(path.try_to::<PackedVector3Array>().ok()?.as_slice().iter().copied().map(vec3).collect())
    }
}

impl super::TouchInteraction {
    /// Brings `guidance` up to date, `dt` after the last time.
    pub(super) fn guide(&mut self, mut guidance: Guidance, dt: f32) -> Guidance {
        let (walker, layers) = (self.to_gd().upcast(), self.navigation_layers as u32);
        guidance.speed = self.walking_speed();
        guidance.is_approach_external = self.external_approach;
        guidance.target = self.walk_target.as_ref().and_then(WalkTarget::position);
        if let Some((target, point)) = self.walk_target.as_mut().zip(guidance.target) {
            guidance.path = target.seek_path(&walker, point, layers, dt).unwrap_or(guidance.path);
        } else {
            guidance.path.clear();
        }
        guidance
    }
}
