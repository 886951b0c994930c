//! A touch between two characters, played through once and kept, so that it can be looked at at any time.

use super::{Clip, DT, EditedRagdoll, Scene};
use crate::Event;
use crate::body::ragdoll::RagdollSettings;
use crate::body::surface::SurfacePoint;
use crate::core::math::{Pose, Quat, Vec3};
use crate::debug_draw::{DebugColour, DebugGeometry};
use crate::interact::touch::{Order, Outcome, PlanSummary, Refusal};
use crate::rig::SkeletonPose;

/// In seconds: how long the two stand before the touch, how long any hold is kept at most, and how long it all is.
const SETTLING: f32 = 1.0;
const LONGEST_HOLD: f32 = 4.0;
const LONGEST: f32 = 20.0;

#[derive(Clone)]
pub struct PreviewCharacter {
    pub piece: EditedRagdoll,
    pub settings: RagdollSettings,
    pub clip: Option<Clip>,
}

pub struct TouchPreview {
    pub choice: Result<PlanSummary, Refusal>,
    /// When it landed.
    pub contact_time: Option<f32>,
    pub outcome: Option<Outcome>,
    /// The toucher and the partner in each tick. There is at least one.
    poses: Vec<[SkeletonPose; 2]>,
    floor: f32,
}

impl PreviewCharacter {
    /// A copy that faces this one from `distance` away, and is then turned on the spot by `turn` radians.
    pub fn stand_in(&self, distance: f32, turn: f32) -> Self {
        let (mut copy, blueprint) = (self.clone(), &self.piece.blueprint);
        let own = blueprint.place(&blueprint.frames(&self.piece.pose));
        let ahead = own.then(crate::body::ragdoll::FloorPose {
            centre: Vec3::Z * distance,
            yaw: std::f32::consts::PI + turn,
        });
        let shift: Pose = own.move_to(ahead);
        copy.piece.pose.root.pose = shift * self.piece.pose.root.pose;
        copy.piece.pose.refresh(&blueprint.skeleton);
        copy
    }
}

impl TouchPreview {
    /// It goes by the toucher's content.
    pub fn new(touch: &str, in_place: bool, [toucher, partner]: [&PreviewCharacter; 2]) -> Self {
        let floor = toucher.piece.floor().min(partner.piece.floor());
        let mut scene = Scene::with_floor_at(toucher.piece.pose.root.pose.translation.with_y(floor));
        scene.sim.content = toucher.piece.content.clone();
        let ids = [toucher, partner].map(|PreviewCharacter { piece, settings, clip }| {
            let id = scene.add(&piece.blueprint, piece.pose.clone(), clip.clone());
            let ragdoll = scene.ragdoll_mut(id);
            (ragdoll.settings, ragdoll.zones) =
                (RagdollSettings { layers: Default::default(), ..*settings }, piece.zones.clone());
            id
        });
        scene.run(SETTLING);
        let started = scene.sim.start(ids[0], Order::Touch { name: touch, in_place }, Some(ids[1]));
        let choice = started.and_then(|()| {
            scene.sim.character(ids[0]).and_then(|own| own.toucher.choice()).ok_or(Refusal::NoBody)
        });
        let mut rehearsal = Self {
            choice,
            contact_time: None,
            outcome: None,
            poses: vec![ids.map(|id| scene.drawn(id))],
            floor,
        };
        while rehearsal.choice.is_ok() && rehearsal.outcome.is_none() && rehearsal.duration() < LONGEST {
            scene.tick();
            rehearsal.poses.push(ids.map(|id| scene.drawn(id)));
            for (_, event) in scene.events.iter().filter(|event| event.0 == ids[0]) {
                match event {
                    Event::TouchContactMade { .. } => rehearsal.contact_time = Some(rehearsal.duration()),
                    Event::TouchFinished { outcome, .. } => rehearsal.outcome = Some(*outcome),
                    _ => {}
                }
            }
            if rehearsal.contact_time.is_some_and(|time| rehearsal.duration() > time + LONGEST_HOLD) {
                scene.sim.character_mut(ids[0]).into_iter().for_each(|own| own.toucher.stop());
            }
        }
        rehearsal
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        (self.poses.len() - 1) as f32 * DT
    }

    pub fn poses(&self, time: f32) -> &[SkeletonPose; 2] {
        &self.poses[((time / DT).round() as usize).min(self.poses.len() - 1)]
    }

    /// The chosen place, and the way there.
    pub fn sketch(&self, sketch: &mut DebugGeometry) {
        let Ok(choice) = &self.choice else { return };
        let point = choice.place.centre.with_y(self.floor);
        sketch.disc(SurfacePoint { point, normal: Vec3::Y }, 0.2, DebugColour::Support);
        sketch.arrow(
            point,
            point + Quat::from_rotation_y(choice.place.yaw) * Vec3::Z * 0.35,
            DebugColour::Support,
        );
        sketch.path(
            &choice.route.iter().map(|corner| corner.with_y(self.floor)).collect::<Vec<_>>(),
            DebugColour::Support,
        );
    }
}

impl EditedRagdoll {
    /// Its skin as it is posed, or its hulls if it has none.
    pub fn sketch_body(&self, sketch: &mut DebugGeometry) {
        sketch.skin(&self.blueprint.skin, &self.pose, DebugColour::Ghost);
        if self.blueprint.skin.triangles().is_empty() {
            self.sketch_parts(None, &mut Default::default(), sketch);
        }
    }
}
