//! Compares the joints' ranges with the clips that the user has chosen, and widens them.

use super::preview;
use super::state::EditorState;
use crate::bridge::clip;
use crate::nodes::ActiveRagdoll;
use embrace_sim::authoring::{EditedRagdoll, RangeUsage};
use embrace_sim::body::ragdoll::{Blueprint, PartProfile};
use godot::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Default)]
pub struct Ranges {
    /// The names of the clips and of the parts that are not ticked.
    pub skipped_clips: BTreeSet<String>,
    pub skipped_joints: BTreeSet<String>,
    /// Each clip's name, and what it uses.
    pub clips: Vec<(String, RangeUsage)>,
    /// The clips and the blueprint that those were measured for.
    measured: Option<(Vec<InstanceId>, Arc<Blueprint>)>,
}

impl Ranges {
    /// Returns whether anything had to be measured.
    pub fn measure(&mut self, ragdoll: &Gd<ActiveRagdoll>, piece: &EditedRagdoll) -> bool {
        let clips = ragdoll.bind().clips();
        let ids: Vec<_> = clips.iter().map(|clip| clip.1.instance_id()).collect();
        if self
            .measured
            .as_ref()
            .is_some_and(|known| known.0 == ids && known.1.has_the_frame_of(&piece.blueprint))
        {
            return false;
        }
        let usage = |clip| {
            RangeUsage::new(&piece.blueprint, preview::sample(&clip, ragdoll, piece, clip::SURVEY_RATE))
        };
        self.clips = clips.into_iter().map(|(name, clip)| (name, usage(clip))).collect();
        self.measured = Some((ids, piece.blueprint.clone()));
        true
    }

    /// What the ticked clips use.
    pub fn usage(&self) -> RangeUsage {
        let mut usage = RangeUsage::default();
        self.clips
            .iter()
            .filter(|clip| !self.skipped_clips.contains(&clip.0))
            .for_each(|clip| usage.include(&clip.1));
        usage
    }

    /// The entries of the ticked joints that would get wider.
    pub fn widened(&self, piece: &EditedRagdoll, usage: &RangeUsage) -> Vec<PartProfile> {
        let ticked =
            piece.blueprint.parts().filter(|part| !self.skipped_joints.contains(piece.blueprint.name(*part)));
        ticked.filter_map(|part| piece.widened(part, usage)).collect()
    }
}

impl EditorState {
    pub fn widen_ranges(&mut self) {
        let entries = self.piece.as_ref().map(|piece| self.ranges.widened(piece, &self.ranges.usage()));
        self.edit("Widen ranges to fit", entries.unwrap_or_default());
    }
}
