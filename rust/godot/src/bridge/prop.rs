//! Finds props, and describes them to the sim.

use super::mirror::scenery_id;
use crate::convert::{pose, transform, vec3};
use crate::nodes::GripMarker;
use crate::{content, report};
use embrace_sim::content::{GripMark, PropFile, closest, fold};
use embrace_sim::core::math::Vec3;
use embrace_sim::interact::touch::{PROP_RANGE, Prop, Refusal};
use embrace_sim::physics::{Bounds, BoundsExt};
use godot::classes::{
    Camera3D, CollisionObject3D, CollisionShape3D, FileAccess, GeometryInstance3D, RigidBody3D, XrOrigin3D,
};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// A node is handheld if it is in this group, or has this metadata set.
const HANDHELD: &str = "handheld";

/// What a prop that is no `RigidBody3D` is taken to weigh, in kilograms, and half the size of one with no shape, in metres.
const DEFAULT_MASS: f32 = 0.3;
const DEFAULT_RADIUS: f32 = 0.03;

thread_local! {
/// The props that characters hold.
static HELD: RefCell<BTreeSet<InstanceId>> = const { RefCell::new(BTreeSet::new()) };
}

pub fn is_held(prop: &Gd<Node3D>) -> bool {
    HELD.with_borrow(|held| held.contains(&prop.instance_id()))
}

pub fn set_held(prop: InstanceId, is_held: bool) {
    HELD.with_borrow_mut(|held| if is_held { held.insert(prop) } else { held.remove(&prop) });
}

/// A node and all under it that are a `T`.
pub fn all_of<T: Inherits<Node>>(root: &Gd<Node3D>) -> Vec<Gd<T>> {
    let under = root.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    [root.clone().upcast::<Node>()]
        .into_iter()
        .chain(under.iter_shared())
        .filter_map(|node| node.try_cast().ok())
        .collect()
}

/// The file beside a model.
pub struct Sidecar {
    pub model: Gd<Node3D>,
    pub file: PropFile,
}

fn sidecar_path(model: &Gd<Node3D>) -> Option<GString> {
    let scene = Some(model.get_scene_file_path()).filter(|path| !path.is_empty())?;
    let paths = [scene.get_basename(), scene]
        .into_iter()
        .flat_map(|stem| PropFile::ENDINGS.map(|ending| GString::from(&format!("{stem}{ending}"))));
    paths.into_iter().find(|path| FileAccess::file_exists(path))
}

/// That of the prop, or of a model that is instanced in it.
pub fn sidecar(prop: &Gd<Node3D>) -> Option<Sidecar> {
    let (path, model) =
        all_of::<Node3D>(prop).into_iter().find_map(|model| Some((sidecar_path(&model)?, model)))?;
    let (file, problems) = PropFile::load(&path.to_string(), content::read_file(&path).as_slice());
    content::report_once(problems);
    Some(Sidecar { model, file })
}

/// Its markers, or else those of its file, in its own space without its scale.
pub fn marks(prop: &Gd<Node3D>) -> Vec<GripMark> {
    let Some(to_prop) = pose(prop.get_global_transform()).map(|pose| transform(pose.inverse())) else {
        return Vec::new();
    };
    let read = |marker: &Gd<GripMarker>| {
        let mark = marker.bind().read(to_prop * marker.get_global_transform());
        mark.map_err(|fault| report::error(&marker.clone().upcast(), &fault)).ok()
    };
    let marked: Vec<GripMark> = all_of(prop).iter().filter_map(read).collect();
    let Some(Sidecar { model, file }) = marked.is_empty().then(|| sidecar(prop)).flatten() else {
        return marked;
    };
    let place = crate::convert::affine(to_prop * model.get_global_transform());
    let placed = |mark: GripMark| GripMark {
        position: place.transform_point3(mark.position),
        normal: place.transform_vector3(mark.normal).normalize_or(Vec3::NEG_Y),
        fingers: place.transform_vector3(mark.fingers).normalize_or(Vec3::NEG_Z),
        ..mark
    };
    file.grips.into_iter().map(placed).collect()
}

pub fn describe(prop: &Gd<Node3D>) -> Option<Prop> {
    let pose = pose(prop.is_inside_tree().then(|| prop.get_global_transform())?)?;
    let merged = |boxes: Vec<Aabb>| {
        let all = boxes.into_iter().filter(|aabb| aabb.is_finite()).reduce(|all, aabb| all.merge(aabb))?;
        Some(Bounds { mins: vec3(all.position), maxs: vec3(all.end()) })
    };
    let to_prop = transform(pose.inverse());
    let drawn = all_of::<GeometryInstance3D>(prop).into_iter().filter(|node| node.is_visible_in_tree());
    let drawn = merged(drawn.map(|node| to_prop * node.get_global_transform() * node.get_aabb()).collect());
    let solid = || {
        let aabb = |node: Gd<CollisionShape3D>| {
            Some(to_prop * node.get_global_transform() * node.get_shape()?.get_debug_mesh()?.get_aabb())
        };
        merged(all_of(prop).into_iter().filter_map(aabb).collect())
    };
    Some(Prop {
        pose,
        bounds: drawn.or_else(solid).unwrap_or(Bounds::around(Vec3::ZERO, DEFAULT_RADIUS)),
        grips: marks(prop),
        mass: prop.clone().try_cast::<RigidBody3D>().map_or(DEFAULT_MASS, |body| body.get_mass()),
        is_loose: prop.clone().try_cast::<RigidBody3D>().is_ok_and(|body| !body.is_freeze_enabled()),
        pieces: all_of::<CollisionObject3D>(prop).iter().map(|body| scenery_id(body.get_rid())).collect(),
    })
}

fn is_handheld(node: &Gd<Node3D>) -> bool {
    node.is_in_group(HANDHELD)
        || (node.has_meta(HANDHELD) && node.get_meta(HANDHELD).booleanize())
        || node.get_children().iter_shared().any(|child| child.is_class("GripMarker"))
        || sidecar_path(node).is_some()
}

/// Whether another peer may say that its character holds this node. Any other could be a part of the level, or carry the camera.
pub fn may_be_claimed(node: &Gd<Node3D>) -> bool {
    let carries_a_view = !all_of::<XrOrigin3D>(node).is_empty() || !all_of::<Camera3D>(node).is_empty();
    (is_handheld(node) || node.is_class("RigidBody3D")) && !carries_a_view
}

/// The nearest handheld prop of that name. `Cup2`, as Godot names a second one, is a cup too.
pub fn find(name: &str, near: &Gd<Node3D>) -> Result<Gd<Node3D>, Refusal> {
    let distance = |node: &Gd<Node3D>| {
        (node.get_global_position() - near.get_global_position()).slide(Vector3::UP).length()
    };
    let root = near
        .get_viewport()
        .map(|viewport| viewport.find_children_ex("*").type_("Node3D").owned(false).done());
    let nodes = root
        .unwrap_or_default()
        .iter_shared()
        .filter_map(|node| node.try_cast::<Node3D>().ok())
        .collect::<Vec<_>>();
    let mut props: Vec<Gd<Node3D>> =
        nodes.into_iter().filter(|node| !is_held(node) && is_handheld(node)).collect();
    props.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let is_named = |prop: &&Gd<Node3D>| {
        let own = fold(&prop.get_name().to_string());
        own == fold(name) || own.trim_end_matches(char::is_numeric) == fold(name)
    };
    match props.iter().find(is_named) {
        Some(prop) if distance(prop) > PROP_RANGE => {
            Err(Refusal::TooFar { by_m: distance(prop) - PROP_RANGE })
        }
        Some(prop) => Ok(prop.clone()),
        None => {
            let names: Vec<String> = props
                .iter()
                .filter(|prop| distance(prop) <= PROP_RANGE)
                .map(|prop| prop.get_name().to_string())
                .collect();
            Err(Refusal::NoProp {
                name: name.to_owned(),
                closest: closest(name, names.iter().map(String::as_str)).map(str::to_owned),
            })
        }
    }
}
