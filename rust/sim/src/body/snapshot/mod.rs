//! How one body sees another in a tick, whether that is a player or a character.

mod distances;
mod zone_placing;
mod zones;

use crate::animation::Frames;
use crate::body::ragdoll::{Blueprint, FloorPose};
use crate::body::surface::{BodySurface, PosedHulls, SurfacePoint};
use crate::content::{Catalogue, ZoneDef};
use crate::core::math::{Pose, Vec3, flat};
use crate::physics::{BodyId, Owner, PartHandle};
use crate::rig::SkeletonPose;
use crate::{Part, Side};
use std::sync::Arc;
pub use zones::UnknownZone;

/// The height of a body of size 1, in metres.
pub(crate) const USUAL_HEIGHT: f32 = 1.75;

/// What a hand's fingers do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grasp {
    /// From 0, open, to 1, a fist.
    pub curl: f32,
    /// Only the index finger is out.
    pub is_pointing: bool,
    pub held: Option<Owner>,
    /// With how many newtons it pulls at that.
    pub force: f32,
}

/// A body at one moment. Plain data.
pub struct BodySnapshot {
    pub(crate) id: BodyId,
    pub surface: Arc<BodySurface>,
    /// The zones that only this body has.
    pub(crate) zones: Arc<Catalogue<ZoneDef>>,
    pub(crate) is_player: bool,
    /// `None` for a body that allows everything.
    pub(crate) consent: Option<Arc<super::Consent>>,
    /// The parts that can be felt. A player's one torso stands for the hips and the spine too.
    pub(crate) handles: [Option<PartHandle>; Part::COUNT],
    /// The skeleton as it is drawn, if anything needs the skin. Without it, the skin moves rigidly with the parts.
    pub(crate) skin_pose: Option<SkeletonPose>,
    /// Of each part, whether or not that is simulated.
    pub(crate) frames: Frames,
    pub(crate) place: FloorPose,
    /// Where its node is, on the floor plan.
    pub(crate) node_position: Vec3,
    /// The frame that the game moves: a player's origin, or a character's root.
    pub(crate) root: Pose,
    /// The level direction that the body faces, leaving aside any turn toward a partner.
    pub(crate) facing: Vec3,
    /// 1 for a body of 1.75 m.
    pub(crate) size: f32,
    /// The middles of the hips and of the chest, and where the chest's wants to be.
    pub(crate) trunk: [Vec3; 2],
    pub(crate) chest_goal: Vec3,
    /// The middle of each palm, and where it wants to be: a player's controller, while that is tracked.
    pub(crate) palms: [Vec3; 2],
    pub(crate) palm_goals: [Vec3; 2],
    /// Whether each palm's goal is where the real hand is now.
    pub(crate) is_tracked: [bool; 2],
    pub(crate) grasps: [Grasp; 2],
    /// Its arms are round someone only because that one hugs it.
    pub(crate) is_hugging_back: bool,
    /// A player's camera, or between a character's eyes.
    pub(crate) eyes: Vec3,
    /// The direction in which the camera or the face points.
    pub(crate) line_of_sight: Vec3,
    /// It is taking steps, so its pose will not last.
    pub(crate) is_stepping: bool,
    /// Set for a character that stands, and so can bow or give a touch back.
    pub(crate) blueprint: Option<Arc<Blueprint>>,
}

impl BodySnapshot {
    /// A body that is only posed, and is in no world. `None` unless it is humanoid.
    pub fn posed(blueprint: &Blueprint, pose: &SkeletonPose, zones: Arc<Catalogue<ZoneDef>>) -> Option<Self> {
        let body = Self::at_rest_in(blueprint, pose.root.pose, blueprint.frames(pose), zones)?;
        Some(Self { skin_pose: Some(pose.clone()), ..body })
    }

    /// A character that is where it wants to be, with its parts at `frames`.
    pub(super) fn at_rest_in(
        blueprint: &Blueprint,
        root: Pose,
        frames: Frames,
        zones: Arc<Catalogue<ZoneDef>>,
    ) -> Option<Self> {
        /// A fall, or a clip's own travel, can leave the node behind. It is used within this share of the height.
        const NODE_RANGE: f32 = 0.15;
        let (surface, place) = (blueprint.surface.clone()?, blueprint.place(&frames));
        let node = flat(root.translation);
        let middle = |part: Part| frames[part as usize] * blueprint.part(part).mass.local_com;
        let palms = Side::BOTH.map(|side| middle(side.hand()));
        Some(Self {
            id: BodyId(0),
            eyes: frames[Part::Head as usize] * surface.eyes,
            line_of_sight: frames[Part::Head as usize].rotation * Vec3::Z,
            surface,
            zones,
            is_player: false,
            consent: None,
            handles: [None; Part::COUNT],
            skin_pose: None,
            frames,
            place,
            node_position: if node.distance(place.centre) < NODE_RANGE * blueprint.height {
                node
            } else {
                place.centre
            },
            root,
            facing: place.rotation() * Vec3::Z,
            size: blueprint.height / USUAL_HEIGHT,
            trunk: [Part::Hips, Part::Chest].map(middle),
            chest_goal: middle(Part::Chest),
            palms,
            palm_goals: palms,
            is_tracked: [true; 2],
            grasps: Default::default(),
            is_hugging_back: false,
            is_stepping: false,
            blueprint: None,
        })
    }

    pub fn frame(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    pub(crate) fn volume(&self) -> PosedHulls<'_> {
        PosedHulls::new(&self.surface, &self.frames)
    }

    /// How far a point is inside the deepest hull. Zero outside.
    pub fn depth(&self, point: Vec3) -> f32 {
        let depth = |part: Part| {
            let (hull_proxy, local) =
                (self.surface.hull_proxy(part), self.frame(part).inverse_transform_point(point));
            (hull_proxy.overlap(local, 0.0) > 0.0)
                .then(|| -hull_proxy.shape.distance_to_local_point(local, false))
        };
        Part::ALL.into_iter().filter_map(depth).fold(0.0, f32::max)
    }

    /// As they are drawn. A rig without fingers has none.
    pub fn fingertips(&self, side: Side) -> impl Iterator<Item = Vec3> {
        let surface = &self.surface;
        surface.hands[side as usize].fingers.iter().filter_map(move |shape| {
            let bone = surface.humanoid.finger_bones(side, shape.finger).take(3).last()?;
            let at_rest = surface.frame(side.hand()) * shape.joints[3];
            Some(
                self.skin_pose.as_ref()?.global(bone).pose
                    * surface.standing.global(bone).pose.inverse_transform_point(at_rest),
            )
        })
    }

    /// The palm where a player's real hand is, which the simulated one may be kept from.
    pub(crate) fn real_palm(&self, side: Side) -> SurfacePoint {
        let palm = self.palm(side);
        SurfacePoint {
            point: palm.point + self.palm_goals[side as usize] - self.palms[side as usize],
            ..palm
        }
    }

    pub fn palm(&self, side: Side) -> SurfacePoint {
        SurfacePoint { point: self.surface.hands[side as usize].palm, normal: Vec3::NEG_Y }
            .moved(self.frame(side.hand()))
    }
}
