//! Previews a touch, with the changes to its file that are not yet saved.

use super::drafts::Drafts;
use super::preview::{self, ChosenClip};
use super::state::show;
use crate::nodes::ActiveRagdoll;
use embrace_sim::authoring::{EditedRagdoll, PreviewCharacter, TouchPreview};
use embrace_sim::body::ragdoll::Mode;
use embrace_sim::content::{Problem, TouchText};
use embrace_sim::debug_draw::DebugGeometry;
use embrace_sim::rig::SkeletonPose;
use godot::prelude::*;
use std::sync::Arc;

/// A rehearsal takes a moment, so it waits until nothing has changed for this many seconds.
const PATIENCE: f32 = 0.3;

/// What the user has chosen.
#[derive(Clone, PartialEq)]
pub struct PreviewChoice {
    pub touch: String,
    /// `None` for a copy of the character, which stands at `distance` and is turned by `turn_degrees`.
    pub partner: Option<InstanceId>,
    pub distance: f32,
    pub turn_degrees: f32,
    pub in_place: bool,
}

impl Default for PreviewChoice {
    fn default() -> Self {
        Self {
            touch: "touch_shoulder".to_owned(),
            partner: None,
            distance: 0.75,
            turn_degrees: 0.0,
            in_place: false,
        }
    }
}

/// All that a rehearsal depends on.
struct Inputs {
    casting: PreviewChoice,
    draft: Option<TouchText>,
    clip: String,
    pieces: Vec<EditedRagdoll>,
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        let is_like = |(own, other): (&EditedRagdoll, &EditedRagdoll)| {
            own.is_made_like(other) && own.pose.root == other.pose.root
        };
        (&self.casting, &self.draft, &self.clip) == (&other.casting, &other.draft, &other.clip)
            && self.pieces.iter().zip(&other.pieces).all(is_like)
    }
}

#[derive(Default)]
pub struct Touches {
    pub casting: PreviewChoice,
    /// The entry of the file's `contacts` that is being edited.
    pub contact: Option<usize>,
    pub drafts: Drafts,
    /// What is wrong with the touch's file.
    pub problems: Vec<Problem>,
    pub time: f32,
    pub is_playing: bool,
    /// With the partner that it was made for.
    pub rehearsal: Option<(TouchPreview, EditedRagdoll)>,
    pub posed_partner: Option<Gd<ActiveRagdoll>>,
    inputs: Option<Inputs>,
    /// Seconds until the next rehearsal.
    due: Option<f32>,
}

impl Touches {
    pub fn path(&self) -> Option<String> {
        crate::content::touch_files().get(&self.casting.touch).cloned()
    }

    /// Edits the touch's file, as one step of the history.
    pub fn edit(&mut self, name: &str, edit: impl FnOnce(TouchText) -> Option<TouchText>) -> Option<()> {
        let path = self.path()?;
        let text = edit(self.drafts.text(&path))?;
        self.drafts.edit(name, &path, Some(text));
        Some(())
    }

    pub fn stop(&mut self) {
        self.posed_partner.take().iter().for_each(|partner| _ = show(partner, None));
        (self.rehearsal, self.inputs, self.is_playing) = (None, None, false);
    }

    /// For another character.
    pub fn start_over(&mut self) {
        self.stop();
        self.casting.partner = None;
    }

    fn partner(&self) -> Option<Gd<ActiveRagdoll>> {
        Gd::<ActiveRagdoll>::try_from_instance_id(self.casting.partner?)
            .ok()
            .filter(|partner| partner.is_inside_tree())
    }

    /// Returns whether there is anything new to show in the panel.
    pub fn advance(
        &mut self,
        ragdoll: &Gd<ActiveRagdoll>,
        piece: &EditedRagdoll,
        clip: &mut ChosenClip,
        seconds: f32,
    ) -> bool {
        let other = self.partner().and_then(|mut partner| partner.bind_mut().workpiece(&piece.content).ok());
        self.casting.partner.take_if(|_| other.is_none());
        let inputs = Inputs {
            casting: self.casting.clone(),
            draft: self.path().and_then(|path| self.drafts.get(&path)),
            clip: clip.name.clone(),
            pieces: [piece.clone()].into_iter().chain(other.clone()).collect(),
        };
        if self.inputs.as_ref() != Some(&inputs) {
            if self.inputs.as_ref().is_some_and(|last| last.casting.partner != inputs.casting.partner) {
                self.stop();
            }
            (self.inputs, self.due) = (Some(inputs), Some(PATIENCE));
            return true;
        }
        if let Some((rehearsal, _)) = self.rehearsal.as_ref().filter(|_| self.is_playing) {
            self.time = (self.time + seconds) % rehearsal.duration().max(f32::EPSILON);
        }
        self.due = self.due.map(|due| due - seconds);
        self.due.take_if(|due| *due <= 0.0).map(|_| self.rehearse(ragdoll, piece, clip, other)).is_some()
    }

    fn rehearse(
        &mut self,
        ragdoll: &Gd<ActiveRagdoll>,
        piece: &EditedRagdoll,
        clip: &mut ChosenClip,
        other: Option<EditedRagdoll>,
    ) {
        let mut content = (*piece.content).clone();
        self.problems = self
            .path()
            .map(|path| content.load(&path, self.drafts.text(&path).0.as_bytes()))
            .unwrap_or_default();
        let toucher = PreviewCharacter {
            piece: EditedRagdoll { content: Arc::new(content), ..piece.clone() },
            settings: preview::settings(ragdoll, Mode::Active),
            clip: clip.get(ragdoll, piece),
        };
        let partner = match self.partner().zip(other) {
            Some((node, piece)) => {
                let clip = ChosenClip::named(&clip.name).get(&node, &piece);
                PreviewCharacter { settings: preview::settings(&node, Mode::Active), clip, piece }
            }
            None => toucher.stand_in(self.casting.distance, self.casting.turn_degrees.to_radians()),
        };
        let rehearsal = TouchPreview::new(&self.casting.touch, self.casting.in_place, [&toucher, &partner]);
        self.time = rehearsal.contact_time.map_or(0.0, |time| (time + 0.3).min(rehearsal.duration()));
        self.rehearsal = Some((rehearsal, partner.piece));
    }

    /// Poses the partner, and gives the pose for the character.
    pub fn present(
        &mut self,
        piece: &EditedRagdoll,
        sketch: Option<&mut DebugGeometry>,
    ) -> Option<SkeletonPose> {
        let (rehearsal, partner) = self.rehearsal.as_ref()?;
        let [own, other] = rehearsal.poses(self.time).clone();
        let partner = EditedRagdoll { pose: other, ..partner.clone() };
        self.posed_partner = self.partner().inspect(|node| _ = show(node, Some(&partner)));
        if let Some(sketch) = sketch {
            rehearsal.sketch(sketch);
            if self.posed_partner.is_none() {
                partner.sketch_body(sketch);
            }
        }
        // After a reimport the skeleton may have other bones, until the next rehearsal.
        (own.local.len() == piece.pose.local.len()).then_some(own)
    }
}
