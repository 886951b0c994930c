//! Simulates the edited ragdoll in the viewport.

use crate::bridge::clip;
use crate::nodes::ActiveRagdoll;
use embrace_sim::Part;
use embrace_sim::authoring::{Clip, DT, EditedRagdoll, RagdollPreview};
use embrace_sim::body::ragdoll::{Mode, RagdollSettings};
use embrace_sim::debug_draw::DebugGeometry;
use embrace_sim::rig::SkeletonPose;
use godot::classes::Animation;
use godot::prelude::*;
use std::sync::Arc;

#[derive(Default)]
pub struct PreviewState {
    pub is_wanted: bool,
    pub is_limp: bool,
    /// Whether all is pinned but the selected part and what hangs from it.
    pub pins: bool,
    /// Whether a click throws a ball, and does not drag.
    pub throws: bool,
    pub trial: Option<RagdollPreview>,
}

/// A clip by its name, sampled when it is first needed.
#[derive(Default)]
pub struct ChosenClip {
    /// Empty for the pose that the skeleton has.
    pub name: String,
    /// For a skeleton of these bones.
    sampled: Option<(String, GString, Option<Clip>)>,
}

impl ChosenClip {
    /// The one that the model plays when the game starts.
    pub fn autoplayed(ragdoll: &Gd<ActiveRagdoll>) -> Self {
        Self { name: ragdoll.bind().autoplayed_clip(), sampled: None }
    }

    pub fn get(&mut self, ragdoll: &Gd<ActiveRagdoll>, piece: &EditedRagdoll) -> Option<Clip> {
        let bones = ragdoll.bind().skeleton().ok()?.get_concatenated_bone_names();
        let bones = GString::from(&bones);
        if self.sampled.as_ref().is_none_or(|sampled| sampled.0 != self.name || sampled.1 != bones) {
            let found = ragdoll.bind().clips().into_iter().find(|clip| clip.0 == self.name);
            self.sampled = Some((
                self.name.clone(),
                bones,
                found.and_then(|found| sample(&found.1, ragdoll, piece, DT.recip())),
            ));
        }
        self.sampled.as_ref()?.2.clone()
    }
}

/// `None` for a clip that moves none of the bones.
pub fn sample(
    clip: &Gd<Animation>,
    ragdoll: &Gd<ActiveRagdoll>,
    piece: &EditedRagdoll,
    rate: f32,
) -> Option<Clip> {
    let frames = clip::frames(
        clip,
        &piece.blueprint.skeleton,
        rate,
        ragdoll.bind().skeleton().ok()?.get_motion_scale(),
    );
    (!frames.is_empty()).then(|| Arc::new(frames))
}

/// The ragdoll's own settings, in this mode.
pub fn settings(ragdoll: &Gd<ActiveRagdoll>, mode: Mode) -> RagdollSettings {
    RagdollSettings { mode, ..ragdoll.clone().bind_mut().settings(false) }
}

impl PreviewState {
    pub fn is_running(&self) -> bool {
        self.is_wanted || self.trial.is_some()
    }

    pub fn stop(&mut self) {
        (self.is_wanted, self.trial) = (false, None);
    }

    /// The pose to show, while it runs.
    pub fn advance(
        &mut self,
        ragdoll: &Gd<ActiveRagdoll>,
        piece: &EditedRagdoll,
        selected: Option<Part>,
        clip: &mut ChosenClip,
        seconds: f32,
        sketch: &mut DebugGeometry,
    ) -> Option<SkeletonPose> {
        if !self.is_wanted {
            self.stop();
            return None;
        }
        let trial = self.trial.get_or_insert_with(|| RagdollPreview::new(piece));
        let settings = settings(ragdoll, if self.is_limp { Mode::Limp } else { Mode::Active });
        trial.update(piece, settings, selected.filter(|_| self.pins), clip.get(ragdoll, piece));
        trial.advance(seconds);
        trial.sketch(sketch);
        Some(trial.pose())
    }
}
