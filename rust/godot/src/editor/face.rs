//! Maps a face's bones and shapes, and shows a pose on it.

use super::state::EditorState;
use super::undo::UndoAction;
use crate::nodes::{ActiveRagdoll, EmbraceFace, FaceRig, child_of_type};
use embrace_sim::authoring::EditedRagdoll;
use embrace_sim::content::fold;
use embrace_sim::interact::face::{FaceChannel, FacePose};
use embrace_sim::rig::SkeletonPose;
use godot::prelude::*;

/// Each of [`FaceChannel::ALL`], with its caption and the property of `EmbraceFace` that maps it.
pub const CHANNELS: [(&str, &str); FaceChannel::ALL.len()] = [
    ("Blink", "blink_shapes"),
    ("Look left", "look_left_shapes"),
    ("Look right", "look_right_shapes"),
    ("Look up", "look_up_shapes"),
    ("Look down", "look_down_shapes"),
    ("Pleased", "pleased_shapes"),
    ("Startled", "startled_shapes"),
    ("Displeased", "displeased_shapes"),
];

pub fn face_of(ragdoll: &Gd<ActiveRagdoll>) -> Option<Gd<EmbraceFace>> {
    child_of_type(&ragdoll.clone().upcast())
}

#[derive(Default)]
pub struct FacePreview {
    /// What the sliders say.
    pub weights: [f32; FaceChannel::ALL.len()],
    /// The shapes get their own values back when this is dropped.
    pub rig: Option<FaceRig>,
}

impl FacePreview {
    /// Sets the model's blend shapes, and turns the eyes of `skeleton_pose`.
    pub fn show(
        &mut self,
        ragdoll: &Gd<ActiveRagdoll>,
        piece: &EditedRagdoll,
        pose: &FacePose,
        skeleton_pose: &mut SkeletonPose,
    ) -> Option<()> {
        let face = face_of(ragdoll);
        self.rig.take_if(|rig| {
            face.as_ref().is_none_or(|face| !rig.fits(&piece.blueprint, &face.bind().mapping()))
        });
        if self.rig.is_none() {
            self.rig = face?.bind().rig(&ragdoll.bind().skeleton().ok()?, piece.blueprint.clone());
        }
        for (bone, rotation) in self.rig.as_mut()?.show(pose) {
            skeleton_pose.local.get_mut(bone)?.pose.rotation = rotation;
        }
        Some(())
    }
}

impl EditorState {
    /// Sets a property of the character's face, as one step of the history.
    pub fn set_face_property(&mut self, property: &str, value: &Variant) -> Option<()> {
        let mut record = UndoAction::default();
        record.set(&face_of(self.ragdoll.as_ref()?)?, property, value);
        record.commit(&format!("Set {property}"));
        Some(())
    }

    /// Adds a shape to those that show a channel, or takes it away.
    pub fn map_shape(&mut self, channel: usize, shape: String, is_used: bool) -> Option<()> {
        let mut shapes = self.face.rig.as_ref()?.shapes_of(FaceChannel::ALL[channel]);
        shapes.retain(|own| fold(own) != fold(&shape));
        shapes.extend(is_used.then_some(shape));
        self.set_face_property(
            CHANNELS[channel].1,
            &shapes.iter().map(GString::from).collect::<PackedStringArray>().to_variant(),
        )
    }
}
