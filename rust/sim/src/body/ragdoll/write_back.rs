//! Turns the simulated parts into bone poses for drawing.

use super::Ragdoll;
use super::idle_animation::IdleAnimation;
use crate::Part;
use crate::animation::Frames;
use crate::core::math::{Quat, Similarity, Vec3, swing_twist};
use crate::rig::{Skeleton, SkeletonPose};

/// A bone's new pose in its parent's space.
#[derive(Clone, Copy, Debug)]
pub struct BoneEdit {
    pub bone: usize,
    pub rotation: Quat,
    pub position: Option<Vec3>,
}

impl BoneEdit {
    /// Takes edits of the pose `local` to the host's tree.
    pub(crate) fn export(edits: &mut Vec<Self>, skeleton: &Skeleton, local: &[Similarity]) {
        if !skeleton.is_reparented() || edits.is_empty() {
            return;
        }
        let mut posed = local.to_vec();
        for edit in edits.iter() {
            let pose = &mut posed[edit.bone].pose;
            (pose.rotation, pose.translation) = (edit.rotation, edit.position.unwrap_or(pose.translation));
        }
        skeleton.export_pose(&mut posed);
        // Of two edits of a bone the later one holds.
        edits.extend(skeleton.reparented().map(|bone| Self {
            bone,
            rotation: posed[bone].pose.rotation,
            position: Some(posed[bone].pose.translation),
        }));
    }
}

/// The host's whole skeleton. It is read before a tick and written before a frame, and no layer sees it.
pub(super) struct RenderSkeleton {
    /// The bones' local poses as the host has animated them.
    pub host: Vec<Similarity>,
    pub idle: IdleAnimation,
    /// Those two together, and whether either has changed since that was made.
    pub animation: SkeletonPose,
    pub is_stale: bool,
    /// What `write_back` last gave, and whether that was for the present animation.
    pub drawn: SkeletonPose,
    pub is_drawn: bool,
    /// The parts relative to the skeleton's root, after the last two ticks.
    pub history: [Frames; 2],
}

impl RenderSkeleton {
    pub fn new(animation: SkeletonPose, frames: &Frames, seed: u32) -> Self {
        let history = [frames.map(|frame| animation.root.pose.inverse() * frame); 2];
        Self {
            host: animation.local.clone(),
            idle: IdleAnimation::new(seed),
            is_stale: false,
            drawn: animation.clone(),
            animation,
            is_drawn: false,
            history,
        }
    }
}

impl Ragdoll {
    /// Lists the bones to change, `fraction` of the way from the tick before last to the last.
    /// Bones that are not listed keep their animation.
    pub fn write_back(&mut self, fraction: f32, edits: &mut Vec<BoneEdit>) {
        edits.clear();
        self.refresh_animation();
        self.list_edits(fraction, edits);
        BoneEdit::export(edits, &self.blueprint.skeleton, &self.render.host);
    }

    fn list_edits(&mut self, fraction: f32, edits: &mut Vec<BoneEdit>) {
        if self.is_low_lod() && !self.render.idle.is_playing() {
            return edits.extend(self.lod.blend.edits(&self.render.animation.local));
        }
        self.draw(fraction);
        if !self.is_low_lod() {
            self.lod.blend.cover(&mut self.render.drawn.local, &self.render.animation.local);
            self.render.is_drawn = true;
        }
        let root = self.blueprint.part(Part::Hips).draft.bone;
        for (bone, (drawn, animated)) in self.render.drawn.local.iter().zip(&self.render.host).enumerate() {
            let places_root = self.blueprint.skeleton.is_within(root, bone);
            if places_root || drawn.pose != animated.pose {
                let is_moved = places_root || drawn.pose.translation != animated.pose.translation;
                edits.push(BoneEdit {
                    bone,
                    rotation: drawn.pose.rotation,
                    position: is_moved.then_some(drawn.pose.translation),
                });
            }
        }
    }

    /// Only the local poses of `drawn` are all up to date after this.
    pub(super) fn draw(&mut self, fraction: f32) {
        self.render.is_drawn = false;
        self.refresh_animation();
        if self.is_low_lod() {
            self.render.drawn.copy_from(&self.render.animation);
            return self.lod.blend.cover(&mut self.render.drawn.local, &self.render.animation.local);
        }
        let (blueprint, skeleton, drawn) =
            (&self.blueprint, &self.blueprint.skeleton, &mut self.render.drawn);
        let target = &self.target.pose;
        drawn.copy_from(&self.render.animation);
        drawn.root.pose = target.root();
        blueprint.humanoid.iter().for_each(|humanoid| target.write_other_bones(humanoid, drawn));
        let simulated = |part: Part| {
            let [before, now] = self.render.history.each_ref().map(|frames| frames[part as usize]);
            target.root() * before.lerp(&now, fraction)
        };
        for (part, _, bone) in blueprint.named_parts() {
            let draft = &blueprint.part(part).draft;
            let pose = simulated(part);
            let rotation = pose.rotation * draft.to_bone;
            // Bones between two parts each take a share of the joint's departure from its target.
            let top = draft
                .parent
                .map(|parent| blueprint.part(parent).draft.bone)
                .filter(|&top| skeleton.is_within(bone, top));
            let between =
                || skeleton.lineage(bone).skip(1).take_while(|&above| top.is_some_and(|top| above != top));
            let is_in_limb = blueprint.humanoid.is_ok() && part.side().is_some();
            let count = if is_in_limb && draft.parent.is_some_and(|parent| parent.is_torso()) {
                0
            } else {
                between().count()
            };
            drawn.refresh_lineage(skeleton, top, bone);
            let mut departure = draft.parent.filter(|_| count > 0).map_or(Quat::IDENTITY, |parent| {
                let joint = target.part(parent).rotation.inverse() * target.part(part).rotation;
                pose.rotation * (simulated(parent).rotation * joint).inverse()
            });
            if let Some(top) = top.filter(|_| is_in_limb && count > 0) {
                // Those in a limb are twist bones, and must not bend it.
                let axis = (drawn.position(bone) - drawn.position(top)).normalize_or(Vec3::Y);
                departure = Quat::from_axis_angle(axis, swing_twist(departure, axis).1);
            }
            for above in between().take(count) {
                let share = Quat::IDENTITY.slerp(departure, 1.0 / (count + 1) as f32);
                drawn.set_rotation_lazily(skeleton, above, share * drawn.global(above).pose.rotation);
            }
            if count > 0 {
                drawn.refresh_lineage(skeleton, top, bone);
            }
            drawn.set_rotation_lazily(skeleton, bone, rotation);
            // Other bones keep their length, even if a joint has a gap.
            if draft.parent.is_none() || count > 0 {
                drawn.set_position_lazily(skeleton, bone, pose.translation);
            }
            drawn.refresh_lineage(skeleton, skeleton.bones()[bone].parent, bone);
        }
    }
}
