//! Records a preview of a touch or of a motion whenever something that it depends on has changed, and plays it back.

use super::preview::ChosenClip;
use super::preview_scene::{character, in_level};
use super::state::show;
use super::touches::TouchChoice;
use crate::nodes::ActiveRagdoll;
use embrace_sim::authoring::{
    EditedRagdoll, MotionPreview, PreviewFrame, PreviewMotion, PreviewRecording, TouchPreview,
};
use embrace_sim::core::math::Vec3;
use embrace_sim::debug_draw::DebugGeometry;
use godot::prelude::*;

/// Recording takes a moment, so it waits until nothing has changed for this many seconds.
const DELAY: f32 = 0.3;

/// A new recording is first shown this many seconds after its touch has landed, or its hug has begun.
const AFTER_CONTACT: f32 = 0.3;
const AFTER_HUG: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub struct MotionChoice {
    pub motion: PreviewMotion,
    /// In metres.
    pub player_height: f32,
}

impl Default for MotionChoice {
    fn default() -> Self {
        Self { motion: PreviewMotion::Idle, player_height: 1.75 }
    }
}

#[derive(Clone, PartialEq)]
pub enum Subject {
    Touch(TouchChoice),
    Motion(MotionChoice),
}

pub enum Preview {
    Touch {
        preview: Box<TouchPreview>,
        partner: EditedRagdoll,
        /// The name of the level's node that is in the way.
        obstacle: Option<String>,
    },
    Motion(MotionPreview),
}

/// All that a recording depends on.
struct Inputs {
    subject: Subject,
    clip: String,
    scene_version: u64,
    /// The character, and a partner from the scene.
    pieces: Vec<EditedRagdoll>,
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        let is_like = |(own, other): (&EditedRagdoll, &EditedRagdoll)| {
            own.is_made_like(other) && own.pose.root == other.pose.root
        };
        (&self.subject, &self.clip, self.scene_version) == (&other.subject, &other.clip, other.scene_version)
            && self.pieces.iter().zip(&other.pieces).all(is_like)
    }
}

impl Subject {
    fn partner(&self) -> Option<Gd<ActiveRagdoll>> {
        let Self::Touch(choice) = self else { return None };
        Gd::<ActiveRagdoll>::try_from_instance_id(choice.partner?)
            .ok()
            .filter(|partner| partner.is_inside_tree())
    }
}

#[derive(Default)]
pub struct Playback {
    pub time: f32,
    pub is_playing: bool,
    /// Whether the editor's camera is at the scripted player's eyes.
    pub is_first_person: bool,
    /// It counts the steps of the editor's history, since any of them may change the level or a node's settings.
    pub scene_version: u64,
    pub preview: Option<Preview>,
    pub posed_partner: Option<Gd<ActiveRagdoll>>,
    inputs: Option<Inputs>,
    /// Seconds until the next recording.
    due: Option<f32>,
}

impl Playback {
    pub fn stop(&mut self) {
        self.posed_partner.take().iter().for_each(|partner| _ = show(partner, None));
        (self.preview, self.inputs, self.due, self.is_playing) = (None, None, None, false);
    }

    /// Whether what is shown is about to be replaced.
    pub fn is_outdated(&self) -> bool {
        self.due.is_some()
    }

    pub fn recording(&self) -> Option<&PreviewRecording> {
        self.preview.as_ref().map(|preview| match preview {
            Preview::Touch { preview, .. } => &preview.recording,
            Preview::Motion(preview) => &preview.recording,
        })
    }

    pub fn frame(&self) -> Option<&PreviewFrame> {
        Some(self.recording()?.at(self.time))
    }

    /// Where the middle of the partner, or of the scripted player, is now.
    pub fn other_body(&self) -> Option<Vec3> {
        let frame = self.frame()?;
        match self.preview.as_ref()? {
            Preview::Touch { partner, .. } => {
                Some(EditedRagdoll { pose: frame.characters[1].0.clone(), ..partner.clone() }.middle())
            }
            Preview::Motion(_) => Some(frame.player.as_ref()?.0.chest.translation),
        }
    }

    /// Returns whether the recording has just become outdated.
    pub fn advance(
        &mut self,
        subject: Subject,
        piece: &EditedRagdoll,
        clip: &ChosenClip,
        seconds: f32,
    ) -> bool {
        if let Some(duration) = self.recording().map(PreviewRecording::duration).filter(|_| self.is_playing) {
            self.time = (self.time + seconds) % duration.max(f32::EPSILON);
        }
        self.due = self.due.map(|due| due - seconds);
        let partner =
            subject.partner().and_then(|mut partner| partner.bind_mut().workpiece(&piece.content).ok());
        let pieces = [piece.clone()].into_iter().chain(partner).collect();
        let inputs = Inputs { subject, clip: clip.name.clone(), scene_version: self.scene_version, pieces };
        if self.inputs.as_ref() == Some(&inputs) {
            return false;
        }
        let kind = |inputs: &Inputs| (std::mem::discriminant(&inputs.subject), inputs.subject.partner());
        if self.inputs.as_ref().is_some_and(|last| kind(last) != kind(&inputs)) {
            self.stop();
        }
        (self.inputs, self.due) = (Some(inputs), Some(DELAY));
        true
    }

    /// `None` unless it was time to. Call it in a physics tick.
    pub fn record(&mut self, ragdoll: &Gd<ActiveRagdoll>, clip: &mut ChosenClip) -> Option<()> {
        self.due.take_if(|due| *due <= 0.0)?;
        let Inputs { subject, pieces, .. } = self.inputs.as_ref()?;
        let own = character(ragdoll, &pieces[0], clip);
        let (preview, highlight) = match subject {
            Subject::Touch(choice) => {
                let node = subject.partner();
                let partner = match node.as_ref().zip(pieces.get(1)) {
                    Some((node, piece)) => character(node, piece, &mut ChosenClip::autoplayed(node)),
                    None => own.stand_in(choice.distance, choice.turn_degrees.to_radians()),
                };
                let ragdolls: Vec<_> = [ragdoll].into_iter().chain(&node).collect();
                let (preview, level) = in_level(&ragdolls, |setup| {
                    TouchPreview::new(&choice.name, choice.in_place, [&own, &partner], setup)
                })?;
                let obstacle = preview
                    .obstacle()
                    .and_then(|piece| Gd::<Node>::try_from_instance_id(level.node_of(piece)?).ok());
                let (obstacle, highlight) = (
                    obstacle.map(|node| node.get_name().to_string()),
                    preview.contact_time.map(|time| time + AFTER_CONTACT),
                );
                (Preview::Touch { preview: Box::new(preview), partner: partner.piece, obstacle }, highlight)
            }
            Subject::Motion(choice) => {
                let (preview, _) = in_level(&[ragdoll], |setup| {
                    MotionPreview::new(choice.motion, choice.player_height, &own, setup)
                })?;
                let highlight = preview.hug_time.map(|time| time + AFTER_HUG);
                (Preview::Motion(preview), highlight)
            }
        };
        self.preview = Some(preview);
        self.time = highlight.filter(|_| !self.is_playing).unwrap_or(0.0).min(self.recording()?.duration());
        Some(())
    }

    /// Poses a partner from the scene, and draws whoever else takes part.
    pub fn present(&mut self, sketch: Option<&mut DebugGeometry>) -> Option<()> {
        let frame = self.frame()?;
        match self.preview.as_ref()? {
            Preview::Touch { preview, partner, .. } => {
                let partner = EditedRagdoll { pose: frame.characters[1].0.clone(), ..partner.clone() };
                let node =
                    self.inputs.as_ref()?.subject.partner().inspect(|node| _ = show(node, Some(&partner)));
                if let Some(sketch) = sketch {
                    sketch.append(&preview.sketch);
                    node.is_none().then(|| partner.sketch_body(sketch));
                }
                self.posed_partner = node;
            }
            Preview::Motion(_) => {
                let (pose, proportions) = frame.player.as_ref()?;
                sketch?.player(pose, proportions, !self.is_first_person);
            }
        }
        Some(())
    }
}
