//! What a touch needs to know of a body, whether that is a character's or a player's: its skin, its zones and its hands.

mod envelope;
mod hand;
mod placing;
mod shell;
mod zone;

use crate::content::{Catalogue, ZoneDef};
use crate::math::{Pose, Quat, Similarity, Vec3};
use crate::pacing::Pace;
use crate::ragdoll::{Blueprint, Place};
use crate::rig::{Humanoid, Posture, SkeletonPose, Skin};
use crate::world::{BodyId, PartHandle};
use crate::{Part, PartSet, Side};
pub(crate) use envelope::Envelope;
pub(crate) use hand::HandShape;
use rapier3d::prelude::SharedShape;
use shell::Shell;
use std::sync::Arc;
pub use zone::Facet;
pub(crate) use zone::{Spot, ZoneRay};

/// Each part's anatomical frame.
pub(crate) type Frames = [Pose; Part::COUNT];

/// What does not change as a body moves. Lengths are in metres.
pub struct Anatomy {
    pub(crate) humanoid: Humanoid,
    pub height: f32,
    /// Upright, with the arms down.
    standing: SkeletonPose,
    envelopes: [Envelope; Part::COUNT],
    shell: Option<Shell>,
    pub(crate) hands: [HandShape; 2],
    /// Where each collarbone starts, in the chest's space.
    pub(crate) collars: [Option<Vec3>; 2],
}

impl Anatomy {
    pub(crate) async fn new(
        humanoid: &Humanoid,
        skin: &Arc<Skin>,
        hulls: [SharedShape; Part::COUNT],
        scale: f32,
        height: f32,
        pace: &mut Pace,
    ) -> Self {
        /// Radians from level. Hanging arms clear the hips.
        const ARMS_DOWN: f32 = 1.45;
        let mut standing = humanoid.skeleton().rest_pose(Similarity { scale, ..Similarity::IDENTITY });
        let mut posture = Posture { humanoid, pose: &mut standing };
        let body = posture.part(Part::Hips).rotation;
        for side in Side::BOTH {
            let hanging = body * Quat::from_rotation_z(-ARMS_DOWN * side.sign());
            side.arm().into_iter().for_each(|part| posture.set_rotation(part, hanging));
        }
        let chest = posture.part(Part::Chest);
        let collars = Side::BOTH
            .map(|side| Some(chest.inverse_transform_point(standing.position(humanoid.collarbone(side)?))));
        let shell = match skin.triangles() {
            [] => None,
            _ => Some(Shell::new(humanoid, skin.clone(), &standing, pace).await),
        };
        let (humanoid, envelopes) = (humanoid.clone(), hulls.map(Envelope::new));
        let mut anatomy =
            Self { humanoid, height, standing, envelopes, shell, collars, hands: Default::default() };
        anatomy.hands = Side::BOTH.map(|side| HandShape::new(&anatomy, side));
        anatomy
    }

    pub fn envelope(&self, part: Part) -> &Envelope {
        &self.envelopes[part as usize]
    }

    /// On the standing body.
    pub(crate) fn frame(&self, part: Part) -> Pose {
        self.humanoid.part_pose(&self.standing, part)
    }
}

/// A body's parts in one pose, for measuring against.
pub(crate) struct Volume<'a> {
    anatomy: &'a Anatomy,
    pub frames: &'a Frames,
    centres: [Vec3; Part::COUNT],
}

impl<'a> Volume<'a> {
    pub fn new(anatomy: &'a Anatomy, frames: &'a Frames) -> Self {
        Self {
            anatomy,
            frames,
            centres: Part::ALL.map(|part| frames[part as usize] * anatomy.envelope(part).centre),
        }
    }

    /// Those of `parts` that a ball may touch.
    pub fn near(&self, parts: PartSet, centre: Vec3, radius: f32) -> PartSet {
        let reaches = |part: &Part| {
            self.centres[*part as usize].distance_squared(centre)
                < (self.anatomy.envelope(*part).radius + radius).powi(2)
        };
        parts.iter().filter(reaches).collect()
    }

    /// How far a ball is inside the deepest of `parts`. Zero if it is clear of them.
    pub fn overlap(&self, parts: PartSet, centre: Vec3, radius: f32) -> f32 {
        let depth = |part: Part| {
            self.anatomy
                .envelope(part)
                .overlap(self.frames[part as usize].inverse_transform_point(centre), radius)
        };
        self.near(parts, centre, radius).iter().map(depth).fold(0.0, f32::max)
    }

    /// The balls that fill `parts`.
    pub fn balls(&self, parts: PartSet) -> impl Iterator<Item = (Vec3, f32)> {
        parts.iter().flat_map(|part| {
            let frame = self.frames[part as usize];
            self.anatomy.envelope(part).balls.iter().map(move |(centre, radius)| (frame * *centre, *radius))
        })
    }
}

/// A body as it is in this tick.
pub struct Subject {
    pub(crate) id: BodyId,
    pub anatomy: Arc<Anatomy>,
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

impl Subject {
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

    pub fn palm(&self, side: Side) -> Facet {
        Facet { point: self.anatomy.hands[side as usize].palm, normal: Vec3::NEG_Y }
            .moved(self.frame(side.hand()))
    }
}
