//! Changes to the properties of the user's nodes that do not outlast a save.
//!
//! Godot cannot be asked to pack another value than the one that a node has. So the node's own values are kept in its
//! metadata, in a resource that is local to its scene, and that puts them back when the scene is instantiated.

use godot::classes::IResource;
use godot::prelude::*;

const META: &str = "_embrace_overrides";

/// Holds a node's own values while Embrace shows others. Games have no use for it.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct EmbraceOverrides {
    /// The node's own value of each property.
    #[export(storage)]
    originals: VarDictionary,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for EmbraceOverrides {
    fn setup_local_to_scene(&mut self) {
        let Some(root) = self.base().get_local_scene() else { return };
        let (own, nodes) = (self.base().instance_id(), root.find_children_ex("*").owned(false).done());
        for mut node in [root].into_iter().chain(nodes.iter_shared()) {
            if node.has_meta(META) && node.get_meta(META).object_id() == Some(own) {
                self.originals
                    .iter_shared()
                    .for_each(|(property, value)| node.set(&property.to_string(), &value));
                node.remove_meta(META);
            }
        }
    }
}

fn originals(node: &Node) -> VarDictionary {
    let kept =
        node.has_meta(META).then(|| node.get_meta(META).try_to::<Gd<EmbraceOverrides>>().ok()).flatten();
    kept.map(|kept| kept.bind().originals.duplicate_shallow()).unwrap_or_default()
}

/// A packed scene may share the earlier resource, so that is never changed.
fn keep(node: &mut Node, originals: VarDictionary) {
    if originals.is_empty() {
        return node.remove_meta(META);
    }
    let mut kept = Gd::from_init_fn(|base| EmbraceOverrides { originals, base });
    kept.set_local_to_scene(true);
    node.set_meta(META, &kept.to_variant());
}

/// The node's own value.
pub fn original(node: &Node, property: &str) -> Variant {
    originals(node).get(property).unwrap_or_else(|| node.get(property))
}

/// Notes the node's own value of a property that is about to be changed.
pub fn remember(node: &mut Node, property: &str) {
    let mut originals = originals(node);
    if !originals.contains_key(property) {
        originals.set(property, &node.get(property));
        keep(node, originals);
    }
}

pub fn set(node: &mut Node, property: &str, value: impl ToGodot) {
    remember(node, property);
    node.set(property, &value.to_variant());
}

/// Takes the present value as the node's own, and gives the one that was.
pub fn forget(node: &mut Node, property: &str) -> Option<Variant> {
    let mut originals = originals(node);
    let original = originals.remove(property)?;
    keep(node, originals);
    Some(original)
}

pub fn restore(node: &mut Node, property: &str) {
    forget(node, property).into_iter().for_each(|original| node.set(property, &original));
}

/// For a `duplicate()` of a node that had values of Embrace's: gives it and all under it their own.
pub fn restore_duplicate(root: &Gd<Node>) {
    if !root.has_meta(META) {
        return;
    }
    for mut node in
        [root.clone()].into_iter().chain(root.find_children_ex("*").owned(false).done().iter_shared())
    {
        originals(&node).iter_shared().for_each(|(property, value)| node.set(&property.to_string(), &value));
        keep(&mut node, VarDictionary::new());
    }
}
