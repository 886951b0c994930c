//! What the editor's tools do. They show a character, turn a drag into changes to its profile, and try it out
//! in a world of their own. None of it touches a running game.

mod dragged_arm;
mod handle;
mod limits_from_clips;
mod mirror;
mod motion_preview;
mod part_field;
mod part_override;
pub mod player_script;
mod preview_recording;
mod preview_setup;
mod ragdoll_preview;
mod range_usage;
mod scene;
mod touch_preview;

use crate::Part;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{Blueprint, BoneEdit, FloorPose, PartProfile};
use crate::body::surface::SurfacePoint;
use crate::content::{Catalogue, Content, ZoneDef};
use crate::core::math::{Similarity, Vec3};
use crate::debug_draw::{DebugColour, DebugGeometry, JointView, Outlines};
use crate::physics::PosedShape;
use crate::rig::{SkeletonPose, suggests};
pub use handle::{Handle, HandleSet};
pub use limits_from_clips::derive_limits;
pub use motion_preview::{MotionPreview, PreviewMotion};
pub use part_field::PartField;
pub use part_override::PartOverride;
pub use preview_recording::{PreviewFrame, PreviewRecording};
pub use preview_setup::{PreviewCharacter, PreviewSetup};
pub use ragdoll_preview::RagdollPreview;
pub use range_usage::RangeUsage;
pub use rapier3d::prelude::Ray;
pub use scene::{Actor, Clip, DT, Scene};
use std::sync::Arc;
pub use touch_preview::TouchPreview;

/// A character as the editor has it now.
#[derive(Clone)]
pub struct EditedRagdoll {
    pub blueprint: Arc<Blueprint>,
    pub content: Arc<Content>,
    /// Its profile's own entries.
    pub entries: Vec<PartProfile>,
    pub zones: Arc<Catalogue<ZoneDef>>,
    pub pose: SkeletonPose,
}

impl EditedRagdoll {
    /// Whether the two differ in their pose at most.
    pub fn is_made_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint)
            && Arc::ptr_eq(&self.content, &other.content)
            && self.zones == other.zones
    }

    pub fn stands_like(&self, other: &Self) -> bool {
        self.pose.root == other.pose.root && self.pose.local == other.pose.local
    }

    /// What the profile says of a part.
    pub fn entry(&self, part: Part) -> PartProfile {
        self.entry_named(self.blueprint.name(part))
    }

    pub fn entry_named(&self, name: &str) -> PartProfile {
        self.entries
            .iter()
            .rfind(|entry| entry.name == name)
            .cloned()
            .unwrap_or_else(|| PartProfile::named(name))
    }

    /// The nearest part that a ray meets, and the point.
    pub fn part_under(&self, ray: &Ray) -> Option<(Part, Vec3)> {
        let hits = self.solids().filter_map(|(part, solid)| Some((part, solid.entry(ray)?)));
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, time)| (part, ray.point_at(time)))
    }

    /// Where its first part is, which is the hips of a humanoid.
    pub fn middle(&self) -> Vec3 {
        self.blueprint.frames(&self.pose)[0].translation
    }

    /// The middle of a part's hull, or of the whole body, and the radius of a ball round that.
    pub fn bounding_ball(&self, part: Option<Part>) -> (Vec3, f32) {
        /// The whole body has no handles to leave room for, so its ball is this share of its height in radius.
        const BODY_RADIUS: f32 = 0.28;
        let Some(part) = part else { return (self.middle(), BODY_RADIUS * self.blueprint.height) };
        let bounds = self.blueprint.part(part).bounds;
        (self.blueprint.frames(&self.pose)[part as usize] * bounds.center(), bounds.half_extents().length())
    }

    /// Whether a part's bone was guessed without its name to go by.
    pub fn is_doubtful(&self, part: Part) -> bool {
        let Ok(humanoid) = &self.blueprint.humanoid else { return false };
        let name = &self.blueprint.skeleton.bones()[humanoid.bone(part)].name;
        !humanoid.is_real(part) || (!suggests(name, part) && !self.blueprint.assigned.contains(part))
    }

    /// How many times heavier the heavier of a part and its parent is.
    pub fn mass_ratio(&self, part: Part) -> Option<f32> {
        let ratio = self.blueprint.mass(part) / self.blueprint.mass(self.blueprint.parent(part)?);
        Some(ratio.max(ratio.recip()))
    }

    /// The share that gives each of `parts` this many kilograms, within the same total.
    pub fn share_for(&self, parts: &[Part], kilograms: f32) -> f32 {
        let others = self.blueprint.parts().filter(|part| !parts.contains(part));
        let rest: f32 = others.map(|part| self.blueprint.asked_shares[part as usize]).sum();
        let share = (kilograms / self.blueprint.total_mass).clamp(1e-4, 0.9 / parts.len().max(1) as f32);
        rest * share / (1.0 - share * parts.len() as f32)
    }

    /// The two parts' entries, with the pair made to collide or not.
    pub fn with_collision(&self, pair: [Part; 2], collides: bool) -> [PartProfile; 2] {
        let [first, second] = [pair[0].min(pair[1]), pair[0].max(pair[1])];
        let unlisted = |own: Part, other: Part| {
            let mut entry = self.entry(own);
            [&mut entry.ignores, &mut entry.collides]
                .into_iter()
                .for_each(|list| list.retain(|name| name != self.blueprint.name(other)));
            entry
        };
        let mut entries = [unlisted(first, second), unlisted(second, first)];
        if collides != self.blueprint.is_apart_at_rest([first, second]) {
            let list = if collides { &mut entries[0].collides } else { &mut entries[0].ignores };
            list.push(self.blueprint.name(second).to_owned());
        }
        entries
    }

    /// `None` unless it is humanoid.
    pub fn snapshot(&self) -> Option<BodySnapshot> {
        BodySnapshot::posed(&self.blueprint, &self.pose, self.zones.clone())
    }

    /// Every hull, and the joint of the part that is `selected`.
    pub fn sketch_parts(&self, selected: Option<Part>, outlines: &mut Outlines, sketch: &mut DebugGeometry) {
        for (part, solid) in self.solids() {
            outlines.draw(
                sketch,
                solid,
                if Some(part) == selected { DebugColour::Selected } else { DebugColour::Shape },
            );
        }
        selected.and_then(|part| self.joint(part)).iter().for_each(|joint| joint.draw(sketch));
    }

    /// Every zone, and where each is.
    pub fn sketch_zones(
        &self,
        selected: Option<&str>,
        sketch: &mut DebugGeometry,
    ) -> Vec<(String, SurfacePoint)> {
        let Some(body) = self.snapshot() else { return Vec::new() };
        let (size, mut found) = (0.009 * self.blueprint.height, Vec::new());
        for (name, zone) in body.zones(&self.content) {
            let is_selected =
                selected.is_some_and(|selected| crate::content::fold(selected) == crate::content::fold(name));
            let ink = if is_selected {
                DebugColour::Selected
            } else if self.zones.get(name).is_some() {
                DebugColour::OwnZone
            } else {
                DebugColour::Zone
            };
            for side in zone.sides() {
                let Some(surface_point) = body.zone(zone, side) else { continue };
                sketch.stud(surface_point, size, ink);
                found.push((name.to_owned(), surface_point));
            }
        }
        found
    }

    /// What makes a skeleton that stands at `root` look as it does in `pose`, wherever that has got to.
    pub fn edits_for(&self, root: Similarity) -> Vec<BoneEdit> {
        let edit = |(bone, local): (usize, &Similarity)| {
            let global = self.pose.global(bone).pose;
            let (rotation, position) = match self.blueprint.skeleton.bones()[bone].parent {
                Some(_) => (local.pose.rotation, local.pose.translation),
                None => {
                    (root.pose.rotation.inverse() * global.rotation, root.inverse_point(global.translation))
                }
            };
            BoneEdit { bone, rotation, position: Some(position) }
        };
        let mut edits = self.pose.local.iter().enumerate().map(edit).collect();
        BoneEdit::export(&mut edits, &self.blueprint.skeleton, &self.pose.local);
        edits
    }

    /// Its skin as it is posed, or its hulls if it has none.
    pub fn sketch_body(&self, sketch: &mut DebugGeometry) {
        sketch.skin(&self.blueprint.skin, &self.pose, DebugColour::Ghost);
        if self.blueprint.skin.triangles().is_empty() {
            self.sketch_parts(None, &mut Default::default(), sketch);
        }
    }

    fn place(&self) -> FloorPose {
        self.blueprint.place(&self.blueprint.frames(&self.pose))
    }

    fn solids(&self) -> impl Iterator<Item = (Part, PosedShape<'_>)> {
        let frames = self.blueprint.frames(&self.pose);
        self.blueprint.parts().map(move |part| {
            (part, PosedShape { pose: frames[part as usize], shape: &self.blueprint.part(part).draft.hull })
        })
    }

    fn joint(&self, part: Part) -> Option<JointView> {
        JointView::new(&self.blueprint, &self.content, &self.blueprint.frames(&self.pose), part)
    }

    /// The height of the ground that it is tried on: under its lowest point, as it is posed or at rest.
    fn floor(&self) -> f32 {
        let rest = self.blueprint.skeleton.rest_pose(self.pose.root);
        [&self.pose, &rest]
            .map(|pose| self.blueprint.lowest(&self.blueprint.frames(pose)))
            .into_iter()
            .fold(f32::MAX, f32::min)
    }
}
