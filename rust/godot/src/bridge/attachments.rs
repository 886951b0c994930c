//! Finds the body that a collider is attached to. Such a collider moves with that body, and so must not push it.

use embrace_sim::Side;
use embrace_sim::physics::BodyId;
use godot::classes::{BoneAttachment3D, CharacterBody3D, PhysicsBody3D, PhysicsServer3D, RemoteTransform3D};
use godot::prelude::*;

/// A `RemoteTransform3D` is looked for on the bodies within this many metres of a collider.
const REMOTE_RANGE: f32 = 4.0;

/// What a node is to a body.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnerKind {
    Skeleton,
    /// The node that goes where the body goes.
    Character,
    /// A player's `CharacterBody3D`, where that is beside their body.
    Capsule,
    /// What a character carries.
    Carried,
    /// What one of a player's hands holds.
    Held(Side),
}

/// The nodes under which everything moves with a body.
#[derive(Default)]
pub struct Attachments(Vec<(InstanceId, BodyId, OwnerKind)>);

fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

impl Attachments {
    pub fn set(&mut self, body: BodyId, root: OwnerKind, node: Option<InstanceId>) {
        self.0.retain(|entry| (entry.1, entry.2) != (body, root));
        self.0.extend(node.map(|node| (node, body, root)));
    }

    pub fn remove(&mut self, body: BodyId) {
        self.0.retain(|entry| entry.1 != body);
    }

    /// A dynamic body goes its own way, unless a skeleton sets its place.
    pub fn wearer_of(&self, node: &Gd<Node>, is_dynamic: bool) -> Option<BodyId> {
        lineage(node).find_map(|node| {
            let skeleton =
                node.clone().try_cast::<BoneAttachment3D>().ok().and_then(|own| own.get_skeleton());
            let id = skeleton.map_or(node.instance_id(), |skeleton| skeleton.instance_id());
            let mut roots = self.0.iter().filter(|entry| entry.0 == id);
            roots.find(|entry| !is_dynamic || entry.2 == OwnerKind::Skeleton).map(|entry| entry.1)
        })
    }

    /// The `CharacterBody3D` with which the game walks a body.
    pub fn capsule_of(&self, body: BodyId) -> Option<Gd<CharacterBody3D>> {
        let roots = self
            .0
            .iter()
            .filter(|entry| entry.1 == body && matches!(entry.2, OwnerKind::Character | OwnerKind::Capsule));
        let nodes = roots.filter_map(|entry| Gd::<Node>::try_from_instance_id(entry.0).ok());
        nodes.flat_map(|node| lineage(&node)).find_map(|node| node.try_cast().ok())
    }

    /// A `RemoteTransform3D` on some body that moves the node. This searches the nodes of all that are near.
    pub fn remote_of(&self, node: &Gd<Node3D>) -> Option<Gd<RemoteTransform3D>> {
        let is_near = |root: &Gd<Node3D>| {
            root.is_inside_tree()
                && root.get_global_position().distance_to(node.get_global_position()) < REMOTE_RANGE
        };
        let roots = self.0.iter().filter_map(|entry| Gd::<Node3D>::try_from_instance_id(entry.0).ok());
        let mut remotes =
            roots.filter(is_near).flat_map(|root| super::prop::all_of::<RemoteTransform3D>(&root));
        remotes.find(|remote| drives(remote, &node.clone().upcast()))
    }
}

pub fn drives(remote: &Gd<RemoteTransform3D>, node: &Gd<Node>) -> bool {
    let target = || {
        let path = Some(remote.get_remote_node()).filter(|path| !path.is_empty())?;
        remote.get_node_or_null(&path)
    };
    remote.is_instance_valid()
        && remote.is_inside_tree()
        && target().is_some_and(|target| target == *node || target.is_ancestor_of(node))
}

/// Lets a character's `CharacterBody3D` through a body on one of its bones as soon as that enters the tree. By the next tick
/// the game's `move_and_slide` would have pushed the character out of it.
pub fn spare_capsule_from(node: &Gd<Node>) -> Option<()> {
    let worn = node.clone().try_cast::<PhysicsBody3D>().ok()?;
    let skeleton =
        lineage(node).find_map(|above| above.try_cast::<BoneAttachment3D>().ok())?.get_skeleton()?;
    skeleton.get_children().iter_shared().find(|child| child.is_class("ActiveRagdoll"))?;
    let capsule = lineage(&skeleton.upcast()).find_map(|above| above.try_cast::<CharacterBody3D>().ok())?;
    add_exception(&capsule, worn.get_rid());
    Some(())
}

/// Jolt would list it twice, and a removal would then leave one.
pub(super) fn add_exception(capsule: &Gd<CharacterBody3D>, body: Rid) {
    let mut server = PhysicsServer3D::singleton();
    server.body_remove_collision_exception(capsule.get_rid(), body);
    server.body_add_collision_exception(capsule.get_rid(), body);
}
