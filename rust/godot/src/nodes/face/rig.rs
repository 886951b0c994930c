//! The bones and the blend shapes through which a face is drawn.

use crate::bridge::face_shapes::{FaceShapes, shape_names};
use crate::bridge::skeleton::skinned_meshes;
use crate::convert::quaternion;
use embrace_sim::Part;
use embrace_sim::body::ragdoll::Blueprint;
use embrace_sim::content::{closest, fold};
use embrace_sim::core::math::Quat;
use embrace_sim::interact::face::{FaceChannel, FacePose};
use embrace_sim::rig::EyeBone;
use godot::classes::{LookAtModifier3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::sync::Arc;

/// What the user has chosen. An empty name or list leaves the choice to Embrace.
#[derive(Clone, PartialEq)]
pub struct Mapping {
    pub eye_bones: [String; 2],
    /// For each of [`FaceChannel::ALL`].
    pub shapes: [Vec<String>; FaceChannel::ALL.len()],
}

/// The skinned meshes, and any others under the skeleton, such as a head on a `BoneAttachment3D`.
pub fn meshes_of(skeleton: &Gd<Skeleton3D>) -> Vec<Gd<MeshInstance3D>> {
    let mut meshes = skinned_meshes(skeleton);
    let under = skeleton.find_children_ex("*").type_("MeshInstance3D").owned(false).done();
    let attached: Vec<_> = under
        .iter_shared()
        .filter_map(|node| node.try_cast().ok())
        .filter(|mesh| !meshes.contains(mesh))
        .collect();
    meshes.extend(attached);
    meshes
}

impl Mapping {
    /// Names the first bone or shape that the model lacks.
    pub fn check(&self, skeleton: &Gd<Skeleton3D>) -> Result<(), String> {
        if let Some(bone) =
            self.eye_bones.iter().find(|bone| !bone.is_empty() && skeleton.find_bone(*bone) < 0)
        {
            return Err(format!(
                "its skeleton has no bone \"{bone}\", so that eye is found by its name. Correct or clear the name."
            ));
        }
        let known: Vec<String> = meshes_of(skeleton).iter().flat_map(shape_names).collect();
        let unknown =
            self.shapes.iter().flatten().find(|name| known.iter().all(|known| fold(known) != fold(name)));
        unknown.map_or(Ok(()), |name| {
            let hint = closest(name, known.iter().map(String::as_str))
                .map(|hint| format!(" Did you mean \"{hint}\"?"));
            Err(format!(
                "no mesh of its model has the blend shape \"{name}\".{} Correct or remove the name.",
                hint.unwrap_or_default()
            ))
        })
    }
}

pub struct FaceRig {
    blueprint: Arc<Blueprint>,
    mapping: Mapping,
    eyes: Vec<EyeBone>,
    shapes: FaceShapes,
    /// The skeleton's modifiers that aim the head, the neck or an eye, each with its bone.
    look_ats: Vec<(Gd<LookAtModifier3D>, usize)>,
}

impl FaceRig {
    pub fn new(skeleton: &Gd<Skeleton3D>, blueprint: Arc<Blueprint>, mapping: Mapping) -> Option<Self> {
        let humanoid = blueprint.humanoid.as_ref().ok()?;
        let chosen = |name: &String| EyeBone::new(humanoid, skeleton.find_bone(name).try_into().ok()?);
        let eyes = mapping.eye_bones.iter().zip(EyeBone::find(humanoid));
        let eyes: Vec<EyeBone> = eyes.filter_map(|(name, found)| chosen(name).or(found)).collect();
        let listed = |channel: FaceChannel| {
            FaceChannel::ALL
                .iter()
                .zip(&mapping.shapes)
                .find(|own| *own.0 == channel)
                .map(|own| own.1.clone())
        };
        // Look shapes on top of eye bones would turn the eyes twice over.
        let shapes = FaceShapes::find(&meshes_of(skeleton), |channel| {
            listed(channel).filter(|listed| !channel.is_look() || eyes.is_empty() || !listed.is_empty())
        });
        Some(Self { blueprint, mapping, eyes, shapes, look_ats: Vec::new() })
    }

    pub fn fits(&self, blueprint: &Arc<Blueprint>, mapping: &Mapping) -> bool {
        Arc::ptr_eq(&self.blueprint, blueprint) && self.mapping == *mapping
    }

    pub fn has_eyes(&self) -> bool {
        !self.eyes.is_empty() || self.shapes.has(FaceChannel::is_look)
    }

    pub fn find_look_ats(&mut self, skeleton: &Gd<Skeleton3D>) {
        let modifiers = skeleton
            .get_children()
            .iter_shared()
            .filter_map(|child| child.try_cast::<LookAtModifier3D>().ok())
            .collect::<Vec<_>>();
        self.look_ats = modifiers
            .into_iter()
            .filter_map(|modifier| Some((modifier.get_bone().try_into().ok()?, modifier)))
            .map(|(bone, modifier)| (modifier, bone))
            .collect();
    }

    /// The target of a `LookAtModifier3D` that is at work on a bone which `is_meant`.
    fn look_at_target(&self, is_meant: impl Fn(usize) -> bool) -> Option<Gd<Node3D>> {
        self.look_ats
            .iter()
            .filter(|(modifier, bone)| is_meant(*bone) && modifier.is_instance_valid())
            .find_map(|(modifier, _)| {
                let is_at_work = modifier.is_active() && modifier.get_influence() > 0.0;
                is_at_work.then(|| modifier.get_node_or_null(&modifier.get_target_node())?.try_cast().ok())?
            })
    }

    /// What the game aims the head at.
    pub fn head_target(&self) -> Option<Gd<Node3D>> {
        let humanoid = self.blueprint.humanoid.as_ref().ok()?;
        self.look_at_target(|bone| bone == humanoid.bone(Part::Head) || Some(bone) == humanoid.neck())
    }

    /// The bones that it turns as eyes.
    pub fn eye_bones(&self) -> impl Iterator<Item = usize> {
        self.eyes.iter().map(|eye| eye.bone)
    }

    /// The names of the shapes that show a channel.
    pub fn shapes_of(&self, channel: FaceChannel) -> Vec<String> {
        self.shapes.names(channel)
    }

    /// Sets the blend shapes, and gives the rotation for each eye's bone.
    pub fn show(&mut self, pose: &FacePose) -> impl Iterator<Item = (usize, Quat)> {
        self.shapes.show(&pose.weights());
        let middle = self.eyes.iter().map(|eye| eye.position.x).sum::<f32>() / self.eyes.len() as f32;
        let rig = &*self;
        let free = rig.eyes.iter().filter(move |eye| rig.look_at_target(|bone| bone == eye.bone).is_none());
        free.map(move |eye| {
            (eye.bone, eye.rotation(pose.eye_turn((eye.position.x - middle) * rig.blueprint.scale)))
        })
    }

    pub fn draw(&mut self, skeleton: &mut Gd<Skeleton3D>, pose: &FacePose) {
        for (bone, rotation) in self.show(pose) {
            if (bone as i32) < skeleton.get_bone_count() {
                skeleton.set_bone_pose_rotation(bone as i32, quaternion(rotation));
            }
        }
    }
}
