use crate::convert::transform;
use crate::stage::StageMembership;
use embrace_sim::Part;
use embrace_sim::core::math::Pose;
use embrace_sim::physics::Hull;
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{AnimatableBody3D, PhysicsServer3D};
use godot::prelude::*;

/// Layer 16, which neither Godot's defaults nor Godot XR Tools use.
pub const DEFAULT_PROXY_LAYER: i64 = 1 << 15;

/// A proxy is moved once its part has moved by this many metres, which most of a calm body's do not in most ticks.
pub const SLACK: f32 = 0.0005;
pub const LOW_LOD_SLACK: f32 = 0.01;

/// A turn counts as the move that it makes at this distance, in metres.
const LEVER: f32 = 0.4;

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
    node: Gd<EmbracePart>,
    body: Rid,
    shape_owner: u32,
    placed: Option<(Pose, Hull)>,
}

/// One body's proxies.
#[derive(Default)]
pub struct Proxies {
    proxies: [Option<Proxy>; Part::COUNT],
    layer: u32,
}

/// Where each of a body's parts is.
pub type PlacedHulls = [Option<(Pose, Hull)>; Part::COUNT];

impl Proxies {
    /// Moves the proxies to `parts`. Gives those that are new, which [`adopt`] then adds to the tree.
    pub fn update(
        &mut self,
        membership: &StageMembership,
        layer: u32,
        parts: &PlacedHulls,
        slack: f32,
        name_of: impl Fn(Part) -> StringName,
    ) -> Vec<Gd<EmbracePart>> {
        let is_stale = |(proxy, part): (&Option<Proxy>, &Option<(Pose, Hull)>)| {
            proxy.as_ref().is_some_and(|proxy| part.is_none() || !proxy.node.is_instance_valid())
        };
        if layer != self.layer || self.proxies.iter().zip(parts).any(is_stale) {
            self.clear(membership);
            self.layer = layer;
        }
        let mut created = Vec::new();
        for (part, (proxy, placed)) in Part::ALL.into_iter().zip(self.proxies.iter_mut().zip(parts)) {
            let Some((pose, hull)) = placed.as_ref().filter(|_| layer != 0) else { continue };
            let proxy = proxy.get_or_insert_with(|| {
                let proxy = Proxy::new(name_of(part), layer);
                membership.stage_mut().level.add_proxy(proxy.body, layer);
                created.push(proxy.node.clone());
                proxy
            });
            match &proxy.placed {
                Some((last, same)) if same == hull && travel(last, pose) < slack => continue,
                Some((_, same)) if same == hull => {}
                _ => {
                    let shape = membership.stage_mut().level.proxy_shapes.get(hull);
                    proxy.node.shape_owner_clear_shapes(proxy.shape_owner);
                    proxy.node.shape_owner_add_shape(proxy.shape_owner, &shape);
                }
            }
            proxy.node.set_transform(transform(*pose));
            proxy.placed = Some((*pose, hull.clone()));
        }
        created
    }

    pub fn clear(&mut self, membership: &StageMembership) {
        for mut proxy in self.proxies.iter_mut().filter_map(Option::take) {
            membership.stage_mut().level.remove_proxy(proxy.body);
            if proxy.node.is_instance_valid() {
                proxy.node.set_collision_layer(0);
                proxy.node.queue_free();
            }
        }
    }
}

fn travel(from: &Pose, to: &Pose) -> f32 {
    from.translation.distance(to.translation)
        + 2.0 * LEVER * (to.rotation * from.rotation.inverse()).xyz().length()
}

/// Adding a child runs user code, so the owner calls this through `base_mut`.
pub fn adopt(owner: &mut Node, proxies: Vec<Gd<EmbracePart>>) {
    for proxy in proxies {
        owner.add_child_ex(&proxy).internal(InternalMode::BACK).done();
    }
}

impl Proxy {
    fn new(name: StringName, layer: u32) -> Self {
        let mut node = Gd::from_init_fn(|base| EmbracePart { part: name.clone(), base });
        node.set_name(&name);
        node.set_as_top_level(true);
        node.set_sync_to_physics(false);
        node.set_collision_layer(layer);
        node.set_collision_mask(0);

        let itself = node.clone();
        let shape_owner = node.create_shape_owner(&itself);
        // Jolt steps a kinematic body for half a second after each move. GodotPhysics' areas miss a static one that moves.
        if crate::settings::is_physics_jolt() {
            PhysicsServer3D::singleton().body_set_mode(node.get_rid(), BodyMode::STATIC);
        }
        Self { body: node.get_rid(), node, shape_owner, placed: None }
    }
}
