use crate::convert::{transform, vector3};
use crate::stage::Link;
use embrace_sim::Part;
use embrace_sim::math::Pose;
use embrace_sim::world::Hull;
use godot::classes::node::InternalMode;
use godot::classes::{AnimatableBody3D, ConvexPolygonShape3D};
use godot::prelude::*;

/// Layer 16, which neither Godot's defaults nor Godot XR Tools use.
pub const DEFAULT_PROXY_LAYER: i64 = 1 << 15;

/// What raycasts and areas find where a part of a `PhysicsBody` or an `ActiveRagdoll` is.
///
/// Those nodes make their own, in their `proxy_layer`. It pushes nothing.
#[derive(GodotClass)]
#[class(no_init, base = AnimatableBody3D)]
pub struct EmbracePart {
    part: StringName,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl EmbracePart {
    /// The `PhysicsBody` or `ActiveRagdoll` that this part belongs to.
    #[func]
    fn get_body(&self) -> Option<Gd<Node3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// The part's name, such as `LeftHand`.
    #[func]
    fn get_part(&self) -> StringName {
        self.part.clone()
    }
}

struct Proxy {
    part: Part,
    node: Gd<EmbracePart>,
    body: Rid,
    shape: Gd<ConvexPolygonShape3D>,
    hull: Option<Hull>,
}

/// One body's proxies.
#[derive(Default)]
pub struct Proxies {
    proxies: Vec<Proxy>,
    layer: u32,
}

/// Where each of a body's parts is.
pub type PlacedHulls = Vec<(Part, (Pose, Hull))>;

impl Proxies {
    /// Moves the proxies to `parts`. Gives those that are new, which [`adopt`] then adds to the tree.
    pub fn update(
        &mut self,
        link: &Link,
        layer: u32,
        parts: &PlacedHulls,
        name_of: impl Fn(Part) -> StringName,
    ) -> Vec<Gd<EmbracePart>> {
        let is_current = |proxy: &Proxy| {
            proxy.node.is_instance_valid() && parts.iter().any(|(part, _)| *part == proxy.part)
        };
        if layer != self.layer || !self.proxies.iter().all(is_current) {
            self.clear(link);
            self.layer = layer;
        }
        let mut created = Vec::new();
        for (part, (pose, hull)) in parts.iter().filter(|_| layer != 0) {
            let at = self.proxies.iter().position(|proxy| proxy.part == *part).unwrap_or_else(|| {
                let proxy = Proxy::new(*part, name_of(*part), layer);
                link.stage_mut().level.add_proxy(proxy.body, layer);
                created.push(proxy.node.clone());
                self.proxies.push(proxy);
                self.proxies.len() - 1
            });
            let proxy = &mut self.proxies[at];
            if proxy.hull.as_ref() != Some(hull) {
                proxy.shape.set_points(&hull.points().map(vector3).collect());
                proxy.hull = Some(hull.clone());
            }
            proxy.node.set_transform(transform(*pose));
        }
        created
    }

    pub fn clear(&mut self, link: &Link) {
        for mut proxy in self.proxies.drain(..) {
            link.stage_mut().level.remove_proxy(proxy.body);
            if proxy.node.is_instance_valid() {
                proxy.node.set_collision_layer(0);
                proxy.node.queue_free();
            }
        }
    }
}

/// Adding a child runs user code, so the owner calls this through `base_mut`.
pub fn adopt(owner: &mut Node, proxies: Vec<Gd<EmbracePart>>) {
    for proxy in proxies {
        owner.add_child_ex(&proxy).internal(InternalMode::BACK).done();
    }
}

impl Proxy {
    fn new(part: Part, name: StringName, layer: u32) -> Self {
        let mut node = Gd::from_init_fn(|base| EmbracePart { part: name.clone(), base });
        node.set_name(&name);
        node.set_as_top_level(true);
        node.set_sync_to_physics(false);
        node.set_collision_layer(layer);
        node.set_collision_mask(0);
        let mut shape = ConvexPolygonShape3D::new_gd();
        // Godot's engines reject a shape without a volume, so it has one until the hull is set.
        shape.set_points(
            &[Vector3::ZERO, Vector3::RIGHT, Vector3::UP, Vector3::BACK].map(|corner| corner * 0.1).into(),
        );
        shape.set_margin(0.001);
        let itself = node.clone();
        let owner = node.create_shape_owner(&itself);
        node.shape_owner_add_shape(owner, &shape);
        Self { part, body: node.get_rid(), node, shape, hull: None }
    }
}
