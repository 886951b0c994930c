//! How one body sees another in a tick, whether that is a player or a character.

mod zone_placing;
mod zones;

use crate::body::ragdoll::{Blueprint, Place};
use crate::body::surface::{BodySurface, Frames, SurfacePoint, Volume};
use crate::content::{Catalogue, ZoneDef};
use crate::core::math::{Pose, Vec3};
use crate::physics::{BodyId, PartHandle};
use crate::rig::SkeletonPose;
use crate::{Part, Side};
use std::sync::Arc;
pub use zones::UnknownZone;

/// A body as it is in this tick.
pub struct BodySnapshot {
    pub(crate) id: BodyId,
    pub anatomy: Arc<BodySurface>,
    /// The zones that only this body has.
    pub(crate) zones: Arc<Catalogue<ZoneDef>>,
    pub(crate) is_player: bool,
    /// The parts that can be felt.
    pub(crate) handles: [Option<PartHandle>; Part::COUNT],
    /// As it is drawn.
    pub(crate) pose: SkeletonPose,
    pub(crate) frames: Frames,
    pub(crate) place: Place,
    /// Where its node is, on the floor plan.
    pub(crate) root: Vec3,
    /// A player's camera, or roughly between a character's eyes.
    pub(crate) eyes: Vec3,
    /// It is taking steps, so its pose will not last.
    pub(crate) is_stepping: bool,
    /// Set for a character that stands, and so can bow or give a touch back.
    pub(crate) blueprint: Option<Arc<Blueprint>>,
}

impl BodySnapshot {
    /// A body that is only posed, and is in no world. `None` unless it is humanoid.
    pub fn posed(blueprint: &Blueprint, pose: &SkeletonPose, zones: Arc<Catalogue<ZoneDef>>) -> Option<Self> {
        let (anatomy, frames) = (blueprint.anatomy.clone()?, blueprint.frames(pose));
        let place = blueprint.place(&frames);
        Some(Self {
            id: BodyId(0),
            anatomy,
            zones,
            is_player: false,
            handles: [None; Part::COUNT],
            pose: pose.clone(),
            frames,
            place,
            root: place.centre,
            eyes: frames[Part::Head as usize].translation,
            is_stepping: false,
            blueprint: None,
        })
    }

    pub fn frame(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    pub(crate) fn volume(&self) -> Volume<'_> {
        Volume::new(&self.anatomy, &self.frames)
    }

    /// How far a point is inside the deepest hull. Zero outside.
    pub fn depth(&self, point: Vec3) -> f32 {
        let depth = |part: Part| {
            let (envelope, local) =
                (self.anatomy.envelope(part), self.frame(part).inverse_transform_point(point));
            (envelope.overlap(local, 0.0) > 0.0)
                .then(|| -envelope.shape.distance_to_local_point(local, false))
        };
        Part::ALL.into_iter().filter_map(depth).fold(0.0, f32::max)
    }

    /// As they are drawn. A rig without fingers has none.
    pub fn fingertips(&self, side: Side) -> impl Iterator<Item = Vec3> {
        let surface = &self.anatomy;
        surface.hands[side as usize].fingers.iter().filter_map(move |shape| {
            let bone = surface.humanoid.finger_bones(side, shape.finger).take(3).last()?;
            let at_rest = surface.frame(side.hand()) * shape.joints[3];
            Some(
                self.pose.global(bone).pose
                    * surface.standing.global(bone).pose.inverse_transform_point(at_rest),
            )
        })
    }

    pub fn palm(&self, side: Side) -> SurfacePoint {
        SurfacePoint { point: self.anatomy.hands[side as usize].palm, normal: Vec3::NEG_Y }
            .moved(self.frame(side.hand()))
    }
}
