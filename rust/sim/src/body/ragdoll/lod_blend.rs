//! Hides the change between a solved pose and the animation's, as a body enters and leaves low LOD.
//!
//! A low-LOD body is drawn as its clip plus the offsets that it was last drawn with. Small ones are shed, since a
//! skeleton that is left alone costs Godot less. A solved pose is a tick behind its clip, so on waking it is faded in.

use super::BoneEdit;
use crate::core::math::{Pose, Quat, Similarity, Vec3, move_toward, smoothstep};

/// In seconds: how long the offsets take to go, and the solved pose to show.
const SHEDDING_TIME: f32 = 0.4;
const LIFTING_TIME: f32 = 0.25;

/// How a bone's local pose differs from the clip's.
struct Offset {
    bone: usize,
    turn: Quat,
    shift: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct LodBlend {
    offsets: Vec<Offset>,
    /// The share of the offsets that is left, and the share of the drawn pose that is not the solver's.
    kept: f32,
    cover: f32,
}

impl LodBlend {
    pub fn capture(&mut self, drawn: &[Similarity], clip: &[Similarity]) {
        let offset = |(bone, (drawn, clip)): (usize, (&Similarity, &Similarity))| {
            let (drawn, clip) = (drawn.pose, clip.pose);
            let shift = Some(drawn.translation - clip.translation).filter(|shift| *shift != Vec3::ZERO);
            (drawn != clip).then(|| Offset { bone, turn: drawn.rotation * clip.rotation.inverse(), shift })
        };
        self.offsets.clear();
        self.offsets.extend(drawn.iter().zip(clip).enumerate().filter_map(offset));
        (self.kept, self.cover) = (1.0, 1.0);
    }

    pub fn shed(&mut self, dt: f32) {
        self.kept = move_toward(self.kept, 0.0, dt / SHEDDING_TIME);
        self.offsets.retain(|_| self.kept > 0.0);
    }

    pub fn is_shed(&self) -> bool {
        self.offsets.is_empty()
    }

    /// For a tick that is solved. A blow or a fall has to show at once.
    pub fn lift(&mut self, dt: f32, is_urgent: bool) {
        self.cover = move_toward(self.cover, 0.0, dt / LIFTING_TIME * if is_urgent { 6.0 } else { 1.0 });
    }

    /// The bones that have an offset.
    pub fn edits(&self, clip: &[Similarity]) -> impl Iterator<Item = BoneEdit> {
        let share = smoothstep(0.0, 1.0, self.kept);
        self.offsets.iter().map(move |&Offset { bone, turn, shift }| {
            let (clip, turn) =
                (clip[bone].pose, if share < 1.0 { Quat::IDENTITY.lerp(turn, share) } else { turn });
            BoneEdit {
                bone,
                rotation: turn * clip.rotation,
                position: shift.map(|shift| clip.translation + shift * share),
            }
        })
    }

    /// Takes `drawn` toward the low-LOD pose, as far as that still covers it.
    pub fn cover(&self, drawn: &mut [Similarity], clip: &[Similarity]) {
        if self.cover == 0.0 {
            return;
        }
        let (share, mut edits) = (smoothstep(0.0, 1.0, self.cover), self.edits(clip).peekable());
        for (bone, (drawn, clip)) in drawn.iter_mut().zip(clip).enumerate() {
            let edited = |edit: BoneEdit| {
                Pose::from_parts(edit.position.unwrap_or(clip.pose.translation), edit.rotation)
            };
            let dozing = edits.next_if(|edit| edit.bone == bone).map_or(clip.pose, edited);
            if drawn.pose != dozing {
                drawn.pose = if share < 1.0 { drawn.pose.lerp(&dozing, share) } else { dozing };
            }
        }
    }
}
