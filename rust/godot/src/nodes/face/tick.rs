//! What an `EmbraceFace` does in each physics tick and each drawn frame.

use super::EmbraceFace;
use super::rig::{FaceRig, Mapping};
use crate::convert::{strings, vec3};
use crate::nodes::{TouchInteraction, child_of_type};
use crate::stage::{self, GatherOrder, Member};
use embrace_sim::body::ragdoll::Blueprint;
use embrace_sim::interact::face::{Expression, FacePose, FaceSettings};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use std::sync::Arc;

/// In seconds.
const SURVEY_INTERVAL: f32 = 0.25;

/// The parameters by which an `AnimationTree`'s Add2, Blend2 and BlendSpace1D nodes are driven.
const TREE_PARAMETERS: [&str; 3] = ["add_amount", "blend_amount", "blend_position"];

impl EmbraceFace {
    /// Its bones and shapes on a skeleton. `None` unless that is a humanoid's.
    pub fn rig(&self, skeleton: &Gd<Skeleton3D>, blueprint: Arc<Blueprint>) -> Option<FaceRig> {
        FaceRig::new(skeleton, blueprint, self.mapping())
    }

    /// What it does while it has no target.
    pub fn settings(&self, rig: &FaceRig) -> FaceSettings {
        FaceSettings {
            look_target: None,
            attention_range: self.attention_range,
            turns_head: self.turn_head && rig.head_target().is_none(),
            blinks: self.blink,
            has_eyes: rig.has_eyes(),
        }
    }

    pub fn mapping(&self) -> Mapping {
        // A game that has mapped the lids for its touches need not do so again.
        let toucher =
            self.base().get_parent_node_3d().and_then(|ragdoll| child_of_type::<TouchInteraction>(&ragdoll));
        let lids = toucher
            .filter(|_| self.blink_shapes.is_empty())
            .map(|toucher| toucher.bind().eyelid_shapes.clone());
        Mapping {
            eye_bones: [&self.left_eye_bone, &self.right_eye_bone].map(ToString::to_string),
            shapes: [
                lids.as_ref().unwrap_or(&self.blink_shapes),
                &self.look_left_shapes,
                &self.look_right_shapes,
                &self.look_up_shapes,
                &self.look_down_shapes,
                &self.pleased_shapes,
                &self.startled_shapes,
                &self.displeased_shapes,
            ]
            .map(strings),
        }
    }

    /// Follows any change to the model or the mapping.
    fn survey(&mut self) -> Option<()> {
        let skeleton = self.ragdoll_handle.ragdoll()?.bind().skeleton().ok()?;
        let (blueprint, mapping) =
            (self.ragdoll_handle.edit(|own| own.ragdoll.blueprint().clone())?, self.mapping());
        if self.rig.take_if(|rig| !rig.fits(&blueprint, &mapping)).is_some() || self.rig.is_none() {
            self.caution.warn(&self.to_gd().upcast(), mapping.check(&skeleton));
            self.rig = FaceRig::new(&skeleton, blueprint, mapping);
        }
        self.rig.as_mut().map(|rig| rig.find_look_ats(&skeleton))
    }

    /// Its ragdoll calls this once that has posed the skeleton, which is after the game's animation.
    pub fn draw(&mut self, skeleton: &mut Gd<Skeleton3D>) {
        let Some(pose) = self.ragdoll_handle.edit(|own| Some(own.face.as_ref()?.pose)).flatten() else {
            return;
        };
        self.rig.iter_mut().for_each(|rig| rig.draw(skeleton, &pose));
        self.offer(&pose);
    }

    fn offer(&mut self, pose: &FacePose) {
        let before = [self.pleased, self.startled, self.displeased];
        ([self.pleased, self.startled, self.displeased], self.eyes_closed) = (pose.expressions, pose.lids);
        let Some(mut tree) = self.get_animation_tree().filter(|_| before != pose.expressions) else { return };
        for (expression, value) in Expression::ALL.into_iter().zip(pose.expressions) {
            for parameter in TREE_PARAMETERS {
                tree.set(&format!("parameters/{}/{parameter}", expression.name()), &value.to_variant());
            }
        }
    }
}

#[godot_dyn]
impl Member for EmbraceFace {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Behaviour
    }

    fn gather(&mut self, dt: f32) {
        self.survey_due -= dt;
        if self.ragdoll_handle.is_stale() {
            self.ragdoll_handle.look_up::<Self>(&self.to_gd().upcast());
            self.ragdoll_handle
                .ragdoll()
                .into_iter()
                .for_each(|mut ragdoll| ragdoll.bind_mut().face = Some(self.to_gd()));
            self.survey_due = 0.0;
        }
        if self.survey_due <= 0.0 {
            self.survey_due = SURVEY_INTERVAL;
            self.survey();
        }
        let (Some(rig), Some(handle)) = (&self.rig, self.ragdoll_handle.handle()) else { return };
        let target = self.get_look_target().or(rig.head_target()).filter(|target| target.is_inside_tree());
        let place = |target: Gd<Node3D>| {
            handle.eyes_of(stage::body_id(target.instance_id())).unwrap_or(vec3(target.get_global_position()))
        };
        let settings = FaceSettings {
            look_target: target.map(place).filter(|point| point.is_finite()),
            ..self.settings(rig)
        };
        handle.edit(|character| character.face_mut().settings = settings);
    }

    fn publishes(&self) -> bool {
        false
    }

    fn leave(&mut self) {
        self.ragdoll_handle.edit(|character| character.face = None);
        self.ragdoll_handle.leave();
        self.rig = None;
        self.offer(&FacePose::default());
    }
}
