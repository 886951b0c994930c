//! Reads what a preview needs from the project and the edited scene, so that it plays as the game will.

use super::preview::{self, ChosenClip};
use crate::bridge::{LevelStreamer, OwnerKind};
use crate::nodes::{ActiveRagdoll, EmbraceFace, HugDetector, TouchInteraction, child_of_type};
use embrace_sim::authoring::{EditedRagdoll, PreviewCharacter, PreviewSetup};
use embrace_sim::body::ragdoll::Mode;
use embrace_sim::physics::{BodyId, Bounds, World};
use godot::classes::{EditorInterface, ProjectSettings};
use godot::prelude::*;
use std::sync::Arc;

/// A character with what its nodes say.
pub fn character(
    ragdoll: &Gd<ActiveRagdoll>,
    piece: &EditedRagdoll,
    clip: &mut ChosenClip,
) -> PreviewCharacter {
    let parent = ragdoll.clone().upcast();
    let mut character = PreviewCharacter {
        settings: preview::settings(ragdoll, Mode::Active),
        clip: clip.get(ragdoll, piece),
        gait: ragdoll.bind().read_gait().ok().map(Arc::new),
        hug: child_of_type::<HugDetector>(&parent).map(|detector| detector.bind().settings()),
        face: child_of_type::<EmbraceFace>(&parent).and_then(|face| {
            let rig = face.bind().rig(&ragdoll.bind().skeleton().ok()?, piece.blueprint.clone())?;
            Some(face.bind().settings(&rig))
        }),
        ..PreviewCharacter::new(piece.clone())
    };
    if let Some(toucher) = child_of_type::<TouchInteraction>(&parent) {
        (character.responses, character.walk_speed) =
            (toucher.bind().responses(), toucher.bind().walking_speed());
    }
    character
}

/// Runs a preview in the level round a ragdoll. The streamer then tells which node a piece of that level is.
/// With physics on a thread of its own, Godot only answers during a physics tick.
pub fn in_level<T>(
    ragdolls: &[&Gd<ActiveRagdoll>],
    run: impl FnOnce(PreviewSetup) -> T,
) -> Option<(T, LevelStreamer)> {
    let mut level = LevelStreamer::new(ragdolls.first()?.get_world_3d()?);
    let root = EditorInterface::singleton().get_edited_scene_root()?;
    for class in ["ActiveRagdoll", "PhysicsBody"] {
        let bodies = root.find_children_ex("*").type_(class).owned(false).done();
        bodies.iter_shared().filter_map(|node| node.try_cast().ok()).for_each(|body| level.add_member(&body));
    }
    for (id, ragdoll) in (0..).map(BodyId).zip(ragdolls) {
        let skeleton = ragdoll.bind().skeleton().ok().map(|skeleton| skeleton.instance_id());
        level.attachments.set(id, OwnerKind::Skeleton, skeleton);
    }
    let rate = ProjectSettings::singleton().get_setting("physics/common/physics_ticks_per_second");
    let dt = rate.try_to_relaxed::<f32>().ok()?.max(1.0).recip();
    let [substeps, iterations] = crate::settings::solver();
    let mut copy = |world: &mut World, region: Bounds| level.survey(world, region, dt);
    let result = run(PreviewSetup { dt, substeps, iterations, level: Some(&mut copy) });
    Some((result, level))
}
