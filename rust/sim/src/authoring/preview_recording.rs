//! A preview's ticks, kept so that it can be looked at at any time.

use super::Scene;
use crate::body::player::{DrawnPose, Player, Proportions};
use crate::interact::face::FacePose;
use crate::physics::BodyId;
use crate::rig::SkeletonPose;

/// The id of a preview's scripted player.
pub(super) const PLAYER: BodyId = BodyId(100);

pub struct PreviewFrame {
    /// Each character's skeleton and face.
    pub characters: Vec<(SkeletonPose, Option<FacePose>)>,
    pub player: Option<(DrawnPose, Proportions)>,
}

pub struct PreviewRecording {
    dt: f32,
    /// There is at least one.
    frames: Vec<PreviewFrame>,
}

impl PreviewRecording {
    pub(super) fn begin(scene: &mut Scene) -> Self {
        let mut recording = Self { dt: scene.dt, frames: Vec::new() };
        recording.capture(scene);
        recording
    }

    /// Ticks the scene, and keeps what it then looks like.
    pub(super) fn tick(&mut self, scene: &mut Scene) {
        scene.tick();
        self.capture(scene);
    }

    fn capture(&mut self, scene: &mut Scene) {
        let count = scene.actors.len();
        let character = |index: usize| {
            let id = BodyId(index as u64);
            (scene.drawn(id), scene.sim.character(id).and_then(|own| Some(own.face.as_ref()?.pose)))
        };
        let characters = (0..count).map(character).collect();
        let drawn = |player: &Player| {
            (player.drawn_pose(&scene.sim.world, &player.trackers), player.settings.proportions)
        };
        self.frames.push(PreviewFrame { characters, player: scene.sim.player(PLAYER).map(drawn) });
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        (self.frames.len() - 1) as f32 * self.dt
    }

    pub fn at(&self, time: f32) -> &PreviewFrame {
        &self.frames[((time / self.dt).round() as usize).min(self.frames.len() - 1)]
    }
}
