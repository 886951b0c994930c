//! What a touch needs to know of a body, whether that is a character's or a player's: its skin, its zones and its hands.

mod hand;
mod hull_proxy;

mod skin_mesh;
mod zone;

use crate::animation::{BodyPose, Frames};
use crate::core::math::{Pose, Quat, Similarity, Vec3};
use crate::core::time_slicing::WorkBudget;
use crate::rig::{EyeBone, Humanoid, SkeletonPose, Skin};
use crate::{Part, PartSet, Side};
pub(crate) use hand::HandShape;
pub(crate) use hull_proxy::HullProxy;
use rapier3d::prelude::SharedShape;
use skin_mesh::SkinMesh;
use std::sync::Arc;
pub use zone::SurfacePoint;
pub(crate) use zone::{Anchor, SkinAnchor, ZoneRay};

/// What does not change as a body moves. Lengths are in metres.
pub struct BodySurface {
    pub(crate) humanoid: Humanoid,
    pub height: f32,
    /// Upright, with the arms down.
    pub(super) standing: SkeletonPose,
    hull_proxies: [HullProxy; Part::COUNT],
    pub(super) skin_mesh: Option<SkinMesh>,
    pub(crate) hands: [HandShape; 2],
    /// Where each collarbone starts, in the chest's space.
    pub(crate) collars: [Option<Vec3>; 2],
    /// Between the eyes, in the head's space.
    pub(crate) eyes: Vec3,
}

impl BodySurface {
    pub(crate) async fn new(
        humanoid: &Humanoid,
        skin: &Arc<Skin>,
        hulls: [SharedShape; Part::COUNT],
        scale: f32,
        height: f32,
        budget: &mut WorkBudget,
    ) -> Self {
        /// Radians from level. Hanging arms clear the hips.
        const ARMS_DOWN: f32 = 1.45;
        /// From the middle of the head's hull, in its radii.
        const USUAL_EYES: Vec3 = Vec3::new(0.0, 0.15, 0.4);
        let mut standing = humanoid.skeleton().rest_pose(Similarity { scale, ..Similarity::IDENTITY });
        let mut posture = BodyPose::read(humanoid, &standing);
        let body = posture.part(Part::Hips).rotation;
        for side in Side::BOTH {
            let hanging = body * Quat::from_rotation_z(-ARMS_DOWN * side.sign());
            side.arm().into_iter().for_each(|part| posture.set_rotation(part, hanging));
        }
        posture.write(humanoid, &mut standing);
        let chest = posture.part(Part::Chest);
        let collars = Side::BOTH
            .map(|side| Some(chest.inverse_transform_point(standing.position(humanoid.collarbone(side)?))));
        let skin_mesh = match skin.triangles() {
            [] => None,
            _ => Some(SkinMesh::new(humanoid, skin.clone(), &standing, budget).await),
        };
        let (humanoid, hull_proxies) = (humanoid.clone(), hulls.map(HullProxy::new));
        let head = &hull_proxies[Part::Head as usize];
        let eyes = match EyeBone::find(&humanoid) {
            [Some(left), Some(right)] => left.position.midpoint(right.position) * scale,
            _ => head.centre + USUAL_EYES * head.radius,
        };
        let mut surface = Self {
            humanoid,
            height,
            standing,
            hull_proxies,
            skin_mesh,
            collars,
            eyes,
            hands: Default::default(),
        };
        surface.hands = Side::BOTH.map(|side| HandShape::new(&surface, side));
        surface
    }

    pub fn hull_proxy(&self, part: Part) -> &HullProxy {
        &self.hull_proxies[part as usize]
    }

    /// On the standing body.
    pub(crate) fn frame(&self, part: Part) -> Pose {
        self.humanoid.part_pose(&self.standing, part)
    }
}

/// A body's parts in one pose, for measuring against.
pub(crate) struct PosedHulls<'a> {
    surface: &'a BodySurface,
    pub frames: &'a Frames,
    centres: [Vec3; Part::COUNT],
}

impl<'a> PosedHulls<'a> {
    pub fn new(surface: &'a BodySurface, frames: &'a Frames) -> Self {
        Self {
            surface,
            frames,
            centres: Part::ALL.map(|part| frames[part as usize] * surface.hull_proxy(part).centre),
        }
    }

    /// Those of `parts` that a ball may touch.
    pub fn near(&self, parts: PartSet, centre: Vec3, radius: f32) -> PartSet {
        let reaches = |part: &Part| {
            self.centres[*part as usize].distance_squared(centre)
                < (self.surface.hull_proxy(*part).radius + radius).powi(2)
        };
        parts.iter().filter(reaches).collect()
    }

    /// How far a ball is inside the deepest of `parts`. Zero if it is clear of them.
    pub fn overlap(&self, parts: PartSet, centre: Vec3, radius: f32) -> f32 {
        self.deepest(parts, centre, radius).map_or(0.0, |deepest| deepest.0)
    }

    /// Likewise, with that part. `None` if it is clear of them.
    pub fn deepest(&self, parts: PartSet, centre: Vec3, radius: f32) -> Option<(f32, Part)> {
        let depth = |part: Part| {
            self.surface
                .hull_proxy(part)
                .overlap(self.frames[part as usize].inverse_transform_point(centre), radius)
        };
        let depths = self.near(parts, centre, radius).iter().map(|part| (depth(part), part));
        depths.filter(|found| found.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The balls that fill `parts`.
    pub fn balls(&self, parts: PartSet) -> impl Iterator<Item = (Vec3, f32)> {
        parts.iter().flat_map(|part| {
            let frame = self.frames[part as usize];
            self.surface.hull_proxy(part).balls.iter().map(move |(centre, radius)| (frame * *centre, *radius))
        })
    }
}
