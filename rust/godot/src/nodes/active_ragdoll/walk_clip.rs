//! Reads the clip that `walk_clip` names into a gait.

use super::{ActiveRagdoll, character};
use crate::bridge::clip;
use crate::report;
use embrace_sim::animation::motion::Gait;
use std::sync::Arc;

/// Frames a second.
const RATE: f32 = 60.0;

/// No cycle of a walk is longer than this many seconds.
const LONGEST: f32 = 10.0;

impl ActiveRagdoll {
    /// Hands the gait to the sim, if the clip's name or the body has changed.
    pub(super) fn refresh_gait(&mut self) {
        if std::mem::replace(&mut self.gait_source, self.walk_clip.clone()) == self.walk_clip {
            return;
        }
        let gait = (!self.walk_clip.is_empty()).then(|| self.read_gait()).and_then(|gait| {
            let explain = |fault| {
                format!(
                    "its walk_clip \"{}\" {fault}, so it walks in its own way. Correct or clear the name.",
                    self.walk_clip
                )
            };
            gait.map_err(|fault| report::error(&self.node(), &explain(fault))).ok()
        });
        self.edit(|character| character.ragdoll.gait = gait.map(Arc::new));
    }

    pub fn read_gait(&self) -> Result<Gait, &'static str> {
        let (skeleton, blueprint) =
            self.skeleton().ok().zip(self.fitting.current()).ok_or("has no body to move")?;
        let animation = character::player_of(&skeleton, &self.walk_clip)
            .and_then(|player| player.get_animation(&self.walk_clip));
        let animation = animation.ok_or("is in no AnimationPlayer of its model")?;
        if animation.get_length() > LONGEST {
            return Err("is longer than 10 s");
        }
        let frames = clip::frames(&animation, &blueprint.skeleton, RATE, skeleton.get_motion_scale());
        blueprint.gait_of(frames, RATE).ok_or("is not a loop of a humanoid that walks forward")
    }
}
