//! A ragdoll's state for a saved game, as a dictionary that JSON can hold.

use super::ActiveRagdoll;
use crate::bridge::prop;
use crate::convert::{pose, similarity, transform};
use crate::nodes::{TouchInteraction, child_of_type};
use crate::report;
use embrace_sim::core::math::Pose;
use embrace_sim::{SavedCharacter, SavedPose};
use godot::classes::Json;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// Godot's JSON has no integers, so every number here is a float.
const VERSION: f64 = 1.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedState {
    version: f64,
    mode: f64,
    /// Of the character node, in its parent's space.
    place: SavedPose,
    character: SavedCharacter,
    prop: Option<SavedNode>,
    /// The part that it hangs by, and what that hangs from.
    hold: Option<(String, SavedNode)>,
}

/// A loaded game has new nodes, and not always in the same places.
#[derive(Clone, Serialize, Deserialize)]
struct SavedNode {
    /// From the character node, and from the tree's root.
    paths: [String; 2],
    name: String,
}

impl SavedNode {
    fn new(node: &Gd<Node3D>, from: &Gd<Node3D>) -> Option<Self> {
        (node.is_instance_valid() && node.is_inside_tree()).then(|| Self {
            paths: [from.get_path_to(node), node.get_path()].map(|path| path.to_string()),
            name: node.get_name().to_string(),
        })
    }

    fn find(&self, from: &Gd<Node3D>) -> Option<Gd<Node3D>> {
        let at = |path: &String| from.get_node_or_null(&NodePath::from(path))?.try_cast::<Node3D>().ok();
        let found = self.paths.iter().filter(|path| !path.is_empty()).find_map(at);
        found.or_else(|| prop::find(&self.name, from).ok())
    }
}

fn parse(state: &VarDictionary) -> Result<SavedState, String> {
    let version = state.get("version").and_then(|version| version.try_to_relaxed::<f64>().ok());
    if let Some(version) = version.filter(|version| *version > VERSION) {
        return Err(format!(
            "it has version {version}, and this Embrace reads up to {VERSION}. Update the addon"
        ));
    }
    let text = Json::stringify_ex(&state.to_variant()).full_precision(true).done().to_string();
    let read = serde_json::from_str::<serde_json::Value>(&text).and_then(serde_json::from_value);
    read.map_err(|error| format!("{error}. Give what get_saved_state returned"))
}

impl ActiveRagdoll {
    fn toucher(&self) -> Option<Gd<TouchInteraction>> {
        child_of_type(&self.to_gd().upcast())
    }

    pub(super) fn save(&mut self) -> Option<VarDictionary> {
        let membership = self.join()?;
        let character = membership.stage().sim.save_character(membership.id)?;
        let (node, blueprint) =
            (self.character_node().filter(|node| node.is_inside_tree())?, self.fitting.current()?);
        let hold = self.hold.as_ref().and_then(|(part, holder)| {
            Some((blueprint.name(*part).to_owned(), SavedNode::new(holder, &node)?))
        });
        let state = SavedState {
            version: VERSION,
            mode: self.mode.into(),
            place: pose(node.get_transform())?.into(),
            character,
            prop: self.toucher().and_then(|toucher| SavedNode::new(&toucher.bind().get_held()?, &node)),
            hold,
        };
        Json::parse_string(&serde_json::to_string(&state).ok()?).try_to().ok()
    }

    pub(super) fn restore(&mut self, state: &VarDictionary) -> Result<(), String> {
        let state = parse(state)?;
        let membership =
            self.join().ok_or("it has no working body. Add it to the tree first, and mend any warning")?;
        membership.stage().sim.check_saved(membership.id, &state.character)?;
        let is_mode = (Self::MODE_ACTIVE..=Self::MODE_SENSOR).any(|mode| f64::from(mode) == state.mode);
        let place =
            Some(transform(Pose::from(state.place))).filter(|place| is_mode && pose(*place).is_some());
        let (place, mut node) = place
            .zip(self.character_node())
            .ok_or("its mode or its place is out of range. Give what get_saved_state returned")?;
        self.mode = state.mode as i32;
        let guard = self.base_mut();
        let scale = node.get_scale();
        node.set_transform(place.scaled_local(scale));
        node.reset_physics_interpolation();
        drop(guard);
        self.unresolved = self.apply(&state).is_some().then_some(state);
        Ok(())
    }

    /// Tries once more for the nodes that were not in the tree yet.
    pub(super) fn finish_restoring(&mut self) {
        if let Some(name) = self.unresolved.take().and_then(|state| self.apply(&state)) {
            let message = format!(
                "it was saved with \"{name}\", which is not in the tree, and goes on without that. Add it under the same path first."
            );
            report::error(&self.node(), &message);
        }
    }

    /// Gives the name of a node that cannot be found.
    fn apply(&mut self, state: &SavedState) -> Option<String> {
        let (node, root) =
            (self.character_node()?, similarity(self.skeleton().ok()?.get_global_transform())?);
        let mut toucher = self.toucher();
        let held = toucher.as_ref().and_then(|toucher| toucher.bind().get_held());
        let is_free = |found: &Gd<Node3D>| {
            toucher.is_some()
                && !found.is_ancestor_of(&*self.base())
                && (!prop::is_held(found) || Some(found) == held.as_ref())
        };
        let found = state.prop.as_ref().and_then(|prop| prop.find(&node)).filter(is_free);
        let holder = state
            .hold
            .as_ref()
            .and_then(|(part, holder)| Some((self.fitting.current()?.find(part)?, holder.find(&node)?)));
        let missing = [
            state.prop.as_ref().filter(|_| found.is_none()),
            state.hold.as_ref().filter(|_| holder.is_none()).map(|hold| &hold.1),
        ];
        self.stop_hanging();
        (self.hold, self.is_hold_new) = (holder, true);
        let (settings, membership) = (self.settings(false), self.membership.as_ref()?);
        {
            let sim = &mut membership.stage_mut().sim;
            sim.act_on_ragdoll(membership.id, |ragdoll, _| {
                ragdoll.settings = settings;
                ragdoll.set_root(root, false);
            });
            sim.restore_character(membership.id, &state.character, found.as_ref().and_then(prop::describe));
        }
        let _guard = self.base_mut();
        toucher.iter_mut().for_each(|toucher| toucher.bind_mut().restore_held(found.clone()));
        missing.into_iter().flatten().next().map(|node| node.name.clone())
    }
}
