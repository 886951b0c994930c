//! Keeps the Godot-side proxies of our parts from pushing anything.
//!
//! A proxy has no mask, so it only meets bodies whose own mask has its layer. Those get an exception.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct ProxyRegister {
    proxies: Vec<Rid>,
    /// Every layer that a proxy has been in.
    layers: u32,
    spared: BTreeSet<Rid>,
}

impl ProxyRegister {
    pub fn add(&mut self, proxy: Rid, layer: u32) {
        self.proxies.push(proxy);
        self.layers |= layer;
        self.spared
            .iter()
            .for_each(|&body| PhysicsServer3D::singleton().body_add_collision_exception(proxy, body));
    }

    pub fn remove(&mut self, proxy: Rid) {
        self.proxies.retain(|&own| own != proxy);
    }

    /// Lets a body with this collision mask through every proxy.
    pub fn spare(&mut self, body: Rid, mask: u32) {
        if mask & self.layers != 0 && self.spared.insert(body) {
            self.proxies
                .iter()
                .for_each(|&proxy| PhysicsServer3D::singleton().body_add_collision_exception(proxy, body));
        }
    }

    pub fn forget_unless(&mut self, is_near: impl Fn(Rid) -> bool) {
        for body in self.spared.extract_if(.., |&body| !is_near(body)) {
            self.proxies
                .iter()
                .for_each(|&proxy| PhysicsServer3D::singleton().body_remove_collision_exception(proxy, body));
        }
    }
}
