//! What the editor asks of an `ActiveRagdoll`.

use super::fitting::Fitting;
use super::{ActiveRagdoll, character};
use crate::bridge::skeleton;
use crate::convert::similarity;
use embrace_sim::authoring::EditedRagdoll;
use embrace_sim::body::ragdoll::{Blueprint, BoneEdit};
use embrace_sim::content::Content;
use godot::classes::{Animation, AnimationPlayer, Skeleton3D};
use godot::prelude::*;
use std::sync::Arc;

impl ActiveRagdoll {
    /// The character as it is now.
    pub fn workpiece(&mut self, content: &Arc<Content>) -> Result<EditedRagdoll, String> {
        self.fitting.hurry();
        let (blueprint, root) = self.fit()?;
        let mut pose = blueprint.skeleton.rest_pose(root);
        skeleton::read_pose(&self.skeleton()?, &blueprint.skeleton, &mut pose.local, 0..usize::MAX);
        pose.refresh(&blueprint.skeleton);
        let entries = self.profile.as_ref().map(|profile| profile.bind().entries()).unwrap_or_default();
        Ok(EditedRagdoll { blueprint, content: content.clone(), entries, zones: self.zones(), pose })
    }

    pub fn refit(&mut self) {
        self.fitting.forget();
    }

    /// A modifier's pose is only drawn, so no scene can save it. An empty one shows the skeleton's own.
    pub fn show(&mut self, pose: Vec<BoneEdit>) {
        self.preview = pose;
    }

    /// The clips of its model, by name.
    pub fn clips(&self) -> Vec<(String, Gd<Animation>)> {
        let clips_of = |player: Gd<AnimationPlayer>| {
            let names = player.get_animation_list().to_vec().into_iter().map(|name| name.to_string());
            let clip = |name: String| player.get_animation(&name).map(|clip| (name, clip));
            names.filter(|name| name != "RESET").filter_map(clip).collect::<Vec<_>>()
        };
        self.skeleton().iter().flat_map(character::players).flat_map(clips_of).collect()
    }

    /// The name of the clip that its model plays by itself, or an empty one.
    pub fn autoplayed_clip(&self) -> String {
        let players = self
            .skeleton()
            .into_iter()
            .flat_map(|skeleton| character::players(&skeleton).collect::<Vec<_>>());
        players
            .map(|player| player.get_autoplay().to_string())
            .find(|name| !name.is_empty())
            .unwrap_or_default()
    }

    /// Its blueprint, without a change to what it keeps.
    pub fn trial_fit(&self) -> Result<Arc<Blueprint>, String> {
        let skeleton: Gd<Skeleton3D> = self.skeleton()?;
        let place = skeleton.is_inside_tree().then(|| skeleton.get_global_transform());
        let scale = place.and_then(similarity).map_or(1.0, |root| root.scale);
        Fitting::default().fit(&skeleton, scale, self.given_mass(), &mut self.profile.clone())
    }

    pub fn faults(&self) -> Vec<String> {
        self.trial_fit().map_or_else(|fault| vec![fault], |blueprint| self.cautions(&blueprint))
    }
}
