//! The player's body as others see it.

use super::touch_surface::TouchSurface;
use super::{DrawnPose, Player, Proportions, Trackers};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{FloorPose, heading};
use crate::content::{Catalogue, ZoneDef};
use crate::core::math::{Pose, Quat, Similarity, Vec3, flat};
use crate::physics::World;
use crate::rig::SkeletonPose;
use crate::{Part, Side};
use once_cell::sync::Lazy;
use std::sync::Arc;

static NO_ZONES: Lazy<Arc<Catalogue<ZoneDef>>> = Lazy::new(Arc::default);

impl Player {
    pub(crate) fn snapshot(&self, world: &World) -> Option<BodySnapshot> {
        let chest = world.pose(self.torso.handle);
        let mut frames = Part::ALL.map(|part| chest * Pose::from_translation(self.proportions.joint(part)));
        let mut handles = Part::ALL.map(|part| part.is_torso().then_some(self.torso.handle));
        for (part, handle) in self.handles() {
            handles[part as usize] = Some(handle);
        }
        for hand in &self.hands {
            let [upper, lower, wrist] = hand.side.arm().map(|part| part as usize);
            [frames[upper], frames[lower]] = hand.arm.poses(world);
            frames[wrist] = self.proportions.hand_frame(world.pose(hand.palm.handle), hand.side);
        }
        let palms = self.hands.each_ref().map(|hand| world.pose(hand.palm.handle).translation);
        let goal =
            |side: Side| self.tracking.hand(side).map_or(palms[side as usize], |pose| pose.translation);
        let eyes = self.tracking.head().translation;
        Some(BodySnapshot {
            surface: self.touch_surface.as_ref()?.surface.as_ref()?.1.clone(),
            zones: NO_ZONES.clone(),
            skin_pose: None,
            place: place_of(chest),
            node_position: flat(eyes),
            eyes,
            line_of_sight: self.tracking.head().rotation * Vec3::NEG_Z,
            is_stepping: false,
            blueprint: None,
            id: self.id,
            frames,
            handles,
            trunk: [frames[Part::Hips as usize].translation, chest.translation],
            chest_goal: self.stance.chest.translation,
            palms,
            palm_goals: Side::BOTH.map(goal),
            root: self.tracking.origin,
            facing: self.stance.facing() * Vec3::Z,
            size: self.proportions.size,
            is_player: true,
            consent: self.consent.clone(),
            is_tracked: self.tracking.hands.map(|hand| hand.is_live()),
            grasps: self.hands.each_ref().map(|hand| hand.grasp(world, self.settings.hand_max_force)),
            is_hugging_back: false,
        })
    }

    /// Likewise with its skin, and with the parts where they are drawn. `pose` is only for its memory.
    pub(crate) fn skinned_snapshot(&mut self, world: &World, mut pose: SkeletonPose) -> Option<BodySnapshot> {
        self.fit_touch_surface();
        // The origin has already moved in this tick, and the bodies have not.
        let trackers = Trackers { origin: self.tracking.origin, ..self.trackers };
        let (drawn, body) = (self.drawn_pose(world, &trackers), self.snapshot(world)?);
        let TouchSurface { avatar, is_plain, .. } = self.touch_surface.as_mut()?;
        avatar.pose(Similarity::IDENTITY, &drawn, &self.proportions);
        pose.copy_from(avatar.posed());
        let frames = Part::ALL.map(|part| match part {
            _ if !*is_plain || part.is_leg() => body.surface.humanoid.part_pose(&pose, part),
            Part::Head => head_frame(&drawn, &self.proportions),
            _ => body.frame(part),
        });
        let eyes = drawn.head.translation;
        Some(BodySnapshot {
            skin_pose: Some(pose),
            frames,
            place: place_of(drawn.chest),
            node_position: flat(eyes),
            eyes,
            ..body
        })
    }
}

fn place_of(chest: Pose) -> FloorPose {
    FloorPose { centre: flat(chest.translation), yaw: heading(chest.rotation) }
}

fn head_frame(drawn_pose: &DrawnPose, proportions: &Proportions) -> Pose {
    drawn_pose.head * Pose::from_parts(proportions.head_pivot(), Quat::from_rotation_y(std::f32::consts::PI))
}
