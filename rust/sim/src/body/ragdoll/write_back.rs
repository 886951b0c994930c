//! Turns the simulated parts into bone poses for drawing.

use super::Ragdoll;
use crate::body::BodySnapshot;
use crate::core::math::{Quat, Similarity, Vec3, flat, swing_twist};
use crate::physics::World;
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

impl Ragdoll {
    /// Lists the bones to change, `fraction` of the way from the tick before last to the last.
    /// Bones that are not listed keep their animation.
    pub fn write_back(&mut self, fraction: f32, edits: &mut Vec<BoneEdit>) {
        edits.clear();
        self.list_edits(fraction, edits);
        BoneEdit::export(edits, &self.blueprint.skeleton, &self.animation.local);
    }

    fn list_edits(&mut self, fraction: f32, edits: &mut Vec<BoneEdit>) {
        if self.is_low_lod() {
            return edits.extend(self.lod_blend.edits(&self.animation.local));
        }
        self.draw(fraction);
        self.lod_blend.cover(&mut self.drawn.local, &self.animation.local);
        self.is_drawn = true;
        let root = self.blueprint.part(crate::Part::Hips).draft.bone;
        for (bone, (drawn, animated)) in self.drawn.local.iter().zip(&self.animation.local).enumerate() {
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

    /// The body as it is now, for a touch. `None` unless it is humanoid. `pose` is only for its memory.
    pub(crate) fn snapshot(&mut self, world: &World, mut pose: SkeletonPose) -> Option<BodySnapshot> {
        let anatomy = self.blueprint.anatomy.clone()?;
        self.activity_tracker.study();
        self.draw(1.0);
        pose.copy_from(&self.drawn);
        pose.refresh(&self.blueprint.skeleton);
        let frames = self.frames(world);
        let (place, root) = (self.blueprint.place(&frames), flat(self.animation.root.pose.translation));
        let head = anatomy.envelope(crate::Part::Head);
        Some(BodySnapshot {
            eyes: frames[crate::Part::Head as usize]
                * (head.centre + crate::core::math::Vec3::new(0.0, 0.15, 0.4) * head.radius),
            id: self.id,
            is_player: false,
            handles: crate::Part::ALL.map(|part| Some(self.handle(part))),
            anatomy,
            zones: self.zones.clone(),
            pose,
            frames,
            place,
            // A fall, or a clip's own travel, can leave the node far behind.
            root: if root.distance(place.centre) < 0.15 * self.blueprint.height {
                root
            } else {
                place.centre
            },
            is_stepping: self.is_on_its_feet() && !self.balance.is_at_ease(),
            blueprint: self.is_on_its_feet().then(|| self.blueprint.clone()),
        })
    }

    /// Only the local poses of `drawn` are all up to date after this.
    pub(super) fn draw(&mut self, fraction: f32) {
        self.is_drawn = false;
        if self.is_low_lod() {
            self.drawn.copy_from(&self.animation);
            return self.lod_blend.cover(&mut self.drawn.local, &self.animation.local);
        }
        let (blueprint, skeleton, drawn) = (&self.blueprint, &self.blueprint.skeleton, &mut self.drawn);
        drawn.copy_from(&self.target.pose);
        for (part, _, bone) in blueprint.named_parts() {
            let draft = &blueprint.part(part).draft;
            let pose = drawn.root.pose
                * self.history[0][part as usize].lerp(&self.history[1][part as usize], fraction);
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
            let mut departure = rotation * drawn.global(bone).pose.rotation.inverse();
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
