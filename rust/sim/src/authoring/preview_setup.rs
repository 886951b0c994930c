//! Sets a preview up as the game would be: the same characters with the same settings, in the same level, at the same rate.

use super::{Clip, DT, EditedRagdoll, Scene};
use crate::Part;
use crate::animation::motion::Gait;
use crate::body::ragdoll::{FloorPose, RagdollSettings};
use crate::content::BodyResponse;
use crate::core::math::Vec3;
use crate::interact::face::FaceSettings;
use crate::interact::hug::HugSettings;
use crate::physics::{BodyId, Bounds, BoundsExt, ITERATIONS, Layers, SUBSTEPS, World};
use std::f32::consts::PI;
use std::sync::Arc;

/// The level is copied within this many metres of each character.
const LEVEL_RANGE: f32 = 5.0;

/// In seconds: how long the characters stand before anything is recorded.
const SETTLING: f32 = 1.0;

/// A character, and what its nodes say.
#[derive(Clone)]
pub struct PreviewCharacter {
    pub piece: EditedRagdoll,
    pub settings: RagdollSettings,
    pub clip: Option<Clip>,
    pub gait: Option<Arc<Gait>>,
    /// In m/s.
    pub walk_speed: Option<f32>,
    pub responses: [bool; BodyResponse::ALL.len()],
    pub hug: Option<HugSettings>,
    pub face: Option<FaceSettings>,
}

impl PreviewCharacter {
    /// One with default settings, no clip, no hug detector and no face.
    pub fn new(piece: EditedRagdoll) -> Self {
        let (settings, clip, gait, walk_speed, hug, face) = Default::default();
        Self { piece, settings, clip, gait, walk_speed, responses: [true; _], hug, face }
    }

    /// A copy that faces this one from `distance` away, and is then turned on the spot by `turn` radians.
    pub fn stand_in(&self, distance: f32, turn: f32) -> Self {
        let (mut copy, own) = (self.clone(), self.piece.place());
        let ahead = own.then(FloorPose { centre: Vec3::Z * distance, yaw: PI + turn });
        copy.piece.pose.root.pose = own.move_to(ahead) * self.piece.pose.root.pose;
        copy.piece.pose.refresh(&self.piece.blueprint.skeleton);
        copy
    }

    fn enter(&self, scene: &mut Scene) -> BodyId {
        let id = scene.add(&self.piece.blueprint, self.piece.pose.clone(), self.clip.clone());
        if let Some(character) = scene.sim.character_mut(id) {
            let ragdoll = &mut character.ragdoll;
            (ragdoll.settings, ragdoll.zones, ragdoll.gait) =
                (self.settings, self.piece.zones.clone(), self.gait.clone());
            (character.responses, character.toucher.guidance.speed) = (self.responses, self.walk_speed);
            character.toucher.is_attended = true;
            self.face.into_iter().for_each(|settings| character.face_mut().settings = settings);
        }
        self.hug.into_iter().for_each(|settings| scene.sim.set_hug_detector(id, settings));
        id
    }
}

/// Copies the level's colliders within a box into a world.
pub type LevelSource<'a> = &'a mut dyn FnMut(&mut World, Bounds);

/// What the project and the edited scene say.
pub struct PreviewSetup<'a> {
    /// The length of a tick, in seconds.
    pub dt: f32,
    pub substeps: usize,
    pub iterations: usize,
    pub level: Option<LevelSource<'a>>,
}

impl Default for PreviewSetup<'_> {
    fn default() -> Self {
        Self { dt: DT, substeps: SUBSTEPS, iterations: ITERATIONS, level: None }
    }
}

impl PreviewSetup<'_> {
    /// A scene in which the characters have settled. Their ids are their indices, and the content is the first one's.
    /// It gets a floor if the level has none under them.
    pub(super) fn build(mut self, characters: &[&PreviewCharacter]) -> Scene {
        let mut scene = Scene::default();
        scene.dt = self.dt;
        scene.sim.world.set_solver(self.substeps, self.iterations);
        scene.sim.content = characters[0].piece.content.clone();
        let mut needs_floor = false;
        for character in characters {
            let (id, hips) = (character.enter(&mut scene), character.piece.middle());
            self.level
                .iter_mut()
                .for_each(|copy| copy(&mut scene.sim.world, Bounds::around(hips, LEVEL_RANGE)));
            scene.sim.world.refresh_queries();
            let probe = scene.ragdoll(id).handle(Part::Hips);
            needs_floor |=
                scene.sim.world.ground_under(probe, hips, character.piece.blueprint.height).is_none();
        }
        if needs_floor {
            let height = characters.iter().map(|character| character.piece.floor()).fold(f32::MAX, f32::min);
            let floor = scene.add_floor(characters[0].piece.middle().with_y(height));
            scene.sim.world.set_scenery_surface(floor, Layers { layer: u32::MAX, mask: u32::MAX }, 1.0);
        }
        scene.run(SETTLING);
        scene
    }
}
